// rules: task-never-runs
#include <std/async/coro.h>

struct runtime {
    async_executor executor{};
    ~runtime() {
        auto turn = async_yield_now();
        async_block_on(&executor, &turn.future);
    }
};

struct job { ASYNC_FUTURE(int); int state; };

enum async_poll job_poll(job *self, async_context *cx) {
    ASYNC_BEGIN(self->state, 0);
    ASYNC_RETURN(1);
    ASYNC_END;
}

int main() {
    auto task = async_yield_now();
    runtime tasks;
    async_spawn(&tasks.executor, &task.future);
}
