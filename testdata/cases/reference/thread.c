// rules: blocking-call loop-without-await lock-across-await unwind-in-poll state-freed child-not-awaited
#include "job.h"
#include <pthread.h>
#include <setjmp.h>
#include <threads.h>
#include <unistd.h>

static pthread_mutex_t first, second;
static pthread_rwlock_t table;
static jmp_buf recovery;

static void settle(void) { nanosleep(&(struct timespec){0, 1}, NULL); }
static void reset_bus(void) { emit(0); settle(); }
static void ping(int n);
static void pong(int n) { if (n) ping(n - 1); else usleep(1); }
static void ping(int n) { pong(n); }
static int harmless(int n) { return n ? harmless(n - 1) : 0; }
static void *worker(void *data) { sleep(1); return data; }
static void die(void) { sleep(1); abort(); }

POLL(blocks, job) {
    pthread_t thread;
    ASYNC_BEGIN(self->state, 0);
    sleep(1); // expect: blocking-call
    reset_bus(); // expect: blocking-call
    ping(3); // expect: blocking-call
    pthread_create(&thread, NULL, worker, NULL);
    pthread_join(thread, NULL); // expect: blocking-call
    thrd_sleep(&(struct timespec){1, 0}, NULL); // expect: blocking-call
    ASYNC_RETURN(harmless(3));
    ASYNC_END;
}

struct driver { void (*sleep)(int mode); };

POLL(only_named_like_it, job) {
    const struct driver *driver = (const struct driver *)self->text;
    ASYNC_BEGIN(self->state, 0);
    driver->sleep(1);
    if (0)
        sleep(1);
    ASYNC_RETURN((int)sizeof(sleep(1)));
    ASYNC_END;
}

POLL(spins, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    if (sample())
        while (true) { // expect: loop-without-await
            switch (sample()) {
            case 1: break;
            default: continue;
            }
        }
    if (sample())
        do { // expect: loop-without-await
            for (int i = 0; i < 3; i++)
                if (ready())
                    break;
        } while (1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(every_loop_has_a_way_out, job) {
    ASYNC_BEGIN(self->state, 1);
    while (!ready()) {}
    for (;;) { if (ready()) break; }
    for (;;) { if (ready()) goto next; }
next:
    if (sample())
        for (;;) { if (ready()) ASYNC_RETURN(0); }
    if (sample())
        for (;;) { if (ready()) exit(1); }
    for (;;) { if (ready()) ASYNC_YIELD(1); }
    ASYNC_END;
}

POLL(inner_loop_never_reaches_the_await, job) {
    ASYNC_BEGIN(self->state, 1);
    for (;;) {
        ASYNC_YIELD(1);
        for (;;) // expect: loop-without-await
            emit(sample());
    }
    ASYNC_END;
}

POLL(locks_held, job) {
    ASYNC_BEGIN(self->state, 3);
    pthread_mutex_lock(&first); // expect: lock-across-await
    pthread_mutex_lock(&second);
    pthread_mutex_unlock(&second);
    ASYNC_YIELD(1);
    pthread_mutex_unlock(&first);
    pthread_rwlock_rdlock(&table); // expect: lock-across-await
    if (ready())
        pthread_rwlock_unlock(&table);
    ASYNC_YIELD(2);
    if (pthread_mutex_trylock(&second) == 0) { // expect: lock-across-await
        ASYNC_YIELD(3);
        pthread_mutex_unlock(&second);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(locks_released, job) {
    pthread_mutex_t *alias = &second;
    ASYNC_BEGIN(self->state, 5);
    pthread_mutex_lock(&first);
    while (!ready()) {
        pthread_mutex_unlock(&first);
        ASYNC_YIELD(1);
        pthread_mutex_lock(&first);
    }
    pthread_mutex_unlock(&first);
    while (pthread_mutex_trylock(&first) != 0)
        ASYNC_YIELD(2);
    pthread_mutex_unlock(&first);
    if (self->total)
        pthread_mutex_lock(&first);
    emit(1);
    if (self->total)
        pthread_mutex_unlock(&first);
    ASYNC_YIELD(3);
    pthread_mutex_lock(&second);
    pthread_mutex_unlock(alias);
    ASYNC_YIELD(4);
    if (pthread_mutex_lock(&first))
        ASYNC_YIELD(5);
    else
        pthread_mutex_unlock(&first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

static void enter(void) { pthread_mutex_lock(&first); }
static void leave(void) { pthread_mutex_unlock(&first); }
static void take(pthread_mutex_t *mutex) { pthread_mutex_lock(mutex); }
static void give(pthread_mutex_t *mutex) { pthread_mutex_unlock(mutex); }
static void guarded(void) { enter(); emit(0); leave(); }

POLL(locks_through_wrappers, job) {
    ASYNC_BEGIN(self->state, 3);
    guarded();
    pthread_mutex_lock(&first);
    leave();
    take(&second);
    give(&second);
    ASYNC_YIELD(1);
    enter(); // expect: lock-across-await
    ASYNC_YIELD(2);
    leave();
    take(&second); // expect: lock-across-await
    guarded();
    ASYNC_YIELD(3);
    give(&second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

static void raise_error(void) { longjmp(recovery, 1); }
static void contained(void) { if (!setjmp(recovery)) raise_error(); }

POLL(unwinds, job) {
    ASYNC_BEGIN(self->state, 0);
    contained();
    if (sample())
        raise_error(); // expect: unwind-in-poll
    if (sample())
        pthread_exit(NULL); // expect: unwind-in-poll
    if (sample())
        die(); // expect: blocking-call
    ASYNC_RETURN(0);
    ASYNC_END;
}

static void job_destroy(struct job *job) { free(job->cursor); free(job); }
static void job_release(struct job *job) { if (--job->total == 0) free(job); }

POLL(frees_itself, job) {
    ASYNC_BEGIN(self->state, 1);
    if (sample()) {
        free(self); // expect: state-freed
        ASYNC_RETURN(0);
    }
    if (sample()) {
        job_destroy(self); // expect: state-freed
        ASYNC_YIELD(1);
    }
    job_release(self); // expect: state-freed
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(frees_other_things, job) {
    ASYNC_BEGIN(self->state, 1);
    free(self->cursor);
    job_release((struct job *)self->text);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct boss { ASYNC_FUTURE(int); int state; struct job child; struct async_sleep nap; };

POLL(polls_a_child_and_goes_on, boss) {
    ASYNC_BEGIN(self->state, 0);
    frees_other_things(&self->child, cx); // expect: child-not-awaited
    self->nap = async_sleep(1);
    async_poll(&self->nap.future, cx); // expect: child-not-awaited
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(polls_a_child_by_hand, boss) {
    ASYNC_BEGIN(self->state, 1);
    while (frees_other_things(&self->child, cx) == ASYNC_PENDING)
        ASYNC_YIELD(1);
    only_named_like_it(&self->child, cx);
    ASYNC_RETURN(0);
    ASYNC_END;
}

POLL(loop_of_gotos, job) {
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
again: // expect: loop-without-await
    emit(sample());
retry:
    if (!ready())
        goto retry;
    goto again;
    ASYNC_END;
}

POLL(gotos_that_yield_or_leave, job) {
    ASYNC_BEGIN(self->state, 1);
again:
    ASYNC_YIELD(1);
retry:
    if (!ready())
        goto retry;
    goto again;
    ASYNC_END;
}
