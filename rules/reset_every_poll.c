/* A statement before the dispatch that was meant to run once. */
#include "analysis/restarts.h"
#include "refactor/offer.h"
#include "rules/examples.h"
#include "rules/lint.h"

static const struct {
    const char *fault, *harm;
} wordings[] = {
    [RESTARTS_TIMER] = {"is set from the clock again by every poll, so it never runs out",
                        "this waits for it"},
    [RESTARTS_COUNT] = {"is set back by every poll, so its progress is lost at each suspension",
                        "this tests it"},
    [RESTARTS_VALUE] = {"is set back by every poll, so what the body keeps in it is lost", "this reads it"},
    [RESTARTS_FLAG] = {"is set back by every poll, just before it is tested", "this waits for it to change"},
    [RESTARTS_CHILD] = {"is reset by every poll, so the child starts over each time",
                        "this waits for the child"},
    [RESTARTS_ITSELF] = {"is reset by every poll, so the coroutine never resumes", "it never gets past this"},
};

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        struct restart restart;
        if (!find_restart(coroutine, step, &restart))
            continue;
        struct finding *finding =
            lint_report(lint, step->is_declaration ? step->place->root->span : step->span,
                        place_name(lint, restart.place), "%s", wordings[restart.kind].fault);
        const struct step *victim = restart.victim;
        lint_note(lint, finding, victim->wait ? victim->wait->span : victim->span, "%s",
                  wordings[restart.kind].harm);
        if (restart.kind == RESTARTS_ITSELF)
            lint_help(lint, finding, "set the state once, where the coroutine is started");
        else if (!coroutine->dispatch)
            lint_help(lint, finding, "do this in the first poll only, and keep '%s' in the future",
                      finding->subject);
        else if (restart.place->is_in_frame)
            lint_help(lint, finding, "keep '%s' in the coroutine's state, and set it just before the wait",
                      finding->subject);
        else
            lint_help(lint, finding,
                      "move the statement below '%s': what stands above that runs on every poll",
                      first_word(lint, head_of(coroutine->dispatch)));
        if (restart.is_wanted_once && !restart.place->is_in_frame)
            offer_move_below_dispatch(lint->drafter, finding, coroutine, step);
    }
}

#define COUNTING(above, below) \
    C_JOB("    int lap;\n") \
    C_POLL(above "    ASYNC_BEGIN(self->state, 1);\n" below "    for (; self->lap < 3; self->lap++)\n" \
                 "        ASYNC_YIELD(1);\n" \
                 "    ASYNC_RETURN(42);\n" \
                 "    ASYNC_END;\n")

const struct rule rule_reset_every_poll = {
    .id = "reset-every-poll",
    .severity = SEVERITY_ERROR,
    .summary = "A statement before the dispatch restarts what the body counts or waits for.",
    .why =
        "The code before the begin macro runs on every poll. A timer that is armed there never runs out, and nor does "
        "a start time that a wait compares with a later reading of the same clock. A counter, a cursor, a sum, a flag, a child's state "
        "or the coroutine's own that is set there loses what earlier polls did. In a poll function written by hand, the rule reports a child or a timer that is started before every Pending.\n\n"
        "A statement under a condition is fine. So are `now = clock()` that is compared with a stored time, and a "
        "budget or time slice that makes the coroutine yield once it is used up. So are a cursor into each poll's input, where the "
        "coroutine suspends when that runs out or shows its caller how far it came, and a result that the caller reads after each poll.",
    .ignore_when = "An interrupt or another thread is meant to change the value within one poll.",
    .example = {LANGUAGE_C, COUNTING("    self->lap = 0;\n", ""), COUNTING("", "    self->lap = 0;\n")},
    .check_coroutine = check,
};
