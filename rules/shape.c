/* How a coroutine must begin, return and end. */
#include "analysis/driving.h"
#include "analysis/futures.h"
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/leaf_futures.h"
#include "shapes/ports.h"

struct end_search {
    struct lint *lint;
    const struct coroutine *coroutine;
    const struct step *panic; /* of a port */
};

/* A port's ASYNC_END may also hold the labels that its other macros jump to. */
static bool jumps_into_end(const struct end_search *search, const struct path *path)
{
    const struct step *from = path->via->from;
    bool is_jump = path->via->kind == EDGE_RESUME ||
                   (from->kind == STEP_BRANCH && from->node == search->coroutine->dispatch) ||
                   (from->node->kind == NODE_GOTO && (from->node->flags & FLAG_FROM_MACRO));
    return is_jump && is_made_by(path->step->node, "ASYNC_END");
}

/* An absent declaration may have said that the callee, or one that it calls, never returns. */
static bool may_end_program(const struct step *step)
{
    const struct node *next =
        step->kind == STEP_CALL && step->is_statement ? node_next_sibling(step->node) : NULL;
    bool is_last = step->kind == STEP_CALL && step->is_statement &&
                   (!next || next->kind == NODE_ASYNC_END || next->kind == NODE_BREAK);
    return is_last &&
           (step->is_absent || (step->callee && function_body(step->callee) && step->callee->has_stand_ins));
}

static enum verdict report_reached_end(struct path *path, void *data)
{
    const struct end_search *search = data;
    struct lint *lint = search->lint;
    const struct node *node = path->step->node;
    if ((search->panic && jumps_into_end(search, path)) || may_end_program(path->step))
        return END_PATH;
    if (node->kind != NODE_ASYNC_END && path->step != search->panic)
        return WALK_ON;
    if (confirm(path) == WALK_AGAIN)
        return WALK_AGAIN;
    struct finding *finding =
        lint_report(lint, node->span, lint->function->title, "can reach ASYNC_END, which panics");
    while (path->via && path->via->kind != EDGE_TRUE && path->via->kind != EDGE_FALSE &&
           path->via->kind != EDGE_DEFAULT)
        path = (struct path *)path->previous;
    if (path->via && path->via->kind != EDGE_DEFAULT)
        lint_note(lint, finding, path->via->from->node->span, "it does when this is %s",
                  path->via->kind == EDGE_TRUE ? "true" : "false");
    else if (path->via)
        lint_note(lint, finding, head_of(path->via->from->node), "it does when no case of this applies");
    lint_help(lint, finding, "end every path with ASYNC_RETURN");
    return END_WALK;
}

static void check_end(struct lint *lint, const struct coroutine *coroutine)
{
    struct end_search search = {lint, coroutine, panic_at_end_of_port(coroutine)};
    if (search.panic || (coroutine->mechanism == MECHANISM_ASYNC && coroutine->dispatch))
        walk_after(coroutine->graph->entry, (struct walk){.visit = report_reached_end, .data = &search});
}

/* A detached task frees itself, and must then leave without touching its state. */
static bool follows_freeing(const struct coroutine *coroutine, const struct step *step)
{
    while (step->incoming && !step->incoming->next_incoming && !find_freeing(step, coroutine->state, NULL))
        step = step->incoming->from;
    return find_freeing(step, coroutine->state, NULL);
}

/* A return before ASYNC_BEGIN leaves the state as it is on purpose. */
static void check_returns(struct lint *lint, const struct coroutine *coroutine)
{
    bool is_port = coroutine->mechanism != MECHANISM_ASYNC;
    if (!coroutine->dispatch || (is_port && !panic_at_end_of_port(coroutine)))
        return;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        const struct node *node = step->node;
        if (is_port && (step->point || (node->flags & FLAG_FROM_MACRO)))
            continue;
        if (step->kind != STEP_RETURN || !step->is_reachable || step->is_in_prologue ||
            (node->kind != NODE_RETURN && node->kind != NODE_TRY) || follows_freeing(coroutine, step))
            continue;
        struct finding *finding = lint_report(lint, node->span, first_word(lint, node->span),
                                              "leaves the coroutine without marking it finished");
        lint_help(lint, finding,
                  node->kind == NODE_TRY
                      ? "test the value, and leave with ASYNC_RETURN: a failed `try` returns Pending"
                      : "finish with ASYNC_RETURN, or suspend with ASYNC_YIELD");
    }
}

static const struct variable *find_named(const struct coroutine *coroutine, const char *name)
{
    const struct function *function = coroutine->function;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (g_strcmp0(function->parameters[i]->name, name) == 0)
            return function->parameters[i];
    }
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_DECLARE && g_str_equal(node->variable->name, name))
            return node->variable;
    }
    return NULL;
}

static void check_parameter_names(struct lint *lint, const struct coroutine *coroutine,
                                  const struct node *begin)
{
    const struct function *function = coroutine->function;
    /* A macro that stands in for the heading has no parameters to give. */
    if (function->has_stand_ins && function->parameter_count == 0)
        return;
    const struct variable *context = context_parameter(function);
    if (!find_named(coroutine, "cx")) {
        struct finding *finding =
            context ? lint_report(lint, context->span, context->name, "must be named cx")
                    : lint_report(lint, begin->span, function->title, "has no context named cx");
        lint_help(lint, finding, "the await macros use the context by that name");
    }
    if (lint->program->unit->language != LANGUAGE_SAFEC && !find_named(coroutine, "self"))
        lint_help(lint,
                  lint_report(lint, begin->span, function->title, "has no pointer to its future named self"),
                  "ASYNC_RETURN stores the result through that name");
}

static void check_frame_state(struct lint *lint, const struct coroutine *coroutine)
{
    const struct place *state = coroutine->state;
    if (!state || !state->is_in_frame || !coroutine->dispatch)
        return;
    /* Some libraries switch on a local copy, which they load and store themselves. */
    const struct node *initial = state->root->declaration ? node_child(state->root->declaration, 0) : NULL;
    bool may_be_copy = state->root->from_macro || (state->root->storage == STORAGE_PARAMETER &&
                                                   (state->depth == 0 || state->root->type->is_class));
    FOR_EACH_NODE(node, initial)
        may_be_copy |= node->kind == NODE_VARIABLE || node->kind == NODE_CALL;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        may_be_copy |= step->is_in_prologue && step->kind == STEP_STORE &&
                       places_overlap(step->place, state) && step->value && step->value->kind == VALUE_LOAD;
        may_be_copy |=
            step->kind == STEP_LOAD && step->place != state && place_is_part_of(state, step->place);
    }
    if (coroutine->mechanism != MECHANISM_ASYNC && (may_be_copy || coroutine->points->len == 0))
        return;
    struct finding *finding =
        lint_report(lint, head_of(coroutine->dispatch), state->root->name,
                    "holds the coroutine's state on the stack, so every poll starts afresh");
    lint_note(lint, finding, state->root->span, "it is declared here");
    lint_help(lint, finding, "keep the state in the future, or in another place that outlives the call");
}

static void check_begin_and_end(struct lint *lint, const struct coroutine *coroutine)
{
    const struct node *begin = coroutine->dispatch;
    const struct node *body = function_body(coroutine->function);
    const struct node *first_macro = NULL;
    bool has_end = false;
    FOR_EACH_NODE(node, body) {
        has_end |= node->kind == NODE_ASYNC_END;
        if (!first_macro && (node->kind == NODE_ASYNC_RETURN || node->kind == NODE_ASYNC_END))
            first_macro = node;
        if (node->kind == NODE_ASYNC_BEGIN && node != begin) {
            struct finding *finding =
                lint_report(lint, node->span, coroutine->function->title, "has a second ASYNC_BEGIN");
            lint_note(lint, finding, begin->span, "the first is here");
            lint_help(lint, finding, "move each coroutine to a function of its own");
        }
    }
    if (begin && !has_end)
        lint_help(lint, lint_report(lint, begin->span, coroutine->function->title, "has no ASYNC_END"),
                  "end the function with `ASYNC_END;`");
    else if (!begin && first_macro && coroutine->points->len == 0)
        lint_help(lint,
                  lint_report(lint, first_macro->span, coroutine->function->title, "has no ASYNC_BEGIN"),
                  "open the coroutine with ASYNC_BEGIN");
}

static void check_awaited_expressions(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        const struct step *change = step->kind == STEP_POLL ? side_effect_of_await(step) : NULL;
        if (change)
            lint_help(lint,
                      lint_report(lint, step->span, typed_text(lint, change->span),
                                  "is done again at each poll of this await"),
                      "do it in a statement of its own, before or after the await");
    }
}

static void check_first_states(struct lint *lint, struct function *function)
{
    const GPtrArray *steps = steps_with_futures(lint->program, function);
    FOR_EACH(const struct step *, step, steps) {
        const struct step *start = step->is_reachable ? start_without_state(step) : NULL;
        if (!start)
            continue;
        struct finding *finding = lint_report(lint, start->span, place_name(lint, step->place),
                                              "is run, but its state has not been set");
        lint_note(lint, finding, step->span, "it is declared here, with no value");
        lint_help(lint, finding, "initialise the future, or set its state to ASYNC_INIT");
    }
}

static void check_form(struct lint *lint, const struct coroutine *coroutine)
{
    check_frame_state(lint, coroutine);
    if (coroutine->mechanism != MECHANISM_ASYNC)
        return;
    check_begin_and_end(lint, coroutine);
    check_awaited_expressions(lint, coroutine);
    const struct node *begin = coroutine->dispatch;
    if (!begin)
        return;
    check_parameter_names(lint, coroutine, begin);
    struct span manifest = lint->program->unit->manifest_without_compat;
    if (manifest.source) {
        struct finding *finding = lint_report(lint, begin->span, "ASYNC_BEGIN",
                                              "needs compat_preprocessor, which the package leaves off");
        lint_note(lint, finding, manifest, "this manifest governs the file");
        lint_help(lint, finding, "set `compat_preprocessor = true` under `[build]`");
    }
}

#define AFTER_YIELD(rest) \
    C_JOB("    int input;\n") \
    C_POLL("    ASYNC_BEGIN(self->state, 1);\n    ASYNC_YIELD(1);\n" rest "    ASYNC_END;\n")

const struct rule rule_missing_return = {
    .id = "missing-return",
    .severity = SEVERITY_ERROR,
    .summary = "A path reaches `ASYNC_END`.",
    .why =
        "`ASYNC_END` has no result to give, so it panics. It also hides the missing return from the compiler.",
    .ignore_when = "The path cannot be taken, and a panic is the right answer if it ever is.",
    .example = {LANGUAGE_C, AFTER_YIELD("    if (self->input > 0)\n        ASYNC_RETURN(self->input);\n"),
                AFTER_YIELD(
                    "    if (self->input > 0)\n        ASYNC_RETURN(self->input);\n    ASYNC_RETURN(42);\n")},
    .check_coroutine = check_end,
};

const struct rule rule_plain_return = {
    .id = "plain-return",
    .severity = SEVERITY_ERROR,
    .summary = "An `ASYNC_*` coroutine is left by `return` or `try` instead of `ASYNC_RETURN`.",
    .why =
        "The state stays at the last point passed, so a later poll or drop acts on a child that has finished. In C the "
        "result is not stored either. A failed `try` returns zeros, which mean Pending, and nothing wakes the task.\n\n"
        "A return before `ASYNC_BEGIN` or after freeing the state is fine, and other libraries allow a plain return anywhere.",
    .ignore_when = "The code sets the state and arranges the wake-up itself.",
    .example = {LANGUAGE_C, AFTER_YIELD("    return ASYNC_READY;\n"), AFTER_YIELD("    ASYNC_RETURN(42);\n")},
    .check_coroutine = check_returns,
};

#define WITH_STATE(declaration, state) \
    C_JOB("") \
    C_POLL(declaration "    ASYNC_BEGIN(" state \
                       ", 1);\n    ASYNC_YIELD(1);\n    ASYNC_RETURN(42);\n    ASYNC_END;\n")

const struct rule rule_malformed_coroutine = {
    .id = "malformed-coroutine",
    .severity = SEVERITY_ERROR,
    .summary = "A coroutine lacks something that its macros rely on.",
    .why =
        "The macros need a context named `cx`, in C a future named `self`, a state that outlives the call, one "
        "`ASYNC_BEGIN` and an `ASYNC_END`. In SafeC they exist only with `compat_preprocessor = true` under `[build]` "
        "in the `Package.toml` that governs the file; `tests/` and the standard library always have it.\n\n"
        "A state on the stack is reported for other libraries too. It compiles, and the coroutine never gets past its "
        "first suspension.\n\n"
        "The state must have a value before the first poll. An await finds its child anew at each poll, so that "
        "expression must change nothing, as `children[i++]` would.",
    .ignore_when = "The build turns the compatible preprocessor on by a flag.",
    .example = {LANGUAGE_C, WITH_STATE("    int state = ASYNC_INIT;\n", "state"),
                WITH_STATE("", "self->state")},
    .check_coroutine = check_form,
    .check_function = check_first_states,
};
