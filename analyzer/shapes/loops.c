#include "shapes/loops.h"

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
