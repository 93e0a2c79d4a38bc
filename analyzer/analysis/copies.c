/* A copy of a struct reads only the members that are then read from the copy, wherever that goes. */
#include "analysis/collection.h"
#include "analysis/liveness.h"
#include "analysis/unit_search.h"
#include "analysis/uses.h"
#include "base/each.h"

/* Structs may be copied to and fro, so what is needed of each grows round by round until nothing changes. */
struct copies {
    GHashTable *needs; /* the load or call that gives a struct -> the paths of its parts that are needed */
    GHashTable *seen;  /* in this round */
    bool has_grown;
};

static const char whole_struct[] = "$1";

static const GPtrArray *needs_of(struct copies *copies, const struct step *source);

static bool is_needed(struct liveness *liveness, guint number, const struct cell *cell,
                      const struct step *from)
{
    FOR_EACH(const struct access *, access, cell->accesses) {
        if ((access->kinds & EFFECT_CLOBBER) && access->step->kind != STEP_DECLARE &&
            !access->is_to_neighbour)
            return true;
    }
    return is_live_before(liveness, number, from);
}

static void add_overlap(GPtrArray *paths, const struct graph *graph, const struct place *part,
                        const struct place *copy)
{
    if (places_overlap(part, copy))
        g_ptr_array_add(
            paths, (void *)(place_is_part_of(part, copy) ? path_in_copy(graph, part, copy) : whole_struct));
}

void add_needed_parts(GPtrArray *paths, const struct place *copy, const struct step *from,
                      struct copies *copies)
{
    struct graph *graph = from->graph;
    const GPtrArray *cells = collect_cells(graph, place_of_variable(graph->places, copy->root), copies);
    g_autoptr(Liveness) liveness = liveness_new(graph, cells, NEEDED_BY_USES);
    FOR_EACH(const struct cell *, cell, cells) {
        if (is_needed(liveness, cell_at, cell, from))
            add_overlap(paths, graph, cell->place, copy);
    }
}

/* The unit shows every use of a static. One that nothing reads is there for a debugger. */
static bool add_parts_of_static(GPtrArray *paths, struct graph *graph, const struct place *copy)
{
    const struct variable *variable = copy->root;
    g_autoptr(GPtrArray) uses =
        (variable->file || variable->is_invalid) && copy->indirections == 0 && !variable->type->is_volatile
            ? uses_of_variable(graph->program, graph->function, variable)
            : NULL;
    for (guint i = 0; uses && i < uses->len; i++) {
        const struct node *node = ((const struct use *)uses->pdata[i])->node;
        const struct node *object = node->kind == NODE_VARIABLE ? selected_object(node) : NULL;
        if (object && (!is_assigned(object) || object->parent->operation != OPERATION_NONE))
            add_overlap(paths, graph, place_of(graph->places, is_lent(object) ? node : object), copy);
    }
    return paths->len > 0;
}

/* The next step that uses the place, if nothing that comes between can branch or call. */
static const struct step *next_use(const struct step *step, const struct place *place)
{
    do
        step = step->edges && !step->edges->next && step->edges->to->index > step->index ? step->edges->to
                                                                                         : NULL;
    while (step &&
           (step->kind == STEP_LOAD || (step->kind == STEP_STORE && !place_depends_on(place, step->place))) &&
           !places_overlap(step->place, place));
    return step;
}

/* Other code may read any member of lasting memory, but for those that are overwritten at once. */
static bool add_parts_left(GPtrArray *paths, const struct step *store)
{
    const struct graph *graph = store->graph;
    const struct record *record = unit_record(graph->program->unit, store->place->type->name);
    if (!record || store->place->type->is_stand_in) {
        const struct step *next = next_use(store, store->place);
        return next && next->kind == STEP_STORE && next->place && next->place->parent == store->place;
    }
    FOR_EACH(const struct field *, field, record->fields) {
        const struct place *member =
            place_child(graph->places, store->place, PLACE_MEMBER, field->name, 0, field->type);
        const struct step *next = next_use(store, member);
        if (!next || next->kind != STEP_STORE || next->place != member)
            add_overlap(paths, graph, member, store->place);
    }
    return paths->len < record->fields->len;
}

static bool add_parts_returned(GPtrArray *paths, struct copies *copies, const struct graph *graph)
{
    g_autoptr(GPtrArray) uses = uses_of_function(graph->program, graph->function);
    for (guint i = 0; uses && i < uses->len; i++) {
        const struct use *use = uses->pdata[i];
        const struct step *call =
            use->node->kind == NODE_CALL ? step_at(flow_of(use->program, use->function), use->node) : NULL;
        if (!call)
            return false;
        g_ptr_array_extend(paths, (GPtrArray *)needs_of(copies, call), NULL, NULL);
    }
    return uses && uses->len > 0;
}

/* What the callee does with its copy of an argument. */
static const struct summary *summary_of_copy(const struct step *call, uint32_t index)
{
    if (!call || !call->callee || call->model || index >= call->callee->parameter_count)
        return NULL;
    g_autofree char *subject = g_strdup_printf("#%u", index + 1);
    return callee_summary(call, (struct question){TOPIC_ACCESS, subject, NULL});
}

static uint32_t index_as_argument(const struct step *source)
{
    for (uint32_t i = 0; source->user && i < source->user->argument_count; i++) {
        if (source->user->arguments[i]->step == source)
            return i;
    }
    return NO_ARGUMENT;
}

bool takes_in_first_poll(const struct step *call, uint32_t index)
{
    const struct summary *summary = summary_of_copy(call, index);
    return summary && (summary->kinds & (EFFECT_RESUMES | EFFECT_REREAD)) == EFFECT_RESUMES;
}

bool is_only_for_first_poll(const struct step *load)
{
    return load->kind == STEP_LOAD && takes_in_first_poll(load->user, index_as_argument(load));
}

static bool add_parts_passed(GPtrArray *paths, const struct step *source)
{
    const struct summary *summary = summary_of_copy(source->user, index_as_argument(source));
    for (guint i = 0; summary && i < summary->clauses->len; i++) {
        const struct clause *clause = summary->clauses->pdata[i];
        if (clause->kinds & EFFECT_READ)
            g_ptr_array_add(paths, (void *)clause->object);
    }
    return summary;
}

/* False if any part may be needed. */
static bool add_parts_used(GPtrArray *paths, struct copies *copies, const struct step *source)
{
    const struct step *user = source->user;
    const struct place *copy = place_of_result(source);
    if (source->kind == STEP_CALL && source->node->parent->kind == NODE_MEMBER && !source->result->is_union) {
        g_ptr_array_add(paths, (void *)arena_printf(source->graph->arena, "%s.%s", whole_struct,
                                                    source->node->parent->name));
        return true;
    }
    if (!user)
        return source->is_statement;
    if (user->kind == STEP_RETURN)
        return user->value->step == source && add_parts_returned(paths, copies, source->graph);
    if (!copy || !copy->is_exact || !user->edges)
        return add_parts_passed(paths, source);
    if (!copy->is_in_frame)
        return add_parts_of_static(paths, source->graph, copy) || add_parts_left(paths, user);
    add_needed_parts(paths, copy, user->edges->to, copies);
    return true;
}

static const GPtrArray *needs_of(struct copies *copies, const struct step *source)
{
    GPtrArray *needs = g_hash_table_lookup(copies->needs, source);
    if (!needs)
        g_hash_table_insert(copies->needs, (void *)source, needs = g_ptr_array_new());
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    if (g_hash_table_add(copies->seen, (void *)source) && !add_parts_used(paths, copies, source))
        g_ptr_array_add(paths, (void *)whole_struct);
    FOR_EACH(char *, path, paths) {
        if (g_ptr_array_find_with_equal_func(needs, path, g_str_equal, NULL))
            continue;
        g_ptr_array_add(needs, path);
        copies->has_grown = true;
    }
    return needs;
}

static void refine_copy(struct collection *collection, guint number, struct copies *copies)
{
    const struct step *load = ((const struct access *)collection->accesses->pdata[number])->step;
    const GPtrArray *needs = needs_of(copies, load);
    while (!collection->copies && copies->has_grown) {
        copies->has_grown = false;
        g_hash_table_remove_all(copies->seen);
        needs_of(copies, load);
    }
    if (g_ptr_array_find_with_equal_func((GPtrArray *)needs, whole_struct, g_str_equal, NULL))
        return;
    g_ptr_array_remove_index(collection->accesses, number);
    FOR_EACH(const char *, path, needs)
        collect_access(collection, load, place_in_copy(load, path), EFFECT_READ);
}

void refine_copies(struct collection *collection)
{
    /* It makes no difference to a local that is only ever written whole. */
    GPtrArray *accesses = collection->accesses;
    uint32_t deepest_write =
        collection->object->root->storage == STORAGE_LOCAL && !collection->copies ? 0 : UINT32_MAX;
    FOR_EACH(const struct access *, access, accesses)
        deepest_write =
            access->kinds & EFFECTS_THAT_REPLACE ? MAX(deepest_write, access->place->depth) : deepest_write;
    g_autoptr(GHashTable) needs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    struct copies first = {needs, seen, false};
    for (guint i = accesses->len; i-- > 0;) {
        const struct access *access = accesses->pdata[i];
        const struct step *load = access->step;
        const struct type *type = access->place->type;
        bool is_copy = load->kind == STEP_LOAD && load->user && access->place == load->place &&
                       (type->kind == TYPE_RECORD || type->is_stand_in) && !type->is_class &&
                       !type->is_union && collection->graph->program->unit->language != LANGUAGE_SAFEC;
        if (is_copy && access->place->depth < deepest_write)
            refine_copy(collection, i, collection->copies ? collection->copies : &first);
    }
}
