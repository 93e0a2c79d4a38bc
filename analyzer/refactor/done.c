/* Makes every path through drop() leave the state at ASYNC_DONE. */
#include "refactor/drop_method.h"
#include "refactor/wipes.h"

enum { STATE_DONE = -1 };

static bool stores_done(const struct drop_method *drop, const struct node *statement)
{
    int64_t value = 0;
    return is_state_store(drop, statement) && statement->operation == OPERATION_NONE &&
           constant_value(statement->children[1], &value) && value == STATE_DONE;
}

static bool holds_only_when_done(const struct drop_method *drop, const struct node *condition)
{
    for (int64_t number = 0; number <= drop->coroutine->points->len; number++) {
        if (outcome_at(drop, condition, number) != 0)
            return false;
    }
    return outcome_at(drop, condition, STATE_DONE) == 1;
}

/* Whether the state is done whenever child `index` of `parent` is reached. */
static bool is_done_at(const struct drop_method *drop, const struct node *parent, uint32_t index)
{
    for (; parent; index = parent->index, parent = parent->parent) {
        if (parent->kind == NODE_IF && index == 1 && holds_only_when_done(drop, parent->children[0]))
            return true;
        for (uint32_t i = index; parent->kind == NODE_BLOCK && i-- > 0;) {
            const struct node *before = parent->children[i];
            if (node_is_label(before))
                return before->kind == NODE_CASE && before->value == STATE_DONE &&
                       (i == 0 || parent->children[i - 1]->kind == NODE_BREAK);
            FOR_EACH_NODE(node, before) {
                if (is_state_store(drop, node) && (node == before || !stores_done(drop, node)))
                    return stores_done(drop, node);
            }
        }
    }
    return false;
}

/* A store of another constant, right before the way out, is the one to correct. */
static bool correct_store(const struct drop_method *drop, const struct node *block, uint32_t index)
{
    const struct node *store = block->kind == NODE_BLOCK && index > 0 ? block->children[index - 1] : NULL;
    if (!store || !is_state_store(drop, store) || store->expansion.source ||
        store->operation != OPERATION_NONE || !constant_value(store->children[1], &(int64_t){0}))
        return false;
    draft_doubt(drop->draft, "drop() may leave another state on purpose, so that the future can run again");
    struct span equals = find_sign(store->span, "=");
    draft_replace(drop->draft,
                  trimmed(span_between(equals, find_sign(text_from(equals.source, equals.end), ";"))),
                  "ASYNC_DONE");
    return true;
}

/* After `if (!self)` there is no state to set. */
static bool is_without_self(const struct drop_method *drop, const struct node *exit)
{
    const struct node *test = node_ancestor(exit, NODE_IF);
    const struct node *condition = test ? test->children[0] : NULL;
    FOR_EACH_NODE(node, condition) {
        if (node->variable == drop->function->parameters[0] && node->parent->kind != NODE_DEREFERENCE)
            return true;
    }
    return false;
}

static bool finish_return(const struct drop_method *drop, const struct node *exit, const char *store)
{
    const struct node *parent = exit->parent;
    if (is_done_at(drop, parent, exit->index) || correct_store(drop, parent, exit->index))
        return true;
    if (node_child(exit, 0) || exit->expansion.source || is_without_self(drop, exit))
        return false;
    struct span statement = with_semicolon(exit->span);
    if (parent->kind != NODE_BLOCK)
        return draft_braces(drop->draft, drop->function, parent, statement, store);
    if (parent->parent && parent->parent->kind == NODE_MATCH)
        draft_replace(drop->draft, statement, arena_printf(drop->draft->arena, "{ %s return; }", store));
    else
        draft_insert_before(drop->draft, drop->function, statement, store);
    return true;
}

static bool can_run_off_end(const struct node *statement)
{
    if (statement && statement->kind == NODE_BLOCK && statement->count > 0)
        return can_run_off_end(statement->children[statement->count - 1]);
    if (statement && statement->kind == NODE_IF)
        return can_run_off_end(statement->children[1]) || can_run_off_end(node_child(statement, 2));
    return !statement || statement->kind != NODE_RETURN;
}

void offer_done(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                struct function *function)
{
    struct drop_method drop;
    struct draft *draft = draft_new(drafter, finding, function);
    if (!draft || !read_drop_method(draft, coroutine, function, &drop))
        return;
    const struct record *record = unit_record(draft->unit, function->parameters[0]->type->target->name);
    const struct wipes *wipes = record ? wipes_in(draft, function, record) : NULL;
    if (!wipes || wipes->frees)
        return;
    doubt_wipes(draft, wipes);
    draft_rely(draft, PREMISE_NOT_RELEASED, record, NULL);
    const char *store = arena_printf(drop.draft->arena, "%s = ASYNC_DONE;", drop.state_text);
    FOR_EACH_NODE(node, drop.body) {
        if (node->kind == NODE_RETURN && !finish_return(&drop, node, store))
            return;
    }
    uint32_t count = drop.body->count;
    if (can_run_off_end(drop.body) && !is_done_at(&drop, drop.body, count) &&
        !correct_store(&drop, drop.body, count))
        draft_append(drop.draft, drop.body->span, store);
    draft_offer(drop.draft, "Set the state to ASYNC_DONE");
}
