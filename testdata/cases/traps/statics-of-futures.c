// rules: shared-static
#include <std/async/task.h>

struct both { ASYNC_FUTURE(int); int state; };
struct each { ASYNC_FUTURE(int); int state; };

enum async_poll both_poll(struct both *self, struct async_context *cx) {
    static int i; // expect: shared-static
    ASYNC_BEGIN(self->state, 1);
    for (i = 0; i < 3; i++)
        ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

enum async_poll each_poll(struct each *self, struct async_context *cx) {
    static int i;
    ASYNC_BEGIN(self->state, 1);
    for (i = 0; i < 3; i++)
        ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void run(struct async_executor *executor, struct both *a, struct both *b, struct each *c, struct each *d) {
    async_block_on(executor, &c->future);
    async_block_on(executor, &d->future);
    async_spawn(executor, &a->future);
    async_block_on(executor, &b->future);
}
