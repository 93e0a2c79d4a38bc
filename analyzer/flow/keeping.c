#include "flow/keeping.h"

#include "base/each.h"
#include "flow/access.h"
#include "flow/summary.h"

enum { LONGEST_TRAIL = 32 };

struct tracer {
    struct program *program;
    const struct graph *graph;
    const struct variable *parameter; /* NULL when tracing the frame's own memory */
    GHashTable *followed;             /* the writes already looked at for this value */
    GHashTable *changes;              /* local -> see changes_of */
    unsigned depth;
    struct keeping found;
};

static bool holds_address(struct tracer *tracer, const struct step *step, const struct node *value);

static bool found(struct tracer *tracer, const struct node *origin, const struct place *lent)
{
    tracer->found = (struct keeping){.origin = origin, .lent = lent};
    return true;
}

static const struct place *holder_in_caller(const struct graph *graph, const struct node *call,
                                            const struct place *holder)
{
    const struct function *callee = call->function;
    for (uint32_t i = 0; holder && holder->depth > 0 && i < callee->parameter_count; i++) {
        if (callee->parameters[i] == holder->root)
            return place_rebase(graph->places, holder,
                                place_pointed_to(graph->places, call_argument(call, i)));
    }
    if (!holder || holder->root->storage != STORAGE_GLOBAL || holder->indirections > 0)
        return NULL;
    return place_of_variable(graph->places, holder->root);
}

static bool call_fills_with_address(struct tracer *tracer, const struct step *step, const struct place *place)
{
    for (uint32_t i = 0; i < call_argument_count(step->node); i++) {
        const struct node *argument = call_argument(step->node, i);
        const struct summary *summary =
            argument->type->kind == TYPE_SCALAR ? NULL : argument_summary(tracer->program, step->node, i);
        for (guint k = 0; summary && k < summary->keepings->len; k++) {
            const struct keeping *inner = summary->keepings->pdata[k];
            if (places_overlap(holder_in_caller(tracer->graph, step->node, inner->holder), place) &&
                holds_address(tracer, step, argument))
                return true;
        }
    }
    return false;
}

static bool is_given(const struct graph *graph, const struct step *call, const struct place *place)
{
    for (uint32_t i = 0; call->kind == STEP_CALL && i < call_argument_count(call->node); i++) {
        if (places_overlap(place_pointed_to(graph->places, call_argument(call->node, i)), place))
            return true;
    }
    return false;
}

/* The steps that may change a local. */
static const GPtrArray *changes_of(struct tracer *tracer, const struct place *local)
{
    GPtrArray *changes = g_hash_table_lookup(tracer->changes, local);
    if (changes)
        return changes;
    changes = g_ptr_array_new();
    g_hash_table_insert(tracer->changes, (void *)local, changes);
    const GPtrArray *steps = steps_of_root((struct graph *)tracer->graph, local->root);
    for (guint i = 0; steps && i < steps->len; i++) {
        const struct step *step = steps->pdata[i];
        if ((step->kind == STEP_WRITE && places_overlap(step->place, local)) ||
            is_given(tracer->graph, step, local))
            g_ptr_array_add(changes, (void *)step);
    }
    return changes;
}

static bool change_stores_address(struct tracer *tracer, const struct step *step, const struct place *local)
{
    if (!g_hash_table_add(tracer->followed, (void *)step))
        return false;
    return step->kind == STEP_CALL ? call_fills_with_address(tracer, step, local)
                                   : holds_address(tracer, step, stored_value(step));
}

/* Looks back from the step for the writes that gave a local its value. */
static bool local_holds_address(struct tracer *tracer, const struct step *start, const struct place *local)
{
    /* Most pointers are set once, and need no search. */
    const GPtrArray *changes = changes_of(tracer, local);
    if (changes->len == 0)
        return local->root == tracer->parameter && found(tracer, start->node, NULL);
    if (changes->len == 1 && ((const struct step *)changes->pdata[0])->node == local->root->declaration)
        return change_stores_address(tracer, changes->pdata[0], local);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)start);
    FOR_EACH(const struct step *, later, queue) {
        if (later == tracer->graph->entry && local->root == tracer->parameter)
            return found(tracer, start->node, NULL);
        FOR_EACH_INCOMING(edge, later) {
            const struct step *step = edge->from;
            if (!g_hash_table_add(seen, edge->from))
                continue;
            bool writes = step->kind != STEP_READ && places_overlap(step->place, local);
            if ((writes || is_given(tracer->graph, step, local)) &&
                change_stores_address(tracer, step, local))
                return true;
            bool replaces = writes && step->node->operation == OPERATION_NONE && step->place->is_exact &&
                            place_is_part_of(local, step->place);
            if (!replaces)
                g_ptr_array_add(queue, edge->from);
        }
    }
    return false;
}

static bool has_view_of(struct unit *unit, const struct type *result, const struct type *pointer,
                        bool may_fill)
{
    const struct record *record = result->kind == TYPE_RECORD ? unit_record(unit, result->name) : NULL;
    const struct type *lent = pointer->target;
    for (guint i = 0; record && lent && i < record->fields->len; i++) {
        const struct type *type = ((const struct field *)record->fields->pdata[i])->type;
        const struct type *viewed = type->kind == TYPE_ARRAY ? NULL : type->target;
        /* Text in a field that is not const is more often a copy, but a future keeps the buffer it fills. */
        bool may_be_copy = viewed && viewed->size == 1 && !viewed->is_const && type->kind == TYPE_POINTER &&
                           !(may_fill && record_field(record, "future"));
        if (viewed && !may_be_copy && viewed->kind == lent->kind && viewed->size == lent->size &&
            g_strcmp0(viewed->name, lent->name) == 0)
            return true;
    }
    return false;
}

static bool takes_writable(const struct function *callee, uint32_t index)
{
    const struct type *type =
        callee && index < callee->parameter_count ? callee->parameters[index]->type : NULL;
    return type && type->target && !type->target->is_const;
}

static bool returns_argument(struct program *program, const struct node *call, uint32_t index)
{
    const struct type *type = call_argument(call, index)->type;
    bool is_receiver = index == 0 && (call->flags & FLAG_METHOD);
    if (is_receiver && call_means(NULL, MEANS_POINTING_INTO, call))
        return true;
    const struct summary *summary = argument_summary(program, call, index);
    for (guint i = 0; summary && i < summary->keepings->len; i++) {
        if (((const struct keeping *)summary->keepings->pdata[i])->step->kind == STEP_RETURN)
            return true;
    }
    if (summary)
        return false;
    /* SafeC moves a future into the combinator that it is given to. */
    bool is_moved = program->unit->language == LANGUAGE_SAFEC && !type->target && !is_receiver;
    return is_moved || call_means(NULL, is_receiver ? MEANS_BORROWING_RECEIVER : MEANS_BORROWING, call) ||
           (index == 0 && call_means(NULL, MEANS_POINTING_INTO, call)) ||
           has_view_of(program->unit, call->type, type, takes_writable(call->function, index));
}

static bool result_holds_address(struct tracer *tracer, const struct step *step, const struct node *call)
{
    if (!tracer->parameter && (call_means(NULL, MEANS_STACK_MEMORY, call) || call->type->region))
        return found(tracer, call, NULL);
    for (uint32_t i = 0; i < call_argument_count(call); i++) {
        const struct node *argument = call_argument(call, i);
        if (argument->type->kind != TYPE_SCALAR && holds_address(tracer, step, argument) &&
            returns_argument(tracer->program, call, i))
            return true;
    }
    return false;
}

static bool is_unnamed_memory(const struct node *value)
{
    const struct node *object = value->kind == NODE_ADDRESS ? value->children[0] : value;
    return (value->kind == NODE_NEW && value->name) ||
           (object->kind == NODE_TEMPORARY && (object != value || value->type->kind == TYPE_ARRAY));
}

static bool children_hold_address(struct tracer *tracer, const struct step *step, const struct node *value)
{
    bool skips_first =
        value->kind == NODE_CONDITIONAL || value->kind == NODE_ASSIGN || value->operation == OPERATION_COMMA;
    for (uint32_t i = skips_first; i < value->count; i++) {
        if (holds_address(tracer, step, value->children[i]))
            return true;
    }
    return false;
}

static bool look_for_address(struct tracer *tracer, const struct step *step, const struct node *value)
{
    if (!tracer->parameter && is_unnamed_memory(value))
        return found(tracer, value, NULL);
    if (value->kind == NODE_CALL)
        return result_holds_address(tracer, step, value);
    const struct place *target = place_pointed_to(tracer->graph->places, value);
    if (target && target->is_in_frame)
        return !tracer->parameter && found(tracer, value, target);
    const struct place *local = target ? target : place_of(tracer->graph->places, value);
    while (target && local->parent && local->indirections == target->indirections)
        local = local->parent;
    if (local)
        return local->is_in_frame &&
               (local->root->storage == STORAGE_LOCAL || local->root == tracer->parameter) &&
               local_holds_address(tracer, step, local);
    return !node_is_object(value) && children_hold_address(tracer, step, value);
}

static bool holds_address(struct tracer *tracer, const struct step *step, const struct node *value)
{
    value = strip_casts(value);
    if (!value || value->type->kind == TYPE_SCALAR || tracer->depth == LONGEST_TRAIL)
        return false;
    tracer->depth++;
    bool holds = look_for_address(tracer, step, value);
    tracer->depth--;
    return holds;
}

static bool trace(struct tracer *tracer, const struct step *step, const struct node *value)
{
    g_hash_table_remove_all(tracer->followed);
    return holds_address(tracer, step, value);
}

static void add_keeping(struct tracer *tracer, GPtrArray *keepings, const struct step *step,
                        const struct place *holder, bool is_linked)
{
    if (holder && (holder->is_in_frame || (holder->root == tracer->parameter && holder->indirections == 1)))
        return;
    struct keeping *keeping = ARENA_NEW(tracer->program->arena, struct keeping);
    *keeping = (struct keeping){step, tracer->found.origin, tracer->found.lent, holder, is_linked};
    g_ptr_array_add(keepings, keeping);
}

static bool sets_link(const struct summary *summary)
{
    FOR_EACH(const struct access *, access, summary->accesses) {
        const struct type *type = access->place->type;
        if ((access->effects & EFFECT_WRITES) && type->kind == TYPE_POINTER &&
            type->target->kind == TYPE_RECORD)
            return true;
    }
    return false;
}

static void trace_argument(struct tracer *tracer, GPtrArray *keepings, const struct step *step,
                           uint32_t index)
{
    const struct node *call = step->node;
    const struct node *argument = call_argument(call, index);
    if (!trace(tracer, step, argument))
        return;
    bool is_keeper_itself = index == 0 && call_argument_count(call) > 1 &&
                            ((call->flags & FLAG_METHOD) || call_means(NULL, MEANS_SPAWNING, call));
    if (call_means(tracer->program->names, MEANS_KEEPING, call)) {
        const struct place *keeper = place_pointed_to(tracer->graph->places, call_argument(call, 0));
        bool has_local_keeper = index > 0 && keeper && keeper->is_in_frame;
        if (!is_keeper_itself && !has_local_keeper)
            add_keeping(tracer, keepings, step, NULL, true);
        return;
    }
    if (index == 1 && call_means(NULL, MEANS_REPLACING, call) &&
        tracer->program->unit->language == LANGUAGE_SAFEC) {
        add_keeping(tracer, keepings, step, place_pointed_to(tracer->graph->places, call_argument(call, 0)),
                    false);
        return;
    }
    const struct summary *summary = argument_summary(tracer->program, call, index);
    const struct type *lent = strip_casts(argument)->type->target;
    for (guint i = 0; summary && i < summary->keepings->len; i++) {
        const struct keeping *inner = summary->keepings->pdata[i];
        const struct place *holder = holder_in_caller(tracer->graph, call, inner->holder);
        bool is_out_of_sight = !holder || holder->root->storage == STORAGE_GLOBAL;
        bool is_linked = lent && lent->kind == TYPE_RECORD && (is_out_of_sight || sets_link(summary));
        if (inner->step->kind != STEP_RETURN)
            add_keeping(tracer, keepings, step, holder, is_linked || inner->is_linked);
    }
}

GPtrArray *find_keepings(struct program *program, const struct graph *graph, const struct variable *parameter)
{
    g_autoptr(GHashTable) followed = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) changes =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    struct tracer tracer = {
        .program = program, .changes = changes, .graph = graph, .parameter = parameter, .followed = followed};
    GPtrArray *keepings = arena_list(program->arena);
    FOR_EACH(const struct step *, step, graph->steps) {
        const struct place *place = step->place;
        bool is_too_small = place && place->type->kind == TYPE_SCALAR && place->type->size < sizeof(int32_t);
        bool stores = step->kind == STEP_WRITE && !(place && place->is_in_frame) && !is_too_small;
        if (!step->is_reachable)
            continue;
        if ((stores && trace(&tracer, step, stored_value(step))) ||
            (step->kind == STEP_RETURN && parameter && trace(&tracer, step, step->value)))
            add_keeping(&tracer, keepings, step, place, false);
        for (uint32_t i = 0; step->kind == STEP_CALL && i < call_argument_count(step->node); i++)
            trace_argument(&tracer, keepings, step, i);
    }
    return keepings;
}
