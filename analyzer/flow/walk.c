#include "flow/walk.h"

#include "base/each.h"

/* Beyond this many sets of facts at one step, a path goes on with what they all share. */
enum { MOST_VARIANTS = 12, LONGEST_LEAD_IN = 48 };

struct walker {
    struct walk walk;
    GPtrArray *paths;
    GHashTable *arrivals; /* step -> the latest path there */
};

static bool is_comparable(const struct path *a, const struct path *b)
{
    return a->mark_on_arrival == b->mark_on_arrival && a->has_resumed == b->has_resumed;
}

static void keep_shared_facts(struct facts *facts, const struct facts *other)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < facts->count; i++) {
        if (facts_imply(other, &(struct facts){.count = 1, .list = {facts->list[i]}}))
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
            keep_shared_facts(&path->facts, &other->facts);
    }
    return true;
}

static void extend(struct walker *walker, const struct path *path, struct facts facts)
{
    const struct graph *graph = walker->walk.graph;
    facts_apply_step(&facts, graph, path->step);
    FOR_EACH_EDGE(edge, path->step) {
        struct path next = {.step = edge->to,
                            .via = edge,
                            .previous = path,
                            .facts = facts,
                            .mark = path->mark,
                            .has_resumed = path->has_resumed || edge->kind == EDGE_RESUME,
                            .mark_on_arrival = path->mark,
                            .next_at_step = g_hash_table_lookup(walker->arrivals, edge->to)};
        if (!facts_apply_edge(&next.facts, graph, edge) || !is_news(&next))
            continue;
        struct path *kept = g_memdup2(&next, sizeof next);
        g_hash_table_insert(walker->arrivals, edge->to, kept);
        g_ptr_array_add(walker->paths, kept);
    }
}

static void replay_lead_in(struct facts *facts, const struct graph *graph, const struct step *step,
                           unsigned length)
{
    const struct edge *edge = step->incoming;
    if (!edge || edge->next_incoming || length == 0)
        return;
    replay_lead_in(facts, graph, edge->from, length - 1);
    facts_apply_step(facts, graph, edge->from);
    facts_apply_edge(facts, graph, edge);
}

struct facts facts_before(const struct graph *graph, const struct step *step)
{
    struct facts facts = {0};
    replay_lead_in(&facts, graph, step, LONGEST_LEAD_IN);
    return facts;
}

bool walk_after(struct walk walk, const struct step *start)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) arrivals = g_hash_table_new(NULL, NULL);
    struct walker walker = {walk, paths, arrivals};
    struct path first = {.step = start, .mark = walk.mark};
    first.facts = walk.facts ? *walk.facts : facts_before(walk.graph, start);
    extend(&walker, &first, first.facts);
    FOR_EACH(struct path *, path, paths) {
        struct facts on_arrival = path->facts;
        enum verdict verdict = walk.visit(path, walk.data);
        if (verdict == END_WALK)
            return true;
        struct facts changed = path->facts;
        path->facts = on_arrival;
        if (verdict == WALK_ON)
            extend(&walker, path, changed);
    }
    return false;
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
