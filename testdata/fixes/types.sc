#include <std/async/async.h>

extern int sample();
extern void emit(int value);

struct Pair { int x; int y; };

long long deadline() { return 5LL; }

struct Job {
    int st;
    struct Pair origin;
    struct Poll<int> poll(&Context cx);
    void drop();
};

struct Poll<int> Job::poll(&Context cx) {
    int tries = 0;
    ASYNC_BEGIN(self.st, 2)
    ?int maybe = null;
    const &Pair seen = &self.origin;
    tuple(int, double) both = (1, 2.0);
    struct Pair corner = {.x = 1, .y = 2};
    int few[3] = {7, 8};
    int zeros[64] = {0};
    const int poll = 2;
    auto part = both.1;
    auto due = deadline();
    auto next = tries + 1;
    auto wide = (unsigned long)tries;
    auto copy = self.origin;
    struct Sleep nap = Sleep::new(due);
    AWAIT(1, nap);
    for (int lap = 0; lap < poll; lap = lap + 1) {
        tries = tries + few[lap] + zeros[0..lap].len;
        ASYNC_YIELD(2);
    }
    ASYNC_RETURN(maybe.default(seen.x + corner.y + tries));
    ASYNC_END;
}

void Job::drop() {
    self.st = ASYNC_DONE;
}
