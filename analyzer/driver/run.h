/* Checks files in worker processes, so that a crash or a hang costs one file, and caches the results. */
#pragma once

#include "driver/analyse.h"
#include "driver/load.h"

/* Workers are forked, so the program must not have started a thread. */
typedef struct runner Runner;

struct job {
    struct load_request load; /* a result that depends on an overlay is not cached */
    struct analysis_options analysis;
};

/* What one file may take. Zero stands for the default in base/limits.h. */
struct worker_limits {
    unsigned processor_seconds;
    unsigned stalled_seconds;
    unsigned memory_mib;
};

struct runner_options {
    struct loader_options loader;
    struct worker_limits limits;
    unsigned workers; /* 0: one for each processor */
    bool use_cache;
    bool show_progress; /* on stderr, if that is a terminal and the run is long */
};

/* Fails as loader_new does. Starts no worker yet. */
struct runner *runner_new(const struct runner_options *options, GError **error);
void runner_free(struct runner *runner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runner, runner_free)

/* Owns the report, which is what analyse_unit gave for jobs[index]. */
typedef void report_receiver(size_t index, struct report *report, void *data);

/* Calls `receive` once for each job, in their order. Workers live on until the runner is freed. */
void runner_run(struct runner *runner, const struct job *jobs, size_t count, report_receiver *receive,
                void *data);

/* The report of one job. */
struct report *runner_check(struct runner *runner, const struct job *job);
/* The same, and what it depends on (driver/dependencies.h): NULL if it was cached or its worker died. */
struct report *runner_trace(struct runner *runner, const struct job *job, GBytes **dependencies);

/* The next job starts a new worker, which has seen nothing of the disk. */
void runner_stop_workers(struct runner *runner);
