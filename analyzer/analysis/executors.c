/* Looks for the run of an executor that a spawn relies on. */
#include "analysis/futures.h"
#include "analysis/tasks.h"
#include "analysis/writes.h"
#include "base/each.h"

static const struct place *executor_given_to(const struct step *call)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const struct place *target = argument_target(call, i);
        if (target && type_has_model(call->graph->program, target->type, EFFECT_EXECUTOR))
            return target;
    }
    return NULL;
}

/* Such as a thread pool's shutdown, or the block_on that makes an executor of its own. */
static bool is_of_other_library_object(const struct step *call, const struct place *executor)
{
    if (!call->model || !executor || has_readable_body(call->callee) || step_has_model(call, EFFECT_CANCEL))
        return false;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const struct place *target = argument_target(call, i);
        if (i == 0 && call->is_method ? !target || !target->type->name
                                      : target && target->type->kind == TYPE_UNKNOWN)
            return false;
    }
    return call->graph->program->unit->language == LANGUAGE_SAFEC;
}

/* To cancel a task is also a way to see it to its end. */
static bool runs(const struct step *step, const struct place *executor)
{
    if (!find_effect(step, TOPIC_FUTURE, EFFECT_JOIN | EFFECT_RUN) && !cancels_task(step))
        return false;
    const struct place *given = executor_given_to(step);
    return given ? !executor || may_be_same_object(given, executor)
                 : !is_of_other_library_object(step, executor);
}

static bool is_named_by(const struct place *place, const struct place *executor)
{
    return place && place->indirections == 0 && same_variable(place->root, executor->root);
}

/* Whether the step lets code that is not followed reach the executor. */
static bool shares(const struct step *step, const struct place *executor)
{
    if (may_run_closure(step))
        return true;
    if (step->kind == STEP_LOAD)
        return is_named_by(step->place, executor) && step->place->depth <= executor->depth &&
               step->place->type->kind != TYPE_SCALAR &&
               !(step->user && step_has_model(step->user, EFFECT_DROP));
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    if (step->kind == STEP_RETURN ||
        (step->kind == STEP_STORE && !(step->place && is_alias(step->graph->places, step->place->root))))
        add_targets(step->value, targets);
    bool is_understood = step_has_model(step, EFFECT_EXECUTOR | EFFECT_FILL) ||
                         find_effect(step, TOPIC_FUTURE, EFFECTS_THAT_HANDLE | EFFECT_JOIN);
    for (uint32_t i = 0; !is_understood && i < step->argument_count; i++)
        add_targets(step->arguments[i], targets);
    FOR_EACH(const struct place *, target, targets) {
        if (is_named_by(target, executor) && target->depth <= executor->depth)
            return true;
    }
    return false;
}

static bool runs_or_shares(const struct step *step, const struct place *executor)
{
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (is_named_by(argument_target(step, i), executor) && runs(step, executor))
            return true;
    }
    return shares(step, executor);
}

static bool is_run(const struct tracked *tracked, const struct path *path)
{
    return runs(path->step, tracked->object);
}

static bool calls_unknown_code(const struct tracked *tracked G_GNUC_UNUSED, const struct path *path)
{
    const struct step *step = path->step;
    return step->kind == STEP_OPAQUE ||
           (step->kind == STEP_CALL && !step->model && !find_effect(step, TOPIC_FUTURE, EFFECT_SPAWN));
}

/* Whether a second call of the function could not run what the first has left in the executor. */
static bool starts_afresh(const struct graph *graph, const struct place *executor)
{
    const struct step *first = find_in_graph(graph, runs, executor);
    for (guint i = 0; first && i < first->index; i++) {
        const struct step *step = graph->steps->pdata[i];
        if (step->kind == STEP_BRANCH)
            break;
        if (step->kind == STEP_STORE && step->place == executor)
            return true;
    }
    return !first || is_entry_point(graph->function);
}

/* Whether only this call of the function can run the executor. */
static bool is_own(struct graph *graph, const struct place *executor)
{
    if (executor->is_in_frame)
        return !executor->root->has_destructor && !find_in_graph(graph, shares, executor);
    if (!executor->root->file || !starts_afresh(graph, executor))
        return false;
    g_autoptr(GPtrArray) uses = find_all_in_unit(graph->program, runs_or_shares, executor);
    FOR_EACH(const struct step *, use, uses) {
        if (use->graph != graph || shares(use, executor))
            return false;
    }
    return true;
}

bool is_never_run(const struct effect *spawning)
{
    static const struct transition until_run[] = {{ANY_STATE, is_run, FAULT}, {0}};
    static const struct transition until_any_call[] = {
        {ANY_STATE, is_run, FAULT}, {ANY_STATE, calls_unknown_code, FAULT}, {0}};
    const struct step *spawn = spawning->step;
    struct graph *graph = spawn->graph;
    const struct place *executor = executor_given_to(spawn);
    /* Nova has one for each thread, which no call names. */
    if (executor ? executor->indirections > 0 : !spawn->model || spawn->argument_count > 1)
        return false;
    struct tracked tracked = {spawn, executor, NULL};
    if (first_fault(until_run, tracked))
        return false;
    if (executor && is_own(graph, executor))
        return true;
    return is_entry_point(graph->function) &&
           !(executor && (executor->root->has_destructor || find_in_graph(graph, shares, executor))) &&
           !first_fault(until_any_call, tracked);
}

bool is_idle_until(const struct step *spawn, const struct step *wait)
{
    struct graph *graph = spawn->graph;
    const struct place *executor = executor_given_to(spawn);
    if (!executor || executor->indirections > 0 || wait->graph != graph || wait->loop ||
        spawn->index > wait->index || !wait->model)
        return false;
    const struct step *first_run = find_in_graph(graph, runs, executor);
    return (!first_run || first_run->index > wait->index) && is_own(graph, executor);
}
