/* Picks the places that are worth keeping facts about, and those whose facts outlast a suspension. */
#include "base/each.h"
#include "ir/conditions.h"

struct history {
    GPtrArray *writes;
    bool is_waited_for; /* the coroutine waits for other code to change it */
};

static bool has_write_in(const struct history *history, const struct node *code)
{
    FOR_EACH(const struct step *, write, history->writes) {
        if (node_is_within(write->node, code))
            return true;
    }
    return false;
}

/* What a macro does after its wait, as a semaphore's decrement, is no part of the wait. */
static const struct node *wait_in_macro(struct span macro, const struct node *test)
{
    for (const struct node *node = test; node && span_contains(macro, node->span); node = node->parent) {
        int64_t value = 1;
        if (node_is_loop(node) && !(constant_value(node_child(node, 0), &value) && value == 0))
            return node;
    }
    return statement_of(test);
}

/* The wait or loop that goes on until the test changes, or NULL. */
static const struct node *wait_around(const struct step *step)
{
    const struct graph *graph = step->graph;
    const struct node *test = step->node;
    for (const struct node *node = test; node && node->expansion.source; node = node->parent) {
        const struct point *point =
            g_hash_table_lookup(graph->points_by_call, GUINT_TO_POINTER(node->expansion.begin));
        if (point)
            return wait_in_macro(point->span, test);
    }
    const struct node *statement = statement_of(test);
    const struct node *branch = statement->kind == NODE_IF ? statement->children[1] : NULL;
    while (branch && branch->kind == NODE_BLOCK && branch->count > 0)
        branch = branch->children[branch->count - 1];
    bool leaves =
        branch && (branch->kind == NODE_BREAK || branch->kind == NODE_CONTINUE || branch->kind == NODE_GOTO);
    while (leaves && statement->parent && !node_is_loop(statement))
        statement = statement->parent;
    bool suspends_by_hand =
        branch && branch->kind == NODE_RETURN && step_at(graph, branch) && step_at(graph, branch)->point;
    return node_is_loop(statement) || suspends_by_hand ? statement : NULL;
}

/* A flag that a function only ever clears, or only ever sets, is there for other code to turn. */
static bool is_driven_by_function(const struct history *history)
{
    int64_t first = 0;
    FOR_EACH(const struct step *, write, history->writes) {
        int64_t value = 0;
        if (!is_constant(write->value, &value) || (write_at > 0 && value != first))
            return true;
        first = value;
    }
    return false;
}

static GHashTable *histories_of(const struct graph *graph)
{
    GHashTable *histories = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct step *, step, graph->steps) {
        if (step->kind != STEP_STORE || !step->place)
            continue;
        struct history *history = g_hash_table_lookup(histories, step->place);
        if (!history) {
            history = ARENA_NEW(graph->arena, struct history);
            history->writes = arena_list(graph->arena);
            g_hash_table_insert(histories, (void *)step->place, history);
        }
        g_ptr_array_add(history->writes, step);
    }
    return histories;
}

static void note_test(struct graph *graph, struct history *history, const struct step *test,
                      const struct place *place)
{
    if (place->is_in_frame || history->is_waited_for)
        return;
    const struct node *wait = wait_around(test);
    history->is_waited_for = !is_driven_by_function(history) || (wait && !has_write_in(history, wait));
    if (history->is_waited_for)
        g_hash_table_remove(graph->steady, place);
    else
        g_hash_table_add(graph->steady, (void *)place);
}

void find_tested_places(struct graph *graph)
{
    graph->tested = arena_table(graph->arena, NULL, NULL);
    graph->steady = arena_table(graph->arena, NULL, NULL);
    graph->conditions = arena_table(graph->arena, NULL, NULL);
    g_autoptr(GHashTable) histories = histories_of(graph);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(const struct step *, step, graph->steps) {
        const struct place *place = place_tested_at(step);
        struct history *history = g_hash_table_lookup(histories, place);
        if (place && (!g_hash_table_add(seen, (void *)place) || history))
            g_hash_table_add(graph->tested, (void *)place);
        if (place && history)
            note_test(graph, history, step, place);
    }
    find_conditions(graph);
    g_hash_table_remove(graph->tested, NULL);
    /* In `a = b = 0`, the first takes its value from the second. */
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_STORE && step->value && step->value->assigned && step->value->place &&
            g_hash_table_contains(graph->tested, step->place))
            g_hash_table_add(graph->tested, (void *)step->value->place);
    }
}
