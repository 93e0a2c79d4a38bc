#include "cli/job_summary.h"

#include "cli/console.h"
#include "output/coverage_formats.h"

#include <errno.h>
#include <stdio.h>

void write_job_summary(const struct report *report)
{
    const char *path = g_getenv("GITHUB_STEP_SUMMARY");
    if (!path || !*path)
        return;
    g_autoptr(Coverage) coverage = coverage_of(report);
    g_autoptr(GString) text = g_string_new("\n");
    write_coverage_markdown(&(struct output){.text = text}, coverage);
    FILE *page = fopen(path, "a");
    bool is_written = page && fputs(text->str, page) >= 0;
    if (!page || fclose(page) != 0 || !is_written)
        console_say("warning: cannot add to the job's summary in '%s': %s", path, g_strerror(errno));
}
