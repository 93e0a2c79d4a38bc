/* What the command line asks for. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum command {
    COMMAND_CHECK,
    COMMAND_INIT,
    COMMAND_COVERAGE,
    COMMAND_RULES,
    COMMAND_EXPLAIN,
    COMMAND_GRAPH,
    COMMAND_LSP
};

typedef struct options {
    enum command command;
    GStrv operands; /* never NULL, like the other lists */
    GStrv flags;    /* those after `--` */
    GStrv enabled, disabled;
    GStrv databases; /* -p; may be NULL */
    char *format;    /* NULL for the command's default */
    char *baseline, *new_baseline, *since;
    char *pages_folder;
    guint jobs;               /* 0: one for each processor */
    guint shard, shard_count; /* from 1 */
    gboolean strict, verbose, no_cache, staged;
    gboolean fix, diff, unsafe_fixes;
    gboolean version;
    char *help; /* the text to print, if it was asked for */
} Options;

/* `options` must be zeroed, and cleared afterwards even on failure. */
bool options_parse(struct options *options, char **argv, GError **error);
void options_clear(struct options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Options, options_clear)

/* Fixes cost time to draft, so only a run that applies or prints them does. */
bool wants_fixes(const struct options *options);
