/* An address that is kept beyond the poll in which its memory lives. */
#include "analysis/futures.h"
#include "analysis/lost_values.h"
#include "analysis/stack_loans.h"
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/leaf_futures.h"

struct search {
    const struct escape *escape;
    GPtrArray *copies; /* the escapes by which the address gets from this holder to others */
    const struct step *suspension;
    const struct step *use; /* NULL where other code uses it during the suspension */
};

/* To ask whether a pointer is null is not to follow it. */
static bool is_only_tested(const struct step *load)
{
    return load->user && load->user->kind == STEP_BRANCH && load->place->type->kind != TYPE_RECORD;
}

static bool uses_holder(const struct step *step, const struct place *holder)
{
    if (step->kind == STEP_CALL) {
        effect_set kinds = call_effects_on(step, holder);
        bool is_given_holder = false;
        for (uint32_t i = 0; i < step->argument_count; i++)
            is_given_holder |= places_overlap(argument_target(step, i), holder) &&
                               argument_target(step, i)->kind != PLACE_TARGET;
        return (kinds & EFFECT_READ) || ((kinds & EFFECT_USE) && is_given_holder);
    }
    const GPtrArray *polls = effects_of(step, TOPIC_FUTURE);
    FOR_EACH(const struct effect *, poll, polls) {
        if (places_overlap(poll->place, holder))
            return true;
    }
    if (!places_overlap(step->place, holder))
        return false;
    /* Of a struct that holds a pointer somewhere, a number is harmless to read. */
    bool is_plain_member = step->place->depth > holder->depth && step->place->type->kind == TYPE_SCALAR;
    return step->kind == STEP_LOAD && !is_plain_member && !is_only_tested(step);
}

/* A future such as channel.recv() works on the holder that it was made from. */
static bool polls_future_of(const struct place *holder, const struct path *path)
{
    const struct step *poll = path->step;
    for (; poll->kind == STEP_POLL && path; path = path->previous) {
        if (path->step->kind != STEP_STORE || !places_overlap(path->step->place, poll->place))
            continue;
        g_autoptr(GPtrArray) targets = targets_given_to(path->step, poll->place);
        return g_ptr_array_find(targets, holder, NULL);
    }
    return false;
}

/* As by `static const char *next = text` in a child that waits between the letters. */
static bool is_kept_by_child(const struct escape *escape)
{
    const struct step *call = escape->step;
    return call->wait && escape->holder->indirections == 0 &&
           (call_effects_on(call, escape->holder) & EFFECT_REREAD);
}

static enum verdict find_use(struct path *path, void *data)
{
    struct search *search = data;
    const struct escape *escape = search->escape;
    const struct place *holder = escape->holder;
    const struct step *step = path->step;
    if (step->kind == STEP_SUSPEND && escape->is_linked) {
        search->suspension = step;
        return confirm(path);
    }
    if (!path->has_resumed)
        add_copies(escape, step, search->copies);
    /* A child that walks along the buffer writes the pointer, and still needs it. */
    effect_set in_wait = step->wait ? call_effects_on(step, holder) : 0;
    bool is_still_needed = in_wait & (in_wait & EFFECT_RESUMES ? EFFECT_REREAD : EFFECT_REREAD | EFFECT_READ);
    if (holder && path->has_resumed &&
        (step == escape->step ? is_kept_by_child(escape)
                              : uses_holder(step, holder) || polls_future_of(holder, path))) {
        search->suspension = first_suspension(path);
        search->use = step;
        return confirm(path);
    }
    return step == escape->step || (!is_still_needed && ends_escape(escape, step)) ? END_PATH : WALK_ON;
}

static enum verdict find_way_past_renewal(struct path *path, void *escape)
{
    if (!path->step->is_in_prologue)
        return END_WALK;
    return path->step->leads_to_dispatch && !ends_escape(escape, path->step) ? WALK_ON : END_PATH;
}

static bool is_renewed_by_every_poll(const struct escape *escape)
{
    const struct step *entry = escape->step->graph->entry;
    if (escape->is_linked || !entry->is_in_prologue)
        return false;
    struct facts kept = {0};
    facts_set(&kept, escape->holder, range_between(1, INT64_MAX));
    return escape->step->is_in_prologue ||
           !walk_after(entry,
                       (struct walk){.visit = find_way_past_renewal, .data = (void *)escape, .facts = &kept});
}

/* Follows the address from its first holder to those that it is copied to. */
static bool is_used_after_resume(const struct escape *first, struct search *search)
{
    g_autoptr(GPtrArray) escapes = search->copies = g_ptr_array_new();
    g_ptr_array_add(escapes, (void *)first);
    FOR_EACH(const struct escape *, escape, escapes) {
        search->escape = escape;
        if ((escape->holder || escape->is_linked) && !is_renewed_by_every_poll(escape) &&
            walk_after(escape->step, (struct walk){.visit = find_use, .data = search}))
            return true;
    }
    return false;
}

static struct finding *report(struct lint *lint, const struct escape *escape, const char *when)
{
    const struct place *lent = escape->lent;
    bool is_named = lent && !lent->root->from_macro;
    const char *subject = is_named ? lent->root->name : typed_text(lint, escape->origin->span);
    const char *keeper =
        escape->step->kind == STEP_CALL || !escape->holder
            ? arena_printf(lint->program->arena, "by '%s'", callee_name(escape->step))
            : arena_printf(lint->program->arena, "in '%s'", place_name(lint, escape->holder));
    struct finding *finding = lint_report(
        lint, escape->step->span, subject, "%s, but its address is kept %s %s",
        escape->origin->type->region || (escape->origin->kind == VALUE_UNNAMED && escape->origin->name)
            ? "lives in an arena that other code may reset"
            : "lives on the stack",
        keeper, when);
    if (is_named)
        lint_note(lint, finding, lent->root->span, "'%s' is declared here", subject);
    note_calls(lint, finding, escape->witness, "keeps it");
    lint_help(lint, finding, "keep the data itself in the coroutine's state, and point to it there");
    return finding;
}

static bool is_let_go(const struct tracked *tracked, const struct path *path)
{
    return path->step->kind == STEP_STORE && place_depends_on(tracked->object, path->step->place);
}

/* A context that the poll function keeps and does not read itself is there for other code. */
static bool is_left_for_others(const struct escape *escape, struct search *search)
{
    static const struct transition until_suspension[] = {
        {ANY_STATE, is_let_go, STOP}, {ANY_STATE, is_suspended, FAULT}, {0}};
    if (escape->step->is_in_prologue || find_in_graph(escape->step->graph, uses_holder, escape->holder))
        return false;
    search->suspension = first_fault(until_suspension, (struct tracked){escape->step, escape->holder, NULL});
    return search->suspension;
}

static void check_context(struct lint *lint, const struct coroutine *coroutine)
{
    const struct variable *context = context_parameter(coroutine->function);
    if (!context || (coroutine->mechanism != MECHANISM_ASYNC && coroutine->mechanism != MECHANISM_LEAF))
        return;
    const GPtrArray *escapes = find_escapes(coroutine->graph, context, NULL);
    FOR_EACH(const struct escape *, escape, escapes) {
        struct search search = {0};
        bool is_certain = escape->step->kind == STEP_STORE ? escape->step->value->kind != VALUE_RESULT
                                                           : escape->witness != NULL;
        if (!is_certain || !escape->holder || escape->is_linked ||
            !(is_used_after_resume(escape, &search) || is_left_for_others(escape, &search)))
            continue;
        struct finding *finding =
            lint_report(lint, escape->step->span, context->name,
                        "is valid for one poll, but is kept in '%s' across a suspension",
                        place_name(lint, escape->holder));
        note_suspension(lint, finding, search.suspension->point);
        lint_help(lint, finding, "keep a copy of its waker instead");
    }
}

static void check_coroutine(struct lint *lint, const struct coroutine *coroutine)
{
    if (coroutine->suspensions->len == 0)
        return;
    check_context(lint, coroutine);
    const struct step *reported = NULL;
    const GPtrArray *escapes = find_escapes(coroutine->graph, NULL, NULL);
    FOR_EACH(const struct escape *, escape, escapes) {
        struct search search = {0};
        /* Where a callee keeps a local that is lost anyway, that one finding will do. */
        bool is_lost = escape->step->kind == STEP_CALL &&
                       (escape->is_linked || (escape->holder && is_kept_by_child(escape))) && escape->lent &&
                       escape->lent->root->storage == STORAGE_LOCAL &&
                       find_lost_value(coroutine, escape->lent->root);
        if (escape->step == reported || is_lost || !is_used_after_resume(escape, &search))
            continue;
        reported = escape->step;
        struct finding *finding = report(lint, escape, "across a suspension");
        note_suspension(lint, finding, search.suspension->point);
        if (search.use)
            lint_note(lint, finding, search.use->span,
                      "the address is used here, when the memory may be gone");
    }
}

static void check_function(struct lint *lint, struct function *function)
{
    g_autoptr(GPtrArray) loans = find_stack_loans(lint->program, function);
    FOR_EACH(const struct escape *, loan, loans)
        report(lint, loan, "for a coroutine that goes on after this function has returned");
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
        "list, such as a timer, or a buffer that an interrupt handler works on, is reported if it is still there at a suspension. Pointers into the state, to "
        "statics and to string literals are fine. The context also lasts for only one poll.\n\n"
        "A plain function is reported if it returns while a coroutine or a task still has the address of one of its "
        "locals, or if it returns a future that points into the function's own copy of it.",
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
    .check_coroutine = check_coroutine,
    .check_function = check_function,
};
