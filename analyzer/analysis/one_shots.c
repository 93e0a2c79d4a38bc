#include "analysis/one_shots.h"

#include "analysis/counters.h"
#include "analysis/runners.h"
#include "analysis/sharers.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "shapes/coroutine.h"

static bool is_called_by(const struct graph *graph, const struct function *function)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && step->callee == function)
            return true;
    }
    return false;
}

/* Whether the address goes straight to a callee that only looks at the timer, or stops it. */
static bool is_only_read(struct program *program, const struct mention *mention)
{
    const struct node *address = mention->node->parent;
    const struct graph *graph = address->kind == NODE_ADDRESS && has_readable_body(mention->function)
                                    ? graph_of(program, mention->function)
                                    : NULL;
    const struct step *call =
        graph && address->parent->kind == NODE_CALL ? step_at(graph, address->parent) : NULL;
    if (call && call->model && call->model->kinds == EFFECT_UNLINK)
        return true;
    return call && call->user && call_effects_on(call, place_of(graph->places, mention->node)) == EFFECT_READ;
}

/* NULL for a member that the type inherits, or if the type is unknown. */
static const struct field *own_field(struct unit *unit, const struct type *type, const char *name)
{
    const struct record *record = unit_record(unit, type->name);
    return record ? record_field(record, name) : NULL;
}

static bool is_namesake(struct unit *unit, const struct node *member, const struct place *timer)
{
    if (timer->kind != PLACE_MEMBER)
        return false;
    const struct field *named = own_field(unit, member->children[0]->type, member->name);
    const struct field *sought = own_field(unit, timer->parent->type, timer->name);
    return named && sought && named != sought;
}

/* Coroutines that dispatch on the same member of the struct which holds the timer cannot run side by side. */
static bool takes_turns_with(const struct graph *graph, struct function *other, const struct place *timer)
{
    const struct place *own = first_coroutine_of(graph->program, graph->function)->state;
    const struct coroutine *coroutine = first_coroutine_of(graph->program, other);
    return coroutine && coroutine->state && own && own->root == timer->root &&
           own->depth == coroutine->state->depth && may_be_same_object(own, coroutine->state);
}

/* A global that only the function's callees name is known to it by name alone. */
static const struct place *as_declared(const struct graph *graph, const struct place *timer)
{
    FOR_EACH(struct function *, function, graph->program->unit->functions) {
        const struct node *body = timer->kind == PLACE_MEMBER ? NULL : own_body(function);
        FOR_EACH_NODE(node, body) {
            if (node->kind == NODE_VARIABLE && same_variable(node->variable, timer->root))
                return place_of_variable(graph->places, node->variable);
        }
    }
    return timer;
}

/* A callee that does anything else with the address may keep it. */
static bool is_armed_on_the_spot(const struct graph *graph, const struct mention *mention)
{
    const struct node *call = graph ? node_ancestor(mention->node, NODE_CALL) : NULL;
    const struct step *step = call ? step_at(graph, call) : NULL;
    g_autoptr(GArray) armings = step ? armings_by(step) : NULL;
    return armings && armings->len > 0;
}

enum arming_elsewhere { NEVER, AT_START_UP, AT_ANY_TIME };

static enum arming_elsewhere arming_elsewhere(const struct graph *graph, const struct place *timer)
{
    enum arming_elsewhere found = NEVER;
    g_autoptr(GArray) mentions = mentions_in_unit(graph->program, as_declared(graph, timer));
    for (guint i = 0; i < mentions->len; i++) {
        const struct mention *mention = &g_array_index(mentions, struct mention, i);
        if ((mention->assignment || (mention->is_lent && !is_only_read(graph->program, mention))) &&
            mention->function != graph->function && !is_called_by(graph, mention->function) &&
            !is_namesake(graph->program->unit, mention->node, timer) &&
            !takes_turns_with(graph, mention->function, timer)) {
            const struct graph *other =
                has_readable_body(mention->function) ? flow_of(graph->program, mention->function) : NULL;
            bool is_given_to_armer = mention->assignment || is_armed_on_the_spot(other, mention);
            if (!other || !is_given_to_armer ||
                !runs_at_start_up(other, mention->node, place_of(other->places, mention->node)))
                return AT_ANY_TIME;
            found = AT_START_UP;
        }
    }
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_STORE && step->value && step->value->kind == VALUE_ADDRESS &&
            place_is_part_of(step->value->target, timer))
            return AT_ANY_TIME;
    }
    return found;
}

static bool is_set_only_at_start_up(const struct graph *graph, const struct place *timer)
{
    g_auto(Sharers) sharers = sharers_of(graph, timer);
    FOR_EACH(const struct sharer *, sharer, sharers.list) {
        if (!is_given_variable(sharer, timer) &&
            !does_only_at_start_up(sharer->graph, is_seen_to_change, sharer->place))
            return false;
    }
    return sharers.is_whole && (sharers.is_defined || timer->indirections > 0);
}

static bool tests_timer(const struct point *point, const struct wait_test *wait, const struct place *timer)
{
    FOR_EACH(const struct step *, step, wait->test->graph->steps) {
        if (step->kind == STEP_BRANCH && step->wait == point &&
            formula_reads(formula_of(step->graph, step->value), timer))
            return true;
    }
    return point == wait->suspension->point;
}

/* Then the wait may be a gate, which holds off the start of the loop and is meant to stay open. */
static bool loop_yields_anyway(const struct wait_test *wait, const struct place *timer)
{
    FOR_EACH(const struct step *, step, wait->test->graph->steps) {
        if (step->kind == STEP_SUSPEND && step->is_reachable && is_in_loop(step, loop_around(wait)) &&
            !tests_timer(step->point, wait, timer))
            return true;
    }
    return !wait->test->wait && !wait->loop;
}

static bool is_one_shot_count(const struct timer_test *test, const struct wait_test *wait)
{
    enum ticking ticking = ticking_of(test);
    return (ticking == TICKED_WITH_OTHERS ||
            (ticking == TICKED_BY_NAME && !loop_yields_anyway(wait, test->timer->place))) &&
           !may_be_set_by_others(test);
}

bool is_one_shot(const struct timer_test *test, const struct wait_test *wait, const struct step *arming)
{
    if (test->is_count)
        return is_one_shot_count(test, wait);
    const struct graph *graph = wait->test->graph;
    const struct place *timer = arming ? timer_armed_by(arming, test) : timer_object(test);
    bool is_private = test->present->is_in_callee && test->timer->is_in_callee && timer->indirections == 0 &&
                      timer->root->file && g_str_has_prefix(timer->root->file, graph->program->unit->path);
    if (!timer->is_exact || timer->is_in_frame || !is_time(test->present))
        return false;
    enum arming_elsewhere elsewhere = arming_elsewhere(graph, timer);
    if (elsewhere == AT_ANY_TIME || arming || is_private)
        return elsewhere != AT_ANY_TIME;
    bool is_own = timer->root->storage == STORAGE_STATIC_LOCAL && !timer->type->is_const;
    bool is_object = test->present->kind == TERM_TIMER || test->timer->is_in_callee;
    return (elsewhere == AT_START_UP || (timer->indirections == 0 && timer->root->file)) &&
           (is_own || (is_object && elsewhere == AT_START_UP) ||
            !loop_yields_anyway(wait, test->timer->place)) &&
           is_set_only_at_start_up(graph, timer);
}
