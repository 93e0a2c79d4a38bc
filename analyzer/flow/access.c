#include "flow/access.h"

#include "base/each.h"

struct collection {
    struct program *program;
    struct graph *graph;
    const struct place *object;
    GPtrArray *accesses;
    GPtrArray *holders; /* where the object's address was stored */
};

/* The places that a value may point to, looking into lists and choices. */
static void gather_targets(struct places *places, const struct node *value, GPtrArray *targets)
{
    value = strip_casts(value);
    const struct place *target = place_pointed_to(places, value);
    if (target) {
        g_ptr_array_add(targets, (void *)target);
        return;
    }
    bool passes_on = value && (value->kind == NODE_LIST || value->kind == NODE_DESIGNATED ||
                               value->kind == NODE_TEMPORARY || value->kind == NODE_OTHER ||
                               value->kind == NODE_CONDITIONAL || value->kind == NODE_ADDRESS ||
                               (value->kind == NODE_BINARY && value->type->kind == TYPE_POINTER));
    for (uint32_t i = passes_on && value->kind == NODE_CONDITIONAL; passes_on && i < value->count; i++)
        gather_targets(places, value->children[i], targets);
}

static void index_step(struct graph *graph, const struct place *place, const struct step *step)
{
    GPtrArray *steps = g_hash_table_lookup(graph->steps_by_root, place->root);
    if (!steps) {
        steps = arena_list(graph->arena);
        g_hash_table_insert(graph->steps_by_root, (void *)place->root, steps);
    }
    if (steps->len == 0 || steps->pdata[steps->len - 1] != step)
        g_ptr_array_add(steps, (void *)step);
}

const GPtrArray *steps_of_root(struct graph *graph, const struct variable *root)
{
    if (graph->steps_by_root)
        return g_hash_table_lookup(graph->steps_by_root, root);
    graph->steps_by_root = arena_table(graph->arena, NULL, NULL);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    FOR_EACH(const struct step *, step, graph->steps) {
        g_ptr_array_set_size(places, 0);
        if (step->place)
            g_ptr_array_add(places, (void *)step->place);
        if (step->kind == STEP_WRITE)
            gather_targets(graph->places, step->value, places);
        for (uint32_t i = 0; step->kind == STEP_CALL && i < call_argument_count(step->node); i++)
            gather_targets(graph->places, call_argument(step->node, i), places);
        for (guint i = 0; step->is_reachable && i < places->len; i++)
            index_step(graph, places->pdata[i], step);
    }
    return g_hash_table_lookup(graph->steps_by_root, root);
}

static bool belongs(const struct collection *collection, const struct place *place)
{
    const struct place *object = collection->object;
    if (!place || place->root != object->root || place->indirections != object->indirections)
        return false;
    while (place->depth > object->depth)
        place = place->parent;
    return place->kind == object->kind;
}

static void add(struct collection *collection, struct access access)
{
    struct access *kept = ARENA_NEW(collection->program->arena, struct access);
    *kept = access;
    g_ptr_array_add(collection->accesses, kept);
}

static bool add_escapes(struct collection *collection, const struct step *step, const struct node *value)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    gather_targets(collection->graph->places, value, targets);
    guint before = collection->accesses->len;
    FOR_EACH(const struct place *, target, targets) {
        if (belongs(collection, target))
            add(collection, (struct access){step, step->node, target, EFFECT_CLEARS});
    }
    return collection->accesses->len > before;
}

static void collect_call(struct collection *collection, const struct step *step)
{
    for (uint32_t i = 0; i < call_argument_count(step->node); i++) {
        const struct node *argument = call_argument(step->node, i);
        const struct place *target = place_pointed_to(collection->graph->places, argument);
        if (!belongs(collection, target)) {
            add_escapes(collection, step, argument);
            continue;
        }
        g_ptr_array_extend_and_steal(
            collection->accesses, argument_accesses(collection->program, collection->graph, step, i, target));
    }
}

static void collect_step(struct collection *collection, const struct step *step)
{
    static const unsigned effects[STEP_SUSPEND + 1] = {[STEP_DECLARE] = EFFECT_CLEARS,
                                                       [STEP_READ] = EFFECT_READS,
                                                       [STEP_WRITE] = EFFECT_WRITES,
                                                       [STEP_POLL] = EFFECT_READS | EFFECT_WRITES};
    const struct place *place = step->place;
    if (belongs(collection, place))
        add(collection, (struct access){step, step->node, place, effects[step->kind]});
    if (step->kind == STEP_CALL)
        collect_call(collection, step);
    bool sets_alias =
        place && place->kind == PLACE_VARIABLE &&
        (is_alias(collection->graph->places, place->root) || place == collection->object->parent);
    if (step->kind == STEP_WRITE && !sets_alias && add_escapes(collection, step, step->value) && place &&
        !belongs(collection, place) && !g_ptr_array_find(collection->holders, place, NULL))
        g_ptr_array_add(collection->holders, (void *)place);
}

static bool may_write_through(const struct graph *graph, const struct step *step, const struct place *holder)
{
    if (step->kind == STEP_WRITE)
        return place_depends_on(step->place, holder) && step->place->indirections > holder->indirections;
    for (uint32_t i = 0; step->kind == STEP_CALL && i < call_argument_count(step->node); i++) {
        const struct place *target = place_pointed_to(graph->places, call_argument(step->node, i));
        if (place_depends_on(target, holder) || place_depends_on(holder, target))
            return true;
    }
    return false;
}

/* Once its address is stored, the object may be written wherever the holder is used. */
static void collect_holders(struct collection *collection)
{
    FOR_EACH(const struct place *, holder, collection->holders) {
        const GPtrArray *steps = steps_of_root(collection->graph, holder->root);
        FOR_EACH(const struct step *, step, steps) {
            if (may_write_through(collection->graph, step, holder))
                add(collection, (struct access){step, step->node, collection->object, EFFECT_CLEARS});
        }
    }
}

static const struct place *cell_place(const struct collection *collection, const struct place *place)
{
    return place_is_part_of(place, collection->object) ? place_cell(place) : collection->object;
}

/* A loop that writes an array's elements has written the array, even on the path that skips the loop. */
static void collect_filling_loops(struct collection *collection)
{
    for (guint i = 0, count = collection->accesses->len; i < count; i++) {
        struct access access = *(const struct access *)collection->accesses->pdata[i];
        if (!(access.effects & EFFECTS_THAT_REPLACE) || (access.effects & EFFECT_READS) ||
            cell_place(collection, access.place) == access.place)
            continue;
        for (const struct node *loop = access.node; loop; loop = loop->parent) {
            if (g_hash_table_contains(collection->graph->suspending_loops, loop))
                break;
            access.step = node_is_loop(loop) ? step_after_loop(collection->graph, loop) : NULL;
            if (access.step && access.step->is_reachable)
                add(collection, access);
        }
    }
}

static int by_position(gconstpointer left, gconstpointer right)
{
    const struct access *a = *(const struct access *const *)left;
    const struct access *b = *(const struct access *const *)right;
    return (a->step->index > b->step->index) - (a->step->index < b->step->index);
}

static void add_cell(struct collection *collection, const struct place *place, GHashTable *by_place,
                     GPtrArray *cells)
{
    struct arena *arena = collection->program->arena;
    struct cell cell = {place, NULL, NULL};
    for (const struct place *whole = place; belongs(collection, whole); whole = whole->parent) {
        const GPtrArray *accesses = g_hash_table_lookup(by_place, whole);
        for (guint i = 0; accesses && i < accesses->len; i++) {
            const struct access *access = accesses->pdata[i];
            if (!cell.accesses)
                cell = (struct cell){place, arena_list(arena), arena_table(arena, NULL, NULL)};
            struct access *merged = g_hash_table_lookup(cell.by_step, access->step);
            if (!merged) {
                merged = ARENA_NEW(arena, struct access);
                *merged = *access;
                g_hash_table_insert(cell.by_step, (void *)access->step, merged);
                g_ptr_array_add(cell.accesses, merged);
            }
            merged->effects |= access->effects;
        }
    }
    if (!cell.accesses)
        return;
    g_ptr_array_sort(cell.accesses, by_position);
    struct cell *kept = ARENA_NEW(arena, struct cell);
    *kept = cell;
    g_ptr_array_add(cells, kept);
}

/* A record that is used member by member is split into all its members. */
static void add_unnamed_members(struct collection *collection, const struct place *whole, GHashTable *listed,
                                GPtrArray *places)
{
    const struct record *record =
        whole->type->name ? unit_record(collection->program->unit, whole->type->name) : NULL;
    for (guint i = 0; record && i < record->fields->len; i++) {
        const struct place *member = place_member(collection->graph->places, whole, record->fields->pdata[i]);
        if (g_hash_table_add(listed, (void *)member))
            g_ptr_array_add(places, (void *)member);
    }
}

static void split_into_cells(struct collection *collection, GPtrArray *cells)
{
    g_autoptr(GHashTable) by_place =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) split = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    FOR_EACH(struct access *, access, collection->accesses) {
        const struct place *place = cell_place(collection, access->place);
        if (!g_hash_table_contains(by_place, place))
            g_hash_table_insert(by_place, (void *)place, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_place, place), access);
        if (g_hash_table_add(listed, (void *)place))
            g_ptr_array_add(places, (void *)place);
    }
    for (guint i = 0, count = places->len; i < count; i++) {
        const struct place *whole = places->pdata[i];
        while (belongs(collection, whole = whole->parent) && g_hash_table_add(split, (void *)whole))
            add_unnamed_members(collection, whole, listed, places);
    }
    FOR_EACH(const struct place *, place, places) {
        if (!g_hash_table_contains(split, place))
            add_cell(collection, place, by_place, cells);
    }
}

GPtrArray *cells_of(struct program *program, struct graph *graph, const struct place *object)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    struct collection collection = {program, graph, object, accesses, holders};
    const GPtrArray *steps = steps_of_root(graph, object->root);
    for (guint i = 0; steps && i < steps->len; i++)
        collect_step(&collection, steps->pdata[i]);
    collect_holders(&collection);
    collect_filling_loops(&collection);
    GPtrArray *cells = arena_list(program->arena);
    split_into_cells(&collection, cells);
    return cells;
}

unsigned cell_effects(const struct cell *cell, const struct step *step)
{
    const struct access *access = g_hash_table_lookup(cell->by_step, step);
    return access ? access->effects : 0;
}
