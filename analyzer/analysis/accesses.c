/* Finds the steps that read or write an object: by its name, through pointers and lambdas, or in callees. */
#include "analysis/bounds.h"
#include "analysis/collection.h"
#include "analysis/liveness.h"
#include "base/each.h"

bool belongs(const struct collection *collection, const struct place *place)
{
    const struct place *object = collection->object;
    if (!place || place->root != object->root || place->indirections != object->indirections)
        return false;
    while (place->depth > object->depth)
        place = place->parent;
    return place->kind == object->kind;
}

const struct place *any_element(const struct collection *collection, const struct place *element)
{
    return place_shifted(collection->graph->places, element, ANY_OFFSET);
}

static bool is_byte(const struct place *place)
{
    return place->kind == PLACE_ELEMENT && place->type->kind == TYPE_SCALAR && place->type->size == 1;
}

/* A union that is used through only one of its members is as good as a struct. */
static bool is_punned(struct collection *collection, const struct place *member)
{
    const char *view = g_hash_table_lookup(collection->views, member->parent);
    const char *name = member->name && (!view || g_str_equal(view, member->name)) ? member->name : "";
    collection->has_new_pun |= view && *view && !*name;
    g_hash_table_insert(collection->views, (void *)member->parent, (void *)name);
    return !*name;
}

/*
 * A place is cut off at an unknown index, where a struct is laid over an array of numbers, and at a punned
 * union, unless it is one of that union's bytes.
 */
static const struct place *tracked_part(struct collection *collection, const struct place *place)
{
    const struct place *part = place;
    for (const struct place *inner = NULL; belongs(collection, place); inner = place, place = place->parent) {
        bool is_cut = inner && place->type->is_union && is_punned(collection, inner) &&
                      !(is_byte(part) && part->depth == place->depth + 2);
        if (place->offset == ANY_OFFSET || is_cut)
            part = place;
        else if (place->kind == PLACE_ELEMENT && place->type->kind == TYPE_SCALAR && part != place)
            part = any_element(collection, place);
    }
    return part;
}

struct access *collect_access(struct collection *collection, const struct step *step,
                              const struct place *place, effect_set kinds)
{
    struct access *access = ARENA_NEW(collection->graph->arena, struct access);
    *access = (struct access){.step = step,
                              .site = step,
                              .place = tracked_part(collection, place),
                              .kinds = kinds,
                              .offsets = any_value,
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
            collect_access(collection, step,
                           place_is_indexed(target) ? any_element(collection, target) : target,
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
        struct access *access = collect_access(collection, effect->step, effect->place, effect->kinds);
        access->is_certain = effect->clause->is_certain;
        access->holder = effect->holder;
        access->position = effect->clause->value;
        access->pointer = is_direct ? NULL : argument;
        access->unwritten_results = effect->clause->result;
        const struct place *target = argument ? argument->target : NULL;
        if (target && target->offset > 0 && access->place == any_element(collection, target))
            access->offsets.low = target->offset;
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
        collect_access(collection, call,
                       place_transplant(collection->graph->places, cell->place, inner, object), kinds);
    }
}

static void add_holder(struct collection *collection, const struct place *holder)
{
    if (holder && !belongs(collection, holder) && !g_ptr_array_find(collection->holders, holder, NULL))
        g_ptr_array_add(collection->holders, (void *)holder);
}

/* After `writer_init(&writer, &count)`, what is given the writer may write the count. */
static void add_keepers(struct collection *collection, const struct step *call, uint32_t index)
{
    if (call->special_member && !is_const_argument(call, index))
        add_holder(collection, place_of_result(call));
    if (call->model || !collection->object->is_in_frame ||
        !first_with(argument_effects(call, TOPIC_ACCESS, index), EFFECT_CLOBBER))
        return;
    const GPtrArray *effects = argument_effects(call, TOPIC_ESCAPE, index);
    FOR_EACH(const struct effect *, effect, effects) {
        if (effect->kinds & EFFECT_KEEP)
            add_holder(collection, is_kept_in_result(effect) ? place_of_result(call) : effect->holder);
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
        add_keepers(collection, step, index);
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
    if (is_followed || add_escapes(collection, store, store->value))
        add_holder(collection, place);
}

static void collect_step(struct collection *collection, const struct step *step)
{
    static const effect_set kinds[STEP_SUSPEND + 1] = {[STEP_DECLARE] = EFFECT_CLOBBER,
                                                       [STEP_LOAD] = EFFECT_READ,
                                                       [STEP_STORE] = EFFECT_WRITE,
                                                       [STEP_POLL] = EFFECT_READ | EFFECT_WRITE};
    const struct place *place = step->place;
    if (belongs(collection, place)) {
        struct access *access =
            collect_access(collection, step, accessed_place(collection, step), kinds[step->kind]);
        access->is_certain = step->kind == STEP_STORE;
        if (step->value && step->value->operation == OPERATION_SUBTRACT &&
            (step->value->operands[1]->type->kind == TYPE_POINTER ||
             step->value->operands[1]->type->is_stand_in))
            access->holder = step->value->operands[1]->place;
        note_cursor(access, step->address);
        access->offsets = offsets_reached(step, access->place);
    }
    if (step->kind == STEP_CALL && step->value && belongs(collection, function_called_by(step)))
        collect_access(collection, step, function_called_by(step), EFFECT_READ);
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
        collect_access(collection, step, place_rebase(places, step->place, target),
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
                collect_access(collection, step,
                               place_is_indexed(object) ? any_element(collection, object) : object,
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
                collect_access(collection, step, collection->object, EFFECT_CLOBBER);
        }
    }
}

/* Whether each lap sets the index back, and so writes the same elements again. */
static bool restarts_index(const struct loop *loop, const struct step *write)
{
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    add_loads(write->address, loads);
    for (uint32_t i = loop->head->index; loads->len > 0 && i < write->index; i++) {
        const struct step *step = write->graph->steps->pdata[i];
        for (guint k = loads->len; step->kind == STEP_STORE && is_constant(step->value, NULL) && k-- > 0;) {
            if (((const struct value *)loads->pdata[k])->place == step->place)
                g_ptr_array_remove_index_fast(loads, k);
        }
        if (loads->len == 0)
            return true;
    }
    return false;
}

/* A loop that writes an array's elements has written the array, even on the path that skips the loop. */
static void collect_filling_loops(struct collection *collection)
{
    for (guint i = 0, count = collection->accesses->len; i < count; i++) {
        const struct access *access = collection->accesses->pdata[i];
        if (!(access->kinds & EFFECTS_THAT_REPLACE) || (access->kinds & EFFECT_READ) ||
            access->place->is_exact)
            continue;
        for (const struct loop *loop = access->step->loop;
             loop && !loop->suspends && !restarts_index(loop, access->step); loop = loop->outer) {
            if (!loop->end->is_reachable)
                continue;
            struct access *filling =
                collect_access(collection, loop->end, access->place, access->kinds & EFFECTS_THAT_REPLACE);
            filling->site = access->step;
            filling->offsets = access->step->address ? access->offsets : any_value;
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
                    collect_access(collection, call, collection->object,
                                   call->model && effects->len > 0
                                       ? ((const struct effect *)effects->pdata[0])->kinds
                                       : EFFECT_USE);
            }
        }
    }
}

void collect_accesses(struct collection *collection)
{
    struct graph *graph = collection->graph;
    const struct place *object = collection->object;
    const GPtrArray *steps = steps_of_root(graph, object->root);
    FOR_EACH(const struct step *, step, steps)
        collect_step(collection, step);
    for (guint i = 0; object->root->storage == STORAGE_GLOBAL && i < graph->steps->len; i++) {
        const struct step *step = graph->steps->pdata[i];
        if (step->kind == STEP_CALL && step->is_reachable)
            add_effects(collection, global_effects(step, object->root), NULL);
    }
    if (object == target_of_parameter(graph, graph->function->parameter_count))
        collect_argument_lists(collection);
    collect_holders(collection);
    if (collection->is_with_lambda)
        collect_function_objects(collection);
    refine_copies(collection);
    collect_filling_loops(collection);
}
