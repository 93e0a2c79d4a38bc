#include "shapes/instances.h"

#include "base/each.h"

struct census {
    const char *future; /* the struct, for a coroutine that an executor polls */
    GHashTable *forwarders;
    const struct node *first_state;
    const struct variable *first_future;
};

static const struct node *find_other_state(struct program *program, struct census *census,
                                           const struct function *callee, const struct variable *parameter);

static bool is_called(const struct program *program, const struct function *callee)
{
    FOR_EACH(struct function *, caller, program->unit->functions) {
        const struct node *body = caller == callee ? NULL : function_body(caller);
        FOR_EACH_NODE(node, body) {
            if (node->kind == NODE_CALL && node->function == callee)
                return true;
        }
    }
    return false;
}

static bool shows_another_state(struct program *program, struct census *census, struct function *caller,
                                const struct node *argument)
{
    const struct place *state = place_pointed_to(places_of(program, caller), argument);
    /* A static function that hands its parameter on has the states that its own callers give it. */
    if (state && state->depth == 1 && state->is_exact && state->root->storage == STORAGE_PARAMETER &&
        caller->is_static && is_called(program, caller))
        return g_hash_table_add(census->forwarders, caller) &&
               find_other_state(program, census, caller, state->root);
    if (!state || !state->is_exact || state->indirections > 0)
        return true;
    if (!census->first_state)
        census->first_state = argument;
    return !same_expression(census->first_state, argument);
}

static bool shows_another_future(struct census *census, const struct variable *variable)
{
    const struct type *type = variable->type;
    if (type->kind == TYPE_ARRAY)
        return g_strcmp0(type->target->name, census->future) == 0;
    if (g_strcmp0(type->name, census->future) != 0)
        return false;
    if (!census->first_future)
        census->first_future = variable;
    return census->first_future != variable;
}

static bool is_constructor(const struct function *function, const char *record)
{
    return function->result && g_strcmp0(function->result->name, record) == 0;
}

static const struct node *find_other_state(struct program *program, struct census *census,
                                           const struct function *callee, const struct variable *parameter)
{
    uint32_t index = 0;
    while (index < callee->parameter_count && callee->parameters[index] != parameter)
        index++;
    FOR_EACH(struct function *, caller, program->unit->functions) {
        const struct node *body = function_body(caller);
        bool counts_futures = census->future && !is_constructor(caller, census->future);
        bool is_glue = caller->span.source && (body ? body->flags & FLAG_FROM_MACRO : 0) && census->future;
        FOR_EACH_NODE(node, body) {
            if (node->kind == NODE_CALL && node->function == callee && !is_glue &&
                shows_another_state(program, census, caller, call_argument(node, index)))
                return node;
            if (counts_futures && node->variable && shows_another_future(census, node->variable))
                return node;
        }
    }
    return NULL;
}

struct span second_instance(struct program *program, const struct coroutine *coroutine)
{
    const struct variable *parameter = coroutine->state ? coroutine->state->root : NULL;
    if (!parameter || parameter->storage != STORAGE_PARAMETER)
        return (struct span){0};
    g_autoptr(GHashTable) forwarders = g_hash_table_new(NULL, NULL);
    const struct type *holder = parameter->type->target;
    struct census census = {.future = coroutine->mechanism == MECHANISM_ASYNC && holder ? holder->name : NULL,
                            .forwarders = forwarders};
    const struct node *sign = find_other_state(program, &census, coroutine->function, parameter);
    return sign ? sign->span : (struct span){0};
}
