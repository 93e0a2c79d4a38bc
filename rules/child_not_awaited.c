/* A coroutine that calls another as if it ran to its end. */
#include "flow/access.h"
#include "flow/futures.h"
#include "rules/examples.h"
#include "rules/lint.h"

struct search {
    struct program *program;
    const struct coroutine *parent;
    const struct step *call;
    const struct place *child_state; /* as the parent sees it; may be NULL */
    const struct place *child;       /* the future, or the struct around that state */
};

static const struct coroutine *suspending_callee(struct program *program, const struct node *call)
{
    const struct coroutine *child = first_coroutine_of(program, visible_callee(call));
    return child && child->suspensions->len > 0 ? child : NULL;
}

static const struct place *state_in_parent(const struct coroutine *parent, const struct coroutine *child,
                                           const struct node *call)
{
    struct places *places = parent->graph->places;
    const struct place *state = child->state;
    for (uint32_t i = 0; state && state->depth > 0 && i < child->function->parameter_count; i++) {
        if (child->function->parameters[i] == state->root)
            return place_rebase(places, state, place_pointed_to(places, call_argument(call, i)));
    }
    return NULL;
}

static bool is_other_instance(const struct search *search, const struct node *call)
{
    const struct coroutine *child = suspending_callee(search->program, call);
    const struct place *state = child ? state_in_parent(search->parent, child, call) : NULL;
    const struct place *first = search->child_state;
    return state && first && state->root == first->root && !places_overlap(state, first);
}

/* The parent drives the child if it comes back to the call after a suspension, or looks at the child's state.
 */
static enum verdict find_follow_up(struct path *path, void *data)
{
    const struct search *search = data;
    const struct step *step = path->step;
    const struct place *state = search->child_state;
    if (step->kind == STEP_WRITE && state && place_is_part_of(state, step->place))
        return END_PATH;
    if (step->kind == STEP_READ || step->kind == STEP_POLL)
        return places_overlap(step->place, step->kind == STEP_READ ? search->child : state) ? END_WALK
                                                                                            : WALK_ON;
    if (step->kind != STEP_CALL)
        return WALK_ON;
    if (step->node->function == search->call->node->function && step->node->name == search->call->node->name)
        return (path->has_resumed || statement_of(step->node) != step->node) &&
                       !is_other_instance(search, step->node)
                   ? END_WALK
                   : WALK_ON;
    unsigned effects = call_effects_on(search->program, search->parent->graph, step, state);
    return statement_of(step->node) != step->node && (effects & (EFFECT_READS | EFFECT_UNKNOWN)) ? END_WALK
                                                                                                 : WALK_ON;
}

/* A child that never finishes is a handler, which the parent only feeds. */
static bool can_finish(const struct coroutine *child)
{
    FOR_EACH_INCOMING(edge, child->graph->exit) {
        if (edge->kind != EDGE_LEAVE && !edge->from->is_in_prologue)
            return true;
    }
    return false;
}

/* A result that goes to a local which nothing else mentions is as good as dropped. */
static bool is_result_ignored(const struct coroutine *coroutine, const struct node *call)
{
    if (statement_of(call) == call)
        return true;
    const struct place *result = place_of_result(coroutine->graph, call);
    if (!result || result->depth > 0 || !result->is_in_frame || statement_of(call) != call->parent)
        return false;
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        bool is_target = node->parent && node->parent->kind == NODE_ASSIGN && node->index == 0;
        if (node->kind == NODE_VARIABLE && node->variable == result->root && !is_target)
            return false;
    }
    return true;
}

static void check_call(struct lint *lint, const struct coroutine *parent, const struct step *step)
{
    const struct coroutine *child = suspending_callee(lint->program, step->node);
    struct future_use use = future_use_at(lint->program, parent->graph, step);
    if ((use.handling != HANDLING_POLLS && !(child && can_finish(child))) ||
        !is_result_ignored(parent, step->node))
        return;
    bool is_poll = use.handling == HANDLING_POLLS;
    const struct place *state = is_poll ? use.future : state_in_parent(parent, child, step->node);
    struct search search = {lint->program, parent, step, state,
                            !is_poll && state && state->kind == PLACE_MEMBER ? state->parent : state};
    bool shares_state = search.child_state && search.child_state == parent->state;
    bool has_result = !child || (child->function->result && child->function->result->kind != TYPE_VOID);
    if (!shares_state && ((!has_result && !search.child_state) ||
                          walk_after((struct walk){parent->graph, find_follow_up, &search, 0, NULL}, step)))
        return;
    struct finding *finding =
        lint_report(lint, step->node->span, child ? child->function->title : callee_name(lint, step->node),
                    "can suspend, but the caller goes on as if it had finished");
    if (child)
        lint_note(lint, finding, ((const struct step *)child->suspensions->pdata[0])->point->span,
                  "it can return here with its work undone");
    lint_help(lint, finding,
              shares_state ? "give the child a state of its own, and wait until it has finished"
                           : "wait until it has finished, with the library's macro for awaiting a child");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->kind == STEP_CALL && step->is_reachable && !step->is_in_prologue &&
            !point_around(coroutine, step->node))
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
        "A parent that calls the child again after a suspension, or looks at the child's state, drives it by hand and "
        "is not reported. Nor is a call whose result is cast to `void`.",
    .ignore_when = "The call only starts the child, and other code polls it to its end.",
    .example = {LANGUAGE_C, PARENT("    compute(job);\n"),
                PARENT("    while (!compute(job))\n        YIELD(job->at);\n")},
    .check_coroutine = check,
};
