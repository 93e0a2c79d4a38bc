/* A wait that tests what the prologue worked out before the body changed its inputs. */
#include "analysis/formulas.h"
#include "analysis/typestate.h"
#include "analysis/unit_search.h"
#include "analysis/waits.h"
#include "analysis/writes.h"
#include "refactor/offer.h"
#include "rules/examples.h"
#include "rules/lint.h"

static bool is_tested_by_wait(const struct tracked *tracked, const struct path *path)
{
    const struct step *test = path->step;
    struct wait_test wait;
    if (test->kind != STEP_BRANCH || !value_mentions(test->value, tracked->object->root) ||
        !find_wait(test, &wait) || !(wait.suspends_every_time || wait.loop))
        return false;
    /* A test of the old value against the new is meant. */
    struct formula formula = formula_of(test->graph, test->value);
    FOR_EACH_TERM(term, formula) {
        if (term->step && !term->step->is_in_prologue && term->place &&
            may_change(tracked->start, term->place) &&
            formula_reads(formula_of(test->graph, sole_setting(tracked->object, test->graph->exit)->value),
                          term->place))
            return false;
    }
    return true;
}

static const struct transition fresh_until_next_poll[] = {
    {ANY_STATE, is_suspended, STOP},
    {ANY_STATE, is_tested_by_wait, FAULT},
    {0},
};

/* The places that a callee reads, if it is in sight or takes them as const. */
static void add_places_read_by(const struct step *call, const struct place *given, GPtrArray *places)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (argument_target(call, i) != given ||
            !(is_const_argument(call, i) || callee_summary(call, (struct question){.topic = TOPIC_TIME})))
            continue;
        const GPtrArray *effects = argument_effects(call, TOPIC_ACCESS, i);
        FOR_EACH(const struct effect *, effect, effects) {
            if (effect->place && effect->kinds == EFFECT_READ)
                g_ptr_array_add(places, (void *)effect->place);
        }
    }
}

static GPtrArray *sources_of(const struct step *store)
{
    GPtrArray *places = g_ptr_array_new();
    struct formula formula = formula_of(store->graph, store->value);
    FOR_EACH_TERM(term, formula) {
        if (term->kind == TERM_PLACE && !term->is_in_callee && term->step && term->step->kind == STEP_CALL)
            add_places_read_by(term->step, term->place, places);
        else if (term->kind == TERM_PLACE || term->kind == TERM_TIMER)
            g_ptr_array_add(places, (void *)term->place);
    }
    return places;
}

/* Such a local holds the value for one poll, and the source only between polls. */
static bool is_saved_back(const struct graph *graph, const struct place *local, const struct place *source)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_STORE && step->place == source && step->value && step->value->place == local)
            return true;
    }
    return false;
}

static bool changes_source(const struct step *step, const struct place *source)
{
    if (step->is_in_prologue || !step->is_reachable || source->is_in_frame || !source->is_exact)
        return false;
    if (step->kind == STEP_STORE)
        return place_is_part_of(source, step->place) || place_is_part_of(step->place, source);
    return step->kind == STEP_CALL && (call_effects_on(step, source) & EFFECT_WRITE);
}

static int64_t bits_read(const struct value *value, const struct place *source)
{
    int64_t bits = 0;
    if (!value || places_overlap(value->place, source) || value->kind == VALUE_RESULT || sole_store(value))
        return value ? -1 : 0;
    if (is_operation(value, "&") && value->count == 2 && value->operands[0]->place == source &&
        is_constant(value->operands[1], &bits))
        return bits;
    for (uint32_t i = 0; i < value->count; i++)
        bits |= bits_read(value->operands[i], source);
    return bits;
}

static int64_t bits_changed(const struct step *step, const struct place *source)
{
    int64_t mask = 0;
    if (!advances(step, source) || !is_constant(step->value->operands[1], &mask))
        return -1;
    if (is_operation(step->value, "&"))
        return ~mask;
    return is_operation(step->value, "|") || is_operation(step->value, "^") ? mask : -1;
}

static void check_local(struct lint *lint, const struct coroutine *coroutine, const struct step *store)
{
    const struct place *local = store->place;
    g_autoptr(GPtrArray) sources = sources_of(store);
    FOR_EACH(const struct place *, source, sources) {
        if (source == coroutine->state || is_saved_back(coroutine->graph, local, source))
            continue;
        FOR_EACH(const struct step *, step, coroutine->graph->steps) {
            const struct step *test =
                changes_source(step, source) && (bits_read(store->value, source) & bits_changed(step, source))
                    ? first_fault(fresh_until_next_poll, (struct tracked){step, local, NULL})
                    : NULL;
            if (!test)
                continue;
            struct finding *finding =
                lint_report(lint, local->root->span, local->root->name,
                            "is worked out before the dispatch, and is out of date when a wait tests it");
            lint_note(lint, finding, step->span, "'%s' changes here", place_name(lint, source));
            lint_note(lint, finding, test->span, "the same poll tests the old value here");
            lint_help(lint, finding, "work the value out in the wait's condition");
            offer_inlining(lint->drafter, finding, coroutine, store);
            return;
        }
    }
}

static bool waits_on(const struct step *step, const struct place *local)
{
    return step->kind == STEP_BRANCH && (step->wait || (step->loop && step->loop->suspends)) &&
           value_mentions(step->value, local->root);
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    const struct graph *graph = coroutine->graph;
    FOR_EACH(const struct step *, store, graph->steps) {
        const struct place *local =
            store->kind == STEP_STORE && store->leads_to_dispatch ? store->place : NULL;
        if (local && local->depth == 0 && !local->root->from_macro && !local->type->target && store->value &&
            !is_constant(store->value, NULL) && find_in_graph(graph, waits_on, local) &&
            sole_setting(local, graph->exit) == store)
            check_local(lint, coroutine, store);
    }
}

#define SETTLING(above, waited) \
    C_JOB("    unsigned now, since;\n") \
    C_POLL(above "    ASYNC_BEGIN(self->state, 1);\n" \
                 "    self->since = self->now;\n" \
                 "    while (" waited " < 10)\n" \
                 "        ASYNC_YIELD(1);\n" \
                 "    ASYNC_RETURN(42);\n" \
                 "    ASYNC_END;\n")

const struct rule rule_stale_prologue = {
    .id = "stale-prologue",
    .severity = SEVERITY_ERROR,
    .summary =
        "A wait tests a value that was worked out before the dispatch, from something that the body has changed since.",
    .why =
        "The code before the begin macro runs once in each poll. If the body then changes what a local was worked out "
        "from, and reaches a wait without suspending, the wait judges by the old value. A delay that is measured in "
        "this way ends at once.",
    .ignore_when = "The wait is meant to test how things stood when the poll began.",
    .example = {LANGUAGE_C, SETTLING("    unsigned waited = self->now - self->since;\n", "waited"),
                SETTLING("", "self->now - self->since")},
    .check_coroutine = check,
};
