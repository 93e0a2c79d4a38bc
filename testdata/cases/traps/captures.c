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
