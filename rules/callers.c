/* What the code that owns a future may not do with it once it has started. */
#include "analysis/driving.h"
#include "analysis/futures.h"
#include "analysis/optional_handlings.h"
#include "rules/examples.h"
#include "rules/lint.h"

/* An await after an await is left to stale-future, also with a drop between them. */
static bool is_awaited_again(const struct tracked *tracked, const struct path *path)
{
    const struct step *start = tracked->start;
    for (guint i = 0; path->step->kind == STEP_POLL && is_handled(tracked, path) && i <= start->index; i++) {
        const struct step *earlier = start->graph->steps->pdata[start->index - i];
        if (earlier->kind == STEP_POLL && handling_of(earlier, tracked->object))
            return true;
        if (!(tracked->cause->kinds & EFFECT_DROP) || may_remake(earlier, tracked->object))
            return false;
    }
    return false;
}

enum { RUNNING, DONE };

static const struct transition polled_once[] = {
    {ANY_STATE, is_found_ready, DONE},
    {ANY_STATE, is_found_pending, RUNNING},
    {ANY_STATE, is_asked_whether_done, STOP},
    {ANY_STATE, is_dropped, STOP},
    {DONE, is_noted_in_a_bit, STOP},
    {DONE, is_awaited_again, STOP},
    {DONE, is_handled, FAULT},
    {ANY_STATE, is_remade, STOP},
    {RUNNING, is_handled, STOP},
    {0},
};

static const struct transition pinned_by_poll[] = {
    {ANY_STATE, is_found_ready, STOP},
    {ANY_STATE, is_moved, FAULT},
    {ANY_STATE, is_remade, STOP},
    {ANY_STATE, is_handled, STOP},
    {0},
};

static const struct transition pinned_as_task[] = {
    {ANY_STATE, is_moved, FAULT},
    {ANY_STATE, may_finish_tasks, STOP},
    {ANY_STATE, is_remade, STOP},
    {ANY_STATE, is_handled, STOP},
    {0},
};

static bool is_remade_in_place(const struct tracked *tracked, const struct path *path)
{
    return is_remade(tracked, path) && !is_overwritten(tracked, path);
}

enum { QUEUED, OVERWRITTEN, MAY_HAVE_RUN };

static const struct transition spawned_once[] = {
    {MAY_HAVE_RUN, is_overwritten, STOP},     {QUEUED, is_overwritten, OVERWRITTEN},
    {ANY_STATE, is_remade_in_place, STOP},    {ANY_STATE, is_asked_whether_done, STOP},
    {ANY_STATE, may_finish_tasks, STOP},      {OVERWRITTEN, may_run_executor, STOP},
    {QUEUED, may_run_executor, MAY_HAVE_RUN}, {ANY_STATE, is_dropped, STOP},
    {ANY_STATE, is_handled, FAULT},           {0},
};

static void note_helpers(struct lint *lint, struct finding *finding, const struct effect *handling)
{
    note_calls(lint, finding, handling->clause->witness,
               handling->kinds & EFFECT_SPAWN ? "spawns it" : "polls it");
}

static void report_poll(struct lint *lint, const struct effect *start, const struct step *step)
{
    bool was_dropped = start->kinds & EFFECT_DROP;
    struct finding *finding =
        lint_report(lint, step->span, place_name(lint, start->place), "is polled after it has %s",
                    was_dropped ? "been dropped" : "finished");
    if (start->step != step)
        lint_note(lint, finding, start->step->span, was_dropped ? "it is dropped here" : "it finishes here");
    note_helpers(lint, finding, possible_handling(step, start->place, NULL));
    lint_help(lint, finding, "keep the result of the first run, or make the future anew");
}

static void report_move(struct lint *lint, const struct effect *start, const struct step *step)
{
    struct finding *finding =
        lint_report(lint, step->span, place_name(lint, start->place), "is moved after its first poll");
    lint_note(lint, finding, start->step->span, "from here on, pointers into it may be held");
    note_helpers(lint, finding, start);
    lint_help(lint, finding, "put the future in its final place before it is polled, and pass its address");
}

static void report_second_start(struct lint *lint, const struct effect *start, const struct step *step)
{
    const struct effect *handling = possible_handling(step, start->place, NULL);
    struct finding *finding =
        lint_report(lint, step->span, place_name(lint, start->place), "is %s while it is already a task",
                    handling->kinds & EFFECT_SPAWN ? "spawned again" : "polled");
    if (start->step != step)
        lint_note(lint, finding, start->step->span, "it becomes a task here");
    note_helpers(lint, finding, handling);
    lint_help(lint, finding, "join the task, or give each task a future of its own");
}

/* A protocol, and the steps at which a future enters it. */
struct check {
    effect_set starts;
    bool starts_at_awaits;
    const struct transition *protocol;
    int state;
    void (*report)(struct lint *lint, const struct effect *start, const struct step *step);
};

static void check_start(struct lint *lint, const struct effect *start, struct check check)
{
    if (!(start->kinds & check.starts) || (start->step->kind == STEP_POLL) != check.starts_at_awaits ||
        !start->clause->is_certain || !start->place || !start->place->is_exact ||
        place_is_in_stand_in(start->place) ||
        (check.protocol == polled_once && !(start->kinds & EFFECT_DROP) &&
         is_stream(lint->program, start->place)))
        return;
    g_autoptr(GArray) faults =
        run_protocol(check.protocol, (struct tracked){start->step, start->place, start}, check.state, NULL);
    for (guint i = 0; i < faults->len; i++)
        check.report(lint, start, g_array_index(faults, struct fault, i).step);
}

/* What a helper may handle: the future that it is given, and those that the function itself handles. */
static void add_futures(struct program *program, const struct step *step, GPtrArray *futures)
{
    const GPtrArray *effects = effects_of(step, TOPIC_FUTURE);
    FOR_EACH(const struct effect *, effect, effects) {
        if (effect->place && !g_ptr_array_find(futures, effect->place, NULL))
            g_ptr_array_add(futures, (void *)effect->place);
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        const struct place *given = whole_future(argument_target(step, i));
        if (given && !g_ptr_array_find(futures, given, NULL) && is_future_type(program, given->type))
            g_ptr_array_add(futures, (void *)given);
    }
}

static void run_check(struct lint *lint, struct function *function, struct check check)
{
    const GPtrArray *steps = steps_with_futures(lint->program, function);
    g_autoptr(GPtrArray) futures = g_ptr_array_new();
    FOR_EACH(const struct step *, step, steps) {
        if (!step->is_reachable)
            continue;
        add_futures(lint->program, step, futures);
        const GPtrArray *effects = effects_of(step, TOPIC_FUTURE);
        FOR_EACH(const struct effect *, start, effects)
            check_start(lint, start, check);
    }
    FOR_EACH(const struct step *, step, steps) {
        for (guint i = 0; step->is_reachable && has_optional_handlings(step) && i < futures->len; i++) {
            const struct place *future = futures->pdata[i];
            const GPtrArray *starts =
                optional_handlings(step, handling_of(step, future) ? NULL : future, NULL);
            FOR_EACH(const struct effect *, start, starts) {
                if ((start->kinds & EFFECT_POLL) || !is_outcome_unclear(start))
                    check_start(lint, start, check);
            }
        }
    }
}

static void check_repeats(struct lint *lint, const struct step *step)
{
    const struct effect *poll =
        may_handle_futures(lint->program) ? find_effect(step, TOPIC_FUTURE, EFFECT_POLL) : NULL;
    if (poll && is_polled_past_end(poll))
        lint_help(lint,
                  lint_report(lint, step->span, place_name(lint, poll->place),
                              "is polled by a loop that goes on after it has finished"),
                  "leave the loop when the poll gives Ready");
    else if (poll && is_polled_by_next_poll(poll))
        lint_help(lint,
                  lint_report(lint, step->span, place_name(lint, poll->place),
                              "is polled again by the next poll, after it has finished"),
                  "note in the future that it has finished, and then leave it alone");
    const struct step *again = second_taking(step);
    if (!again)
        return;
    struct finding *finding = lint_report(lint, again->span, typed_text(lint, again->arguments[0]->span),
                                          "has its output taken a second time");
    if (again != step)
        lint_note(lint, finding, step->span, "it is first taken here");
    lint_help(lint, finding, "keep the output from the first time");
}

static void check_polls(struct lint *lint, struct function *function)
{
    const GPtrArray *steps =
        !function->is_plain && has_readable_body(function) ? flow_of(lint->program, function)->steps : NULL;
    for (guint i = 0; steps && i < steps->len; i++) {
        const struct step *step = steps->pdata[i];
        if (step->kind == STEP_CALL && step->is_reachable)
            check_repeats(lint, step);
    }
    run_check(lint, function, (struct check){EFFECT_POLL, false, polled_once, RUNNING, report_poll});
    run_check(lint, function, (struct check){EFFECT_POLL, true, polled_once, DONE, report_poll});
    run_check(lint, function,
              (struct check){EFFECT_RUN | EFFECT_DROP, false, polled_once, DONE, report_poll});
}

static void check_moves(struct lint *lint, struct function *function)
{
    run_check(lint, function, (struct check){EFFECT_POLL, false, pinned_by_poll, 0, report_move});
    run_check(lint, function, (struct check){EFFECT_SPAWN, false, pinned_as_task, 0, report_move});
}

static void check_spawns(struct lint *lint, struct function *function)
{
    run_check(lint, function, (struct check){EFFECT_SPAWN, false, spawned_once, QUEUED, report_second_start});
}

static void check_spawns_in_prologue(struct lint *lint, const struct coroutine *coroutine)
{
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (!step->is_in_prologue || coroutine->suspensions->len == 0 || !may_handle_futures(lint->program))
            return;
        const struct effect *spawning = find_effect(step, TOPIC_FUTURE, EFFECT_SPAWN);
        if (!spawning || !place_is_part_of(spawning->place, state_holder(coroutine)) ||
            !runs_on_every_poll(step))
            continue;
        struct finding *finding = lint_report(lint, step->span, place_name(lint, spawning->place),
                                              "is spawned again by every poll");
        lint_help(lint, finding, "code before the dispatch runs at each resume: spawn the task after it");
    }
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
        "empty result instead. Assigning the future, or setting its state back to `ASYNC_INIT`, makes it new. A helper that does so, or runs it, on only some paths counts like the same code in place, unless it decides by memory that lasts, or its caller tests what it decides by.\n\n"
        "The rule also reports a loop that ignores the status and is sure to outlast the future, a poll function written by hand that forgets that a child has finished, and an output that is "
        "taken twice from a task of Nova's.",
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
