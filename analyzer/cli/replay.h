/* Checks files as a snapshot has them: with its texts, links, configs and databases. */
#pragma once

#include "cli/survey.h"

/* Rebuilds the snapshot, along with the databases that the command line or the repository's config names. */
bool replay_prepare(struct snapshot *snapshot, const struct options *options, GError **error);

/* The config that governs a file in the snapshot, which may be NULL for the work tree. */
const struct config *replay_config(const struct snapshot *snapshot, struct configs *configs, const char *path,
                                   bool *is_excluded, GError **error);

/* As survey_files. Both `files` and the result have the paths of the work tree. */
bool replay_survey(struct survey *survey, const struct invocation *invocation,
                   const struct snapshot *snapshot, const GPtrArray *files, GError **error);
