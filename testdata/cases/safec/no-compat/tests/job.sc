// rules: all
#include <std/async/async.h>

struct Probe { int st; };

struct Poll<int> Probe::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Probe::drop() { self.st = ASYNC_DONE; }
