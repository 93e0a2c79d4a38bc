#include "lib/waits.h"

struct job { struct thread own, child; };

static int part(struct thread *t)
{
    BEGIN(t);
    YIELD(t);
    END(t);
}

int job_step(struct job *job)
{
    BEGIN(&job->own);
    YIELD(&job->child);
    UNTIL(&job->child, sense());
    SPAWN(&job->own, &job->child, part(&job->own));
    END(&job->own);
}
