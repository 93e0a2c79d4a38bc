/* What the steps of one check share. */
#pragma once

#include "cli/options.h"
#include "driver/config.h"
#include "driver/run.h"
#include "driver/snapshot.h"

typedef struct invocation {
    const struct options *options;
    struct overrides overrides;
    char *repository;       /* with --staged or --since */
    struct snapshot *index; /* with --staged */
    GHashTable *overlays;   /* the index's texts, or NULL */
    struct configs *configs;
    struct runner *runner;

    GPtrArray *files;      /* real paths to check, sorted */
    GHashTable *committed; /* with --staged: those in which old findings fail too */
    guint excluded;        /* how many more the configs leave out */
    struct report *unread; /* paths that failed before they could be checked */
} Invocation;

/* `invocation` must be zeroed, and cleared afterwards even on failure. */
bool invocation_open(struct invocation *invocation, const struct options *options, GError **error);
/* The part of that which makes the configs and the runner, for an invocation that is filled in by hand. */
bool invocation_start(struct invocation *invocation, GError **error);
/* Whether the present result for a file rests on any in a set of others. */
bool invocation_reads_any(struct invocation *invocation, const char *path, GHashTable *others);
void invocation_clear(struct invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)
