/* A loop that is paced by a timer which runs out only once. */
#include "analysis/counters.h"
#include "analysis/one_shots.h"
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
            return !step->model && (call_effects_on(step, timer_object(test)) & EFFECT_WRITE);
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

/* As modm's PT_CALL, which keeps what the child gave in a local of its own. */
static bool asks_macros_own_status(const struct step *call)
{
    const struct place *status = call->wait && call->is_method ? argument_target(call, 0) : NULL;
    return status && status->is_in_frame && status->root->from_macro;
}

/* One that never waits gives the same status each time. */
static bool runs_child(const struct step *call)
{
    if (find_effect(call, TOPIC_SUSPEND, EFFECT_SUSPEND) || asks_macros_own_status(call))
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

/* As Contiki's PROCESS_PAUSE, which posts an event to its own process and waits for it. */
static bool awaits_own_post(const struct step *test)
{
    int64_t awaited = 0;
    if (!test->is_from_macro || !is_comparison(test->value) ||
        !is_constant(test->value->operands[1], &awaited) || !tests_only_arguments(test))
        return false;
    FOR_EACH(const struct step *, step, test->graph->steps) {
        int64_t posted = 0;
        for (uint32_t i = 0; step->wait == test->wait && i < step->argument_count; i++) {
            if (test->wait && is_constant(step->arguments[i], &posted) && posted == awaited)
                return true;
        }
    }
    return false;
}

/* A timer that only holds off the start of a loop which something else paces need not run again. */
static bool is_other_pace(const struct step *step, const struct wait_test *own, const struct loop *loop)
{
    struct wait_test wait;
    struct timer_test timer;
    if (step == own->test || !find_wait(step, &wait) || wait.loop == loop || awaits_own_post(step))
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

static bool arms(const struct step *step, const struct timer_test *test)
{
    return test->is_count ? is_write_to(step, test->timer->place) : timer_armed_by(step, test) != NULL;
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
    if (!is_one_shot(test, wait, arming) ||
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

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        struct wait_test wait;
        struct timer_test test;
        if (!step->loop || !(find_wait(step, &wait) || find_wait_by_loop(step, &wait)) || !wait.is_needed ||
            !wait.suspends_every_time || !loop_around(&wait))
            continue;
        if ((find_event_test(&wait, &test) || find_timer_test(step, &test) ||
             find_count_test(&wait, &test)) &&
            !test.setting && !waits_for_more(&test) && goes_on_when(&wait, test.when_expired))
            check_wait(lint, &wait, loop_around(&wait), &test);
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
        "A count is a timer too if another function, such as an interrupt handler, only ever steps it towards the end of the wait. Unless it is one of a list or a table, it counts only in a loop that would otherwise never suspend.\n\n"
        "A wait for Contiki's `PROCESS_EVENT_TIMER` is one for the timer, if the process has only one; so is a wait for `data` to be its address.\n\n"
        "A loop is fine if it or a callee writes the timer in any way, if it also waits for something else, or if "
        "another function may arm the timer after start-up.",
    .ignore_when =
        "Only the first lap is meant to wait, or code in another file arms the timer or posts its event.",
    .example = {LANGUAGE_C, SAMPLING("    job->due = ticks() + 10;\n", ""),
                SAMPLING("", "        job->due = ticks() + 10;\n")},
    .check_coroutine = check,
};
