#include "analysis/locks.h"

#include "analysis/callees.h"
#include "base/each.h"

/* A local's copy of a pointer may lead to any lock. */
static bool is_identified(const struct place *lock)
{
    return lock && !(lock->root->storage == STORAGE_LOCAL && lock->indirections > 0);
}

static bool may_be_same_lock(const struct place *a, const struct place *b)
{
    return !a || !b || places_overlap(a, b) || is_identified(a) != is_identified(b);
}

/* What the result of the locking call is kept in, where that holds the lock. */
static const struct place *guard_of(const struct tracked *tracked)
{
    const struct place *result = place_of_result(tracked->start);
    return result && result->type->kind != TYPE_SCALAR ? result : NULL;
}

static bool releases(const struct tracked *tracked, const struct step *step)
{
    const struct place *guard = guard_of(tracked);
    /* A lock cannot be copied, so this hands it to a guard whose declaration is absent. */
    if (step->kind == STEP_LOAD && step->place == tracked->object && step->graph->function->has_stand_ins)
        return step->place->type->kind != TYPE_SCALAR && step->place->type->kind != TYPE_POINTER;
    if (step->kind == STEP_LOAD)
        return guard && step->place == guard && !(step->user && step->user->kind == STEP_RETURN);
    if (step_has_model(step, EFFECT_DROP) && places_overlap(argument_target(step, 0), guard))
        return true;
    /* A cleanup handler, called through a pointer; or code that was not read. */
    if (step->argument_count > 0 && !step->name && places_overlap(argument_target(step, 0), tracked->object))
        return true;
    /* What has no declaration may be a macro that does the same, and a guard that adopts the lock will. */
    if (((step->is_absent && !step->model) || step->special_member || step->node->destructors) &&
        may_overwrite(step, tracked->object))
        return true;
    const GPtrArray *effects = effects_of(step, TOPIC_LOCK);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_UNLOCK) &&
            (may_be_same_lock(effect->place, tracked->object) || places_overlap(effect->place, guard)))
            return true;
    }
    return step != tracked->start && arranges_unlock(step, tracked->object);
}

static bool has_same_argument(const struct step *a, const struct step *b)
{
    return a->argument_count > 0 && b->argument_count > 0 && same_value(a->arguments[0], b->arguments[0]);
}

/* Where places cannot tell two locks apart, as in `&locks[i]` and `&locks[k]`, their spelling pairs them up.
 */
static bool releases_later_lock(const struct tracked *tracked, const struct path *path)
{
    const struct step *release = path->step;
    for (path = path->previous; path && path->previous && !has_same_argument(release, tracked->start);
         path = path->previous) {
        const struct effect *effect = has_same_argument(path->step, release)
                                          ? find_effect(path->step, TOPIC_LOCK, EFFECT_LOCK | EFFECT_UNLOCK)
                                          : NULL;
        if (effect)
            return (effect->kinds & EFFECT_LOCK) && release->model;
    }
    return false;
}

static bool is_released(const struct tracked *tracked, const struct path *path)
{
    return releases(tracked, path->step) && !releases_later_lock(tracked, path);
}

/* Shared exit code and deferred code run before the function returns. */
static bool is_released_on_way_out(const struct tracked *tracked, const struct path *path)
{
    const struct step *leaving = path->step;
    if (leaving->kind != STEP_SUSPEND && (leaving->kind != STEP_RETURN || leaving->point))
        return false;
    g_autoptr(GPtrArray) steps = steps_on_way_out(leaving);
    for (guint i = 0; leaving->kind == STEP_SUSPEND && i < path->via->from->index; i++) {
        struct step *step = leaving->graph->steps->pdata[i];
        if (step->is_deferred)
            g_ptr_array_add(steps, step);
    }
    FOR_EACH(const struct step *, step, steps) {
        if (releases(tracked, step))
            return true;
    }
    return false;
}

/* The end of a variable's scope releases it. If that is a suspension, defer-in-coroutine says so. */
static bool has_cleanup(const struct effect *taking)
{
    const struct step *call = taking->step;
    FOR_EACH(const struct step *, step, call->graph->steps) {
        const struct variable *variable = step->is_declaration ? step->place->root : NULL;
        if (variable && variable->has_cleanup &&
            (place_of_result(call) == step->place ||
             (call->argument_count > 0 && value_mentions(call->arguments[0], variable)) ||
             (step->value && places_overlap(step->value->target, taking->place))))
            return true;
    }
    return false;
}

GArray *find_lock_held(const struct effect *taking, event *leaves)
{
    const struct transition protocol[] = {
        {ANY_STATE, is_back_at_start, STOP},
        {ANY_STATE, is_released, STOP},
        {ANY_STATE, is_released_on_way_out, STOP},
        {ANY_STATE, leaves, FAULT},
        {0},
    };
    if (is_outcome_unclear(taking) || has_cleanup(taking))
        return g_array_new(FALSE, FALSE, sizeof(struct fault));
    return run_protocol(protocol, (struct tracked){taking->step, taking->place, taking}, 0, NULL);
}

static enum verdict find_release_first(struct path *path, void *data)
{
    const struct effect *release = data;
    if (path->step == release->step)
        return END_WALK;
    const GPtrArray *effects = effects_of(path->step, TOPIC_LOCK);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_LOCK) && may_be_same_lock(effect->place, release->place))
            return END_PATH;
    }
    return WALK_ON;
}

bool releases_callers_lock(const struct effect *release)
{
    return walk_after(release->step->graph->entry,
                      (struct walk){.visit = find_release_first, .data = (void *)release});
}

bool is_ever_released(const struct effect *taking)
{
    FOR_EACH(const struct step *, step, taking->step->graph->steps) {
        if (releases(&(struct tracked){taking->step, taking->place, taking}, step))
            return true;
    }
    return false;
}

bool is_blocking(const struct effect *effect)
{
    return (effect->kinds & EFFECT_BLOCK) && !(effect->clause->object && is_ever_released(effect));
}
