// rules: all
// A lambda may assign what it captures by reference, and the standard algorithms read their input.
#include "pt.h"

#include <algorithm>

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
