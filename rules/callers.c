/* What the code that owns a future may not do with it once it has started. */
#include "flow/forwarding.h"
#include "rules/examples.h"
#include "rules/lint.h"

#include <string.h>

struct search {
    struct lint *lint;
    const struct graph *graph;
    const struct step *start;
    const struct place *future;
    enum handling handling; /* at the start */
};

static struct future_use use_at(const struct search *search, const struct step *step)
{
    return future_use_at(search->lint->program, search->graph, step);
}

static bool is_remade(const struct search *search, const struct step *step)
{
    return may_remake(search->lint->program, search->graph, step, search->future);
}

static void note_helpers(const struct search *search, struct finding *finding, const struct step *step)
{
    struct future_use use = use_at(search, step);
    note_chain(search->lint, finding, &(struct chain){step->node, use.within},
               use.handling == HANDLING_SPAWNS ? "spawns it" : "polls it");
}

/* Whether a value is the outcome of the starting poll, directly or through the variable that took it. */
static bool is_outcome(const struct search *search, const struct node *value)
{
    value = strip_casts(value);
    if (value && value->kind == NODE_ADDRESS)
        value = value->children[0];
    const struct place *result = place_of_result(search->graph, search->start->node);
    return value == search->start->node || (result && place_of(search->graph->places, value) == result);
}

enum readiness { READINESS_UNKNOWN, READINESS_READY, READINESS_PENDING };

static bool compares_outcome(const struct search *search, const struct node *test, int64_t *status)
{
    for (uint32_t i = 0;
         (test->operation == OPERATION_EQUAL || test->operation == OPERATION_NOT_EQUAL) && i < 2; i++) {
        if (is_outcome(search, test->children[i]) && constant_value(test->children[1 - i], status))
            return true;
    }
    return false;
}

static enum readiness readiness_shown(const struct search *search, const struct edge *edge)
{
    const struct node *test = edge->from->value;
    if (search->start->kind == STEP_POLL)
        return READINESS_UNKNOWN;
    if (edge->kind == EDGE_CASE && is_outcome(search, test))
        return edge->label->value != 0 ? READINESS_READY : READINESS_PENDING;
    if (edge->kind != EDGE_TRUE && edge->kind != EDGE_FALSE)
        return READINESS_UNKNOWN;
    bool is_ready = edge->kind == EDGE_TRUE;
    int64_t status = 0;
    if (test->kind == NODE_CALL && test->name && is_outcome(search, call_argument(test, 0)) &&
        (g_str_equal(test->name, "is_ready") || g_str_equal(test->name, "is_pending")))
        is_ready = is_ready == g_str_equal(test->name, "is_ready");
    else if (compares_outcome(search, test, &status))
        is_ready = (is_ready == (test->operation == OPERATION_EQUAL)) == (status != 0);
    else if (!is_outcome(search, test))
        return READINESS_UNKNOWN;
    return is_ready ? READINESS_READY : READINESS_PENDING;
}

/* Code that looks at the future's state, or asks it, is taken to know whether it may poll. */
static bool asks_whether_done(const struct search *search, const struct step *step)
{
    if (step->kind != STEP_BRANCH || !step->value)
        return false;
    const struct node *test = step->value;
    if (test->kind == NODE_CALL && test != search->start->node && call_argument_count(test) == 1)
        return place_pointed_to(search->graph->places, call_argument(test, 0)) == search->future;
    const struct place *tested = place_tested_at(search->graph, step);
    return place_is_part_of(tested, search->future) &&
           !is_beside_state(search->lint->program, search->future, tested);
}

/* `if (!(done & 1) && poll(...)) done |= 1;`: facts cannot follow single bits. */
static bool sets_guarding_bit(const struct search *search, const struct step *step)
{
    if (step->kind != STEP_WRITE || step->node->operation != OPERATION_OTHER || !step->place)
        return false;
    FOR_EACH(const struct step *, test, search->graph->steps) {
        if (test->kind == STEP_BRANCH && test->value && test->index < search->start->index &&
            node_mentions(test->value, step->place->root))
            return true;
    }
    return false;
}

/* An await after an await is left to stale-future, also with a drop between them. */
static bool is_awaited_again(const struct search *search, const struct step *step)
{
    for (guint i = 0; step->kind == STEP_POLL && i <= search->start->index; i++) {
        const struct step *earlier = search->graph->steps->pdata[search->start->index - i];
        if (earlier->kind == STEP_POLL && earlier->place == search->future)
            return true;
        if (search->handling != HANDLING_DROPS || is_remade(search, earlier))
            return false;
    }
    return false;
}

static enum verdict find_poll_after_done(struct path *path, void *data)
{
    const struct search *search = data;
    struct lint *lint = search->lint;
    enum readiness readiness = readiness_shown(search, path->via);
    if (readiness != READINESS_UNKNOWN)
        path->mark = readiness == READINESS_READY;
    struct future_use use = use_at(search, path->step);
    if (is_remade(search, path->step) || asks_whether_done(search, path->step) ||
        (path->mark && sets_guarding_bit(search, path->step)) ||
        (use.future == search->future && use.handling == HANDLING_DROPS))
        return END_PATH;
    if (use.future != search->future)
        return WALK_ON;
    if (path->mark && !is_awaited_again(search, path->step)) {
        bool was_dropped = search->handling == HANDLING_DROPS;
        struct finding *finding =
            lint_report(lint, path->step->node->span, place_name(lint, search->future),
                        "is polled after it has %s", was_dropped ? "been dropped" : "finished");
        if (search->start != path->step)
            lint_note(lint, finding, search->start->node->span,
                      was_dropped ? "it is dropped here" : "it finishes here");
        note_helpers(search, finding, path->step);
        lint_help(lint, finding, "keep the result of the first run, or make the future anew");
    }
    return END_PATH;
}

static bool is_taken_by(const struct node *read, enum meaning meaning)
{
    const struct node *user = read->parent;
    return call_means(NULL, meaning, user) ||
           (meaning == MEANS_DROPPING && g_strcmp0(user->name, "forget") == 0);
}

static bool moves_future(const struct search *search, const struct step *step)
{
    const struct node *node = step->node;
    if (step->kind == STEP_READ)
        return place_is_part_of(search->future, step->place) && !is_taken_by(node, MEANS_DROPPING) &&
               !is_taken_by(node, MEANS_RUNNING);
    if (step->kind != STEP_CALL || !node->name)
        return false;
    bool copies = g_str_equal(node->name, "memcpy") || g_str_equal(node->name, "memmove");
    bool is_dropped_at_once = node->parent->kind == NODE_ADDRESS || is_taken_by(node, MEANS_DROPPING);
    bool replaces = call_means(NULL, MEANS_REPLACING, node) && !is_dropped_at_once;
    for (uint32_t i = copies; i < 2 && (copies || replaces); i++) {
        if (place_is_part_of(search->future, place_pointed_to(search->graph->places, call_argument(node, i))))
            return true;
    }
    return false;
}

/* Once the executor has run, or a join has been awaited, a task may have finished. */
static bool may_finish_tasks(const struct search *search, const struct step *step)
{
    if (step->kind == STEP_POLL) {
        g_autofree char *type =
            step->place && step->place->type->name ? g_ascii_strdown(step->place->type->name, -1) : NULL;
        return !type || strstr(type, "join") || strstr(type, "select") || strstr(type, "timeout");
    }
    enum handling handling = use_at(search, step).handling;
    return handling == HANDLING_RUNS || handling == HANDLING_POLLS ||
           (step->kind == STEP_CALL && call_means(NULL, MEANS_AWAITING_TASK, step->node)) ||
           chain_from(search->lint->program, search->graph, step, MEANS_RUNNING);
}

static enum verdict find_move(struct path *path, void *data)
{
    const struct search *search = data;
    struct lint *lint = search->lint;
    const struct step *step = path->step;
    if (readiness_shown(search, path->via) == READINESS_READY)
        return END_PATH;
    if (moves_future(search, step)) {
        struct finding *finding = lint_report(lint, step->node->span, place_name(lint, search->future),
                                              "is moved after its first poll");
        lint_note(lint, finding, search->start->node->span, "from here on, pointers into it may be held");
        note_helpers(search, finding, search->start);
        lint_help(lint, finding,
                  "put the future in its final place before it is polled, and pass its address");
        return END_PATH;
    }
    bool may_be_over = search->handling == HANDLING_SPAWNS && may_finish_tasks(search, step);
    return may_be_over || is_remade(search, step) || use_at(search, step).future == search->future ? END_PATH
                                                                                                   : WALK_ON;
}

/* A new value in the same storage does not take the old task off the executor's queue. */
static bool overwrites_task(const struct search *search, const struct step *step)
{
    return (step->kind == STEP_WRITE || step->kind == STEP_DECLARE) && step->place == search->future &&
           call_argument_count(search->start->node) > 1 && search->future->type->kind == TYPE_RECORD;
}

static bool is_given_executor(const struct search *search, const struct step *step)
{
    struct places *places = search->graph->places;
    const struct place *executor = place_pointed_to(places, call_argument(search->start->node, 0));
    for (uint32_t i = 0; step->kind == STEP_CALL && i < call_argument_count(step->node); i++) {
        if (places_overlap(place_pointed_to(places, call_argument(step->node, i)), executor))
            return true;
    }
    return false;
}

static enum verdict find_second_start(struct path *path, void *data)
{
    enum { OVERWRITTEN = 1 << 1, MAY_HAVE_RUN = 1 << 2 };
    const struct search *search = data;
    struct lint *lint = search->lint;
    struct future_use use = use_at(search, path->step);
    if (overwrites_task(search, path->step))
        path->mark |= OVERWRITTEN;
    else if (use.future != search->future &&
             (is_remade(search, path->step) || may_finish_tasks(search, path->step)))
        return END_PATH;
    if (path->step->kind == STEP_SUSPEND ||
        (use.handling == HANDLING_NONE && is_given_executor(search, path->step)))
        path->mark |= MAY_HAVE_RUN;
    if ((path->mark & OVERWRITTEN) && (path->mark & MAY_HAVE_RUN))
        return END_PATH;
    if (use.future != search->future)
        return WALK_ON;
    if (use.handling != HANDLING_DROPS) {
        struct finding *finding = lint_report(lint, path->step->node->span, place_name(lint, search->future),
                                              "is %s while it is already a task",
                                              use.handling == HANDLING_SPAWNS ? "spawned again" : "polled");
        if (search->start != path->step)
            lint_note(lint, finding, search->start->node->span, "it becomes a task here");
        note_helpers(search, finding, path->step);
        lint_help(lint, finding, "join the task, or give each task a future of its own");
    }
    return END_PATH;
}

static const struct graph *graph_to_check(struct lint *lint, struct function *function)
{
    if ((function->is_plain && !may_have_forwarders(lint->program)) || !function_body(function) ||
        function->is_damaged)
        return NULL;
    const struct coroutine *coroutine = first_coroutine_of(lint->program, function);
    return coroutine ? coroutine->graph : graph_of(lint->program, function);
}

/* Walks on from each call that handles a future in one of the given ways. */
static void follow_futures(struct lint *lint, struct function *function, unsigned handlings,
                           path_visitor *visit)
{
    const struct graph *graph = graph_to_check(lint, function);
    for (guint i = 0; graph && i < graph->steps->len; i++) {
        const struct step *step = graph->steps->pdata[i];
        bool is_finishing_await = step->kind == STEP_POLL && visit == find_poll_after_done;
        if ((step->kind != STEP_CALL && !is_finishing_await) || !step->is_reachable)
            continue;
        struct future_use use = future_use_at(lint->program, graph, step);
        struct search search = {lint, graph, step, use.future, use.handling};
        bool is_reusable = use.future && use.handling != HANDLING_DROPS && visit == find_poll_after_done &&
                           is_stream(lint->program, use.future);
        if ((handlings & 1U << use.handling) && use.future && use.future->is_exact && !is_reusable)
            walk_after((struct walk){graph, visit, &search,
                                     is_finishing_await || use.handling != HANDLING_POLLS, NULL},
                       step);
    }
}

static void check_polls(struct lint *lint, struct function *function)
{
    follow_futures(lint, function, 1U << HANDLING_POLLS | 1U << HANDLING_RUNS | 1U << HANDLING_DROPS,
                   find_poll_after_done);
}

static void check_moves(struct lint *lint, struct function *function)
{
    follow_futures(lint, function, 1U << HANDLING_POLLS | 1U << HANDLING_SPAWNS, find_move);
}

static void check_spawns_in_prologue(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (!step->is_in_prologue || step->kind == STEP_BRANCH || coroutine->suspensions->len == 0)
            return;
        struct future_use use = future_use_at(lint->program, coroutine->graph, step);
        if (use.handling != HANDLING_SPAWNS || !place_is_part_of(use.future, state_holder(coroutine)))
            continue;
        struct finding *finding = lint_report(lint, step->node->span, place_name(lint, use.future),
                                              "is spawned again by every poll");
        lint_help(lint, finding, "code before the dispatch runs at each resume: spawn the task after it");
    }
}

static void check_spawns(struct lint *lint, struct function *function)
{
    follow_futures(lint, function, 1U << HANDLING_SPAWNS, find_second_start);
}

#define JOB_AND_RUN(members, first_step, result, body) \
    C_JOB(members) \
    C_POLL("    ASYNC_BEGIN(self->state, 1);\n" first_step "    ASYNC_YIELD(1);\n    ASYNC_RETURN(" result \
           ");\n    ASYNC_END;\n") \
    C_DROP("    self->state = ASYNC_DONE;\n") \
    "\nASYNC_IMPLEMENT(job);\n\nint run(struct async_executor *executor)\n{\n" \
    "    struct job job = {.future = ASYNC_METHODS(job)};\n" body "}\n"
#define PLAIN_RUN(body) JOB_AND_RUN("", "", "42", body)
#define PINNED_RUN(body) \
    JOB_AND_RUN("    int value, *cursor;\n", "    self->cursor = &self->value;\n", \
                "(*self->cursor = 42, self->value)", body)
#define BLOCK_ON(name) "    async_block_on(executor, &" name ".future);\n"

const struct rule rule_poll_after_done = {
    .id = "poll-after-done",
    .severity = SEVERITY_ERROR,
    .summary = "A future that has finished or been dropped is polled or run again.",
    .why =
        "A finished coroutine has no point to resume at, so the poll panics. A library's future gives a stale or "
        "empty result instead. Assigning the future, or setting its state back to `ASYNC_INIT`, makes it new.",
    .ignore_when = "The type is built to be polled again. List it under `streams` in the config.",
    .example = {LANGUAGE_C, PLAIN_RUN(BLOCK_ON("job") BLOCK_ON("job") "    return job.output;\n"),
                PLAIN_RUN(BLOCK_ON("job") "    job.state = ASYNC_INIT;\n" BLOCK_ON(
                    "job") "    return job.output;\n")},
    .check_function = check_polls,
};

const struct rule rule_moved_after_poll = {
    .id = "moved-after-poll",
    .severity = SEVERITY_ERROR,
    .summary = "A future is copied or moved after its first poll.",
    .why =
        "From its first poll until it finishes, a future may point into itself, and timers and wait queues may point "
        "to it. The copy's pointers still lead to the old place. `drop(x)` is no move.",
    .ignore_when = "The future and its children hold no pointer into it and register nowhere.",
    .example = {LANGUAGE_C,
                PINNED_RUN("    async_poll(&job.future, &(struct async_context){0});\n"
                           "    struct job moved = job;\n" BLOCK_ON("moved") "    return moved.output;\n"),
                PINNED_RUN("    struct job moved = job;\n"
                           "    async_poll(&moved.future, &(struct async_context){0});\n" BLOCK_ON(
                               "moved") "    return moved.output;\n")},
    .check_function = check_moves,
};

const struct rule rule_spawned_twice = {
    .id = "spawned-twice",
    .severity = SEVERITY_ERROR,
    .summary = "A future is spawned, awaited or run while it is already a task.",
    .why =
        "Two owners then poll one state: each takes steps from the other, and the later one polls after the end. "
        "Executors that notice abort.",
    .ignore_when = "The first task is known to have finished, by means that the function does not show.",
    .example = {LANGUAGE_C,
                PLAIN_RUN(
                    "    async_spawn(executor, &job.future);\n" BLOCK_ON("job") "    return job.output;\n"),
                PLAIN_RUN("    async_spawn(executor, &job.future);\n"
                          "    struct async_join join = async_join(&job.future);\n" BLOCK_ON(
                              "join") "    return job.output;\n")},
    .check_coroutine = check_spawns_in_prologue,
    .check_function = check_spawns,
};
