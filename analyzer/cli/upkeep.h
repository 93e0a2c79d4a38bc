/* Keeps a baseline in step with the code, where a run may have seen only some of the files. */
#pragma once

#include "cli/survey.h"
#include "driver/accepted.h"

/* Mentions the entries that nothing matched although their file and rule were checked. */
void mention_stale_entries(const struct followed_baseline *baseline, struct invocation *invocation,
                           const struct survey *survey);

/* The baseline at `path`, or an empty one where there is none yet. */
struct known *baseline_to_renew(const char *path, GError **error);

/* Makes the file list what the survey found, and gives its entries. Those it could not speak for are kept. */
struct known *renew_baseline(const char *path, struct invocation *invocation, const struct survey *survey,
                             GError **error);
