/* Decides which files a run checks: those of its paths or of git's index, less excludes and other shards. */
#pragma once

#include "cli/invocation.h"

/* Fills in the invocation's `files`, `excluded` and `unread`. Fails if a config is faulty. */
bool select_files(struct invocation *invocation, GError **error);
