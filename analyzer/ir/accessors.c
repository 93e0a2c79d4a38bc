#include "ir/accessors.h"

#include "ir/program.h"

/* The accessors whose code is being looked at, the innermost first. */
struct callers {
    const struct function *function;
    const struct callers *outer;
};

static const struct node *argument_for(const struct node *call, const struct node *node)
{
    for (uint32_t i = 0; node->kind == NODE_VARIABLE && i < call->function->parameter_count; i++) {
        if (call->function->parameters[i] == node->variable)
            return call_argument(call, i);
    }
    return NULL;
}

static bool has_effects(const struct node *expression)
{
    FOR_EACH_NODE(node, expression) {
        if (node->kind == NODE_CALL || node->kind == NODE_ASSIGN)
            return true;
    }
    return false;
}

static unsigned count_uses(const struct node *code, const struct variable *parameter)
{
    unsigned uses = 0;
    FOR_EACH_NODE(node, code)
        uses += node->variable == parameter;
    return uses;
}

static bool is_plain_use(const struct node *parameter)
{
    const struct node *user = parameter->parent;
    return user->kind != NODE_ADDRESS && user->kind != NODE_MEMBER &&
           (user->kind != NODE_ASSIGN || parameter->index > 0);
}

/* NULL unless the code does what the call does, once the arguments stand for the parameters. */
static const struct node *accessor_code(const struct node *call, const struct callers *callers)
{
    struct function *callee = call->function && call->function->is_checked ? visible_callee(call) : NULL;
    const struct node *body = callee ? function_body(callee) : NULL;
    for (const struct callers *caller = callers; caller; caller = caller->outer)
        body = caller->function == callee ? NULL : body;
    if (!body || body->count != 1 || call_argument_count(call) != callee->parameter_count)
        return NULL;
    const struct node *code = body->children[0];
    if (code->kind != NODE_RETURN && code->kind != NODE_ASSIGN && code->kind != NODE_CALL)
        return NULL;
    code = code->kind == NODE_RETURN ? node_child(code, 0) : code;
    FOR_EACH_NODE(node, code) {
        bool is_access = node->kind >= NODE_CONSTANT && node->kind <= NODE_CAST;
        if (!is_access || (argument_for(call, node) && !is_plain_use(node)) ||
            (node->kind == NODE_CALL && !accessor_code(node, &(struct callers){callee, callers})))
            return NULL;
    }
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        if (count_uses(code, callee->parameters[i]) != 1 && has_effects(call_argument(call, i)))
            return NULL;
    }
    return code;
}

/* With a call, `original` is its accessor's code, and the copy stands where the user typed the call. */
static struct node *copy_of(struct arena *arena, const struct node *original, const struct node *call)
{
    if (!original)
        return NULL;
    struct node *copy = ARENA_NEW(arena, struct node);
    *copy = *original;
    const struct node *argument = call ? argument_for(call, original) : NULL;
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    if (argument) {
        *copy = (struct node){.kind = NODE_CAST, .type = original->type};
        g_ptr_array_add(children, copy_of(arena, argument, NULL));
    }
    for (uint32_t i = 0; i < original->count; i++)
        g_ptr_array_add(children, copy_of(arena, original->children[i], call));
    node_set_children(arena, copy, (struct node **)children->pdata, children->len);
    if (call) {
        copy->span = call->span;
        copy->expansion = call->expansion;
        copy->flags = (copy->flags & ~(unsigned)FLAG_FROM_MACRO) | (call->flags & FLAG_FROM_MACRO);
    }
    return copy;
}

void inline_accessors(struct arena *arena, struct function *function)
{
    const struct node *body = function_body(function);
    for (struct node *node = (struct node *)body; node;) {
        const struct node *code = node->kind == NODE_CALL ? accessor_code(node, NULL) : NULL;
        if (!code) {
            node = node_next(node, body);
            continue;
        }
        struct node *copy = copy_of(arena, code, node);
        copy->parent = node->parent;
        copy->index = node->index;
        node = node->parent->children[node->index] = copy;
    }
}
