/* Locks that are plain memory: a flag, an owner, some bits of a word, or a count. */
#pragma once

#include "analysis/summary_draft.h"

/* The lock that a coroutine's store takes, once it has waited for it; or NULL. */
const struct place *flag_taken_by(const struct step *store);
/* Whether the store sets a flag that a test has just found clear. */
bool sets_free_flag(const struct step *store);
/* Whether a path that takes the edge has seen that the flag is not set. */
bool finds_flag_clear(const struct edge *edge, const struct place *lock);
/* For a lock that is some bits of its parent, those bits; else 0. */
int64_t bits_of(const struct place *lock);
/* That parent, or else the lock itself. */
const struct place *word_of(const struct place *lock);
/* Whether the store may clear those bits of the word that it stores to. */
bool may_clear_bits(const struct step *store, int64_t bits);

/* For a function or a child that only takes such a lock, and says whether it has. A flag's clause has a
 * value.
 */
void summarise_attempts(struct summary_draft *draft);
