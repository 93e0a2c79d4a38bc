/* What stood before the dispatch ran in every poll, and must now run once. */
#include "lib/thread.h"

#include <string.h>

struct job {
    struct thread thread;
    int input;
};

static int first_input;

int in_order(struct job *job)
{
    int total = 0; /* so far */
    int tries = 3;
    int first = job->input;
    int second = first_input;
    int twice = 2 * second;

    BEGIN(&job->thread);

    while (tries-- > 0) {
        total += first++ + second++ + twice++;
        YIELD(&job->thread);
    }
    emit(total);
    END(&job->thread);
}

struct other {
    struct thread thread;
    int input;
};

int set_by_statements(void *argument)
{
    int left;
    struct pair at;
    struct other *other = argument;
    int steady = other->input;

    left = other->input;
    memset(&at, 0, sizeof at);
    BEGIN(&other->thread);
    other->input = 0;
    for (; left > 0; left--) {
        at.x += steady;
        YIELD(&other->thread);
    }
    emit(at.x);
    END(&other->thread);
}

struct by_hand {
    int at;
};

int expanded(struct by_hand *state)
{
    int laps = 0;

    switch (state->at) {
    case 0:
        while (laps < 3) {
            laps++;
            state->at = 1;
            return 0;
    case 1:;
        }
    }
    return 1;
}
