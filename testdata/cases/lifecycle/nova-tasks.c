// rules: poll-after-done task-never-runs
#include <stdint.h>

int64_t nova_rt_task_spawn(uint8_t *future);
int64_t nova_rt_task_block_on(uint8_t *future);
int64_t nova_rt_task_take_output(int64_t id);
extern uint8_t *first, *second, *third;

int64_t takes_twice(int64_t id)
{
    int64_t output = nova_rt_task_take_output(id);
    return output + nova_rt_task_take_output(id); // expect: poll-after-done
}

int64_t takes_each(const int64_t *ids, int count)
{
    int64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += nova_rt_task_take_output(ids[i]);
    return sum;
}

int main(void) // not a coroutine
{
    nova_rt_task_spawn(first);
    nova_rt_task_block_on(second);
    nova_rt_task_spawn(third); // expect: task-never-runs
    return 0;
}
