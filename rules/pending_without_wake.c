/* A poll that asks to wait, and gives nobody the means to end the wait. */
#include "analysis/wakers.h"
#include "rules/examples.h"
#include "rules/lint.h"

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GPtrArray) returns = find_unwoken_returns(coroutine);
    FOR_EACH(const struct step *, step, returns) {
        struct finding *finding = lint_report(lint, step->span, coroutine->function->title,
                                              "gives Pending, but nothing will wake its task");
        lint_help(lint, finding, "keep the context's waker for the code that ends the wait, or wake it now");
    }
}

#define COUNTDOWN(waking) \
    C_JOB("") \
    C_POLL("    if (self->state++ < 3) {\n" waking "        return ASYNC_PENDING;\n    }\n" \
           "    self->output = 42;\n    return ASYNC_READY;\n")

const struct rule rule_pending_without_wake = {
    .id = "pending-without-wake",
    .severity = SEVERITY_ERROR,
    .summary = "A poll function gives Pending without arranging to be woken.",
    .why =
        "An executor polls a task again only when its waker has been woken. A path that returns Pending must wake it, "
        "keep a copy for other code to wake, or hand the context to a child or a helper.\n\n"
        "The rule covers poll functions written by hand for the reference header or SafeC, and returns before "
        "`ASYNC_BEGIN`. A waker that an earlier poll has kept will do, and a future that is never ready needs none. "
        "Nova's executor polls again by itself.",
    .ignore_when = "The future is only polled in a loop, or beside another that wakes the task often enough.",
    .example = {LANGUAGE_C, COUNTDOWN(""), COUNTDOWN("        async_wake(cx->waker);\n")},
    .check_coroutine = check,
};
