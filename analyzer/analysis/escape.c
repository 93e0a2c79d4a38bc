#include "analysis/escape.h"

#include "analysis/handlers.h"
#include "base/each.h"

typedef struct tracer {
    struct graph *graph;
    const struct variable *parameter; /* NULL when tracing the frame's own memory */
    call_filter *filter;
    GHashTable *followed; /* the steps already looked at for this value */
    GHashTable *changes;  /* local -> see changes_of */
    struct escape found;
} Tracer;

static struct tracer tracer_of(struct graph *graph, const struct variable *parameter, call_filter *filter)
{
    return (struct tracer){graph,
                           parameter,
                           filter,
                           g_hash_table_new(NULL, NULL),
                           g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                           {0}};
}

static void tracer_clear(struct tracer *tracer)
{
    g_hash_table_unref(tracer->followed);
    g_hash_table_unref(tracer->changes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracer, tracer_clear)

static bool holds_address(struct tracer *tracer, const struct step *step, const struct value *value);

static bool found(struct tracer *tracer, const struct value *origin, const struct place *lent)
{
    tracer->found = (struct escape){.origin = origin, .lent = lent};
    return true;
}

/* `holder` is NULL for the call's result. */
static bool keeps_argument_in(const struct step *call, uint32_t argument, const struct place *holder)
{
    const GPtrArray *effects = argument_effects(call, TOPIC_ESCAPE, argument);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & (EFFECT_KEEP | EFFECT_LINK)) &&
            (holder ? places_overlap(effect->holder, holder) : is_kept_in_result(effect)))
            return true;
    }
    return false;
}

static bool call_passes_address(struct tracer *tracer, const struct step *call, const struct place *holder)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (!(holder && places_overlap(argument_target(call, i), holder)) &&
            holds_address(tracer, call, call->arguments[i]) && (!tracer->filter || tracer->filter(call)) &&
            keeps_argument_in(call, i, holder))
            return true;
    }
    return false;
}

static const GPtrArray *changes_of(struct tracer *tracer, const struct place *local)
{
    GPtrArray *changes = g_hash_table_lookup(tracer->changes, local);
    if (changes)
        return changes;
    g_hash_table_insert(tracer->changes, (void *)local, changes = g_ptr_array_new());
    const GPtrArray *steps = steps_of_root(tracer->graph, local->root);
    FOR_EACH(const struct step *, step, steps) {
        if (may_overwrite(step, local))
            g_ptr_array_add(changes, (void *)step);
    }
    return changes;
}

static bool change_stores_address(struct tracer *tracer, const struct step *step, const struct place *local)
{
    if (!g_hash_table_add(tracer->followed, (void *)step) || step->is_update)
        return false;
    return step->kind == STEP_STORE ? holds_address(tracer, step, step->value)
                                    : call_passes_address(tracer, step, local);
}

/* Looks back from the step for what gave a local its value. */
static bool local_holds_address(struct tracer *tracer, const struct step *start, const struct value *value,
                                const struct place *local)
{
    /* Most pointers are set once, and need no search. */
    const GPtrArray *changes = changes_of(tracer, local);
    if (changes->len == 0)
        return local->root == tracer->parameter && found(tracer, value, NULL);
    if (changes->len == 1 && ((const struct step *)changes->pdata[0])->is_declaration)
        return change_stores_address(tracer, changes->pdata[0], local);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)start);
    FOR_EACH(const struct step *, later, queue) {
        if (later == tracer->graph->entry && local->root == tracer->parameter)
            return found(tracer, value, NULL);
        FOR_EACH_INCOMING(edge, later) {
            const struct step *step = edge->from;
            if (!g_hash_table_add(seen, edge->from))
                continue;
            if (may_overwrite(step, local) && change_stores_address(tracer, step, local))
                return true;
            if (step->kind == STEP_LOAD || step->is_update || !place_is_part_of(local, step->place) ||
                !step->place->is_exact)
                g_ptr_array_add(queue, edge->from);
        }
    }
    return false;
}

static bool holds_address(struct tracer *tracer, const struct step *step, const struct value *value)
{
    if (!value || value->type->kind == TYPE_SCALAR)
        return false;
    bool is_made =
        value->kind == VALUE_RESULT && (step_has_model(value->step, EFFECT_ALLOCA) || value->type->region);
    if (!tracer->parameter && (value->kind == VALUE_UNNAMED || is_made))
        return found(tracer, value, NULL);
    if (value->kind == VALUE_RESULT)
        return call_passes_address(tracer, value->step, NULL);
    if (value->assigned && value->assigned->kind != VALUE_OPERATION)
        return holds_address(tracer, step, value->assigned);
    const struct place *target = value->target;
    if (target && target->is_in_frame)
        return !tracer->parameter && found(tracer, value, target);
    const struct place *local = target ? target : value->place;
    while (target && local->parent && local->indirections == target->indirections)
        local = local->parent;
    if (local)
        return local->is_in_frame &&
               (local->root->storage == STORAGE_LOCAL || local->root == tracer->parameter) &&
               local_holds_address(tracer, step, value, local);
    for (uint32_t i = value->kind == VALUE_CHOICE;
         value->kind != VALUE_LOAD && value->kind != VALUE_ADDRESS && i < value->count; i++) {
        if (holds_address(tracer, step, value->operands[i]))
            return true;
    }
    return false;
}

static bool trace(struct tracer *tracer, const struct step *step, const struct value *value)
{
    g_hash_table_remove_all(tracer->followed);
    return holds_address(tracer, step, value);
}

static void add_escape(struct tracer *tracer, GPtrArray *escapes, struct escape escape)
{
    const struct place *holder = escape.holder;
    if (holder && (holder->is_in_frame || (holder->root == tracer->parameter && holder->indirections == 1)))
        return;
    struct escape *kept = ARENA_NEW(tracer->graph->arena, struct escape);
    *kept = escape;
    kept->origin = tracer->found.origin;
    kept->lent = tracer->found.lent;
    g_ptr_array_add(escapes, kept);
}

/* Where a model says only that all arguments are kept, the first may be what keeps the others. */
static bool is_kept_in_first_argument(const struct effect *effect, uint32_t index)
{
    const struct step *call = effect->step;
    const struct place *first = argument_target(call, 0);
    if (!effect->clause->object || effect->clause->holder || effect->clause->witness)
        return false;
    return index > 0 ? first && first->is_in_frame &&
                           !(step_has_model(call, EFFECT_SPAWN) && first->type->kind != TYPE_RECORD)
                     : call->is_method && call->argument_count > 1;
}

/* As a timer's argument is, by the call that puts the timer on its list. */
static bool is_kept_in_linked_object(const struct effect *keeping)
{
    const struct step *call = keeping->step;
    for (uint32_t i = 0; keeping->holder && i < call->argument_count; i++) {
        const struct effect *linking = place_is_part_of(keeping->holder, argument_target(call, i))
                                           ? first_with(argument_effects(call, TOPIC_ESCAPE, i), EFFECT_LINK)
                                           : NULL;
        if (linking && linking->holder && linking->holder->root->storage == STORAGE_GLOBAL &&
            linking->holder->root != keeping->holder->root)
            return true;
    }
    return false;
}

static void trace_argument(struct tracer *tracer, GPtrArray *escapes, const struct step *call, uint32_t index)
{
    if (!trace(tracer, call, call->arguments[index]) || (tracer->filter && !tracer->filter(call)))
        return;
    const struct type *lent = call->arguments[index]->type->target;
    const GPtrArray *effects = argument_effects(call, TOPIC_ESCAPE, index);
    FOR_EACH(const struct effect *, effect, effects) {
        if (!(effect->kinds & (EFFECT_KEEP | EFFECT_LINK)) || is_kept_in_result(effect) ||
            is_kept_in_first_argument(effect, index) ||
            (effect->clause->holder && !effect->holder && !effect->clause->witness &&
             !(effect->kinds & EFFECT_LINK)))
            continue;
        /* A struct that is stored out of sight is taken to be on a list. Of a buffer that is not assumed. */
        bool is_linked = (effect->kinds & EFFECT_LINK) && effect->clause->is_certain;
        is_linked |= lent && lent->kind == TYPE_RECORD && ((effect->kinds & EFFECT_LINK) || !effect->holder);
        is_linked |= is_kept_in_linked_object(effect);
        add_escape(tracer, escapes,
                   (struct escape){.step = call,
                                   .holder = effect->holder,
                                   .is_linked = is_linked,
                                   .witness = effect->clause->witness});
    }
}

GPtrArray *find_escapes(struct graph *graph, const struct variable *parameter, call_filter *filter)
{
    g_auto(Tracer) tracer = tracer_of(graph, parameter, filter);
    GPtrArray *escapes = arena_list(graph->arena);
    FOR_EACH(const struct step *, step, graph->steps) {
        const struct place *place = step->place;
        const struct type *type = step->address ? step->address->type->target : NULL;
        bool is_too_small = type && type->kind == TYPE_SCALAR && type->size < sizeof(int32_t);
        bool stores =
            step->kind == STEP_STORE && !step->is_update && !(place && place->is_in_frame) && !is_too_small;
        if (!step->is_reachable)
            continue;
        if ((stores || (step->kind == STEP_RETURN && parameter)) && trace(&tracer, step, step->value))
            add_escape(
                &tracer, escapes,
                (struct escape){.step = step, .holder = place, .is_linked = stores && starts_transfer(step)});
        for (uint32_t i = 0; step->kind == STEP_CALL && i < step->argument_count; i++)
            trace_argument(&tracer, escapes, step, i);
    }
    return escapes;
}

bool stores_own_address(const struct step *step, struct escape *found_escape)
{
    g_auto(Tracer) tracer = tracer_of(step->graph, NULL, NULL);
    bool is_found = step->kind == STEP_STORE && !step->is_update && trace(&tracer, step, step->value);
    *found_escape = (struct escape){
        .step = step, .origin = tracer.found.origin, .lent = tracer.found.lent, .holder = step->place};
    return is_found;
}

static void add_passed_targets(const struct step *call, const struct place *holder, GPtrArray *targets)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (argument_target(call, i) && keeps_argument_in(call, i, holder))
            g_ptr_array_add(targets, (void *)argument_target(call, i));
    }
}

GPtrArray *targets_given_to(const struct step *step, const struct place *holder)
{
    GPtrArray *targets = g_ptr_array_new();
    if (step->kind == STEP_CALL)
        add_passed_targets(step, holder, targets);
    else if (step->value && step->value->kind == VALUE_RESULT)
        add_passed_targets(step->value->step, NULL, targets);
    else
        add_targets(step->value, targets);
    return targets;
}

static bool is_copy_of(const struct value *value, const struct place *holder)
{
    if (!value || value->kind == VALUE_RESULT || value->type->kind == TYPE_SCALAR)
        return false;
    if (places_overlap(value->place, holder) || (value->target && place_depends_on(value->target, holder) &&
                                                 value->target->indirections == holder->indirections + 1))
        return true;
    for (uint32_t i = value->kind == VALUE_CHOICE; value->kind >= VALUE_OPERATION && i < value->count; i++) {
        if (is_copy_of(value->operands[i], holder))
            return true;
    }
    return false;
}

static void add_copy(const struct escape *escape, const struct step *step, const struct place *holder,
                     GPtrArray *escapes)
{
    FOR_EACH(const struct escape *, known, escapes) {
        if (known->step == step)
            return;
    }
    if (!holder || holder->is_in_frame)
        return;
    struct escape *copy = ARENA_NEW(step->graph->arena, struct escape);
    *copy = (struct escape){.step = step, .origin = escape->origin, .lent = escape->lent, .holder = holder};
    g_ptr_array_add(escapes, copy);
}

void add_copies(const struct escape *escape, const struct step *step, GPtrArray *escapes)
{
    const struct place *holder = escape->holder;
    const struct value *value = step->kind == STEP_STORE && holder ? step->value : NULL;
    if (step->place && value && is_copy_of(value, holder))
        add_copy(escape, step,
                 place_is_part_of(holder, value->place)
                     ? place_transplant(step->graph->places, holder, value->place, step->place)
                     : step->place,
                 escapes);
    for (uint32_t i = 0; holder && step->kind == STEP_CALL && i < step->argument_count; i++) {
        const GPtrArray *effects =
            is_copy_of(step->arguments[i], holder) ? argument_effects(step, TOPIC_ESCAPE, i) : NULL;
        for (guint k = 0; effects && k < effects->len; k++) {
            const struct effect *effect = effects->pdata[k];
            bool is_returned = is_kept_in_result(effect) && step->user;
            add_copy(escape, is_returned ? step->user : step,
                     is_returned ? place_of_result(step) : effect->holder, escapes);
        }
    }
}

static bool unlinks(const struct step *call, const struct place *object)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (!places_overlap(argument_target(call, i), object))
            continue;
        /* What is absent may be the list, or the code that takes things off it. */
        if (call->kind == STEP_OPAQUE || (call->is_absent && !call->model) ||
            (call->callee && function_body(call->callee) && call->callee->has_stand_ins &&
             !first_with(argument_effects(call, TOPIC_ESCAPE, i), EFFECT_KEEP | EFFECT_LINK)))
            return true;
        if (first_with(argument_effects(call, TOPIC_ESCAPE, i), EFFECT_UNLINK))
            return true;
    }
    return false;
}

/* Of a table whose index is not known, another address goes into another element. Null goes into the same. */
static bool adds_to_table(const struct escape *escape, const struct step *step)
{
    const struct step *first = escape->step;
    if (!escape->holder || escape->holder->is_exact || !place_is_indexed(escape->holder) ||
        step->kind != first->kind)
        return false;
    if (step->kind == STEP_STORE)
        return step->place == first->place && step->value && step->value->kind == VALUE_ADDRESS;
    bool is_alike =
        step->callee && step->callee == first->callee && step->argument_count == first->argument_count;
    for (uint32_t i = 0; is_alike && i < step->argument_count; i++)
        is_alike = first->arguments[i]->kind != VALUE_ADDRESS || step->arguments[i]->kind == VALUE_ADDRESS;
    return is_alike;
}

/* A summary does not tell what is written behind a global pointer, so any callee that reads the pointer may.
 */
static bool may_write_behind_global(const struct step *call, const struct place *holder)
{
    if (!holder || holder->indirections == 0 || holder->root->storage != STORAGE_GLOBAL)
        return false;
    while (holder->indirections > 0)
        holder = holder->parent;
    return call_effects_on(call, holder) != 0;
}

bool ends_escape(const struct escape *escape, const struct step *step)
{
    const struct place *holder = escape->holder;
    /* A helper that spins may be done with a buffer, but a struct on a list has to be taken off it. */
    const struct place *object = escape->origin->target;
    bool is_buffer = escape->step->kind == STEP_STORE || (object && object->type->kind == TYPE_SCALAR);
    if (escape->is_linked && (is_buffer ? spins(step) : !holder && is_test_of_spin(step)))
        return true;
    if (adds_to_table(escape, step))
        return false;
    if (step->kind == STEP_STORE)
        return !step->is_update && place_depends_on(holder, step->place);
    if (step->kind != STEP_CALL && step->kind != STEP_OPAQUE)
        return false;
    if (holder && holder->indirections > 0 && find_freeing(step, holder, NULL))
        return true;
    if (escape->is_linked)
        return unlinks(step, object) ||
               (step != escape->step && holder && holder->depth > 0 && unlinks(step, holder));
    return step != escape->step &&
           ((call_effects_on(step, holder) & (step->kind == STEP_OPAQUE ? EFFECT_CLOBBER : EFFECT_WRITE)) ||
            may_write_behind_global(step, holder));
}

static enum verdict find_exit(struct path *path, void *data)
{
    struct escape *escape = data;
    const struct step *step = path->step;
    if (step != escape->step && ends_escape(escape, step))
        return END_PATH;
    /* What a function makes, fills and returns holds the address for the caller. */
    const struct place *result = step->kind == STEP_RETURN && step->value ? step->value->target : NULL;
    if (result && result->root->storage == STORAGE_LOCAL && place_is_part_of(escape->holder, result)) {
        escape->step = step;
        escape->holder = NULL;
        return END_WALK;
    }
    return step == step->graph->exit ? END_WALK : WALK_ON;
}

bool outlasts_function(struct escape *escape)
{
    return walk_after(escape->step, (struct walk){.visit = find_exit, .data = escape});
}
