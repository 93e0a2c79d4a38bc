/* Fixes that only change how a suspension is set out. */
#include "refactor/draft.h"
#include "refactor/offer.h"

void offer_braces(struct drafter *drafter, struct finding *finding, const struct function *function,
                  const struct node *control, struct span call)
{
    struct draft *draft = draft_new(drafter, finding, function);
    if (!draft || !span_contains(function->extent, call) || control->span.begin >= call.begin)
        return;
    struct span body = with_semicolon(call);
    /* Without its `;`, a macro of C may be the prefix of the statement that follows. */
    bool is_whole = body.end > call.end || draft->language == LANGUAGE_SAFEC ||
                    word_is(word_before(call, end_of(call)), ";");
    if (is_whole && draft_braces(draft, function, control, body, NULL))
        draft_offer(draft, "Put braces around the await");
}

void offer_own_line(struct drafter *drafter, struct finding *finding, const struct function *function,
                    struct span call, struct span earlier)
{
    struct span extent = function->extent;
    struct draft *draft = draft_new(drafter, finding, function);
    if (!draft || !span_contains(extent, call) || !on_same_line(call, earlier) || earlier.end > call.begin)
        return;
    struct span before = word_before(extent, call);
    struct span gap = span_between(before, call);
    const char *comment = g_strchomp(arena_own(draft->arena, span_text(gap), g_free));
    const char *layout = word_is_among(before, "; }") ? BREAK : BREAK DEEPER;
    draft_replace(draft, gap, arena_printf(draft->arena, "%s%s", comment, laid_out(draft, call, layout)));
    draft_offer(draft, "Put the suspension on a line of its own");
}
