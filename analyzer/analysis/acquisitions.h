/* The steps that take and give back async locks: those of a model, a semaphore's count, or a flag. */
#pragma once

#include "analysis/effects.h"
#include "analysis/unit_search.h"

/* The effect by which the step asks for one, or NULL. */
const struct effect *acquisition_at(const struct step *step);
bool is_flag_lock(const struct effect *acquisition);

/* For these two, the lock may be a place of another function. */
step_test acquires_lock, releases_lock;
/* As releases_lock, for a flag: any other value frees it. */
step_test clears_lock;
/* Code out of sight that is given the lock may release it. */
step_test may_release_lock;
/* The test for a step that undoes the acquisition. */
step_test *release_of(const struct effect *acquisition);
