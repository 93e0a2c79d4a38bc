// rules: blocking-call
#include <std/async/async.h>

struct Job { int st; &Runtime runtime; struct SpawnedThread worker; struct Sleep nap; };

struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    self.runtime.wait_idle(); // expect: blocking-call
    self.runtime.shutdown(); // expect: blocking-call
    drop(self.worker); // expect: blocking-call
    drop(self.nap);
    ASYNC_RETURN(0);
    ASYNC_END;
}
