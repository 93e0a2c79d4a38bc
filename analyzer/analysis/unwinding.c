/* Whether a throw or a longjmp lands in the function that it comes from. */
#include "analysis/effects.h"
#include "ir/walk.h"

#include <string.h>

static bool is_caught(const struct effect *throwing)
{
    const char *thrown = throwing->clause->holder;
    for (const struct node *node = throwing->step->node; node->parent; node = node->parent) {
        const struct node *block = node->parent;
        for (uint32_t i = 1; block->kind == NODE_TRY_BLOCK && node->index == 0 && i < block->count; i++) {
            const char *caught = block->children[i] ? block->children[i]->name : NULL;
            if (!thrown || !caught || strstr(thrown, caught))
                return true;
        }
    }
    return false;
}

static enum verdict find_jump_in_later_poll(struct path *path, void *jump)
{
    if (step_has_model(path->step, EFFECT_SETJMP))
        return END_PATH;
    return path->step == jump && path->has_resumed ? END_WALK : WALK_ON;
}

static bool may_be_same_buffer(const struct place *a, const struct place *b)
{
    return !a || !b || a->indirections > 0 || b->indirections > 0 || a->root == b->root;
}

bool is_contained(const struct effect *unwinding)
{
    const struct step *step = unwinding->step;
    for (guint i = 0; (unwinding->kinds & EFFECT_LONGJMP) && i < step->index; i++) {
        const struct step *saving = step->graph->steps->pdata[i];
        if (step_has_model(saving, EFFECT_SETJMP) &&
            may_be_same_buffer(argument_target(saving, 0), unwinding->place) &&
            (saving->is_in_prologue ||
             !walk_after(saving, (struct walk){.visit = find_jump_in_later_poll, .data = (void *)step})))
            return true;
    }
    return (unwinding->kinds & EFFECT_THROW) && is_caught(unwinding);
}
