// rules: all
// Each resume label that a macro makes is a point, or its function is reported as not read.
#include "../libraries/lib/world.h"
#include <setjmp.h>
#include <stdatomic.h>

struct job { int at; atomic_int shared; void *label; jmp_buf scheduler; };
void save_next(struct job *job);
void save_label(void *label);
void *saved_label(void);

#define BEGIN(at) switch (at) { case 0:
#define YIELD(job) do { (job)->at = __LINE__; return; case __LINE__:; } while (0)
#define END }

#define WAIT_ATOMICALLY(job, done) do { atomic_store(&(job)->shared, __LINE__); case __LINE__: if (!(done)) return; } while (0)

void stored_atomically(struct job *job) { // points: 1
    int value = 0; // expect: local-across-await
    BEGIN(atomic_load(&job->shared));
    value = sample();
    WAIT_ATOMICALLY(job, ready());
    emit(value);
    END
}

#define COUNT_UP(job, n) do { (job)->at++; return; case n:; } while (0)
#define STEP_ON(job, n, done) do { save_next(job); case n: if (!(done)) return; } while (0)

void counted_up(struct job *job) { // points: 2
    int value = 0; // expect: local-across-await
    BEGIN(job->at);
    COUNT_UP(job, 1);
    value = sample();
    STEP_ON(job, 2, ready());
    emit(value);
    END
}

#define MARK(job) (job)->at = __LINE__; case __LINE__:

void leaves_well_after_its_mark(struct job *job) { // points: 1
    int value = 0; // expect: local-across-await
    BEGIN(job->at);
    value = sample();
    MARK(job);
    emit(0);
    if (!ready())
        return;
    emit(value);
    END
}

#define JUMP_BEGIN void *label_ = saved_label(); if (label_) goto *label_
#define JUMP_YIELD do { __label__ here; save_label(&&here); return; here:; } while (0)

void label_kept_by_the_kernel(void) { // points: 1
    int value = 0; // expect: local-across-await
    JUMP_BEGIN;
    value = sample();
    JUMP_YIELD;
    emit(value);
}

void label_with_no_dispatch(void) { // expect-incomplete
    JUMP_YIELD;
    emit(0);
}

#define YIELD_BY_LONG_JUMP(job) do { (job)->at = __LINE__; longjmp((job)->scheduler, 1); case __LINE__:; } while (0)

void leaves_by_a_long_jump(struct job *job) {
    BEGIN(job->at);
    YIELD(job);
    YIELD_BY_LONG_JUMP(job); // expect-incomplete
    END
}

#define WAIT_WITH_NO_STORE(done) do { case __LINE__: if (!(done)) return; } while (0)

void saves_nothing(struct job *job) {
    BEGIN(job->at);
    YIELD(job);
    WAIT_WITH_NO_STORE(ready()); // expect-incomplete
    END
}

void only_wait_saves_nothing(struct job *job) {
    BEGIN(job->at);
    WAIT_WITH_NO_STORE(ready()); // expect-incomplete
    END
}

#define WAIT_OUT_OF_SIGHT(done) do { emit(__LINE__); case __LINE__: if (!(done)) return; } while (0)

void switch_and_store_unrelated(void) { // expect-incomplete
    switch (sample()) {
    case 0:
        WAIT_OUT_OF_SIGHT(ready());
    }
}

#define EXIT(job) do { MARK(job); return; } while (0)
#define CLEANUP case -1:

void labels_that_never_suspend(struct job *job) { // points: 1
    BEGIN(job->at);
    YIELD(job);
    if (sample())
        EXIT(job);
    CLEANUP;
    emit(0);
    END
}

#define CALL(routine) do { __label__ back; if (depth == 4) return; stack[depth++] = &&back; goto routine; back:; } while (0)

void calls_its_own_routine(void) { // not a coroutine
    void *stack[4];
    int depth = 0;
    CALL(routine);
    return;
routine:
    emit(depth);
    goto *stack[--depth];
}
