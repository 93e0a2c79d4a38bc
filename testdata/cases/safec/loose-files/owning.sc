// rules: all
#include "timer.h"

struct Timer make_timer() {
    struct Timer timer;
    timer.st = ASYNC_INIT;
    timer.first = Sleep::new(1LL);
    return timer;
}

void Timer::drop() { // expect: drop-misses-done
    self.first.drop();
}

struct Poll<int> at_once(&Timer timer, &Context cx) {
    ASYNC_BEGIN(timer.st, 0);
    ASYNC_RETURN(0);
    ASYNC_END;
}
