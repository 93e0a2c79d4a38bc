/* What a name alone suggests about a macro whose definition is out of sight. */
#pragma once

#include "base/source.h"

bool is_known_begin_name(const char *name);
/* Such as TASK_START or task_ThreadBegin. */
bool may_be_begin_name(const char *name);
/* Whether a name of the same family as such a one speaks of waiting, as task_ThreadDelay does. */
bool may_suspend_after(struct span begin, const char *name);
/* Whether a name that is not defined, with the word after it, looks like a coroutine library's macro. */
bool is_telling_name(struct span word, struct span next);
/* Such as TASK_SLEEP. */
bool is_pausing_name(const char *name);
/* Whether a name goes on a family, as TASK_SLEEP does after TASK_START. `opened` is a set of owned strings.
 */
bool pauses_what_was_opened(struct span word, GHashTable *opened);
