#include "shapes/captures.h"

#include "base/each.h"

static const struct node *next_binder(const struct node *jump, const struct node *node)
{
    do
        node = node->parent;
    while (node && !node_is_loop(node) && !(node->kind == NODE_SWITCH && jump->kind == NODE_BREAK));
    return node;
}

static bool is_made_by_any(const GPtrArray *points, const struct node *node)
{
    FOR_EACH(const struct point *, point, points) {
        if (!point->is_by_hand && same_expansion(point->label, node))
            return true;
    }
    return false;
}

static bool leads_within(const struct node *loop, const struct step *from, const struct step *goal)
{
    const struct step *end = step_after_loop(goal->graph, loop);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)from);
    FOR_EACH(const struct step *, step, queue) {
        if (!step || step == end || !node_is_within(step->node, loop))
            continue;
        FOR_EACH_EDGE(edge, step) {
            if (g_hash_table_add(seen, edge->to))
                g_ptr_array_add(queue, edge->to);
        }
    }
    return g_hash_table_contains(seen, goal);
}

/* A macro that loops over something, and suspends as well, is a loop to its reader too. A `for (;;)` that
 * its own resume leaves, as in Asio's `yield`, is only a way to jump. */
static bool repeats(const struct coroutine *coroutine, const struct step *jump, const struct node *loop)
{
    const struct step *head = step_at(jump->graph, loop);
    if (!head || !leads_within(loop, head, head) || !leads_within(loop, head, jump))
        return false;
    if (node_child(loop, 0) || (coroutine->dispatch && same_expansion(loop, coroutine->dispatch)))
        return true;
    FOR_EACH(const struct point *, point, coroutine->points) {
        if (same_expansion(point->label, loop) &&
            leads_within(loop, step_at(jump->graph, point->label), head))
            return true;
    }
    return false;
}

static bool has_typed_case(const struct node *choice)
{
    FOR_EACH_NODE(node, choice) {
        if ((node->kind == NODE_CASE || node->kind == NODE_DEFAULT) && !node_is_from_macro(node) &&
            node_ancestor(node, NODE_SWITCH) == choice)
            return true;
    }
    return false;
}

static bool is_hidden(const struct coroutine *coroutine, const struct step *jump, const struct node *binder)
{
    bool is_librarys = (coroutine->dispatch && same_expansion(binder, coroutine->dispatch)) ||
                       is_made_by_any(coroutine->points, binder) || is_made_by_any(coroutine->marks, binder);
    return node_is_from_macro(binder) && is_librarys &&
           !(binder->kind == NODE_SWITCH ? has_typed_case(binder) : repeats(coroutine, jump, binder));
}

/* `yield break` is a phrase of the library. */
static bool is_whole_statement_of(const struct node *jump, const struct node *binder)
{
    for (const struct node *node = jump->parent; node != binder; node = node->parent) {
        if (!same_expansion(node, binder) && !(node->flags & FLAG_IMPLICIT))
            return false;
    }
    return jump->span.begin >= binder->expansion.end;
}

bool find_capture(const struct coroutine *coroutine, const struct step *jump, struct capture *capture)
{
    const struct node *node = jump->node;
    if (jump->kind != STEP_JUMP || (node->kind != NODE_BREAK && node->kind != NODE_CONTINUE) ||
        node_is_from_macro(node) || !jump->is_reachable)
        return false;
    const struct node *hidden = next_binder(node, node);
    const struct node *shown = hidden;
    while (shown && is_hidden(coroutine, jump, shown))
        shown = next_binder(node, shown);
    *capture = (struct capture){hidden, shown};
    /* Of a macro that builds one loop out of several, the text shows only that one. */
    return shown && shown != hidden && !same_expansion(shown, hidden) &&
           (hidden == coroutine->dispatch || !is_whole_statement_of(node, hidden));
}
