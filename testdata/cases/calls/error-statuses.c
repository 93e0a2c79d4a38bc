// rules: poll-status
#include <errno.h>
#include <stdint.h>

enum { POLL_PENDING, POLL_READY };
struct slots { int64_t tag, output, input; };

static int64_t give_up(struct slots *slots) { slots->output = 0; return -1; }
static int64_t finish(struct slots *slots) { slots->output = 0; return POLL_READY; }

int64_t check_poll(void *state, void *context) {
    struct slots *slots = state;
    if (slots->input == 1)
        return -errno; // expect: poll-status
    if (slots->input == 2)
        return give_up(slots); // expect: poll-status
    return slots->input ? finish(slots) : POLL_PENDING;
}
