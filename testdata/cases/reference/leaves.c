// rules: all
// Poll functions written by hand.
#include <pthread.h>
#include <std/async/task.h>
#include <unistd.h>

#define LEAF(name) \
    struct name { \
        ASYNC_FUTURE(int); \
        int stage, is_set; \
        struct async_waker waker; \
        struct async_sleep nap; \
        pthread_mutex_t *mutex; \
    }

void on_interrupt(struct async_waker waker);
void delayMicroseconds(unsigned time);

LEAF(forgets);
enum async_poll forgets_poll(struct forgets *self, struct async_context *cx) // points: 1
{
    (void)cx;
    if (!self->is_set)
        return ASYNC_PENDING; // expect: pending-without-wake
    return ASYNC_READY;
}

LEAF(wakes_once);
enum async_poll wakes_once_poll(struct wakes_once *self, struct async_context *cx) // points: 2
{
    if (self->stage == 0) {
        self->stage = 1;
        cx->waker.wake(cx->waker.data);
        return ASYNC_PENDING;
    }
    on_interrupt(cx->waker);
    return self->is_set ? ASYNC_READY : ASYNC_PENDING;
}

LEAF(chooses);
enum async_poll chooses_poll(struct chooses *self, struct async_context *cx)
{
    if (!cx->executor)
        return ASYNC_READY;
    return !self->is_set ? ASYNC_PENDING : ASYNC_READY; // expect: pending-without-wake
}

LEAF(chooses_well);
enum async_poll chooses_well_poll(struct chooses_well *self, struct async_context *cx)
{
    if (self->stage < self->is_set)
        self->waker = cx->waker;
    return self->stage < self->is_set ? ASYNC_PENDING : ASYNC_READY;
}

LEAF(one_exit);
enum async_poll one_exit_poll(struct one_exit *self, struct async_context *cx)
{
    enum async_poll status = ASYNC_PENDING;
    if (self->is_set)
        status = ASYNC_READY;
    else if (self->stage > 3)
        self->waker = cx->waker;
    return status; // expect: pending-without-wake
}

LEAF(registers_once);
enum async_poll registers_once_poll(struct registers_once *self, struct async_context *cx)
{
    if (self->is_set)
        return ASYNC_READY;
    if (!self->stage) {
        on_interrupt(cx->waker);
        self->stage = 1;
    }
    return ASYNC_PENDING;
}

LEAF(delegates);
enum async_poll delegates_poll(struct delegates *self, struct async_context *cx)
{
    if (!self->is_set && async_poll(&self->nap.future, cx) == ASYNC_PENDING)
        return ASYNC_PENDING;
    self->is_set = 1;
    on_interrupt(cx->waker);
    return self->stage ? ASYNC_READY : ASYNC_PENDING;
}

LEAF(never);
enum async_poll never_poll(struct never *self, struct async_context *cx)
{
    return ASYNC_PENDING;
}

LEAF(blocks);
enum async_poll blocks_poll(struct blocks *self, struct async_context *cx) // points: 0
{
    delayMicroseconds(10);
    sleep(1); // expect: blocking-call
    return ASYNC_READY;
}

LEAF(locks);
enum async_poll locks_poll(struct locks *self, struct async_context *cx)
{
    pthread_mutex_lock(self->mutex); // expect: lock-across-await
    if (!self->is_set) {
        self->waker = cx->waker;
        return ASYNC_PENDING;
    }
    pthread_mutex_unlock(self->mutex);
    return ASYNC_READY;
}

enum async_poll status_of(struct never *self, struct async_context *cx) // not a coroutine
{
    return self->is_set ? ASYNC_READY : ASYNC_PENDING;
}

struct gated {
    ASYNC_FUTURE(int);
    int state, is_paused;
    struct async_context *context;
};

enum async_poll gated_poll(struct gated *self, struct async_context *cx)
{
    if (self->is_paused)
        return ASYNC_PENDING; // expect: pending-without-wake
    ASYNC_BEGIN(self->state, 1);
    self->context = cx; // expect: borrow-across-await
    ASYNC_YIELD(1);
    on_interrupt(self->context->waker);
    ASYNC_RETURN(0);
    ASYNC_END;
}

enum async_poll renews_context(struct gated *self, struct async_context *cx)
{
    self->context = cx;
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    on_interrupt(self->context->waker);
    ASYNC_RETURN(0);
    ASYNC_END;
}

LEAF(pends_between_stages);
enum async_poll pends_between_stages_poll(struct pends_between_stages *self, struct async_context *cx)
{
    if (self->stage == 1)
        return ASYNC_READY;
    if (async_poll(&self->nap.future, cx) == ASYNC_PENDING)
        return ASYNC_PENDING;
    self->stage = 1;
    return ASYNC_PENDING; // expect: pending-without-wake
}
