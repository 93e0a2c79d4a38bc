/* A thread lock that is held while the coroutine is suspended. */
#include "flow/restoring.h"
#include "rules/examples.h"
#include "rules/lint.h"

struct search {
    struct program *program;
    const struct graph *graph;
    const struct step *taking;
    const struct place *lock;  /* NULL if it is taken in a callee, or has no known place */
    const struct place *guard; /* what the call's result is kept in, where that holds the lock */
    const struct step *suspension;
};

static bool is_same_lock(const struct search *search, const struct node *unlock)
{
    const struct place *lock = place_pointed_to(search->graph->places, call_argument(unlock, 0));
    return !lock || !search->lock || places_overlap(lock, search->lock) ||
           places_overlap(lock, search->guard);
}

static bool gives_up_guard(const struct search *search, const struct step *step)
{
    if (step->kind == STEP_READ)
        return step->place == search->guard;
    const struct node *call = step->node;
    return step->kind == STEP_CALL && call_means(NULL, MEANS_DROPPING, call) &&
           places_overlap(place_pointed_to(search->graph->places, call_argument(call, 0)), search->guard);
}

static bool releases(const struct search *search, const struct step *step)
{
    if (search->guard && gives_up_guard(search, step))
        return true;
    const struct chain *chain = chain_from(search->program, search->graph, step, MEANS_UNLOCK);
    if (!chain || !chain->next)
        return chain && is_same_lock(search, step->node);
    /* A callee that locks and unlocks looks after a lock of its own. */
    return !chain_from(search->program, search->graph, step, MEANS_LOCK);
}

/* Shared exit code and deferred code run before the function returns. */
static bool is_released_on_the_way_out(const struct search *search, const struct step *suspension)
{
    g_autoptr(GHashTable) exit_steps = shared_exit_steps(suspension);
    for (guint i = 0; i < search->graph->exit->index; i++) {
        const struct step *step = search->graph->steps->pdata[i];
        bool is_deferred = (step->kind == STEP_CALL || step->kind == STEP_READ) &&
                           node_ancestor(step->node, NODE_DEFER) &&
                           step->index < suspension->incoming->from->index;
        if ((is_deferred || g_hash_table_contains(exit_steps, step)) && releases(search, step))
            return true;
    }
    return false;
}

static enum verdict find_suspension(struct path *path, void *data)
{
    struct search *search = data;
    if (path->step == search->taking || releases(search, path->step))
        return END_PATH;
    if (path->step->kind != STEP_SUSPEND)
        return WALK_ON;
    search->suspension = path->step;
    return is_released_on_the_way_out(search, path->step) ? END_PATH : END_WALK;
}

static const struct chain *locking_chain(struct program *program, const struct graph *graph,
                                         const struct step *step)
{
    const struct chain *chain = chain_from(program, graph, step, MEANS_LOCK);
    if (!chain)
        chain = chain_from(program, graph, step, MEANS_TRY_LOCK);
    return chain && !(chain->next && chain_from(program, graph, step, MEANS_UNLOCK)) ? chain : NULL;
}

static void check_call(struct lint *lint, const struct graph *graph, const struct step *step)
{
    const struct node *call = step->node;
    const struct chain *chain = locking_chain(lint->program, graph, step);
    if (!chain)
        return;
    struct search search = {lint->program, graph, step, NULL, NULL, NULL};
    const struct place *result = place_of_result(graph, call);
    bool is_used = statement_of(call) != call && call->parent->type->kind != TYPE_VOID;
    if (result && result->type->kind != TYPE_SCALAR)
        search.guard = result;
    /* How a wrapper reports failure is unknown, and a guard that cleans up is released by the return. */
    if ((is_used && !search.guard && (chain->next || (call->flags & FLAG_METHOD))) ||
        (result && result->root->has_cleanup))
        return;
    if (!chain->next)
        search.lock = place_pointed_to(graph->places, call_argument(call, 0));
    struct facts facts = facts_before(graph, step);
    facts.call = search.guard ? NULL : call;
    if (!walk_after((struct walk){graph, find_suspension, &search, 0, &facts}, step))
        return;
    struct finding *finding = search.lock ? lint_report(lint, call->span, place_name(lint, search.lock),
                                                        "is a thread lock that is held at a suspension")
                                          : lint_report(lint, call->span, callee_name(lint, call),
                                                        "takes a thread lock that is held at a suspension");
    note_chain(lint, finding, chain, "locks");
    note_suspension(lint, finding, search.suspension->point);
    lint_help(lint, finding, "release it before suspending, or use a lock that is made for coroutines");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->kind == STEP_CALL && step->is_reachable && coroutine->suspensions->len > 0)
            check_call(lint, coroutine->graph, step);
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
        "`AsyncMutex`, are made to be held. Add names under `lock_calls` and `unlock_calls` in the config.",
    .ignore_when =
        "No other coroutine on this thread takes the lock, and the coroutine always runs to its end there.",
    .example = {LANGUAGE_C, LOCKING("    ASYNC_YIELD(1);\n" UNLOCK), LOCKING(UNLOCK "    ASYNC_YIELD(1);\n")},
    .check_coroutine = check,
};
