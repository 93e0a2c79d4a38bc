/* Replaces the state that a macro or a child is given. */
#include "refactor/draft.h"
#include "refactor/offer.h"
#include "refactor/uses.h"

/* The whole argument of a macro or call that the expression is, or was made from; else NULL. */
static const struct node *typed_argument(const struct function *function, const struct node *expression)
{
    FOR_EACH_NODE(node, expression) {
        bool is_implied =
            node->count > 0 && node->children[0] && span_equal(node->span, node->children[0]->span);
        if (!is_implied && !node_is_from_macro(node) && span_contains(function->extent, node->span) &&
            word_is_among(word_before(function->extent, node->span), "( ,") &&
            word_is_among(word_after(node->span), ") ,") && !find_sign(node->span, ",").source)
            return node;
    }
    return NULL;
}

static bool have_same_type(const struct type *a, const struct type *b)
{
    if (a->target && b->target)
        return have_same_type(a->target, b->target);
    return a->kind != TYPE_UNKNOWN && a->kind == b->kind && a->size == b->size &&
           g_strcmp0(a->name, b->name) == 0;
}

void offer_other_state(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                       const struct node *wrong, const struct node *right, const char *doubt)
{
    const struct function *function = coroutine->function;
    struct draft *draft = draft_new(drafter, finding, function);
    wrong = draft ? typed_argument(function, wrong) : NULL;
    right = draft ? typed_argument(function, right) : NULL;
    if (!wrong || !right || !have_same_type(wrong->type, right->type) ||
        !can_be_copied(draft, coroutine->function, right))
        return;
    if (doubt)
        draft_doubt(draft, "%s", doubt);
    draft_replace(draft, wrong->span, text_of(draft->arena, right->span));
    draft_offer(draft, arena_printf(draft->arena, "Give it '%s'", text_of(draft->arena, right->span)));
}
