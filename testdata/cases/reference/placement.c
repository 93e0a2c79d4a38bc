// rules: all
#include "job.h"

#define TWO_STEPS(k) emit(k); ASYNC_YIELD(k)
#define AWAIT_FIRST(k) ASYNC_YIELD(k); emit(k)
#define ONE_STEP(k) do { TWO_STEPS(k); } while (0)
#define autoclose __attribute__((cleanup(close_handle)))
void close_handle(int *handle);

POLL(an_await_is_one_statement, job) { // points: 4
    ASYNC_BEGIN(self->state, 4);
    if (ready())
        ASYNC_YIELD(1);
    else
        ONE_STEP(2);
    while (!ready())
        ASYNC_YIELD(3);
    switch (sample()) {
    case 1: ASYNC_YIELD(4); break;
    default: break;
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(own_macros_of_two_statements, job) {
    ASYNC_BEGIN(self->state, 4);
    if (ready())
        TWO_STEPS(1); // expect: unbraced-await
    while (ready())
        TWO_STEPS(2); // expect: unbraced-await
    if (ready())
        AWAIT_FIRST(3); // expect: unbraced-await
    if (ready()) {
        TWO_STEPS(4);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(outside_begin_and_end, job) {
    ASYNC_YIELD(1); // expect: misplaced-await
    ASYNC_BEGIN(self->state, 2);
    ASYNC_RETURN(0);
    ASYNC_END;
    ASYNC_YIELD(2); // expect: misplaced-await
}

POLL(cleanup_before_the_dispatch, job) {
    autoclose int handle = sample(); // expect: defer-in-coroutine
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(handle);
    ASYNC_END;
}

POLL(cleanup_after_the_dispatch, job) {
    ASYNC_BEGIN(self->state, 1);
    {
        int handle autoclose = sample(); // expect: defer-in-coroutine
        ASYNC_YIELD(1);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(cleanup_between_awaits, job) {
    ASYNC_BEGIN(self->state, 2);
    ASYNC_YIELD(1);
    {
        autoclose int handle = sample();
        emit(handle);
    }
    ASYNC_YIELD(2);
    autoclose int last = sample();
    ASYNC_RETURN(last);
    ASYNC_END;
}

POLL(falls_out_of_a_loop, job) {
    ASYNC_BEGIN(self->state, 1);
    for (;;) {
        ASYNC_YIELD(1);
        if (sample() < 0)
            break;
        if (ready())
            ASYNC_RETURN(1);
    }
    ASYNC_END; // expect: missing-return
}

POLL(switch_without_a_default, job) {
    ASYNC_BEGIN(self->state, 0);
    switch (sample()) {
    case 0: ASYNC_RETURN(0);
    case 1: ASYNC_RETURN(1);
    }
    ASYNC_END; // expect: missing-return
}

_Noreturn void fail(const char *why);
void fail_too(void) __attribute__((noreturn));
static void give_up(void) { emit(0); exit(1); }

POLL(every_path_ends, job) {
    ASYNC_BEGIN(self->state, 2);
    switch (sample()) {
    case 0: ASYNC_RETURN(0);
    case 1: fail("one");
    case 2: fail_too();
    case 3: give_up();
    }
    if (ready()) {
        do { ASYNC_YIELD(1); } while (true);
    } else if (sample()) {
    again:
        ASYNC_YIELD(2);
        goto again;
    } else {
        __builtin_unreachable();
    }
    ASYNC_END;
}

POLL(callee_never_returns, job) {
    ASYNC_BEGIN(self->state, 0);
    if (ready())
        ASYNC_RETURN(0);
    give_up();
    ASYNC_END;
}

#define CHECK(c) do { if (!(c)) return ASYNC_READY; } while (0)
#define BAIL(c) do { if (!(c)) ASYNC_RETURN(-1); } while (0)

POLL(plain_returns, job) {
    if (self->total < 0)
        return ASYNC_PENDING; // expect: pending-without-wake
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    BAIL(ready());
    CHECK(ready()); // expect: plain-return
    if (!ready())
        return ASYNC_PENDING; // expect: plain-return
    ASYNC_RETURN(0);
    ASYNC_END;
}

enum async_poll misnamed_context(struct job *self,
                                 struct async_context *context) { // expect: malformed-coroutine
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

enum async_poll self_from_a_pointer(void *data, struct async_context *cx) {
    struct job *self = data;
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(state_in_a_copy, job) {
    struct job copy = *self;
    ASYNC_BEGIN(copy.state, 1); // expect: malformed-coroutine
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(state_behind_a_local_pointer, job) {
    int *state = &self->state;
    ASYNC_BEGIN(*state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(state_in_a_static, job) {
    static int state;
    ASYNC_BEGIN(state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(no_end, job) {
    ASYNC_BEGIN(self->state, 1); // expect: malformed-coroutine
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
}

POLL(two_begins, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_BEGIN(self->state, 1); // expect: malformed-coroutine
    ASYNC_RETURN(0);
    ASYNC_END;
}
