#include "job.h"

// because: monitor.c:6 uses 'state' too
int is_nearly_done(const struct job *job)
{
    return job->state == 3;
}
