/* An async lock or a permit that its holder takes with it. */
#include "analysis/async_locks.h"
#include "rules/examples.h"
#include "rules/lint.h"

static void report(struct lint *lint, const struct effect *acquisition, const struct step *step)
{
    const struct step *start = acquisition->step;
    /* A semaphore's macro names its count, and a lock that has a number has no name of its own. */
    const struct place *lock = acquisition->place;
    bool is_inside = lock->kind == PLACE_MEMBER &&
                     (!*lock->name || (lock->type->kind == TYPE_SCALAR && !is_flag_lock(acquisition)));
    const char *name = place_name(lint, is_inside ? lock->parent : lock);
    if (step == start) {
        lint_help(
            lint,
            lint_report(lint, step->span, name, "is still held from the last lap when it is locked again"),
            "release it on every path through the loop");
        return;
    }
    bool is_dropped = step->kind == STEP_SUSPEND;
    struct finding *finding =
        is_dropped ? lint_report(lint, step->point->span, name,
                                 "stays held if the coroutine is dropped at this await")
                   : lint_report(lint, step->span, name, "is still held when the coroutine finishes");
    lint_note(lint, finding, start->span, "it is taken here");
    lint_help(lint, finding,
              is_dropped ? "release it in drop() when the state is at this await" : "release it before this");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        /* A future written by hand that finishes with a lock is there to take it. */
        const struct effect *acquisition =
            step->is_reachable && !step->is_in_prologue && coroutine->mechanism != MECHANISM_LEAF
                ? acquisition_at(step)
                : NULL;
        g_autoptr(GArray) leaks = acquisition ? find_lock_leaks(coroutine, acquisition) : NULL;
        for (guint i = 0; leaks && i < leaks->len; i++)
            report(lint, acquisition, g_array_index(leaks, struct fault, i).step);
    }
}

#define SENDER(refusal) \
    SWITCH_LIBRARY \
    "#define QUIT(at) do { at = 0; return 1; } while (0)\n" \
    "#define TAKE(at, permits) do { while (permits == 0) YIELD(at); permits--; } while (0)\n\n" \
    "struct job { int at, length, sent; };\n\nint bus = 1;\n\n" \
    "int job_step(struct job *job)\n{\n    BEGIN(job->at);\n    TAKE(job->at, bus);\n" \
    "    if (job->length == 0) {\n" refusal "        QUIT(job->at);\n    }\n" \
    "    YIELD(job->at);\n    job->sent = job->length;\n    bus++;\n    END(job->at);\n}\n"

const struct rule rule_lock_not_released = {
    .id = "lock-not-released",
    .severity = SEVERITY_ERROR,
    .summary = "An async lock or permit is still held when the coroutine finishes or is dropped.",
    .why =
        "These locks have no guard, so the next coroutine that wants one waits for ever. The holder must release it on "
        "every path to its end, and in `drop()` for each await at which it holds it.\n\n"
        "The rule knows these locks:\n\n"
        "- SafeC's `AsyncMutex` and `AsyncSemaphore`, cocoOS's semaphores, modm's `acquireMaster`, and functions with an `acquire` [model](../models.md);\n"
        "- a count that a macro waits for and then takes from, as `PT_SEM_WAIT` does;\n"
        "- a flag, a bit or an owner pointer that is waited for and then set;\n"
        "- a try-lock that is waited for, and a function or a child that does nothing but take such a count or flag.\n\n"
        "A semaphore that none of its takers gives back is a signal, and is fine. A "
        "lock that other code releases without having taken it is fine too, and so is a bit of a hardware register.",
    .ignore_when =
        "The lock passes to code in another file, or the coroutine is never dropped while it waits.",
    .example = {LANGUAGE_C, SENDER(""), SENDER("        bus++;\n")},
    .check_coroutine = check,
};
