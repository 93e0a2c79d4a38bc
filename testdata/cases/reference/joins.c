// rules: join-deadlock
#include <std/async/combinator.h>
#include <std/async/task.h>

void start_elsewhere(async_future *future);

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

struct ticker { ASYNC_FUTURE(int); int state; };
static enum async_poll ticker_poll(struct ticker *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    for (;;)
        ASYNC_YIELD(1);
    ASYNC_END;
}
static void ticker_drop(struct ticker *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(ticker);

struct selfish { ASYNC_FUTURE(int); int state; struct async_join join; };
static enum async_poll selfish_poll(struct selfish *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->join = async_join(&self->future); // expect: join-deadlock
    AWAIT(1, self->join);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void selfish_drop(struct selfish *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(selfish);

struct forgetful { ASYNC_FUTURE(int); int state; struct async_join join; struct work unspawned; };
static enum async_poll forgetful_poll(struct forgetful *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->unspawned = (struct work){.future = ASYNC_METHODS(work)};
    self->join = async_join(&self->unspawned.future); // expect: join-deadlock
    AWAIT(1, self->join);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void forgetful_drop(struct forgetful *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(forgetful);

struct hasty { ASYNC_FUTURE(int); int state; struct async_join join; struct work late; };
static enum async_poll hasty_poll(struct hasty *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->late = (struct work){.future = ASYNC_METHODS(work)};
    self->join = async_join(&self->late.future); // expect: join-deadlock
    AWAIT(1, self->join);
    async_spawn(cx->executor, &self->late.future);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void hasty_drop(struct hasty *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(hasty);

struct careful { ASYNC_FUTURE(int); int state; struct async_join join; struct work child; struct ticker background; };
static enum async_poll careful_poll(struct careful *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->child = (struct work){.future = ASYNC_METHODS(work)};
    self->background = (struct ticker){.future = ASYNC_METHODS(ticker)};
    async_spawn(cx->executor, &self->background.future);
    async_spawn(cx->executor, &self->child.future);
    self->join = async_join(&self->child.future);
    AWAIT(1, self->join);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void careful_drop(struct careful *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(careful);

struct trusting { ASYNC_FUTURE(int); int state; struct async_join join; struct work lent; };
static enum async_poll trusting_poll(struct trusting *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->lent = (struct work){.future = ASYNC_METHODS(work)};
    start_elsewhere(&self->lent.future);
    self->join = async_join(&self->lent.future);
    AWAIT(1, self->join);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void trusting_drop(struct trusting *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(trusting);

struct patient { ASYNC_FUTURE(int); int state; struct async_join join; struct ticker endless; };
static enum async_poll patient_poll(struct patient *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->endless = (struct ticker){.future = ASYNC_METHODS(ticker)};
    async_spawn(cx->executor, &self->endless.future);
    self->join = async_join(&self->endless.future); // expect: join-deadlock
    AWAIT(1, self->join);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void patient_drop(struct patient *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(patient);

struct timed { ASYNC_FUTURE(int); int state; struct async_join join; struct async_timeout limit; struct work idle; };
static enum async_poll timed_poll(struct timed *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->idle = (struct work){.future = ASYNC_METHODS(work)};
    self->join = async_join(&self->idle.future);
    self->limit = async_timeout(&self->join.future, 5);
    AWAIT(1, self->limit);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void timed_drop(struct timed *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(timed);

struct peer { ASYNC_FUTURE(int); int state; struct async_join join; async_future *other; };
static enum async_poll peer_poll(struct peer *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->join = async_join(self->other); // expect: join-deadlock
    AWAIT(1, self->join);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void peer_drop(struct peer *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(peer);

struct link { ASYNC_FUTURE(int); int state; struct async_join join; async_future *next; };
static enum async_poll link_poll(struct link *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    if (!self->next)
        ASYNC_RETURN(0);
    self->join = async_join(self->next);
    AWAIT(1, self->join);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static void link_drop(struct link *self) { self->state = ASYNC_DONE; }
ASYNC_IMPLEMENT(link);

void cycle(struct async_executor *executor)
{
    struct peer first = {.future = ASYNC_METHODS(peer)};
    struct peer second = {.future = ASYNC_METHODS(peer), .other = &first.future};
    first.other = &second.future;
    async_spawn(executor, &first.future);
    async_block_on(executor, &second.future);
}

void chain(struct async_executor *executor)
{
    struct link last = {.future = ASYNC_METHODS(link)};
    struct link first = {.future = ASYNC_METHODS(link), .next = &last.future};
    async_spawn(executor, &last.future);
    async_block_on(executor, &first.future);
}
