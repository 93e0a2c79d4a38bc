// rules: all
#include <std/async/task.h>
#include <string.h>

static void nap_init(struct async_sleep *nap) { *nap = async_sleep(5); }

struct job {
    ASYNC_FUTURE(int);
    int state, i;
    struct async_sleep nap;
};

static enum async_poll job_poll(struct job *self, struct async_context *cx)
{
    nap_init(&self->nap);
    ASYNC_BEGIN(self->state, 1);
    AWAIT(1, self->nap); // expect: stale-future
    ASYNC_RETURN(0);
    ASYNC_END;
}

static void job_drop(struct job *self)
{
    if (self->state == 1)
        async_drop(&self->nap.future);
    self->state = ASYNC_DONE;
}
ASYNC_IMPLEMENT(job);

int main(void)
{
    struct async_executor executor = {0};
    struct job job = {.future = ASYNC_METHODS(job)};
    async_block_on(&executor, &job.future);
    return job.output;
}
