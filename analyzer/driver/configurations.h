/*
 * Chooses the configurations in which a file is read, until each line of its coroutines has been read in one.
 * It prefers what the project builds, then what flags could give, and only then overrides the project's own
 * lines.
 */
#pragma once

#include "driver/load.h"
#include "report/report.h"

typedef struct planner Planner;

/* `first` is the file in its first configuration. It and the request must outlive the planner. */
struct planner *planner_new(struct loader *loader, const struct load_request *request, struct unit *first);
void planner_free(struct planner *planner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Planner, planner_free)

/* Notes what a unit read. Its report loses the entries of unread code that another configuration may still
 * read. */
void planner_note(struct planner *planner, const struct unit *unit, struct report *report);

/* The next one to read, or NULL. `is_combined`: it joins settings that no branch needs together. */
const struct configuration *planner_next(struct planner *planner, bool *is_combined);
/* Plans the branches of the last configuration again, each with only the settings that it needs. */
void planner_split_last(struct planner *planner);

/* Adds what no configuration read: as skipped if the user's flags turn it off, and otherwise as unread. */
void planner_finish(struct planner *planner, struct report *report);
