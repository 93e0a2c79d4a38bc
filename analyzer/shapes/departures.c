#include "shapes/departures.h"

#include "base/each.h"

/* Where a point's departure may be. */
enum reach_limit { IN_OWN_CODE, IN_NEXT_STATEMENT, BEFORE_NEXT_POINT, ANYWHERE };

struct probe {
    const struct wiring *wiring;
    const struct point *point;
    enum reach_limit limit;
    GPtrArray *departures;
};

bool stores_state(const struct coroutine *coroutine, const struct step *step)
{
    /* Members whose names a template hides are all one place. */
    return step->kind == STEP_STORE && step->place && step->place == coroutine->state &&
           g_strcmp0(step->place->name, "") != 0;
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

/* As in a macro that ends a wait which another began. One that always returns ends the coroutine. */
static bool is_typed_or_conditional(const struct node *leaving)
{
    const struct node *test = node_ancestor(leaving, NODE_IF);
    return !node_is_from_macro(leaving) || (test && same_expansion(test, leaving));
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
        return step->kind == STEP_RETURN && is_typed_or_conditional(node);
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

/* A wait macro may first end a task that was killed, with the status that the coroutine's end gives. */
static bool may_end_killed_task(const struct probe *probe, const struct step *leaving)
{
    if (leaving->kind != STEP_RETURN || probe->limit != IN_OWN_CODE || probe->point->is_by_hand ||
        !is_constant(leaving->value, NULL))
        return false;
    const GPtrArray *steps = leaving->graph->steps;
    const struct step *last = NULL;
    for (guint i = steps->len; !last && i-- > 0;)
        last = ((const struct step *)steps->pdata[i])->kind == STEP_RETURN ? steps->pdata[i] : NULL;
    return last && last != leaving && same_value(last->value, leaving->value);
}

/* Only the nearest counts: a user's macro around an await may go on to return an error. */
static void find_departures(struct probe *probe, struct step *start)
{
    const struct coroutine *coroutine = probe->wiring->coroutine;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, start);
    const struct node *scope = NULL;
    FOR_EACH(struct step *, step, queue) {
        if (!step || !g_hash_table_add(seen, step) || !is_in_reach(probe, step->node) ||
            (scope && !node_is_within(step->node, scope)) ||
            (stores_state(coroutine, step) && step->node != probe->point->store))
            continue;
        if (!is_departure(probe, step)) {
            FOR_EACH_EDGE(edge, step)
                g_ptr_array_add(queue, edge->to);
            continue;
        }
        if (!g_ptr_array_find(probe->departures, step, NULL))
            g_ptr_array_add(probe->departures, step);
        if (!scope && may_end_killed_task(probe, step) && node_ancestor(probe->point->label, NODE_DO))
            scope = node_ancestor(probe->point->label, NODE_DO);
        else if (probe->limit != ANYWHERE)
            return;
    }
}

bool runs_straight_to(const struct step *step, const struct step *goal)
{
    while (step != goal && step->edges && !step->edges->next && step->edges->to->index > step->index &&
           step->kind != STEP_JUMP)
        step = step->edges->to;
    return step == goal;
}

static struct step *store_step(const struct graph *graph, const struct point *point)
{
    struct step *step = step_at(graph, point->store);
    while (step && point->store->kind == NODE_ASYNC_AWAIT && step->kind != STEP_STORE)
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

GPtrArray *departures_of(const struct wiring *wiring, const struct point *point)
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
        bool unwinds = step->kind == STEP_THROW || step_has_model(step, EFFECT_UNWIND);
        if (unwinds && span_contains(point->span, step->node->span) && node_is_from_macro(step->node))
            return true;
        /* It saves the finished state, or that of its cleanup, in place of its own. */
        goes_on |= step != store && stores_state(coroutine, step) && is_constant(step->value, NULL);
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
void follow_prefixed_statement(const struct graph *graph, const struct point *point, GPtrArray *departures)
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

const struct node *first_unclear_label(const struct coroutine *coroutine,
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
