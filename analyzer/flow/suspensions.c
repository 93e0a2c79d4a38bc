/* Finds where each point leaves the function, and joins that departure to the point's label. */
#include "base/each.h"
#include "flow/recognise.h"

struct wiring {
    struct coroutine *coroutine;
    struct graph *graph;
    GHashTable *escaping; /* steps with a way out that keeps the saved state */
    GHashTable *saving;   /* steps with a way out that writes a local copy of the state back */
    GHashTable *labels;   /* the steps of all points' labels and table entries */
    GHashTable *stores;   /* the nodes that save any point */
};

/* Where a point's departure may be. */
enum reach_limit { IN_OWN_CODE, IN_NEXT_STATEMENT, BEFORE_NEXT_POINT, ANYWHERE };

struct probe {
    const struct wiring *wiring;
    const struct point *point;
    enum reach_limit limit;
    GPtrArray *departures;
};

static bool stores_state(const struct coroutine *coroutine, const struct step *step)
{
    /* Members whose names a template hides are all one place. */
    return step->kind == STEP_WRITE && step->place && step->place == coroutine->state &&
           g_strcmp0(step->place->name, "") != 0;
}

static bool writes_copy_back(const struct coroutine *coroutine, const struct step *step)
{
    return step->kind == STEP_WRITE && step->place && !step->place->is_in_frame &&
           node_mentions(step->value, coroutine->state->root);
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

static const struct node *statement_after(const struct point *point)
{
    const struct node *node = point->label;
    const struct node *next = NULL;
    for (; node && !next; node = node->parent) {
        if (node != point->label && (point->is_by_hand || !same_expansion(node, point->label)))
            return NULL;
        next = node_next_sibling(node);
        while (next && next->kind == NODE_EMPTY)
            next = node_next_sibling(next);
    }
    return next;
}

/* A statement that a macro only opens, as in `yield send();`, is the point's own code too. */
static bool is_own_code(const struct point *point, const struct node *node)
{
    if (point->is_by_hand) {
        const struct node *store = point->store;
        while (store && store->parent != point->label->parent)
            store = store->parent;
        while (node && node->parent != point->label->parent)
            node = node->parent;
        return node && store && node->index >= MIN(store->index, point->label->index) &&
               node->index <= MAX(store->index, point->label->index);
    }
    if (point->label->kind == NODE_ASYNC_AWAIT)
        return node_is_within(node, point->label);
    for (; node; node = node->parent) {
        if (span_contains(point->span, node->span) ||
            (same_expansion(node, point->label) && !(node->flags & FLAG_IMPLICIT)))
            return true;
    }
    return false;
}

static bool is_in_reach(const struct probe *probe, const struct node *node)
{
    const struct node *dispatch = probe->wiring->coroutine->dispatch;
    if (probe->limit == BEFORE_NEXT_POINT)
        return (dispatch->kind != NODE_SWITCH || node_is_within(node, dispatch)) &&
               (node == probe->point->store || !g_hash_table_contains(probe->wiring->stores, node));
    return probe->limit == ANYWHERE || is_own_code(probe->point, node) ||
           (probe->limit == IN_NEXT_STATEMENT && node_is_within(node, statement_after(probe->point)));
}

/* A matcher that keeps its own stack jumps to a routine, from which a switch further down leads back. */
static bool calls_own_routine(const struct coroutine *coroutine, const struct step *jump)
{
    const struct step *dispatch = step_at(coroutine->graph, coroutine->dispatch);
    if (!dispatch || dispatch->index < jump->index)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)jump);
    FOR_EACH(const struct step *, step, queue) {
        if (step == dispatch)
            return true;
        FOR_EACH_EDGE(edge, step) {
            if (g_hash_table_add(seen, edge->to))
                g_ptr_array_add(queue, edge->to);
        }
    }
    return false;
}

static bool is_departure(const struct probe *probe, const struct step *step)
{
    const struct coroutine *coroutine = probe->wiring->coroutine;
    const struct point *point = probe->point;
    const struct node *node = step->node;
    if (coroutine->mechanism == MECHANISM_ASYNC)
        return step->kind == STEP_RETURN && node == point->label;
    if (probe->limit == IN_OWN_CODE && !point->is_by_hand && !same_expansion(node, point->label))
        return false;
    if (probe->limit == BEFORE_NEXT_POINT)
        return step->kind == STEP_RETURN && !node_is_from_macro(node);
    if (step->kind == STEP_RETURN)
        return probe->limit != ANYWHERE;
    const struct step *target = step->kind == STEP_JUMP && step->edges ? step->edges->to : NULL;
    if (!target || (node->kind != NODE_GOTO && target->node != coroutine->dispatch))
        return false;
    if (probe->limit == ANYWHERE)
        return !node_is_within(target->node, coroutine->dispatch) &&
               g_hash_table_contains(probe->wiring->saving, target);
    return !is_in_reach(probe, target->node) && g_hash_table_contains(probe->wiring->escaping, target) &&
           !calls_own_routine(coroutine, step);
}

/* Only the nearest counts: a user's macro around an await may go on to return an error. */
static void find_departures(struct probe *probe, struct step *start)
{
    const struct coroutine *coroutine = probe->wiring->coroutine;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, start);
    FOR_EACH(struct step *, step, queue) {
        if (!step || !g_hash_table_add(seen, step) || !is_in_reach(probe, step->node) ||
            (stores_state(coroutine, step) && step->node != probe->point->store))
            continue;
        if (!is_departure(probe, step)) {
            FOR_EACH_EDGE(edge, step)
                g_ptr_array_add(queue, edge->to);
            continue;
        }
        if (!g_ptr_array_find(probe->departures, step, NULL))
            g_ptr_array_add(probe->departures, step);
        if (probe->limit != ANYWHERE)
            return;
    }
}

static bool runs_straight_to(const struct step *step, const struct step *goal)
{
    while (step != goal && step->edges && !step->edges->next && step->edges->to->index > step->index &&
           step->kind != STEP_JUMP)
        step = step->edges->to;
    return step == goal;
}

static struct step *store_step(const struct graph *graph, const struct point *point)
{
    struct step *step = step_at(graph, point->store);
    while (step && point->store->kind == NODE_ASYNC_AWAIT && step->kind != STEP_WRITE)
        step = graph->steps->pdata[step->index - 1];
    return step;
}

/* An unbraced `if` or loop takes a macro's first statement, which parts the store from the departure. */
static struct step *own_step_after_control(const struct graph *graph, const struct point *point,
                                           const struct step *store, const struct step *label)
{
    const struct node *control = statement_of(point->store)->parent;
    if (point->is_by_hand || is_own_code(point, control))
        return NULL;
    for (guint i = store->index + 1; i < label->index; i++) {
        struct step *step = graph->steps->pdata[i];
        if (is_own_code(point, step->node) && !node_is_within(step->node, control))
            return step;
    }
    return NULL;
}

static bool is_bare_mark(const struct step *store, const struct step *label)
{
    return runs_straight_to(store, label) || runs_straight_to(label, store);
}

static GPtrArray *departures_of(const struct wiring *wiring, const struct point *point)
{
    struct probe probe = {wiring, point, IN_OWN_CODE, g_ptr_array_new()};
    struct step *store = store_step(wiring->graph, point);
    struct step *label = step_at(wiring->graph, point->label);
    if (!store || !label)
        return probe.departures;
    find_departures(&probe, store);
    find_departures(&probe, label);
    if (probe.departures->len == 0)
        find_departures(&probe, own_step_after_control(wiring->graph, point, store, label));
    /* A bare mark leaves the departure to the code after it. */
    if (probe.departures->len == 0 && is_bare_mark(store, label)) {
        probe.limit = g_hash_table_size(wiring->saving) > 0 ? ANYWHERE : IN_NEXT_STATEMENT;
        find_departures(&probe, label);
    }
    /* A label that only ever returns is where a finished coroutine stays. */
    if (probe.departures->len == 1 && runs_straight_to(label, probe.departures->pdata[0])) {
        g_ptr_array_set_size(probe.departures, 0);
    } else if (probe.departures->len == 0 && probe.limit == IN_NEXT_STATEMENT && !point->is_by_hand) {
        probe.limit = BEFORE_NEXT_POINT;
        find_departures(&probe, label);
    }
    return probe.departures;
}

/* A library's jump back to its dispatch ends the coroutine or starts its cleanup, within the same poll. */
static bool dispatches_again(const struct coroutine *coroutine, const struct step *step)
{
    const struct step *dispatch = step_at(coroutine->graph, coroutine->dispatch);
    return dispatch && step->index <= dispatch->index && same_expansion(step->node, coroutine->dispatch);
}

/* A later poll only leaves again, or aborts. */
static bool is_final(const struct graph *graph, const struct point *point)
{
    const struct step *step = step_at(graph, point->label);
    while (step && step->kind != STEP_RETURN && step->edges && !step->edges->next &&
           step->edges->to->index > step->index && is_own_code(point, step->node))
        step = step->edges->to;
    return step && is_own_code(point, step->node) && (step->kind == STEP_RETURN || !step->edges);
}

/* For a point with no departure: whether its code does anything but go on to its label or finish. Where
 * nothing else shows a coroutine, a jump is the call of a routine within the function. */
static bool leaves_unclearly(const struct coroutine *coroutine, const struct point *point,
                             bool is_surely_coroutine)
{
    struct step *store = store_step(coroutine->graph, point);
    struct step *label = step_at(coroutine->graph, point->label);
    if (!store || !label)
        return true;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, store);
    bool goes_on = label->index <= store->index;
    FOR_EACH(struct step *, step, queue) {
        goes_on |= step == label || dispatches_again(coroutine, step);
        if (!g_hash_table_add(seen, step) || !is_own_code(point, step->node))
            continue;
        bool unwinds = step->kind == STEP_THROW ||
                       (step->kind == STEP_CALL && call_means(NULL, MEANS_UNWINDING, step->node));
        if (unwinds && span_contains(point->span, step->node->span) && node_is_from_macro(step->node))
            return true;
        /* It saves the finished state, or that of its cleanup, in place of its own. */
        goes_on |=
            step != store && stores_state(coroutine, step) && constant_value(step->value, &(int64_t){0});
        FOR_EACH_EDGE(edge, step)
            g_ptr_array_add(queue, edge->to);
    }
    return !goes_on && is_surely_coroutine;
}

/* The switch of a macro that prefixes a statement, as in `yield send();`, on whether a point is saved. */
static const struct node *prefix_switch(const struct point *point)
{
    const struct node *own =
        point->is_by_hand || point->number == 0 ? NULL : statement_of(point->store)->parent;
    for (const struct node *node = own; node && same_expansion(own, point->label);
         node = node_next(node, own)) {
        const struct node *test = node->kind == NODE_SWITCH ? strip_casts(node->children[0]) : NULL;
        if (test && same_expansion(node, point->label) && test->kind == NODE_CONDITIONAL &&
            same_expression(test->children[0], node_child(point->store, 0)) &&
            constant_value(test->children[1], &(int64_t){0}))
            return node;
    }
    return NULL;
}

/* Only one case of that switch is taken, so the statement decides how the point leaves: `yield return`
 * suspends by its return, and `yield break` does not suspend. */
static void follow_prefixed_statement(const struct graph *graph, const struct point *point,
                                      GPtrArray *departures)
{
    const struct node *prefix = prefix_switch(point);
    struct step *branch = step_at(graph, prefix);
    int64_t taken = 0;
    if (!branch || !constant_value(strip_casts(prefix->children[0])->children[1], &taken))
        return;
    for (struct edge **link = &branch->edges; *link;) {
        if ((*link)->kind == EDGE_CASE && (*link)->label->value == taken)
            link = &(*link)->next;
        else
            *link = (*link)->next;
    }
    FOR_EACH_NODE(node, prefix) {
        struct step *departure = node->kind == NODE_RETURN ? step_at(graph, node) : NULL;
        if (departure && !g_ptr_array_find(departures, departure, NULL))
            g_ptr_array_add(departures, departure);
    }
}

static const struct node *first_unclear_label(const struct coroutine *coroutine,
                                              const GPtrArray *departures_by_point)
{
    bool is_surely_coroutine = is_opened_by_macro(coroutine);
    FOR_EACH(const GPtrArray *, departures, departures_by_point)
        is_surely_coroutine |= departures->len > 0;
    FOR_EACH(const struct point *, point, coroutine->points) {
        const GPtrArray *departures = departures_by_point->pdata[point_at];
        if (departures->len == 0 && !point->is_by_hand && !is_final(coroutine->graph, point) &&
            leaves_unclearly(coroutine, point, is_surely_coroutine))
            return point->label;
    }
    return NULL;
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
    for (const struct node *node = departure->node; node; node = node->parent) {
        if (node_is_loop(node))
            g_hash_table_add(graph->suspending_loops, (void *)node);
    }
    if (!point->is_by_hand)
        g_hash_table_insert(graph->points_by_call, GUINT_TO_POINTER(point->span.begin), point);
    return suspension;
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

void finish_wiring(struct coroutine *coroutine)
{
    struct step *dispatch = step_at(coroutine->graph, coroutine->dispatch);
    for (guint i = 0; dispatch && i <= dispatch->index; i++)
        ((struct step *)coroutine->graph->steps->pdata[i])->is_in_prologue = true;
    graph_finish(coroutine->graph);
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
    struct graph *graph = coroutine->graph =
        graph_build(program->arena, coroutine->function, places_of(program, coroutine->function),
                    program->unit->language);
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
