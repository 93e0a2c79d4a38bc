// rules: captured-jump
#include "thread.h"

int loop_around_the_dispatch(struct thread *t) {
    while (sense()) {
        BEGIN(t);
        YIELD(t);
        if (sense())
            break; // expect: captured-jump
        emit(1);
        END(t);
    }
    return WAITING;
}

int nothing_else_to_leave(struct thread *t) {
    BEGIN(t);
    YIELD(t);
    if (sense())
        break;
    emit(1);
    END(t);
}

#define EACH_VALUE(t, value) for (;;) if (((value) = sense()) == 0) { YIELD(t); } else

int macro_that_is_a_loop(struct thread *t) {
    static int value;
    BEGIN(t);
    for (;;) {
        EACH_VALUE(t, value) {
            if (value < 0)
                break;
            emit(value);
        }
    }
    END(t);
}

// The inner loop catches a break, and makes the outer one end.
#define UNTIL_BROKEN(t, test) \
    for (int broken = 0; !broken;) \
        if (1) { \
            (t)->at = __LINE__; case __LINE__: broken = !(test); \
            if (!broken) goto body; \
        } else while (1) if (1) { broken = 1; break; } else while (1) if (1) return WAITING; else body:

int macro_that_makes_one_loop_of_several(struct thread *t) {
    BEGIN(t);
    UNTIL_BROKEN(t, sense()) {
        if (sense())
            break;
        emit(1);
    }
    END(t);
}
