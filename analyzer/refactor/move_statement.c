/* Moves a statement from the prologue to the start of the body. */
#include "refactor/draft.h"
#include "refactor/offer.h"

/* It declares nothing, and does one thing. */
static bool is_self_contained(const struct node *statement)
{
    FOR_EACH_NODE(node, statement) {
        if (node != statement && node->kind == NODE_ASSIGN)
            return false;
    }
    return statement->kind == NODE_ASSIGN || statement->kind == NODE_CALL;
}

void offer_move_below_dispatch(struct drafter *drafter, struct finding *finding,
                               const struct coroutine *coroutine, const struct step *step)
{
    const struct function *function = coroutine->function;
    const struct node *dispatch = coroutine->dispatch;
    struct draft *draft = draft_new(drafter, finding, function);
    struct span macro = dispatch->kind == NODE_ASYNC_BEGIN ? dispatch->span : dispatch->expansion;
    if (!draft || !step->is_statement || step->is_from_macro || !is_self_contained(step->node) ||
        step->node->parent->parent || !span_contains(function->extent, macro) ||
        !span_contains(function->extent, step->span))
        return;
    struct span statement = with_semicolon(step->span);
    struct span begin = with_semicolon(macro);
    struct span moved = span_join(statement, begin);
    /* Without its `;`, the macro may be the head of a block. */
    if (statement.end > begin.begin || !word_is(word_before(begin, end_of(begin)), ";") ||
        !stays_in_branch(moved) || !on_same_line(start_of(statement), end_of(statement)))
        return;
    if (word_after(statement).begin != begin.begin)
        draft_doubt(draft, "the code between it and the dispatch may rely on it");
    if (has_comment(span_between(word_before(function->extent, statement), begin)))
        draft_doubt(draft, "a comment beside it would stay behind");
    draft_remove(draft, statement);
    draft_insert_after(draft, begin, begin, text_of(draft->arena, statement));
    draft_offer(draft, "Move the statement below the dispatch");
}
