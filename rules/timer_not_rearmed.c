/* A loop that is paced by a timer which runs out only once. */
#include "analysis/timers.h"
#include "analysis/waits.h"
#include "analysis/writes.h"
#include "rules/examples.h"
#include "rules/lint.h"

static bool may_move_timer(const struct step *step, const struct timer_test *test)
{
    bool moves = step != test->step && may_change(step, timer_object(test));
    for (uint32_t i = 0; i < test->part_count; i++)
        moves |= step != test->step && may_change(step, test->parts[i]);
    return moves || (test->clock && step->kind == STEP_STORE && step->place == test->clock);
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

/* A timer that only holds off the start of a loop which something else paces need not run again. */
static bool is_other_pace(const struct step *step, const struct wait *own)
{
    struct wait wait;
    struct timer_test timer;
    if (step == own->test || !find_wait(step, &wait) || wait.loop == loop_around(own))
        return false;
    if (step->wait && step->wait == own->test->wait)
        return !tests_only_arguments(step);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    add_inputs(step->value, inputs);
    FOR_EACH(const struct value *, input, inputs) {
        if (input->kind == VALUE_RESULT && find_effect(input->step, TOPIC_SUSPEND, EFFECT_SUSPEND))
            return false;
    }
    return !find_timer_test(step, &timer);
}

static bool is_called_by(const struct graph *graph, const struct function *function)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->callee == function)
            return true;
    }
    return false;
}

static bool may_be_armed_elsewhere(const struct graph *graph, const struct place *timer)
{
    g_autoptr(GArray) mentions = mentions_in_unit(graph->program, timer);
    for (guint i = 0; i < mentions->len; i++) {
        const struct mention *mention = &g_array_index(mentions, struct mention, i);
        if ((mention->assignment || mention->is_lent) && mention->function != graph->function &&
            !is_called_by(graph, mention->function))
            return true;
    }
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->kind == STEP_STORE && step->value && step->value->kind == VALUE_ADDRESS &&
            place_is_part_of(step->value->target, timer))
            return true;
    }
    return false;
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

static void check_wait(struct lint *lint, const struct wait *wait, const struct timer_test *test)
{
    const struct graph *graph = wait->test->graph;
    const struct loop *loop = loop_around(wait);
    const struct place *timer = timer_object(test);
    const struct step *arming = NULL;
    FOR_EACH(const struct step *, step, graph->steps) {
        if (is_in_loop(step, loop) || step->is_in_prologue) {
            if (may_move_timer(step, test) || is_other_pace(step, wait))
                return;
        } else if (step->index < loop->head->index && arms_timer(step, test)) {
            arming = step;
        }
    }
    timer = arming && arming->kind == STEP_STORE ? arming->place : timer;
    bool is_private = !test->source && test->is_clock_sure && timer->indirections == 0 && timer->root->file;
    if (!timer->is_exact || !(arming || is_private) || !measures_time(test) ||
        may_be_armed_elsewhere(graph, timer) ||
        !walk_after(wait->test,
                    (struct walk){.visit = find_test_in_next_lap, .data = &(struct lap){loop, wait->test}}))
        return;
    struct finding *finding =
        lint_report(lint, wait->test->wait ? wait->test->wait->span : wait->test->span,
                    place_name(lint, timer), "runs out only once, and nothing in the loop arms it again");
    if (arming)
        lint_note(lint, finding, arming->span, "it is armed here");
    lint_note(lint, finding, head_of(loop->head->node), "each later lap of this loop finds it run out");
    lint_help(lint, finding, "arm '%s' again in each lap", finding->subject);
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        struct wait wait;
        struct timer_test test;
        if (step->loop && find_wait(step, &wait) && wait.is_needed && wait.suspends_every_time &&
            loop_around(&wait) && find_timer_test(step, &test) && !test.setting &&
            goes_on_when(&wait, test.when_expired))
            check_wait(lint, &wait, &test);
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
        "timer's event, never.\n\n"
        "A timer is what a model says is one, or a place that is set from a clock and later compared with the same "
        "clock, also in callees. A clock is a function with such a model, a global that only counts up, or a "
        "parameter or argumentless function out of sight that gives at least 32 unsigned bits.\n\n"
        "A loop is fine if it or a callee writes the timer in any way, if it also waits for something else, or if "
        "another function of the file may arm the timer.",
    .ignore_when = "Only the first lap is meant to wait, or code in another file arms the timer.",
    .example = {LANGUAGE_C, SAMPLING("    job->due = ticks() + 10;\n", ""),
                SAMPLING("", "        job->due = ticks() + 10;\n")},
    .check_coroutine = check,
};
