#include "analysis/concurrency.h"

#include "analysis/waits.h"
#include "base/each.h"
#include "shapes/future_types.h"

enum { DEEPEST_CALL = 3 };

/* A step that polls or spawns an instance, itself or in a callee. */
struct run {
    const struct step *step;
    const struct place *state;
    bool is_spawn;
};

static const struct graph *flow_of(struct program *program, struct function *function)
{
    const struct coroutine *coroutine = first_coroutine_of(program, function);
    return coroutine && coroutine->graph ? coroutine->graph : graph_of(program, function);
}

static bool is_searched(struct function *function)
{
    return function && !function->is_library && has_readable_body(function);
}

static const struct place *state_run_by(const struct coroutine *coroutine, const struct step *call,
                                        unsigned depth)
{
    if (call->kind != STEP_CALL || !call->is_reachable || !is_searched(call->callee))
        return NULL;
    if (call->callee == coroutine->function)
        return place_in_caller(call, path_of_place(coroutine->graph, coroutine->state), NO_ARGUMENT);
    const struct graph *callee = depth > 0 ? flow_of(call->graph->program, call->callee) : NULL;
    for (guint i = 0; callee && i < callee->steps->len; i++) {
        const struct step *inner = callee->steps->pdata[i];
        /* A loop that does not suspend may see the instance to its end. */
        const struct place *state =
            inner->loop && !inner->loop->suspends ? NULL : state_run_by(coroutine, inner, depth - 1);
        if (state)
            return place_in_caller(call, path_of_place(callee, state), NO_ARGUMENT);
    }
    return NULL;
}

static GArray *runs_in(const struct coroutine *coroutine, const struct graph *graph)
{
    const char *future = future_name(coroutine);
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct run));
    FOR_EACH(const struct step *, step, graph->steps) {
        struct run run = {step, future ? NULL : state_run_by(coroutine, step, DEEPEST_CALL), false};
        if (run.state)
            g_array_append_val(runs, run);
        const GPtrArray *effects = future && step->is_reachable ? effects_of(step, TOPIC_FUTURE) : NULL;
        for (guint i = 0; effects && i < effects->len; i++) {
            const struct effect *effect = effects->pdata[i];
            run = (struct run){step, effect->place, (effect->kinds & EFFECT_SPAWN) != 0};
            if ((effect->kinds & (EFFECT_POLL | EFFECT_SPAWN | EFFECT_RUN)) && run.state &&
                g_strcmp0(run.state->type->name, future) == 0)
                g_array_append_val(runs, run);
        }
    }
    return runs;
}

static bool may_finish_it(const struct step *step)
{
    return step->kind == STEP_SUSPEND || find_effect(step, TOPIC_FUTURE, EFFECT_JOIN | EFFECT_RUN);
}

static enum verdict find_run_in_same_round(struct path *path, void *later)
{
    if (path->step == later)
        return END_WALK;
    return may_finish_it(path->step) || path->step->index <= path->previous->step->index ? END_PATH : WALK_ON;
}

static bool are_interleaved(const struct run *a, const struct run *b)
{
    if (places_overlap(a->state, b->state) ||
        (a->step != b->step && find_effect(a->step, TOPIC_FUTURE, EFFECT_RUN)))
        return false;
    /* A result that is tested may say that the first has finished. */
    bool is_watched = a->step->user && a->step->user->kind == STEP_BRANCH && a->step->user != b->step->user;
    bool share_driver = a->step->wait == b->step->wait && a->step->loop == b->step->loop && !is_watched;
    return a->step == b->step ||
           ((a->is_spawn || share_driver) &&
            walk_after(a->step, (struct walk){.visit = find_run_in_same_round, .data = (void *)b->step}));
}

/* A loop that gives each element of an array or a list one turn. */
static bool goes_round_instances(const struct run *run)
{
    const struct step *call = run->step;
    if (!call->loop || call->wait || call->kind != STEP_CALL ||
        (run->state->is_exact && run->state->indirections == 0))
        return false;
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (place_depends_on(run->state, argument_target(call, i)))
            add_loads(call->arguments[i], loads);
    }
    bool moves_on = false;
    FOR_EACH(const struct step *, step, call->graph->steps) {
        if (!is_in_loop(step, call->loop))
            continue;
        if (may_finish_it(step))
            return false;
        FOR_EACH(const struct value *, load, loads)
            moves_on |= step->kind == STEP_STORE && step->place == load->place && step->loop == call->loop;
    }
    /* `if (step(&jobs[i])) i++` runs them one after another. */
    return moves_on &&
           !(call->user && call->user->kind == STEP_BRANCH && !node_child(call->loop->head->node, 2));
}

static const struct step *concurrent_run(const GArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        const struct run *run = &g_array_index(runs, struct run, i);
        if (goes_round_instances(run))
            return run->step;
        for (guint k = i + 1; k < runs->len; k++) {
            if (are_interleaved(run, &g_array_index(runs, struct run, k)))
                return g_array_index(runs, struct run, k).step;
        }
    }
    return NULL;
}

static bool is_called(const struct program *program, const struct function *callee)
{
    FOR_EACH(struct function *, caller, program->unit->functions) {
        const struct node *body = caller->is_library ? NULL : function_body(caller);
        FOR_EACH_NODE(node, body) {
            if (node->kind == NODE_CALL && node->function == callee)
                return true;
        }
    }
    return false;
}

/* A static coroutine that nothing calls by name is run by a scheduler. */
static bool is_task(struct program *program, struct function *function)
{
    const struct coroutine *coroutine = first_coroutine_of(program, function);
    return coroutine && coroutine->mechanism != MECHANISM_ASYNC && function->is_static &&
           !is_called(program, function);
}

const struct step *concurrent_instance(struct program *program, const struct coroutine *coroutine)
{
    if (!coroutine->state || coroutine->state->root->storage != STORAGE_PARAMETER)
        return NULL;
    const struct place *other_tasks_state = NULL;
    FOR_EACH(struct function *, function, program->unit->functions) {
        if (function == coroutine->function || !is_searched(function))
            continue;
        g_autoptr(GArray) runs = runs_in(coroutine, flow_of(program, function));
        const struct step *found = concurrent_run(runs);
        if (found)
            return found;
        const struct run *first = runs->len > 0 ? &g_array_index(runs, struct run, 0) : NULL;
        if (!first || first->state->indirections > 0 || !is_task(program, function))
            continue;
        if (other_tasks_state && other_tasks_state->root != first->state->root)
            return first->step;
        other_tasks_state = first->state;
    }
    return NULL;
}

bool has_thread_to_itself(struct program *program, const struct coroutine *coroutine)
{
    if (coroutine->suspensions->len > 0 || coroutine->mechanism == MECHANISM_ASYNC)
        return false;
    bool is_scheduled = false;
    FOR_EACH(struct function *, function, program->unit->functions) {
        const struct node *body = function->is_library ? NULL : function_body(function);
        bool hands_it = false;
        bool hands_another = false;
        FOR_EACH_NODE(node, body) {
            if (node->kind != NODE_FUNCTION || !first_coroutine_of(program, node->function))
                continue;
            hands_it |= node->function == coroutine->function;
            hands_another |= node->function != coroutine->function;
        }
        if (hands_it && (hands_another || is_called(program, function)))
            return false;
        is_scheduled |= hands_it;
    }
    return is_scheduled;
}
