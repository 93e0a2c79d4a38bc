// rules: all
// No manifest governs this folder: the header is what joins its files.
#include "timer.h"

struct Poll<int> Timer::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 2);
    AWAIT(1, self.first);
    self.second = Sleep::new(1LL);
    AWAIT(2, self.second); // expect: drop-misses-child
    ASYNC_RETURN(0);
    ASYNC_END;
}
