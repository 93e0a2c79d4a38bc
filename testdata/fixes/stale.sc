#include <std/async/async.h>

struct Fill { int st; int have; struct Poll<int> poll(&Context cx); void drop(); };

struct Poll<int> Fill::poll(&Context cx) {
    int have = self.have;
    ASYNC_BEGIN(self.st, 1);
    while (have < 9) {
        ASYNC_YIELD(1);
        self.have = self.have + 1;
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Fill::drop() { self.st = ASYNC_DONE; }
