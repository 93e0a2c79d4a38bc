/* A thread lock that is held while the coroutine is suspended. */
#include "analysis/locks.h"
#include "rules/examples.h"
#include "rules/lint.h"

static void check_taking(struct lint *lint, const struct effect *taking)
{
    const struct step *call = taking->step;
    g_autoptr(GArray) held = find_lock_held(taking, is_suspended);
    /* A semaphore that the coroutine only takes is a signal from other code. */
    if (held->len == 0 || ((taking->kinds & EFFECT_SEMAPHORE) && !is_ever_released(taking)))
        return;
    struct finding *finding = taking->place && !taking->clause->witness
                                  ? lint_report(lint, call->span, place_name(lint, taking->place),
                                                "is a thread lock that is held at a suspension")
                                  : lint_report(lint, call->span, callee_name(call),
                                                "takes a thread lock that is held at a suspension");
    note_calls(lint, finding, taking->clause->witness, "locks");
    note_suspension(lint, finding, g_array_index(held, struct fault, 0).step->point);
    lint_help(lint, finding, "release it before suspending, or use a lock that is made for coroutines");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (!step->is_reachable || coroutine->suspensions->len == 0)
            continue;
        const GPtrArray *effects = effects_of(step, TOPIC_LOCK);
        FOR_EACH(const struct effect *, effect, effects) {
            if (effect->kinds & EFFECT_LOCK)
                check_taking(lint, effect);
        }
    }
}

#define LOCKING(middle) \
    "#include <pthread.h>\n" C_JOB("    pthread_mutex_t *mutex;\n    int *shared;\n") C_POLL( \
        "    ASYNC_BEGIN(self->state, 1);\n    pthread_mutex_lock(self->mutex);\n    ++*self->shared;\n" middle \
        "    ASYNC_RETURN(42);\n    ASYNC_END;\n")
#define UNLOCK "    pthread_mutex_unlock(self->mutex);\n"

const struct rule rule_lock_across_await = {
    .id = "lock-across-await",
    .severity = SEVERITY_ERROR,
    .summary = "A thread lock is held at a suspension.",
    .why =
        "Another coroutine on the same thread that wants the lock blocks the thread, so the holder never resumes. If "
        "the holder is dropped, or resumes on another thread, the lock is never properly released.\n\n"
        "The rule follows paths: a lock that is released on every path before the await is fine. Async locks, such as "
        "`AsyncMutex`, are made to be held. Add names under `lock_calls` and `unlock_calls`, or `models`, in the config.",
    .ignore_when =
        "No other coroutine on this thread takes the lock, and the coroutine always runs to its end there.",
    .example = {LANGUAGE_C, LOCKING("    ASYNC_YIELD(1);\n" UNLOCK), LOCKING(UNLOCK "    ASYNC_YIELD(1);\n")},
    .check_coroutine = check,
};
