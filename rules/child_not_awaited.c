/* A coroutine that calls another as if it ran to its end. */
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
        g_strcmp0(step->name, search->call->name) == 0)
        return (path->has_resumed || !step->is_statement) && !is_other_instance(search, step) ? END_WALK
                                                                                              : WALK_ON;
    return !step->is_statement && (call_effects_on(step, search->state) & (EFFECT_READ | EFFECT_USE))
               ? END_WALK
               : WALK_ON;
}

/* A result that goes to a local which nothing reads is as good as dropped. */
static bool is_result_ignored(const struct step *call)
{
    const struct place *result = place_of_result(call);
    if (!result || result->depth > 0 || !result->is_in_frame || !call->user->is_statement)
        return call->is_statement;
    const GPtrArray *steps = steps_of_root(call->graph, result->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->place != result || step->kind == STEP_LOAD)
            return false;
    }
    return true;
}

static void check_call(struct lint *lint, const struct coroutine *parent, const struct step *call)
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
                          walk_after(call, (struct walk){.visit = find_follow_up, .data = &search})))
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
        if (step->kind != STEP_CALL || !step->is_reachable || step->is_in_prologue || step->wait)
            continue;
        if (makes_unpolled_future(coroutine, step))
            lint_help(lint,
                      lint_report(lint, step->span, callee_name(step),
                                  "makes a future that is never polled, so it does nothing"),
                      "keep the future in the state, and await it");
        else if (coroutine->mechanism != MECHANISM_LEAF &&
                 (is_result_ignored(step) || mistakes_pending(step)))
            check_call(lint, coroutine, step);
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
        "The same goes for a status that is only tested in ways that take \"not finished\" for a result, and for a "
        "future that is made and never polled. A callee out of sight counts if the coroutine awaits it elsewhere.\n\n"
        "A parent that calls the child again after a suspension, or looks at the child's state, drives it by hand and "
        "is not reported. Nor is a call whose result is cast to `void`.",
    .ignore_when = "The call only starts the child, and other code polls it to its end.",
    .example = {LANGUAGE_C, PARENT("    compute(job);\n"),
                PARENT("    while (!compute(job))\n        YIELD(job->at);\n")},
    .check_coroutine = check,
};
