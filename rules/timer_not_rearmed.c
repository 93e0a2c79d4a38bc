/* A loop that is paced by a timer which runs out only once. */
#include "analysis/counters.h"
#include "analysis/sharers.h"
#include "analysis/timer_events.h"
#include "analysis/unit_search.h"
#include "analysis/waits.h"
#include "analysis/writes.h"
#include "rules/examples.h"
#include "rules/lint.h"

/* The data that an event brings may be the address of any timer. */
static bool arms_untyped_pointer(const struct step *step)
{
    const GPtrArray *effects = effects_of(step, TOPIC_WAKE);
    FOR_EACH(const struct effect *, effect, effects) {
        const struct place *pointer = effect->place ? effect->place->parent : NULL;
        if ((effect->kinds & EFFECT_WAKE) && pointer && pointer->type->kind == TYPE_POINTER &&
            pointer->type->target->kind == TYPE_VOID)
            return true;
    }
    return false;
}

static bool may_move_timer(const struct step *step, const struct timer_test *test)
{
    FOR_EACH_TERM(term, test->formula) {
        if (term->step == step)
            return false;
    }
    /* A stranger may call back what ticks a count. Its other writers are looked at later. */
    step_test *changes = test->is_count ? is_seen_to_change_input : may_change_input;
    FOR_EACH_TERM(term, test->formula) {
        bool is_clock = term->place == test->present->place && term->kind != TERM_TIMER;
        if (term->place &&
            (is_clock ? step->kind == STEP_STORE && step->place == term->place : changes(step, term->place)))
            return true;
    }
    return changes(step, timer_object(test)) || arms_untyped_pointer(step);
}

/* Such as the event that a poll brings. */
static bool tests_only_arguments(const struct step *branch)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    add_inputs(branch->value, inputs);
    FOR_EACH(const struct value *, input, inputs) {
        if (!input->place || !input->place->is_in_frame)
            return false;
    }
    return true;
}

/* One that never waits gives the same status each time. */
static bool runs_child(const struct step *call)
{
    if (find_effect(call, TOPIC_SUSPEND, EFFECT_SUSPEND))
        return true;
    const struct summary *returns = callee_summary(call, (struct question){.topic = TOPIC_RETURN});
    return returns && returns->clauses->len == 1 &&
           range_is_exact(((const struct clause *)returns->clauses->pdata[0])->result);
}

/* As `due == 0`, which lets the first lap through. */
static bool tests_only_timer(const struct step *step, const struct timer_test *test)
{
    const struct place *tested = step->kind == STEP_BRANCH ? place_tested_at(step) : NULL;
    return tested && tested == timer_object(test);
}

/* A timer that only holds off the start of a loop which something else paces need not run again. */
static bool is_other_pace(const struct step *step, const struct wait_test *own, const struct loop *loop)
{
    struct wait_test wait;
    struct timer_test timer;
    if (step == own->test || !find_wait(step, &wait) || wait.loop == loop)
        return false;
    if (step->wait && step->wait == own->test->wait)
        return !tests_only_arguments(step);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    add_inputs(step->value, inputs);
    FOR_EACH(const struct value *, input, inputs) {
        if (input->kind == VALUE_RESULT && runs_child(input->step))
            return false;
    }
    return !find_timer_test(step, &timer);
}

static bool is_called_by(const struct graph *graph, const struct function *function)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && step->callee == function)
            return true;
    }
    return false;
}

/* Whether the address goes straight to a callee that only looks at the timer, or stops it. */
static bool is_only_read(struct program *program, const struct mention *mention)
{
    const struct node *address = mention->node->parent;
    const struct graph *graph = address->kind == NODE_ADDRESS && has_readable_body(mention->function)
                                    ? graph_of(program, mention->function)
                                    : NULL;
    const struct step *call =
        graph && address->parent->kind == NODE_CALL ? step_at(graph, address->parent) : NULL;
    if (call && call->model && call->model->kinds == EFFECT_UNLINK)
        return true;
    return call && call->user && call_effects_on(call, place_of(graph->places, mention->node)) == EFFECT_READ;
}

/* NULL for a member that the type inherits, or if the type is unknown. */
static const struct field *own_field(struct unit *unit, const struct type *type, const char *name)
{
    const struct record *record = unit_record(unit, type->name);
    return record ? record_field(record, name) : NULL;
}

static bool is_namesake(struct unit *unit, const struct node *member, const struct place *timer)
{
    if (timer->kind != PLACE_MEMBER)
        return false;
    const struct field *named = own_field(unit, member->children[0]->type, member->name);
    const struct field *sought = own_field(unit, timer->parent->type, timer->name);
    return named && sought && named != sought;
}

/* Coroutines that dispatch on the same member of the struct which holds the timer cannot run side by side. */
static bool takes_turns_with(const struct graph *graph, struct function *other, const struct place *timer)
{
    const struct place *own = first_coroutine_of(graph->program, graph->function)->state;
    const struct coroutine *coroutine = first_coroutine_of(graph->program, other);
    return coroutine && coroutine->state && own && own->root == timer->root &&
           own->depth == coroutine->state->depth && may_be_same_object(own, coroutine->state);
}

/* A global that only the function's callees name is known to it by name alone. */
static const struct place *as_declared(const struct graph *graph, const struct place *timer)
{
    FOR_EACH(struct function *, function, graph->program->unit->functions) {
        const struct node *body = timer->kind == PLACE_MEMBER ? NULL : own_body(function);
        FOR_EACH_NODE(node, body) {
            if (node->kind == NODE_VARIABLE && same_variable(node->variable, timer->root))
                return place_of_variable(graph->places, node->variable);
        }
    }
    return timer;
}

enum arming_elsewhere { NEVER, AT_START_UP, AT_ANY_TIME };

static enum arming_elsewhere arming_elsewhere(const struct graph *graph, const struct place *timer)
{
    enum arming_elsewhere found = NEVER;
    g_autoptr(GArray) mentions = mentions_in_unit(graph->program, as_declared(graph, timer));
    for (guint i = 0; i < mentions->len; i++) {
        const struct mention *mention = &g_array_index(mentions, struct mention, i);
        if ((mention->assignment || (mention->is_lent && !is_only_read(graph->program, mention))) &&
            mention->function != graph->function && !is_called_by(graph, mention->function) &&
            !is_namesake(graph->program->unit, mention->node, timer) &&
            !takes_turns_with(graph, mention->function, timer)) {
            if (!runs_at_start_up(graph->program, mention->function, mention->node))
                return AT_ANY_TIME;
            found = AT_START_UP;
        }
    }
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_STORE && step->value && step->value->kind == VALUE_ADDRESS &&
            place_is_part_of(step->value->target, timer))
            return AT_ANY_TIME;
    }
    return found;
}

static bool is_known_to_unit_alone(const struct graph *graph, const struct place *timer)
{
    g_auto(Sharers) sharers = sharers_of(graph, timer);
    FOR_EACH(const struct sharer *, sharer, sharers.list) {
        if (sharer->graph->program != graph->program)
            return false;
    }
    return sharers.is_whole;
}

struct lap {
    const struct loop *loop;
    const struct step *test;
};

static enum verdict find_test_in_next_lap(struct path *path, void *data)
{
    const struct lap *lap = data;
    if (!is_in_loop(path->step, lap->loop))
        return END_PATH;
    path->mark |= path->step == lap->loop->head;
    return path->mark && path->step == lap->test ? confirm(path) : WALK_ON;
}

/* A callee that tests the timer may ask for something else as well. */
static bool waits_for_more(const struct timer_test *test)
{
    FOR_EACH_TERM(term, test->formula) {
        if (term->sign == 0 && (term->kind != TERM_PLACE || term->is_volatile ||
                                !(term->type->target || place_is_part_of(term->place, timer_object(test)))))
            return true;
    }
    return false;
}

/* A count that goes up and is never set back may be a clock, and the wait may only hold off a start. */
static bool is_one_shot_count(const struct timer_test *test, const struct wait_test *wait,
                              const struct step *arming)
{
    const struct loop *loop = loop_around(wait);
    FOR_EACH(const struct step *, step, wait->test->graph->steps) {
        if (counts_up(test) && !arming && step->kind == STEP_SUSPEND && step->is_reachable &&
            is_in_loop(step, loop) && step->point != wait->suspension->point)
            return false;
    }
    return is_ticked(test) && !may_be_set_by_others(test);
}

static bool is_one_shot_timer(const struct timer_test *test, const struct place *timer,
                              const struct step *arming)
{
    const struct graph *graph = test->timer->step->graph;
    bool is_private = test->present->is_in_callee && test->timer->is_in_callee && timer->indirections == 0 &&
                      timer->root->file && g_str_has_prefix(timer->root->file, graph->program->unit->path);
    if (!timer->is_exact || timer->is_in_frame || !is_time(test->present))
        return false;
    enum arming_elsewhere elsewhere = arming_elsewhere(graph, timer);
    return elsewhere != AT_ANY_TIME &&
           (arming || is_private || (elsewhere == AT_START_UP && is_known_to_unit_alone(graph, timer)));
}

static bool arms(const struct step *step, const struct timer_test *test)
{
    if (!test->is_count)
        return timer_armed_by(step, test) != NULL;
    return is_store_to(step, test->timer->place) ||
           (call_effects_on(step, test->timer->place) & EFFECT_WRITE);
}

static void check_wait(struct lint *lint, const struct wait_test *wait, const struct loop *loop,
                       const struct timer_test *test)
{
    const struct graph *graph = wait->test->graph;
    const struct place *timer = timer_object(test);
    const struct step *arming = NULL;
    FOR_EACH(const struct step *, step, graph->steps) {
        if (is_in_loop(step, loop) || step->is_in_prologue) {
            if (may_move_timer(step, test) ||
                (!test->is_event && !tests_only_timer(step, test) && is_other_pace(step, wait, loop)))
                return;
        } else if (step->index < loop->head->index && arms(step, test)) {
            arming = step;
        }
    }
    timer = arming && !test->is_count ? timer_armed_by(arming, test) : timer;
    if (!(test->is_count ? is_one_shot_count(test, wait, arming) : is_one_shot_timer(test, timer, arming)) ||
        !walk_after(wait->test,
                    (struct walk){.visit = find_test_in_next_lap, .data = &(struct lap){loop, wait->test}}))
        return;
    struct finding *finding =
        lint_report(lint, wait->test->wait ? wait->test->wait->span : wait->test->span,
                    place_name(lint, timer), "runs out only once, and nothing in the loop arms it again");
    if (arming)
        lint_note(lint, finding, arming->span, "it is armed here");
    lint_note(lint, finding, head_of(loop->head->node),
              test->is_event ? "the next lap of this loop waits for ever for its event"
                             : "each later lap of this loop finds it run out");
    lint_help(lint, finding, "arm '%s' again in each lap", finding->subject);
}

/* As in `for (;;) { YIELD(); if (expired(&timer)) ... }`, where the loop does nothing else. */
static bool is_all_of_its_loop(const struct step *test)
{
    const struct loop *loop = test->loop;
    const struct node *choice = statement_of(test->node);
    if (test->kind != STEP_BRANCH || test->wait || !loop->suspends || loop->end->is_reachable || !choice ||
        choice->kind != NODE_IF || node_child(choice, 2))
        return false;
    for (uint32_t i = loop->head->index; i < loop->end->index; i++) {
        const struct step *step = test->graph->steps->pdata[i];
        bool is_outside = !step->wait && step->node && !node_is_within(step->node, choice);
        bool is_other_test = step->kind == STEP_BRANCH && step != test && step->node &&
                             node_is_within(step->node, choice->children[0]);
        if (is_other_test || (is_outside && (step->kind == STEP_CALL || step->kind == STEP_STORE)))
            return false;
    }
    return true;
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        struct wait_test wait;
        struct timer_test test;
        if (step->loop && find_wait(step, &wait) && wait.is_needed && wait.suspends_every_time &&
            loop_around(&wait) &&
            (find_event_test(&wait, &test) || find_timer_test(step, &test) ||
             find_count_test(&wait, &test)) &&
            !test.setting && !waits_for_more(&test) && goes_on_when(&wait, test.when_expired))
            check_wait(lint, &wait, loop_around(&wait), &test);
        else if (step->loop && is_all_of_its_loop(step) && !find_wait(step, &wait) &&
                 find_timer_test(step, &test) && !test.setting && !waits_for_more(&test) && test.when_expired)
            check_wait(lint, &(struct wait_test){.test = step}, step->loop, &test);
    }
}

#define SAMPLING(before_loop, in_loop) \
    SWITCH_LIBRARY "unsigned long ticks(void);\n\n" \
                   "struct job { int at, samples; unsigned long due; };\n\n" \
                   "int job_step(struct job *job)\n{\n" \
                   "    BEGIN(job->at);\n" before_loop \
                   "    for (job->samples = 0; job->samples < 3; job->samples++) {\n" in_loop \
                   "        while (ticks() < job->due)\n" \
                   "            YIELD(job->at);\n" \
                   "    }\n" \
                   "    END(job->at);\n}\n"

const struct rule rule_timer_not_rearmed = {
    .id = "timer-not-rearmed",
    .severity = SEVERITY_WARNING,
    .summary = "A loop waits only for a one-shot timer that nothing in it arms again.",
    .why =
        "Once the timer has run out, it stays so. Every later lap goes on at once or, where the wait also needs the "
        "timer's event, never. A loop that only yields and tests the timer counts as a wait.\n\n"
        "A timer is what a model says is one, or a place that is set from a clock and later compared with the same "
        "clock, also in callees. A clock is a function with such a model, as `clock_gettime` and `std::chrono`'s have, a global that only counts up, or a "
        "parameter or argumentless function of unknown source that gives at least 32 unsigned bits.\n\n"
        "A wait for Contiki's `PROCESS_EVENT_TIMER` is one for the timer, if the process has only one; so is a wait for `data` to be its address.\n\n"
        "A loop is fine if it or a callee writes the timer in any way, if it also waits for something else, or if "
        "another function of the file may arm the timer.",
    .ignore_when =
        "Only the first lap is meant to wait, or code in another file arms the timer or posts its event.",
    .example = {LANGUAGE_C, SAMPLING("    job->due = ticks() + 10;\n", ""),
                SAMPLING("", "        job->due = ticks() + 10;\n")},
    .check_coroutine = check,
};
