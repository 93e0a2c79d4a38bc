/*
 * Futures that run other futures, and drop those that they give up on.
 *
 *     self->reply = async_channel_recv(&self->replies, &self->answer);
 *     self->limit = async_timeout(&self->reply.future, 100);
 *     AWAIT_INTO(1, self->is_answered, self->limit);
 *
 * The inner futures stay where they are, and their results are in their own `output`.
 */
#ifndef STD_ASYNC_COMBINATOR_H
#define STD_ASYNC_COMBINATOR_H

#include "task.h"

#define ASYNC_MAX_CHOICES 8

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#endif

struct async_timeout {
    ASYNC_FUTURE(bool);
    async_future *inner_; /* NULL once it has finished or been dropped */
    struct async_sleep timer_;
};

static inline void async_timeout_drop(struct async_timeout *self)
{
    async_future *inner = self->inner_;
    self->inner_ = NULL;
    async_sleep_drop(&self->timer_);
    if (inner)
        async_drop(inner);
}

static inline enum async_poll async_timeout_poll(struct async_timeout *self, struct async_context *cx)
{
    if (!self->inner_)
        ASYNC_PANIC("a timeout was polled after it completed or was dropped");
    /* The timer comes first, so that the time of the inner future's first poll counts. */
    bool is_due = async_sleep_poll(&self->timer_, cx) == ASYNC_READY;
    self->output = async_poll(self->inner_, cx) == ASYNC_READY;
    if (self->output)
        self->inner_ = NULL;
    else if (!is_due)
        return ASYNC_PENDING;
    async_timeout_drop(self);
    return ASYNC_READY;
}

ASYNC_IMPLEMENT(async_timeout);

/* True once `inner` is ready. False, with `inner` dropped, if that time passes first. */
static inline struct async_timeout async_timeout(async_future *inner, uint64_t milliseconds)
{
    if (!inner)
        ASYNC_PANIC("async_timeout was given no future");
    struct async_timeout made = {ASYNC_METHODS(async_timeout), false, inner, async_sleep(milliseconds)};
    return made;
}

struct async_select {
    ASYNC_FUTURE(int);
    async_future *choices_[ASYNC_MAX_CHOICES]; /* NULL where there is none, or it has ended */
};

static inline void async_select_drop(struct async_select *self)
{
    for (int i = 0; i < ASYNC_MAX_CHOICES; i++) {
        async_future *choice = self->choices_[i];
        self->choices_[i] = NULL;
        if (choice)
            async_drop(choice);
    }
}

static inline enum async_poll async_select_poll(struct async_select *self, struct async_context *cx)
{
    bool has_choice = false;
    for (int i = 0; i < ASYNC_MAX_CHOICES; i++) {
        if (!self->choices_[i])
            continue;
        has_choice = true;
        if (async_poll(self->choices_[i], cx) == ASYNC_READY) {
            self->choices_[i] = NULL;
            async_select_drop(self);
            self->output = i;
            return ASYNC_READY;
        }
    }
    if (!has_choice)
        ASYNC_PANIC("a select was given no future, or was polled after it completed or was dropped");
    return ASYNC_PENDING;
}

ASYNC_IMPLEMENT(async_select);

static inline struct async_select async_select_(async_future *a, async_future *b, async_future *c,
                                                async_future *d, async_future *e, async_future *f,
                                                async_future *g, async_future *h, async_future *excess)
{
    if (excess)
        ASYNC_PANIC("async_select was given more than ASYNC_MAX_CHOICES futures: nest a second select");
    struct async_select made = {ASYNC_METHODS(async_select), 0, {a, b, c, d, e, f, g, h}};
    return made;
}

/*
 * Polls up to ASYNC_MAX_CHOICES futures in order, passing over null pointers. The output is the position,
 * from 0, of the first that is ready; the others are dropped.
 */
#define async_select(...) ASYNC_SELECT_(__VA_ARGS__, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
#define ASYNC_SELECT_(a, b, c, d, e, f, g, h, excess, ...) async_select_(a, b, c, d, e, f, g, h, excess)

#if defined(__cplusplus) && defined(__GNUC__)
#pragma GCC diagnostic pop
#endif

#ifdef __cplusplus
}
#endif

#endif /* STD_ASYNC_COMBINATOR_H */
