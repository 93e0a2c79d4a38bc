#include "analysis/wrappers.h"

#include "analysis/escape.h"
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

static void keep_common(GPtrArray *futures, GPtrArray *others)
{
    for (guint i = futures->len; i-- > 0;) {
        if (!g_ptr_array_find(others, futures->pdata[i], NULL))
            g_ptr_array_remove_index(futures, i);
    }
}

/* Walks back to the stores that reach the step. */
GPtrArray *inner_futures(const struct step *step, const struct place *outer)
{
    if (!outer || !(is_pointee(outer) || is_wrapper(step->graph->program, outer)))
        return g_ptr_array_new();
    const struct place *holder = is_pointee(outer) ? outer->parent : outer;
    g_autoptr(GPtrArray) common = NULL;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)step);
    FOR_EACH(const struct step *, later, queue) {
        FOR_EACH_INCOMING(edge, later) {
            const struct step *earlier = edge->from;
            if (!earlier->is_reachable || !g_hash_table_add(seen, edge->from))
                continue;
            if (earlier != step->graph->entry && !may_replace(earlier, holder)) {
                g_ptr_array_add(queue, edge->from);
                continue;
            }
            if (earlier->kind != STEP_STORE || earlier->place != holder || !holder->is_exact)
                return g_ptr_array_new();
            g_autoptr(GPtrArray) stored = futures_stored_by(earlier);
            common = common ? common : g_ptr_array_ref(stored);
            keep_common(common, stored);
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
