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

/* A local's copy of a pointer may lead to any lock. */
static bool is_identified(const struct place *lock)
{
    return lock && !(lock->root->storage == STORAGE_LOCAL && lock->indirections > 0);
}

static bool is_same_lock(const struct search *search, const struct node *unlock)
{
    const struct place *lock = place_pointed_to(search->graph->places, call_argument(unlock, 0));
    return !lock || !search->lock || places_overlap(lock, search->lock) ||
           places_overlap(lock, search->guard) || is_identified(lock) != is_identified(search->lock);
}

static bool gives_up_guard(const struct search *search, const struct step *step)
{
    if (step->kind == STEP_READ)
        return step->place == search->guard && step->node->parent->kind != NODE_RETURN;
    const struct node *call = step->node;
    return step->kind == STEP_CALL && call_means(NULL, MEANS_DROPPING, call) &&
           places_overlap(place_pointed_to(search->graph->places, call_argument(call, 0)), search->guard);
}

static bool releases(const struct search *search, const struct step *step)
{
    if (search->guard && gives_up_guard(search, step))
        return true;
    /* A cleanup handler, called through a pointer. */
    if (step->kind == STEP_CALL && !step->node->name &&
        places_overlap(place_pointed_to(search->graph->places, call_argument(step->node, 0)), search->lock))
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

static enum verdict find_exit(struct path *path, void *data)
{
    const struct search *search = data;
    if (releases(search, path->step))
        return END_PATH;
    return path->step == search->graph->exit ? END_WALK : WALK_ON;
}

/* The end of a variable's scope releases it. If that is a suspension, defer-in-coroutine says so. */
static bool has_cleanup(const struct search *search)
{
    const struct node *call = search->taking->node;
    const struct place *result = place_of_result(search->graph, call);
    if (result && result->root->has_cleanup)
        return true;
    for (const struct node *block = call; (block = node_ancestor(block, NODE_BLOCK));) {
        for (uint32_t i = 0; i < block->count; i++) {
            const struct node *node = block->children[i];
            if (node && node->kind == NODE_DECLARE && node->variable->has_cleanup &&
                (node_mentions(call, node->variable) ||
                 places_overlap(place_pointed_to(search->graph->places, node_child(node, 0)), search->lock)))
                return true;
        }
    }
    return false;
}

/* Whether the lock that the chain's first call takes is still held when `visit` ends its walk. */
static bool stays_held(struct search *search, const struct chain *chain, path_visitor *visit)
{
    const struct graph *graph = search->graph;
    const struct node *call = chain->call;
    const struct place *result = place_of_result(graph, call);
    bool is_used = statement_of(call) != call && call->parent->type->kind != TYPE_VOID;
    bool says_true = call_means(NULL, MEANS_TRY_LOCK_WITH_TRUTH, call);
    if (result && result->type->kind != TYPE_SCALAR)
        search->guard = result;
    if (!chain->next)
        search->lock = place_pointed_to(graph->places, call_argument(call, 0));
    /* How a wrapper reports failure is unknown. */
    bool is_unclear =
        is_used && !search->guard && (chain->next || ((call->flags & FLAG_METHOD) && !says_true));
    if (is_unclear)
        return visit == find_exit && call->parent->kind == NODE_RETURN;
    if (has_cleanup(search))
        return false;
    struct facts facts = facts_before(graph, search->taking);
    facts.call = search->guard ? NULL : call;
    facts.result = says_true;
    return walk_after((struct walk){graph, visit, search, 0, &facts}, search->taking);
}

static bool callees_leave_it_held(struct program *program, const struct chain *chain)
{
    for (; chain->next; chain = chain->next) {
        const struct graph *graph = graph_of(program, chain->call->function);
        struct search search = {program, graph, step_at(graph, chain->next->call), NULL, NULL, NULL};
        if (!stays_held(&search, chain->next, find_exit))
            return false;
    }
    return true;
}

static const struct chain *locking_chain(struct program *program, const struct graph *graph,
                                         const struct step *step)
{
    static const enum meaning meanings[] = {MEANS_LOCK, MEANS_TRY_LOCK, MEANS_TRY_LOCK_WITH_TRUTH};
    const struct chain *chain = NULL;
    for (size_t i = 0; !chain && i < G_N_ELEMENTS(meanings); i++)
        chain = chain_from(program, graph, step, meanings[i]);
    if (!chain || !chain->next)
        return chain;
    return !chain_from(program, graph, step, MEANS_UNLOCK) && callees_leave_it_held(program, chain) ? chain
                                                                                                    : NULL;
}

static void check_call(struct lint *lint, const struct graph *graph, const struct step *step)
{
    const struct node *call = step->node;
    const struct chain *chain = locking_chain(lint->program, graph, step);
    struct search search = {lint->program, graph, step, NULL, NULL, NULL};
    if (!chain || !stays_held(&search, chain, find_suspension))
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
