#include "lib/waits.h"

struct job { struct thread t, child; unsigned long since, now; };

// because: the value would no longer be converted to the type of 'waited'
int narrowed(struct job *job)
{
    unsigned short waited = job->now - job->since;
    BEGIN(&job->t);
    job->since = job->now;
    UNTIL(&job->t, waited >= 10);
    END(&job->t);
}

// because: code other than a wait reads 'waited', and may need the old value
int reported(struct job *job)
{
    unsigned long waited = job->now - job->since;
    BEGIN(&job->t);
    job->since = job->now;
    emit((int)waited);
    UNTIL(&job->t, waited >= 10);
    END(&job->t);
}

// because: the macro may be meant to end another coroutine
int leaves(struct job *job)
{
    BEGIN(&job->t);
    YIELD(&job->t);
    if (sense())
        EXIT(&job->child);
    END(&job->t);
}
