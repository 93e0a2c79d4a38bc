/* Finds out what was already wrong at the revision of --since. */
#pragma once

#include "cli/invocation.h"
#include "project/known.h"

/* The findings at that revision, as far as they could match those of `present`. */
struct known *findings_at_revision(struct invocation *invocation, struct snapshot *revision,
                                   const struct report *present, GError **error);
