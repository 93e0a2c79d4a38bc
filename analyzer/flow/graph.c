#include "flow/graph.h"

#include "base/each.h"
#include "flow/facts.h"

struct step *graph_add_step(struct graph *graph, enum step_kind kind, const struct node *node)
{
    struct step *step = ARENA_NEW(graph->arena, struct step);
    *step = (struct step){.kind = kind, .node = node, .index = graph->steps->len};
    g_ptr_array_add(graph->steps, step);
    return step;
}

struct edge *graph_connect(struct graph *graph, struct step *from, struct step *to, enum edge_kind kind)
{
    struct edge *edge = ARENA_NEW(graph->arena, struct edge);
    *edge = (struct edge){.kind = kind, .from = from, .to = to, .next = from->edges};
    from->edges = edge;
    return edge;
}

void graph_finish(struct graph *graph)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    graph->entry->is_reachable = true;
    g_ptr_array_add(reached, graph->entry);
    FOR_EACH(struct step *, step, reached) {
        FOR_EACH_EDGE(edge, step) {
            edge->next_incoming = edge->to->incoming;
            edge->to->incoming = edge;
            if (!edge->to->is_reachable)
                g_ptr_array_add(reached, edge->to);
            edge->to->is_reachable = true;
        }
    }
    find_tested_places(graph);
}

struct step *step_at(const struct graph *graph, const struct node *node)
{
    return g_hash_table_lookup(graph->steps_by_node, node);
}

struct step *step_after_loop(const struct graph *graph, const struct node *loop)
{
    return g_hash_table_lookup(graph->loop_exits, loop);
}

const struct place *target_of_parameter(const struct graph *graph, uint32_t index)
{
    return place_target(graph->places, place_of_variable(graph->places, graph->function->parameters[index]),
                        0);
}

const struct place *place_of_result(const struct graph *graph, const struct node *call)
{
    const struct node *user = call->parent;
    while (user && user->kind == NODE_CAST)
        user = user->parent;
    const struct step *write = step_at(graph, user);
    return write && strip_casts(stored_value(write)) == call ? write->place : NULL;
}

const struct node *stored_value(const struct step *write)
{
    return write->kind == STEP_WRITE && write->node->operation == OPERATION_NONE ? write->value : NULL;
}
