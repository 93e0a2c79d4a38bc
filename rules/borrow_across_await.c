/* An address that is kept beyond the poll in which its memory lives. */
#include "flow/access.h"
#include "flow/awaited_child.h"
#include "flow/carrying.h"
#include "flow/letting_go.h"
#include "flow/summary.h"
#include "rules/examples.h"
#include "rules/lint.h"

struct search {
    struct program *program;
    const struct coroutine *coroutine;
    const struct keeping *keeping;
    const struct step *suspension;
    const struct step *use; /* NULL where other code uses it during the suspension */
};

/* To ask whether a pointer is null is not to follow it. */
static bool is_only_tested(const struct node *read)
{
    const struct node *user = read->parent;
    while (user && user->kind == NODE_CAST)
        user = user->parent;
    if (!user || read->type->kind == TYPE_RECORD)
        return false;
    return user->kind == NODE_IF || node_is_loop(user) || user->operation == OPERATION_NOT ||
           (user->kind == NODE_CONDITIONAL && read->index == 0) ||
           (user->operation >= OPERATION_EQUAL && user->operation <= OPERATION_OR);
}

static bool call_uses(const struct search *search, const struct step *call)
{
    const struct place *holder = search->keeping->holder;
    unsigned effects = call_effects_on(search->program, search->coroutine->graph, call, holder);
    bool is_given_holder = false;
    for (uint32_t i = 0; i < call_argument_count(call->node); i++) {
        const struct place *target =
            place_pointed_to(search->coroutine->graph->places, call_argument(call->node, i));
        is_given_holder |= places_overlap(target, holder) && target->kind != PLACE_TARGET;
    }
    struct function *callee = holder->root->storage == STORAGE_GLOBAL ? visible_callee(call->node) : NULL;
    return (effects & EFFECT_READS) || ((effects & EFFECT_UNKNOWN) && is_given_holder) ||
           (callee && node_mentions(function_body(callee), holder->root));
}

static bool uses_holder(const struct search *search, const struct step *step)
{
    const struct place *holder = search->keeping->holder;
    if (step->kind == STEP_CALL)
        return call_uses(search, step);
    if (!places_overlap(step->place, holder))
        return false;
    /* Of a struct that holds a pointer somewhere, a number is harmless to read. */
    bool is_plain_member = step->place->depth > holder->depth && step->place->type->kind == TYPE_SCALAR;
    return step->kind == STEP_POLL ||
           (step->kind == STEP_READ && !is_plain_member && !is_only_tested(step->node));
}

/* A future such as channel.recv() works on the holder that it was made from. */
static bool polls_future_of_holder(const struct search *search, const struct path *path)
{
    const struct step *poll = path->step;
    for (; poll->kind == STEP_POLL && path; path = path->previous) {
        const struct node *call = path->step->node;
        if (path->step->kind == STEP_CALL && call_means(NULL, MEANS_BORROWING_RECEIVER, call) &&
            places_overlap(place_of_result(search->coroutine->graph, call), poll->place))
            return place_pointed_to(search->coroutine->graph->places, call_argument(call, 0)) ==
                   search->keeping->holder;
    }
    return false;
}

static enum verdict find_use(struct path *path, void *data)
{
    struct search *search = data;
    const struct keeping *keeping = search->keeping;
    const struct step *step = path->step;
    if (step->kind == STEP_SUSPEND && keeping->is_linked) {
        search->suspension = step;
        return END_WALK;
    }
    /* A child that walks along the buffer writes the pointer, and still needs it. */
    bool is_still_needed =
        step->kind == STEP_CALL && point_around(search->coroutine, step->node) &&
        is_read_by_resumed_child(search->program, search->coroutine->graph, step->node, keeping->holder);
    bool ends = !is_still_needed && ends_keeping(search->program, search->coroutine->graph, keeping, step);
    bool is_global = keeping->holder && keeping->holder->root->storage == STORAGE_GLOBAL;
    if (keeping->holder && path->has_resumed && step != keeping->step && !(ends && is_global) &&
        (uses_holder(search, step) || polls_future_of_holder(search, path))) {
        search->suspension = first_suspension(path);
        search->use = step;
        return END_WALK;
    }
    return ends || step == keeping->step ? END_PATH : WALK_ON;
}

static bool is_renewed_by_every_poll(const struct search *search)
{
    FOR_EACH(const struct step *, step, search->coroutine->graph->steps) {
        if (!step->is_in_prologue)
            break;
        if (!search->keeping->is_linked &&
            ends_keeping(search->program, search->coroutine->graph, search->keeping, step))
            return true;
    }
    return false;
}

/* Where only a callee's name says that it keeps a local that is lost anyway, that one finding will do. */
static bool is_reported_as_lost(struct lint *lint, const struct coroutine *coroutine,
                                const struct keeping *keeping)
{
    const struct node *call = keeping->step->node;
    struct carried_value value;
    return call->kind == NODE_CALL && !visible_callee(call) && keeping->lent &&
           keeping->lent->root->storage == STORAGE_LOCAL &&
           find_carried_value(lint->program, coroutine, keeping->lent->root, &value);
}

static void report(struct lint *lint, const struct search *search)
{
    const struct keeping *keeping = search->keeping;
    const struct place *lent = keeping->lent;
    bool is_named = lent && !lent->root->from_macro;
    const char *subject = is_named ? lent->root->name : typed_text(lint, keeping->origin->span);
    bool is_in_arena = keeping->origin->kind == NODE_NEW || keeping->origin->type->region;
    const char *keeper =
        keeping->step->kind == STEP_CALL || !keeping->holder
            ? arena_printf(lint->program->arena, "by '%s'", callee_name(lint, keeping->step->node))
            : arena_printf(lint->program->arena, "in '%s'", place_name(lint, keeping->holder));
    struct finding *finding = lint_report(
        lint, keeping->step->node->span, subject, "%s, but its address is kept %s across a suspension",
        is_in_arena ? "lives in an arena that other code may reset" : "lives on the stack", keeper);
    if (is_named)
        lint_note(lint, finding, lent->root->span, "'%s' is declared here", subject);
    note_suspension(lint, finding, search->suspension->point);
    if (search->use)
        lint_note(lint, finding, search->use->node->span,
                  "the address is used here, when the memory may be gone");
    lint_help(lint, finding, "keep the data itself in the coroutine's state, and point to it there");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    if (coroutine->suspensions->len == 0)
        return;
    g_autoptr(GHashTable) reported = g_hash_table_new(NULL, NULL);
    const GPtrArray *keepings = find_keepings(lint->program, coroutine->graph, NULL);
    FOR_EACH(const struct keeping *, keeping, keepings) {
        struct search search = {lint->program, coroutine, keeping, NULL, NULL};
        if ((!keeping->holder && !keeping->is_linked) || g_hash_table_contains(reported, keeping->step) ||
            is_renewed_by_every_poll(&search) || is_reported_as_lost(lint, coroutine, keeping) ||
            !walk_after((struct walk){coroutine->graph, find_use, &search, 0, NULL}, keeping->step))
            continue;
        g_hash_table_add(reported, (void *)keeping->step);
        report(lint, &search);
    }
}

const struct rule rule_borrow_across_await = {
    .id = "borrow-across-await",
    .severity = SEVERITY_ERROR,
    .summary = "A pointer to stack memory is kept across a suspension.",
    .why =
        "The pointer survives in the state, but what it points to died with the poll. The rule follows the address "
        "of a local, a slice, an array, a compound literal or `alloca`'s memory through other pointers, into the "
        "results of calls, and into callees that store it. In SafeC it also follows arena references, since other "
        "code may reset the arena between two polls.\n\n"
        "It reports when the holder is used or awaited after a resume. An object that a callee has linked into a "
        "list, such as a timer, is reported if it is still there at a suspension. Pointers into the state, to "
        "statics and to string literals are fine.",
    .ignore_when =
        "The callee copies what it is given after all, or nothing resets the arena while the coroutine lives.",
    .example = {LANGUAGE_C,
                C_JOB("    const int *answer;\n") C_POLL("    ASYNC_BEGIN(self->state, 1);\n"
                                                         "    {\n"
                                                         "        int value = 42;\n"
                                                         "        self->answer = &value;\n"
                                                         "    }\n"
                                                         "    ASYNC_YIELD(1);\n"
                                                         "    ASYNC_RETURN(*self->answer);\n"
                                                         "    ASYNC_END;\n"),
                C_JOB("    int value;\n    const int *answer;\n") C_POLL("    ASYNC_BEGIN(self->state, 1);\n"
                                                                         "    self->value = 42;\n"
                                                                         "    self->answer = &self->value;\n"
                                                                         "    ASYNC_YIELD(1);\n"
                                                                         "    ASYNC_RETURN(*self->answer);\n"
                                                                         "    ASYNC_END;\n")},
    .check_coroutine = check,
};
