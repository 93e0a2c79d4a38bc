#include <std/async/task.h>
#include <stdio.h>

struct count {
    ASYNC_FUTURE(int);
    int state;
    int limit, i, total; /* what lives across an await belongs here */
    struct async_sleep delay;
};

static enum async_poll count_poll(struct count *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    for (self->i = 1; self->i <= self->limit; self->i++) {
        self->delay = async_sleep(1);
        AWAIT(1, self->delay);
        self->total += self->i;
    }
    ASYNC_YIELD(2);
    ASYNC_RETURN(self->total);
    ASYNC_END;
}

static void count_drop(struct count *self)
{
    if (self->state == 1)
        async_drop(&self->delay.future);
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(count);

int main(void)
{
    struct async_executor executor = {0};
    struct count count = {.future = ASYNC_METHODS(count), .limit = 3};
    async_block_on(&executor, &count.future);
    printf("%d\n", count.output);
    return 0;
}
