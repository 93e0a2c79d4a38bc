/* Awaits that stand where the dispatch cannot reach them, or where only a part of them is guarded. */
#include "refactor/offer.h"
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/ports.h"

static void check_matches(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct point *, point, coroutine->points) {
        const struct node *match = node_ancestor(point->label, NODE_MATCH);
        if (!match || coroutine->mechanism == MECHANISM_LEAF)
            continue;
        struct finding *finding = lint_report(lint, point->span, point_name(lint, point),
                                              "is inside a match arm, where the coroutine cannot resume");
        lint_note(lint, finding, head_of(match), "no jump can enter this match");
        lint_help(lint, finding,
                  "use `if` or `switch`, or note the outcome in the state and await after the match");
    }
}

static void check_switches(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct point *, point, coroutine->points) {
        const struct node *inner = node_ancestor(point->label, NODE_SWITCH);
        if (coroutine->mechanism != MECHANISM_CASE || inner == coroutine->dispatch)
            continue;
        struct finding *finding = lint_report(lint, point->span, point_name(lint, point),
                                              "is inside another switch, where the coroutine cannot resume");
        lint_note(lint, finding, head_of(inner), "the resume label becomes a case of this switch");
        lint_help(lint, finding, "turn the inner switch into `if` and `else`, or suspend after it");
    }
}

static const char *forbidding_construct(const struct node *await, const struct node **construct)
{
    for (*construct = await->parent; *construct; *construct = (*construct)->parent) {
        if ((*construct)->kind == NODE_DEFER)
            return "is inside deferred code";
        if ((*construct)->kind == NODE_IF && ((*construct)->flags & FLAG_COMPILE_TIME))
            return "is inside `if const`";
    }
    return NULL;
}

static const struct node *last_end(const struct coroutine *coroutine)
{
    const struct node *end = NULL;
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body)
        end = node->kind == NODE_ASYNC_END ? node : end;
    return end;
}

static bool precedes(const struct coroutine *coroutine, const struct node *a, const struct node *b)
{
    const struct step *first = step_at(coroutine->graph, a);
    const struct step *second = step_at(coroutine->graph, b);
    return first && second && first->index < second->index;
}

/* Any other error in the function, such as an unknown begin macro, may be the real cause. */
static void explain_stray_points(struct lint *lint, struct function *function)
{
    const GPtrArray *problems = lint->program->unit->problems;
    FOR_EACH(const struct problem *, problem, problems) {
        if (problem->kind == PROBLEM_MISSING_HEADER ||
            (problem->function == function && problem->kind != PROBLEM_STRAY_POINT))
            return;
    }
    FOR_EACH(const struct problem *, problem, problems) {
        if (problem->function != function || !problem->span.source)
            continue;
        struct finding *finding = lint_report(lint, problem->span, first_word(lint, problem->span),
                                              "is not between a coroutine's begin and end macros");
        lint_help(lint, finding, "move it between the two, or make this function a coroutine");
        lint_explain(lint, finding, problem);
    }
}

/* A label compiles anywhere in its function. A dispatch below it is in order only if code above jumps there.
 */
static bool is_stray_label(const struct coroutine *coroutine, const struct point *point)
{
    bool has_labels =
        coroutine->mechanism == MECHANISM_COMPUTED || coroutine->mechanism == MECHANISM_GOTO_TABLE;
    if (!has_labels || point->is_by_hand)
        return false;
    const struct step *label = step_at(coroutine->graph, point->label);
    if (!precedes(coroutine, point->label, coroutine->dispatch)) {
        const struct step *end = panic_at_end_of_port(coroutine);
        return end && label && end->index < label->index;
    }
    for (guint i = 0; i < label->index; i++) {
        if (((const struct step *)coroutine->graph->steps->pdata[i])->node->kind == NODE_GOTO)
            return false;
    }
    return true;
}

static void check_positions(struct lint *lint, const struct coroutine *coroutine)
{
    const struct node *end = last_end(coroutine);
    FOR_EACH(const struct point *, point, coroutine->points) {
        const struct node *construct = NULL;
        const char *fault = forbidding_construct(point->label, &construct);
        if (fault) {
            struct finding *finding = lint_report(lint, point->span, point_name(lint, point),
                                                  "%s, where the coroutine cannot resume", fault);
            lint_note(lint, finding, head_of(construct), "no jump can enter this");
            lint_help(lint, finding, "move the await out of it");
        } else if (coroutine->mechanism == MECHANISM_ASYNC &&
                   (!precedes(coroutine, coroutine->dispatch, point->label) ||
                    precedes(coroutine, end, point->label))) {
            struct finding *finding = lint_report(lint, point->span, point_name(lint, point),
                                                  "is not between ASYNC_BEGIN and ASYNC_END");
            lint_help(lint, finding,
                      coroutine->dispatch ? "move it between the two" : "make this function a coroutine");
        } else if (is_stray_label(coroutine, point)) {
            struct finding *finding = lint_report(lint, point->span, point_name(lint, point),
                                                  "is not between a coroutine's begin and end macros");
            lint_help(lint, finding, "move it between the two");
        }
    }
}

static bool is_unbraced_body(const struct node *statement)
{
    const struct node *control = statement->parent;
    bool is_controlled =
        control && !(control->flags & FLAG_IN_ONE_MACRO) &&
        (control->kind == NODE_IF ? statement->index > 0 : node_is_loop(control) && statement->index == 1);
    return is_controlled && (statement->kind != NODE_BLOCK || (statement->flags & FLAG_IMPLICIT));
}

/* The control whose unbraced body ends the statement and begins with the macro call. */
static const struct node *control_cutting(const struct node *statement, const struct node *made)
{
    while (statement && !same_expansion(statement, made)) {
        const struct node *body = NULL;
        if (statement->kind == NODE_IF)
            body = node_child(statement, 2) ? statement->children[2] : statement->children[1];
        else if (statement->kind == NODE_WHILE || statement->kind == NODE_FOR)
            body = statement->children[1];
        else if (statement->kind == NODE_BLOCK && (statement->flags & FLAG_IMPLICIT) && statement->count > 0)
            body = statement->children[statement->count - 1];
        /* Braces that the macro itself opens need not hold all of it. */
        bool has_own_braces = body && body->kind == NODE_BLOCK && statement->kind != NODE_BLOCK &&
                              (body->flags & FLAG_FROM_MACRO);
        if (body && same_expansion(body, made) && (has_own_braces || is_unbraced_body(body)))
            return statement;
        statement = body;
    }
    return NULL;
}

/* The macro's statements part into one that a control guards and others that follow the control. */
static const struct node *control_splitting(const struct node *label)
{
    for (const struct node *node = label; node->parent; node = node->parent) {
        const struct node *block = node->parent;
        if (block->kind != NODE_BLOCK || (same_expansion(block, label) && !(block->flags & FLAG_IMPLICIT)))
            continue;
        uint32_t first = node->index;
        while (first > 0 && block->children[first] && same_expansion(block->children[first], label))
            first--;
        const struct node *after = node_child(block, first + 1);
        const struct node *control = control_cutting(block->children[first], label);
        if (control && after && after->kind != NODE_EMPTY && same_expansion(after, label))
            return control;
        if (!(block->flags & FLAG_IMPLICIT))
            break;
    }
    return NULL;
}

static const struct node *control_of_a_part(const struct lint *lint, const struct point *point)
{
    const struct node *store = point->store;
    bool is_several_statements =
        store->kind != NODE_ASYNC_AWAIT || lint->program->unit->language == LANGUAGE_SAFEC;
    bool is_store_alone = store == point->label || !node_is_within(point->label, store->parent);
    if (is_several_statements && is_store_alone && is_unbraced_body(store))
        return store->parent;
    return control_splitting(point->label);
}

static void check_braces(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct point *, point, coroutine->points) {
        const struct node *control = point->is_by_hand ? NULL : control_of_a_part(lint, point);
        if (!control)
            continue;
        struct finding *finding = lint_report(lint, point->span, point_name(lint, point),
                                              "is several statements, but stands as a body without braces");
        lint_note(lint, finding, head_of(control), "this controls only the first of them");
        lint_help(lint, finding, "put braces around it");
        offer_braces(lint->drafter, finding, lint->function, control, point->span);
    }
}

const struct rule rule_await_in_match = {
    .id = "await-in-match",
    .severity = SEVERITY_ERROR,
    .summary = "An await is inside an arm of a SafeC `match`.",
    .why = "A coroutine resumes by `goto`, and no `goto` can reach a label inside a `match`, at any depth.",
    .ignore_when = "Never: the coroutine cannot resume there.",
    .example = {LANGUAGE_SAFEC,
                SAFEC_POLL("int mode;", "    ASYNC_BEGIN(self.state, 1);\n"
                                        "    match (self.mode) {\n"
                                        "        case 1: { ASYNC_YIELD(1); }\n"
                                        "        default: {}\n"
                                        "    }\n"
                                        "    ASYNC_RETURN(42);\n"
                                        "    ASYNC_END;\n"),
                SAFEC_POLL("int mode;", "    ASYNC_BEGIN(self.state, 1);\n"
                                        "    if (self.mode == 1) { ASYNC_YIELD(1); }\n"
                                        "    ASYNC_RETURN(42);\n"
                                        "    ASYNC_END;\n")},
    .check_coroutine = check_matches,
};

#define STEP(body) \
    "struct job { int at, mode, result; };\n\nint job_step(struct job *job)\n{\n    BEGIN(job->at);\n" body \
    "    END(job->at);\n}\n"

const struct rule rule_await_in_switch = {
    .id = "await-in-switch",
    .severity = SEVERITY_ERROR,
    .summary = "A resume label is captured by an inner `switch`.",
    .why =
        "In most C libraries a resume point is a `case` of the switch that the begin macro opens. Inside another "
        "switch it becomes a case of that one. The code compiles, and the next poll finds no such case and skips "
        "the rest of the coroutine. The `match` macros of C libraries are switches too.\n\n"
        "Libraries that resume by `goto`, as the reference header does, may suspend inside a switch.",
    .ignore_when = "Never: the coroutine cannot resume there.",
    .example = {LANGUAGE_C,
                SWITCH_LIBRARY STEP("    switch (job->mode) {\n"
                                    "    case 0:\n"
                                    "        YIELD(job->at);\n"
                                    "        job->result = 42;\n"
                                    "    }\n"),
                SWITCH_LIBRARY STEP("    if (job->mode == 0) {\n"
                                    "        YIELD(job->at);\n"
                                    "        job->result = 42;\n"
                                    "    }\n")},
    .check_coroutine = check_switches,
};

const struct rule rule_misplaced_await = {
    .id = "misplaced-await",
    .severity = SEVERITY_ERROR,
    .summary = "An await is in `if const`, in deferred code, or outside the coroutine's begin and end.",
    .why =
        "No jump can reach a label inside `if const` or a `defer`. Code before `ASYNC_BEGIN` runs on every poll, so "
        "an await there suspends for ever; code after `ASYNC_END` never runs.",
    .ignore_when = "Never: the coroutine cannot resume there.",
    .example = {LANGUAGE_C,
                C_JOB("") C_POLL("    ASYNC_YIELD(1);\n"
                                 "    ASYNC_BEGIN(self->state, 1);\n"
                                 "    ASYNC_RETURN(42);\n"
                                 "    ASYNC_END;\n"),
                C_JOB("") C_POLL("    ASYNC_BEGIN(self->state, 1);\n"
                                 "    ASYNC_YIELD(1);\n"
                                 "    ASYNC_RETURN(42);\n"
                                 "    ASYNC_END;\n")},
    .check_coroutine = check_positions,
    .check_function = explain_stray_points,
};

#define LOOSE_LIBRARY \
    "#define BEGIN(at) switch (at) { case 0:\n" \
    "#define YIELD(at) at = __LINE__; return 0; case __LINE__:\n" \
    "#define END(at) } at = 0; return 1\n\n"

const struct rule rule_unbraced_await = {
    .id = "unbraced-await",
    .severity = SEVERITY_ERROR,
    .summary = "An await macro of several statements is the body of `if`, `else` or a loop without braces.",
    .why =
        "Only the macro's first statement is under the condition. The rest runs every time, so the coroutine "
        "suspends when it should not, resumes at the wrong place, or spins. SafeC's awaits are such macros, as are "
        "those of async.h and many that users write around an await.",
    .ignore_when = "Never: braces are always right.",
    .example = {LANGUAGE_C,
                LOOSE_LIBRARY STEP("    if (job->mode == 1)\n"
                                   "        YIELD(job->at);\n"
                                   "    job->result = 42;\n"),
                LOOSE_LIBRARY STEP("    if (job->mode == 1) {\n"
                                   "        YIELD(job->at);\n"
                                   "    }\n"
                                   "    job->result = 42;\n")},
    .check_coroutine = check_braces,
};
