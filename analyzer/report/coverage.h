/* How much of the coroutines in a report was read, and what would let more be read. */
#pragma once

#include "report/report.h"

enum reading { READ_IN_FULL, READ_WITH_STAND_INS, UNREAD, READING_COUNT };

struct covered {
    const char *file;
    uint32_t line;
    const char *name; /* NULL for a whole file, whose coroutines cannot be counted */
    enum reading reading;
    const GPtrArray *configurations; /* an unread one has those in which a part of it was read */
    const char *cause;               /* of an unread one */
};

struct remedy {
    const char *text;
    /* What it would gain. A coroutine that needs several remedies counts for each. */
    guint unread, with_stand_ins;
};

typedef struct coverage {
    struct arena *arena;
    GPtrArray *entries;  /* struct covered, by position */
    GPtrArray *remedies; /* struct remedy, best first */
    guint counts[READING_COUNT];
    guint unread_files;
} Coverage;

/* It points into the report, which must be sorted. */
struct coverage *coverage_of(const struct report *report);
void coverage_free(struct coverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Coverage, coverage_free)

guint coverage_total(const struct coverage *coverage);
/* As in "12 read, 3 read with stand-ins, 1 unread". */
char *coverage_counts(const struct coverage *coverage);
