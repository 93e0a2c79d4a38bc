/* Code that keeps the executor's thread from the other coroutines. */
#include "analysis/locks.h"
#include "analysis/threads.h"
#include "rules/examples.h"
#include "rules/lint.h"

static void check_calls(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        const struct effect *blocking = NULL;
        const GPtrArray *effects = step->is_reachable ? effects_of(step, TOPIC_BLOCK) : NULL;
        for (guint i = 0; effects && !blocking && i < effects->len; i++)
            blocking = is_blocking(effects->pdata[i]) ? effects->pdata[i] : NULL;
        if (!blocking)
            continue;
        if (has_thread_to_itself(lint->program, coroutine))
            return;
        struct finding *finding = lint_report(lint, step->span, callee_name(step),
                                              "blocks the thread, and every coroutine that runs on it");
        const struct witness *last = blocking->clause->witness;
        note_calls(lint, finding, last, "blocks");
        while (last && last->next)
            last = last->next;
        lint_help(lint, finding,
                  name_effects(lint->program->models, last ? last->callee : step->name) & EFFECT_RUN
                      ? "await the future instead"
                      : "suspend until it is time to go on, or move the work to another thread");
    }
}

#define WAITING(members, count, body, drop) \
    C_JOB(members) \
    C_POLL("    ASYNC_BEGIN(self->state, " count ");\n" body "    ASYNC_RETURN(42);\n    ASYNC_END;\n") drop

const struct rule rule_blocking_call = {
    .id = "blocking-call",
    .severity = SEVERITY_WARNING,
    .summary = "A coroutine makes a call that blocks the thread.",
    .why =
        "Coroutines take turns on one thread, so a sleep or a join stops them all, and a nested `block_on` aborts or "
        "deadlocks. The rule follows calls through the project's files, constructors, destructors, callbacks and function pointers whose targets "
        "are known, and shows the chain. A busy-wait of under a millisecond is fine, as is a handler that blinks for ever, or a coroutine that is the only one which its core or thread schedules. Add names under `blocking_calls` "
        "or `models` in the config. Taking a lock is left to `lock-across-await`, but a semaphore that the coroutine waits for and never gives back counts here.",
    .ignore_when = "The coroutine has the thread to itself, or the wait is too short to matter.",
    .example =
        {LANGUAGE_C,
         WAITING("    struct async_sleep nap;\n", "0",
                 "    self->nap = async_sleep(10);\n    async_block_on(cx->executor, &self->nap.future);\n",
                 C_DROP("    self->state = ASYNC_DONE;\n")),
         WAITING(
             "    struct async_sleep nap;\n", "1",
             "    self->nap = async_sleep(10);\n    AWAIT(1, self->nap);\n",
             C_DROP(
                 "    if (self->state == 1)\n        async_drop(&self->nap.future);\n    self->state = ASYNC_DONE;\n"))},
    .check_coroutine = check_calls,
};
