// rules: local-across-await
#include <std/async/task.h>

struct job {
    ASYNC_FUTURE(int);
    int state;
    unsigned ok : 1;
    struct async_sleep delay;
};

enum async_poll stores_in_a_bit_field(struct job *self, struct async_context *cx)
{
    ASYNC_BEGIN(self->state, 1);
    self->delay = async_sleep(1);
    AWAIT_INTO(1, self->ok, self->delay);
    ASYNC_RETURN(self->ok);
    ASYNC_END;
}

enum async_poll stores_in_locals(struct job *self, struct async_context *cx)
{
    register char used_at_once;
    short kept; // expect: local-across-await
    ASYNC_BEGIN(self->state, 2);
    self->delay = async_sleep(1);
    AWAIT_INTO(1, kept, self->delay);
    self->delay = async_sleep(1);
    AWAIT_INTO(2, used_at_once, self->delay);
    ASYNC_RETURN(kept + used_at_once);
    ASYNC_END;
}
