// rules: all
// One broken function neither passes as clean nor hides the faults of the others.
#include <std/async/async.h>

struct Job { int st; };

struct Poll<int> Job::broken(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.st = = 3; // expect-incomplete
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::faulty(&Context cx) { // points: 1
    ASYNC_BEGIN(self.st, 1);
    int value = 1; // expect: local-across-await
    ASYNC_YIELD(1);
    ASYNC_RETURN(value);
    ASYNC_END;
}
