#include "analysis/wrappers.h"

#include "analysis/escape.h"
#include "analysis/unit_search.h"
#include "base/each.h"

bool is_pointee(const struct place *place)
{
    return place->kind == PLACE_TARGET && place->type->kind == TYPE_POINTER;
}

bool is_wrapper(const struct program *program, const struct place *place)
{
    return type_is(program->models, place->type->name, EFFECT_WRAPS);
}

/* The futures whose addresses the store is sure to leave in its place. */
static GPtrArray *futures_stored_by(const struct step *store)
{
    bool is_call = store->value && store->value->kind == VALUE_RESULT;
    g_autoptr(GPtrArray) targets = is_call ? targets_given_to(store, store->place) : g_ptr_array_new();
    if (!is_call && store->value && store->value->target)
        g_ptr_array_add(targets, (void *)store->value->target);
    GPtrArray *futures = g_ptr_array_new();
    FOR_EACH(const struct place *, target, targets) {
        if (whole_future(target) != target || is_pointee(target))
            g_ptr_array_add(futures, (void *)whole_future(target));
    }
    return futures;
}

static bool may_replace(const struct step *step, const struct place *holder)
{
    if (step->kind == STEP_STORE || step->kind == STEP_DECLARE)
        return place_depends_on(holder, step->place);
    return (step->kind == STEP_CALL || step->kind == STEP_OPAQUE) &&
           !step_has_model(step, EFFECTS_THAT_HANDLE) &&
           (call_effects_on(step, holder) & EFFECTS_THAT_REPLACE);
}

GPtrArray *inner_futures(const struct step *step, const struct place *outer)
{
    if (!outer || !outer->is_exact || !(is_pointee(outer) || is_wrapper(step->graph->program, outer)))
        return g_ptr_array_new();
    const struct place *holder = is_pointee(outer) ? outer->parent : outer;
    g_autoptr(GPtrArray) common = NULL;
    g_autoptr(GPtrArray) stores = find_last_before(step, may_replace, holder);
    FOR_EACH(const struct step *, store, stores) {
        if (store->kind != STEP_STORE || store->place != holder)
            return g_ptr_array_new();
        g_autoptr(GPtrArray) stored = futures_stored_by(store);
        common = common ? common : g_ptr_array_ref(stored);
        for (guint i = common->len; i-- > 0;) {
            if (!g_ptr_array_find(stored, common->pdata[i], NULL))
                g_ptr_array_remove_index(common, i);
        }
    }
    return common ? g_steal_pointer(&common) : g_ptr_array_new();
}

GPtrArray *possible_pointees(const struct graph *graph, const struct place *target)
{
    GPtrArray *futures = g_ptr_array_new();
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_STORE && is_pointee(target) && step->place == target->parent)
            add_targets(step->value, futures);
    }
    FOR_EACH(const struct place *, future, futures)
        futures->pdata[future_at] = (void *)whole_future(future);
    return futures;
}
