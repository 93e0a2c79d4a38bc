/* Expressions, as the loads, stores and branches that evaluate them, and the values that result. */
#include "ir/builder.h"
#include "ir/facts.h"

struct value *value_new(struct builder *builder, enum value_kind kind, const struct node *node,
                        uint32_t count)
{
    struct value *value = ARENA_NEW(builder->graph->arena, struct value);
    *value =
        (struct value){.kind = kind, .type = node->type, .span = node->span, .node = node, .count = count};
    value->operands = ARENA_ARRAY(builder->graph->arena, const struct value *, count);
    return value;
}

const struct value *consume(const struct step *step, const struct value *value)
{
    if (value && value->step && !value->step->user)
        ((struct step *)value->step)->user = step;
    for (uint32_t i = 0; value && !value->step && i < value->count; i++)
        consume(step, value->operands[i]);
    return value;
}

struct step *emit_access(struct builder *builder, enum step_kind kind, const struct node *node,
                         const struct value *address)
{
    struct step *step = emit(builder, kind, node);
    step->address = consume(step, address);
    step->place = address->target;
    return step;
}

/* A block in an expression may end in a statement. */
static const struct value *lower_operand(struct builder *builder, const struct node *node)
{
    const struct value *value = lower(builder, node);
    return value || !node ? value : value_new(builder, VALUE_UNKNOWN, node, 0);
}

static struct value *lower_operands(struct builder *builder, enum value_kind kind, const struct node *node)
{
    struct value *value = value_new(builder, kind, node, node->count);
    for (uint32_t i = 0; i < node->count; i++)
        value->operands[i] = lower_operand(builder, node->children[i]);
    value->operation = node->operation;
    value->name = node->name;
    return value;
}

static bool is_logical(const struct node *node)
{
    return node->kind == NODE_BINARY && (node->operation == OPERATION_AND || node->operation == OPERATION_OR);
}

static const struct node *without_hints(const struct builder *builder, const struct node *condition)
{
    condition = strip_casts(condition);
    while (condition && call_has_model(builder->graph->program, condition, EFFECT_IDENTITY))
        condition = strip_casts(call_argument(condition, 0));
    return condition;
}

static const struct value *lower_choice_of_conditions(struct builder *builder, const struct node *choice,
                                                      struct step *on_true, struct step *on_false)
{
    struct step *arms[] = {pending_step(builder, choice), pending_step(builder, choice)};
    struct value *value = value_new(builder, VALUE_CHOICE, choice, 3);
    value->operands[0] = lower_condition(builder, choice->children[0], arms[0], arms[1]);
    for (uint32_t i = 1; i < 3; i++) {
        continue_at(builder, arms[i - 1]);
        value->operands[i] = lower_condition(builder, choice->children[i], on_true, on_false);
    }
    return value;
}

const struct value *lower_condition(struct builder *builder, const struct node *condition,
                                    struct step *on_true, struct step *on_false)
{
    condition = without_hints(builder, condition);
    int64_t number = 1;
    if (!condition || constant_value(condition, &number)) {
        jump_to(builder, number ? on_true : on_false);
        return lower(builder, condition);
    }
    bool is_negation = condition->kind == NODE_UNARY && condition->operation == OPERATION_NOT;
    const struct value *test = lower_modelled_macro(builder, condition);
    if (!test && condition->kind == NODE_BINARY && condition->operation == OPERATION_COMMA) {
        lower(builder, condition->children[0]);
        return lower_condition(builder, condition->children[1], on_true, on_false);
    }
    if (!test && condition->kind == NODE_CONDITIONAL && condition->children[1])
        return lower_choice_of_conditions(builder, condition, on_true, on_false);
    if (test || !(is_negation || is_logical(condition))) {
        test = test ? test : lower_operand(builder, condition);
        struct step *branch = emit(builder, STEP_BRANCH, condition);
        branch->value = consume(branch, test);
        graph_connect(builder->graph, branch, on_false, EDGE_FALSE);
        graph_connect(builder->graph, branch, on_true, EDGE_TRUE);
        builder->current = NULL;
        return test;
    }
    struct value *value = value_new(builder, VALUE_OPERATION, condition, condition->count);
    value->operation = condition->operation;
    if (is_negation) {
        // NOLINTNEXTLINE(*-suspicious-call-argument)
        value->operands[0] = lower_condition(builder, condition->children[0], on_false, on_true);
        return value;
    }
    struct step *right = pending_step(builder, condition);
    bool is_and = condition->operation == OPERATION_AND;
    value->operands[0] =
        lower_condition(builder, condition->children[0], is_and ? right : on_true, is_and ? on_false : right);
    continue_at(builder, right);
    value->operands[1] = lower_condition(builder, condition->children[1], on_true, on_false);
    return value;
}

static const struct node *absent_subject_of(const struct node *choice)
{
    const struct node *test = choice && choice->kind == NODE_IF ? strip_casts(choice->children[0]) : NULL;
    bool compares = test && test->kind == NODE_BINARY && test->operation >= OPERATION_EQUAL &&
                    test->operation <= OPERATION_GREATER_EQUAL && !node_is_from_macro(choice);
    const struct node *subject = compares ? strip_casts(test->children[0]) : NULL;
    return subject && node_is_object(subject) && subject->type->is_stand_in ? subject : NULL;
}

/* An absent type may have no values but those that a chain of `else if` names. */
static bool ends_chain_on_absent_type(const struct node *choice)
{
    const struct node *last = absent_subject_of(choice);
    const struct node *earlier = choice->index == 2 ? absent_subject_of(choice->parent) : NULL;
    return last && earlier && !node_child(choice, 2) && same_expression(last, earlier);
}

/* Once the arms have met, only the path can tell which of them gave the value that is stored. */
static void end_arm(struct builder *builder, struct value *choice, const struct value *arm)
{
    const struct node *user = choice->node->parent;
    while (user && user->kind == NODE_CAST)
        user = user->parent;
    if (!user || (user->kind != NODE_ASSIGN && user->kind != NODE_DECLARE) ||
        user->operation != OPERATION_NONE)
        return;
    choice->taken = choice->taken ? choice->taken : &condition_new(builder->graph->arena)->truth;
    struct step *step = emit(builder, STEP_NOTHING, user);
    step->choice = choice;
    step->arm = arm;
}

const struct value *lower_choice(struct builder *builder, const struct node *node)
{
    struct step *on_true = pending_step(builder, node);
    struct step *on_false = pending_step(builder, node);
    struct step *end = pending_step(builder, node);
    struct value *value = value_new(builder, VALUE_CHOICE, node, 3);
    value->operands[0] = lower_condition(builder, node_child(node, 0), on_true, on_false);
    continue_at(builder, on_true);
    value->operands[1] = node_child(node, 1) ? lower(builder, node->children[1]) : value->operands[0];
    if (node->kind == NODE_CONDITIONAL && node->children[1])
        end_arm(builder, value, value->operands[1]);
    bool goes_on = builder->current;
    jump_to(builder, end);
    continue_at(builder, on_false);
    if (goes_on && ends_chain_on_absent_type(node))
        builder->current = NULL;
    value->operands[2] = lower(builder, node_child(node, 2));
    if (node->kind == NODE_CONDITIONAL)
        end_arm(builder, value, value->operands[2]);
    continue_at(builder, end);
    return value;
}

const struct value *lower_address(struct builder *builder, const struct node *object)
{
    struct places *places = builder->graph->places;
    struct value *address = NULL;
    if (object->kind == NODE_MEMBER) {
        const struct value *whole = lower_address(builder, object->children[0]);
        address = value_new(builder, whole->kind, object, 0);
        address->operands = whole->operands;
        address->count = whole->count;
    } else if (denotes_object(places, object)) {
        address = lower_operands(builder, VALUE_ADDRESS, object);
        address->name = NULL;
    } else {
        address =
            value_new(builder, object->kind == NODE_TEMPORARY ? VALUE_UNNAMED : VALUE_ADDRESS, object, 1);
        address->operands[0] =
            lower_operand(builder, object->kind == NODE_TEMPORARY ? object->children[0] : object);
    }
    struct type *pointer = ARENA_NEW(builder->graph->arena, struct type);
    *pointer = (struct type){.kind = TYPE_POINTER, .target = object->type};
    address->type = pointer;
    address->target = place_of(places, object);
    return address;
}

static struct value *content_of(struct builder *builder, const struct node *object,
                                const struct value *address)
{
    struct value *value = value_new(builder, VALUE_LOAD, object, 1);
    value->operands[0] = address;
    value->place = address->target;
    value->target = place_pointed_to(builder->graph->places, object);
    return value;
}

static const struct value *emit_load(struct builder *builder, const struct node *object,
                                     const struct value *address)
{
    struct value *value = content_of(builder, object, address);
    if (object->type->kind == TYPE_ARRAY) {
        value->kind = address->kind;
        value->place = NULL;
    } else if (value->place) {
        value->step = emit_access(builder, STEP_LOAD, object, address);
    }
    return value;
}

static const struct value *operation_on(struct builder *builder, const struct node *node,
                                        enum operation operation, const struct value *left,
                                        const struct value *right)
{
    struct value *value = value_new(builder, VALUE_OPERATION, node, 2);
    value->operation = operation;
    value->name = node->name;
    value->operands[0] = left;
    value->operands[1] = right;
    value->target = left->target;
    return value;
}

static const struct value *lower_assignment(struct builder *builder, const struct node *node)
{
    const struct node *object = node->children[0];
    const struct value *right = lower_operand(builder, node->children[1]);
    const struct value *address = lower_address(builder, object);
    bool is_update = node->operation != OPERATION_NONE;
    const struct value *stored =
        is_update ? operation_on(builder, node, node->operation, emit_load(builder, object, address), right)
                  : right;
    struct step *store = emit_access(builder, STEP_STORE, node, address);
    g_hash_table_insert(builder->graph->steps_by_node, (void *)node, store);
    store->value = consume(store, stored);
    store->is_update = is_update;
    store->is_statement = statement_of(node) == node;
    struct value *result = content_of(builder, object, address);
    result->assigned = stored;
    if (!(node->flags & FLAG_POSTFIX))
        return result;
    return operation_on(builder, node, node->operation == OPERATION_ADD ? OPERATION_SUBTRACT : OPERATION_ADD,
                        result, right);
}

static const struct value *lower_try(struct builder *builder, const struct node *node)
{
    const struct value *value = lower_operands(builder, VALUE_AGGREGATE, node);
    struct step *branch = emit(builder, STEP_BRANCH, node);
    emit_for(builder, STEP_RETURN, node);
    jump_to(builder, builder->way_out);
    builder->current = branch;
    return value;
}

static const struct value *constant_at(struct builder *builder, const struct node *node, int64_t number)
{
    struct value *value = value_new(builder, VALUE_CONSTANT, node, 0);
    value->number = number;
    return value;
}

static const struct value *lower_logical(struct builder *builder, const struct node *node)
{
    struct step *arms[] = {pending_step(builder, node), pending_step(builder, node)};
    struct step *end = pending_step(builder, node);
    struct value *value = (struct value *)lower_condition(builder, node, arms[true], arms[false]);
    for (int truth = 0; truth < 2; truth++) {
        continue_at(builder, arms[truth]);
        end_arm(builder, value, constant_at(builder, node, truth));
        jump_to(builder, end);
    }
    continue_at(builder, end);
    return value;
}

static const struct value *lower_cast(struct builder *builder, const struct node *cast)
{
    const struct node *operand = node_child(cast, 0);
    if (operand && cast->type->kind == TYPE_VOID && node_is_object(operand))
        return lower_address(builder, operand);
    struct value *value = (struct value *)lower_operand(builder, operand);
    bool has_narrower = value && value->cast && value->cast->size > 0 && value->cast->size < cast->type->size;
    if (value && cast->type->kind != TYPE_POINTER && !has_narrower)
        value->cast = cast->type;
    return value;
}

static const struct value *lower_operator(struct builder *builder, const struct node *node)
{
    if (is_logical(node))
        return lower_logical(builder, node);
    struct value *value = lower_operands(builder, VALUE_OPERATION, node);
    value->target = place_pointed_to(builder->graph->places, node);
    return node->operation == OPERATION_COMMA ? value->operands[1] : value;
}

static const struct value *lower_other(struct builder *builder, const struct node *node)
{
    static const enum value_kind kinds[NODE_OTHER + 1] = {
        [NODE_LITERAL] = VALUE_LITERAL,     [NODE_FUNCTION] = VALUE_FUNCTION,
        [NODE_LIST] = VALUE_AGGREGATE,      [NODE_DESIGNATED] = VALUE_AGGREGATE,
        [NODE_TEMPORARY] = VALUE_AGGREGATE, [NODE_SLICE] = VALUE_AGGREGATE};
    bool is_unnamed = (node->kind == NODE_NEW && node->name) ||
                      (node->kind == NODE_TEMPORARY && node->type->kind == TYPE_ARRAY);
    struct value *value = lower_operands(builder, is_unnamed ? VALUE_UNNAMED : kinds[node->kind], node);
    value->function = node->function;
    value->target = place_pointed_to(builder->graph->places, node);
    if (node->kind == NODE_LABEL_ADDRESS) {
        g_ptr_array_add(builder->taken_labels, label_step(builder, node->name));
    } else if (node->kind == NODE_THROW) {
        consume(emit_for(builder, STEP_THROW, node), value);
        jump_to(builder, builder->on_throw);
    }
    return value;
}

static bool is_modelled_constant(const struct program *program, const struct node *node, int64_t *number)
{
    const struct summary *model =
        node->kind == NODE_VARIABLE && node->variable->is_invalid && node->variable->storage == STORAGE_GLOBAL
            ? model_find(program->models, NULL, node->variable->name, 0)
            : NULL;
    const struct clause *clause = model && model->kinds == EFFECT_RETURN ? model->clauses->pdata[0] : NULL;
    *number = clause ? clause->result.low : 0;
    return clause && range_is_exact(clause->result);
}

const struct value *lower_expression(struct builder *builder, const struct node *node)
{
    int64_t number = 0;
    if (constant_value(node, &number) || is_modelled_constant(builder->graph->program, node, &number))
        return constant_at(builder, node, number);
    if (denotes_object(builder->graph->places, node))
        return emit_load(builder, node, lower_address(builder, node));
    const struct node *operand = node_child(node, 0);
    switch (node->kind) {
    case NODE_CAST:
        return lower_cast(builder, node);
    case NODE_ADDRESS: {
        struct value *address = (struct value *)lower_address(builder, operand);
        address->span = node->span;
        return address;
    }
    case NODE_ASSIGN:
        return lower_assignment(builder, node);
    case NODE_CALL:
    case NODE_OPAQUE:
        return lower_call(builder, node);
    case NODE_CONDITIONAL:
        return lower_choice(builder, node);
    case NODE_UNARY:
    case NODE_BINARY:
        return lower_operator(builder, node);
    case NODE_TRY:
        return lower_try(builder, node);
    default:
        return lower_other(builder, node);
    }
}
