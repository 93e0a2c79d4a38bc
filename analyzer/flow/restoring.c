#include "flow/restoring.h"

#include "base/each.h"

enum { LONGEST_DERIVATION = 4, FURTHEST_TWIN = 128 };

bool is_state_variable(const struct coroutine *coroutine, const struct variable *variable)
{
    const struct function *function = coroutine->function;
    if (!coroutine->state)
        return function->parameter_count > 0 && function->parameters[0] == variable;
    const struct variable *root = coroutine->state->root;
    return root == variable || node_mentions(root->declaration, variable);
}

static void note_sources(struct restoring *restoring, const struct node *value, unsigned depth);

/* Follows another local of the prologue to what that was made from. */
static void note_local(struct restoring *restoring, const struct variable *local, unsigned depth)
{
    FOR_EACH(const struct step *, step, restoring->coroutine->graph->steps) {
        if (!step->is_in_prologue)
            return;
        if (step->kind == STEP_WRITE && step->place && step->place->root == local && step->place->is_in_frame)
            note_sources(restoring, step->value, depth + 1);
    }
}

static void note_sources(struct restoring *restoring, const struct node *value, unsigned depth)
{
    struct places *places = restoring->coroutine->graph->places;
    FOR_EACH_NODE(node, value) {
        bool is_whole = node_is_object(node) && !(node_is_object(node->parent) && node->index == 0);
        bool is_argument = node->parent->kind == NODE_CALL;
        const struct place *target = is_argument ? place_pointed_to(places, node) : NULL;
        const struct place *place = is_whole && !target ? place_of(places, node) : target;
        if (place && !place->is_in_frame)
            g_ptr_array_add(restoring->loads, (void *)place);
        const struct variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
        if (!variable || variable == restoring->cell->place->root ||
            is_state_variable(restoring->coroutine, variable))
            continue;
        restoring->uses_parameters |= variable->storage == STORAGE_PARAMETER;
        if (variable->storage == STORAGE_LOCAL && depth < LONGEST_DERIVATION)
            note_local(restoring, variable, depth);
    }
    const struct place *target = place_pointed_to(places, value);
    restoring->uses_parameters |= target && target->root->storage == STORAGE_PARAMETER &&
                                  !is_state_variable(restoring->coroutine, target->root);
}

bool is_blank_value(const struct node *value)
{
    int64_t constant = 0;
    if (value->kind == NODE_CALL)
        return g_strcmp0(value->name, "memset") == 0 || g_strcmp0(value->name, "bzero") == 0;
    if (value->kind == NODE_LITERAL)
        return value->type->kind == TYPE_SCALAR || value->span.end - value->span.begin <= sizeof "\"";
    FOR_EACH_NODE(node, value) {
        if (node->count == 0 && node->kind != NODE_LIST &&
            !(constant_value(node, &constant) && constant == 0))
            return constant_value(value, &constant);
    }
    return true;
}

struct restoring *restoring_of(struct program *program, const struct coroutine *coroutine,
                               const struct cell *cell)
{
    struct restoring *restoring = ARENA_NEW(program->arena, struct restoring);
    *restoring = (struct restoring){
        program, coroutine, cell, arena_list(program->arena), arena_list(program->arena), false, true, false};
    FOR_EACH(const struct access *, access, cell->accesses) {
        const struct step *step = access->step;
        const struct node *value = step->kind == STEP_CALL ? step->node : step->value;
        if (!step->leads_to_dispatch || !(access->effects & (EFFECT_WRITES | EFFECT_UNKNOWN)) || !value)
            continue;
        restoring->is_set = true;
        restoring->is_blank &= is_blank_value(value);
        g_ptr_array_add(restoring->values, (void *)value);
        note_sources(restoring, value, 0);
    }
    return restoring;
}

static bool is_loaded(const struct restoring *restoring, const struct place *place)
{
    FOR_EACH(const struct place *, load, restoring->loads) {
        if (place && places_overlap(place_cell(load), place))
            return true;
    }
    return false;
}

static bool has_call(const struct node *value)
{
    FOR_EACH_NODE(node, value) {
        if (node->kind == NODE_CALL)
            return true;
    }
    return false;
}

/* `before = x; ...; x = before;` */
static bool undoes_change(const struct node *value, const struct variable *variable)
{
    const struct node *declaration = value->kind == NODE_VARIABLE ? value->variable->declaration : NULL;
    const struct node *copied = declaration ? strip_casts(node_child(declaration, 0)) : NULL;
    return copied && copied->kind == NODE_VARIABLE && copied->variable == variable;
}

bool repeats_prologue(const struct restoring *restoring, const struct step *write)
{
    const struct node *value = strip_casts(stored_value(write));
    if (!value || !restoring->is_set)
        return false;
    struct places *places = restoring->coroutine->graph->places;
    if (value->kind == NODE_ASSIGN)
        return is_loaded(restoring, place_of(places, value->children[0]));
    FOR_EACH(const struct node *, initial, restoring->values) {
        if (same_expression(initial, value) && !has_call(value))
            return true;
    }
    return undoes_change(value, restoring->cell->place->root);
}

/* The `done` of `total - done`. */
static bool is_progress(const struct restoring *restoring, const struct place *load)
{
    FOR_EACH(const struct node *, initial, restoring->values) {
        const struct node *value = strip_casts(initial);
        if (value->kind == NODE_BINARY && value->operation == OPERATION_SUBTRACT &&
            place_of(restoring->coroutine->graph->places, strip_casts(value->children[1])) == load)
            return true;
    }
    return false;
}

static bool moves_source(const struct restoring *restoring, const struct step *step)
{
    if (step->kind == STEP_WRITE)
        return step->node->operation != OPERATION_NONE && is_loaded(restoring, step->place);
    FOR_EACH(const struct place *, load, restoring->loads) {
        unsigned effects = call_effects_on(restoring->program, restoring->coroutine->graph, step, load);
        /* An unseen callee that gets the whole state could be said to move anything. */
        if ((effects & EFFECT_WRITES) || ((effects & EFFECT_UNKNOWN) && is_progress(restoring, load)))
            return true;
    }
    return false;
}

static bool has_twin(const struct restoring *restoring, const struct step *write, int direction)
{
    const GPtrArray *steps = restoring->coroutine->graph->steps;
    const struct node *block = statement_of(write->node)->parent;
    for (int distance = 1; distance <= FURTHEST_TWIN; distance++) {
        int64_t index = (int64_t)write->index + ((int64_t)direction * distance);
        const struct step *step = index >= 0 && index < steps->len ? steps->pdata[index] : NULL;
        if (!step || step->point || step->is_in_prologue || !node_is_within(step->node, block))
            return false;
        if (moves_source(restoring, step))
            return true;
    }
    return false;
}

bool moves_with_its_source(const struct restoring *restoring, const struct step *write)
{
    return write->kind == STEP_WRITE && write->node->operation != OPERATION_NONE &&
           restoring->loads->len > 0 && (has_twin(restoring, write, -1) || has_twin(restoring, write, 1));
}

static bool is_written_beside(const struct cell *cell, const struct step *jump)
{
    FOR_EACH(const struct access *, access, cell->accesses) {
        if ((access->effects & EFFECTS_THAT_REPLACE) && !access->step->leads_to_dispatch &&
            access->step->index < jump->index && node_is_within(access->node, jump->node->parent))
            return true;
    }
    return false;
}

static bool is_returned(const struct cell *cell)
{
    FOR_EACH(const struct access *, access, cell->accesses) {
        if (access->step->kind == STEP_READ && statement_of(access->node)->kind == NODE_RETURN)
            return true;
    }
    return false;
}

bool is_prepared_for_jump(const struct restoring *restoring, const struct step *jump)
{
    /* A blank that is not the result stands for a handle that the code at the label would have to release. */
    return is_written_beside(restoring->cell, jump) ||
           (restoring->is_set && (!restoring->is_blank || is_returned(restoring->cell)));
}

static bool holds_pointer(struct unit *unit, const struct type *type, unsigned depth)
{
    const struct record *record = type->kind == TYPE_RECORD ? unit_record(unit, type->name) : NULL;
    for (guint i = 0; record && i < record->fields->len; i++) {
        const struct type *member = ((const struct field *)record->fields->pdata[i])->type;
        if (member->kind == TYPE_POINTER ||
            (depth < LONGEST_DERIVATION && holds_pointer(unit, member, depth + 1)))
            return true;
    }
    return false;
}

bool is_rebuilt_by_design(const struct restoring *restoring)
{
    const struct place *state = restoring->coroutine->state;
    const struct type *type = restoring->cell->place->root->type;
    if (!restoring->is_set || !state || !state->is_in_frame || state->type->kind != TYPE_SCALAR ||
        restoring->coroutine->mechanism != MECHANISM_CASE)
        return false;
    return type->kind == TYPE_POINTER ? restoring->uses_parameters
                                      : holds_pointer(restoring->program->unit, type, 0);
}

bool saves_value(const struct restoring *restoring, const struct step *step)
{
    const struct variable *variable = restoring->cell->place->root;
    if (step->kind == STEP_RETURN)
        return restoring->uses_parameters && node_mentions(step->value, variable);
    if (step->kind == STEP_WRITE && step->place && !step->place->is_in_frame) {
        bool is_mirrored = step->node->operation != OPERATION_NONE;
        if (is_loaded(restoring, step->place))
            return is_mirrored || node_mentions(step->value, variable);
        return restoring->uses_parameters && node_mentions(step->value, variable);
    }
    if (step->kind != STEP_CALL || restoring->loads->len == 0 || !node_mentions(step->node, variable))
        return false;
    FOR_EACH(const struct place *, load, restoring->loads) {
        if (call_effects_on(restoring->program, restoring->coroutine->graph, step, load) &
            EFFECTS_THAT_REPLACE)
            return true;
    }
    return false;
}

GHashTable *shared_exit_steps(const struct step *suspension)
{
    GHashTable *steps = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)suspension);
    FOR_EACH(const struct step *, step, queue) {
        FOR_EACH_EDGE(edge, step) {
            if (edge->kind != EDGE_RESUME && g_hash_table_add(steps, edge->to))
                g_ptr_array_add(queue, edge->to);
        }
    }
    return steps;
}
