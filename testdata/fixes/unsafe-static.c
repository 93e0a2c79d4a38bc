/* The library's struct is no place for a local. */
#include "lib/thread.h"

#define SHOW_TOTAL emit(total)

int i;

int counter(struct thread *thread)
{
    int total = 0, step = 2;
    BEGIN(thread);
    const int limit = sample(); /* once */
    int spare = 1, *cursor = &i, other = 2;
    emit(spare + other);
    for (int lap = 0; lap < limit; lap++) {
        total += step + *cursor++;
        YIELD(thread);
    }
    SHOW_TOTAL;
    END(thread);
}

int loops(struct thread *thread)
{
    BEGIN(thread);
    if (sample())
        for (int k = 0, end = 3; k < end; k++)
            YIELD(thread);
    for (int i = 0; i < 3; i++)
        YIELD(thread);
    emit(i);
    END(thread);
}

int opened_by_hand(struct thread *thread)
{
    int value = 1;
    switch (thread->at) {
    case 0:
        value += sample();
        YIELD(thread);
        emit(value);
    }
    return 1;
}

int nested(struct thread *thread)
{
    BEGIN(thread);
    for (int i = 0; i < 2; i++) {
        for (int i = 0; i < 3; i++)
            YIELD(thread);
        emit(i);
    }
    emit(i);
    END(thread);
}
