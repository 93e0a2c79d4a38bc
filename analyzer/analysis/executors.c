/* Looks for the run of an executor that a spawn relies on. */
#include "analysis/futures.h"
#include "analysis/tasks.h"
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

/* To cancel a task is also a way to see it to its end. */
static bool runs(const struct step *step, const struct place *executor)
{
    const struct place *given = executor_given_to(step);
    return (find_effect(step, TOPIC_FUTURE, EFFECT_JOIN | EFFECT_RUN) || cancels_task(step)) &&
           (!given || !executor || may_be_same_object(given, executor));
}

static bool is_named_by(const struct place *place, const struct place *executor)
{
    return place && place->indirections == 0 && same_variable(place->root, executor->root);
}

/* Whether the step lets code that is not followed reach the executor. */
static bool shares(const struct step *step, const struct place *executor)
{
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
    return runs(step, executor) || shares(step, executor);
}

/* Any function without a model may reach an executor that is not in the frame. */
static bool may_run(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    const struct place *executor = tracked->object;
    bool is_unknown = step->kind == STEP_OPAQUE || (step->kind == STEP_CALL && !step->model &&
                                                    !find_effect(step, TOPIC_FUTURE, EFFECT_SPAWN));
    return runs(step, executor) || (is_unknown && !(executor && executor->is_in_frame));
}

bool is_never_run(const struct effect *spawning)
{
    static const struct transition until_run[] = {{ANY_STATE, may_run, FAULT}, {0}};
    const struct step *spawn = spawning->step;
    struct graph *graph = spawn->graph;
    const struct place *executor = executor_given_to(spawn);
    /* Nova has one for each thread, which no call names. */
    if (executor ? executor->indirections > 0 : !spawn->model || spawn->argument_count > 1)
        return false;
    if (executor && executor->root->file && !find_in_unit(graph->program, runs_or_shares, executor))
        return true;
    if (!(executor && executor->is_in_frame) && !is_entry_point(graph->function))
        return false;
    FOR_EACH(const struct step *, step, graph->steps) {
        if (executor && shares(step, executor))
            return false;
    }
    return !first_fault(until_run, (struct tracked){spawn, executor, NULL});
}
