/* Code that keeps the executor's thread from the other coroutines. */
#include "rules/examples.h"
#include "rules/lint.h"
#include "shapes/loops.h"

static void check_calls(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        const struct effect *blocking =
            step->is_reachable ? find_effect(step, TOPIC_BLOCK, EFFECT_BLOCK) : NULL;
        if (!blocking)
            continue;
        struct finding *finding = lint_report(lint, step->span, callee_name(step),
                                              "blocks the thread, and every coroutine that runs on it");
        const struct witness *last = blocking->clause->witness;
        note_calls(lint, finding, last, "blocks");
        while (last && last->next)
            last = last->next;
        lint_help(lint, finding,
                  name_effects(lint->program->models, last ? last->callee : step->name) & EFFECT_RUN
                      ? "await the future instead"
                      : "suspend until it is time to go on, or move the work to another thread");
    }
}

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

static void check_loops(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) reported = NULL;
    FOR_EACH(const struct step *, head, coroutine->graph->steps) {
        if (!head->is_reachable || !is_head_of_loop(head) ||
            (reported && g_hash_table_contains(reported, head)))
            continue;
        GHashTable *trap = trap_at(coroutine, head);
        if (!trap)
            continue;
        g_clear_pointer(&reported, g_hash_table_unref);
        reported = trap;
        struct finding *finding =
            lint_report(lint, head_of(head->node), first_word(lint, head_of(head->node)),
                        "loops for ever without suspending, so nothing else can run");
        lint_help(lint, finding, "yield or await in the loop, or give it a way out");
    }
}

#define WAITING(members, count, body, drop) \
    C_JOB(members) \
    C_POLL("    ASYNC_BEGIN(self->state, " count ");\n" body "    ASYNC_RETURN(42);\n    ASYNC_END;\n") drop

const struct rule rule_blocking_call = {
    .id = "blocking-call",
    .severity = SEVERITY_WARNING,
    .summary = "A coroutine makes a call that blocks the thread.",
    .why =
        "Coroutines take turns on one thread, so a sleep or a join stops them all, and a nested `block_on` aborts or "
        "deadlocks. The rule follows calls through the project's files and through function pointers whose targets "
        "are known, and shows the chain. A busy-wait of under a millisecond is fine, as is a handler that blinks for ever. Add names under `blocking_calls` "
        "or `models` in the config. Taking a lock is left to `lock-across-await`.",
    .ignore_when = "The coroutine has the thread to itself, or the wait is too short to matter.",
    .example =
        {LANGUAGE_C,
         WAITING("    struct async_sleep nap;\n", "0",
                 "    self->nap = async_sleep(10);\n    async_block_on(cx->executor, &self->nap.future);\n",
                 C_DROP("    self->state = ASYNC_DONE;\n")),
         WAITING(
             "    struct async_sleep nap;\n", "1",
             "    self->nap = async_sleep(10);\n    AWAIT(1, self->nap);\n",
             C_DROP(
                 "    if (self->state == 1)\n        async_drop(&self->nap.future);\n    self->state = ASYNC_DONE;\n"))},
    .check_coroutine = check_calls,
};

const struct rule rule_loop_without_await = {
    .id = "loop-without-await",
    .severity = SEVERITY_ERROR,
    .summary = "A loop in a coroutine has no exit and no suspension.",
    .why =
        "Nothing interrupts a coroutine. Once it enters such a loop, no other coroutine on the thread runs again. "
        "A loop that polls other coroutines is a scheduler, and is fine.",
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
