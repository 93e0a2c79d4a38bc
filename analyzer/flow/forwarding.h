/* Helpers that do no more to a future than poll, run or spawn it, so that a call of one counts as that. */
#pragma once

#include "flow/futures.h"

/* False if no function of the file handles a future, so that none can be such a helper. */
bool may_have_forwarders(struct program *program);

/* What a call does through such a helper; HANDLING_NONE for any other call. */
struct future_use forwarded_use(struct program *program, const struct graph *graph, const struct node *call);
