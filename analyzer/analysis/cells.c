#include "analysis/cells.h"

#include "analysis/liveness.h"
#include "base/each.h"

struct collection {
    struct graph *graph;
    const struct place *object;
    GPtrArray *accesses;
    GPtrArray *holders;                /* where the object's address was stored */
    bool is_with_lambda;               /* one that refers to it has been copied or captured */
    const struct collection *original; /* of which the object is a copy, or NULL */
};

static GPtrArray *collect_cells(struct graph *graph, const struct place *object,
                                const struct collection *original);

static bool belongs(const struct collection *collection, const struct place *place)
{
    const struct place *object = collection->object;
    if (!place || place->root != object->root || place->indirections != object->indirections)
        return false;
    while (place->depth > object->depth)
        place = place->parent;
    return place->kind == object->kind;
}

static const struct place *any_element(const struct collection *collection, const struct place *element)
{
    return place_shifted(collection->graph->places, element, ANY_OFFSET);
}

static bool is_byte(const struct place *place)
{
    return place->kind == PLACE_ELEMENT && place->type->kind == TYPE_SCALAR && place->type->size == 1;
}

/*
 * A place is cut off at an unknown index, where a struct is laid over an array of numbers, and at a union,
 * unless it is one of that union's bytes.
 */
static const struct place *tracked_part(const struct collection *collection, const struct place *place)
{
    const struct place *part = place;
    for (; belongs(collection, place); place = place->parent) {
        bool is_taken_bytewise = is_byte(part) && part->depth == place->depth + 2;
        if (place->offset == ANY_OFFSET || (place->type->is_union && !is_taken_bytewise))
            part = place;
        else if (place->kind == PLACE_ELEMENT && place->type->kind == TYPE_SCALAR && part != place)
            part = any_element(collection, place);
    }
    return part;
}

static struct access *add(struct collection *collection, const struct step *step, const struct place *place,
                          effect_set kinds)
{
    struct access *access = ARENA_NEW(collection->graph->arena, struct access);
    *access = (struct access){.step = step,
                              .site = step,
                              .place = tracked_part(collection, place),
                              .kinds = kinds,
                              .first = INT64_MIN,
                              .unwritten_results = any_value};
    g_ptr_array_add(collection->accesses, access);
    return access;
}

static bool is_moved_on(struct graph *graph, const struct place *place)
{
    const GPtrArray *steps = steps_of_root(graph, place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind == STEP_STORE && step->place == place && !is_constant(step->value, NULL))
            return true;
    }
    return false;
}

/* An index that outlasts a poll shows that the array is filled over several. */
static void note_cursor(struct access *access, const struct value *address)
{
    if (access->place->is_exact || !(access->kinds & EFFECTS_THAT_REPLACE))
        return;
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    add_loads(address, loads);
    FOR_EACH(const struct value *, load, loads) {
        if (!load->place->is_in_frame && load->type->kind == TYPE_SCALAR &&
            is_moved_on(access->step->graph, load->place)) {
            access->cursor = load->place;
            access->kinds |= EFFECT_PARTLY;
        }
    }
}

static bool add_escapes(struct collection *collection, const struct step *step, const struct value *value)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    add_targets(value, targets);
    guint before = collection->accesses->len;
    FOR_EACH(const struct place *, target, targets) {
        if (belongs(collection, target))
            add(collection, step, place_is_indexed(target) ? any_element(collection, target) : target,
                EFFECT_CLOBBER);
    }
    return collection->accesses->len > before;
}

static void add_effects(struct collection *collection, const GPtrArray *effects, const struct value *argument)
{
    bool is_direct = !argument || belongs(collection, argument->target);
    FOR_EACH(const struct effect *, effect, effects) {
        if (!belongs(collection, effect->place))
            continue;
        struct access *access = add(collection, effect->step, effect->place, effect->kinds);
        access->is_certain = effect->clause->is_certain;
        access->holder = effect->holder;
        access->position = effect->clause->value;
        access->pointer = is_direct ? NULL : argument;
        access->unwritten_results = effect->clause->result;
        const struct place *target = argument ? argument->target : NULL;
        if (target && target->offset > 0 && access->place == any_element(collection, target))
            access->first = target->offset;
        note_cursor(access, argument);
    }
}

/* `*(uint32_t *)bytes` is more than the first byte. */
static const struct place *accessed_place(const struct collection *collection, const struct step *step)
{
    const struct place *place = step->place;
    const struct type *type = step->address ? step->address->type->target : NULL;
    const struct type *element = place_is_indexed(place) ? place->parent->type->target : NULL;
    bool is_wider = type && element && element->kind == TYPE_SCALAR &&
                    (type->kind != TYPE_SCALAR || type->size > element->size);
    return is_wider ? any_element(collection, place) : place;
}

static bool is_choice_of_places(const struct value *pointer)
{
    if (pointer && pointer->kind == VALUE_CHOICE)
        return is_choice_of_places(pointer->operands[1]) && is_choice_of_places(pointer->operands[2]);
    return is_constant(pointer, NULL) || (pointer && pointer->kind == VALUE_ADDRESS && pointer->target);
}

/* A local pointer that is only ever set to addresses, and whose value is stored nowhere else. */
static bool is_chosen_pointer(const struct collection *collection, const struct place *pointer)
{
    if (!collection->object->is_in_frame || pointer->depth > 0 || pointer->root->storage != STORAGE_LOCAL ||
        pointer->type->kind != TYPE_POINTER)
        return false;
    const GPtrArray *steps = steps_of_root(collection->graph, pointer->root);
    FOR_EACH(const struct step *, step, steps) {
        bool is_passed_on = step->kind == STEP_STORE && (!step->place || step->place->root != pointer->root);
        if (is_passed_on || (may_overwrite(step, pointer) && !is_choice_of_places(step->value)))
            return false;
    }
    return true;
}

static bool captures(const struct collection *collection, const struct node *closure)
{
    for (uint32_t i = 0; closure && i + 1 < closure->count; i++) {
        if (place_pointed_to(collection->graph->places, closure->children[i]) == collection->object)
            return has_readable_body(closure->function);
    }
    return false;
}

/* What the lambda's body does to the variable, the call that is given it may do. */
static void add_captured_accesses(struct collection *collection, const struct step *call,
                                  const struct node *closure)
{
    const struct place *object = collection->object;
    struct graph *body = graph_of(collection->graph->program, closure->function);
    const struct place *inner = place_of_variable(body->places, object->root);
    const GPtrArray *cells = cells_of(body, inner);
    g_autoptr(Liveness) liveness = liveness_new(body, cells, NEEDED_BY_READS);
    FOR_EACH(const struct cell *, cell, cells) {
        effect_set kinds = is_live_before(liveness, cell_at, body->entry) ? EFFECT_READ : 0;
        FOR_EACH(const struct access *, access, cell->accesses)
            kinds |= access->is_to_neighbour ? 0 : access->kinds & EFFECTS_THAT_REPLACE;
        /* A lambda that is run for each element may tell by a flag that it has no old value to look at. */
        const struct step *first = ((const struct access *)cell->accesses->pdata[0])->step;
        for (uint32_t i = 0; (kinds & EFFECTS_THAT_REPLACE) && i < first->index; i++)
            kinds &= ((const struct step *)body->steps->pdata[i])->kind == STEP_BRANCH ? ~EFFECT_READ : kinds;
        add(collection, call, place_transplant(collection->graph->places, cell->place, inner, object), kinds);
    }
}

static void collect_argument(struct collection *collection, const struct step *step, uint32_t index)
{
    const struct value *argument = step->arguments[index];
    const struct node *closure = closure_of(argument);
    bool is_known = belongs(collection, argument->target);
    g_autoptr(GPtrArray) choices = NULL;
    if (captures(collection, closure) && step->callee && !step_has_model(step, EFFECT_WRITE)) {
        add_captured_accesses(collection, step, closure);
        is_known = true;
    } else if (captures(collection, closure)) {
        collection->is_with_lambda = true;
    }
    if (belongs(collection, argument->target)) {
        add_effects(collection, argument_effects(step, TOPIC_ACCESS, index), argument);
    } else if (argument->kind == VALUE_CHOICE && collection->object->is_in_frame &&
               is_choice_of_places(argument)) {
        add_targets(argument, choices = g_ptr_array_new());
        FOR_EACH(const struct place *, target, choices) {
            if (belongs(collection, target))
                add_effects(collection, accesses_if_given(step, index, target), argument);
        }
        is_known = true;
    }
    /* A store through the call's result may land in what the call was given. */
    if (!is_known || (step->user && step->user->kind == STEP_STORE && !step->user->place))
        add_escapes(collection, step, argument);
}

static void collect_stored_address(struct collection *collection, const struct step *store)
{
    const struct place *place = store->place;
    bool is_variable = place && place->kind == PLACE_VARIABLE;
    if (is_variable &&
        (is_alias(collection->graph->places, place->root) || place == collection->object->parent))
        return;
    bool is_followed =
        is_variable && !belongs(collection, place) &&
        (is_chosen_pointer(collection, place) || (store->is_declaration && closure_of(store->value)));
    if ((is_followed || add_escapes(collection, store, store->value)) && place &&
        !belongs(collection, place) && !g_ptr_array_find(collection->holders, place, NULL))
        g_ptr_array_add(collection->holders, (void *)place);
}

static void collect_step(struct collection *collection, const struct step *step)
{
    static const effect_set kinds[STEP_SUSPEND + 1] = {[STEP_DECLARE] = EFFECT_CLOBBER,
                                                       [STEP_LOAD] = EFFECT_READ,
                                                       [STEP_STORE] = EFFECT_WRITE,
                                                       [STEP_POLL] = EFFECT_READ | EFFECT_WRITE};
    const struct place *place = step->place;
    if (belongs(collection, place)) {
        struct access *access = add(collection, step, accessed_place(collection, step), kinds[step->kind]);
        access->is_certain = step->kind == STEP_STORE;
        if (step->value && step->value->operation == OPERATION_SUBTRACT &&
            step->value->operands[1]->type->kind == TYPE_POINTER)
            access->holder = step->value->operands[1]->place;
        note_cursor(access, step->address);
    }
    if (step->kind == STEP_CALL && step->value && belongs(collection, function_called_by(step)))
        add(collection, step, function_called_by(step), EFFECT_READ);
    for (uint32_t i = 0; i < step->argument_count; i++)
        collect_argument(collection, step, i);
    if (step->kind == STEP_STORE && step->value)
        collect_stored_address(collection, step);
}

static bool may_write_through(const struct step *step, const struct place *holder)
{
    if (step->kind == STEP_STORE)
        return place_depends_on(step->place, holder) && step->place->indirections > holder->indirections;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (place_depends_on(argument_target(step, i), holder) ||
            place_depends_on(holder, argument_target(step, i)))
            return true;
    }
    return false;
}

static void add_access_through(struct collection *collection, const struct step *step,
                               const struct place *pointer, const struct place *target)
{
    struct places *places = collection->graph->places;
    if (step->address && step->place && step->place->root == pointer->root && step->place->indirections == 1)
        add(collection, step, place_rebase(places, step->place, target),
            step->kind == STEP_STORE ? EFFECT_WRITE : EFFECT_READ)
            ->pointer = step->address;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        const struct place *given = argument_target(step, i);
        if (given && given->root == pointer->root && given->indirections == 1)
            add_effects(collection, accesses_if_given(step, i, place_rebase(places, given, target)),
                        step->arguments[i]);
    }
}

static void collect_chosen_pointer(struct collection *collection, const struct place *pointer)
{
    const GPtrArray *steps = steps_of_root(collection->graph, pointer->root);
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    unsigned stores_in_body = 0;
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind != STEP_STORE || step->place != pointer || is_constant(step->value, NULL))
            continue;
        add_targets(step->value, targets);
        stores_in_body += !step->is_in_prologue;
    }
    guint first = collection->accesses->len;
    FOR_EACH(const struct place *, target, targets) {
        for (guint i = 0; belongs(collection, target) && i < steps->len; i++)
            add_access_through(collection, steps->pdata[i], pointer, target);
    }
    /* If the pointer is set again and again, a write through it need not be meant for this variable. */
    for (guint i = first; stores_in_body > 1 && i < collection->accesses->len; i++) {
        struct access *access = collection->accesses->pdata[i];
        if (access->kinds & EFFECTS_THAT_REPLACE)
            access->kinds = (access->kinds & EFFECT_READ) | EFFECT_CLOBBER;
    }
}

/* Once its address is stored, the object may be written wherever the holder is used. */
static void collect_holders(struct collection *collection)
{
    const struct place *object = collection->object;
    FOR_EACH(const struct place *, holder, collection->holders) {
        if (is_chosen_pointer(collection, holder)) {
            collect_chosen_pointer(collection, holder);
            continue;
        }
        const GPtrArray *steps = steps_of_root(collection->graph, holder->root);
        FOR_EACH(const struct step *, step, steps) {
            const struct step *taker = step->kind == STEP_LOAD ? step->user : step;
            collection->is_with_lambda |= taker && taker->kind == STEP_STORE && taker->place != holder &&
                                          captures(collection, closure_of(&(struct value){.place = holder}));
            if (may_write_through(step, holder) &&
                !(step->callee && step->is_method && closure_of(step->arguments[0])))
                add(collection, step, place_is_indexed(object) ? any_element(collection, object) : object,
                    EFFECT_CLOBBER);
        }
    }
}

/* Any function object may be the copy of that lambda, or call it. */
static void collect_function_objects(struct collection *collection)
{
    FOR_EACH(const struct step *, step, collection->graph->steps) {
        for (uint32_t i = 0; step->is_reachable && i < step->argument_count; i++) {
            const struct node *closure = closure_of(step->arguments[i]);
            if (closure ? !captures(collection, closure)
                        : i == 0 && step->callee && step->callee->is_call_operator)
                add(collection, step, collection->object, EFFECT_CLOBBER);
        }
    }
}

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
    for (const struct collection *open = collection; copy && open; open = open->original)
        copy = open->object->root == copy->root ? NULL : copy;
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

/* Which members a copy needs makes no difference to a local that is only ever written whole. */
static void refine_copies(struct collection *collection)
{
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
                       type->kind == TYPE_RECORD && !type->is_class && !type->is_union &&
                       collection->graph->program->unit->language != LANGUAGE_SAFEC;
        g_autoptr(GPtrArray) parts =
            is_copy && access->place->depth < deepest_write ? parts_copied(collection, load) : NULL;
        if (!parts)
            continue;
        g_ptr_array_remove_index(accesses, i);
        FOR_EACH(const struct place *, part, parts)
            add(collection, load, part, EFFECT_READ);
    }
}

/* A loop that writes an array's elements has written the array, even on the path that skips the loop. */
static void collect_filling_loops(struct collection *collection)
{
    for (guint i = 0, count = collection->accesses->len; i < count; i++) {
        const struct access *access = collection->accesses->pdata[i];
        if (!(access->kinds & EFFECTS_THAT_REPLACE) || (access->kinds & EFFECT_READ) ||
            access->place->is_exact)
            continue;
        for (const struct loop *loop = access->step->loop; loop && !loop->suspends; loop = loop->outer) {
            if (loop->end->is_reachable)
                add(collection, loop->end, access->place, access->kinds & EFFECTS_THAT_REPLACE)->site =
                    access->step;
        }
    }
}

/* In a function that takes a list of extra arguments, what is done to the list is done to them. */
static void collect_argument_lists(struct collection *collection)
{
    struct graph *graph = collection->graph;
    FOR_EACH(const struct step *, start, graph->steps) {
        const struct place *list = step_has_model(start, EFFECT_VA_START) ? argument_target(start, 0) : NULL;
        list = list || !step_has_model(start, EFFECT_VA_START) || start->argument_count == 0
                   ? list
                   : start->arguments[0]->place;
        const GPtrArray *steps = list ? steps_of_root(graph, list->root) : NULL;
        for (guint i = 0; steps && i < steps->len; i++) {
            const struct step *step = steps->pdata[i];
            const struct step *call = step->kind == STEP_LOAD ? step->user : step;
            for (uint32_t k = 1; call && call != start && k < call->argument_count; k++) {
                const struct value *argument = call->arguments[k];
                const GPtrArray *effects = argument->step == step || places_overlap(argument->target, list)
                                               ? argument_effects(call, TOPIC_ACCESS, k)
                                               : NULL;
                if (effects)
                    add(collection, call, collection->object,
                        call->model && effects->len > 0 ? ((const struct effect *)effects->pdata[0])->kinds
                                                        : EFFECT_USE);
            }
        }
    }
}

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
        if (offset == ANY_OFFSET || offset >= access->first)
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
    if (access->first > 0 && (access->kinds & EFFECT_WRITE))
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

static GPtrArray *collect_cells(struct graph *graph, const struct place *object,
                                const struct collection *original)
{
    g_autoptr(GPtrArray) accesses = g_ptr_array_new();
    g_autoptr(GPtrArray) holders = g_ptr_array_new();
    struct collection collection = {graph, object, accesses, holders, false, original};
    const GPtrArray *steps = steps_of_root(graph, object->root);
    FOR_EACH(const struct step *, step, steps)
        collect_step(&collection, step);
    for (guint i = 0; object->root->storage == STORAGE_GLOBAL && i < graph->steps->len; i++) {
        const struct step *step = graph->steps->pdata[i];
        if (step->kind == STEP_CALL && step->is_reachable)
            add_effects(&collection, global_effects(step, object->root), NULL);
    }
    if (object == target_of_parameter(graph, graph->function->parameter_count))
        collect_argument_lists(&collection);
    collect_holders(&collection);
    if (collection.is_with_lambda)
        collect_function_objects(&collection);
    refine_copies(&collection);
    collect_filling_loops(&collection);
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

bool suppose_unwritten(const struct access *call, struct path *path)
{
    const struct step *user = call->step->user;
    path->facts.call = call->step;
    path->facts.result = call->unwritten_results;
    return user && (user->kind == STEP_BRANCH || user->kind == STEP_RETURN ||
                    g_hash_table_contains(user->graph->tested, place_of_result(call->step)));
}
