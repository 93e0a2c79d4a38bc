// rules: all
// The compiler rejects most of these, and the findings must say why with nothing left unread.
#include "job.h"

#define FIRST 1
#define SECOND 2
#define COUNT SECOND
#define PAUSE(k) do { emit(k); ASYNC_YIELD(k); } while (0)
enum { THIRD = 3 };

POLL(any_order_and_through_macros, job) { // points: 2
    ASYNC_BEGIN(self->state, COUNT);
    PAUSE(SECOND);
    ASYNC_YIELD( /* one */ FIRST );
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(no_points, job) { // points: 0
    ASYNC_BEGIN(self->state, 0);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(two_on_one_line, job) { // points: 2
    ASYNC_BEGIN(self->state, 2);
    ASYNC_YIELD(1); ASYNC_YIELD(2);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(same_number_in_both_branches, job) {
    ASYNC_BEGIN(self->state, 1);
    if (ready())
        ASYNC_YIELD(1);
    else
        PAUSE(FIRST); // expect: duplicate-point
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(same_number_under_a_directive, job) { // points: 1
    ASYNC_BEGIN(self->state, 1);
#ifdef NOT_DEFINED
    ASYNC_YIELD(1);
#else
    PAUSE(1);
#endif
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(copied_and_not_renumbered, job) {
    ASYNC_BEGIN(self->state, 2); // expect: missing-point
    ASYNC_YIELD(1);
    ASYNC_YIELD(1); // expect: duplicate-point
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(point_compiled_out, job) {
    ASYNC_BEGIN(self->state, 2); // expect: missing-point
    ASYNC_YIELD(1);
#if 0
    ASYNC_YIELD(2);
#endif
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(numbers_outside, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(0); // expect: point-out-of-range
    ASYNC_YIELD(1);
    ASYNC_YIELD(2); // expect: point-out-of-range
    ASYNC_YIELD(-1); // expect: point-out-of-range
    ASYNC_YIELD(99999999999999999999); // expect: point-out-of-range
    ASYNC_RETURN(0);
    ASYNC_END;
}

// Each has one cause, so the number that it stands for is not also missing.
POLL(not_plain_decimals, job) {
    ASYNC_BEGIN(self->state, 5);
    ASYNC_YIELD((1)); // expect: point-out-of-range
    ASYNC_YIELD(02); // expect: point-out-of-range
    ASYNC_YIELD(THIRD); // expect: point-out-of-range
    ASYNC_YIELD(4U); // expect: point-out-of-range
    ASYNC_YIELD(4 + 1); // expect: point-out-of-range
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(too_many, job) {
    ASYNC_BEGIN(self->state, 33); // expect: point-out-of-range
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(count_is_not_a_decimal, job) {
    ASYNC_BEGIN(self->state, THIRD); // expect: point-out-of-range
    ASYNC_YIELD(1);
    ASYNC_YIELD(2);
    ASYNC_YIELD(3);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(other_faults_are_still_found, job) {
    int value; // expect: local-across-await
    ASYNC_BEGIN(self->state, 1);
    value = sample();
    ASYNC_YIELD(1);
    ASYNC_YIELD(1); // expect: duplicate-point
    ASYNC_RETURN(value);
    ASYNC_END;
}
