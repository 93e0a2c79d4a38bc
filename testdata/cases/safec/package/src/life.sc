// rules: all
#include "relay.h"

struct Relay Relay::new() { // not a coroutine
    struct Relay relay;
    relay.st = ASYNC_INIT;
    relay.warm_up = Sleep::new(5LL);
    return relay;
}

void Relay::drop() {
    self.warm_up.drop();
    if (self.st == 2) self.forgotten.drop();
    self.st = ASYNC_DONE;
}

// A list of numbers makes no child.
int relay_port(int index) {
    int ports[4] = {80, 81, 82, 83};
    return ports[index];
}
