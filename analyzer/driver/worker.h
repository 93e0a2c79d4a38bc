/* One child process that analyses jobs, as its parent sees it. */
#pragma once

#include "driver/cache.h"

#include <sys/types.h>

struct worker {
    pid_t pid; /* 0 while there is no process */
    int socket;
    unsigned jobs_done;
    gint64 time_at_submit; /* processor time in microseconds, or that at the start of its present load */
    gint64 time_at_last_look;
    unsigned stalled_looks;
    gint *loads; /* shared with the process, which counts in it */
    gint loads_at_last_look;
};

/* How often worker_overrun() expects to be called. */
enum { WORKER_LOOK_MILLISECONDS = 100 };

/* The child takes over a copy of the loader, and of the cache (may be NULL). False, with errno set, if the
 * system gives no process. */
bool worker_start(struct worker *worker, struct loader *loader, struct cache *cache);

/* For a new child: it dies with its parent, leaves no core file, and keeps off the parent's input and output.
 */
void worker_isolate(pid_t parent);

/* If the worker has died, its socket shows it. */
void worker_submit(struct worker *worker, GVariant *job);
/* Waits for a value of WIRE_RESULT_TYPE. NULL if the worker has died. */
GVariant *worker_collect(struct worker *worker);

/* The cause and remedy, if the job in hand has gone past a limit; otherwise NULL. */
char *worker_overrun(struct worker *worker, const struct worker_limits *limits);
/* Processor time, in microseconds. */
gint64 worker_time_on_job(const struct worker *worker);
unsigned worker_resident_mib(const struct worker *worker);

/* Ends the process, if there is one, and gives its wait status. */
int worker_kill(struct worker *worker);
