// rules: all
#include "absent-runtime.h" // expect-incomplete

int64_t tick(uint8_t *state, uint8_t *context) { // expect-incomplete
    return state[0] ? POLL_READY : POLL_PENDING;
}
