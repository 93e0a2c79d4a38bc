/* Children that a coroutine makes or calls, and may then neglect. */
#pragma once

#include "analysis/effects.h"
#include "shapes/coroutine.h"

/* Whether the call makes a future that is thrown away, or kept in the state and never polled. */
bool makes_unpolled_future(const struct coroutine *parent, const struct step *call);
/* Whether the caller tests a child's status, and no test tells "not finished" from some result. */
bool mistakes_pending(const struct step *call);
/* The way out of the wait around the call, if that is taken as soon as the child suspends; else NULL. */
const struct edge *way_on_while_pending(const struct step *call);
/* The state that a callee out of sight is given, if the parent's waits show it to be a coroutine; or NULL. */
const struct place *state_of_unseen_child(const struct coroutine *parent, const struct step *call);
