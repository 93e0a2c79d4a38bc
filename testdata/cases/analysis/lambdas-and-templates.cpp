// rules: all
// A template of the project does with a lambda what its body shows.
#include "pt.h"

#include <algorithm>
#include <functional>
#include <unistd.h>

int sample();
void show(int value);
static int history[4];
static std::function<void()> later;

template <class Action> void twice(Action action) { action(); action(); }
template <class Action> void by_reference(const Action &action) { action(); }
template <class Action> void forwarding(Action &&action) { twice(action); }
template <class Action> void with_sample(Action action) { action(sample()); }
template <class Action> void moving(Action &&action) { std::forward<Action>(action)(); }
template <class Action> void for_all(Action action) { std::for_each(history, history + 4, action); }
template <class Action> void keeping(Action action) { later = action; }
template <class Action> void keeping_moved(Action &&action) { later = std::forward<Action>(action); }
struct List { template <class Action> void each(Action action) { for (int i = 0; i < 2; i++) action(i); } };
static List list;

PT_THREAD(blocks(struct pt *pt))
{
    PT_BEGIN(pt);
    twice([] { usleep(1000); }); // expect: blocking-call
    by_reference([] { usleep(1000); }); // expect: blocking-call
    forwarding([] { usleep(1000); }); // expect: blocking-call
    with_sample([](auto time) { usleep(time); }); // expect: blocking-call
    list.each([](int) { usleep(1000); }); // expect: blocking-call
    {
        auto rest = [] { usleep(1000); };
        twice(rest); // expect: blocking-call
    }
    moving([] { usleep(1000); }); // expect: blocking-call
    for_all([](int) { usleep(1000); }); // expect: blocking-call
    keeping([] { usleep(1000); });
    keeping_moved([] { usleep(1000); });
    twice([] { show(0); });
    PT_YIELD(pt);
    PT_END(pt);
}

PT_THREAD(reads(struct pt *pt))
{
    int direct; // expect: local-across-await
    int forwarded; // expect: local-across-await
    int copied; // expect: local-across-await
    int summed; // expect: local-across-await
    int assigned;
    PT_BEGIN(pt);
    direct = forwarded = copied = summed = assigned = sample();
    PT_YIELD(pt);
    twice([&] { show(direct); });
    forwarding([&] { show(forwarded); });
    by_reference([=] { show(copied); });
    list.each([&](int i) { summed += i; });
    with_sample([&](int value) { assigned = value; });
    show(assigned);
    PT_END(pt);
}

PT_THREAD(writes(struct pt *pt))
{
    int too_early; // expect: local-across-await
    PT_BEGIN(pt);
    with_sample([&](int value) { too_early = value; });
    PT_YIELD(pt);
    show(too_early);
    PT_END(pt);
}

template <class Port> struct Driver {
    Port port;
    char run(struct pt *pt)
    {
        int lost; // expect: local-across-await
        int fresh;
        PT_BEGIN(pt);
        lost = fresh = sample();
        PT_YIELD(pt);
        twice([&] { port.send(lost); });
        twice([&] { fresh = port.receive(); });
        show(fresh);
        twice([&] { usleep(port.pause()); }); // expect: blocking-call
        PT_END(pt);
    }
};
