/* Loops that keep the executor's thread for ever. */
#include "analysis/laps.h"
#include "analysis/threads.h"
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/loops.h"

/* A callee out of sight is taken for a coroutine if it is called as this one is. */
static bool polls_coroutine(const struct coroutine *own, const struct step *call)
{
    if (call->kind != STEP_CALL || callee_summary(call, (struct question){.topic = TOPIC_DRIVE}))
        return find_effect(call, TOPIC_DRIVE, EFFECT_DRIVE | EFFECT_POLL);
    const struct place *state = own->state && own->state->kind == PLACE_MEMBER ? own->state->parent : NULL;
    for (uint32_t i = 0; state && state->type->name && i < call->argument_count; i++) {
        const struct type *target = call->arguments[i]->type->target;
        if (target && g_strcmp0(target->name, state->type->name) == 0 && argument_target(call, i) != state)
            return true;
    }
    return !call->name && call->result == own->function->result;
}

/* The steps of the loop at `head`, if every path from there stays in it for ever; else NULL. */
static GHashTable *trap_at(const struct coroutine *coroutine, const struct step *head)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_ptr_array_add(steps, (void *)head);
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind == STEP_SUSPEND || step->may_jump || !step->edges || !is_within_loop(step, head))
            return NULL;
        FOR_EACH_EDGE(edge, step) {
            if (g_hash_table_add(seen, edge->to))
                g_ptr_array_add(steps, edge->to);
        }
    }
    FOR_EACH(const struct step *, step, steps) {
        if (polls_coroutine(coroutine, step) || find_effect(step, TOPIC_HALT, topic_effects(TOPIC_HALT)))
            return NULL;
    }
    return g_hash_table_contains(seen, head) ? g_steal_pointer(&seen) : NULL;
}

static void check_laps(struct lint *lint, const struct step *head)
{
    const struct step *test = head->wait ? NULL : find_endless_lap(head);
    if (!test)
        return;
    struct finding *finding =
        lint_report(lint, head_of(head->node), first_word(lint, head_of(head->node)),
                    "has a lap that does not suspend, and that repeats for ever once it is taken");
    lint_note(lint, finding, test->span,
              "the lap does not change this, and no other coroutine can run to do so");
    lint_help(lint, finding, "yield or await on every lap");
}

static void check_loops(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) reported = NULL;
    FOR_EACH(const struct step *, head, coroutine->graph->steps) {
        if (!head->is_reachable || !is_head_of_loop(head) ||
            (reported && g_hash_table_contains(reported, head)))
            continue;
        GHashTable *trap = trap_at(coroutine, head);
        if (!trap) {
            check_laps(lint, head);
            continue;
        }
        if (has_thread_to_itself(lint->program, coroutine))
            return;
        g_clear_pointer(&reported, g_hash_table_unref);
        reported = trap;
        struct finding *finding =
            lint_report(lint, head_of(head->node), first_word(lint, head_of(head->node)),
                        "loops for ever without suspending, so nothing else can run");
        lint_help(lint, finding, "yield or await in the loop, or give it a way out");
    }
}

const struct rule rule_loop_without_await = {
    .id = "loop-without-await",
    .severity = SEVERITY_ERROR,
    .summary = "A loop in a coroutine can go on for ever without suspending.",
    .why =
        "Nothing interrupts a coroutine. Once it enters such a loop, no other coroutine on the thread runs again.\n\n"
        "The rule reports a loop with no exit and no suspension. It also reports a lap with no suspension that changes "
        "nothing which its tests read, such as a spin on a flag that only another coroutine sets. What is `volatile`, or a global "
        "that a plain function writes, may be changed by an interrupt, and what a lap tests by any callee that has no model.\n\n"
        "A loop that polls other coroutines is a scheduler, and is fine. So is a coroutine that is the only one that its thread schedules.",
    .ignore_when = "The loop halts the device on purpose, as to wait for a watchdog.",
    .example =
        {LANGUAGE_C,
         C_JOB("    volatile unsigned ticks;\n")
             C_POLL("    ASYNC_BEGIN(self->state, 0);\n"
                    "    for (;;) {\n        self->ticks++;\n    }\n    ASYNC_END;\n"),
         C_JOB("    volatile unsigned ticks;\n") C_POLL(
             "    ASYNC_BEGIN(self->state, 1);\n"
             "    for (;;) {\n        self->ticks++;\n        ASYNC_YIELD(1);\n    }\n    ASYNC_END;\n")},
    .check_coroutine = check_loops,
};
