#include "analysis/threads.h"

#include "analysis/unit_search.h"
#include "base/each.h"

static bool is_launched(const struct program *program, const struct function *entry)
{
    FOR_EACH(struct function *, function, program->unit->functions) {
        const struct node *body = own_body(function);
        FOR_EACH_NODE(node, body) {
            const struct node *call = node->kind == NODE_FUNCTION && node->function == entry ? node : NULL;
            while (call && call->kind != NODE_CALL)
                call = call->parent;
            if (call && call_has_model(program, call, EFFECT_LAUNCH))
                return true;
        }
    }
    return false;
}

bool has_thread_to_itself(struct program *program, const struct coroutine *coroutine)
{
    if (coroutine->mechanism == MECHANISM_ASYNC)
        return false;
    bool is_scheduled = false;
    bool is_spread = false;
    bool has_loose_ones = false; /* handed on by a function that any thread may call */
    FOR_EACH(struct function *, function, program->unit->functions) {
        const struct node *body = own_body(function);
        bool hands_it = false;
        bool hands_another = false;
        FOR_EACH_NODE(node, body) {
            if (node->kind != NODE_FUNCTION || !first_coroutine_of(program, node->function))
                continue;
            hands_it |= node->function == coroutine->function;
            hands_another |= node->function != coroutine->function;
        }
        if (hands_it && (hands_another || is_called_in_unit(program, function)))
            return false;
        is_scheduled |= hands_it;
        bool is_thread = (hands_it || hands_another) && is_launched(program, function);
        is_spread |= is_thread;
        has_loose_ones |= (hands_it || hands_another) && !is_thread && !is_entry_point(function);
    }
    return is_scheduled && (coroutine->suspensions->len == 0 || (is_spread && !has_loose_ones));
}
