#include "shapes/ports.h"

#include "base/each.h"
#include "lex/words.h"

bool is_made_by(const struct node *node, const char *macro)
{
    return (node->flags & FLAG_FROM_MACRO) && node->expansion.source &&
           word_is(peek_word(node->expansion), macro);
}

static bool is_panic(const struct step *step)
{
    return (step->callee && step->callee->never_returns) || step_has_model(step, EFFECT_HALT);
}

const struct step *panic_at_end_of_port(const struct coroutine *coroutine)
{
    if (!coroutine->dispatch || !is_made_by(coroutine->dispatch, "ASYNC_BEGIN"))
        return NULL;
    const struct step *panic = NULL;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (!is_made_by(step->node, "ASYNC_END"))
            continue;
        if (step->kind == STEP_STORE)
            return NULL;
        panic = is_panic(step) ? step : panic;
    }
    return panic;
}
