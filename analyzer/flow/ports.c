#include "flow/ports.h"

#include "base/each.h"
#include "lex/words.h"

bool is_made_by(const struct node *node, const char *macro)
{
    return (node->flags & FLAG_FROM_MACRO) && node->expansion.source &&
           word_is(peek_word(node->expansion), macro);
}

static bool is_panic(const struct step *step)
{
    const struct function *callee = step->node->function;
    return step->kind == STEP_CALL &&
           ((callee && callee->never_returns) || call_means(NULL, MEANS_NEVER_RETURNING, step->node));
}

const struct step *panic_at_end_of_port(const struct coroutine *coroutine)
{
    if (!coroutine->dispatch || !is_made_by(coroutine->dispatch, "ASYNC_BEGIN"))
        return NULL;
    const struct step *panic = NULL;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (!is_made_by(step->node, "ASYNC_END"))
            continue;
        if (step->kind == STEP_WRITE)
            return NULL;
        panic = is_panic(step) ? step : panic;
    }
    return panic;
}
