/* The baselines that a run follows: the one that it was given, or else those that the configs name. */
#pragma once

#include "driver/config.h"
#include "driver/known.h"

struct followed_baseline {
    char *path;
    struct known *known;
};

typedef struct accepted {
    struct configs *configs; /* NULL if one baseline was given for all files */
    GHashTable *overlays;
    GPtrArray *baselines; /* struct followed_baseline */
} Accepted;

/* `configs` and `overlays` may be NULL, and must outlive the result. */
struct accepted *accepted_new(struct configs *configs, GHashTable *overlays);
void accepted_free(struct accepted *accepted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Accepted, accepted_free)

/* Takes a baseline that was read, or written, from `path`. */
void accepted_add(struct accepted *accepted, const char *path, struct known *known);
/* Reads the baseline that the file's config names, if there is one. */
bool accepted_follow(struct accepted *accepted, const char *file, GError **error);

/* Adds the findings that are accepted to the set. Reads the baselines of the report's headers too. */
bool accepted_match(struct accepted *accepted, const struct report *report, struct texts *texts,
                    GHashTable *matched, GError **error);
/* Marks the unread code that is accepted as old. */
void accepted_excuse_unread(struct accepted *accepted, struct report *report);
