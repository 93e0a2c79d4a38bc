#include "lib/waits.h"

struct job { struct thread t; unsigned long since, now; int left; };

int in_a_macro(struct job *job)
{
    unsigned long waited = job->now - job->since;
    BEGIN(&job->t);
    job->since = job->now;
    UNTIL(&job->t, waited * 2 >= 10);
    END(&job->t);
}

int in_a_loop(struct job *job)
{
    const int has_more = job->left > 0;
    BEGIN(&job->t);
    job->left = 3;
    while (has_more) {
        YIELD(&job->t);
        job->left--;
    }
    END(&job->t);
}
