#include <std/async/async.h>

struct Job { int st; int mode; struct Sleep nap; };

struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 4);
    self.nap = Sleep::new(1LL);
    if (self.mode == 1)
        AWAIT(1, self.nap);
    else if (self.mode == 2)
        ASYNC_YIELD(2)
    else
        ASYNC_YIELD(3);
    for (self.mode = 0; self.mode < 3; self.mode = self.mode + 1) ASYNC_YIELD(4);
    ASYNC_RETURN(0);
    ASYNC_END;
}
