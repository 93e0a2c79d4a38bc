/* The ways to print a report. */
#pragma once

#include "project/texts.h"
#include "report/report.h"

struct output {
    GString *text;
    const char *folder; /* paths below it are printed relative to it */
    struct texts *texts;
    bool colour;
    bool strict; /* all unread code fails the run */
};

struct format {
    const char *name;
    void (*write)(struct output *output, const struct report *report);
    bool is_for_forge; /* its reader resolves paths from the top of the repository */
    bool lists_fixes;
    bool needs_log; /* its reader shows only some findings, so stderr lists them all */
};

/* NULL for an unknown name; the error names the nearest. */
const struct format *format_find(const char *name, GError **error);

bool incomplete_fails(const struct incomplete *entry, bool strict);

void write_text(struct output *output, const struct report *report);
void write_gcc(struct output *output, const struct report *report);
void write_json(struct output *output, const struct report *report);
void write_sarif(struct output *output, const struct report *report);
void write_github(struct output *output, const struct report *report);
void write_gitlab(struct output *output, const struct report *report);

/* One line for each finding, which no path or message can turn into a workflow command. */
void write_log(struct output *output, const struct report *report);
