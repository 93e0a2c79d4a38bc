#include "flow/awaited_child.h"

#include "base/each.h"
#include "flow/liveness.h"
#include "flow/summary.h"
#include "flow/walk.h"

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
    const struct place *object = target_of_parameter(child->graph, index);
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

typedef bool cell_test(const struct coroutine *child, const struct cell *cell);

struct tally {
    guint passed, failed;
};

/* Tests the child's cells that stand for the parent's `place`. */
static struct tally test_cells(struct program *program, const struct graph *graph, const struct node *call,
                               const struct place *place, cell_test *test)
{
    struct tally tally = {0};
    const struct coroutine *child = first_coroutine_of(program, visible_callee(call));
    for (uint32_t i = 0; child && i < MIN(call_argument_count(call), child->function->parameter_count); i++) {
        const struct place *target = place_pointed_to(graph->places, call_argument(call, i));
        if (!places_overlap(target, place))
            continue;
        const GPtrArray *cells = cells_of(program, child->graph, target_of_parameter(child->graph, i));
        FOR_EACH(const struct cell *, cell, cells) {
            if (places_overlap(place_cell(place_rebase(graph->places, cell->place, target)), place))
                (*(test(child, cell) ? &tally.passed : &tally.failed))++;
        }
    }
    return tally;
}

static bool is_read_on_resume(const struct coroutine *child, const struct cell *cell)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    g_ptr_array_add(cells, (void *)cell);
    g_autoptr(Liveness) liveness = liveness_new(child->graph, cells, EFFECT_READS);
    return is_live_on_resume(liveness, 0, NULL);
}

bool is_read_by_resumed_child(struct program *program, const struct graph *graph, const struct node *call,
                              const struct place *place)
{
    return test_cells(program, graph, call, place, is_read_on_resume).passed > 0;
}

static enum verdict find_end_of_same_poll(struct path *path, void *data)
{
    const struct coroutine *child = data;
    const struct step *step = path->step;
    if (step->kind == STEP_SUSPEND || point_around(child, step->node))
        return END_PATH;
    return step == child->graph->exit ? END_WALK : WALK_ON;
}

static bool is_only_written_ahead_of_waits(const struct coroutine *child, const struct cell *cell)
{
    bool is_written = false;
    FOR_EACH(const struct access *, access, cell->accesses) {
        if (!(access->effects & EFFECTS_THAT_REPLACE))
            continue;
        if (access->step->is_in_prologue || point_around(child, access->node) ||
            walk_after((struct walk){child->graph, find_end_of_same_poll, (void *)child, 0, NULL},
                       access->step))
            return false;
        is_written = true;
    }
    return is_written;
}

bool is_filled_before_last_poll(struct program *program, const struct graph *graph, const struct node *call,
                                const struct place *place)
{
    struct tally tally = test_cells(program, graph, call, place, is_only_written_ahead_of_waits);
    return tally.passed > 0 && tally.failed == 0;
}
