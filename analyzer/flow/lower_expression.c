/* Expressions, as the reads, writes, calls and branches that evaluate them. */
#include "flow/builder.h"
#include "flow/names.h"

enum { LONGEST_FATAL_CHAIN = 4 };

static bool is_logical(const struct node *node)
{
    return node->kind == NODE_BINARY && (node->operation == OPERATION_AND || node->operation == OPERATION_OR);
}

static const struct node *without_hints(const struct node *condition)
{
    condition = strip_casts(condition);
    while (condition && condition->kind == NODE_CALL && g_strcmp0(condition->name, "__builtin_expect") == 0)
        condition = strip_casts(call_argument(condition, 0));
    return condition;
}

void lower_condition(struct builder *builder, const struct node *condition, struct step *on_true,
                     struct step *on_false)
{
    condition = without_hints(condition);
    int64_t value = 1;
    if (!condition || constant_value(condition, &value)) {
        jump_to(builder, value ? on_true : on_false);
    } else if (condition->kind == NODE_UNARY && condition->operation == OPERATION_NOT) {
        lower_condition(builder, condition->children[0], on_false, // NOLINT(*-suspicious-call-argument)
                        on_true);
    } else if (is_logical(condition)) {
        struct step *right = pending_step(builder, condition);
        bool is_and = condition->operation == OPERATION_AND;
        lower_condition(builder, condition->children[0], is_and ? right : on_true, is_and ? on_false : right);
        continue_at(builder, right);
        lower_condition(builder, condition->children[1], on_true, on_false);
    } else {
        lower(builder, condition);
        struct step *branch = emit(builder, STEP_BRANCH, condition);
        branch->value = condition;
        graph_connect(builder->graph, branch, on_false, EDGE_FALSE);
        graph_connect(builder->graph, branch, on_true, EDGE_TRUE);
        builder->current = NULL;
    }
}

void lower_choice(struct builder *builder, const struct node *node)
{
    struct step *on_true = pending_step(builder, node);
    struct step *on_false = pending_step(builder, node);
    struct step *end = pending_step(builder, node);
    lower_condition(builder, node_child(node, 0), on_true, on_false);
    continue_at(builder, on_true);
    lower(builder, node_child(node, 1));
    jump_to(builder, end);
    continue_at(builder, on_false);
    lower(builder, node_child(node, 2));
    continue_at(builder, end);
}

void lower_object(struct builder *builder, const struct node *object)
{
    if (!object || object->kind == NODE_VARIABLE)
        return;
    if (object->kind == NODE_MEMBER) {
        lower_object(builder, object->children[0]);
    } else if (node_is_object(object)) {
        for (uint32_t i = 0; i < object->count; i++)
            lower(builder, object->children[i]);
    } else {
        lower(builder, object);
    }
}

static void emit_read(struct builder *builder, const struct node *object)
{
    const struct place *place = place_of(builder->graph->places, object);
    if (place && object->type->kind != TYPE_ARRAY)
        emit(builder, STEP_READ, object)->place = place;
}

static void lower_assignment(struct builder *builder, const struct node *node)
{
    const struct node *target = node->children[0];
    lower(builder, node->children[1]);
    lower_object(builder, target);
    if (node->operation != OPERATION_NONE)
        emit_read(builder, target);
    struct step *write = emit_for(builder, STEP_WRITE, node);
    write->place = place_of(builder->graph->places, target);
    write->value = node->children[1];
}

static void lower_children(struct builder *builder, const struct node *node)
{
    for (uint32_t i = 0; i < node->count; i++)
        lower(builder, node->children[i]);
}

/* The last statement of a function of the project that has no other way out, or NULL. */
static const struct node *only_ending(struct function *function)
{
    const struct node *body = function && function->is_checked ? function_body(function) : NULL;
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_RETURN || node->kind == NODE_TRY || node->kind == NODE_ASYNC_BEGIN)
            return NULL;
    }
    return body && body->count > 0 ? body->children[body->count - 1] : NULL;
}

/* A function that always ends in such a call is one too, declared so or not. */
static bool never_returns(const struct node *call)
{
    for (int depth = 0; call && call->kind == NODE_CALL && depth < LONGEST_FATAL_CHAIN; depth++) {
        if ((call->function && call->function->never_returns) ||
            call_means(NULL, MEANS_NEVER_RETURNING, call) || call_means(NULL, MEANS_UNWINDING, call))
            return true;
        call = only_ending(call->function);
    }
    return false;
}

static void lower_call(struct builder *builder, const struct node *call)
{
    if (call_means(NULL, MEANS_NOT_EVALUATING, call))
        return;
    lower_children(builder, call);
    emit_for(builder, STEP_CALL, call);
    if (never_returns(call))
        builder->current = NULL;
}

static void lower_try(struct builder *builder, const struct node *node)
{
    lower_children(builder, node);
    struct step *branch = emit(builder, STEP_BRANCH, node);
    emit_for(builder, STEP_RETURN, node);
    jump_to(builder, builder->way_out);
    builder->current = branch;
}

static void lower_logical(struct builder *builder, const struct node *node)
{
    struct step *end = pending_step(builder, node);
    lower_condition(builder, node, end, end);
    continue_at(builder, end);
}

void lower_expression(struct builder *builder, const struct node *node)
{
    bool is_discarded = node->kind == NODE_CAST && node->type->kind == TYPE_VOID;
    if (node_is_object(node)) {
        lower_object(builder, node);
        emit_read(builder, node);
    } else if (node->kind == NODE_ADDRESS || is_discarded) {
        lower_object(builder, node_child(node, 0));
    } else if (node->kind == NODE_ASSIGN) {
        lower_assignment(builder, node);
    } else if (node->kind == NODE_CALL) {
        lower_call(builder, node);
    } else if (node->kind == NODE_OPAQUE) {
        lower_children(builder, node);
        emit_for(builder, STEP_CALL, node);
    } else if (node->kind == NODE_CONDITIONAL) {
        lower_choice(builder, node);
    } else if (is_logical(node)) {
        lower_logical(builder, node);
    } else if (node->kind == NODE_TRY) {
        lower_try(builder, node);
    } else if (node->kind == NODE_LABEL_ADDRESS) {
        g_ptr_array_add(builder->taken_labels, label_step(builder, node->name));
    } else {
        lower_children(builder, node);
        if (node->kind == NODE_THROW) {
            emit_for(builder, STEP_THROW, node);
            jump_to(builder, builder->on_throw);
        }
    }
}
