#include "analysis/stack_loans.h"

#include "analysis/futures.h"
#include "analysis/liveness.h"
#include "base/each.h"
#include "shapes/future_types.h"

static bool drives_coroutine(const struct step *step)
{
    return find_effect(step, TOPIC_DRIVE, EFFECT_DRIVE | EFFECT_POLL);
}

/* Another file is read for this only if the call leads to a coroutine. */
static bool may_lend_to_coroutine(const struct step *call)
{
    return call->model || (call->callee && call->callee->span.source) || drives_coroutine(call);
}

/* Whether the coroutine's place is the holder: the same global, or the same member of the same struct. */
static bool may_be_holder(const struct place *place, const struct place *holder)
{
    if (place->indirections == 0 && holder->indirections == 0)
        return place->root == holder->root && g_strcmp0(place->name, holder->name) == 0;
    return place->name && holder->name && g_str_equal(place->name, holder->name) &&
           place->parent->type->name && g_strcmp0(place->parent->type->name, holder->parent->type->name) == 0;
}

static bool is_reread_by(const struct coroutine *coroutine, const struct place *holder)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->kind != STEP_LOAD || !may_be_holder(step->place, holder) ||
            (step->user && step->user->kind == STEP_BRANCH))
            continue;
        const struct place *object = step->place;
        while (object->parent && object->kind != PLACE_TARGET)
            object = object->parent;
        const GPtrArray *cells = object->depth <= 1 ? cells_of(coroutine->graph, object) : NULL;
        g_autoptr(Liveness) liveness = liveness_new(coroutine->graph, cells, NEEDED_BY_READS);
        for (guint i = 0; cells && i < cells->len; i++) {
            if (((const struct cell *)cells->pdata[i])->place == step->place &&
                is_live_on_resume(liveness, i, NULL))
                return true;
        }
    }
    return false;
}

static bool is_needed_by_coroutine(const struct escape *escape)
{
    const struct graph *graph = escape->step->graph;
    FOR_EACH(struct function *, function, graph->program->unit->functions) {
        const struct coroutine *coroutine = first_coroutine_of(graph->program, function);
        if (coroutine && coroutine->graph && coroutine->mechanism != MECHANISM_LEAF &&
            is_reread_by(coroutine, escape->holder))
            return true;
    }
    for (guint i = escape->step->index; i < graph->steps->len; i++) {
        const struct step *step = graph->steps->pdata[i];
        if (drives_coroutine(step) && (call_effects_on(step, escape->holder) & EFFECT_REREAD))
            return true;
    }
    return false;
}

/* A function that polls in a loop, looks at a poll's result or runs an executor may see the coroutine to its
 * end. */
static bool may_wait_for_end(const struct escape *escape)
{
    const struct graph *graph = escape->step->graph;
    for (guint i = escape->step->index; i < graph->steps->len; i++) {
        const struct step *step = graph->steps->pdata[i];
        const struct effect *driving =
            step->kind == STEP_CALL ? find_effect(step, TOPIC_DRIVE, EFFECT_FINISH) : NULL;
        bool is_unseen = step->kind == STEP_CALL && step != escape->step &&
                         !callee_summary(step, (struct question){.topic = TOPIC_DRIVE});
        if (driving || (step->loop && i > escape->step->index && (is_unseen || step->kind == STEP_BRANCH)) ||
            (step->user && drives_coroutine(step)) ||
            find_effect(step, TOPIC_FUTURE, EFFECT_JOIN | EFFECT_RUN | EFFECT_DROP))
            return true;
        for (uint32_t k = 0; is_unseen && k < step->argument_count; k++) {
            if (places_overlap(argument_target(step, k),
                               escape->holder ? escape->holder : argument_target(escape->step, 0)))
                return true;
        }
    }
    return false;
}

static bool is_left_with_coroutine(const struct escape *escape)
{
    const struct effect *spawning = may_handle_futures(escape->step->graph->program)
                                        ? find_effect(escape->step, TOPIC_FUTURE, EFFECT_SPAWN)
                                        : NULL;
    bool is_task = spawning && places_overlap(spawning->place, escape->lent);
    struct escape lasting = *escape;
    return escape->lent && (is_task || (escape->holder && is_needed_by_coroutine(escape))) &&
           !may_wait_for_end(escape) && outlasts_function(&lasting);
}

/* A constructor that returns its future by value leaves it pointing into the constructor's own frame. */
static void add_loans_in_result(const struct step *leaving, GPtrArray *loans)
{
    struct graph *graph = leaving->graph;
    const struct place *result = leaving->value ? leaving->value->place : NULL;
    if (!result || !result->is_in_frame || !coroutine_of_future(graph->program, result->type))
        return;
    const GPtrArray *steps = steps_of_root(graph, result->root);
    FOR_EACH(const struct step *, step, steps) {
        struct escape found;
        if (!place_is_part_of(step->place, result) || !stores_own_address(step, &found) || !found.lent ||
            !outlasts_function(&found))
            continue;
        struct escape *loan = ARENA_NEW(graph->arena, struct escape);
        *loan = found;
        g_ptr_array_add(loans, loan);
    }
}

GPtrArray *find_stack_loans(struct program *program, struct function *function)
{
    GPtrArray *loans = g_ptr_array_new();
    /* A function of a header is looked at when that header is checked, and not again for each file that
     * includes it. */
    if (!g_str_equal(function->span.source->path, program->unit->path) || is_entry_point(function) ||
        !has_readable_body(function) || first_coroutine_of(program, function))
        return loans;
    struct graph *graph = graph_of(program, function);
    const GPtrArray *escapes = find_escapes(graph, NULL, may_lend_to_coroutine);
    FOR_EACH(struct escape *, escape, escapes) {
        if (is_left_with_coroutine(escape))
            g_ptr_array_add(loans, escape);
    }
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_RETURN && step->is_reachable)
            add_loans_in_result(step, loans);
    }
    return loans;
}
