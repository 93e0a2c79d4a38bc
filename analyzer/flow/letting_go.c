#include "flow/letting_go.h"

#include "base/each.h"
#include "flow/access.h"
#include "flow/summary.h"
#include "flow/walk.h"

static bool writes_global(struct function *function, const struct variable *global)
{
    const struct node *body = function ? function_body(function) : NULL;
    FOR_EACH_NODE(node, body) {
        bool may_write = node->kind == NODE_ADDRESS || node->kind == NODE_ASSIGN;
        if (may_write && node_mentions(node->children[0], global))
            return true;
    }
    return false;
}

/* A call that is handed the object again takes it back, unless it is known to do something else. */
static bool takes_back(struct program *program, const struct node *call, uint32_t index)
{
    if (call_means(NULL, MEANS_LETTING_GO, call))
        return true;
    const struct summary *summary = argument_summary(program, call, index);
    if (!summary)
        return known_pointer_use(call, index) == USE_UNKNOWN &&
               !call_means(program->names, MEANS_KEEPING, call) && statement_of(call) == call;
    if (summary->keepings->len > 0)
        return false;
    FOR_EACH(const struct step *, step, graph_of(program, call->function)->steps) {
        bool relinks = step->kind == STEP_WRITE && step->place && !step->place->is_in_frame &&
                       step->place->type->kind == TYPE_POINTER;
        if (relinks || (step->kind == STEP_CALL && statement_of(step->node) == step->node))
            return true;
    }
    return false;
}

static bool call_ends_keeping(struct program *program, const struct graph *graph,
                              const struct keeping *keeping, const struct step *step)
{
    const struct place *holder = keeping->holder;
    const struct place *lent = place_pointed_to(graph->places, keeping->origin);
    for (uint32_t i = 0; i < call_argument_count(step->node); i++) {
        const struct place *target = place_pointed_to(graph->places, call_argument(step->node, i));
        if (place_depends_on(holder, target) && frees_argument(program, step->node, i))
            return true;
        if (keeping->is_linked && places_overlap(target, lent) && takes_back(program, step->node, i))
            return true;
    }
    if (holder && holder->root->storage == STORAGE_GLOBAL && step != keeping->step &&
        writes_global(visible_callee(step->node), holder->root) && !keeping->is_linked)
        return true;
    return !keeping->is_linked && (call_effects_on(program, graph, step, holder) & EFFECT_WRITES);
}

bool ends_keeping(struct program *program, const struct graph *graph, const struct keeping *keeping,
                  const struct step *step)
{
    if (step->kind == STEP_CALL)
        return call_ends_keeping(program, graph, keeping, step);
    return step->kind == STEP_WRITE && step->node->operation == OPERATION_NONE &&
           place_depends_on(keeping->holder, step->place);
}

struct outlasting {
    struct program *program;
    const struct graph *graph;
    struct keeping *keeping;
};

static enum verdict find_exit(struct path *path, void *data)
{
    const struct outlasting *search = data;
    const struct step *step = path->step;
    if (step != search->keeping->step && ends_keeping(search->program, search->graph, search->keeping, step))
        return END_PATH;
    /* What a function makes, fills and returns holds the address for the caller. */
    const struct place *result =
        step->kind == STEP_RETURN ? place_pointed_to(search->graph->places, step->value) : NULL;
    if (result && result->root->storage == STORAGE_LOCAL &&
        place_is_part_of(search->keeping->holder, result)) {
        search->keeping->step = step;
        search->keeping->holder = NULL;
        return END_WALK;
    }
    return step == search->graph->exit ? END_WALK : WALK_ON;
}

GPtrArray *lasting_keepings(struct program *program, const struct graph *graph,
                            const struct variable *parameter)
{
    GPtrArray *lasting = arena_list(program->arena);
    const GPtrArray *keepings = find_keepings(program, graph, parameter);
    FOR_EACH(struct keeping *, keeping, keepings) {
        bool is_new = true;
        FOR_EACH(const struct keeping *, known, lasting)
            is_new &= known->holder != keeping->holder || known->step->kind != keeping->step->kind;
        struct outlasting search = {program, graph, keeping};
        if (is_new && walk_after((struct walk){graph, find_exit, &search, 0, NULL}, keeping->step))
            g_ptr_array_add(lasting, keeping);
    }
    return lasting;
}
