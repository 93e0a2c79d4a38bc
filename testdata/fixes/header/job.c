#include "job.h"

#include <stdint.h>

int job_step(struct job *job)
{
    BEGIN(&job->thread);
    uint16_t count = (uint16_t)sample();
    YIELD(&job->thread);
    emit(count);
    END(&job->thread);
}
