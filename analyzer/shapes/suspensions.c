/* Joins each point's departures to its label, in place of the dispatch's edge. */
#include "base/each.h"
#include "shapes/departures.h"
#include "shapes/loops.h"

static bool writes_copy_back(const struct coroutine *coroutine, const struct step *step)
{
    return step->kind == STEP_STORE && step->place && !step->place->is_in_frame &&
           value_mentions(step->value, coroutine->state->root);
}

/* The steps that reach one of `ends` without storing another state. */
static GHashTable *steps_before(const struct coroutine *coroutine, GPtrArray *ends)
{
    const GPtrArray *steps = coroutine->graph->steps;
    g_autofree GSList **sources = g_new0(GSList *, steps->len);
    FOR_EACH(struct step *, step, steps) {
        FOR_EACH_EDGE(edge, step)
            sources[edge->to->index] = g_slist_prepend(sources[edge->to->index], step);
    }
    GHashTable *found = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct step *, step, ends) {
        bool passes = !stores_state(coroutine, step) && step->node != coroutine->dispatch;
        bool is_switch_end = step->kind == STEP_NOTHING && step->node == coroutine->dispatch;
        if ((passes || is_switch_end) && g_hash_table_add(found, step)) {
            for (const GSList *source = sources[step->index]; source; source = source->next)
                g_ptr_array_add(ends, source->data);
        }
    }
    for (guint i = 0; i < steps->len; i++)
        g_slist_free(sources[i]);
    return found;
}

struct step *add_suspension(struct coroutine *coroutine, struct point *point, struct step *departure,
                            struct step *resumed)
{
    struct graph *graph = coroutine->graph;
    struct step *way_out = departure->edges->to;
    if (departure->point) {
        FOR_EACH_EDGE(edge, departure->edges->to)
            way_out = edge->kind == EDGE_LEAVE ? edge->to : way_out;
    } else {
        departure->edges = NULL;
    }
    struct step *suspension = graph_add_step(graph, STEP_SUSPEND, departure->node);
    suspension->point = departure->point = point;
    graph_connect(graph, departure, suspension, EDGE_PLAIN);
    graph_connect(graph, suspension, way_out, EDGE_LEAVE);
    if (resumed)
        graph_connect(graph, suspension, resumed, EDGE_RESUME);
    g_ptr_array_add(point->suspensions, suspension);
    for (struct loop *loop = departure->loop; loop; loop = loop->outer)
        loop->suspends = true;
    if (!point->is_by_hand)
        g_hash_table_insert(graph->points_by_call, GUINT_TO_POINTER(point->span.begin), point);
    return suspension;
}

/* Within one call, the only way to a yield's label is an edge past its return. A resume takes its place. */
static void cut_way_past_yield(const struct graph *graph, const struct point *point, const struct step *label)
{
    if (point->label->kind != NODE_ASYNC_AWAIT || node_child(point->label, 0) || point->suspensions->len == 0)
        return;
    struct step *store = graph->steps->pdata[label->index - 2];
    for (struct edge **link = &store->edges; *link;) {
        if ((*link)->to == label)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    }
}

static void wire_points(struct wiring *wiring)
{
    struct coroutine *coroutine = wiring->coroutine;
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    FOR_EACH(const struct point *, point, coroutine->points)
        g_hash_table_add(wiring->stores, (void *)point->store);
    FOR_EACH(const struct point *, point, coroutine->points)
        g_ptr_array_add(found, departures_of(wiring, point));
    if (coroutine->mechanism != MECHANISM_ASYNC)
        coroutine->unclear_label = first_unclear_label(coroutine, found);
    FOR_EACH(const struct point *, point, coroutine->points)
        follow_prefixed_statement(wiring->graph, point, found->pdata[point_at]);
    GPtrArray *candidates = coroutine->points;
    coroutine->points = arena_list(wiring->graph->arena);
    FOR_EACH(struct point *, point, candidates) {
        struct step *label = step_at(wiring->graph, point->label);
        FOR_EACH(struct step *, departure, (GPtrArray *)found->pdata[point_at])
            add_suspension(coroutine, point, departure, label);
        cut_way_past_yield(wiring->graph, point, label);
        if (point->suspensions->len > 0 || coroutine->mechanism == MECHANISM_ASYNC)
            g_ptr_array_add(coroutine->points, point);
        else if (point->is_by_hand)
            continue;
        else
            g_ptr_array_add(coroutine->marks, point);
        g_hash_table_add(wiring->labels, point->entry ? step_at(wiring->graph, point->entry) : label);
    }
}

static const struct step *first_case(const struct coroutine *coroutine, const struct step *dispatch)
{
    const struct step *first = NULL;
    bool passes = false;
    FOR_EACH_EDGE(edge, dispatch) {
        if (edge->kind == EDGE_CASE && edge->label->value == 0)
            return edge->to;
        if (edge->label && (!first || edge->to->index < first->index))
            first = edge->to;
        /* A table of jumps with no case for the start lets the first poll pass it by. */
        passes |= edge->kind == EDGE_DEFAULT && !edge->label && coroutine->mechanism == MECHANISM_GOTO_TABLE;
    }
    return passes ? NULL : first;
}

/* No jump leads to a resume label any more, and a dispatch never misses. */
static void cut_dispatch(const struct wiring *wiring, struct step *dispatch)
{
    const struct step *first = first_case(wiring->coroutine, dispatch);
    FOR_EACH(struct step *, step, wiring->graph->steps) {
        bool selects = step->kind == STEP_BRANCH ? step->node->kind == NODE_SWITCH : step == dispatch;
        for (struct edge **link = &step->edges; selects && *link;) {
            const struct edge *edge = *link;
            bool misses = step == dispatch && edge->kind == EDGE_DEFAULT && !edge->label &&
                          wiring->coroutine->mechanism == MECHANISM_CASE;
            if (misses || (edge->to != first && g_hash_table_contains(wiring->labels, edge->to)))
                *link = edge->next;
            else
                link = &(*link)->next;
        }
    }
    /* The address at which the first poll starts may come from a static's initialiser, which no step shows.
     */
    if (!dispatch->edges && dispatch->node->kind == NODE_GOTO_INDIRECT &&
        !node_ancestor(dispatch->node, NODE_IF))
        graph_connect(wiring->graph, dispatch, wiring->graph->steps->pdata[dispatch->index + 1], EDGE_PLAIN);
}

/* A library's jump back to the dispatch finishes the coroutine: it never starts it afresh. */
static void redirect_second_dispatch(const struct wiring *wiring, struct step *dispatch, GPtrArray *endings)
{
    struct graph *graph = wiring->graph;
    struct step *end = step_after_loop(graph, dispatch->node);
    guint count = graph->steps->len;
    struct step *again = graph_add_step(graph, STEP_BRANCH, dispatch->node);
    graph_connect(graph, again, end, EDGE_PLAIN);
    FOR_EACH(struct step *, ending, endings)
        graph_connect(graph, again, ending, EDGE_PLAIN);
    for (guint i = dispatch->index + 1; i < count; i++) {
        FOR_EACH_EDGE(edge, (struct step *)graph->steps->pdata[i]) {
            const struct node *target = edge->to->node;
            if (edge->to->index <= dispatch->index && same_expansion(target, dispatch->node))
                edge->to = node_is_loop(target) ? step_after_loop(graph, target) : again;
        }
    }
}

/* A library's `default` that only returns is for a state that no suspension leaves. */
static bool only_rejects(const struct step *entry)
{
    const struct step *step = end_of_straight_run(entry);
    return entry->node->kind == NODE_DEFAULT && step->kind == STEP_RETURN &&
           same_expansion(step->node, entry->node);
}

/* A poll can also enter at a library's cleanup label, or by a jump from the prologue, whatever the point. */
static void wire_other_entries(const struct wiring *wiring, struct step *dispatch)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    const struct step *first = first_case(wiring->coroutine, dispatch);
    FOR_EACH_EDGE(edge, dispatch) {
        /* A begin macro may give the start a second label, which the first suspension replaces. */
        bool is_start =
            edge->to == first || (edge->label && first && same_expansion(edge->label, dispatch->node) &&
                                  runs_straight_to(first, edge->to));
        if (edge->label && !is_start && node_is_from_macro(edge->label) &&
            wiring->coroutine->mechanism == MECHANISM_CASE)
            g_ptr_array_add(entries, edge->to);
    }
    if (dispatch->node->kind == NODE_SWITCH)
        redirect_second_dispatch(wiring, dispatch, entries);
    for (guint i = entries->len; i-- > 0;) {
        if (only_rejects(entries->pdata[i]))
            g_ptr_array_remove_index(entries, i);
    }
    for (guint i = 0; i < dispatch->index; i++) {
        struct step *step = wiring->graph->steps->pdata[i];
        if (step->node->kind == NODE_GOTO && step->edges->to->index > dispatch->index)
            g_ptr_array_add(entries, step);
    }
    FOR_EACH(const struct point *, point, wiring->coroutine->points) {
        FOR_EACH(struct step *, suspension, point->suspensions) {
            struct edge *own = suspension->edges;
            suspension->edges = own->next;
            FOR_EACH(struct step *, entry, entries)
                graph_connect(wiring->graph, suspension, entry, EDGE_RESUME);
            /* The point's own label stays first, so that it is the path that a finding shows. */
            own->next = suspension->edges;
            suspension->edges = own;
        }
    }
}

static void mark_ways_to(struct step *dispatch)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_ptr_array_add(steps, dispatch);
    FOR_EACH(struct step *, step, steps) {
        if (!step || !step->is_in_prologue || step->leads_to_dispatch)
            continue;
        step->leads_to_dispatch = true;
        FOR_EACH_INCOMING(edge, step)
            g_ptr_array_add(steps, edge->from);
    }
}

/* A loop that goes through an array or a list of states polls once in each lap. */
static void mark_loop_over_states(const struct coroutine *coroutine, const struct step *dispatch)
{
    const struct place *state = coroutine->state;
    if (!dispatch->loop || coroutine->dispatch->kind != NODE_SWITCH || !state ||
        (state->is_exact && state->root->storage != STORAGE_LOCAL))
        return;
    const struct loop *loop = dispatch->loop;
    while (loop->outer)
        loop = loop->outer;
    for (guint i = step_after_loop(coroutine->graph, coroutine->dispatch)->index; i < loop->end->index; i++)
        ((struct step *)coroutine->graph->steps->pdata[i])->is_in_prologue = true;
}

void finish_wiring(struct coroutine *coroutine)
{
    struct step *dispatch = step_at(coroutine->graph, coroutine->dispatch);
    for (guint i = 0; dispatch && i <= dispatch->index; i++)
        ((struct step *)coroutine->graph->steps->pdata[i])->is_in_prologue = true;
    if (dispatch)
        mark_loop_over_states(coroutine, dispatch);
    FOR_EACH(struct step *, step, coroutine->graph->steps)
        step->wait = point_around(coroutine, step->node);
    graph_finish(coroutine->graph);
    add_goto_loops(coroutine->graph);
    mark_ways_to(dispatch);
    FOR_EACH(const struct point *, point, coroutine->points) {
        FOR_EACH(struct step *, suspension, point->suspensions) {
            if (suspension->is_reachable)
                g_ptr_array_add(coroutine->suspensions, suspension);
        }
    }
}

void wire_suspensions(struct program *program, struct coroutine *coroutine)
{
    struct graph *graph = coroutine->graph = graph_build(program, coroutine->function);
    g_autoptr(GPtrArray) exits = g_ptr_array_new();
    g_autoptr(GPtrArray) copies_back = g_ptr_array_new();
    g_ptr_array_add(exits, graph->exit);
    FOR_EACH(struct step *, step, graph->steps) {
        if (coroutine->state && coroutine->state->is_in_frame && writes_copy_back(coroutine, step))
            g_ptr_array_add(copies_back, step);
    }
    g_autoptr(GHashTable) escaping = steps_before(coroutine, exits);
    g_autoptr(GHashTable) saving = steps_before(coroutine, copies_back);
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) stores = g_hash_table_new(NULL, NULL);
    struct wiring wiring = {coroutine, graph, escaping, saving, labels, stores};
    wire_points(&wiring);
    struct step *dispatch = step_at(graph, coroutine->dispatch);
    if (dispatch) {
        cut_dispatch(&wiring, dispatch);
        wire_other_entries(&wiring, dispatch);
    }
    finish_wiring(coroutine);
}
