/* Asio's `fork` starts a copy of the coroutine, which resumes after that statement in a frame of its own. */
#pragma once

#include "ir/walk.h"
#include "shapes/coroutine.h"

/* A suspension for each, with the index of the step that saves its point. No edge leads to it, since the
 * original does not suspend. */
GPtrArray *forks_of(const struct coroutine *coroutine);
/* For a path of the copy: makes its facts answer a call that asks whether it is the child. */
void answer_as_child(struct path *path);
