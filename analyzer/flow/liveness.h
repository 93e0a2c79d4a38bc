/* Where a cell's value may yet be needed, by any path. It is worked out for 64 cells at a time. */
#pragma once

#include "flow/access.h"

typedef struct liveness Liveness;

/* An access needs the value if it has one of the `reading` effects. Ask about the cells in their order. */
struct liveness *liveness_new(const struct graph *graph, const GPtrArray *cells, unsigned reading);
void liveness_free(struct liveness *liveness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Liveness, liveness_free)

bool is_live_before(struct liveness *liveness, guint cell, const struct step *step);
/* `suspension` is NULL for any. */
bool is_live_on_resume(struct liveness *liveness, guint cell, const struct step *suspension);
