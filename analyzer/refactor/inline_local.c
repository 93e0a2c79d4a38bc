/* Replaces each read of a prologue's local by its initialiser. */
#include "analysis/timers.h"
#include "analysis/waits.h"
#include "refactor/draft.h"
#include "refactor/offer.h"
#include "refactor/uses.h"

static bool is_truth(const struct node *value)
{
    return (value->kind == NODE_UNARY || value->kind == NODE_BINARY) &&
           (value->operation == OPERATION_NOT ||
            (value->operation >= OPERATION_EQUAL && value->operation <= OPERATION_OR));
}

static bool is_converted(const struct node *value, const struct type *type)
{
    const struct type *own = value->type;
    return !is_truth(value) &&
           (own->kind == TYPE_UNKNOWN || own->kind != type->kind || own->size != type->size ||
            own->is_unsigned != type->is_unsigned || g_strcmp0(own->name, type->name) != 0);
}

/* Another local of the prologue may be out of date itself. */
static bool reads_derived_local(const struct node *value)
{
    FOR_EACH_NODE(node, value) {
        const struct variable *variable = node->kind == NODE_VARIABLE ? node->variable : NULL;
        if (!variable || variable->storage != STORAGE_LOCAL || variable->type->kind == TYPE_POINTER)
            continue;
        FOR_EACH_NODE(part, variable->declaration) {
            if (part->kind == NODE_VARIABLE)
                return true;
        }
    }
    return false;
}

static bool is_in_wait(const struct coroutine *coroutine, const struct node *use)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        struct wait_test wait;
        if (step->kind == STEP_BRANCH && node_is_within(use, step->node) && find_wait(step, &wait))
            return true;
    }
    return false;
}

static bool needs_brackets(const struct function *function, const struct node *use, const struct node *value)
{
    bool is_simple =
        value->kind == NODE_VARIABLE || value->kind == NODE_MEMBER || value->kind == NODE_INDEX ||
        (value->kind == NODE_CALL && !g_str_has_prefix(value->name ? value->name : "", "operator"));
    /* A macro need not put its argument in brackets. */
    return !is_simple && (use->expansion.source || !word_is(word_before(function->extent, use->span), "(") ||
                          !word_is(word_after(use->span), ")"));
}

static void doubt_calls(struct draft *draft, const struct step *declaration)
{
    struct formula formula = formula_of(declaration->graph, declaration->value);
    FOR_EACH_TERM(term, formula) {
        if (term->kind == TERM_UNKNOWN || (term->kind == TERM_READING && !term->is_time))
            draft_doubt(draft,
                        "a call in it may do more than give a value, and would be made at other times");
    }
}

void offer_inlining(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                    const struct step *declaration)
{
    struct function *function = coroutine->function;
    const struct variable *variable = declaration->place->root;
    struct draft *draft = draft_new(drafter, finding, function);
    const struct node *value = declaration->is_declaration ? node_child(variable->declaration, 0) : NULL;
    if (!draft || !value || declaration->is_from_macro || !word_is(word_after(variable->declarator), "=") ||
        !can_be_copied(draft, function, value) || reads_derived_local(value))
        return;
    struct span statement = with_semicolon(variable->declaration->span);
    struct span equals = word_after(variable->declarator);
    struct span end = find_sign(span_between(variable->specifiers, end_of(statement)), ", ;");
    const GArray *uses = uses_of(draft, function, variable);
    if (!uses || !word_is(end, ";"))
        return;
    const char *text = text_of(draft->arena, trimmed(span_between(equals, end)));
    const struct node *body = function_body(function);
    struct span last = {0};
    guint count = 0;
    FOR_EACH_NODE(use, body) {
        if (use->kind != NODE_VARIABLE || use->variable != variable || span_equal(use->span, last))
            continue;
        if (!word_is(use->span, variable->name) || !stays_in_branch(span_join(statement, use->span)))
            return;
        if (!is_in_wait(coroutine, use))
            draft_doubt(draft, "code other than a wait reads '%s', and may need the old value",
                        variable->name);
        draft_replace(draft, use->span,
                      needs_brackets(function, use, value) ? arena_printf(draft->arena, "(%s)", text) : text);
        last = use->span;
        count++;
    }
    if (count != uses->len)
        return;
    if (is_converted(value, variable->type))
        draft_doubt(draft, "the value would no longer be converted to the type of '%s'", variable->name);
    if (has_comment(span_between(word_before(function->extent, statement), word_after(statement))))
        draft_doubt(draft, "a comment beside it would stay behind");
    doubt_calls(draft, declaration);
    doubt_other_builds(draft, function, variable->name);
    draft_remove(draft, statement);
    draft_offer(draft, "Work the value out where it is tested");
}
