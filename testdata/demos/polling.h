/* Polls an example's `struct job` by hand. Include it after the example. */
#pragma once

/* The padding puts the poll's frame well inside what poison_stack() overwrites. */
static inline enum async_poll poll_once(struct job *job)
{
    struct {
        struct async_context context;
        char padding[512];
    } frame = {0};
    return job_poll(job, &frame.context);
}

static inline int finish(struct job *job)
{
    for (int polls = 1; poll_once(job) == ASYNC_PENDING; polls++) {
        require(polls < MOST_POLLS, "it never finishes");
        poison_stack();
    }
    return job->output;
}
