/* A goto before the dispatch that every later poll takes again. */
#include "analysis/sharers.h"
#include "analysis/timers.h"
#include "analysis/typestate.h"
#include "analysis/writes.h"
#include "rules/examples.h"
#include "rules/lint.h"

static bool is_guarded_by(const struct step *jump, const struct step *branch)
{
    for (const struct node *guard = jump->node; (guard = guard->parent);) {
        if ((guard->kind == NODE_IF || guard->kind == NODE_SWITCH) && branch->node != guard &&
            node_is_within(branch->node, guard->children[0]))
            return true;
        if (guard == branch->node)
            return true;
    }
    return false;
}

/* Adds the places that the branch goes by. False if it goes by anything that a later poll may bring anew. */
static bool add_lasting_inputs(const struct step *branch, GPtrArray *places)
{
    struct timer_test timer;
    bool is_timed = find_timer_test(branch, &timer) && !timer.setting && is_time(timer.present);
    struct formula formula = formula_of(branch->graph, branch->value);
    bool is_lasting = formula.terms->len > 0;
    FOR_EACH_TERM(term, formula) {
        if (is_timed && term->kind != TERM_TIMER && term->place == timer.present->place)
            continue;
        is_lasting &= (term->kind == TERM_PLACE || term->kind == TERM_TIMER) &&
                      !term->place->root->is_invalid && !(term->is_in_callee && term->is_volatile) &&
                      (is_timed || !term->place->is_in_frame);
        if (term->place)
            g_ptr_array_add(places, (void *)term->place);
    }
    return is_lasting;
}

struct search {
    const struct coroutine *coroutine;
    const struct step *jump;
    GPtrArray *places; /* whatever decides that the jump is taken */
    const struct step *suspension;
    bool is_rewritten; /* the path there stores to such a place, and the jump is taken all the same */
};

enum { HAS_JUMPED = 1 << 0, HAS_ACTED = 1 << 1, IS_WAITING = 1 << 2, HAS_REWRITTEN = 1 << 3 };

static bool is_cleared_by(const struct step *step, const struct place *place)
{
    return !step->is_in_prologue &&
           (is_store_to(step, place) || (call_effects_on(step, place) & EFFECTS_THAT_REPLACE));
}

static bool is_defined_by_project(const struct graph *graph, const struct place *global)
{
    g_auto(Sharers) sharers = sharers_of(graph, global);
    return sharers.is_defined;
}

/* A coroutine that clears the project's flag, though too late, does not count on a library to do so. */
static bool may_clear(const struct search *search, const struct step *step, const struct place *place)
{
    if (is_seen_to_change_input(step, place))
        return true;
    return calls_stranger_to(step, place) && is_changed_by_strangers(step->graph, place) &&
           !(has_route(search->jump, (struct route){.arrives = is_cleared_by, .object = place}) &&
             is_defined_by_project(step->graph, place));
}

static enum verdict find_way_past(struct path *path, void *data)
{
    const struct search *search = data;
    if (path->step == search->jump)
        return END_PATH;
    return path->step->is_in_prologue && !same_expansion(path->step->node, search->coroutine->dispatch) &&
                   path->step->node != search->coroutine->dispatch
               ? WALK_ON
               : END_WALK;
}

static bool jumps_again(const struct search *search, const struct path *suspension)
{
    struct facts lasting = {0};
    for (uint32_t i = 0; i < suspension->facts.count; i++) {
        const struct fact *fact = &suspension->facts.list[i];
        if (!fact->place->is_in_frame)
            facts_set(&lasting, fact->place, fact->range);
    }
    return !walk_after(search->jump->graph->entry,
                       (struct walk){.visit = find_way_past, .data = (void *)search, .facts = &lasting});
}

static bool acts(const struct search *search, const struct step *step)
{
    if (step->kind == STEP_STORE)
        return step->place != search->coroutine->state && !(step->place && step->place->is_in_frame);
    return step->kind == STEP_CALL && step->is_statement;
}

static bool parks(const struct search *search, const struct loop *loop)
{
    if (!loop || loop->end->is_reachable)
        return false;
    for (uint32_t i = loop->head->index; i < loop->end->index; i++) {
        if (acts(search, loop->head->graph->steps->pdata[i]))
            return false;
    }
    return true;
}

/* To come to a wait again does no harm if nothing was done on the way, and nor does it where a coroutine
 * parks. */
static bool is_harmed(const struct search *search, const struct path *suspension)
{
    return (suspension->mark & HAS_ACTED) ||
           !((suspension->mark & IS_WAITING) || parks(search, suspension->previous->step->loop));
}

static enum verdict find_suspension(struct path *path, void *data)
{
    struct search *search = data;
    const struct step *step = path->step;
    if (!step->is_in_prologue && !(path->mark & HAS_JUMPED))
        return END_PATH;
    FOR_EACH(const struct place *, place, search->places) {
        if (step->kind == STEP_STORE && step->place == place && !step->is_in_prologue)
            path->mark |= HAS_REWRITTEN;
        else if (may_clear(search, step, place))
            return END_PATH;
    }
    if (step == search->jump)
        path->mark = HAS_JUMPED;
    else if (step->wait && step->wait != path->previous->step->wait)
        path->mark &= ~IS_WAITING;
    if ((path->mark & HAS_JUMPED) && acts(search, step))
        path->mark |= HAS_ACTED;
    const struct place *tested = place_tested_at(step);
    if (step->kind == STEP_BRANCH && (path->mark & HAS_JUMPED) && !(tested && tested->root->from_macro))
        path->mark |= IS_WAITING;
    if (step->kind != STEP_SUSPEND)
        return WALK_ON;
    search->suspension = step;
    search->is_rewritten = path->mark & HAS_REWRITTEN;
    return is_harmed(search, path) && (!search->is_rewritten || jumps_again(search, path)) ? confirm(path)
                                                                                           : END_PATH;
}

static void check_jump(struct lint *lint, const struct coroutine *coroutine, const struct step *jump)
{
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    const struct step *guard = NULL;
    for (guint i = 0; i < jump->index; i++) {
        const struct step *branch = coroutine->graph->steps->pdata[i];
        if (branch->kind != STEP_BRANCH)
            continue;
        bool is_lasting = add_lasting_inputs(branch, places);
        if (is_guarded_by(jump, branch) && !is_lasting)
            return;
        guard = !guard && is_guarded_by(jump, branch) ? branch : guard;
    }
    struct search search = {coroutine, jump, places, NULL, false};
    if (!guard || !walk_after(guard, (struct walk){.visit = find_suspension, .data = &search}))
        return;
    struct finding *finding =
        lint_report(lint, jump->span, jump->node->name,
                    "leads to a suspension, but the next poll jumps there again and does not resume");
    lint_note(lint, finding, guard->span,
              search.is_rewritten ? "this condition holds for what is stored on the way, too"
                                  : "nothing on the way changes this condition");
    note_suspension(lint, finding, search.suspension->point);
    lint_help(lint, finding, "clear the condition before the first suspension after the label");
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (step->is_in_prologue && step->is_reachable && step->kind == STEP_JUMP &&
            step->node->kind == NODE_GOTO && step->edges && !step->edges->to->is_in_prologue &&
            !same_expansion(step->node, coroutine->dispatch))
            check_jump(lint, coroutine, step);
    }
}

#define STOPPING(first, last) \
    SWITCH_LIBRARY "struct job { int at, must_stop, is_off; };\n\n" \
                   "int job_step(struct job *job)\n{\n" \
                   "    if (job->must_stop)\n        goto stop;\n" \
                   "    BEGIN(job->at);\n" \
                   "    for (;;)\n        YIELD(job->at);\n" \
                   "stop:\n" first "    YIELD(job->at);\n" \
                   "    job->is_off = 1;\n" last "    END(job->at);\n}\n"

const struct rule rule_jump_past_dispatch = {
    .id = "jump-past-dispatch",
    .severity = SEVERITY_ERROR,
    .summary = "A `goto` before the dispatch leads to a suspension, and the next poll takes it again.",
    .why =
        "The code before the begin macro runs on every poll. While the condition of the `goto` holds, no poll reaches "
        "the dispatch, so the code at the label starts over each time and never gets past its first suspension. "
        "A store on the way does not help if the condition holds for the new value too.\n\n"
        "A jump to clean-up that never suspends is fine, and so is one that clears its condition first, or that "
        "depends on an argument of the poll.",
    .ignore_when = "Other code always clears the condition before the next poll.",
    .example = {LANGUAGE_C, STOPPING("", "    job->must_stop = 0;\n"),
                STOPPING("    job->must_stop = 0;\n", "")},
    .check_coroutine = check,
};
