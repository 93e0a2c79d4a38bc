/* What the steps of one check share. */
#pragma once

#include "cli/options.h"
#include "project/config.h"
#include "project/snapshot.h"
#include "run/run.h"

typedef struct invocation {
    const struct options *options;
    struct overrides overrides;
    char *repository;       /* with --staged or --since */
    struct snapshot *index; /* with --staged */
    GHashTable *overlays;   /* the index's texts, or NULL */
    struct configs *configs;
    struct runner *runner;

    GPtrArray *files;      /* real paths to check, sorted */
    guint excluded;        /* how many more the configs leave out */
    struct report *unread; /* paths that failed before they could be checked */
} Invocation;

/* `invocation` must be zeroed, and cleared afterwards even on failure. */
bool invocation_open(struct invocation *invocation, const struct options *options, GError **error);
void invocation_clear(struct invocation *invocation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Invocation, invocation_clear)
