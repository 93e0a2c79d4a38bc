#include "shapes/instances.h"

#include "base/each.h"

struct census {
    const struct coroutine *coroutine;
    uint32_t state_parameter;
    const char *future; /* the struct, for a coroutine that an executor polls */
    const struct node *first_state;
    const struct variable *first_future;
};

static bool shows_another_state(struct program *program, struct census *census, struct function *caller,
                                const struct node *call)
{
    const struct node *argument = call_argument(call, census->state_parameter);
    const struct place *state = place_pointed_to(places_of(program, caller), argument);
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

struct span second_instance(struct program *program, const struct coroutine *coroutine)
{
    const struct function *function = coroutine->function;
    struct census census = {.coroutine = coroutine};
    while (census.state_parameter < function->parameter_count &&
           !(coroutine->state && function->parameters[census.state_parameter] == coroutine->state->root))
        census.state_parameter++;
    if (census.state_parameter == function->parameter_count)
        return (struct span){0};
    const struct type *holder = function->parameters[census.state_parameter]->type->target;
    census.future = coroutine->mechanism == MECHANISM_ASYNC && holder ? holder->name : NULL;
    FOR_EACH(struct function *, caller, program->unit->functions) {
        const struct node *body = function_body(caller);
        bool counts_futures = census.future && !is_constructor(caller, census.future);
        bool is_glue = caller->span.source && (body ? body->flags & FLAG_FROM_MACRO : 0) && census.future;
        FOR_EACH_NODE(node, body) {
            if (node->kind == NODE_CALL && node->function == function && !is_glue &&
                shows_another_state(program, &census, caller, node))
                return node->span;
            if (counts_futures && node->variable && shows_another_future(&census, node->variable))
                return node->span;
        }
    }
    return (struct span){0};
}
