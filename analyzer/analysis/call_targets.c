/* Where a function pointer leads, if the unit shows every value that it is given. */
#include "analysis/effects.h"
#include "base/each.h"

/* False if the value may be anything but null and these functions. */
static bool add_functions(const struct value *value, GPtrArray *targets)
{
    if (value && value->function) {
        g_ptr_array_add(targets, value->function);
        return true;
    }
    if (value && value->kind == VALUE_ADDRESS && !value->target && value->count == 1)
        return add_functions(value->operands[0], targets);
    bool is_compound = value && (value->kind == VALUE_CHOICE || value->kind == VALUE_AGGREGATE);
    for (uint32_t i = is_compound && value->kind == VALUE_CHOICE; is_compound && i < value->count; i++) {
        if (!add_functions(value->operands[i], targets))
            return false;
    }
    return is_compound || is_constant(value, NULL);
}

static bool add_stored(struct graph *graph, const struct variable *variable, GPtrArray *targets)
{
    const GPtrArray *steps = steps_of_root(graph, variable);
    FOR_EACH(const struct step *, step, steps) {
        bool is_own = step->place && step->place->root == variable;
        if (step->kind == STEP_CALL
                ? may_overwrite(step, place_of_variable(graph->places, variable))
                : !is_own || (step->kind == STEP_STORE && !add_functions(step->value, targets)))
            return false;
    }
    return true;
}

static bool is_constant_table(const struct variable *variable)
{
    const struct type *type = variable->type;
    while (type->kind == TYPE_ARRAY && !type->is_const)
        type = type->target;
    return type->is_const;
}

const struct variable *shared_table_of(const struct step *call)
{
    const struct place *function = function_called_by(call);
    const struct variable *root = function && function->indirections == 1 ? function->root : NULL;
    return root && root->storage == STORAGE_GLOBAL && !root->file && is_constant_table(root) ? root : NULL;
}

/* Only a variable that is const, or static and not handed out, has no values from other units. */
static bool add_values_of_global(struct program *program, const struct place *pointer, GPtrArray *targets)
{
    const struct variable *variable = pointer->root;
    bool is_fixed = is_constant_table(variable);
    if (!variable->add_initial_functions || (!is_fixed && !variable->file) ||
        !variable->add_initial_functions(variable, pointer->name, targets))
        return false;
    for (guint i = 0; !is_fixed && i < program->unit->functions->len; i++) {
        struct function *function = program->unit->functions->pdata[i];
        if (function->is_damaged || (node_mentions(function_body(function), variable) &&
                                     !add_stored(graph_of(program, function), variable, targets)))
            return false;
    }
    return true;
}

GPtrArray *call_targets(const struct step *call)
{
    GPtrArray *targets = g_ptr_array_new();
    if (add_functions(call->value, targets))
        return targets;
    const struct place *function = function_called_by(call);
    const struct place *pointer = function ? function->parent : NULL;
    bool is_known = pointer && pointer->indirections == 0 && pointer->root->storage != STORAGE_PARAMETER;
    if (is_known && pointer->is_in_frame)
        is_known = !pointer->name && add_stored(call->graph, pointer->root, targets);
    else if (is_known)
        is_known = add_values_of_global(call->graph->program, pointer, targets);
    g_ptr_array_set_size(targets, is_known ? (int)targets->len : 0);
    return targets;
}
