// rules: child-not-awaited poll-after-done malformed-coroutine
#include <std/async/task.h>

extern int is_running;

struct work { ASYNC_FUTURE(int); int state; };
static enum async_poll work_poll(struct work *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void work_drop(struct work *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(work);

struct napper { ASYNC_FUTURE(int); int state; struct async_sleep nap, spare; };
static enum async_poll napper_poll(struct napper *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    async_sleep(5); // expect: child-not-awaited
    self->spare = async_sleep(5); // expect: child-not-awaited
    self->nap = async_sleep(5);
    ASYNC_YIELD(1);
    AWAIT(2, self->nap);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void napper_drop(struct napper *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(napper);

struct skipper { ASYNC_FUTURE(int); int state; int i; struct work kids[4]; };
static enum async_poll skipper_poll(struct skipper *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    AWAIT(1, self->kids[self->i++]); // expect: malformed-coroutine
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void skipper_drop(struct skipper *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(skipper);

void polls_too_often(struct work *work, struct async_context *cx)
{
    for (int i = 0; i < 10; i++)
        async_poll(&work->future, cx); // expect: poll-after-done
}

void polls_just_enough(struct work *work, struct async_context *cx)
{
    for (int i = 0; i < 2; i++)
        async_poll(&work->future, cx);
}

void polls_for_ever(struct napper *napper, struct async_context *cx)
{
    for (;;)
        async_poll(&napper->future, cx); // expect: poll-after-done
}

void polls_until_told(struct work *work, struct async_context *cx)
{
    while (is_running)
        async_poll(&work->future, cx);
}

void leaves_state_unset(struct async_executor *executor)
{
    struct work work;
    work.future = ASYNC_METHODS(work);
    async_block_on(executor, &work.future); // expect: malformed-coroutine
}

void sets_state(struct async_executor *executor)
{
    struct work work;
    work.future = ASYNC_METHODS(work);
    work.state = ASYNC_INIT;
    async_block_on(executor, &work.future);
}
