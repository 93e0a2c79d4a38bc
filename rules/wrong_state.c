/* Macros and children that are given another state than the one they need. */
#include "analysis/children.h"
#include "refactor/offer.h"
#include "rules/examples.h"
#include "rules/lint.h"

/* Users name the struct that they hand to a macro, not the member inside it. */
static const char *state_name(struct lint *lint, const struct coroutine *coroutine, const struct place *state)
{
    const struct place *own = coroutine->state;
    bool is_inside = own && own->kind == PLACE_MEMBER && state->kind == PLACE_MEMBER &&
                     state->parent->type->name && g_str_equal(own->name, state->name);
    const struct place *named = is_inside ? state->parent : state;
    return place_name(lint, named->kind == PLACE_TARGET && named->offset == 0 ? named->parent : named);
}

static bool saves_point(const struct coroutine *coroutine, const struct step *store)
{
    FOR_EACH(const struct point *, point, coroutine->points) {
        if (point->store == store->node && !point->is_by_hand)
            return true;
    }
    return false;
}

/* As an exit or end macro does, with no other store. */
static bool finishes(const struct step *store, const struct place *own)
{
    if (!store->is_from_macro || !is_constant(store->value, NULL) || own->kind != PLACE_MEMBER ||
        store->place->kind != PLACE_MEMBER || !g_str_equal(own->name, store->place->name) ||
        own->parent->type != store->place->parent->type)
        return false;
    bool returns = false;
    FOR_EACH(const struct step *, step, store->graph->steps) {
        if (!same_expansion(step->node, store->node))
            continue;
        if (step->kind == STEP_STORE && step->place == own)
            return false;
        returns |= step->kind == STEP_RETURN && step->is_from_macro && !step->point;
    }
    return returns;
}

/* `wait` is NULL for any. */
static bool is_polled_in(const struct coroutine *coroutine, const struct point *wait,
                         const struct place *state)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->wait && (!wait || step->wait == wait) && child_state(coroutine, step) == state)
            return true;
    }
    return false;
}

static bool is_read_by_a_dispatch(struct lint *lint, struct function *function, const struct place *place)
{
    const GPtrArray *coroutines = coroutines_of(lint->program, function);
    FOR_EACH(const struct coroutine *, coroutine, coroutines) {
        if (coroutine->graph && places_overlap(dispatched_place(coroutine), place))
            return true;
    }
    return false;
}

static bool is_stored_by_macro(const struct coroutine *coroutine, const struct place *state)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->kind == STEP_STORE && step->place == state && step->is_from_macro &&
            !same_expansion(step->node, coroutine->dispatch))
            return true;
    }
    return false;
}

static void check_store(struct lint *lint, const struct coroutine *coroutine, const struct step *store)
{
    const struct place *own = dispatched_place(coroutine);
    if (!own || !store->place || store->place->is_in_frame ||
        is_read_by_a_dispatch(lint, coroutine->function, store->place) ||
        !(saves_point(coroutine, store) || finishes(store, own)) ||
        !(are_surely_apart(own, store->place) || is_polled_in(coroutine, NULL, store->place) ||
          (saves_point(coroutine, store) && is_run_on_other_than(coroutine, store->place))))
        return;
    struct span call = store->wait ? store->wait->span : store->node->expansion;
    struct finding *finding =
        lint_report(lint, call, first_word(lint, call), "is given '%s', which the dispatch does not read",
                    state_name(lint, coroutine, store->place));
    lint_note(lint, finding, head_of(coroutine->dispatch), "the next poll goes by '%s'",
              state_name(lint, coroutine, own));
    lint_help(lint, finding, "give it '%s'", state_name(lint, coroutine, own));
    const char *doubt =
        !saves_point(coroutine, store) ? "the macro may be meant to end another coroutine"
        : is_stored_by_macro(coroutine, own)
            ? NULL
            : "no other macro is given that state, so the begin macro may be the one at fault";
    offer_other_state(lint->drafter, finding, coroutine, node_child(store->node, 0),
                      node_child(coroutine->dispatch, 0), doubt);
}

/* What the rest of an await's macro call does about a child's state. */
struct surroundings {
    const struct step *own_reset, *other_reset;
    const struct step *rival; /* an earlier call on the same state, with no new start between */
    bool moves_state;         /* a library with a stack of states steps to the next */
};

static enum verdict find_call_in_same_poll(struct path *path, void *call)
{
    if (path->step->kind == STEP_SUSPEND || path->step->wait != ((const struct step *)call)->wait)
        return END_PATH;
    return path->step == call ? END_WALK : WALK_ON;
}

/* What a macro picks for itself, such as a flag beside the state, is no state that the user gave it. */
static bool is_chosen_by_user(const struct node *target, const struct place *like)
{
    if (target->kind == NODE_MEMBER && node_is_from_macro(target) && g_strcmp0(target->name, like->name) != 0)
        return false;
    FOR_EACH_NODE(node, target) {
        if (node->kind == NODE_VARIABLE && !node_is_from_macro(node))
            return true;
    }
    return false;
}

static bool resets_other_state(const struct coroutine *coroutine, const struct step *step,
                               const struct place *state)
{
    const struct place *stored = step->kind == STEP_STORE ? step->place : NULL;
    return stored && stored->type == state->type && !stored->is_in_frame && stored != coroutine->state &&
           step->is_from_macro && step->node->kind == NODE_ASSIGN && step->node != step->wait->store &&
           is_constant(step->value, NULL) && is_chosen_by_user(step->node->children[0], state) &&
           are_surely_apart(stored, state) && !is_polled_in(coroutine, step->wait, stored);
}

static struct surroundings surroundings_of(const struct coroutine *coroutine, const struct step *call,
                                           const struct place *state)
{
    struct surroundings found = {0};
    for (guint i = 0; i < call->index; i++) {
        const struct step *step = call->graph->steps->pdata[i];
        const struct place *stored = step->kind == STEP_STORE ? step->place : NULL;
        if (step->wait != call->wait)
            continue;
        found.moves_state |=
            stored && place_depends_on(state, stored) && stored->indirections < state->indirections;
        if (places_overlap(stored, state)) {
            found.own_reset = step;
            found.rival = NULL;
        } else if (resets_other_state(coroutine, step, state)) {
            found.other_reset = step;
        } else if (child_state(coroutine, step) == state && step->callee != call->callee &&
                   walk_after(step, (struct walk){.visit = find_call_in_same_poll, .data = (void *)call})) {
            found.rival = step;
        }
    }
    return found;
}

/* NULL unless just one argument leads to the state. */
static const struct node *argument_with(const struct step *call, const struct place *state)
{
    const struct node *found = NULL;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (!place_is_part_of(state, argument_target(call, i)))
            continue;
        if (found)
            return NULL;
        found = call_argument(call->node, i);
    }
    return found;
}

static void check_child(struct lint *lint, const struct coroutine *coroutine, const struct step *call)
{
    const struct place *state = child_state(coroutine, call);
    if (!state)
        return;
    struct surroundings around = surroundings_of(coroutine, call, state);
    const char *name = state_name(lint, coroutine, state);
    struct finding *finding = NULL;
    if (around.moves_state)
        return;
    if (state == dispatched_place(coroutine) && state->indirections <= 1) {
        finding = lint_report(lint, call->wait->span, callee_name(call),
                              "is run on '%s', the state of its parent", name);
        lint_help(lint, finding, "give the child a state of its own");
        if (around.other_reset)
            offer_other_state(lint->drafter, finding, coroutine, argument_with(call, state),
                              around.other_reset->node->children[0], NULL);
    } else if (around.rival) {
        finding = lint_report(lint, call->wait->span, callee_name(call), "is run on '%s' while '%s' is too",
                              name, callee_name(around.rival));
        lint_help(lint, finding, "give each child a state of its own");
    } else if (around.other_reset && !around.own_reset) {
        finding = lint_report(lint, call->wait->span, callee_name(call),
                              "is run on '%s', but it is '%s' that is reset", name,
                              state_name(lint, coroutine, around.other_reset->place));
        lint_help(lint, finding, "name the same state in both places");
    }
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    if (coroutine->mechanism == MECHANISM_ASYNC || coroutine->mechanism == MECHANISM_POLL_STATUS)
        return;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->is_reachable && step->kind == STEP_STORE && !step->is_in_prologue)
            check_store(lint, coroutine, step);
        else if (step->is_reachable && step->kind == STEP_CALL && step->wait && step->user)
            check_child(lint, coroutine, step);
    }
}

#define YIELDING_ON(state) \
    SWITCH_LIBRARY "struct job { int at, child_at, result; };\n\n" \
                   "int job_step(struct job *job)\n{\n" \
                   "    BEGIN(job->at);\n" \
                   "    YIELD(" state ");\n" \
                   "    job->result = 42;\n" \
                   "    END(job->at);\n}\n"

const struct rule rule_wrong_state = {
    .id = "wrong-state",
    .severity = SEVERITY_ERROR,
    .summary = "A macro or a child is given the wrong state.",
    .why =
        "Most libraries take the state as an argument of every macro, and any state will compile. A macro that saves "
        "its point where the dispatch does not look makes the next poll resume at an earlier one.\n\n"
        "The rule also reports an await that resets one state and polls its child on another, a child that is polled "
        "on its parent's state, and two children that one wait polls on the same state. Two states that a caller "
        "could have made the same are not reported.",
    .ignore_when = "The macro is meant to steer another coroutine.",
    .example = {LANGUAGE_C, YIELDING_ON("job->child_at"), YIELDING_ON("job->at")},
    .check_coroutine = check,
};
