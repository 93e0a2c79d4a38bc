#include <std/async/async.h>

extern int receive();

struct Relay { int st; };

struct Poll<int> Relay::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 2);
    int packet = receive();
    ASYNC_YIELD(1);
    ASYNC_RETURN(packet);
    ASYNC_END;
}
