/* What a future's drop() must do in each state. */
#include "analysis/cancellation.h"
#include "analysis/futures.h"
#include "analysis/wrappers.h"
#include "refactor/offer.h"
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/constructors.h"
#include "shapes/future_types.h"

#include <inttypes.h>

static void report_missed_child(struct lint *lint, const struct coroutine *coroutine,
                                const struct point *point, const struct function *drop)
{
    const char *child = place_name(lint, poll_step(coroutine, point)->place);
    struct finding *finding =
        lint_report(lint, point->span, child, "is not dropped if the coroutine is dropped at this await");
    if (drop)
        lint_note(lint, finding, drop->span, "with the state at %" PRId64 ", this does not drop it",
                  point->number);
    lint_help(lint, finding, "%s '%s' when the state is %" PRId64, drop ? "drop" : "add a drop() that drops",
              child, point->number);
    offer_child_drop(lint->drafter, finding, coroutine, point);
}

/* A child behind a pointer is the coroutine's to drop if the coroutine made it, and does not only borrow it.
 */
static bool is_own_child(const struct coroutine *coroutine, const struct place *child)
{
    if (place_is_part_of(child, state_holder(coroutine)) || !place_depends_on(child, state_holder(coroutine)))
        return place_is_part_of(child, state_holder(coroutine));
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (must_remake(step, child))
            return true;
    }
    return false;
}

/* An await through a pointer to a member of the state may be cancelled by either name. */
static bool misses_child(struct drop_run run, const struct coroutine *coroutine, int64_t number)
{
    g_autoptr(GPtrArray) names = possible_pointees(coroutine->graph, run.child);
    g_ptr_array_add(names, (void *)run.child);
    bool is_own = false;
    FOR_EACH(const struct place *, name, names)
        is_own |= is_own_child(coroutine, name);
    for (guint i = 0; is_own && run.drop && i < names->len; i++) {
        run.child = names->pdata[i];
        if (may_drop_child(run, number))
            return false;
    }
    return is_own;
}

static void check_children(struct lint *lint, const struct coroutine *coroutine)
{
    struct function *drop = NULL;
    if (!find_drop_of(coroutine, &drop))
        return;
    FOR_EACH(const struct point *, point, coroutine->points) {
        const struct step *poll = poll_step(coroutine, point);
        if (poll && poll->place && poll->is_reachable && point->has_number &&
            misses_child((struct drop_run){lint->program, drop, coroutine->state, poll->place}, coroutine,
                         point->number))
            report_missed_child(lint, coroutine, point, drop);
    }
}

static void check_done(struct lint *lint, struct function *drop)
{
    const struct coroutine *coroutine = coroutine_dropped_by(lint->program, drop);
    if (!coroutine)
        return;
    struct drop_run run = {lint->program, drop, coroutine->state, NULL};
    const struct step *end = leaves_unfinished(run, 0);
    for (guint i = 0; !end && i < coroutine->points->len; i++)
        end = leaves_unfinished(run, ((const struct point *)coroutine->points->pdata[i])->number);
    if (!end)
        return;
    const char *state = place_name(lint, coroutine->state);
    struct finding *finding =
        lint_report(lint, drop->span, drop->title, "can leave '%s' other than ASYNC_DONE", state);
    if (end->kind == STEP_RETURN)
        lint_note(lint, finding, end->span, "it returns here without setting it");
    lint_help(lint, finding, "end every path with `%s = ASYNC_DONE;`", state);
    offer_done(lint->drafter, finding, coroutine, drop);
}

static void check_unmade_child(struct lint *lint, struct function *drop, const struct coroutine *coroutine,
                               const struct place *child)
{
    static const struct transition suspends_before_making[] = {
        {ANY_STATE, is_remade, STOP}, {ANY_STATE, is_suspended, REPORT}, {0}};
    struct drop_run run = {lint->program, drop, coroutine->state, child};
    struct facts first_poll = {0};
    facts_set(&first_poll, coroutine->state, range_of(0));
    g_autoptr(GArray) suspensions = run_protocol(
        suspends_before_making, (struct tracked){coroutine->graph->entry, child, NULL}, 0, &first_poll);
    int64_t number = always_drops_child(run, 0) ? 0 : -1;
    for (guint i = 0; number < 0 && i < suspensions->len; i++) {
        int64_t point = g_array_index(suspensions, struct fault, i).step->point->number;
        number = always_drops_child(run, point) ? point : -1;
    }
    if (number < 0)
        return;
    const char *name = place_name(lint, child);
    struct finding *finding = lint_report(lint, may_drop_child(run, number)->span, name,
                                          "is dropped in state %" PRId64 ", before it has been made", number);
    lint_help(lint, finding, "drop '%s' only in the states that await it, or make it in the constructor",
              name);
}

static void check_unmade(struct lint *lint, struct function *drop)
{
    const struct coroutine *coroutine = coroutine_dropped_by(lint->program, drop);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; coroutine && i < coroutine->points->len; i++) {
        const struct step *poll = poll_step(coroutine, coroutine->points->pdata[i]);
        const struct place *child = poll ? poll->place : NULL;
        if (child && place_is_part_of(child, state_holder(coroutine)) && child->depth > 1 &&
            g_hash_table_add(seen, (void *)child) &&
            !may_be_made(lint->program, future_name(coroutine), child, coroutine->function))
            check_unmade_child(lint, drop, coroutine, child);
    }
}

#define NAPPING_JOB(drop) \
    C_JOB("    struct async_sleep nap;\n") \
    C_POLL("    ASYNC_BEGIN(self->state, 1);\n" \
           "    self->nap = async_sleep(10);\n" \
           "    AWAIT(1, self->nap);\n" \
           "    ASYNC_RETURN(42);\n" \
           "    ASYNC_END;\n") \
    C_DROP(drop)
#define DROP_NAP "    if (self->state == 1)\n        async_drop(&self->nap.future);\n"
#define SET_DONE "    self->state = ASYNC_DONE;\n"

const struct rule rule_drop_misses_child = {
    .id = "drop-misses-child",
    .severity = SEVERITY_ERROR,
    .summary = "`drop()` does not drop the child that the coroutine is waiting for.",
    .why =
        "A coroutine can be dropped at any await, as by a timeout. The child of that await is then still registered "
        "with a timer, a socket or a wait queue, which later wakes memory that is gone.\n\n"
        "The rule runs `drop()` for each value of the state, into the helpers that it calls. A guard on some other "
        "flag gets the benefit of the doubt.",
    .ignore_when = "The child holds nothing and registers nowhere, or the coroutine always runs to its end.",
    .example = {LANGUAGE_C, NAPPING_JOB(SET_DONE), NAPPING_JOB(DROP_NAP SET_DONE)},
    .check_coroutine = check_children,
};

const struct rule rule_drop_misses_done = {
    .id = "drop-misses-done",
    .severity = SEVERITY_ERROR,
    .summary = "A path through `drop()` leaves the state other than `ASYNC_DONE`.",
    .why =
        "With the state unchanged, a second drop releases the child twice, and a stray poll resumes with a child that "
        "is gone instead of stopping with a message.",
    .ignore_when = "The future's memory is released right after its only drop.",
    .example = {LANGUAGE_C, NAPPING_JOB(DROP_NAP), NAPPING_JOB(DROP_NAP SET_DONE)},
    .check_function = check_done,
};

const struct rule rule_drop_unmade_child = {
    .id = "drop-unmade-child",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .summary = "In some state `drop()` drops a child that has not been made yet.",
    .why = "A child that the coroutine makes on its way does not exist before that, so dropping it acts on "
           "uninitialised memory.",
    .ignore_when = "The future starts as zeros, and dropping a child of zeros does nothing.",
    .example = {LANGUAGE_C, NAPPING_JOB("    async_drop(&self->nap.future);\n" SET_DONE),
                NAPPING_JOB(DROP_NAP SET_DONE)},
    .check_function = check_unmade,
};
