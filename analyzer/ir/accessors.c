#include "ir/accessors.h"

/* The accessors whose code is being looked at, the innermost first. */
struct callers {
    const struct function *function;
    const struct callers *outer;
};

/* A call, and the code that does the same once the arguments stand for the parameters. */
struct accessor {
    const struct node *call;
    const struct function *callee;
    const struct node *code;
};

static const struct node *argument_for(const struct accessor *accessor, const struct node *node)
{
    for (uint32_t i = 0; node->kind == NODE_VARIABLE && i < accessor->callee->parameter_count; i++) {
        if (accessor->callee->parameters[i] == node->variable)
            return call_argument(accessor->call, i);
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

/* Another file is read only for a call that is given the caller's first pointer. */
static struct function *callee_of(struct program *program, const struct node *call,
                                  const struct function *caller)
{
    if (!call->function || call->function->span.source)
        return call->function && !call->function->is_library ? visible_callee(call) : NULL;
    const struct node *first = strip_casts(call_argument(call, 0));
    bool may_be_accessor = first && caller->parameter_count > 0 && first->variable == caller->parameters[0];
    return may_be_accessor ? function_elsewhere(program, call->name, NULL) : NULL;
}

/* The code is NULL if the callee is no accessor. */
static struct accessor accessor_at(struct program *program, const struct node *call,
                                   const struct callers *callers)
{
    struct function *callee = callee_of(program, call, callers->function);
    struct accessor accessor = {call, callee, NULL};
    const struct node *body = callee ? function_body(callee) : NULL;
    for (const struct callers *caller = callers; caller; caller = caller->outer)
        body = caller->function == callee ? NULL : body;
    if (!body || body->count != 1 || call_argument_count(call) != callee->parameter_count)
        return accessor;
    const struct node *code = body->children[0];
    if (code->kind != NODE_RETURN && code->kind != NODE_ASSIGN && code->kind != NODE_CALL)
        return accessor;
    code = code->kind == NODE_RETURN ? node_child(code, 0) : code;
    FOR_EACH_NODE(node, code) {
        bool is_access = node->kind >= NODE_CONSTANT && node->kind <= NODE_CAST;
        bool is_foreign_global =
            node->variable && !argument_for(&accessor, node) && !call->function->span.source;
        if (!is_access || is_foreign_global || (argument_for(&accessor, node) && !is_plain_use(node)) ||
            (node->kind == NODE_CALL && !accessor_at(program, node, &(struct callers){callee, callers}).code))
            return accessor;
    }
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        if (count_uses(code, callee->parameters[i]) != 1 && has_effects(call_argument(call, i)))
            return accessor;
    }
    accessor.code = code;
    return accessor;
}

/* With an accessor, `original` is its code, and the copy stands where the user typed the call. */
static struct node *copy_of(struct arena *arena, const struct node *original, const struct accessor *accessor)
{
    const struct node *call = accessor ? accessor->call : NULL;
    if (!original)
        return NULL;
    struct node *copy = ARENA_NEW(arena, struct node);
    *copy = *original;
    const struct node *argument = call ? argument_for(accessor, original) : NULL;
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    if (argument) {
        *copy = (struct node){.kind = NODE_CAST, .type = original->type};
        g_ptr_array_add(children, copy_of(arena, argument, NULL));
    }
    for (uint32_t i = 0; i < original->count; i++)
        g_ptr_array_add(children, copy_of(arena, original->children[i], accessor));
    node_set_children(arena, copy, (struct node **)children->pdata, children->len);
    if (call) {
        copy->span = call->span;
        copy->expansion = call->expansion;
        copy->flags = (copy->flags & ~(unsigned)FLAG_FROM_MACRO) | (call->flags & FLAG_FROM_MACRO);
    }
    return copy;
}

void inline_accessors(struct program *program, struct function *function)
{
    const struct node *body = function_body(function);
    for (struct node *node = (struct node *)body; node;) {
        struct accessor accessor = node->kind == NODE_CALL
                                       ? accessor_at(program, node, &(struct callers){function, NULL})
                                       : (struct accessor){0};
        if (!accessor.code) {
            node = node_next(node, body);
            continue;
        }
        struct node *copy = copy_of(program->unit->arena, accessor.code, &accessor);
        program->unit->is_altered = true;
        copy->parent = node->parent;
        copy->index = node->index;
        node = node->parent->children[node->index] = copy;
    }
}
