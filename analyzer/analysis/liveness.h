/* Where a cell's value may yet be needed, by any path. It is worked out for 64 cells at a time. */
#pragma once

#include "analysis/cells.h"

typedef struct liveness Liveness;

enum need {
    NEEDED_BY_READS,
    NEEDED_BY_USES,     /* also by code out of sight; and a value outlasts a write that may not replace it */
    NEEDED_AT_THE_EXIT, /* live unless it is certainly written first */
};

/* Ask about the cells in their order. */
struct liveness *liveness_new(const struct graph *graph, const GPtrArray *cells, enum need need);
void liveness_free(struct liveness *liveness);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Liveness, liveness_free)

bool is_live_before(struct liveness *liveness, guint cell, const struct step *step);
/* `suspension` is NULL for any. */
bool is_live_on_resume(struct liveness *liveness, guint cell, const struct step *suspension);
