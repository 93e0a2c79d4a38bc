#include "shapes/loops.h"

/* The outermost of `inner` and the loops around it that lies within `outer`; NULL if there is none. */
static struct loop *loop_within(struct loop *inner, const struct loop *outer)
{
    while (inner && inner->outer != outer)
        inner = inner->outer;
    return inner;
}

/* The last step of a lap, or 0 if nothing leads back to the label. A goto takes in the loops that it leaves.
 */
static uint32_t last_step_of_lap(const struct step *label)
{
    uint32_t last = 0;
    FOR_EACH_INCOMING(edge, label) {
        const struct step *jump = edge->from;
        const struct loop *left = loop_within(jump->loop, label->loop);
        if (jump->node->kind == NODE_GOTO && jump->kind == STEP_JUMP && jump->index > label->index &&
            (left || jump->loop == label->loop))
            last = MAX(last, left ? left->end->index : jump->index);
    }
    return last;
}

static void add_loop(struct step *label, uint32_t last)
{
    struct step **steps = (struct step **)label->graph->steps->pdata;
    struct loop lap = {label, steps[last + 1], label->loop, false};
    for (uint32_t i = label->index; i <= last; i++)
        lap.suspends |= steps[i]->point != NULL;
    if (!lap.suspends)
        return;
    struct loop *loop = ARENA_NEW(label->graph->arena, struct loop);
    *loop = lap;
    for (uint32_t i = label->index; i <= last; i++) {
        struct loop *inner = loop_within(steps[i]->loop, lap.outer);
        if (!inner)
            steps[i]->loop = loop;
        else if (inner != loop)
            inner->outer = loop;
    }
}

void add_goto_loops(struct graph *graph)
{
    /* The last label comes first, so that loops which overlap are made to nest. */
    for (guint i = graph->exit->index; i-- > 0;) {
        struct step *label = graph->steps->pdata[i];
        bool is_users = label->node->kind == NODE_LABEL && !label->is_from_macro && !label->is_in_prologue;
        if (is_users && last_step_of_lap(label) > 0)
            add_loop(label, last_step_of_lap(label));
    }
}

bool is_head_of_loop(const struct step *step)
{
    if (step->loop && step->loop->head == step) {
        const struct node *lap = node_child(step->node, 1);
        return !step->is_from_macro || (lap && lap->count > 0);
    }
    FOR_EACH_INCOMING(edge, step) {
        if (edge->from->kind == STEP_JUMP && edge->from->index > step->index)
            return step->node->kind == NODE_LABEL && !step->is_from_macro;
    }
    return false;
}

bool is_within_loop(const struct step *step, const struct step *head)
{
    bool is_statement = head->loop && head->loop->head == head;
    return step->index >= head->index && (!is_statement || step->index < head->loop->end->index);
}
