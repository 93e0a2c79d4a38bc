#include "analysis/callbacks.h"

#include "analysis/uses.h"
#include "base/each.h"

struct step call_back(const struct step *call, const struct value *function)
{
    return (struct step){.kind = STEP_CALL,
                         .graph = call->graph,
                         .node = call->node,
                         .value = function,
                         .result = &unknown_type};
}

/* The template of the project that the function is, or is an instance of; else NULL. */
static struct function *template_of(struct function *function)
{
    struct function *written = function ? function->pattern : NULL;
    return written && !written->is_library && has_readable_body(written) ? written : NULL;
}

/* A reference to the operand, a cast, or `std::forward`. */
static bool stands_for(const struct program *program, const struct node *node, const struct node *operand)
{
    return node->kind == NODE_CAST || node->kind == NODE_ADDRESS || node->kind == NODE_DEREFERENCE ||
           (node->count == 2 && operand->index == 1 && call_has_model(program, node, EFFECT_READ));
}

/* No instance of a template is made, so its text has to show that it calls the parameter, and does not just
 * keep it. */
static bool runs_parameter(struct program *program, struct function *pattern, uint32_t index,
                           GHashTable *seen)
{
    if (!pattern || index >= pattern->parameter_count || !g_hash_table_add(seen, pattern->parameters[index]))
        return false;
    g_autoptr(GPtrArray) uses = uses_of_variable(program, pattern, pattern->parameters[index]);
    FOR_EACH(const struct use *, use, uses) {
        const struct node *action = use->node;
        while (stands_for(program, action->parent, action))
            action = action->parent;
        const struct node *call = action->parent;
        bool is_run_by_algorithm =
            action->index + 1 == call->count && call_has_model(program, call, EFFECT_READ);
        if (call->kind == NODE_CALL &&
            (action->index == 0 || is_run_by_algorithm ||
             runs_parameter(program, template_of(call->function), action->index - 1, seen)))
            return true;
    }
    return false;
}

/* To read what a function pointer points to is to call it. */
static bool runs_argument(const struct step *call, uint32_t index)
{
    struct function *pattern = call->model ? NULL : template_of(call->callee);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return pattern ? runs_parameter(call->graph->program, pattern, index, seen)
                   : first_with(argument_effects(call, TOPIC_ACCESS, index), EFFECT_READ) != NULL;
}

const struct summary *summary_of_callbacks(const struct step *call, struct question question)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const struct value *argument = call->arguments[i];
        const struct value lambda = {.node = closure_of(argument)};
        if (!lambda.node && !argument->function &&
            !(argument->count == 1 && argument->operands[0] && argument->operands[0]->function))
            continue;
        struct step inner = call_back(call, lambda.node ? &lambda : argument);
        const struct summary *summary = callee_summary(&inner, question);
        if (summary && (summary->kinds & topic_effects(question.topic)) && runs_argument(call, i))
            return summary;
    }
    return NULL;
}
