#include "analysis/forks.h"

#include "base/each.h"

/* `for (point = -n;; point = n)`, around the label of -n and the statement that makes the copy. */
static bool is_fork(const struct point *mark)
{
    const struct node *loop =
        mark->store && mark->number < 0 ? node_next_sibling(statement_of(mark->store)) : NULL;
    return loop && loop->kind == NODE_FOR && node_is_within(mark->label, loop);
}

GPtrArray *forks_of(const struct coroutine *coroutine)
{
    struct graph *graph = coroutine->graph;
    GPtrArray *forks = arena_list(graph->arena);
    FOR_EACH(const struct point *, mark, coroutine->marks) {
        const struct step *store = is_fork(mark) ? step_at(graph, mark->store) : NULL;
        if (!store || !step_at(graph, mark->label))
            continue;
        struct step *fork = ARENA_NEW(graph->arena, struct step);
        *fork = (struct step){
            .kind = STEP_SUSPEND, .index = store->index, .graph = graph, .node = store->node, .point = mark};
        graph_connect(graph, fork, step_at(graph, mark->label), EDGE_RESUME);
        g_ptr_array_add(forks, fork);
    }
    return forks;
}

void answer_as_child(struct path *path)
{
    const struct step *call = path->step;
    if (call->kind != STEP_CALL ||
        !(g_strcmp0(call->name, "is_child") == 0 || g_strcmp0(call->name, "is_parent") == 0))
        return;
    path->facts.call = call;
    path->facts.result = range_of(g_str_equal(call->name, "is_child"));
}
