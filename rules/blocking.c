/* Code that keeps the executor's thread from the other coroutines. */
#include "rules/examples.h"
#include "rules/lint.h"

static void check_calls(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        const struct chain *chain =
            step->is_reachable ? chain_from(lint->program, coroutine->graph, step, MEANS_BLOCKING) : NULL;
        if (!chain)
            continue;
        struct finding *finding = lint_report(lint, step->node->span, callee_name(lint, step->node),
                                              "blocks the thread, and every coroutine that runs on it");
        note_chain(lint, finding, chain, "blocks");
        lint_help(lint, finding,
                  call_means(NULL, MEANS_RUNNING, chain_end(chain))
                      ? "await the future instead"
                      : "suspend until it is time to go on, or move the work to another thread");
    }
}

static bool may_not_return(struct lint *lint, const struct graph *graph, const struct step *step)
{
    return chain_from(lint->program, graph, step, MEANS_NEVER_RETURNING) ||
           chain_from(lint->program, graph, step, MEANS_UNWINDING);
}

/* A callee out of sight is taken for a coroutine if it is called as this one is. */
static bool polls_coroutine(struct lint *lint, const struct coroutine *own, const struct step *step)
{
    const struct node *call = step->node;
    if (step->kind != STEP_CALL || visible_callee(call))
        return step->kind == STEP_CALL && first_coroutine_of(lint->program, visible_callee(call));
    const struct place *state = own->state && own->state->kind == PLACE_MEMBER ? own->state->parent : NULL;
    for (uint32_t i = 0; state && state->type->name && i < call_argument_count(call); i++) {
        const struct type *target = call_argument(call, i)->type->target;
        if (target && g_strcmp0(target->name, state->type->name) == 0 &&
            place_pointed_to(own->graph->places, call_argument(call, i)) != state)
            return true;
    }
    return !call->name && call->type == own->function->result;
}

/* The steps of the loop at `head`, if every path from there stays in it for ever; else NULL. */
static GHashTable *trap_at(struct lint *lint, const struct coroutine *coroutine, const struct step *head)
{
    const struct graph *graph = coroutine->graph;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    g_ptr_array_add(steps, (void *)head);
    const struct step *end = step_after_loop(graph, head->node);
    bool is_label = head->node->kind == NODE_LABEL;
    FOR_EACH(const struct step *, step, steps) {
        bool is_outside = is_label ? step->index < head->index : !node_is_within(step->node, head->node);
        if (step->kind == STEP_SUSPEND || !step->edges || is_outside || step == end)
            return NULL;
        FOR_EACH_EDGE(edge, step) {
            if (g_hash_table_add(seen, edge->to))
                g_ptr_array_add(steps, edge->to);
        }
    }
    FOR_EACH(const struct step *, step, steps) {
        if ((step->node->flags & FLAG_MAY_JUMP) || may_not_return(lint, graph, step) ||
            polls_coroutine(lint, coroutine, step))
            return NULL;
    }
    return g_hash_table_contains(seen, head) ? g_steal_pointer(&seen) : NULL;
}

static bool is_jumped_back_to(const struct step *label)
{
    FOR_EACH_INCOMING(edge, label) {
        if (edge->from->kind == STEP_JUMP && edge->from->index > label->index)
            return true;
    }
    return false;
}

static const struct step *head_of_loop(const struct graph *graph, const struct node *node)
{
    if (node->kind == NODE_LABEL && !node_is_from_macro(node)) {
        const struct step *label = step_at(graph, node);
        return label && is_jumped_back_to(label) ? label : NULL;
    }
    /* An empty loop in a macro is how an assertion halts a small device. */
    const struct node *lap = node_child(node, 1);
    bool is_halt = node_is_from_macro(node) && (!lap || lap->count == 0);
    return node_is_loop(node) && !is_halt ? step_at(graph, node) : NULL;
}

static void check_loops(struct lint *lint, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) reported = NULL;
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(loop, body) {
        const struct step *head = head_of_loop(coroutine->graph, loop);
        if (!head || !head->is_reachable ||
            (loop->kind == NODE_LABEL && reported && g_hash_table_contains(reported, head)))
            continue;
        GHashTable *trap = trap_at(lint, coroutine, head);
        if (!trap)
            continue;
        g_clear_pointer(&reported, g_hash_table_unref);
        reported = trap;
        struct finding *finding = lint_report(lint, head_of(loop), first_word(lint, head_of(loop)),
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
        "deadlocks. The rule follows calls through the functions whose bodies it can see, and shows the chain. Add "
        "names under `blocking_calls` in the config. Taking a lock is left to `lock-across-await`.",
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
