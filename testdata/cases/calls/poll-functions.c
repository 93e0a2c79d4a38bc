// rules: all
// Poll functions written by hand against Nova's ABI.
#include "../libraries/lib/world.h"
#include <setjmp.h>
#include <stdint.h>
#include <unistd.h>

#define POLL_PENDING 0
#define POLL_READY 1
enum { STATE_SLOT_TAG, STATE_SLOT_OUTPUT, STATE_SLOT_TEMPS };
#define SLOT(state, n) (((int64_t *)(state))[n])

typedef int64_t (*poll_function)(void *state, void *context);
struct future { poll_function poll; void *state; };
int64_t nova_rt_task_spawn(struct future *future);
int64_t nova_rt_task_block_on(struct future *future);
void *nova_rt_alloc(int64_t size);

struct frame { int64_t tag, output, count; const char *text; struct future *child; };

int64_t with_a_struct(void *state, void *context) { // points: 1
    struct frame *frame = state;
    switch (frame->tag) {
    case 0:
        frame->count = sample();
        frame->tag = 1;
        return POLL_PENDING;
    default:
        frame->output = frame->count;
        return POLL_READY;
    }
}

int64_t with_a_macro(void *state, void *context) {
    if (SLOT(state, STATE_SLOT_TAG) == 0) {
        SLOT(state, STATE_SLOT_TAG) = 1;
        return POLL_PENDING;
    }
    SLOT(state, STATE_SLOT_OUTPUT) = 0;
    return POLL_READY;
}

int64_t with_byte_offsets(uint8_t *state, uint8_t *context) {
    int64_t value = sample();
    if (value < 0)
        return POLL_PENDING;
    if (value == 0)
        *(int64_t *)(state + 8) = value;
    else
        memcpy(state + 8 * STATE_SLOT_OUTPUT, &value, sizeof value);
    return POLL_READY;
}

static int64_t finish(void *state, int64_t value) { SLOT(state, 1) = value; return POLL_READY; }
static void put(void *state, int slot, int64_t value) { SLOT(state, slot) = value; }

int64_t with_helpers(void *state, void *context) {
    if (!ready())
        return POLL_PENDING;
    if (sample())
        return finish(state, 1);
    put(state, STATE_SLOT_OUTPUT, 2);
    return POLL_READY;
}

int64_t passes_a_status_on(void *state, void *context) {
    struct frame *frame = state;
    int64_t status = frame->child->poll(frame->child->state, context);
    if (status == POLL_READY)
        frame->output = SLOT(frame->child->state, STATE_SLOT_OUTPUT);
    return status;
}

int64_t status_in_a_variable(void *state, void *context) {
    int64_t status = POLL_PENDING;
    if (ready()) {
        SLOT(state, STATE_SLOT_OUTPUT) = 0;
        status = POLL_READY;
    }
    return status;
}

int64_t wrong_statuses(void *state, void *context) {
    int64_t status = POLL_PENDING;
    if (sample())
        return 2; // expect: poll-status
    if (sample())
        return ready() ? POLL_PENDING : -1; // expect: poll-status
    if (sample())
        status = -22;
    return status; // expect: poll-status
}

int64_t output_on_one_path(void *state, void *context) {
    struct frame *frame = state;
    if (!ready())
        return POLL_PENDING;
    if (sample())
        frame->output = 1;
    return POLL_READY; // expect: poll-status
}

int64_t output_in_the_wrong_slot(void *state, void *context) {
    if (!ready())
        return POLL_PENDING;
    SLOT(state, STATE_SLOT_TEMPS) = 1;
    return POLL_READY; // expect: poll-status
}

int64_t ready_by_a_conditional(void *state, void *context) {
    return ready() ? POLL_READY : POLL_PENDING; // expect: poll-status
}

int64_t loses_a_local(void *state, void *context) {
    struct frame *frame = state;
    int64_t first = 0; // expect: local-across-await
    int64_t scratch = 0;
    if (frame->tag == 0) {
        first = sample();
        scratch = sample();
        emit((int)scratch);
        frame->tag = 1;
        return POLL_PENDING;
    }
    scratch = sample();
    frame->output = first + scratch;
    return POLL_READY;
}

int64_t keeps_a_stack_address(void *state, void *context) {
    struct frame *frame = state;
    char line[8];
    switch (frame->tag) {
    case 0:
        strcpy(line, "x");
        SLOT(state, 3) = (int64_t)(intptr_t)line; // expect: borrow-across-await
        frame->tag = 1;
        return POLL_PENDING;
    case 1:
        emit_text((const char *)SLOT(state, 3));
        frame->output = 0;
        return POLL_READY;
    }
    abort();
}

extern jmp_buf recovery;
static void fail(void) { longjmp(recovery, 1); }

int64_t blocks_and_unwinds(void *state, void *context) {
    struct frame *frame = state;
    if (!ready())
        fail(); // expect: unwind-in-poll
    usleep(5); // expect: blocking-call
    frame->output = nova_rt_task_block_on(frame->child); // expect: blocking-call
    return POLL_READY;
}

static int64_t known_by_its_use(void *state, void *context) {
    return 7; // expect: poll-status
}

int64_t compare(void *left, void *right) { // not a coroutine
    sleep(1);
    return *(int64_t *)left < *(int64_t *)right ? -1 : 1;
}

void start(void) {
    struct future future = {known_by_its_use, nova_rt_alloc(16)};
    nova_rt_task_spawn(&future);
    nova_rt_task_block_on(&future); // expect: spawned-twice
}
