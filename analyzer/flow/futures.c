#include "flow/futures.h"

#include "flow/access.h"
#include "flow/forwarding.h"
#include "lex/words.h"

const struct place *whole_future(const struct place *place)
{
    bool is_handle = place && place->kind == PLACE_MEMBER && g_str_equal(place->name, "future") &&
                     place->type->kind == TYPE_POINTER;
    return is_handle ? place->parent : place;
}

static const struct place *argument_future(const struct graph *graph, const struct node *call, uint32_t index)
{
    const struct node *argument = call_argument(call, index);
    const struct place *value = place_of(graph->places, argument);
    bool is_by_value = value && value->type->kind != TYPE_POINTER;
    return whole_future(is_by_value ? value : place_pointed_to(graph->places, argument));
}

/* The C function RECORD_method, called with a struct RECORD. */
static bool is_c_method(const struct node *call, const char *method)
{
    const struct node *receiver = call_argument(call, 0);
    const char *record = receiver && receiver->type->target ? receiver->type->target->name : NULL;
    g_autofree char *name = record ? g_strconcat(record, "_", method, NULL) : NULL;
    return name && g_strcmp0(name, call->name) == 0;
}

static bool takes_context(const struct node *call)
{
    const struct node *context = call_argument(call, 1);
    const struct type *type = context && context->type->target ? context->type->target : NULL;
    const char *name = type ? type->name : NULL;
    return g_strcmp0(name, "async_context") == 0 || g_strcmp0(name, "Context") == 0;
}

enum handling handling_of_call(const struct program *program, const struct node *call)
{
    uint32_t count = call_argument_count(call);
    if (count > 0 && call_means(NULL, MEANS_RUNNING, call))
        return HANDLING_RUNS;
    if (count > 0 && call_means(NULL, MEANS_SPAWNING, call))
        return HANDLING_SPAWNS;
    if (count == 2 && (call_means(NULL, MEANS_POLLING, call) || is_c_method(call, "poll")) &&
        (program->unit->language == LANGUAGE_SAFEC || takes_context(call)))
        return HANDLING_POLLS;
    if (count == 1 && (call_means(NULL, MEANS_DROPPING, call) || is_c_method(call, "drop")))
        return HANDLING_DROPS;
    return HANDLING_NONE;
}

struct future_use future_use_at(struct program *program, const struct graph *graph, const struct step *step)
{
    if (step->kind == STEP_POLL)
        return (struct future_use){HANDLING_POLLS, step->place, NULL};
    if (step->kind != STEP_CALL)
        return (struct future_use){0};
    const struct node *call = step->node;
    enum handling handling = handling_of_call(program, call);
    if (handling == HANDLING_NONE)
        return forwarded_use(program, graph, call);
    bool comes_last = handling == HANDLING_RUNS || handling == HANDLING_SPAWNS;
    return (struct future_use){
        handling, argument_future(graph, call, comes_last ? call_argument_count(call) - 1 : 0), NULL};
}

/* The future's poll method, if it is a coroutine in sight. */
static const struct coroutine *coroutine_of_future(struct program *program, const struct place *future)
{
    const struct coroutine *coroutine =
        first_coroutine_of(program, find_method(program, future->type->name, "poll"));
    return coroutine && future_name(coroutine) ? coroutine : NULL;
}

bool is_beside_state(struct program *program, const struct place *future, const struct place *part)
{
    if (!part || part->depth <= future->depth || part->type->kind != TYPE_SCALAR)
        return false;
    const struct coroutine *coroutine = coroutine_of_future(program, future);
    return coroutine && g_strcmp0(part->name, coroutine->state->name) != 0;
}

/* Of a coroutine in sight, only the state decides whether it is new. NULL for any other future. */
static const struct place *state_within(struct program *program, const struct graph *graph,
                                        const struct place *future)
{
    const struct coroutine *coroutine = coroutine_of_future(program, future);
    return coroutine ? place_rebase(graph->places, coroutine->state, future) : NULL;
}

bool may_remake(struct program *program, const struct graph *graph, const struct step *step,
                const struct place *future)
{
    if (step->kind == STEP_WRITE || step->kind == STEP_DECLARE) {
        if (!place_depends_on(future, step->place) && !places_overlap(future, step->place))
            return false;
        const struct place *state = state_within(program, graph, future);
        if (state)
            return place_depends_on(state, step->place);
        bool is_input = step->place->depth > future->depth && stored_value(step) &&
                        !constant_value(stored_value(step), &(int64_t){0}) &&
                        step->place->type->kind == TYPE_SCALAR &&
                        find_method(program, future->type->name, "poll");
        return !is_input;
    }
    if (step->kind != STEP_CALL || future_use_at(program, graph, step).handling != HANDLING_NONE)
        return false;
    if (call_means(NULL, MEANS_RESETTING, step->node))
        return places_overlap(place_pointed_to(graph->places, call_argument(step->node, 0)), future);
    struct function *callee = future->is_in_frame ? NULL : visible_callee(step->node);
    if (future->root->storage == STORAGE_GLOBAL && callee &&
        node_mentions(function_body(callee), future->root))
        return true;
    /* An unseen method of a library's future only looks at it. */
    unsigned remaking = EFFECT_WRITES | EFFECT_UNKNOWN;
    const struct place *receiver = place_pointed_to(graph->places, call_argument(step->node, 0));
    if (visible_callee(step->node) || receiver != future ||
        (step->node->function && step->node->function->span.source))
        remaking |= EFFECT_CLEARS;
    if (!(call_effects_on(program, graph, step, future) & remaking))
        return false;
    const struct place *state = state_within(program, graph, future);
    return !state || (call_effects_on(program, graph, step, state) & remaking);
}

bool is_stream(const struct program *program, const struct place *future)
{
    return name_means(program->names, MEANS_STREAM, NULL, future->type->name);
}

const struct step *poll_step(const struct coroutine *coroutine, const struct point *point)
{
    if (point->label->kind != NODE_ASYNC_AWAIT || !node_child(point->label, 0))
        return NULL;
    const GPtrArray *steps = coroutine->graph->steps;
    const struct step *step = step_at(coroutine->graph, point->label);
    while (step && step->kind != STEP_POLL)
        step = steps->pdata[step->index + 1];
    return step;
}

const char *future_name(const struct coroutine *coroutine)
{
    const struct place *holder = state_holder(coroutine);
    const struct function *function = coroutine->function;
    bool is_self = coroutine->mechanism == MECHANISM_ASYNC && holder && holder->depth == 1 &&
                   function->parameter_count > 0 && holder->root == function->parameters[0];
    if (!is_self)
        return NULL;
    return function->owner ? function->owner : holder->type->name;
}

bool is_drop_out_of_sight(struct program *program, const struct coroutine *coroutine)
{
    const char *name = future_name(coroutine);
    const struct record *record = name ? unit_record(program->unit, name) : NULL;
    if (!record || find_method(program, name, "drop"))
        return false;
    const char *function = arena_printf(program->arena, "%s_drop", name);
    return g_ptr_array_find_with_equal_func(record->method_names, "drop", g_str_equal, NULL) ||
           has_word(text_from(record->span.source, 0), function) ||
           has_word(text_from(coroutine->function->span.source, 0), function);
}
