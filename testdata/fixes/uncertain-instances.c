#include "lib/thread.h"

static int count(struct thread *thread)
{
    BEGIN(thread);
    int value = sample();
    YIELD(thread);
    emit(value);
    END(thread);
}

int count_twice(void)
{
    static struct thread first, second;
    return count(&first) & count(&second);
}
