#include "driver/reads.h"

#include "driver/dependencies.h"

bool job_reads_any(const struct job *job, const struct loader_options *options, GHashTable *paths)
{
    g_autoptr(Runner) runner = runner_new(&(struct runner_options){.loader = *options, .workers = 1}, NULL);
    g_autoptr(GBytes) dependencies = NULL;
    if (runner)
        report_free(runner_trace(runner, job, &dependencies));
    return !dependencies || dependencies_include_any(dependencies, paths);
}
