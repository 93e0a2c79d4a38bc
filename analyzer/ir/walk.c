#include "ir/walk.h"

#include "base/each.h"

/* Beyond this many sets of facts at one step, a path goes on with what they all share. */
enum { MOST_VARIANTS = 12, LONGEST_LEAD_IN = 48 };

struct walker {
    struct walk walk;
    GPtrArray *paths;
    struct path *spare;   /* room for the next, or NULL */
    GHashTable *arrivals; /* step -> the latest path there */
};

static bool is_comparable(const struct path *a, const struct path *b)
{
    return a->mark_on_arrival == b->mark_on_arrival && a->has_resumed == b->has_resumed;
}

/* A range may be wider than the other's, and so grow with each lap of a loop, unless it must be the same. */
static void keep_shared_facts(struct facts *facts, const struct facts *other, bool must_be_same)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts->count; i++) {
        struct range own = facts->list[i].range;
        struct range others = facts_range(other, facts->list[i].place);
        if (facts->list[i].place == facts->pinned ||
            (range_is_within(others, own) && (!must_be_same || range_is_within(own, others))))
            facts->list[kept++] = facts->list[i];
    }
    facts->count = kept;
}

static bool is_news(struct path *path)
{
    unsigned variants = 0;
    for (const struct path *other = path->next_at_step; other; other = other->next_at_step) {
        if (!is_comparable(path, other))
            continue;
        if (facts_imply(&path->facts, &other->facts))
            return false;
        variants++;
    }
    for (const struct path *other = path->next_at_step; other && variants >= MOST_VARIANTS;
         other = other->next_at_step) {
        if (is_comparable(path, other))
            keep_shared_facts(&path->facts, &other->facts, variants >= 2 * MOST_VARIANTS);
    }
    return true;
}

/* Paths that differed before a load or a label still differ after it, unless it is where ways meet. */
static bool may_meet_others(const struct path *path)
{
    const struct step *from = path->previous->step;
    const struct edge *incoming = path->step->incoming;
    return !incoming || incoming->next_incoming || (from->kind != STEP_LOAD && from->kind != STEP_NOTHING) ||
           path->mark != path->previous->mark_on_arrival;
}

static void take_edges(struct walker *walker, const struct path *path, const struct facts *facts)
{
    FOR_EACH_EDGE(edge, path->step) {
        struct path *next = walker->spare = walker->spare ? walker->spare : g_new(struct path, 1);
        next->step = edge->to;
        next->via = edge;
        next->previous = path;
        next->mark = next->mark_on_arrival = path->mark;
        next->has_resumed = path->has_resumed || edge->kind == EDGE_RESUME;
        facts_copy(&next->facts, facts);
        if (!facts_apply_edge(&next->facts, edge))
            continue;
        if (may_meet_others(next)) {
            next->next_at_step = g_hash_table_lookup(walker->arrivals, edge->to);
            if (!is_news(next))
                continue;
            g_hash_table_insert(walker->arrivals, edge->to, next);
        }
        g_ptr_array_add(walker->paths, g_steal_pointer(&walker->spare));
    }
}

static void extend(struct walker *walker, const struct path *path)
{
    struct facts after;
    facts_copy(&after, &path->facts);
    facts_apply_step(&after, path->step);
    bool has_outcomes = false;
    for (guint i = 0; walker->walk.outcome && path->step->kind == STEP_CALL; i++) {
        struct facts outcome = after;
        if (!walker->walk.outcome(path->step, &path->facts, i, &outcome))
            break;
        has_outcomes = true;
        take_edges(walker, path, &outcome);
    }
    if (!has_outcomes && !path->step->never_returns)
        take_edges(walker, path, &after);
}

/* The only way into the step, other than by a resume of the wait that it belongs to; or NULL. */
static const struct edge *only_way_in(const struct step *step, bool *is_resumed)
{
    const struct edge *found = NULL;
    FOR_EACH_INCOMING(edge, step) {
        if (edge->kind == EDGE_RESUME && step->is_async_macro && edge->from->node == step->node &&
            edge->from->incoming->from->index > step->index)
            *is_resumed = true;
        else if (found)
            return NULL;
        else
            found = edge;
    }
    return found;
}

static void replay_lead_in(struct facts *facts, const struct step *step, unsigned length)
{
    bool is_resumed = false;
    const struct edge *edge = only_way_in(step, &is_resumed);
    if (!edge || length == 0)
        return;
    replay_lead_in(facts, edge->from, length - 1);
    facts_apply_step(facts, edge->from);
    facts_apply_edge(facts, edge);
    if (is_resumed)
        facts_apply_edge(facts, &(struct edge){.kind = EDGE_RESUME, .from = edge->to, .to = edge->to});
}

struct facts facts_before(const struct step *step)
{
    struct facts facts = {0};
    replay_lead_in(&facts, step, LONGEST_LEAD_IN);
    return facts;
}

static enum verdict walk_once(struct walk walk, const struct step *start)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) arrivals = g_hash_table_new(NULL, NULL);
    struct walker walker = {walk, paths, NULL, arrivals};
    struct path first = {.step = start, .mark = walk.mark};
    first.facts = walk.facts ? *walk.facts : facts_before(start);
    extend(&walker, &first);
    enum verdict verdict = END_PATH;
    for (guint i = 0; i < paths->len && verdict != END_WALK && verdict != WALK_AGAIN; i++) {
        struct path *path = paths->pdata[i];
        struct facts on_arrival;
        facts_copy(&on_arrival, &path->facts);
        verdict = walk.visit(path, walk.data);
        if (verdict == WALK_ON)
            extend(&walker, path);
        facts_copy(&path->facts, &on_arrival);
    }
    g_free(walker.spare);
    return verdict;
}

bool walk_after(const struct step *start, struct walk walk)
{
    enum verdict verdict = WALK_AGAIN;
    while (verdict == WALK_AGAIN)
        verdict = walk_once(walk, start);
    return verdict == END_WALK;
}

GPtrArray *steps_on_way_out(const struct step *start)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *steps = g_ptr_array_new();
    g_ptr_array_add(steps, (void *)start);
    FOR_EACH(const struct step *, step, steps) {
        FOR_EACH_EDGE(edge, step) {
            if (edge->kind != EDGE_RESUME && g_hash_table_add(seen, edge->to))
                g_ptr_array_add(steps, edge->to);
        }
    }
    return steps;
}

const struct step *first_suspension(const struct path *path)
{
    const struct step *suspension = NULL;
    for (; path->via; path = path->previous) {
        if (path->via->kind == EDGE_RESUME)
            suspension = path->via->from;
    }
    return suspension;
}

static bool enters_arm(const struct path *path)
{
    return path->via && (path->via->kind == EDGE_TRUE || path->via->kind == EDGE_FALSE) &&
           path->step->node->kind == NODE_CONDITIONAL;
}

static bool is_first_arm(const struct step *arm)
{
    for (guint i = 0; i < arm->index; i++) {
        const struct step *step = arm->graph->steps->pdata[i];
        if (step->node == arm->node && step->kind == STEP_NOTHING)
            return false;
    }
    return true;
}

enum verdict keep_choices_apart(struct path *path)
{
    if (enters_arm(path))
        path->mark = path->step->index;
    return WALK_ON;
}

const struct value *value_on_path(const struct path *path, const struct value *value)
{
    bool is_choice = value && value->kind == VALUE_CHOICE;
    bool is_local = value && value->kind == VALUE_LOAD && value->place && value->place->is_in_frame;
    for (path = path->previous; path && (is_choice || is_local); path = path->previous) {
        const struct step *step = path->step;
        if (is_choice && step->node == value->node && enters_arm(path))
            return value_on_path(path, value->operands[is_first_arm(step) ? 1 : 2]);
        if (is_local && may_overwrite(step, value->place))
            return step->kind == STEP_STORE && step->place == value->place ? value_on_path(path, step->value)
                                                                           : value;
    }
    return value;
}
