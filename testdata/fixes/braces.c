#include "lib/thread.h"

int beside(struct thread *thread)
{
    BEGIN(thread);
    if (sample()) // why
        LOOSE_YIELD(thread); /* what */
    if (sample()) LOOSE_YIELD(thread);
    if (sample()) {
        emit(1);
    } else
        LOOSE_YIELD(thread);
    while (sample() &&
           sample())
        LOOSE_YIELD(thread);
    YIELD(thread); YIELD(thread);
    END(thread);
}

int below(struct thread *thread)
{
    BEGIN(thread);
    while (sample())
    {
        if (sample())
            LOOSE_YIELD(thread);
    }
    END(thread);
}
