#include "analysis/flag_locks.h"

#include "analysis/waits.h"
#include "analysis/writes.h"
#include "base/each.h"

static bool can_pass(const struct edge *edge, const struct place *word, int64_t number)
{
    struct facts facts = {.pinned = word};
    facts_set(&facts, word, range_of(number));
    struct range truth = facts_evaluate(&facts, edge->from->value);
    return range_narrow(&truth, edge->kind == EDGE_TRUE ? range_without(0) : range_of(0));
}

/* On the only way to the store, the edge that cannot be passed while its place holds `taken`; or NULL. */
static const struct edge *guard_of(const struct step *store, int64_t taken)
{
    const struct place *word = store->place;
    for (const struct edge *edge = store->incoming; edge && !edge->next_incoming && edge->kind != EDGE_RESUME;
         edge = edge->from->incoming) {
        if ((edge->kind == EDGE_TRUE || edge->kind == EDGE_FALSE) && !can_pass(edge, word, taken))
            return can_pass(edge, word, taken == 0) ? edge : NULL;
        if (may_overwrite(edge->from, word))
            break;
    }
    return NULL;
}

static bool sets_bits(const struct step *store, int64_t *bits)
{
    return advances(store, store->place) && is_operation(store->value, "|") &&
           is_constant(store->value->operands[1], bits) && *bits > 0;
}

/* What the store leaves in a flag, or 1 for an owner; 0 if it sets neither. */
static int64_t mark_set_by(const struct step *store)
{
    int64_t mark = 0;
    if (store->kind != STEP_STORE || !store->place || store->place->is_in_frame || !store->place->is_exact ||
        !store->value)
        return 0;
    if (is_constant(store->value, &mark) || sets_bits(store, &mark))
        return mark;
    bool is_given =
        store->value->kind == VALUE_ADDRESS || (store->value->place && store->value->place->is_in_frame);
    return store->place->type->kind == TYPE_POINTER && is_given;
}

bool sets_free_flag(const struct step *store)
{
    return mark_set_by(store) && guard_of(store, mark_set_by(store));
}

/* A wait macro may act on its condition only later, by a flag of its own. To wait for a mark that is then set
 * would make no sense, so the wait is for its absence. */
static bool follows_macro_that_tests(const struct step *store, int64_t mark)
{
    const struct step *step = store;
    while (!step->wait && step->incoming && !step->incoming->next_incoming && step->kind != STEP_BRANCH)
        step = step->incoming->from;
    for (guint i = store->index; step->wait && i-- > 0;) {
        const struct step *test = store->graph->steps->pdata[i];
        struct wait_test wait;
        if (test->wait != step->wait || !test->is_reachable || test->kind != STEP_BRANCH ||
            test->edges->kind != EDGE_TRUE)
            continue;
        if (can_pass(test->edges, store->place, mark) != can_pass(test->edges, store->place, 0))
            return !find_wait(test, &wait);
    }
    return false;
}

const struct place *flag_taken_by(const struct step *store)
{
    int64_t mark = mark_set_by(store);
    const struct edge *guard = mark ? guard_of(store, mark) : NULL;
    struct wait_test wait;
    if (guard ? !(find_wait(guard->from, &wait) && wait.is_needed && wait.going_on == guard)
              : !mark || !follows_macro_that_tests(store, mark))
        return NULL;
    return sets_bits(store, &mark)
               ? place_child(store->graph->places, store->place, PLACE_MEMBER, "", mark, NULL)
               : store->place;
}

bool finds_flag_clear(const struct edge *edge, const struct place *lock)
{
    const struct place *word = word_of(lock);
    return (edge->kind == EDGE_TRUE || edge->kind == EDGE_FALSE) && can_pass(edge, word, 0) &&
           !can_pass(edge, word, bits_of(lock) ? bits_of(lock) : 1);
}

int64_t bits_of(const struct place *lock)
{
    return lock->kind == PLACE_MEMBER ? lock->offset : 0;
}

const struct place *word_of(const struct place *lock)
{
    return bits_of(lock) ? lock->parent : lock;
}

bool may_clear_bits(const struct step *store, int64_t bits)
{
    int64_t kept = 0;
    if (advances(store, store->place) && is_operation(store->value, "|"))
        return false;
    bool is_masked = advances(store, store->place) && is_operation(store->value, "&");
    return !is_constant(is_masked ? store->value->operands[1] : store->value, &kept) || (kept & bits) != bits;
}

static bool takes_one(const struct step *store)
{
    int64_t amount = 0;
    return store->place && !store->place->is_in_frame && store->place->is_exact &&
           advances(store, store->place) && store->value->operation == OPERATION_SUBTRACT &&
           is_constant(store->value->operands[1], &amount) && amount == 1;
}

static bool is_machinery(const struct step *step, const struct coroutine *coroutine)
{
    return step->is_in_prologue || (step->is_from_macro && (step->wait || step->place == coroutine->state));
}

static bool makes_status(const struct step *call)
{
    return call->argument_count == 0 && call->user && call->user->kind == STEP_RETURN;
}

/* One that moves anything else, as a queue's `pop` does, hands out an item. An owner may be noted. A
 * coroutine that goes on to do anything is the lock's user. */
static bool does_more_than(const struct step *taking, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, taking->graph->steps) {
        if (step == taking || !step->is_reachable || (coroutine && is_machinery(step, coroutine)))
            continue;
        if (coroutine && step->index > taking->index &&
            (step->kind == STEP_STORE || (step->kind == STEP_CALL && !makes_status(step))))
            return true;
        bool is_lasting = step->kind == STEP_STORE && !(step->place && step->place->is_in_frame);
        if (is_lasting && (step->place == taking->place || !mark_set_by(step)))
            return true;
        for (uint32_t i = 0; i < step->argument_count; i++) {
            const struct place *given = argument_target(step, i);
            if (given && given->root->storage == STORAGE_PARAMETER && !is_const_argument(step, i))
                return true;
        }
    }
    return false;
}

struct results {
    const struct step *taking;
    struct range given[2]; /* without the lock, and with it */
    bool is_known[2];
};

static enum verdict note_result(struct path *path, void *data)
{
    struct results *results = data;
    path->mark |= path->step == results->taking;
    if (path->step->kind != STEP_RETURN)
        return WALK_ON;
    struct range result = facts_evaluate(&path->facts, value_on_path(path, path->step->value));
    int64_t has_taken = path->mark;
    results->given[has_taken] =
        results->is_known[has_taken] ? range_hull(results->given[has_taken], result) : result;
    results->is_known[has_taken] = true;
    return path->step->point ? WALK_ON : END_PATH;
}

static void pass_on_attempt(const struct summary_draft *draft, const struct step *step)
{
    const struct step *call = step->kind == STEP_RETURN && step->value && step->value->kind == VALUE_RESULT
                                  ? step->value->step
                                  : NULL;
    const struct effect *attempt = call ? find_effect(call, TOPIC_ATTEMPT, EFFECT_ACQUIRE) : NULL;
    if (!attempt)
        return;
    struct clause clause = *attempt->clause;
    clause.object = path_of_place(draft->graph, attempt->place);
    if (clause.object)
        summary_add(draft->graph->arena, draft->summary, clause);
}

void summarise_attempts(struct summary_draft *draft)
{
    const struct graph *graph = draft->coroutine ? draft->coroutine->graph : draft->graph;
    FOR_EACH(const struct step *, step, graph->steps) {
        if (!draft->coroutine)
            pass_on_attempt(draft, step);
        int64_t mark = step->is_update ? 0 : mark_set_by(step);
        struct results results = {.taking = step};
        if (!step->is_reachable || !(mark || takes_one(step)) || !guard_of(step, mark) ||
            does_more_than(step, draft->coroutine))
            continue;
        walk_after(graph->entry, (struct walk){.visit = note_result, .data = &results});
        struct clause clause =
            clause_of(EFFECT_ACQUIRE | EFFECT_SEMAPHORE, path_of_place(draft->graph, step->place));
        clause.result = results.given[1];
        clause.value = mark ? range_of(mark) : any_value;
        bool tells = results.is_known[0] && results.is_known[1] && range_is_exact(clause.result) &&
                     !range_has(results.given[0], clause.result.low);
        /* A child has taken it once its parent's wait is over, whatever its status looks like. */
        clause.result = tells ? clause.result : any_value;
        if (clause.object && (tells || draft->coroutine))
            summary_add(draft->graph->arena, draft->summary, clause);
    }
}
