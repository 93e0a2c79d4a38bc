#include "flow/forwarding.h"

#include "base/each.h"
#include "flow/walk.h"

enum { LONGEST_CHAIN = 8 };

static bool handles_futures(struct program *program, struct function *function)
{
    const struct node *body = function->is_checked && !function->is_plain ? function_body(function) : NULL;
    FOR_EACH_NODE(node, body) {
        enum handling handling = node->kind == NODE_CALL ? handling_of_call(program, node) : HANDLING_NONE;
        if (handling != HANDLING_NONE && handling != HANDLING_DROPS)
            return true;
    }
    return false;
}

bool may_have_forwarders(struct program *program)
{
    if (!program->forwarders) {
        program->forwarders = arena_table(program->arena, NULL, NULL);
        FOR_EACH(struct function *, function, program->unit->functions)
            program->handles_futures = program->handles_futures || handles_futures(program, function);
    }
    return program->handles_futures;
}

/* NULL unless exactly one step handles a future. */
static const struct step *only_handling(struct program *program, const struct graph *graph)
{
    const struct step *found = NULL;
    FOR_EACH(const struct step *, step, graph->steps) {
        if (!step->is_reachable || future_use_at(program, graph, step).handling == HANDLING_NONE)
            continue;
        if (found)
            return NULL;
        found = step;
    }
    return found;
}

struct bypass {
    const struct graph *graph;
    const struct step *avoided;
};

static enum verdict find_bypass(struct path *path, void *data)
{
    const struct bypass *bypass = data;
    if (path->step == bypass->avoided)
        return END_PATH;
    return path->step == bypass->graph->exit ? END_WALK : WALK_ON;
}

static bool leaves_future_alone(struct program *program, const struct graph *graph,
                                const struct step *handling, const struct place *future)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step != handling && step->is_reachable &&
            (may_remake(program, graph, step, future) || chain_from(program, graph, step, MEANS_RUNNING) ||
             (step->kind == STEP_CALL && call_means(NULL, MEANS_AWAITING_TASK, step->node))))
            return false;
    }
    return true;
}

/* In the helper's own places. */
static struct future_use use_by_helper(struct program *program, struct function *helper)
{
    const struct future_use none = {0};
    const struct graph *graph = graph_of(program, helper);
    const struct step *step = only_handling(program, graph);
    struct future_use use = step ? future_use_at(program, graph, step) : none;
    if (!use.future || use.handling == HANDLING_DROPS || use.future->root->storage != STORAGE_PARAMETER ||
        use.future->indirections != 1)
        return none;
    /* The caller of a poll has to see the result to know whether the future has finished. */
    if ((use.handling == HANDLING_POLLS && step->node->parent->kind != NODE_RETURN) ||
        walk_after((struct walk){graph, find_bypass, &(struct bypass){graph, step}, 0, NULL}, graph->entry) ||
        !leaves_future_alone(program, graph, step, use.future))
        return none;
    struct chain *chain = ARENA_NEW(program->arena, struct chain);
    *chain = (struct chain){step->node, use.within};
    use.within = chain;
    return use;
}

static const struct future_use *known_use(struct program *program, struct function *helper)
{
    struct future_use *use = g_hash_table_lookup(program->forwarders, helper);
    if (use || program->forwarding_depth == LONGEST_CHAIN)
        return use;
    use = ARENA_NEW(program->arena, struct future_use);
    g_hash_table_insert(program->forwarders, helper, use);
    program->forwarding_depth++;
    if (!first_coroutine_of(program, helper))
        *use = use_by_helper(program, helper);
    program->forwarding_depth--;
    return use;
}

struct future_use forwarded_use(struct program *program, const struct graph *graph, const struct node *call)
{
    bool is_own = call->function && call->function->is_checked && may_have_forwarders(program);
    struct function *helper = is_own ? visible_callee(call) : NULL;
    const struct future_use *inner = helper ? known_use(program, helper) : NULL;
    for (uint32_t i = 0; inner && inner->future && i < helper->parameter_count; i++) {
        const struct place *target = helper->parameters[i] == inner->future->root
                                         ? place_pointed_to(graph->places, call_argument(call, i))
                                         : NULL;
        if (target)
            return (struct future_use){inner->handling,
                                       whole_future(place_rebase(graph->places, inner->future, target)),
                                       inner->within};
    }
    return (struct future_use){0};
}
