/* Applies the fixes of a report in memory, round after round, and keeps what a new check confirms. */
#pragma once

#include "driver/change.h"
#include "report/report.h"

/* Checks with these texts (real path -> text) in place of the files. Gives the findings that the user sees.
 */
typedef struct report *fix_checker(GHashTable *overlays, void *data);

struct fix_request {
    fix_checker *check;
    void *data;
    GHashTable *overlays; /* unsaved text to start from; may be NULL */
    bool allow_unsafe;
};

/* A finding whose fix was tried and dropped. */
struct refusal {
    const struct finding *finding; /* in the outcome's report */
    const char *reason;
};

typedef struct fix_outcome {
    GPtrArray *changes;    /* struct change, sorted by path; see driver/write.h and driver/diff.h */
    struct report *report; /* of the texts with those changes */
    guint fixed;           /* findings */
    GArray *refusals;
} FixOutcome;

/* Writes nothing. */
struct fix_outcome *fix_all(const struct fix_request *request);

/* The same for one fix of one finding. `report` is what the request's check gives; the outcome has none. */
struct fix_outcome *fix_one(const struct fix_request *request, const struct report *report,
                            const struct finding *finding, const struct fix *fix);

void fix_outcome_free(struct fix_outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FixOutcome, fix_outcome_free)
