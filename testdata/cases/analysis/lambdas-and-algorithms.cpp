// rules: all
// A lambda may assign what it captures by reference, and the standard algorithms read their input.
#include "pt.h"

#include <algorithm>
#include <functional>
#include <unistd.h>

int sample();
void show(int value);
static int history[4];

PT_THREAD(assigned_by_lambda(struct pt *pt))
{
    int value;
    auto measure = [&] { value = sample(); };
    PT_BEGIN(pt);
    for (;;) {
        measure();
        show(value);
        PT_YIELD(pt);
    }
    PT_END(pt);
}

PT_THREAD(added_to_by_lambda(struct pt *pt))
{
    int sum; // expect: local-across-await
    PT_BEGIN(pt);
    sum = sample();
    PT_YIELD(pt);
    std::for_each(history, history + 4, [&](int old) { sum += old; });
    show(sum);
    PT_END(pt);
}

PT_THREAD(copied_out(struct pt *pt))
{
    int values[4]; // expect: local-across-await
    PT_BEGIN(pt);
    values[0] = sample();
    PT_YIELD(pt);
    std::copy(values, values + 1, history);
    PT_END(pt);
}

PT_THREAD(read_by_lambda(struct pt *pt))
{
    int named; // expect: local-across-await
    int passed; // expect: local-across-await
    const auto print = [&] { show(named); };
    PT_BEGIN(pt);
    named = passed = sample();
    PT_YIELD(pt);
    print();
    std::for_each(history, history + 4, [&passed](int old) { show(old + passed); });
    PT_END(pt);
}

PT_THREAD(written_by_lambda_too_early(struct pt *pt))
{
    int value; // expect: local-across-await
    auto measure = [&] { value = sample(); };
    PT_BEGIN(pt);
    measure();
    PT_YIELD(pt);
    show(value);
    PT_END(pt);
}

PT_THREAD(fresh_when_the_lambda_runs(struct pt *pt))
{
    int value;
    struct { int x, y; } point;
    auto print = [&] { point.x = sample(); show(value + point.x); };
    PT_BEGIN(pt);
    for (;;) {
        value = sample();
        print();
        point.y = 0;
        PT_YIELD(pt);
    }
    PT_END(pt);
}

PT_THREAD(lambda_is_handed_on(struct pt *pt))
{
    int wrapped, nested, copied, best;
    std::function<void()> wrapper = [&] { wrapped = sample(); };
    auto inner = [&] { nested = sample(); };
    auto outer = [&] { inner(); };
    auto original = [&] { copied = sample(); };
    auto copy = original;
    PT_BEGIN(pt);
    for (;;) {
        wrapper();
        outer();
        copy();
        {
            bool is_first = true;
            std::for_each(history, history + 4, [&](int old) {
                if (is_first || old > best)
                    best = old;
                is_first = false;
            });
        }
        show(wrapped + nested + copied + best);
        wrapped = nested = copied = 0;
        PT_YIELD(pt);
    }
    PT_END(pt);
}

PT_THREAD(lambda_blocks(struct pt *pt))
{
    PT_BEGIN(pt);
    PT_YIELD(pt);
    std::for_each(history, history + 4, [](int old) { usleep(old); }); // expect: blocking-call
    PT_END(pt);
}
