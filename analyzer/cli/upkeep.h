/* Keeps a baseline in step with the code, where a run may have seen only some of the files. */
#pragma once

#include "cli/survey.h"
#include "project/known.h"

/* Mentions the entries that no finding matched although their file and rule were checked. */
void mention_stale_entries(struct known *baseline, struct invocation *invocation,
                           const struct survey *survey);

/* Makes the baseline list the survey's findings. Entries that the survey could not speak for are kept. */
void renew_entries(struct known *baseline, struct invocation *invocation, const struct survey *survey);
