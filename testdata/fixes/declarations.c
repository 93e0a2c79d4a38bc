#include "lib/thread.h"

#include <stdlib.h>

struct job {
    struct thread thread;
    int input; /* set by the caller */
};

int kinds(struct job *job)
{
    BEGIN(&job->thread);
    const int limit = job->input * 2; /* stays with the assignment */
    const char *const label = "ready";
    register unsigned long big = 1UL << 20;
    int (*source)(void) = sample;
    struct pair corner = {
        .x = 1,
        .y = 2,
    };
    long *block = malloc(sizeof *block);
    int sum = sample() +
              sample();
    __auto_type copy = job->input;
    int later; // goes with the field
    later = sample();
    YIELD(&job->thread);
    emit(limit + big + source() + corner.y + copy + later + sum);
    emit_text(label);
    free(block);
    END(&job->thread);
}

struct list {
    struct thread thread;
};

int several(struct list *list)
{
    BEGIN(&list->thread);
    int first = 1, scratch = first + 1, *middle = NULL, last;
    int before = 3, kept = before, after = kept;
    int plain, /* about plain */
        lost;
    last = lost = plain = scratch + after;
    emit(plain);
    YIELD(&list->thread);
    emit(first + last + kept + lost + !middle);
    END(&list->thread);
}

struct walk { struct thread thread; };

int loops(struct walk *walk)
{
    BEGIN(&walk->thread);
    for (int i = 0, end = sample(); i < end; i++)
        YIELD(&walk->thread);
    for (long i = 9; i > 0; i--) {
        for (int k = 0; k < 2; k++)
            emit(i * k);
        YIELD(&walk->thread);
    }
    END(&walk->thread);
}
