/* Tasks that cannot get to their end. */
#include "analysis/tasks.h"

#include "analysis/futures.h"
#include "rules/examples.h"
#include "rules/lint.h"

typedef void effect_check(struct lint *lint, const struct effect *effect);

static void check_each(struct lint *lint, struct function *function, effect_set kinds, effect_check *check)
{
    const GPtrArray *steps = steps_with_futures(lint->program, function);
    FOR_EACH(const struct step *, step, steps) {
        const struct effect *effect = step->is_reachable ? find_effect(step, TOPIC_FUTURE, kinds) : NULL;
        if (effect && effect->place)
            check(lint, effect);
    }
}

static void check_join(struct lint *lint, const struct effect *join)
{
    static const char *const texts[][2] = {
        [JOINS_ITSELF] = {"is the very task that joins it", "join it from another task"},
        [JOINS_IN_CYCLE] = {"cannot finish until the task that joins it has", "remove one join of the cycle"},
        [JOINS_UNSPAWNED] = {"is joined, but nothing spawns it",
                             "spawn it first, or await the future itself"},
        [JOINS_ENDLESS] = {"is joined, but never finishes", "give it a way to end, or cancel it first"},
        [JOINS_IDLE] = {"is joined on one executor, but spawned on another that is not running",
                        "join it on the executor that it was spawned on"}};
    struct deadlock deadlock = find_deadlock(join);
    if (deadlock.kind == NO_DEADLOCK)
        return;
    struct finding *finding = lint_report(lint, join->step->span, place_name(lint, deadlock.joined),
                                          "%s, so the wait never ends", texts[deadlock.kind][0]);
    if (deadlock.other && deadlock.other != join->step)
        lint_note(lint, finding, deadlock.other->span, "this join closes the cycle");
    lint_help(lint, finding, "%s", texts[deadlock.kind][1]);
}

static void check_spawn(struct lint *lint, const struct effect *spawning)
{
    if (!is_never_run(spawning))
        return;
    struct finding *finding = lint_report(lint, spawning->step->span, place_name(lint, spawning->place),
                                          "is spawned, but its executor is not run after that");
    note_calls(lint, finding, spawning->clause->witness, "spawns it");
    lint_help(lint, finding, "run the executor after the spawn, as with block_on");
}

static void check_joins(struct lint *lint, struct function *function)
{
    check_each(lint, function, EFFECT_AWAITS | EFFECT_POLL | EFFECT_RUN, check_join);
}

static void check_spawns(struct lint *lint, struct function *function)
{
    check_each(lint, function, EFFECT_SPAWN, check_spawn);
}

#define RUNNING(body) \
    C_JOB("") \
    C_POLL("    ASYNC_BEGIN(self->state, 1);\n    ASYNC_YIELD(1);\n    ASYNC_RETURN(42);\n    ASYNC_END;\n") \
    C_DROP("    self->state = ASYNC_DONE;\n") \
    "\nASYNC_IMPLEMENT(job);\n\nint run(void)\n{\n    struct async_executor executor = {0};\n" \
    "    static struct job job = {.future = ASYNC_METHODS(job)};\n" body "    return job.output;\n}\n"
#define SPAWN "    async_spawn(&executor, &job.future);\n"
#define JOIN \
    "    struct async_join join = async_join(&job.future);\n    async_block_on(&executor, &join.future);\n"

const struct rule rule_join_deadlock = {
    .id = "join-deadlock",
    .severity = SEVERITY_ERROR,
    .summary = "A task joins itself, a task that waits for it, or a future that is never spawned.",
    .why =
        "A join only waits: it does not poll its target. If the target cannot finish, nor can the joiner, and the "
        "executor aborts or hangs. A join of a task that loops for ever is reported too, unless something may cancel it. So is a `block_on` of a task whose own executor has not been run.\n\n"
        "The rule follows joins of members, of globals, and through pointers that the spawning function sets. In SafeC it "
        "follows a `JoinHandle` from its spawn, through constructors, arrays, `join2`, `join3` and `join_all`, to the await. It "
        "leaves alone a join under a timeout or a select, and a future that another file could spawn.",
    .ignore_when = "Code that the linter cannot see spawns or cancels the task.",
    .example = {LANGUAGE_C, RUNNING(JOIN), RUNNING(SPAWN JOIN)},
    .check_function = check_joins,
};

const struct rule rule_task_never_runs = {
    .id = "task-never-runs",
    .severity = SEVERITY_ERROR,
    .summary = "A task is spawned on an executor that is not run afterwards.",
    .why =
        "A spawn only puts the task in a queue. It makes no progress until `block_on` or `run` is called on the same "
        "executor. SafeC's free `block_on` has an executor of its own.\n\n"
        "The rule reports where it sees all that can follow: the executor is a local or a static that is handed to no "
        "other code, or the spawn is in `main`. SafeC's `ThreadPool` runs by itself.",
    .ignore_when = "The task is meant to stay in the queue, as in a test of the executor.",
    .example = {LANGUAGE_C, RUNNING(SPAWN), RUNNING(SPAWN JOIN)},
    .check_function = check_spawns,
};
