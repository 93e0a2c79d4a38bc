/* A child that is awaited when it is not a fresh future. */
#include "flow/futures.h"
#include "flow/making.h"
#include "rules/examples.h"
#include "rules/lint.h"

struct search {
    struct lint *lint;
    const struct coroutine *coroutine;
    const struct step *poll;
    GHashTable *earlier; /* the poll of a stale await -> the await that finished its child */
};

static enum verdict find_next_await(struct path *path, void *data)
{
    const struct search *search = data;
    const struct step *step = path->step;
    const struct place *child = search->poll->place;
    bool is_still_pending = step->kind == STEP_RETURN && !path->previous->via;
    if (is_still_pending || may_remake(search->lint->program, search->coroutine->graph, step, child))
        return END_PATH;
    if (step->kind != STEP_POLL || step->place != child)
        return WALK_ON;
    if (!g_hash_table_contains(search->earlier, step))
        g_hash_table_insert(search->earlier, (void *)step, (void *)search->poll->node);
    return END_PATH;
}

static bool is_unconditional(const struct node *node)
{
    for (node = statement_of(node)->parent; node; node = node->parent) {
        if (node->kind != NODE_BLOCK)
            return false;
    }
    return true;
}

static const struct node *making_by_every_poll(const struct coroutine *coroutine, const struct step *poll)
{
    const struct node *future = strip_casts(poll->node->children[0]);
    if (future->kind == NODE_TEMPORARY || (future->kind == NODE_CALL && future->type->kind != TYPE_POINTER &&
                                           (future->type->kind == TYPE_RECORD || future->owner)))
        return future;
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (!step->is_in_prologue || !poll->place || poll->place->is_in_frame)
            break;
        bool resets = call_means(NULL, MEANS_RESETTING, step->node) &&
                      place_pointed_to(coroutine->graph->places, call_argument(step->node, 0)) == poll->place;
        if ((resets || (step->kind == STEP_WRITE && place_is_part_of(poll->place, step->place))) &&
            is_unconditional(step->node))
            return step->node;
    }
    return NULL;
}

static bool is_never_made(struct lint *lint, const struct coroutine *coroutine, const struct place *child)
{
    const char *record = future_name(coroutine);
    return record && place_is_part_of(child, state_holder(coroutine)) && child->depth > 1 &&
           !may_be_made(lint->program, record, child, NULL);
}

static void check_await(struct lint *lint, const struct coroutine *coroutine, const struct point *point,
                        GHashTable *earlier)
{
    const struct step *poll = poll_step(coroutine, point);
    const char *child = typed_text(lint, point->label->children[0]->span);
    if ((point->label->children[0]->flags & FLAG_FROM_MACRO) && poll->place)
        child = place_name(lint, poll->place);
    const struct node *making = making_by_every_poll(coroutine, poll);
    const struct node *finisher = g_hash_table_lookup(earlier, poll);
    if (making) {
        struct finding *finding =
            lint_report(lint, point->span, child, "is made anew by every poll, so it never finishes");
        lint_note(lint, finding, making->span, "this runs again at each resume");
        lint_help(lint, finding,
                  "make the child once, in the statement before the await, and keep it in the state");
    } else if (poll->place && is_never_made(lint, coroutine, poll->place)) {
        struct finding *finding =
            lint_report(lint, point->span, child, "is awaited, but nothing ever makes it");
        lint_help(lint, finding, "assign '%s' before the await, or in the constructor", child);
    } else if (finisher) {
        struct finding *finding =
            lint_report(lint, point->span, child, "is awaited again after it has finished");
        if (finisher != point->label)
            lint_note(lint, finding, finisher->span, "it finishes here");
        lint_help(lint, finding, "make '%s' anew before each await", child);
    }
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    FOR_EACH(const struct point *, point, coroutine->points) {
        struct search search = {lint, coroutine, poll_step(coroutine, point), earlier};
        const struct place *child = search.poll && search.poll->is_reachable ? search.poll->place : NULL;
        if (child && child->is_exact && !is_stream(lint->program, child))
            walk_after((struct walk){coroutine->graph, find_next_await, &search, 0, NULL},
                       search.poll->edges->to);
    }
    FOR_EACH(const struct point *, point, coroutine->points) {
        const struct step *poll = poll_step(coroutine, point);
        if (poll && poll->is_reachable)
            check_await(lint, coroutine, point, earlier);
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
        "finishes. One that no code makes is uninitialised memory.\n\n"
        "Making a child once in a constructor is fine, and so are streams such as `Interval`, and `reset`. A child "
        "counts as never made only if all code that could make it is in sight: the whole SafeC package, or the one "
        "source file that defines the struct.",
    .ignore_when = "The type is built to be awaited again. List it under `streams` in the config.",
    .example = {LANGUAGE_C, NAPS("    self->nap = async_sleep(10);\n", ""),
                NAPS("", "        self->nap = async_sleep(10);\n")},
    .check_coroutine = check,
};
