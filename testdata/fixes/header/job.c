#include <stdint.h>
#include <time.h>

#include "level.h"
#include "job.h"

int job_step(struct job *job)
{
    BEGIN(&job->thread);
    uint16_t count = (uint16_t)sample();
    level height = 2;
    struct pair corner = {3, 4};
    time_t since = time(NULL);
    YIELD(&job->thread);
    emit(count + height + corner.x + since);
    END(&job->thread);
}
