/* Locals whose values must cross a suspension. */
#include "refactor/offer.h"
#include "rules/examples.h"
#include "rules/losses.h"
#include "shapes/bookkeeping.h"
#include "shapes/scopes.h"

static struct finding *report_local(struct lint *lint, const struct coroutine *coroutine,
                                    const struct variable *variable, const char *fault, bool has_value)
{
    if (variable->from_macro) {
        const char *macro = first_word(lint, variable->span);
        struct finding *finding = lint_report(lint, variable->span, macro, "declares a local that %s", fault);
        lint_help(lint, finding, "do not suspend inside '%s', or write it out with a variable that lasts",
                  macro);
        return finding;
    }
    struct finding *finding = lint_report(lint, variable->span, variable->name, "%s", fault);
    finding->label = "lives in a stack frame that each suspension ends";
    lint_help(lint, finding,
              coroutine->mechanism == MECHANISM_ASYNC || coroutine->mechanism == MECHANISM_POLL_STATUS
                  ? "keep '%s' in the coroutine's state"
                  : "keep '%s' in the coroutine's state, or make it static if there is only one instance",
              variable->name);
    if (has_value)
        offer_lasting_local(lint->drafter, finding, coroutine, variable);
    return finding;
}

static void check_local(struct lint *lint, const struct coroutine *coroutine, const struct variable *variable)
{
    const struct lost_value *value = find_lost_value(coroutine, variable);
    const struct point *point =
        lint->program->unit->language == LANGUAGE_SAFEC ? await_in_scope(coroutine, variable) : NULL;
    if (value && !value->write) {
        struct finding *finding = report_local(
            lint, coroutine, variable, "is read after a suspension, but nothing has given it a value", false);
        note_loss(lint, finding, variable, value, "with whatever the stack holds");
        lint_help(lint, finding, "assign '%s' after the suspension, before it is read", finding->subject);
    } else if (value) {
        struct finding *finding =
            report_local(lint, coroutine, variable, "loses its value at a suspension", true);
        note_loss(lint, finding, variable, value,
                  value->is_reset ? "but every poll has set it back" : "when that value is gone");
    } else if (point) {
        struct finding *finding = report_local(lint, coroutine, variable,
                                               "is in scope at an await, which SafeC does not allow", true);
        lint_note(lint, finding, point->span, "resuming here would jump past the declaration");
        lint_help(lint, finding,
                  "close a block around '%s' before the await, or keep it in the coroutine's state",
                  finding->subject);
    }
}

static void check_locals(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GPtrArray) variables = variables_of(coroutine->function);
    FOR_EACH(const struct variable *, variable, variables) {
        if (variable->storage == STORAGE_LOCAL)
            check_local(lint, coroutine, variable);
    }
}

const struct rule rule_local_across_await = {
    .id = "local-across-await",
    .severity = SEVERITY_ERROR,
    .summary = "A local variable's value is needed after a suspension.",
    .why =
        "A coroutine suspends by returning, so its locals die. The next poll has a new stack frame, in which "
        "the variable holds garbage, or whatever the code before the dispatch gives it. Such an initialiser only "
        "hides the fault from the compiler.\n\n"
        "A local is reported when a value that the body wrote reaches a suspension, and can be read after it "
        "before it is written again; or when it is read after one and nothing has written it. Struct members and "
        "elements with constant indices are tracked one by one. A local is fine if the code before the dispatch is "
        "shown to give it the same value again, as it does for one that is saved to the state and loaded on entry.\n\n"
        "For `f(&x)`, a model of `f` decides whether it reads or writes; then its body, in whichever file that is; then "
        "`const`. Failing those, a call in a wait condition reads what was set up before it, and any other call "
        "writes.\n\n"
        "SafeC's compiler is stricter, and so is this rule there: any local that is declared after `ASYNC_BEGIN` "
        "and in scope at an await is reported.",
    .ignore_when =
        "The suspension and the read cannot happen in one run, for a reason that the function does not show.",
    .example = {LANGUAGE_C,
                C_JOB("") C_POLL("    int total = 0;\n"
                                 "    ASYNC_BEGIN(self->state, 1);\n"
                                 "    total += 42;\n"
                                 "    ASYNC_YIELD(1);\n"
                                 "    ASYNC_RETURN(total);\n"
                                 "    ASYNC_END;\n"),
                C_JOB("    int total;\n") C_POLL("    ASYNC_BEGIN(self->state, 1);\n"
                                                 "    self->total += 42;\n"
                                                 "    ASYNC_YIELD(1);\n"
                                                 "    ASYNC_RETURN(self->total);\n"
                                                 "    ASYNC_END;\n")},
    .check_coroutine = check_locals,
};
