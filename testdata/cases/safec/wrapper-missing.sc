// rules: all
// The point is awaited by a macro of the missing header.
#include "absent-naps.h" // expect-incomplete

struct Job { int st; };

struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    NAP(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
