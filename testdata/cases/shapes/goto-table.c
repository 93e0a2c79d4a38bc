// rules: all
// A port of SafeC's macros: the dispatch holds every case, and each jumps to a numbered label.
#include "../libraries/lib/world.h"

#define JUMPS_1 case 1: goto resume_1;
#define JUMPS_2 JUMPS_1 case 2: goto resume_2;
#define JUMPS_3 JUMPS_2 case 3: goto resume_3;
#define CO_BEGIN(state, n) int *co_state = &(state); switch (*co_state) { case 0: break; JUMPS_##n default: abort(); }
#define CO_YIELD(k) do { *co_state = k; return 0; resume_##k:; } while (0)
#define CO_AWAIT(k, c) do { *co_state = k; resume_##k: if (!(c)) return 0; } while (0)
#define CO_END do { *co_state = -1; return 1; } while (0)

struct job { int state, mode; };

int in_any_order(struct job *job) { // points: 3
    int scratch;
    int kept; // expect: local-across-await
    CO_BEGIN(job->state, 3);
    scratch = sample();
    emit(scratch);
    CO_YIELD(3);
    kept = sample();
    switch (job->mode) {
    case 1: CO_AWAIT(1, ready()); break;
    default: CO_YIELD(2);
    }
    emit(kept);
    CO_END;
}

int table_written_out(struct job *job) { // points: 2
    int i = 0; // expect: local-across-await
    switch (job->state) {
    case 1: goto after_header;
    case 2: goto after_item;
    }
    job->state = 1;
    return 0;
after_header:
    for (i = 0; i < 4; i++) {
        job->state = 2;
        return 0;
    after_item:;
    }
    return 1;
}

// The state is a static of the function, as in the first switch-based coroutines.
#define scBegin static int sc_line = 0; switch (sc_line) { case 0:;
#define scReturn(z) do { sc_line = __LINE__; return (z); case __LINE__:; } while (0)
#define scFinish(z) } return (z)

int static_state(void) { // points: 2
    static int i;
    int j; // expect: local-across-await
    scBegin;
    for (i = 0; i < 3; i++)
        scReturn(i);
    for (j = 0; j < 3; j++)
        scReturn(j);
    scFinish(-1);
}

// The points are numbered by __COUNTER__, and the state is a bit-field.
struct small { unsigned at : 4; };
#define N_BEGIN(s) enum { n_base = __COUNTER__ }; switch ((s)->at) { case 0:
#define N_YIELD_AT(s, n) do { (s)->at = (n) - n_base; return 0; case (n) - n_base:; } while (0)
#define N_YIELD(s) N_YIELD_AT(s, __COUNTER__)
#define N_END } return 1

int counted(struct small *s) { // points: 2
    int value; // expect: local-across-await
    N_BEGIN(s);
    N_YIELD(s); value = sample(); N_YIELD(s);
    emit(value);
    N_END;
}
