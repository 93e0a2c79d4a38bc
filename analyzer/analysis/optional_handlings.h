/*
 * Helpers that poll, run, spawn, drop or remake a future on only some of their paths. A path counts if
 * neither the helper nor its caller can know anything of the future from what chooses it, as with `if
 * (is_eager) run(job);`.
 */
#pragma once

#include "analysis/summary_draft.h"

/*
 * What the call does to the future on such paths, as a list of struct effect. EFFECT_RESET says that it has
 * first made it anew, and a clause that is not certain that it does so afterwards. EFFECT_PARTLY is for a
 * path that does nothing.
 * `facts` may be NULL.
 */
const GPtrArray *optional_handlings(const struct step *call, const struct place *future,
                                    const struct facts *facts);
/* Whether that list can hold a poll, run, spawn or drop, of any future. This is quick to ask. */
bool has_optional_handlings(const struct step *call);
/* TOPIC_FUTURE, with the path of a future for its subject. */
void summarise_optional_handlings(struct summary_draft *draft);
