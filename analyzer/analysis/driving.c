#include "analysis/driving.h"

#include "analysis/futures.h"
#include "analysis/unit_search.h"
#include "base/each.h"
#include "shapes/future_types.h"
#include "shapes/leaf_futures.h"

/* No more polls than this can it take; 0 if that is not known. */
static int64_t most_polls(const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        bool goes_back = step->kind == STEP_JUMP && step->edges && step->edges->to->index < step->index;
        if (step->kind == STEP_POLL || goes_back || (step->kind == STEP_RETURN && step->is_in_prologue) ||
            (step->point && step->loop) || (step->kind == STEP_RETURN && !step->is_async_macro))
            return 0;
    }
    return coroutine->suspensions->len + 1;
}

static bool is_decided_by_counter(const struct path *path)
{
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    add_loads(path->step->value, loads);
    FOR_EACH(const struct value *, load, loads) {
        const GPtrArray *steps = steps_of_root(path->step->graph, load->place->root);
        FOR_EACH(const struct step *, step, steps) {
            if (step->place != load->place || !step->place->is_in_frame)
                return false;
        }
    }
    return range_is_exact(facts_evaluate(&path->facts, path->step->value));
}

struct count {
    const struct effect *poll;
    int64_t most;
};

/* The mark counts the polls. */
static enum verdict count_polls(struct path *path, void *data)
{
    const struct count *count = data;
    const struct step *step = path->step;
    if (step == count->poll->step)
        return ++path->mark > MAX(count->most, 1) ? confirm(path) : WALK_ON;
    if (path->mark == 0)
        return WALK_ON;
    bool may_stop = step->kind == STEP_BRANCH && !(count->most && is_decided_by_counter(path));
    return may_stop || step->may_jump || may_remake(step, count->poll->place) ||
                   handling_of(step, count->poll->place)
               ? END_PATH
               : WALK_ON;
}

bool is_polled_past_end(const struct effect *poll)
{
    const struct step *step = poll->step;
    if (step->kind != STEP_CALL || step->user || !step->loop || !poll->place || !poll->place->is_exact)
        return false;
    const struct coroutine *coroutine = coroutine_of_future(step->graph->program, poll->place->type);
    if (!coroutine || !coroutine->graph || !can_finish(coroutine) ||
        is_stream(step->graph->program, poll->place))
        return false;
    /* The step before a loop is the one that starts its counter. */
    const struct step *before = step->graph->steps->pdata[step->loop->head->index - 1];
    struct facts facts = facts_before(before);
    facts.counts_laps = true;
    return walk_after(before, (struct walk){.visit = count_polls,
                                            .data = &(struct count){poll, most_polls(coroutine)},
                                            .facts = &facts});
}

/* The mark says that the child has been found ready. */
static enum verdict find_pending_after_end(struct path *path, void *data)
{
    const struct tracked *poll = data;
    const struct step *step = path->step;
    bool may_note_it = step->kind == STEP_STORE
                           ? !step->place || !step->place->is_in_frame
                           : step->kind == STEP_CALL && (path->mark || may_remake(step, poll->object)) &&
                                 !find_effect(step, TOPIC_FUTURE, EFFECT_POLL);
    if (may_note_it || is_found_pending(poll, path))
        return END_PATH;
    path->mark |= is_found_ready(poll, path);
    if (step->kind != STEP_RETURN)
        return WALK_ON;
    return path->mark && gives_pending(path) ? confirm(path) : END_PATH;
}

static bool may_decide(const struct step *step, const struct place *future)
{
    return step->kind == STEP_BRANCH || may_remake(step, future);
}

/* A child that looks at its own state first may be built to be polled again. */
static bool is_read_before_dispatch(const struct step *step, const struct place *state)
{
    return step->kind == STEP_LOAD && step->is_in_prologue && step->place == state && step->user &&
           step->user->kind == STEP_BRANCH && is_comparison(step->user->value);
}

bool is_polled_by_next_poll(const struct effect *poll)
{
    const struct step *step = poll->step;
    struct program *program = step->graph->program;
    const struct coroutine *parent = first_coroutine_of(program, step->graph->function);
    if (!parent || parent->mechanism != MECHANISM_LEAF || !poll->place || !poll->place->is_exact ||
        poll->place->is_in_frame || is_stream(program, poll->place))
        return false;
    const struct coroutine *child = coroutine_of_future(program, poll->place->type);
    return child && child->mechanism == MECHANISM_ASYNC && child->graph &&
           !find_in_graph(child->graph, is_read_before_dispatch, child->state) &&
           has_route(step->graph->entry,
                     (struct route){.goal = step, .bars = may_decide, .object = poll->place}) &&
           walk_after(step, (struct walk){.visit = find_pending_after_end,
                                          .data = &(struct tracked){step, poll->place, poll}});
}

/* SafeC moves a future into the task or combinator that polls it. */
static bool is_started(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    if (step->kind == STEP_LOAD && step->place == tracked->object &&
        step->graph->program->unit->language == LANGUAGE_SAFEC)
        return step->user && step->user->kind == STEP_CALL &&
               !step_has_model(step->user, EFFECT_DROP | EFFECT_FORGET) &&
               !(step->user->callee && step->user->callee->is_checked);
    return is_handled(tracked, path) && !is_dropped(tracked, path);
}

static bool is_lent(const struct tracked *tracked, const struct path *path)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    add_targets(path->step->kind == STEP_STORE ? path->step->value : NULL, targets);
    FOR_EACH(const struct place *, target, targets) {
        if (places_overlap(target, tracked->object) && whole_future(target) == target)
            return true;
    }
    return false;
}

const struct step *start_without_state(const struct step *declaration)
{
    static const struct transition set_first[] = {
        {ANY_STATE, is_started, FAULT}, {ANY_STATE, is_remade, STOP}, {ANY_STATE, is_lent, STOP}, {0}};
    const struct place *future = declaration->kind == STEP_DECLARE ? declaration->place : NULL;
    return future && future->type->kind == TYPE_RECORD && !future->type->is_class &&
                   coroutine_of_future(declaration->graph->program, future->type)
               ? first_fault(set_first, (struct tracked){declaration, future, NULL})
               : NULL;
}

static const struct place *id_taken_by(const struct step *step)
{
    const struct place *id =
        step_has_model(step, EFFECT_TAKE) && step->argument_count > 0 ? step->arguments[0]->place : NULL;
    return id && id->is_exact ? id : NULL;
}

static bool is_taken(const struct tracked *tracked, const struct path *path)
{
    return id_taken_by(path->step) == tracked->object;
}

static bool may_name_another_task(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    return step->kind == STEP_SUSPEND ||
           (step->kind != STEP_LOAD && (place_depends_on(tracked->object, step->place) ||
                                        places_overlap(tracked->object, step->place))) ||
           (call_effects_on(step, tracked->object) & EFFECTS_THAT_REPLACE);
}

const struct step *second_taking(const struct step *taking)
{
    static const struct transition taken_once[] = {
        {ANY_STATE, is_taken, FAULT}, {ANY_STATE, may_name_another_task, STOP}, {0}};
    const struct place *id = id_taken_by(taking);
    return id ? first_fault(taken_once, (struct tracked){taking, id, NULL}) : NULL;
}

const struct step *side_effect_of_await(const struct step *poll)
{
    const struct step *label = step_at(poll->graph, poll->node);
    for (guint i = label ? label->index : poll->index; i < poll->index; i++) {
        const struct step *step = poll->graph->steps->pdata[i];
        if (step->kind == STEP_STORE && step->is_update)
            return step;
    }
    return NULL;
}
