/* A copy of a struct reads only the members that are then read from the copy. */
#include "analysis/collection.h"
#include "analysis/liveness.h"
#include "base/each.h"

/* Structs that are copied to and fro would take factorial time. A copy further on reads all members. */
enum { LONGEST_CHAIN = 4 };

static GPtrArray *needed_parts(const struct place *object, const struct step *from,
                               const struct collection *original)
{
    struct graph *graph = from->graph;
    const GPtrArray *cells = collect_cells(graph, place_of_variable(graph->places, object->root), original);
    g_autoptr(Liveness) liveness = liveness_new(graph, cells, NEEDED_BY_USES);
    GPtrArray *parts = g_ptr_array_new();
    FOR_EACH(const struct cell *, cell, cells) {
        bool is_needed = is_live_before(liveness, cell_at, from);
        FOR_EACH(const struct access *, access, cell->accesses)
            is_needed |= (access->kinds & EFFECT_CLOBBER) && access->step->kind != STEP_DECLARE &&
                         !access->is_to_neighbour;
        if (is_needed && places_overlap(cell->place, object))
            g_ptr_array_add(parts, (void *)(place_is_part_of(cell->place, object) ? cell->place : object));
    }
    return parts;
}

GPtrArray *parts_needed(const struct place *object, const struct step *from)
{
    return needed_parts(object, from, NULL);
}

/* The parts of a struct that are read from the local or parameter to which it is copied; NULL if that is
 * unknown. */
static GPtrArray *parts_copied(const struct collection *collection, const struct step *load)
{
    const struct step *user = load->user;
    const struct place *copy = place_of_result(load);
    unsigned length = 0;
    for (const struct collection *open = collection; copy && open; open = open->original)
        copy = open->object->root == copy->root || ++length > LONGEST_CHAIN ? NULL : copy;
    if (copy && copy->is_in_frame && copy->is_exact && user->edges) {
        GPtrArray *parts = needed_parts(copy, user->edges->to, collection);
        FOR_EACH(const struct place *, part, parts)
            parts->pdata[part_at] =
                (void *)place_transplant(collection->graph->places, part, copy, load->place);
        return parts;
    }
    for (uint32_t i = 0;
         user->callee && !user->model && i < MIN(user->argument_count, user->callee->parameter_count); i++) {
        g_autofree char *subject = user->arguments[i]->step == load ? g_strdup_printf("#%u", i + 1) : NULL;
        const struct summary *summary =
            subject ? callee_summary(user, (struct question){TOPIC_ACCESS, subject, NULL}) : NULL;
        if (!summary)
            continue;
        GPtrArray *parts = g_ptr_array_new();
        FOR_EACH(const struct clause *, clause, summary->clauses)
            g_ptr_array_add(parts, (void *)place_in_copy(load, clause->object));
        return parts;
    }
    return NULL;
}

void refine_copies(struct collection *collection)
{
    /* It makes no difference to a local that is only ever written whole. */
    GPtrArray *accesses = collection->accesses;
    uint32_t deepest_write =
        collection->object->root->storage == STORAGE_LOCAL && !collection->original ? 0 : UINT32_MAX;
    FOR_EACH(const struct access *, access, accesses)
        deepest_write =
            access->kinds & EFFECTS_THAT_REPLACE ? MAX(deepest_write, access->place->depth) : deepest_write;
    for (guint i = accesses->len; i-- > 0;) {
        const struct access *access = accesses->pdata[i];
        const struct step *load = access->step;
        const struct type *type = access->place->type;
        bool is_copy = load->kind == STEP_LOAD && load->user && access->place == load->place &&
                       (type->kind == TYPE_RECORD || type->is_stand_in) && !type->is_class &&
                       !type->is_union && collection->graph->program->unit->language != LANGUAGE_SAFEC;
        g_autoptr(GPtrArray) parts =
            is_copy && access->place->depth < deepest_write ? parts_copied(collection, load) : NULL;
        if (!parts)
            continue;
        g_ptr_array_remove_index(accesses, i);
        FOR_EACH(const struct place *, part, parts)
            collect_access(collection, load, part, EFFECT_READ);
    }
}
