#include "analysis/futures.h"

#include "analysis/escape.h"
#include "analysis/optional_handlings.h"
#include "analysis/wrappers.h"
#include "base/each.h"
#include "shapes/future_types.h"

bool may_handle_futures(struct program *program)
{
    struct unit *unit = program->unit;
    if (program->has_looked_for_futures)
        return program->has_futures;
    program->has_looked_for_futures = true;
    program->has_futures = unit->language == LANGUAGE_SAFEC || includes_reference_header(unit);
    FOR_EACH(struct function *, function, unit->functions) {
        for (guint i = 0; !program->has_futures && !function->is_plain && has_readable_body(function) &&
                          i < graph_of(program, function)->steps->len;
             i++)
            program->has_futures = step_has_model(graph_of(program, function)->steps->pdata[i],
                                                  EFFECTS_THAT_HANDLE & ~EFFECT_DROP);
    }
    return program->has_futures;
}

const GPtrArray *steps_with_futures(struct program *program, struct function *function)
{
    static const GPtrArray none = {0};
    return may_handle_futures(program) && has_readable_body(function) ? flow_of(program, function)->steps
                                                                      : &none;
}

const struct effect *handling_of(const struct step *step, const struct place *future)
{
    const GPtrArray *effects = effects_of(step, TOPIC_FUTURE);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECTS_THAT_HANDLE) && !(effect->kinds & EFFECT_RESET) &&
            effect->place == future)
            return effect;
    }
    return NULL;
}

const struct effect *possible_handling(const struct step *step, const struct place *future,
                                       const struct facts *facts)
{
    const struct effect *found = handling_of(step, future);
    if (found || !has_optional_handlings(step))
        return found;
    const GPtrArray *effects = optional_handlings(step, future, facts);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECTS_THAT_HANDLE) && !(effect->kinds & EFFECT_RESET))
            return effect;
    }
    return NULL;
}

effect_set handling_seen_by_caller(const struct effect *handling)
{
    static const struct transition until_ready[] = {
        {ANY_STATE, is_found_ready, STOP}, {ANY_STATE, is_returning, FAULT}, {0}};
    const struct step *step = handling->step;
    if (!(handling->kinds & EFFECT_POLL) ||
        (step->user && step->user->kind == STEP_RETURN && step->user->value->step == step))
        return handling->kinds;
    return step->loop && !first_fault(until_ready, (struct tracked){step, handling->place, NULL}) ? EFFECT_RUN
                                                                                                  : 0;
}

/* Of a coroutine in sight, only the state decides whether it is new. NULL for any other future. */
static const struct place *state_within(const struct graph *graph, const struct place *future)
{
    const struct coroutine *coroutine = coroutine_of_future(graph->program, future->type);
    return coroutine ? place_rebase(graph->places, coroutine->state, future) : NULL;
}

static bool store_remakes(const struct step *step, const struct place *future)
{
    if (!place_depends_on(future, step->place) && !places_overlap(future, step->place))
        return false;
    const struct place *state = state_within(step->graph, future);
    if (state)
        return place_depends_on(state, step->place);
    bool is_input = step->place->depth > future->depth && step->value && !step->is_update &&
                    !is_constant(step->value, NULL) && step->place->type->kind == TYPE_SCALAR &&
                    find_method(step->graph->program, future->type->name, "poll");
    return !is_input;
}

/* A pointer may lead to a future that this function chose, or to any struct. */
static bool may_remake_pointee(const struct step *step, const struct place *pointee)
{
    g_autoptr(GPtrArray) futures = possible_pointees(step->graph, pointee);
    FOR_EACH(const struct place *, future, futures) {
        if (!is_pointee(future) && may_remake(step, future))
            return true;
    }
    return futures->len == 0 && step->kind == STEP_STORE && step->place &&
           step->place->type->kind == TYPE_RECORD && !is_wrapper(step->graph->program, step->place);
}

bool may_remake(const struct step *step, const struct place *future)
{
    if (is_pointee(future) && may_remake_pointee(step, future))
        return true;
    if (step->kind == STEP_STORE || step->kind == STEP_DECLARE)
        return store_remakes(step, future);
    if (step->kind != STEP_CALL && step->kind != STEP_OPAQUE)
        return false;
    if (step_has_model(step, EFFECT_RESET) && places_overlap(argument_target(step, 0), future))
        return true;
    if (step_has_model(step, EFFECTS_THAT_HANDLE))
        return false;
    const GPtrArray *effects = effects_of(step, TOPIC_FUTURE);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECTS_THAT_HANDLE) && effect->place == future)
            return (effect->kinds & EFFECT_RESET) || !effect->clause->is_certain;
    }
    /* A method of a library's future that has no body in sight only looks at it. */
    bool only_looks =
        step->is_method && argument_target(step, 0) == future && !(step->callee && step->callee->span.source);
    const struct place *state = state_within(step->graph, future);
    const struct place *pointer = future;
    while (pointer->parent && pointer->indirections == future->indirections)
        pointer = pointer->parent;
    effect_set kinds = call_effects_on(step, state ? state : future) |
                       (future->indirections > 0 ? call_effects_on(step, pointer) : 0);
    return kinds & EFFECTS_THAT_REPLACE &
           ~(only_looks ? EFFECT_CLOBBER | (step->callee ? 0 : EFFECT_USE) : 0);
}

bool is_taken_to_remake(const struct step *step, const struct place *future, const struct facts *facts)
{
    if (!may_remake(step, future))
        return false;
    const GPtrArray *effects = optional_handlings(step, future, facts);
    FOR_EACH(const struct effect *, effect, effects) {
        /* A result may tell the caller which way the helper went. */
        if (!(effect->kinds & EFFECT_RESET) && effect->clause->is_certain &&
            (!step->user || step->user->kind == STEP_RETURN))
            return false;
    }
    return true;
}

bool must_remake(const struct step *step, const struct place *future)
{
    const struct place *state = state_within(step->graph, future);
    if (step->kind == STEP_STORE)
        return place_is_part_of(future, step->place);
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (!places_overlap(argument_target(step, i), future) || handling_of(step, future))
            continue;
        if (i == 0 && step_has_model(step, EFFECT_RESET) && argument_target(step, 0) == future)
            return true;
        const GPtrArray *effects = argument_effects(step, TOPIC_ACCESS, i);
        FOR_EACH(const struct effect *, effect, effects) {
            if ((effect->kinds & EFFECT_WRITE) && !(effect->kinds & EFFECT_READ) &&
                effect->clause->is_certain && place_is_part_of(state ? state : future, effect->place))
                return true;
        }
    }
    return false;
}

bool cancels_task(const struct step *step)
{
    return step_has_model(step, EFFECT_DROP) && step_has_model(step, EFFECT_UNLINK);
}

bool type_has_model(const struct program *program, const struct type *type, effect_set kinds)
{
    return type_is(program->models, type->name, kinds);
}

bool is_future_type(struct program *program, const struct type *type)
{
    const struct record *record = type->kind == TYPE_RECORD ? unit_record(program->unit, type->name) : NULL;
    for (guint i = 0; record && i < record->fields->len; i++) {
        if (is_future_handle(((const struct field *)record->fields->pdata[i])->type))
            return true;
    }
    return !type->target &&
           (type_has_model(program, type, EFFECT_FUTURE | EFFECT_LEAF) || coroutine_of_future(program, type));
}

bool is_stream(const struct program *program, const struct place *future)
{
    /* Only its type would show that a future must not be polled again. */
    return place_is_in_stand_in(future) || type_has_model(program, future->type, EFFECT_STREAM);
}

const struct place *wrapped_future(const struct step *poll)
{
    struct graph *graph = poll->graph;
    struct function *method =
        poll->place ? find_method(graph->program, poll->place->type->name, "poll") : NULL;
    if (!has_readable_body(method) ||
        !(summary_of(graph->program, method, (struct question){.topic = TOPIC_FUTURE})->kinds & EFFECT_POLL))
        return NULL;
    for (guint i = poll->index; i-- > 0;) {
        const struct step *step = graph->steps->pdata[i];
        if (!may_remake(step, poll->place))
            continue;
        g_autoptr(GPtrArray) lent = targets_given_to(step, poll->place);
        const struct place *inner = NULL;
        guint count = 0;
        FOR_EACH(const struct place *, target, lent) {
            count += whole_future(target) != target;
            inner = whole_future(target) != target ? whole_future(target) : inner;
        }
        return count == 1 ? inner : NULL;
    }
    return NULL;
}

/* Whether a value is the result of the starting poll, directly or through the variable that took it. */
static bool is_outcome(const struct tracked *tracked, const struct value *value)
{
    const struct place *result = place_of_result(tracked->start);
    return value && (value->step == tracked->start ||
                     (result && (value->place == result ||
                                 (value->kind == VALUE_ADDRESS && (value->target == result)))) ||
                     (value->kind == VALUE_ADDRESS && !value->target && value->count == 1 &&
                      is_outcome(tracked, value->operands[0])));
}

/* 1 if taking the edge shows that the starting poll gave ready, 0 if pending, and -1 if neither. */
static int readiness_shown(const struct tracked *tracked, const struct edge *edge)
{
    const struct value *test = edge->from->value;
    if (tracked->start->kind == STEP_POLL || edge->from->kind != STEP_BRANCH || !test)
        return -1;
    if (range_is_exact(edge->values) && is_outcome(tracked, test))
        return edge->values.low != 0;
    if (edge->kind != EDGE_TRUE && edge->kind != EDGE_FALSE)
        return -1;
    bool is_true = edge->kind == EDGE_TRUE;
    /* SafeC compares a truth with zero. */
    int64_t compared = 1;
    if ((test->operation == OPERATION_EQUAL || test->operation == OPERATION_NOT_EQUAL) &&
        test->operands[0]->kind == VALUE_RESULT && is_constant(test->operands[1], &compared) &&
        compared == 0) {
        is_true = is_true == (test->operation == OPERATION_NOT_EQUAL);
        test = test->operands[0];
    }
    if (test->kind == VALUE_RESULT && step_has_model(test->step, EFFECT_IS_READY | EFFECT_IS_PENDING) &&
        is_outcome(tracked, test->step->arguments[0]))
        return is_true == step_has_model(test->step, EFFECT_IS_READY);
    for (uint32_t i = 0;
         (test->operation == OPERATION_EQUAL || test->operation == OPERATION_NOT_EQUAL) && i < 2; i++) {
        int64_t status = 0;
        if (is_outcome(tracked, test->operands[i]) && is_constant(test->operands[1 - i], &status))
            return (is_true == (test->operation == OPERATION_EQUAL)) == (status != 0);
    }
    return is_outcome(tracked, test) ? is_true : -1;
}

bool is_found_ready(const struct tracked *tracked, const struct path *path)
{
    return readiness_shown(tracked, path->via) == 1;
}

bool is_found_pending(const struct tracked *tracked, const struct path *path)
{
    return readiness_shown(tracked, path->via) == 0;
}

/* Code that looks at the future's state, or asks it, is taken to know whether it may poll. */
bool is_asked_whether_done(const struct tracked *tracked, const struct path *path)
{
    const struct value *test = path->step->kind == STEP_BRANCH ? path->step->value : NULL;
    if (test && test->kind == VALUE_RESULT && test->step != tracked->start && test->step->argument_count == 1)
        return argument_target(test->step, 0) == tracked->object;
    const struct place *tested = test ? place_tested_at(path->step) : NULL;
    if (!tested || !place_is_part_of(tested, tracked->object))
        return false;
    const struct place *state = state_within(path->step->graph, tracked->object);
    return !state || tested == state || tested->type->kind != TYPE_SCALAR;
}

/* `if (!(done & 1) && poll(...)) done |= 1;`: facts cannot follow single bits. */
bool is_noted_in_a_bit(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    for (guint i = 0; step->is_update && step->value->operation == OPERATION_OTHER && step->place &&
                      i < tracked->start->index;
         i++) {
        const struct step *test = step->graph->steps->pdata[i];
        if (test->kind == STEP_BRANCH && value_mentions(test->value, step->place->root))
            return true;
    }
    return false;
}

bool is_handled(const struct tracked *tracked, const struct path *path)
{
    return possible_handling(path->step, tracked->object, NULL);
}

bool is_dropped(const struct tracked *tracked, const struct path *path)
{
    const struct effect *handling = possible_handling(path->step, tracked->object, NULL);
    return handling && (handling->kinds & EFFECT_DROP);
}

bool is_remade(const struct tracked *tracked, const struct path *path)
{
    return is_taken_to_remake(path->step, tracked->object, NULL);
}

bool is_moved(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    bool is_consumed = step->user && step_has_model(step->user, EFFECT_DROP | EFFECT_FORGET | EFFECT_RUN);
    if (step->kind == STEP_LOAD)
        return place_is_part_of(tracked->object, step->place) && !is_consumed;
    for (uint32_t i = 0; !is_consumed && i < step->argument_count; i++) {
        if (place_is_part_of(tracked->object, argument_target(step, i)) &&
            (call_effects_on(step, tracked->object) & EFFECT_MOVE))
            return true;
    }
    return false;
}

bool is_overwritten(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    return (step->kind == STEP_STORE || step->kind == STEP_DECLARE) && step->place == tracked->object &&
           tracked->start->argument_count > 1 && tracked->object->type->kind == TYPE_RECORD;
}

/* A sleep waits for no task, and nor does a coroutine that awaits nothing else. */
static bool may_wait_for_task(struct program *program, const struct place *future, bool looks_inside)
{
    if (future && type_has_model(program, future->type, EFFECT_LEAF))
        return false;
    const struct coroutine *coroutine =
        future && looks_inside ? coroutine_of_future(program, future->type) : NULL;
    for (guint i = 0; coroutine && coroutine->graph && i < coroutine->points->len; i++) {
        const struct step *poll = poll_step(coroutine, coroutine->points->pdata[i]);
        if (poll && may_wait_for_task(program, poll->place, false))
            return true;
    }
    return !coroutine;
}

/* Once the executor has run, or a join has been awaited, a task may have finished. */
bool may_finish_tasks(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    if (is_handled(tracked, path))
        return false;
    if (step->kind == STEP_POLL)
        return may_wait_for_task(step->graph->program, step->place, true);
    return find_effect(step, TOPIC_FUTURE, EFFECT_JOIN | EFFECT_RUN | EFFECT_POLL);
}

bool may_run_executor(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (places_overlap(argument_target(step, i), argument_target(tracked->start, 0)))
            return !find_effect(step, TOPIC_FUTURE, EFFECTS_THAT_HANDLE);
    }
    return step->kind == STEP_SUSPEND;
}
