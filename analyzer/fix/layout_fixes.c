/* Fixes that only change how a suspension is set out. */
#include "fix/draft.h"
#include "fix/offer.h"

void offer_braces(struct lint *lint, struct finding *finding, const struct node *control, struct span call)
{
    if (!lint->with_fixes || !span_contains(lint->function->extent, call) ||
        control->span.begin >= call.begin)
        return;
    struct draft *draft = draft_new(lint);
    struct span body = with_semicolon(call);
    /* Without its `;`, a macro of C may be the prefix of the statement that follows. */
    bool is_whole = body.end > call.end || draft->language == LANGUAGE_SAFEC ||
                    word_is(word_before(call, end_of(call)), ";");
    if (is_whole && draft_braces(draft, lint->function, control, body, NULL))
        draft_offer(draft, finding, "Put braces around the await", false);
}

void offer_own_line(struct lint *lint, struct finding *finding, struct span call, struct span earlier)
{
    struct span extent = lint->function->extent;
    if (!lint->with_fixes || !span_contains(extent, call) || !on_same_line(call, earlier) ||
        earlier.end > call.begin)
        return;
    struct draft *draft = draft_new(lint);
    struct span before = word_before(extent, call);
    struct span gap = span_between(before, call);
    const char *comment = g_strchomp(arena_own(draft->arena, span_text(gap), g_free));
    const char *layout = word_is_among(before, "; }") ? BREAK : BREAK DEEPER;
    draft_replace(draft, gap, arena_printf(draft->arena, "%s%s", comment, laid_out(draft, call, layout)));
    draft_offer(draft, finding, "Put the suspension on a line of its own", false);
}
