#include "analysis/children.h"

#include "analysis/unit_search.h"
#include "base/each.h"

const struct place *dispatched_place(const struct coroutine *coroutine)
{
    const struct node *operand = coroutine->dispatch ? node_child(coroutine->dispatch, 0) : NULL;
    const struct place *place = place_of(coroutine->graph->places, operand);
    return place && !place->is_in_frame ? place : NULL;
}

bool is_like_state(const struct coroutine *coroutine, const struct place *place)
{
    const struct place *state = coroutine->state;
    if (!state || !place)
        return false;
    if (state->kind == PLACE_MEMBER && place->kind == PLACE_MEMBER && g_str_equal(state->name, place->name))
        return true;
    return state->type->kind == place->type->kind && state->type->size == place->type->size;
}

/* A callee out of sight is taken for a coroutine if it is declared as the parent is. */
static const struct place *state_given_to_stranger(const struct coroutine *parent, const struct step *call)
{
    const struct place *state = parent->state;
    const struct place *given = argument_target(call, 0);
    const struct type *result = parent->function->result;
    if (!state || state->kind != PLACE_MEMBER || !given || !given->type->name || !result ||
        g_strcmp0(given->type->name, state->parent->type->name) != 0 || call->result != result ||
        !(call_effects_on(call, given) & EFFECT_USE))
        return NULL;
    const struct record *holder = unit_record(call->graph->program->unit, given->type->name);
    return holder && holder->fields->len == 1
               ? place_child(call->graph->places, given, PLACE_MEMBER, state->name, 0, state->type)
               : NULL;
}

const struct place *child_state(const struct coroutine *parent, const struct step *call)
{
    if (call->kind != STEP_CALL)
        return NULL;
    const struct effect *child = find_effect(call, TOPIC_SUSPEND, EFFECT_SUSPEND);
    if (!child)
        return state_given_to_stranger(parent, call);
    return child->place && child->place->is_exact ? child->place : NULL;
}

bool are_surely_apart(const struct place *a, const struct place *b)
{
    if (!a || !b || places_overlap(a, b) || place_is_in_stand_in(a) || place_is_in_stand_in(b))
        return false;
    if (place_last_pointer(a) == place_last_pointer(b))
        return true;
    const struct place *named = a->indirections == 0 ? a : b;
    const struct place *other = named == a ? b : a;
    if (other->indirections != 1 || other->root->storage != STORAGE_PARAMETER)
        return false;
    if (named->indirections == 0)
        return named->root->storage != STORAGE_GLOBAL;
    return named->indirections == 1 && named->root->storage == STORAGE_PARAMETER && a->depth == b->depth;
}

/* `state` is an access path in the function. A helper that only hands it on is asked about in turn. */
static bool is_given_other_than(const struct graph *graph, const char *state, const struct place *global,
                                GHashTable *asked)
{
    if (!state || state[0] != '$' || !g_hash_table_add(asked, graph->function))
        return false;
    g_autoptr(GPtrArray) calls = calls_in_unit(graph->program, graph->function);
    FOR_EACH(const struct step *, call, calls) {
        const struct place *given = place_in_caller(call, state, NO_ARGUMENT);
        if (given &&
            (given->indirections == 0
                 ? !same_variable(given->root, global->root)
                 : is_given_other_than(call->graph, path_of_place(call->graph, given), global, asked)))
            return true;
    }
    return false;
}

bool is_run_on_other_than(const struct coroutine *coroutine, const struct place *global)
{
    const struct graph *graph = coroutine->graph;
    g_autoptr(GHashTable) asked = g_hash_table_new(NULL, NULL);
    return global->indirections == 0 && global->root->storage == STORAGE_GLOBAL &&
           is_given_other_than(graph, path_of_place(graph, dispatched_place(coroutine)), global, asked);
}
