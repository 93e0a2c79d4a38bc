// rules: reset-every-poll stale-prologue
#include <std/async/async.h>

struct Count { int state; int lap; };

struct Poll<int> Count::poll(&Context cx) {
    self.lap = 0; // expect: reset-every-poll
    ASYNC_BEGIN(self.state, 1);
    for (; self.lap < 3; self.lap = self.lap + 1) { ASYNC_YIELD(1); }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Drain { int state; int left; };

struct Poll<int> Drain::poll(&Context cx) {
    bool is_empty = self.left == 0; // expect: stale-prologue
    ASYNC_BEGIN(self.state, 1);
    self.left = 3;
    while (!is_empty) { ASYNC_YIELD(1); }
    ASYNC_RETURN(0);
    ASYNC_END;
}
