#ifndef JOB_H
#define JOB_H

#include "../lib/thread.h"

struct job {
    struct thread thread;
};

int job_step(struct job *job);

#endif
