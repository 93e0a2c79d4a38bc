/* Finds the summary that stands for a call: direct, virtual or through a pointer, and of what it runs unseen.
 */
#pragma once

#include "analysis/effects.h"

/* Like callee_summary, for the constants that the facts give its arguments. */
const struct summary *summary_given(const struct step *call, struct question question,
                                    const struct facts *facts);
/* Whether the step makes an object whose destructor may release the lock, or hands on a lambda that may. */
bool arranges_unlock(const struct step *step, const struct place *lock);
/* For a topic about the whole call. It may be that of a callback, a constructor or a destructor. */
const struct summary *summary_of_step(const struct step *step, enum topic topic, const struct facts *facts);
