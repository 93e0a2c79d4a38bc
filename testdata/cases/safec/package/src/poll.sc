// rules: all
// The struct, its constructor and its drop() are in other files of the package.
#include "relay.h"

struct Poll<int> Relay::poll(&Context cx) { // points: 3
    ASYNC_BEGIN(self.st, 3);
    AWAIT(1, self.warm_up);
    AWAIT(2, self.forgotten); // expect: stale-future
    self.nap = Sleep::new(1LL);
    AWAIT(3, self.nap); // expect: drop-misses-child
    ASYNC_RETURN(0);
    ASYNC_END;
}
