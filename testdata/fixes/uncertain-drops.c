#include <std/async/task.h>

struct swapped {
    ASYNC_FUTURE(int);
    int state;
    struct async_sleep first, second;
};

enum async_poll swapped_poll(struct swapped *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    self->first = async_sleep(1);
    AWAIT(1, self->first);
    self->second = async_sleep(2);
    AWAIT(2, self->second);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void swapped_drop(struct swapped *self)
{
    if (self->state == 1)
        async_drop(&self->second.future);
    if (self->state == 2)
        async_drop(&self->first.future);
    self->state = ASYNC_DONE;
}
