// rules: all
#include "absent-runtime.h" // expect-incomplete (harmless)

int64_t tick(uint8_t *state, uint8_t *context) { // points: 0
    return state[0] ? POLL_READY : POLL_PENDING;
}
