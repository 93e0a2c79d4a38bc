// rules: all
#include "relay.h"

int main() { // not a coroutine
    struct Relay relay = Relay::new();
    block_on(&relay);
    return block_on(&relay); // expect: poll-after-done
}
