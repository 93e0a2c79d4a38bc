#include "analysis/collection.h"
#include "base/each.h"

static int by_position(gconstpointer left, gconstpointer right)
{
    const struct access *a = *(const struct access *const *)left;
    const struct access *b = *(const struct access *const *)right;
    return (a->step->index > b->step->index) - (a->step->index < b->step->index);
}

static struct cell *cell_new(struct arena *arena, const struct place *place)
{
    struct cell *cell = ARENA_NEW(arena, struct cell);
    *cell = (struct cell){place, arena_list(arena), arena_table(arena, NULL, NULL)};
    return cell;
}

static void merge_access(struct cell *cell, const struct access *access)
{
    struct access *merged = g_hash_table_lookup(cell->by_step, access->step);
    if (!merged) {
        merged = ARENA_NEW(access->step->graph->arena, struct access);
        *merged = *access;
        g_hash_table_insert(cell->by_step, (void *)access->step, merged);
        g_ptr_array_add(cell->accesses, merged);
    } else if (!access->is_to_neighbour) {
        merged->kinds |= access->kinds;
        merged->is_certain |= access->is_certain;
        merged->holder = merged->holder == access->holder ? access->holder : NULL;
    }
}

/* The places of an object, each with the accesses to it. */
struct partition {
    GPtrArray *places;
    GHashTable *accesses;       /* place -> list */
    GHashTable *split;          /* the places that have parts among the others */
    GHashTable *element_writes; /* the rest of an array -> the writes to its elements with constant indices */
};

static GPtrArray *list_at(GHashTable *table, const struct place *place, GPtrArray *new_keys)
{
    GPtrArray *list = g_hash_table_lookup(table, place);
    if (!list) {
        g_hash_table_insert(table, (void *)place, list = g_ptr_array_new());
        if (new_keys)
            g_ptr_array_add(new_keys, (void *)place);
    }
    return list;
}

static void merge_accesses_to(struct cell *cell, const struct partition *partition, const struct place *place,
                              int64_t offset)
{
    const GPtrArray *accesses = g_hash_table_lookup(partition->accesses, place);
    for (guint i = 0; accesses && i < accesses->len; i++) {
        const struct access *access = accesses->pdata[i];
        if (offset == ANY_OFFSET || range_has(access->offsets, offset))
            merge_access(cell, access);
    }
}

static struct cell *cell_for(const struct collection *collection, const struct partition *partition,
                             const struct place *place)
{
    struct cell *cell = cell_new(collection->graph->arena, place);
    for (const struct place *whole = place; whole && belongs(collection, whole); whole = whole->parent) {
        merge_accesses_to(cell, partition, whole, ANY_OFFSET);
        if (whole->offset != ANY_OFFSET && whole->parent &&
            (place_is_indexed(whole) || whole->depth > collection->object->depth))
            merge_accesses_to(cell, partition,
                              place_is_indexed(whole) ? any_element(collection, whole)
                                                      : place_child(collection->graph->places, whole->parent,
                                                                    PLACE_ELEMENT, NULL, ANY_OFFSET, NULL),
                              whole->offset);
    }
    const GPtrArray *writes =
        cell->accesses->len > 0 ? g_hash_table_lookup(partition->element_writes, place) : NULL;
    for (guint i = 0; writes && i < writes->len; i++) {
        const struct step *step = writes->pdata[i];
        merge_access(cell, &(struct access){.step = step,
                                            .site = step,
                                            .place = place,
                                            .kinds = EFFECT_CLOBBER,
                                            .is_to_neighbour = true});
    }
    g_ptr_array_sort(cell->accesses, by_position);
    return cell;
}

/* A record that is used member by member is split into all its members. */
static void split_around(const struct collection *collection, struct partition *partition,
                         const struct access *access)
{
    /* A write from some offset on keeps the start of the array. */
    const struct place *rest = access->place;
    if (access->offsets.low > 0 && (access->kinds & EFFECT_WRITE))
        list_at(partition->accesses,
                place_child(collection->graph->places, rest->parent, rest->kind, NULL, 0, rest->type),
                partition->places);
    for (const struct place *part = access->place; belongs(collection, part); part = part->parent) {
        if (place_is_indexed(part) && part->offset != ANY_OFFSET) {
            list_at(partition->accesses, any_element(collection, part), partition->places);
            if (access->kinds & EFFECTS_THAT_REPLACE)
                g_ptr_array_add(list_at(partition->element_writes, any_element(collection, part), NULL),
                                (void *)access->step);
        }
        const struct place *whole = part->parent;
        if (!belongs(collection, whole) || !g_hash_table_add(partition->split, (void *)whole) ||
            part->kind != PLACE_MEMBER || whole->type->is_union)
            continue;
        const struct record *record = unit_record(collection->graph->program->unit, whole->type->name);
        for (guint i = 0; record && i < record->fields->len; i++) {
            const struct field *field = record->fields->pdata[i];
            list_at(partition->accesses,
                    place_child(collection->graph->places, whole, PLACE_MEMBER, field->name, 0, field->type),
                    partition->places);
        }
    }
}

static GPtrArray *split_into_cells(const struct collection *collection)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    g_autoptr(GHashTable) accesses =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) writes = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) split = g_hash_table_new(NULL, NULL);
    struct partition partition = {places, accesses, split, writes};
    FOR_EACH(struct access *, access, collection->accesses)
        g_ptr_array_add(list_at(accesses, access->place, places), access);
    FOR_EACH(const struct access *, access, collection->accesses)
        split_around(collection, &partition, access);
    GPtrArray *cells = arena_list(collection->graph->arena);
    FOR_EACH(const struct place *, place, places) {
        struct cell *cell =
            g_hash_table_contains(split, place) ? NULL : cell_for(collection, &partition, place);
        if (cell && cell->accesses->len > 0)
            g_ptr_array_add(cells, cell);
    }
    return cells;
}

GPtrArray *collect_cells(struct graph *graph, const struct place *object, struct copies *copies)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    g_autoptr(GHashTable) views = g_hash_table_new(NULL, NULL);
    struct collection collection = {graph, object, accesses, holders, false, copies, views, false};
    do {
        collection.has_new_pun = false;
        g_ptr_array_set_size(accesses, 0);
        collect_accesses(&collection);
    } while (collection.has_new_pun);
    return split_into_cells(&collection);
}

GPtrArray *cells_of(struct graph *graph, const struct place *object)
{
    return collect_cells(graph, object, NULL);
}

struct cell *coarse_cell_of(struct graph *graph, const struct variable *variable)
{
    struct cell *cell = cell_new(graph->arena, place_of_variable(graph->places, variable));
    const GPtrArray *steps = steps_of_root(graph, variable);
    FOR_EACH(const struct step *, step, steps) {
        bool is_replaced =
            step->place == cell->place && (step->kind == STEP_STORE || step->kind == STEP_DECLARE);
        merge_access(cell, &(struct access){.step = step, .kinds = is_replaced ? EFFECT_WRITE : EFFECT_READ});
        const struct place *pointer = step->kind == STEP_STORE ? step->place : NULL;
        const GPtrArray *uses = pointer && pointer != cell->place && pointer->depth == 0 &&
                                        pointer->is_in_frame && !is_alias(graph->places, pointer->root)
                                    ? steps_of_root(graph, pointer->root)
                                    : NULL;
        for (guint i = 0; uses && i < uses->len; i++)
            merge_access(cell, &(struct access){.step = uses->pdata[i], .kinds = EFFECT_READ});
    }
    return cell;
}

effect_set cell_effects(const struct cell *cell, const struct step *step)
{
    const struct access *access = g_hash_table_lookup(cell->by_step, step);
    return access ? access->kinds : 0;
}
