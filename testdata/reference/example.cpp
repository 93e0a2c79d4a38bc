#include <cstdio>
#include <std/async/task.h>
#include <string>

struct spell {
    ASYNC_FUTURE(std::string);
    int state;
    struct async_sleep delay;
};

static enum async_poll spell_poll(spell *self, async_context *cx)
{
    ASYNC_BEGIN(self->state, 2);
    self->delay = async_sleep(1);
    AWAIT(1, self->delay);
    ASYNC_YIELD(2);
    ASYNC_RETURN(std::to_string(6));
    ASYNC_END;
}

static void spell_drop(spell *self)
{
    if (self->state == 1)
        async_drop(&self->delay.future);
    self->state = ASYNC_DONE;
}

ASYNC_IMPLEMENT(spell);

int main()
{
    async_executor executor{};
    spell task{};
    task.future = ASYNC_METHODS(spell);
    async_block_on(&executor, &task.future);
    std::puts(task.output.c_str());
}
