/* Code that keeps to C89 stays so. */
#include "lib/thread.h"

#define ORIGIN {3, 4}

struct job {
    struct thread thread;
};

int old_style(struct job *job)
{
    int primes[3] = {2, 3, 5};
    struct pair at = ORIGIN;
    BEGIN(&job->thread);
    primes[0] += at.x++;
    while (sample()) {
        int laps = 1;
        int scratch = sample();
        emit(scratch);
        YIELD(&job->thread);
        emit(laps + primes[0] + at.x);
    }
    END(&job->thread);
}
