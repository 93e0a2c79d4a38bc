// rules: all
// The store and the dispatch reach the state in different ways.
#include "../libraries/lib/world.h"

struct frame { int line; long offset; };

#define OPEN(f) struct frame *f = *handle; switch (f->line) { case 0:
#define GIVE(v) do { ((struct frame *)*handle)->line = __LINE__; return (v); case __LINE__:; } while (0)
#define CLOSE } return -1

int through_two_pointers(void **handle) { // points: 1
    int i; // expect: local-across-await
    OPEN(frame);
    for (i = 0; i < 3; i++)
        GIVE(i);
    CLOSE;
}

void save_line(struct frame *frame, int line);
int saved_line(const struct frame *frame);
#define PAUSE(f) do { save_line(f, __LINE__); return 0; case __LINE__:; } while (0)

int through_functions(struct frame *frame) { // points: 1
    int value; // expect: local-across-await
    switch (saved_line(frame)) {
    case 0:
        value = sample();
        PAUSE(frame);
        emit(value);
    }
    return 1;
}

#define START(f) goto *(&&start + (f)->offset); start:
#define STOP_AT(f, label) do { (f)->offset = &&label - &&start; return 0; label:; } while (0)

int as_a_distance(struct frame *frame) { // points: 1
    int value; // expect: local-across-await
    START(frame);
    value = sample();
    STOP_AT(frame, later);
    emit(value);
    return 1;
}

#define WAIT_AT(f, n) do { (f)->line = n; return 0; point_##n:; } while (0)

int by_a_chain_of_tests(struct frame *frame) { // expect-incomplete
    if (frame->line == 1)
        goto point_1;
    WAIT_AT(frame, 1);
    return 1;
}

#define FINISH(f) (f)->line = 0; return 0; failed: return -1

int with_an_error_exit(struct frame *frame) { // not a coroutine
    if (!ready())
        goto failed;
    FINISH(frame);
}

int without_its_start(struct frame *frame, void **at) { // expect-incomplete
#define STOP(at) do { *(at) = &&again; return 0; again:; } while (0)
    STOP(at);
    return 1;
}
