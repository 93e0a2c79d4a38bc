// rules: all
// Ways to reach the slots of a poll function's state: accessor functions, and structs laid over them.
#include <stdint.h>

enum { POLL_PENDING, POLL_READY };
enum { TAG, OUTPUT, TEMPS };
int64_t measure(void);

static inline int64_t *slot(void *state, int index) { return (int64_t *)state + index; }
static inline int64_t get(void *state, int index) { return *slot(state, index); }
static inline void put(void *state, int index, int64_t value) { *slot(state, index) = value; }

int64_t spills_through_accessors(void *state, void *context) { // points: 1
    if (get(state, TAG) == 0) {
        put(state, TEMPS, measure());
        put(state, TAG, 1);
        return POLL_PENDING;
    }
    *slot(state, OUTPUT) = get(state, TEMPS);
    return POLL_READY;
}

int64_t forgets_to_spill(void *state, void *context) {
    int64_t reading; // expect: local-across-await
    switch (get(state, TAG)) {
    case 0:
        reading = measure();
        put(state, TAG, 1);
        return POLL_PENDING;
    default:
        put(state, OUTPUT, reading);
        return POLL_READY;
    }
}

int64_t writes_the_wrong_slot(void *state, void *context) {
    put(state, TEMPS, measure());
    return POLL_READY; // expect: poll-status
}

struct header { int32_t tag, unused; int64_t output; };
struct frame { struct header header; int64_t temps[4]; };

int64_t with_a_header(void *state, void *context) {
    struct frame *frame = state;
    frame->header.output = measure();
    return POLL_READY;
}

int64_t replaces_the_header(void *state, void *context) {
    *(struct header *)state = (struct header){.output = measure()};
    return POLL_READY;
}

int64_t writes_the_second_temporary(void *state, void *context) {
    struct frame *frame = state;
    frame->temps[1] = measure();
    return POLL_READY; // expect: poll-status
}

int64_t ready_by_comparison(void *state, void *context) {
    if (measure() < 0)
        return POLL_PENDING;
    return measure() > 3; // expect: poll-status
}
