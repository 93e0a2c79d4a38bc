#include "../include/relay.h"

struct Poll<int> Relay::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 4);
    long long pause = 5LL;
    self.first = Sleep::new(pause);
    AWAIT(1, self.first);
    self.first = Sleep::new(pause);
    AWAIT(1, self.first);
    self.second = Sleep::new(pause);
    AWAIT(2, self.second);
    self.second = Sleep::new(pause);
    AWAIT(3, self.second);
    self.third = Sleep::new(pause);
    AWAIT(4, self.third);
    ASYNC_RETURN(0);
    ASYNC_END;
}
