// rules: poll-after-done spawned-twice
#include <std/async/task.h>

struct job { ASYNC_FUTURE(int); int state; struct async_sleep nap; };

static enum async_poll job_poll(struct job *self, struct async_context *cx) {
    ASYNC_BEGIN(self->state, 1);
    self->nap = async_sleep(5);
    AWAIT(1, self->nap);
    ASYNC_RETURN(1);
    ASYNC_END;
}

static void job_drop(struct job *self) {
    if (self->state == 1)
        async_drop(&self->nap.future);
    self->state = ASYNC_DONE;
}
ASYNC_IMPLEMENT(job);

static struct job job_new(void) { return (struct job){ASYNC_METHODS(job)}; }

struct forgetful { ASYNC_FUTURE(int); struct job first, second; };

enum async_poll forgetful_poll(struct forgetful *self, struct async_context *cx) {
    if (job_poll(&self->first, cx) == ASYNC_PENDING) // expect: poll-after-done
        return ASYNC_PENDING;
    return job_poll(&self->second, cx) == ASYNC_PENDING ? ASYNC_PENDING : ASYNC_READY;
}

struct mindful { ASYNC_FUTURE(int); int is_halfway; struct job first, second; };

enum async_poll mindful_poll(struct mindful *self, struct async_context *cx) {
    if (!self->is_halfway && job_poll(&self->first, cx) == ASYNC_PENDING)
        return ASYNC_PENDING;
    self->is_halfway = 1;
    return job_poll(&self->second, cx) == ASYNC_PENDING ? ASYNC_PENDING : ASYNC_READY;
}

struct fused { ASYNC_FUTURE(int); int state; };

static enum async_poll fused_poll(struct fused *self, struct async_context *cx) {
    if (self->state == ASYNC_DONE)
        return ASYNC_READY;
    ASYNC_BEGIN(self->state, 0);
    ASYNC_RETURN(1);
    ASYNC_END;
}

struct relaxed { ASYNC_FUTURE(int); struct fused first; struct job second; };

enum async_poll relaxed_poll(struct relaxed *self, struct async_context *cx) {
    if (fused_poll(&self->first, cx) == ASYNC_PENDING)
        return ASYNC_PENDING;
    return job_poll(&self->second, cx) == ASYNC_PENDING ? ASYNC_PENDING : ASYNC_READY;
}

struct keeper { ASYNC_FUTURE(int); int state; struct job job; struct async_sleep nap; };

enum async_poll keeper_poll(struct keeper *self, struct async_context *cx) {
    ASYNC_BEGIN(self->state, 1);
    for (;;) {
        if (!self->job.future || self->job.state == ASYNC_DONE) {
            self->job = job_new();
            async_spawn(cx->executor, &self->job.future);
        }
        self->nap = async_sleep(1);
        AWAIT(1, self->nap);
    }
    ASYNC_END;
}
