// rules: all
#include <std/async/async.h>

extern int sample();
struct Job { int st; int last; };

#define SAMPLE_THEN_YIELD(k) { int value = sample(); self.last = value; } ASYNC_YIELD(k)
#define BRACED_YIELD(k) { self.last = 0; ASYNC_YIELD(k); }

struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    if (self.last > 0) SAMPLE_THEN_YIELD(1); // expect: unbraced-await
    if (self.last > 0) { SAMPLE_THEN_YIELD(2); }
    if (self.last > 0) BRACED_YIELD(3);
    ASYNC_RETURN(0);
    ASYNC_END;
}
