// rules: task-never-runs
#include <std/async/task.h>

void serve(struct async_executor *executor);
int wanted(void);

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

static struct work one, two;

void spawns_last(void)
{
    struct async_executor executor = {0};
    async_spawn(&executor, &one.future);
    async_block_on(&executor, &two.future);
    async_spawn(&executor, &two.future); // expect: task-never-runs
}

void runs_another(void)
{
    struct async_executor used = {0}, idle = {0};
    async_spawn(&idle, &one.future); // expect: task-never-runs
    async_block_on(&used, &two.future);
}

void may_run(void)
{
    struct async_executor executor = {0};
    async_spawn(&executor, &one.future);
    if (wanted())
        async_block_on(&executor, &two.future);
}

void hands_it_on(void)
{
    struct async_executor executor = {0};
    async_spawn(&executor, &one.future);
    serve(&executor);
}

void leaves_it_to_the_caller(struct async_executor *executor)
{
    async_spawn(executor, &one.future);
}

static struct async_executor shared;

void queues(void)
{
    async_spawn(&shared, &one.future);
}

void drains(void)
{
    async_block_on(&shared, &two.future);
}
