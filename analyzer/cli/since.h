/* Finds out what was already wrong at the revision of --since. */
#pragma once

#include "cli/session.h"
#include "project/known.h"

/* The findings at that revision, as far as they could match those of `present`. */
struct known *findings_at_revision(struct session *session, struct snapshot *revision,
                                   const struct report *present, GError **error);
