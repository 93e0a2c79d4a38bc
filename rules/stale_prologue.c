/* A wait that tests what the prologue worked out before the body changed its inputs. */
#include "analysis/typestate.h"
#include "analysis/waits.h"
#include "analysis/writes.h"
#include "rules/examples.h"
#include "rules/lint.h"

static bool is_tested_by_wait(const struct tracked *tracked, const struct path *path)
{
    const struct step *load = path->step;
    struct wait wait;
    if (load->kind != STEP_LOAD || load->place != tracked->object || !load->user ||
        !find_wait(load->user, &wait) || !wait.suspends_every_time)
        return false;
    /* A test of the old value against the new is meant. */
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    add_loads(wait.test->value, loads);
    FOR_EACH(const struct value *, other, loads) {
        if (other->place == tracked->start->place)
            return false;
    }
    return true;
}

static const struct transition fresh_until_next_poll[] = {
    {ANY_STATE, is_suspended, STOP},
    {ANY_STATE, is_tested_by_wait, FAULT},
    {0},
};

static void add_places_read_by(const struct step *call, GPtrArray *places)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i]->place)
            g_ptr_array_add(places, (void *)call->arguments[i]->place);
        if (!argument_target(call, i) || !callee_summary(call, (struct question){.topic = TOPIC_TIME}))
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
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    GPtrArray *places = g_ptr_array_new();
    add_inputs(store->value, inputs);
    FOR_EACH(const struct value *, input, inputs) {
        if (input->kind == VALUE_RESULT)
            add_places_read_by(input->step, places);
        else if (input->place)
            g_ptr_array_add(places, (void *)input->place);
    }
    return places;
}

/* Saving the local back leaves the two in step. */
static bool changes_source(const struct step *step, const struct place *source, const struct place *local)
{
    if (step->is_in_prologue || !step->is_reachable || source->is_in_frame || !source->is_exact)
        return false;
    if (step->kind == STEP_STORE)
        return place_is_part_of(source, step->place) && !(step->value && step->value->place == local);
    return step->kind == STEP_CALL && (call_effects_on(step, source) & EFFECT_WRITE);
}

static void check_local(struct lint *lint, const struct coroutine *coroutine, const struct step *store)
{
    const struct place *local = store->place;
    g_autoptr(GPtrArray) sources = sources_of(store);
    FOR_EACH(const struct place *, source, sources) {
        FOR_EACH(const struct step *, step, coroutine->graph->steps) {
            const struct step *test =
                source != coroutine->state && changes_source(step, source, local)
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
            return;
        }
    }
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(const struct step *, branch, coroutine->graph->steps) {
        if (branch->kind != STEP_BRANCH || !(branch->wait || (branch->loop && branch->loop->suspends)))
            continue;
        g_autoptr(GPtrArray) loads = g_ptr_array_new();
        add_loads(branch->value, loads);
        FOR_EACH(const struct value *, load, loads) {
            const struct variable *variable = load->place->root;
            const struct step *store = !variable->from_macro && load->type->kind != TYPE_POINTER &&
                                               g_hash_table_add(seen, (void *)load->place)
                                           ? sole_store(load)
                                           : NULL;
            if (store && store->leads_to_dispatch)
                check_local(lint, coroutine, store);
        }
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
