/* A child that is awaited when it is not a fresh future. */
#include "analysis/futures.h"
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/constructors.h"
#include "shapes/future_types.h"

static bool is_still_pending(const struct tracked *tracked, const struct path *path)
{
    return path->step->kind == STEP_RETURN && path->previous->step == tracked->start;
}

static bool is_awaited(const struct tracked *tracked, const struct path *path)
{
    return path->step->kind == STEP_POLL &&
           (is_handled(tracked, path) || wrapped_future(path->step) == tracked->object);
}

static const struct transition awaited_once[] = {
    {ANY_STATE, is_still_pending, STOP},
    {ANY_STATE, is_remade, STOP},
    {ANY_STATE, is_awaited, FAULT},
    {0},
};

/* After a suspension, other code may have changed what decided whether the child was made. */
static const struct transition made_before_await[] = {
    {ANY_STATE, is_remade, STOP},
    {ANY_STATE, is_suspended, STOP},
    {ANY_STATE, is_awaited, FAULT},
    {0},
};

/* Why an await is at fault. */
struct cause {
    const struct step *step;
    const struct place *child;
};

static void note_cause(GHashTable *causes, const struct step *poll, struct cause cause)
{
    if (!g_hash_table_contains(causes, poll))
        g_hash_table_insert(causes, (void *)poll, g_memdup2(&cause, sizeof cause));
}

struct laps {
    const struct step *poll;
    GHashTable *finishers;
    int64_t furthest; /* beyond this index, no constant of the function can send the loop back */
};

static int64_t largest_constant(const struct value *value)
{
    int64_t largest = 0;
    is_constant(value, &largest);
    for (uint32_t i = 0; value && i < value->count; i++) {
        int64_t own = largest_constant(value->operands[i]);
        largest = MAX(largest, own);
    }
    return largest;
}

static int64_t furthest_index(const struct step *poll, const GPtrArray *loads)
{
    int64_t furthest = largest_constant(poll->address->operands[1]);
    FOR_EACH(const struct value *, load, loads) {
        FOR_EACH(const struct step *, step, poll->graph->steps) {
            bool is_about_index = step->place == load->place || place_tested_at(step) == load->place;
            int64_t own = is_about_index ? largest_constant(step->value) : 0;
            furthest = MAX(furthest, own);
        }
    }
    return furthest;
}

/* Of any await on the same array. */
static struct range index_on(const struct path *path, const struct step *poll)
{
    const struct step *step = path->step;
    bool is_on_array = step->kind == STEP_POLL && step->place && step->place->parent == poll->place->parent &&
                       place_is_indexed(step->place) && step->address->count == 2;
    return is_on_array ? facts_evaluate(&path->facts, step->address->operands[1]) : any_value;
}

/* Counts the laps of a loop, to see whether its index comes back to an element. The mark counts the awaits.
 */
static enum verdict find_element_awaited_twice(struct path *path, void *data)
{
    const struct laps *laps = data;
    if (path->step->kind == STEP_SUSPEND)
        return END_PATH;
    if (may_remake(path->step, laps->poll->place))
        path->mark = 0;
    struct range index = index_on(path, laps->poll);
    if (!range_is_exact(index) || index.low < 0 || index.low > laps->furthest)
        return WALK_ON;
    for (const struct path *earlier = path->previous; path->mark > 0 && earlier->mark > 0;
         earlier = earlier->previous) {
        if (!range_is_within(index_on(earlier, laps->poll), index))
            continue;
        if (confirm(path) == WALK_AGAIN)
            return WALK_AGAIN;
        note_cause(laps->finishers, path->step, (struct cause){earlier->step, path->step->place});
        return END_PATH;
    }
    path->mark++;
    return WALK_ON;
}

static void find_stale_elements(const struct step *poll, GHashTable *finishers)
{
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    add_loads(poll->address->operands[1], loads);
    struct facts facts = {.counts_laps = true,
                          .pinned = loads->len > 0 ? ((const struct value *)loads->pdata[0])->place : NULL};
    walk_after(poll->graph->entry,
               (struct walk){.visit = find_element_awaited_twice,
                             .data = &(struct laps){poll, finishers, furthest_index(poll, loads)},
                             .facts = &facts});
}

static void find_stale_awaits(const struct program *program, const struct step *poll, GHashTable *finishers)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    const GPtrArray *polls = effects_of(poll, TOPIC_FUTURE);
    FOR_EACH(const struct effect *, effect, polls)
        g_ptr_array_add(children, (void *)effect->place);
    if (children->len == 1)
        g_ptr_array_add(children, (void *)wrapped_future(poll));
    FOR_EACH(const struct place *, child, children) {
        if (!child || is_stream(program, poll->place) || is_stream(program, child))
            continue;
        g_autoptr(GArray) faults =
            child->is_exact
                ? run_protocol(awaited_once, (struct tracked){poll->edges->to, child, NULL}, 0, NULL)
                : NULL;
        for (guint i = 0; faults && i < faults->len; i++)
            note_cause(finishers, g_array_index(faults, struct fault, i).step, (struct cause){poll, child});
        if (child == poll->place && poll->loop && poll->address->count == 2 && child->offset == ANY_OFFSET &&
            child->parent->is_exact)
            find_stale_elements(poll, finishers);
    }
}

/* Where the child is made anew at every poll, or an empty span. */
static struct span making_by_every_poll(const struct step *poll, const struct place *child)
{
    const struct value *address = poll->address;
    const struct value *call =
        address->kind == VALUE_ADDRESS && address->count == 1 && !poll->place ? address->operands[0] : NULL;
    if (address->kind == VALUE_UNNAMED ||
        (call && call->kind == VALUE_RESULT && call->type->kind != TYPE_POINTER &&
         (call->type->kind == TYPE_RECORD || call->node->owner)))
        return address->span;
    FOR_EACH(const struct step *, step, poll->graph->steps) {
        if (!step->is_in_prologue || !child || child->is_in_frame)
            break;
        if (step->leads_to_dispatch && must_remake(step, child) && runs_on_every_poll(step))
            return step->span;
    }
    return (struct span){0};
}

static bool is_made_only_by(struct lint *lint, const struct coroutine *coroutine, const struct place *child,
                            const struct function *maker)
{
    const char *record = future_name(coroutine);
    return record && place_is_part_of(child, state_holder(coroutine)) && child->depth > 1 &&
           !may_be_made(lint->program, record, child, maker);
}

static bool may_be_unmade(struct lint *lint, const struct coroutine *coroutine, const struct step *poll,
                          const struct place *child)
{
    if (!child || !child->is_exact || child->depth != 2)
        return false;
    struct facts first_poll = {0};
    facts_set(&first_poll, coroutine->state, range_of(0));
    g_autoptr(GArray) faults =
        run_protocol(made_before_await, (struct tracked){poll->graph->entry, child, NULL}, 0, &first_poll);
    bool is_reached = false;
    for (guint i = 0; i < faults->len; i++)
        is_reached |= g_array_index(faults, struct fault, i).step == poll;
    return is_reached && is_made_only_by(lint, coroutine, child, coroutine->function);
}

static const char *child_name(struct lint *lint, const struct step *poll, const struct place *child)
{
    bool is_typed = !child || (child == poll->place && child == poll->address->target &&
                               !node_is_from_macro(poll->address->node));
    return is_typed ? typed_text(lint, poll->node->children[0]->span) : place_name(lint, child);
}

/* `future` is the await's child, or one inside it. False if there is nothing to report. */
static bool check_child(struct lint *lint, const struct coroutine *coroutine, const struct step *poll,
                        const struct place *future, const struct cause *finisher)
{
    const char *child = child_name(lint, poll, future);
    struct span making = making_by_every_poll(poll, future);
    if (making.source) {
        struct finding *finding =
            lint_report(lint, poll->span, child, "is made anew by every poll, so it never finishes");
        lint_note(lint, finding, making, "this runs again at each resume");
        lint_help(lint, finding,
                  "make the child once, in the statement before the await, and keep it in the state");
    } else if (is_made_only_by(lint, coroutine, future, NULL)) {
        struct finding *finding =
            lint_report(lint, poll->span, child, "is awaited, but nothing ever makes it");
        lint_help(lint, finding, "assign '%s' before the await, or in the constructor", child);
    } else if (finisher) {
        child = child_name(lint, poll, finisher->child);
        struct finding *finding =
            lint_report(lint, poll->span, child, "is awaited again after it has finished");
        if (finisher->step != poll)
            lint_note(lint, finding, finisher->step->span, "it finishes here");
        lint_help(lint, finding, "make '%s' anew before each await", child);
    } else if (may_be_unmade(lint, coroutine, poll, future)) {
        struct finding *finding =
            lint_report(lint, poll->span, child, "is awaited on a path that has not made it");
        lint_help(lint, finding, "make '%s' on every path to the await, or in the constructor", child);
    } else {
        return false;
    }
    return true;
}

static void check_await(struct lint *lint, const struct coroutine *coroutine, const struct step *poll,
                        const struct cause *finisher)
{
    const GPtrArray *polls = effects_of(poll, TOPIC_FUTURE);
    FOR_EACH(const struct effect *, effect, polls) {
        if (check_child(lint, coroutine, poll, effect->place, finisher))
            return;
    }
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) finishers = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->kind == STEP_POLL && step->is_reachable)
            find_stale_awaits(lint->program, step, finishers);
    }
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->kind == STEP_POLL && step->is_reachable && !place_is_in_stand_in(step->place))
            check_await(lint, coroutine, step, g_hash_table_lookup(finishers, step));
    }
}

#define NAPS(before_loop, in_loop) \
    C_JOB("    int lap;\n    struct async_sleep nap;\n") \
    C_POLL("    ASYNC_BEGIN(self->state, 1);\n" before_loop \
           "    for (self->lap = 0; self->lap < 3; self->lap++) {\n" in_loop \
           "        AWAIT(1, self->nap);\n" \
           "    }\n" \
           "    ASYNC_RETURN(42);\n" \
           "    ASYNC_END;\n") \
    C_DROP( \
        "    if (self->state == 1)\n        async_drop(&self->nap.future);\n    self->state = ASYNC_DONE;\n")

const struct rule rule_stale_future = {
    .id = "stale-future",
    .severity = SEVERITY_ERROR,
    .summary = "A child is awaited that has already finished, is made anew by every poll, or is never made.",
    .why =
        "A future runs once. Awaited again, it panics or is ready at once: a sleep does not wait, and a lock is not "
        "taken. A child that is made before `ASYNC_BEGIN`, or in the await itself, starts over at each poll and never "
        "finishes. One that no code has made is uninitialised memory.\n\n"
        "Making a child once in a constructor is fine, and so are streams such as `Interval`, and `reset`. A child "
        "counts as never made only if all code that could make it is in sight: the whole SafeC package, or the one "
        "source file that defines the struct.",
    .ignore_when = "The type is built to be awaited again. List it under `streams` in the config.",
    .example = {LANGUAGE_C, NAPS("    self->nap = async_sleep(10);\n", ""),
                NAPS("", "        self->nap = async_sleep(10);\n")},
    .check_coroutine = check,
};
