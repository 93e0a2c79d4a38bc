/* Follows a join to its task, and that task's joins to theirs. */
#include "analysis/futures.h"
#include "analysis/tasks.h"
#include "analysis/wrappers.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "shapes/future_types.h"

/* The await or run of the join itself. Under a timeout or a select, the wait has another way to end. */
static const struct step *wait_for(const struct effect *join)
{
    struct graph *graph = join->step->graph;
    const struct place *future = place_of_result(join->step);
    if (future && future->type->kind == TYPE_POINTER)
        future = place_target(graph->places, future, 0);
    for (guint i = join->step->user ? join->step->user->index + 1 : 0; future && i < graph->steps->len; i++) {
        const struct step *step = graph->steps->pdata[i];
        const struct effect *first = find_effect(step, TOPIC_FUTURE, EFFECT_POLL | EFFECT_RUN);
        if (first && first->place == future)
            return step->kind == STEP_POLL || (first->kinds & EFFECT_RUN) ? step : NULL;
        if (step->kind == STEP_STORE && step->place == future)
            return NULL;
    }
    return NULL;
}

static bool may_cancel(const struct step *step, const struct place *task)
{
    const struct effect *drop = cancels_task(step) ? find_effect(step, TOPIC_FUTURE, EFFECT_DROP) : NULL;
    return drop && (!drop->place || is_pointee(drop->place) || may_be_same_object(drop->place, task));
}

/* Whether other files can reach it only if this one hands it to them. */
static bool is_private_to_unit(const struct program *program, const struct place *task)
{
    const struct place *owner = task->indirections == 0 ? task : place_aggregate(task)->parent;
    if (task->indirections == 0 && (task->is_in_frame || task->root->file))
        return true;
    return (owner == task || place_aggregate(task)->kind == PLACE_MEMBER) &&
           is_private_record(program->unit, unit_record(program->unit, owner->type->name));
}

static bool may_hold(const struct place *target, const struct place *task)
{
    for (; task; task = task->kind == PLACE_TARGET ? NULL : task->parent) {
        if (may_be_same_object(whole_future(target), task))
            return true;
    }
    return false;
}

/* Whether the step hands the task to code that is not followed. */
static bool gives_away(const struct step *step, const struct place *task)
{
    const struct program *program = step->graph->program;
    if (may_run_closure(step) && steps_of_root(step->graph, task->root)->len > 0)
        return true;
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    if (step->kind == STEP_RETURN ||
        (step->kind == STEP_STORE &&
         !(step->place && (step->place->is_in_frame || is_private_to_unit(program, step->place)))))
        add_targets(step->value, targets);
    bool is_followed = has_readable_body(step->callee) && step->callee->is_checked;
    for (uint32_t i = 0; !step->model && i < step->argument_count; i++) {
        const struct place *target = argument_target(step, i);
        if (!is_followed || (target && target->type->kind == TYPE_POINTER))
            add_targets(step->arguments[i], targets);
    }
    FOR_EACH(const struct place *, target, targets) {
        /* An `async_future *` is judged at the call that passes it, where its struct is known. */
        if (is_pointee(target) && target->depth == 1 && target->root->storage == STORAGE_PARAMETER)
            continue;
        /* A lambda takes the address of a pointer. */
        if (target->depth == 0 && target->type->kind == TYPE_POINTER)
            target = place_target(step->graph->places, target, 0);
        const struct type *element = target->type;
        while (element->kind == TYPE_ARRAY)
            element = element->target;
        /* SafeC's library is not read, so its types are unknown. None of them holds a struct of the project.
         */
        bool is_librarys = element->kind == TYPE_UNKNOWN && program->unit->language == LANGUAGE_SAFEC;
        if (element->kind != TYPE_SCALAR && !is_librarys && may_hold(target, task))
            return !find_effect(step, TOPIC_FUTURE, EFFECTS_THAT_HANDLE | EFFECT_AWAITS);
    }
    return false;
}

static bool may_spawn(const struct step *step, const struct place *task)
{
    const GPtrArray *effects = effects_of(step, TOPIC_FUTURE);
    FOR_EACH(const struct effect *, effect, effects) {
        bool is_temporary = step->model && step->argument_count > 0 &&
                            step->arguments[step->argument_count - 1]->type->kind == TYPE_RECORD;
        if ((effect->kinds & (EFFECT_SPAWN | EFFECT_RUN)) &&
            (!effect->place ? !is_temporary : may_be_same_object(effect->place, task)))
            return true;
    }
    return false;
}

/* A spawn that has to wait for the join to end comes too late. `wait` may be NULL. */
static bool may_be_spawned(struct program *program, const struct place *task, const struct step *wait)
{
    g_autoptr(GPtrArray) spawns = find_all_in_unit(program, may_spawn, task);
    FOR_EACH(const struct step *, spawn, spawns) {
        if (!wait || spawn->graph != wait->graph || spawn->index <= wait->index || wait->loop ||
            !(task->is_in_frame || task->indirections > 0) || !handling_of(spawn, task))
            return true;
    }
    return false;
}

static bool may_be_stopped(struct program *program, const struct place *task)
{
    if (program->unit->language != LANGUAGE_SAFEC)
        return find_in_unit(program, may_cancel, task);
    return !is_private_to_unit(program, task) || find_in_unit(program, may_abort, task);
}

static bool is_on_idle_executor(const struct step *at, const struct place *task)
{
    if (!find_effect(at, TOPIC_FUTURE, EFFECT_RUN))
        return false;
    g_autoptr(GPtrArray) spawns = find_all_in_unit(at->graph->program, may_spawn, task);
    g_ptr_array_remove(spawns, (void *)at);
    const struct step *spawn = spawns->len == 1 ? spawns->pdata[0] : NULL;
    return spawn && spawn->graph && is_idle_until(spawn, at);
}

/* `wait` is the join's own, or NULL. SafeC stops a task by its handle, so it makes no difference who has the
 * task. An abort only marks it, and helps nothing unless its executor runs. */
static enum deadlock_kind judge_task(const struct step *at, const struct place *task, const struct step *wait)
{
    struct program *program = at->graph->program;
    bool is_safec = program->unit->language == LANGUAGE_SAFEC;
    if (!task || !is_private_to_unit(program, task))
        return NO_DEADLOCK;
    bool is_given_away = find_in_unit(program, gives_away, task);
    if (!is_given_away && !may_be_spawned(program, task, wait))
        return JOINS_UNSPAWNED;
    if (!is_given_away && is_on_idle_executor(at, task))
        return JOINS_IDLE;
    const struct coroutine *coroutine = coroutine_in(at, task);
    bool is_endless = coroutine && !can_finish(coroutine);
    return is_endless && (is_safec || !is_given_away) && !may_be_stopped(program, task) ? JOINS_ENDLESS
                                                                                        : NO_DEADLOCK;
}

/* What a store of `value` to `whole` leaves in the pointer, which is that or a member of it. */
static const struct value *value_for(const struct place *pointer, const struct place *whole,
                                     const struct value *value)
{
    if (pointer == whole || !value)
        return value;
    for (uint32_t i = 0; pointer->parent == whole && value->kind == VALUE_AGGREGATE && i < value->count;
         i++) {
        const struct value *part = value->operands[i];
        if (!part || part->kind != VALUE_AGGREGATE)
            continue;
        /* A compound literal holds its list. */
        if (!part->name && value->count == 1)
            return value_for(pointer, whole, part);
        if (part->count == 1 && g_strcmp0(part->name, pointer->name) == 0)
            return part->operands[0];
    }
    return NULL;
}

/* The one future that the function makes the pointer point to, or NULL. */
static const struct place *only_pointee(struct graph *graph, const struct place *pointer)
{
    const struct place *found = NULL;
    const GPtrArray *steps = steps_of_root(graph, pointer->root);
    FOR_EACH(const struct step *, step, steps) {
        const struct value *value = step->kind == STEP_STORE && place_is_part_of(pointer, step->place)
                                        ? value_for(pointer, step->place, step->value)
                                        : NULL;
        if ((value && (found || value->kind != VALUE_ADDRESS) && !(value->target && !found)) ||
            (!step->model && (call_effects_on(step, pointer) & EFFECTS_THAT_REPLACE)))
            return NULL;
        found = value ? value->target : found;
    }
    return found && found->is_exact ? whole_future(found) : NULL;
}

/* What the join names when `task`, a place of the graph, makes it; or NULL. */
static const struct place *joined_by(struct graph *graph, const struct place *task,
                                     const struct coroutine *coroutine, const struct effect *join)
{
    const struct place *target = whole_future(join->place);
    if (!target || !target->is_exact)
        return NULL;
    if (target->indirections == 0)
        return target->root->storage == STORAGE_GLOBAL
                   ? place_at_path(graph, path_of_place(coroutine->graph, target))
                   : NULL;
    if (place_is_part_of(target, state_holder(coroutine)))
        return place_rebase(graph->places, target, task);
    if (target->kind != PLACE_TARGET || !place_is_part_of(target->parent, state_holder(coroutine)) ||
        find_in_graph(coroutine->graph, is_store_to, target->parent))
        return NULL;
    return only_pointee(graph, place_rebase(graph->places, target->parent, task));
}

static enum verdict find_end_without(struct path *path, void *wait)
{
    if (path->step == wait || path->step->point)
        return path->step == wait ? END_PATH : WALK_ON;
    return path->step->kind == STEP_RETURN ? END_WALK : WALK_ON;
}

/* `facts` may be NULL. */
static bool cannot_finish_without(const struct step *wait, const struct facts *facts)
{
    return !walk_after(wait->graph->entry,
                       (struct walk){.visit = find_end_without, .data = (void *)wait, .facts = facts});
}

/* Whether the coroutine cannot finish without it, given that there is a task to join. */
static bool is_unavoidable(const struct effect *join)
{
    const struct step *wait = wait_for(join);
    const struct place *target = whole_future(join->place);
    struct facts facts = {.pinned = target && target->kind == PLACE_TARGET ? target->parent : NULL};
    facts_set(&facts, facts.pinned, range_between(1, INT64_MAX));
    return wait && cannot_finish_without(wait, &facts);
}

/* The tasks that `task`, which the function of `at` has set up, cannot pass that step of its coroutine
 * without. */
static GPtrArray *tasks_joined_at(const struct step *at, const struct place *task,
                                  const struct coroutine *coroutine, const struct step *step)
{
    GPtrArray *tasks = g_ptr_array_new();
    const struct effect *join = find_effect(step, TOPIC_FUTURE, EFFECT_AWAITS);
    if (join && !is_handle(at->graph->program, step->result) && is_unavoidable(join))
        g_ptr_array_add(tasks, (void *)joined_by(at->graph, task, coroutine, join));
    g_autoptr(GPtrArray) handles = handles_awaited_by(step);
    FOR_EACH(const struct value *, handle, handles) {
        if (step->kind == STEP_POLL && cannot_finish_without(step, NULL))
            g_ptr_array_add(tasks, (void *)task_of_given_handle(at, task, coroutine, handle));
    }
    return tasks;
}

/* The join by which `task` comes to wait for `goal`, itself or through other tasks; or NULL. */
static const struct step *join_leading_to(const struct step *at, const struct place *task,
                                          const struct place *goal)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    g_ptr_array_add(tasks, (void *)task);
    FOR_EACH(const struct place *, waiting, tasks) {
        const struct coroutine *coroutine = waiting && waiting->is_exact ? coroutine_in(at, waiting) : NULL;
        if (!coroutine || may_be_stopped(at->graph->program, waiting))
            continue;
        FOR_EACH(const struct step *, step, coroutine->graph->steps) {
            g_autoptr(GPtrArray) joined = tasks_joined_at(at, waiting, coroutine, step);
            if (g_ptr_array_find(joined, goal, NULL))
                return may_be_stopped(at->graph->program, goal) ? NULL : step;
            FOR_EACH(void *, next, joined) {
                if (!g_ptr_array_find(tasks, next, NULL))
                    g_ptr_array_add(tasks, next);
            }
        }
    }
    return NULL;
}

/* Judges the join for the instance of its coroutine that `start` makes a task, if it does. */
static struct deadlock judge_instance(const struct coroutine *coroutine, const struct step *join,
                                      const struct step *start)
{
    const struct effect *starting = find_effect(start, TOPIC_FUTURE, EFFECT_SPAWN | EFFECT_RUN);
    const struct place *task = starting ? starting->place : NULL;
    struct deadlock deadlock = {0};
    if (!task || !task->is_exact || coroutine_in(start, task) != coroutine)
        return deadlock;
    struct program *program = start->graph->program;
    g_autoptr(GPtrArray) tasks = tasks_joined_at(start, task, coroutine, join);
    FOR_EACH(const struct place *, joined, tasks) {
        if (deadlock.kind || (program->unit->language == LANGUAGE_SAFEC && may_be_stopped(program, task)))
            break;
        deadlock.other = joined == task ? NULL : join_leading_to(start, joined, task);
        deadlock.kind = joined == task   ? JOINS_ITSELF
                        : deadlock.other ? JOINS_IN_CYCLE
                                         : judge_task(start, joined, NULL);
    }
    return deadlock;
}

static bool starts_task(const struct step *step, const struct place *task G_GNUC_UNUSED)
{
    return find_effect(step, TOPIC_FUTURE, EFFECT_SPAWN | EFFECT_RUN);
}

/* What the function of the join shows by itself. `coroutine` is NULL unless that is a future's. */
static struct deadlock judge_in_place(const struct coroutine *coroutine, const struct effect *join)
{
    g_autoptr(GPtrArray) handles = handles_awaited_by(join->step);
    FOR_EACH(const struct value *, handle, handles) {
        const struct place *task = task_of_handle(handle);
        enum deadlock_kind kind = judge_task(join->step, task, NULL);
        if (kind)
            return (struct deadlock){kind, NULL, handle->place ? handle->place : task};
    }
    const struct place *task = whole_future(join->place);
    bool is_join =
        (join->kinds & EFFECT_AWAITS) && !is_handle(join->step->graph->program, join->step->result);
    const struct step *wait = is_join ? wait_for(join) : NULL;
    if (!wait || (coroutine && task == state_holder(coroutine)))
        return (struct deadlock){wait ? JOINS_ITSELF : NO_DEADLOCK, NULL, task};
    enum deadlock_kind kind = judge_task(wait, task, wait);
    /* A coroutine sets up the children that it joins. */
    const struct step *closing = !kind && coroutine && is_unavoidable(join)
                                     ? join_leading_to(wait, task, state_holder(coroutine))
                                     : NULL;
    return (struct deadlock){closing ? JOINS_IN_CYCLE : kind, closing, task};
}

struct deadlock find_deadlock(const struct effect *join)
{
    struct graph *graph = join->step->graph;
    const struct coroutine *coroutine = first_coroutine_of(graph->program, graph->function);
    coroutine = coroutine && future_name(coroutine) ? coroutine : NULL;
    struct deadlock deadlock = judge_in_place(coroutine, join);
    g_autoptr(GPtrArray) handles = handles_awaited_by(join->step);
    if (deadlock.kind || !coroutine || !((join->kinds & EFFECT_AWAITS) || handles->len > 0))
        return deadlock;
    g_autoptr(GPtrArray) starts = find_all_in_unit(graph->program, starts_task, NULL);
    for (guint i = 0; !deadlock.kind && i < starts->len; i++)
        deadlock = judge_instance(coroutine, join->step, starts->pdata[i]);
    deadlock.joined = whole_future(join->place);
    return deadlock;
}
