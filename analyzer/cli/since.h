/* Finds out what was already wrong at a revision. */
#pragma once

#include "cli/invocation.h"
#include "driver/known.h"

/*
 * The findings and the unread code at `tree`, as far as they could match those that `present` has in the set
 * of files `troubled`. What cannot be rebuilt gives none, with a note on stderr.
 */
struct known *known_at_revision(struct invocation *invocation, const char *tree, const struct report *present,
                                GHashTable *troubled);
