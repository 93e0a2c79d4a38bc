// rules: await-in-match local-across-await stale-future
#include <std/async/async.h>

extern void emit(int value);
struct Job { int st; ?int maybe; struct Sleep nap; };

struct Poll<int> Job::done_with_the_binding(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    match (self.maybe) {
        case some(v): {
            emit(v);
            ASYNC_YIELD(1); // expect: await-in-match
        }
        case none: {}
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::needs_the_binding(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    match (self.maybe) {
        case some(v): { // expect: local-across-await
            ASYNC_YIELD(1); // expect: await-in-match
            emit(v);
        }
        case none: {}
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

// A list of numbers elsewhere is no constructor of Job.
int first_prime() {
    int primes[4] = {2, 3, 5, 7};
    return primes[0];
}

struct Poll<int> Job::naps(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    AWAIT(1, self.nap); // expect: stale-future
    ASYNC_RETURN(0);
    ASYNC_END;
}
