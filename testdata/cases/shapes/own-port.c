// rules: all
// A project's own port of SafeC's macros, under their names, must return and end as SafeC's coroutines do.
#include "../libraries/lib/world.h"

#define JUMPS_0
#define JUMPS_1 case 1: goto resume_1;
#define ASYNC_BEGIN(state, n) int *at = &(state); switch (*at) { case 0: break; JUMPS_##n default: goto broken; }
#define ASYNC_YIELD(k) do { *at = k; return 0; resume_##k:; } while (0)
#define ASYNC_RETURN(v) do { job->result = (v); *at = -1; return 1; } while (0)
#define ASYNC_END broken: abort()

struct job { int state, result; };

int always_returns(struct job *job) { // points: 1
    if (!ready())
        return 0;
    ASYNC_BEGIN(job->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(2);
    ASYNC_END;
}

int falls_through(struct job *job) {
    ASYNC_BEGIN(job->state, 1);
    ASYNC_YIELD(1);
    if (ready())
        ASYNC_RETURN(2);
    ASYNC_END; // expect: missing-return
}

int leaves_unfinished(struct job *job) {
    ASYNC_BEGIN(job->state, 1);
    ASYNC_YIELD(1);
    if (ready())
        return 1; // expect: plain-return
    ASYNC_RETURN(2);
    ASYNC_END;
}

int awaits_nothing(struct job *job) {
    ASYNC_BEGIN(job->state, 1); // expect: missing-point
    ASYNC_RETURN(2);
    ASYNC_END;
}

int mistypes_its_number(struct job *job) {
    ASYNC_BEGIN(job->state, 1); // expect: missing-point
    ASYNC_YIELD(2); // expect: point-out-of-range
    ASYNC_RETURN(2);
    ASYNC_END;
}

int declares_no_points(struct job *job) {
    ASYNC_BEGIN(job->state, 0);
    ASYNC_YIELD(1); // expect: point-out-of-range
    ASYNC_RETURN(2);
    ASYNC_END;
}

int awaits_after_the_end(struct job *job) {
    ASYNC_BEGIN(job->state, 1);
    ASYNC_RETURN(2);
    ASYNC_END;
    ASYNC_YIELD(1); // expect: misplaced-await
}

#undef ASYNC_END
#define ASYNC_END broken: *at = -1; return 1

int end_that_finishes(struct job *job) {
    ASYNC_BEGIN(job->state, 1);
    ASYNC_YIELD(1);
    if (ready())
        return 1;
    ASYNC_END;
}
