#include <std/async/task.h>

// because: so that the future can run again
struct reset {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll reset_poll(struct reset *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void reset_drop(struct reset *self)
{
    if (self->state == 1)
        async_drop(&self->first.future);
    self->state = 0;
}

// because: 'nap' may be dropped already
void watch(async_future *child);
void drop_watched(void);

struct watched {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep nap;
};

enum async_poll watched_poll(struct watched *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->nap = async_sleep(1);
    watch(&self->nap.future);
    AWAIT(1, self->nap);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void watched_drop(struct watched *self)
{
    drop_watched();
    self->state = ASYNC_DONE;
}

// because: 'built_drop' uses 'nap' under an #if
struct built {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep nap;
};

enum async_poll built_poll(struct built *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->nap = async_sleep(1);
    AWAIT(1, self->nap);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void built_drop(struct built *self)
{
#ifdef TIMERS
    if (self->state == 1)
        async_drop(&self->nap.future);
#endif
    self->state = ASYNC_DONE;
}
