#include "flow/awaited_child.h"

#include "base/each.h"
#include "flow/liveness.h"
#include "flow/summary.h"

static bool may_start_arguments_after_resume(const struct coroutine *child)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) steps = g_ptr_array_copy(child->suspensions, NULL, NULL);
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind == STEP_CALL && step->node->name && g_str_has_suffix(step->node->name, "va_start"))
            return true;
        FOR_EACH_EDGE(edge, step) {
            if (g_hash_table_add(seen, edge->to))
                g_ptr_array_add(steps, edge->to);
        }
    }
    return false;
}

static bool child_reads_after_resume(struct program *program, const struct coroutine *child,
                                     const struct node *call, uint32_t index)
{
    if (index >= child->function->parameter_count)
        return may_start_arguments_after_resume(child);
    struct places *places = child->graph->places;
    const struct place *object =
        place_target(places, place_of_variable(places, child->function->parameters[index]), 0);
    const struct summary *summary = argument_summary(program, call, index);
    if (!summary || summary->keepings->len > 0 || place_is_part_of(child->state, object))
        return true;
    const GPtrArray *cells = cells_of(program, child->graph, object);
    g_autoptr(Liveness) liveness = liveness_new(child->graph, cells, EFFECT_READS);
    for (guint i = 0; i < cells->len; i++) {
        if (is_live_on_resume(liveness, i, NULL))
            return true;
    }
    return false;
}

bool is_taken_by_first_poll(struct program *program, const struct graph *graph, const struct node *call,
                            const struct place *cell)
{
    const struct coroutine *child = first_coroutine_of(program, visible_callee(call));
    if (!child)
        return false;
    for (uint32_t i = 0; i < call_argument_count(call); i++) {
        const struct place *target = place_pointed_to(graph->places, call_argument(call, i));
        if (target && places_overlap(place_cell(target), cell) &&
            child_reads_after_resume(program, child, call, i))
            return false;
    }
    return true;
}
