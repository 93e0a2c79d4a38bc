#include "refactor/state_tests.h"

#include "shapes/future_types.h"

#include <string.h>

struct search {
    struct draft *draft;
    const struct coroutine *coroutine;
    GPtrArray *tests;
    GHashTable *copies; /* the variables that were followed */
    bool is_shared;
};

bool compares(enum operation operation, int64_t left, int64_t right)
{
    if (left == right)
        return operation == OPERATION_EQUAL || operation == OPERATION_LESS_EQUAL ||
               operation == OPERATION_GREATER_EQUAL;
    bool wants_less = operation == OPERATION_LESS || operation == OPERATION_LESS_EQUAL;
    return operation == OPERATION_NOT_EQUAL || (operation != OPERATION_EQUAL && (left < right) == wants_less);
}

bool spelled_number(struct span text, int64_t *value)
{
    unsigned numbers = 0;
    FOR_EACH_WORD(word, text) {
        if (word_is_among(word, "( )"))
            continue;
        g_autofree char *digits = span_text(word);
        char *suffix = NULL;
        *value = g_ascii_strtoll(digits, &suffix, g_str_has_prefix(digits, "0x") ? 16 : 10);
        if (!g_ascii_isdigit(*digits) || suffix[strspn(suffix, "uUlL")] != '\0')
            return false;
        numbers++;
    }
    return numbers == 1;
}

bool is_well_numbered(const struct coroutine *coroutine)
{
    const struct node *begin = coroutine->dispatch;
    if (!begin || !(begin->flags & FLAG_CONSTANT) || begin->value != coroutine->points->len)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    FOR_EACH(struct point *, point, coroutine->points) {
        if (!point->has_number || point->number < 1 || point->number > begin->value ||
            !g_hash_table_add(seen, &point->number))
            return false;
    }
    return true;
}

static void add_test(struct search *search, struct state_test test)
{
    struct state_test *kept = ARENA_NEW(search->draft->arena, struct state_test);
    *kept = test;
    g_ptr_array_add(search->tests, kept);
}

static struct span guarded_by(const struct node *comparison)
{
    const struct node *node = comparison;
    while (node->parent->kind == NODE_BINARY &&
           (node->parent->operation == OPERATION_OR || node->parent->operation == OPERATION_AND))
        node = node->parent;
    bool guards =
        comparison->operation == OPERATION_EQUAL && node->parent->kind == NODE_IF && node->index == 0;
    return guards ? node->parent->children[1]->span : (struct span){0};
}

static bool add_comparison(struct search *search, const struct function *function, const struct node *user,
                           const struct node *number)
{
    int64_t value = 0;
    if (!constant_value(number, &value))
        return false;
    enum test_kind kind = user->operation <= OPERATION_NOT_EQUAL ? TEST_EQUAL : TEST_ORDER;
    add_test(search, (struct state_test){user->kind == NODE_ASSIGN ? TEST_STORE : kind, function, user,
                                         number->span, value, value, guarded_by(user)});
    return true;
}

/* Reads `3`, `1..3` or `1 ... 3`. */
static bool read_range(struct state_test *test)
{
    struct span first = peek_word(test->number);
    struct span last = word_before(test->number, end_of(test->number));
    return (span_equal(first, last) || word_is(word_after(first), ".")) &&
           spelled_number(first, &test->low) && spelled_number(last, &test->high);
}

static struct span run_after(const struct node *label)
{
    struct span run = end_of(label->span);
    for (const struct node *node = label; (node = node_next_sibling(node));) {
        run = span_join(run, node->span);
        const struct node *last =
            node->kind == NODE_BLOCK && node->count > 0 ? node->children[node->count - 1] : node;
        if (last->kind == NODE_BREAK || last->kind == NODE_RETURN)
            break;
    }
    return run;
}

static bool add_labels(struct search *search, const struct function *function, const struct node *choice)
{
    FOR_EACH_NODE(label, choice) {
        if (label->kind != NODE_CASE || node_ancestor(label, NODE_SWITCH) != choice)
            continue;
        struct span keyword = peek_word(label->span);
        struct span colon = find_sign(text_from(keyword.source, keyword.end), ":");
        struct state_test test = {
            TEST_LABEL,   function,     label,           trimmed(span_between(keyword, colon)),
            label->value, label->value, run_after(label)};
        if (!word_is(keyword, "case") || (!(label->flags & FLAG_CONSTANT) && !read_range(&test)))
            return false;
        add_test(search, test);
    }
    return true;
}

static bool read_named_pattern(struct state_test *test)
{
    for (uint32_t i = 0; i < test->node->count; i++) {
        const struct node *label = test->node->children[i];
        if (label->kind == NODE_CASE && label->span.begin == test->number.begin) {
            test->low = test->high = label->value;
            return !has_word(test->number, ".");
        }
    }
    return false;
}

static bool add_patterns(struct search *search, const struct function *function, const struct node *arm)
{
    struct span sign = peek_word(arm->span);
    if (!word_is(sign, "case"))
        return word_is(sign, "default");
    while (!word_is(sign, ":")) {
        struct span next = find_sign(span_between(sign, end_of(arm->span)), ", :");
        struct state_test test = {TEST_PATTERN, function, arm, trimmed(span_between(sign, next)), 0, 0,
                                  arm->span};
        if (!next.source || (!read_range(&test) && !read_named_pattern(&test)))
            return false;
        add_test(search, test);
        sign = next;
    }
    return true;
}

static bool follow_value(struct search *search, struct function *function, const struct node *value);

static bool follow_copy(struct search *search, struct function *function, const struct variable *copy)
{
    const struct node *body = g_hash_table_add(search->copies, (void *)copy) ? function_body(function) : NULL;
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_VARIABLE && node->variable == copy && !follow_value(search, function, node))
            return false;
    }
    return true;
}

static bool follow_argument(struct search *search, const struct node *argument)
{
    struct function *callee = visible_callee(argument->parent);
    if (callee && argument->index > 0 && argument->index <= callee->parameter_count)
        return follow_copy(search, callee, callee->parameters[argument->index - 1]);
    draft_doubt(search->draft, "line %u hands the state's number to code that is out of sight",
                source_position(argument->span.source, argument->span.begin).line);
    return true;
}

static bool follow_assignment(struct search *search, struct function *function, const struct node *value)
{
    const struct node *user = value->parent;
    const struct node *target = user->children[0];
    if (user->operation != OPERATION_NONE)
        return false;
    if (value == target)
        return value->kind == NODE_VARIABLE || add_comparison(search, function, user, user->children[1]);
    return target->kind == NODE_VARIABLE && target->variable->storage == STORAGE_LOCAL &&
           follow_copy(search, function, target->variable);
}

static bool follow_value(struct search *search, struct function *function, const struct node *value)
{
    while (value->parent->kind == NODE_CAST)
        value = value->parent;
    const struct node *user = value->parent;
    switch (user->kind) {
    case NODE_ASYNC_BEGIN:
        search->is_shared |= function != search->coroutine->function;
        return true;
    case NODE_BINARY:
        if (user->operation >= OPERATION_EQUAL && user->operation <= OPERATION_GREATER_EQUAL)
            return add_comparison(search, function, user, user->children[1 - value->index]);
        return user->operation == OPERATION_AND || user->operation == OPERATION_OR;
    case NODE_ASSIGN:
        return follow_assignment(search, function, value);
    case NODE_DECLARE:
        return follow_copy(search, function, user->variable);
    case NODE_CALL:
        return follow_argument(search, value);
    case NODE_SWITCH:
        return add_labels(search, function, user);
    case NODE_MATCH:
        for (uint32_t i = 1; i < user->count; i++) {
            if (!add_patterns(search, function, user->children[i]))
                return false;
        }
        return true;
    case NODE_CONDITIONAL:
        return value->index == 0;
    default:
        return user->kind == NODE_IF || user->kind == NODE_BLOCK || node_is_loop(user) ||
               (user->kind == NODE_UNARY && user->operation == OPERATION_NOT);
    }
}

static bool search_function(struct search *search, struct function *function, const struct node *state)
{
    const char *name = state->variable ? state->variable->name : state->name;
    const char *owner = state->kind == NODE_MEMBER ? state->children[0]->type->name : NULL;
    bool is_method =
        g_strcmp0(function->owner, owner) == 0 || (owner && g_str_has_prefix(function->name, owner));
    if (!is_method && !has_word(function->extent, name))
        return true;
    doubt_other_builds(search->draft, function, name);
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        bool is_state = node->kind == state->kind && node->variable == state->variable &&
                        g_strcmp0(node->name, state->name) == 0 &&
                        (!owner || g_strcmp0(node->children[0]->type->name, owner) == 0);
        if (is_state && !follow_value(search, function, node))
            return false;
    }
    return !function->is_damaged || !is_method;
}

GPtrArray *state_tests_of(struct draft *draft, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    struct search search = {draft, coroutine, arena_list(draft->arena), copies, false};
    const struct node *state = node_child(coroutine->dispatch, 0);
    if (!state || (state->kind != NODE_MEMBER && state->kind != NODE_VARIABLE) ||
        is_drop_out_of_sight(draft->drafter->program, coroutine))
        return NULL;
    FOR_EACH(struct function *, function, draft->unit->functions) {
        if (!search_function(&search, function, state))
            return NULL;
    }
    if (state->kind == NODE_VARIABLE && state->variable->storage == STORAGE_GLOBAL)
        draft_doubt(draft, "other files may test '%s'", state->variable->name);
    else if (state->kind == NODE_MEMBER && !draft->unit->has_whole_package)
        draft_rely(draft, PREMISE_MEMBER_PRIVATE, unit_record(draft->unit, state->children[0]->type->name),
                   state->name);
    FOR_EACH(const struct state_test *, test, search.tests) {
        if (search.is_shared && test->high > 0)
            return NULL;
    }
    return search.tests;
}
