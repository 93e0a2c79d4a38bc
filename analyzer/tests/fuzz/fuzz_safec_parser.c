/* Parses any bytes. The tree must keep the promises of syntax/tree.h, whatever errors it holds. */
#include "safec_input.h"

#include "base/each.h"

/* How many of a kind's first children may not be NULL. */
static const uint32_t required_children[NODE_OTHER + 1] = {
    [NODE_IF] = 2,          [NODE_WHILE] = 2,       [NODE_DO] = 2,          [NODE_SWITCH] = 2,
    [NODE_MATCH] = 1,       [NODE_DEFER] = 1,       [NODE_ASYNC_BEGIN] = 1, [NODE_MEMBER] = 1,
    [NODE_INDEX] = 2,       [NODE_SLICE] = 1,       [NODE_ADDRESS] = 1,     [NODE_UNARY] = 1,
    [NODE_DEREFERENCE] = 1, [NODE_BINARY] = 2,      [NODE_ASSIGN] = 2,      [NODE_CAST] = 1,
    [NODE_DESIGNATED] = 1,  [NODE_CONDITIONAL] = 1, [NODE_TRY] = 1,         [NODE_TEMPORARY] = 1,
};

static bool needs_name(const struct node *node)
{
    return node->kind == NODE_LABEL || node->kind == NODE_GOTO || node->kind == NODE_MEMBER ||
           node->kind == NODE_ASYNC_BEGIN || node->kind == NODE_ASYNC_AWAIT ||
           (node->kind == NODE_CALL && !node_child(node, 0));
}

static void check_node(const struct node *node)
{
    require(node->span.source && is_sound_span(node->span) && is_sound_span(node->expansion));
    require(node->type && (node->type->target || node->type->kind != TYPE_POINTER));
    require(node->name || !needs_name(node));
    for (uint32_t i = 0; i < required_children[node->kind]; i++)
        require(node_child(node, i));
    for (uint32_t i = 0; i < node->count; i++)
        require(!node->children[i] || (node->children[i]->parent == node && node->children[i]->index == i));
    if (node->kind == NODE_DECLARE || node->kind == NODE_VARIABLE)
        require(node->variable && is_sound_span(node->variable->specifiers) &&
                is_sound_span(node->variable->declarator));
    if (node->kind == NODE_CALL && (node->flags & FLAG_METHOD))
        require(call_argument(node, 0));
}

static bool has_problem(const struct unit *unit, const struct function *function)
{
    FOR_EACH(const struct problem *, problem, unit->problems) {
        if (problem->function == function)
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct safec_request request = {.path = INPUT_PATH};
    struct reading *reading = sc_reading_new(&request);
    g_autoptr(Unit) unit = reading->unit;
    sc_parse_declarations(reading, sc_preprocess(reading, open_input(reading, data, size)));
    sc_settle_problems(reading);
    FOR_EACH(struct function *, function, unit->functions) {
        const struct node *body = function_body(function);
        FOR_EACH_NODE(node, body)
            check_node(node);
        require(function->is_damaged == has_problem(unit, function));
    }
    FOR_EACH(const struct problem *, problem, unit->problems)
        require(is_sound_span(problem->span) && strchr(problem->reason, ';'));
    return 0;
}
