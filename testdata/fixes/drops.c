#include <std/async/task.h>

void release(int *resource);

struct empty {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll empty_poll(struct empty *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(2, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void empty_drop(struct empty *self)
{
}

struct renamed {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll renamed_poll(struct renamed *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(2, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void renamed_drop(struct renamed *job)
{
    /* The timer first. */
    if (job->state == 1) {
        async_drop(&job->first.future);
    }
    release(&job->output);
    job->state = ASYNC_DONE;
}

struct again {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll again_poll(struct again *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    ASYNC_YIELD(2);
    self->first = async_sleep(1);
    AWAIT(3, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void again_drop(struct again *self)
{
    if (self->state == 3)
        async_drop(&self->first.future);
    self->state = ASYNC_DONE;
}

struct cases {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll cases_poll(struct cases *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 3);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(2, self->second);
    self->first = async_sleep(1);
    AWAIT(3, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void cases_drop(struct cases *self)
{
    switch (self->state) {
    case 1:
        async_drop(&self->first.future);
        break;
    default:
        break;
    }
    self->state = ASYNC_DONE;
}

struct early {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll early_poll(struct early *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(1);
    AWAIT(2, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void early_drop(struct early *self)
{
    if (self->state == ASYNC_DONE)
        return;
    if (self->state != 1)
        return;
    async_drop(&self->first.future);
    if (self->output) {
        release(&self->output);
        return;
    }
}

struct too_soon {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll too_soon_poll(struct too_soon *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void too_soon_drop(struct too_soon *self)
{
    self->state = ASYNC_DONE; /* no more polls */
    if (self->state == 1)
        async_drop(&self->first.future);
}

struct absent {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll absent_poll(struct absent *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct indexed {
    ASYNC_FUTURE(int);
    int state;
    int lap;
    struct async_sleep naps[2];
};

enum async_poll indexed_poll(struct indexed *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->naps[self->lap] = async_sleep(1);
    AWAIT(1, self->naps[self->lap]);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void indexed_drop(struct indexed *self)
{
    self->state = ASYNC_DONE;
}

struct local_child {
    ASYNC_FUTURE(int);
    int state;
};

enum async_poll local_child_poll(struct local_child *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    struct async_sleep nap = async_sleep(1);
    AWAIT(1, nap);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void local_child_drop(struct local_child *self)
{
    self->state = ASYNC_DONE;
}
