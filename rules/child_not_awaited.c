/* A coroutine that calls another as if it ran to its end. */
#include "analysis/cells.h"
#include "analysis/futures.h"
#include "analysis/neglect.h"
#include "rules/examples.h"
#include "rules/lint.h"

struct search {
    const struct step *call;
    const struct place *state; /* the child's, as the parent sees it; may be NULL */
    const struct place *child; /* the future, or the struct around that state */
};

static bool is_other_instance(const struct search *search, const struct step *call)
{
    const struct effect *other = find_effect(call, TOPIC_SUSPEND, EFFECT_SUSPEND);
    const struct place *state = other ? other->place : NULL;
    return state && search->state && state->root == search->state->root &&
           !places_overlap(state, search->state);
}

/* As `pause(&child, 900)` after `pause(&child, 100)`: it asks for new work, and does not drive the old. */
static bool is_other_request(const struct step *call, const struct step *other)
{
    for (uint32_t i = 0; other->is_statement && i < MIN(call->argument_count, other->argument_count); i++) {
        int64_t first = 0;
        int64_t second = 0;
        if (is_constant(call->arguments[i], &first) && is_constant(other->arguments[i], &second) &&
            first != second && takes_in_first_poll(other, i))
            return true;
    }
    return false;
}

/* The parent drives the child if it comes back to the call after a suspension, or looks at the child's state.
 */
static enum verdict find_follow_up(struct path *path, void *data)
{
    const struct search *search = data;
    const struct step *step = path->step;
    if (step->kind == STEP_STORE && place_is_part_of(search->state, step->place))
        return END_PATH;
    if (search->call->user && is_suspension_by_hand(step))
        return END_WALK;
    if (step->kind == STEP_LOAD || step->kind == STEP_POLL)
        return places_overlap(step->place, step->kind == STEP_LOAD ? search->child : search->state) ? END_WALK
                                                                                                    : WALK_ON;
    if (step->kind == STEP_CALL && step->callee == search->call->callee &&
        g_strcmp0(step->name, search->call->name) == 0) {
        if (is_other_instance(search, step))
            return WALK_ON;
        if (!path->has_resumed && is_other_request(search->call, step))
            return END_PATH;
        return path->has_resumed || !step->is_statement ? END_WALK : WALK_ON;
    }
    return !step->is_statement && (call_effects_on(step, search->state) & (EFFECT_READ | EFFECT_USE))
               ? END_WALK
               : WALK_ON;
}

/* As by `PT_SCHEDULE(child());`. */
static bool is_tested_in_vain(const struct step *call)
{
    const struct node *node = call->node;
    while (node->parent->kind == NODE_BINARY || node->parent->kind == NODE_UNARY)
        node = node->parent;
    return !call->user && statement_of(node) == node;
}

/* A result that goes to a local which nothing reads is as good as dropped. */
static bool is_result_ignored(const struct step *call)
{
    const struct place *result = place_of_result(call);
    if (!result || result->depth > 0 || !result->is_in_frame || !call->user->is_statement)
        return call->is_statement || is_tested_in_vain(call);
    const GPtrArray *steps = steps_of_root(call->graph, result->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->place != result || step->kind == STEP_LOAD)
            return false;
    }
    return true;
}

/* `after` is the step from which the parent goes on without the child. */
static void check_call(struct lint *lint, const struct coroutine *parent, const struct step *call,
                       const struct step *after)
{
    const struct effect *child = find_effect(call, TOPIC_SUSPEND, EFFECT_SUSPEND);
    const struct effect *poll =
        may_handle_futures(lint->program) ? find_effect(call, TOPIC_FUTURE, EFFECT_POLL) : NULL;
    const struct place *state = poll ? poll->place : state_of_unseen_child(parent, call);
    if (!poll && !state && !(child && (child->kinds & EFFECT_FINISH)))
        return;
    /* Only a state that the parent hands in tells one child from another. */
    if (!poll && child && child->clause->object && child->clause->object[0] == '$')
        state = child->place;
    struct search search = {call, state,
                            !poll && state && state->kind == PLACE_MEMBER ? state->parent : state};
    bool shares_state = state && state == parent->state;
    if (!shares_state && ((call->result->kind == TYPE_VOID && !state) ||
                          walk_after(after, (struct walk){.visit = find_follow_up, .data = &search})))
        return;
    const struct witness *suspension = child ? child->clause->witness : NULL;
    struct finding *finding =
        lint_report(lint, call->span, suspension ? suspension->caller : callee_name(call),
                    "can suspend, but the caller goes on as if it had finished");
    if (suspension)
        note_witness(lint, finding, suspension, "it can return here with its work undone");
    lint_help(lint, finding,
              shares_state ? "give the child a state of its own, and wait until it has finished"
                           : "wait until it has finished, with the library's macro for awaiting a child");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->kind != STEP_CALL || !step->is_reachable || step->is_in_prologue)
            continue;
        const struct edge *early =
            step->wait && coroutine->mechanism != MECHANISM_LEAF ? way_on_while_pending(step) : NULL;
        if (early)
            check_call(lint, coroutine, step, early->to);
        if (step->wait)
            continue;
        if (makes_unpolled_future(coroutine, step))
            lint_help(lint,
                      lint_report(lint, step->span, callee_name(step),
                                  "makes a future that is never polled, so it does nothing"),
                      "keep the future in the state, and await it");
        else if (coroutine->mechanism != MECHANISM_LEAF &&
                 (is_result_ignored(step) || mistakes_pending(step)))
            check_call(lint, coroutine, step, step);
    }
}

#define PARENT(call) \
    SWITCH_LIBRARY \
    "struct job { int at, child_at, result; };\n\n" \
    "static int compute(struct job *job)\n{\n" \
    "    BEGIN(job->child_at);\n    YIELD(job->child_at);\n    job->result = 42;\n    END(job->child_at);\n}\n\n" \
    "int job_step(struct job *job)\n{\n    BEGIN(job->at);\n" call "    END(job->at);\n}\n"

const struct rule rule_child_not_awaited = {
    .id = "child-not-awaited",
    .severity = SEVERITY_ERROR,
    .summary = "A coroutine calls one that can suspend, and ignores whether it finished.",
    .why =
        "The call returns at the child's first suspension, and the parent goes on with the child's work half done. It "
        "works for as long as the child never has to wait.\n\n"
        "The same goes for a status that is only tested in ways that take \"not finished\" for a result, for a wait that ends as soon as the child suspends, and for a "
        "future that is made and never polled. A callee out of sight counts if the coroutine awaits it elsewhere.\n\n"
        "A parent that calls the child again after a suspension, or looks at the child's state, drives it by hand and "
        "is not reported. Nor is a call whose result is cast to `void`.",
    .ignore_when = "The call only starts the child, and other code polls it to its end.",
    .example = {LANGUAGE_C, PARENT("    compute(job);\n"),
                PARENT("    while (!compute(job))\n        YIELD(job->at);\n")},
    .check_coroutine = check,
};
