/* Joins the reports of many files into one that holds everything once. */
#pragma once

#include "report/report.h"

typedef struct merger Merger;

struct merger *merger_new(void);
void merger_free(struct merger *merger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Merger, merger_free)

/* Copies what is new in `part`. Of two versions of a finding the first wins. */
void merger_add(struct merger *merger, const struct report *part);

/* Gives up the joined report, sorted. */
struct report *merger_finish(struct merger *merger);

/* Orders each list by position, and drops repeated entries of unread code. */
void report_sort(struct report *report);
