/* Cleanup that a suspension's return sets off. */
#include "analysis/lost_values.h"
#include "rules/examples.h"
#include "rules/lint.h"

static void report_defer(struct lint *lint, const struct node *defer, const struct point *point)
{
    bool is_hidden = (defer->flags & FLAG_IMPLICIT) != 0;
    struct finding *finding =
        lint_report(lint, is_hidden ? defer->span : head_of(defer),
                    is_hidden ? "malloc_defer" : first_word(lint, defer->span),
                    "runs its cleanup at a suspension, not only when the coroutine ends");
    lint_note(lint, finding, point->span, "suspending is a return, which runs the cleanup");
    lint_help(lint, finding, "clean up before the coroutine returns its result, and also when it is dropped");
}

static void report_cleanup(struct lint *lint, const struct node *declaration, const struct point *point)
{
    const struct variable *variable = declaration->variable;
    struct finding *finding = lint_report(
        lint, variable->span, variable->from_macro ? first_word(lint, variable->span) : variable->name,
        "has a cleanup that runs at a suspension, not only when the coroutine ends");
    lint_note(lint, finding, point->span, "suspending is a return, which runs the cleanup");
    lint_help(lint, finding,
              "end its block before the suspension, or keep it in the state and clean up by hand");
}

/* Before the dispatch, an object is made anew by every poll. One that is read later is
 * `local-across-await`'s. */
static void check_object(struct lint *lint, const struct coroutine *coroutine, const struct node *declaration)
{
    const struct variable *variable = declaration->variable;
    const struct step *step = step_at(coroutine->graph, declaration);
    const struct point *point = step && step->is_reachable && !step->is_in_prologue && !variable->from_macro
                                    ? first_point_in_scope(coroutine, declaration)
                                    : NULL;
    if (!point || find_lost_value(coroutine, variable))
        return;
    struct finding *finding =
        lint_report(lint, variable->span, variable->name,
                    "is destroyed at a suspension, and again after the resume, which does not construct it");
    lint_note(lint, finding, point->span, "suspending is a return, which runs the destructor");
    lint_help(lint, finding, "end its block before the suspension, or make it a member");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    /* A poll function written by hand returns in plain sight. */
    if (coroutine->mechanism == MECHANISM_POLL_STATUS || coroutine->mechanism == MECHANISM_LEAF)
        return;
    bool goes_by_text = lint->program->unit->language == LANGUAGE_SAFEC;
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_DECLARE && node->variable->has_destructor)
            check_object(lint, coroutine, node);
        bool is_defer = node->kind == NODE_DEFER && !(node->flags & FLAG_ON_ERROR);
        if (!is_defer && !(node->kind == NODE_DECLARE && node->variable->has_cleanup))
            continue;
        const struct point *point =
            (goes_by_text ? first_point_after : first_point_in_scope)(coroutine, node);
        if (point)
            (is_defer ? report_defer : report_cleanup)(lint, node, point);
    }
}

#define CLOSE_FILE "static void close_file(FILE **file)\n{\n    fclose(*file);\n}\n\n"

const struct rule rule_defer_in_coroutine = {
    .id = "defer-in-coroutine",
    .severity = SEVERITY_ERROR,
    .summary = "Deferred cleanup runs at a suspension.",
    .why =
        "A suspension is a `return`, so it runs whatever is deferred, and the coroutine resumes with the resource "
        "already released.\n\n"
        "In SafeC a `defer` or `malloc_defer` runs at every return written below it, even after its block has "
        "closed, so any later await counts. In C the rule reports a cleanup attribute, such as `g_autofree`, or a "
        "`_Defer` that is in scope at a suspension. In C++ it also reports an object with a destructor that is declared "
        "after the dispatch and in scope at one.",
    .ignore_when = "The cleanup is meant to run at the end of every poll, like a timer around each step.",
    .example = {LANGUAGE_C,
                C_JOB("    FILE *log;\n")
                    CLOSE_FILE C_POLL("    __attribute__((cleanup(close_file))) FILE *log = self->log;\n"
                                      "    ASYNC_BEGIN(self->state, 1);\n"
                                      "    ASYNC_YIELD(1);\n"
                                      "    fputs(\"done\", log);\n"
                                      "    ASYNC_RETURN(42);\n"
                                      "    ASYNC_END;\n"),
                C_JOB("    FILE *log;\n") C_POLL("    ASYNC_BEGIN(self->state, 1);\n"
                                                 "    ASYNC_YIELD(1);\n"
                                                 "    fputs(\"done\", self->log);\n"
                                                 "    fclose(self->log);\n"
                                                 "    ASYNC_RETURN(42);\n"
                                                 "    ASYNC_END;\n")},
    .check_coroutine = check,
};
