/*
 * The check on recognition: each resume label that a macro made is a point, or is known never to suspend. It
 * looks at the labels themselves, so a store or a departure that was not understood cannot hide one.
 */
#include "base/each.h"
#include "shapes/recognise.h"

struct audit {
    const struct node *body;
    const GPtrArray *candidates;
    bool has_coroutine;
    bool has_computed_goto;
    GHashTable *understood; /* labels */
    GHashTable *calls;      /* where a macro call begins -> the nodes that it made, in text order */
};

static bool leaves(const struct node *node)
{
    return node->kind == NODE_RETURN || node->kind == NODE_GOTO;
}

static bool is_under_own_test(const struct node *node)
{
    const struct node *test = node_ancestor(node, NODE_IF);
    return test && same_expansion(test, node);
}

/* The coroutine whose switch holds the label, or NULL. */
static const struct coroutine *coroutine_around(const struct audit *audit, const struct node *label)
{
    FOR_EACH(const struct coroutine *, candidate, audit->candidates) {
        if (candidate->graph && candidate->mechanism == MECHANISM_CASE &&
            node_is_within(label, candidate->dispatch) &&
            (candidate->points->len > 0 || is_opened_by_macro(candidate)))
            return candidate;
    }
    return NULL;
}

static bool only_returns(const struct node *label)
{
    const struct node *next = node_next_sibling(label);
    while (next && next->kind == NODE_EMPTY)
        next = node_next_sibling(next);
    return next && next->kind == NODE_RETURN;
}

static bool is_resume_case(const struct audit *audit, const struct node *label, const GPtrArray *made)
{
    const struct node *owner = node_ancestor(label, NODE_SWITCH);
    if (!owner || same_expansion(owner, label) || only_returns(label))
        return false;
    bool is_past_label = false;
    bool uses_number_before = false;
    bool uses_number = false;
    bool may_leave = false;
    bool may_return = false;
    bool waits = false;
    bool has_other_point = false;
    const struct node *first = NULL;
    FOR_EACH(const struct node *, node, made) {
        is_past_label |= node == label;
        first = first || (node->flags & FLAG_IMPLICIT) ? first : node;
        has_other_point |= g_hash_table_contains(audit->understood, node);
        bool is_number = node->kind == NODE_CONSTANT && node->value == label->value && label->value != 0 &&
                         (!is_past_label || statement_of(node)->kind != NODE_RETURN);
        uses_number |= is_number;
        uses_number_before |= is_number && !is_past_label;
        may_leave |= leaves(node);
        may_return |= node->kind == NODE_RETURN;
        waits |= leaves(node) && is_under_own_test(node);
    }
    /* The cases of a table come first in their macros. */
    bool is_embedded = first && first->kind != NODE_CASE && first->kind != NODE_BREAK;
    const struct coroutine *coroutine = coroutine_around(audit, label);
    if (coroutine && (coroutine->points->len > 0 || is_embedded))
        return (uses_number_before && may_leave) ||
               (!has_other_point && (waits || (uses_number && may_leave)));
    return is_embedded && uses_number_before && may_return;
}

static bool has_saved_address(const struct audit *audit, const struct node *label, const GPtrArray *made)
{
    bool takes_address = false;
    bool returns = false;
    FOR_EACH(const struct node *, node, made) {
        takes_address |= node->kind == NODE_LABEL_ADDRESS && g_strcmp0(node->name, label->name) == 0;
        returns |= node->kind == NODE_RETURN;
    }
    /* An interpreter saves the address that one of its own computed gotos comes back to. */
    return takes_address && returns && (audit->has_coroutine || !audit->has_computed_goto);
}

static bool is_jumped_to_from_above(const struct node *body, const struct node *label)
{
    for (const struct node *node = body; node != label; node = node_next(node, body)) {
        if (node->kind == NODE_GOTO && g_strcmp0(node->name, label->name) == 0 &&
            !same_expansion(node, label))
            return true;
    }
    return false;
}

/* A macro that ends a function also stores and returns, ahead of its label for errors. */
static bool is_followed_by_own_code(const struct node *body, const struct node *label)
{
    for (const struct node *node = label; node; node = node_next(node, body)) {
        if (!span_contains(label->expansion, node->span))
            return true;
    }
    return false;
}

/* The macro saves a number and returns, and code above jumps to its label, as a chain of `if` and `goto`
 * does. */
static bool is_target_of_tests(const struct audit *audit, const struct node *label, const GPtrArray *made)
{
    bool stores = false;
    bool departs = false;
    FOR_EACH(const struct node *, node, made) {
        if (node == label)
            break;
        stores |= node->kind == NODE_ASSIGN && node->operation == OPERATION_NONE &&
                  constant_value(node->children[1], &(int64_t){0});
        departs |= stores && node->kind == NODE_RETURN;
    }
    return departs && !audit->has_coroutine && is_jumped_to_from_above(audit->body, label) &&
           is_followed_by_own_code(audit->body, label);
}

static bool is_resume_label(const struct audit *audit, const struct node *node)
{
    const GPtrArray *made = g_hash_table_lookup(audit->calls, GUINT_TO_POINTER(node->expansion.begin));
    if (node->kind == NODE_CASE)
        return is_resume_case(audit, node, made);
    return has_saved_address(audit, node, made) || is_target_of_tests(audit, node, made);
}

static void note_understood(GHashTable *understood, const GPtrArray *points)
{
    FOR_EACH(const struct point *, point, points) {
        g_hash_table_add(understood, (void *)point->label);
        if (point->entry)
            g_hash_table_add(understood, (void *)point->entry);
    }
}

static void note_made(GHashTable *calls, const struct node *node)
{
    void *call = GUINT_TO_POINTER(node->expansion.begin);
    if (!g_hash_table_contains(calls, call))
        g_hash_table_insert(calls, call, g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(calls, call), (void *)node);
}

const struct node *first_unread_label(struct function *function, const GPtrArray *candidates,
                                      bool has_coroutine)
{
    g_autoptr(GHashTable) understood = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) calls = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) labels = g_ptr_array_new();
    struct audit audit = {function_body(function), candidates, has_coroutine, false, understood, calls};
    FOR_EACH(const struct coroutine *, candidate, candidates) {
        if (candidate->unclear_label)
            return candidate->unclear_label;
        note_understood(understood, candidate->points);
        note_understood(understood, candidate->marks);
    }
    FOR_EACH_NODE(node, audit.body) {
        audit.has_computed_goto |= node->kind == NODE_GOTO_INDIRECT;
        if (!node->expansion.source)
            continue;
        note_made(calls, node);
        if ((node->kind == NODE_CASE || node->kind == NODE_LABEL) && node_is_from_macro(node) &&
            !g_hash_table_contains(understood, node))
            g_ptr_array_add(labels, (void *)node);
    }
    FOR_EACH(const struct node *, label, labels) {
        if (is_resume_label(&audit, label))
            return label;
    }
    return NULL;
}
