// rules: all
#include <std/async/async.h>

struct Job { int st; };

struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1); // expect: malformed-coroutine
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Job::drop() { self.st = ASYNC_DONE; }
