// rules: unwind-in-poll
// A handler stops only what it catches, and a setjmp only the jumps to its buffer.
#include <setjmp.h>
#include <stdint.h>

enum { POLL_PENDING, POLL_READY };

struct Fault {};
struct Timeout : Fault {};
struct Overflow {};
jmp_buf own_landing, far_landing;

static void time_out() { throw Timeout(); }
static void give_up() { longjmp(far_landing, 1); }

int64_t catches_poll(uint8_t *state, uint8_t *context) {
    int64_t *slot = (int64_t *)state;
    try {
        time_out();
    } catch (const Overflow &) {
    } catch (const Fault &) {
    }
    try {
        try {
            time_out();
        } catch (int) {
            throw;
        }
    } catch (...) {
    }
    try {
        time_out(); // expect: unwind-in-poll
    } catch (const Overflow &) {
    }
    slot[1] = 0;
    return POLL_READY;
}

int64_t jumps_poll(uint8_t *state, uint8_t *context) {
    int64_t *slot = (int64_t *)state;
    slot[1] = 0;
    if (setjmp(own_landing))
        return POLL_READY;
    if (slot[2] == 1)
        longjmp(own_landing, 1);
    if (slot[2] == 2)
        give_up(); // expect: unwind-in-poll
    return POLL_READY;
}
