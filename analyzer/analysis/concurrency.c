#include "analysis/concurrency.h"

#include "analysis/acquisitions.h"
#include "analysis/formulas.h"
#include "analysis/summary_draft.h"
#include "analysis/tasks.h"
#include "analysis/typestate.h"
#include "analysis/waits.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "shapes/future_types.h"

/* The coroutine whose instances are sought. */
struct census {
    const struct function *function;
    const char *state;               /* a path */
    const struct coroutine *future;  /* if executors poll it, the coroutine; else NULL */
    GHashTable *states_by_forwarder; /* a function -> the path of the state on which it runs one, or NULL */
};

/* A step that polls or spawns an instance, itself or in a callee. */
struct run {
    const struct step *step;
    const struct place *state;
    bool is_spawn;
};

static bool is_searched(struct function *function)
{
    return function && !function->is_library && has_readable_body(function);
}

static bool is_changed_after(const struct step *guarded, const struct place *lock)
{
    FOR_EACH(const struct step *, step, guarded->graph->steps) {
        if (step->index > guarded->index && may_change(step, lock))
            return true;
    }
    return false;
}

/* A wait for something that all instances share, and that the coroutine later changes, takes a lock too. */
static bool waits_for_turn(const struct step *test, const struct step *guarded)
{
    if (test->kind != STEP_BRANCH ||
        (guarded->wait && test->wait == guarded->wait && guarded->kind == STEP_CALL))
        return false;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    add_inputs(test->value, inputs);
    FOR_EACH(const struct value *, input, inputs) {
        struct wait_test wait;
        bool is_call = input->kind == VALUE_RESULT;
        const struct place *lock = is_call ? argument_target(input->step, 0) : input->place;
        if (lock && lock->root->storage >= STORAGE_STATIC_LOCAL && (test->wait || test->loop) &&
            !(is_call && find_effect(input->step, TOPIC_SUSPEND, EFFECT_SUSPEND)) && find_wait(test, &wait) &&
            !(wait.loop && is_in_loop(guarded, wait.loop)) && is_changed_after(guarded, lock))
            return true;
    }
    return false;
}

bool takes_turns(const struct step *step)
{
    for (guint i = 0; i < step->index; i++) {
        const struct step *earlier = step->graph->steps->pdata[i];
        const struct effect *taking = earlier->is_reachable ? acquisition_at(earlier) : NULL;
        struct route held = {.goal = step,
                             .bars = taking && taking->place ? release_of(taking) : NULL,
                             .object = taking ? taking->place : NULL};
        if ((taking && has_route(earlier, held)) || waits_for_turn(earlier, step))
            return true;
    }
    return false;
}

static const struct place *state_run_by(const struct census *census, const struct step *call);

static const char *state_run_in(const struct census *census, struct program *program,
                                struct function *forwarder)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(census->states_by_forwarder, forwarder, NULL, &known))
        return known;
    g_hash_table_insert(census->states_by_forwarder, forwarder, NULL);
    const struct graph *graph = flow_of(program, forwarder);
    FOR_EACH(const struct step *, step, graph->steps) {
        /* A loop that does not suspend may see the instance to its end. */
        const char *state =
            step->loop && !step->loop->suspends ? NULL : path_of_place(graph, state_run_by(census, step));
        if (state) {
            g_hash_table_insert(census->states_by_forwarder, forwarder, (void *)state);
            return state;
        }
    }
    return NULL;
}

static const struct place *state_run_by(const struct census *census, const struct step *call)
{
    if (call->kind != STEP_CALL || !call->is_reachable || !call->callee)
        return NULL;
    const char *state = call->callee == census->function ? census->state
                        : is_searched(call->callee) ? state_run_in(census, call->graph->program, call->callee)
                                                    : NULL;
    return state && !takes_turns(call) ? place_in_caller(call, state, NO_ARGUMENT) : NULL;
}

static GArray *runs_in(const struct census *census, const struct graph *graph)
{
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(struct run));
    FOR_EACH(const struct step *, step, graph->steps) {
        struct run run = {step, census->future ? NULL : state_run_by(census, step), false};
        if (run.state)
            g_array_append_val(runs, run);
        const GPtrArray *effects =
            census->future && step->is_reachable ? effects_of(step, TOPIC_FUTURE) : NULL;
        for (guint i = 0; effects && i < effects->len; i++) {
            const struct effect *effect = effects->pdata[i];
            run = (struct run){step, effect->place, (effect->kinds & EFFECT_SPAWN) != 0};
            if ((effect->kinds & (EFFECT_POLL | EFFECT_SPAWN | EFFECT_RUN)) && run.state &&
                coroutine_in(step, run.state) == census->future)
                g_array_append_val(runs, run);
        }
    }
    return runs;
}

static bool may_finish_it(const struct step *step)
{
    return step->kind == STEP_SUSPEND || find_effect(step, TOPIC_FUTURE, EFFECT_JOIN | EFFECT_RUN);
}

static enum verdict find_run_in_same_round(struct path *path, void *later)
{
    if (path->step == later)
        return END_WALK;
    return may_finish_it(path->step) || path->step->index <= path->previous->step->index ? END_PATH : WALK_ON;
}

static bool are_interleaved(const struct run *a, const struct run *b)
{
    if (places_overlap(a->state, b->state) ||
        (a->step != b->step && find_effect(a->step, TOPIC_FUTURE, EFFECT_RUN)))
        return false;
    /* A result that is tested may say that the first has finished. */
    bool is_watched = a->step->user && a->step->user->kind == STEP_BRANCH && a->step->user != b->step->user;
    bool share_driver = a->step->wait == b->step->wait && a->step->loop == b->step->loop && !is_watched;
    return a->step == b->step ||
           ((a->is_spawn || share_driver) &&
            walk_after(a->step, (struct walk){.visit = find_run_in_same_round, .data = (void *)b->step}));
}

/* A loop that gives each element of an array or a list one turn. */
static bool goes_round_instances(const struct run *run)
{
    const struct step *call = run->step;
    /* A variable that the unit defines has its length, so such an array has one element. */
    bool is_alone =
        run->state->indirections == 0 && run->state->root->file && run->state->root->type->is_open;
    if (!call->loop || call->wait || call->kind != STEP_CALL || is_alone ||
        (run->state->is_exact && run->state->indirections == 0))
        return false;
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (place_depends_on(run->state, argument_target(call, i)))
            add_loads(call->arguments[i], loads);
    }
    bool moves_on = false;
    FOR_EACH(const struct step *, step, call->graph->steps) {
        if (!is_in_loop(step, call->loop))
            continue;
        if (may_finish_it(step) && !(step == call && find_effect(call, TOPIC_SUSPEND, EFFECT_SUSPEND)))
            return false;
        FOR_EACH(const struct value *, load, loads)
            moves_on |= step->kind == STEP_STORE && step->place == load->place && step->loop == call->loop;
    }
    /* `if (step(&jobs[i])) i++` runs them one after another. */
    return moves_on &&
           !(call->user && call->user->kind == STEP_BRANCH && !node_child(call->loop->head->node, 2));
}

static const struct step *concurrent_run(const GArray *runs)
{
    for (guint i = 0; i < runs->len; i++) {
        const struct run *run = &g_array_index(runs, struct run, i);
        if (goes_round_instances(run))
            return run->step;
        for (guint k = i + 1; k < runs->len; k++) {
            if (are_interleaved(run, &g_array_index(runs, struct run, k)))
                return g_array_index(runs, struct run, k).step;
        }
    }
    return NULL;
}

static bool calls_round_a_table(const struct step *step, const struct place *object G_GNUC_UNUSED)
{
    return step->kind == STEP_CALL && step->value && step->is_statement && step->loop;
}

static bool is_polled_round_a_table(struct program *program, const struct function *function)
{
    g_autoptr(GPtrArray) calls = find_all_in_unit(program, calls_round_a_table, NULL);
    FOR_EACH(const struct step *, call, calls) {
        g_autoptr(GPtrArray) targets = call->value ? call_targets(call) : NULL;
        if (targets && g_ptr_array_find(targets, function, NULL))
            return true;
    }
    return false;
}

/* What nothing calls by name is run through a pointer. If it can finish, that may be in its turn. */
static bool is_task(struct program *program, struct function *function)
{
    const struct coroutine *coroutine = first_coroutine_of(program, function);
    return coroutine && coroutine->graph && coroutine->mechanism != MECHANISM_ASYNC &&
           !is_called_in_unit(program, function) &&
           (!can_finish(coroutine) || is_polled_round_a_table(program, function));
}

/* `tasks` gets the first run of each task that awaits an instance on a state of its own. */
static const struct step *find_concurrent_run(struct program *program, struct census census, GPtrArray *tasks)
{
    g_autoptr(GHashTable) states = census.states_by_forwarder = g_hash_table_new(NULL, NULL);
    const struct place *other_tasks_state = NULL;
    if (!census.future && !is_called_in_unit(program, census.function))
        return NULL;
    FOR_EACH(struct function *, function, program->unit->functions) {
        if (function == census.function || !is_searched(function))
            continue;
        g_autoptr(GArray) runs = runs_in(&census, flow_of(program, function));
        const struct step *found = concurrent_run(runs);
        if (found)
            return found;
        const struct run *first = runs->len > 0 ? &g_array_index(runs, struct run, 0) : NULL;
        if (!first || first->state->indirections > 0 || !is_task(program, function))
            continue;
        if (other_tasks_state && !same_variable(other_tasks_state->root, first->state->root))
            return first->step;
        other_tasks_state = first->state;
        /* Another file's task could be on the same state, unless that is a static. */
        if (first->state->root->file)
            g_ptr_array_add(tasks, (void *)first->step);
    }
    return NULL;
}

static const struct witness *witness_of_run(const struct step *run)
{
    return run ? witness_of(run, NULL) : NULL;
}

static const struct step *find_in_own_unit(struct program *program, const struct coroutine *coroutine,
                                           GPtrArray *tasks)
{
    struct census census = {coroutine->function, path_of_place(coroutine->graph, coroutine->state),
                            future_name(coroutine) ? coroutine : NULL, NULL};
    return census.state && census.state[0] == '$' ? find_concurrent_run(program, census, tasks) : NULL;
}

const struct witness *concurrent_instance(struct program *program, const struct coroutine *coroutine)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    return witness_of_run(find_in_own_unit(program, coroutine, tasks));
}

/* The functions that other files can call to poll it: function -> the path of the state. */
static GHashTable *public_pollers(struct program *program, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) states = g_hash_table_new(NULL, NULL);
    struct census census = {coroutine->function, path_of_place(coroutine->graph, coroutine->state), NULL,
                            states};
    GHashTable *pollers = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct function *, function, program->unit->functions) {
        /* A header's functions are in their callers' units, and a SafeC unit holds its whole package. */
        if (!census.state || function->is_static || !function->is_checked || !is_searched(function) ||
            program->unit->language == LANGUAGE_SAFEC || !function->span.source ||
            !g_str_equal(function->span.source->path, program->unit->path))
            continue;
        const char *state = function == census.function ? census.state : NULL;
        if (!state && is_called_in_unit(program, census.function))
            state = state_run_in(&census, program, function);
        if (state && state[0] == '$')
            g_hash_table_insert(pollers, function, (void *)state);
    }
    return pollers;
}

bool is_polled_from_outside(struct program *program, const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) pollers = public_pollers(program, coroutine);
    return g_hash_table_size(pollers) > 0;
}

/* In a question to callers: a task that runs beside any other, and the state of a function that is a task
 * itself. */
static const char any_task[] = "*", no_state[] = "-";

static const struct clause *ask_callers(struct program *program, const struct function *function,
                                        const char *state, const char *tasks)
{
    g_autofree char *subject = g_strconcat(state, " ", tasks, NULL);
    const struct summary *summary =
        summary_by_callers(program, function, (struct question){TOPIC_INSTANCES, subject, NULL});
    return summary ? summary->clauses->pdata[0] : NULL;
}

/* Two files that call it may belong to two programs, so some function must be seen to run both their tasks.
 */
static const struct witness *ask_for_tasks(struct program *program, const struct function *poller,
                                           const char *state)
{
    g_autoptr(GString) known = g_string_new(NULL);
    const struct clause *reply = NULL;
    while ((reply = ask_callers(program, poller, state, known->str)) && reply->holder) {
        struct program *owner = NULL;
        const struct function *task =
            known->len > 0 ? function_elsewhere(program, reply->holder, &owner) : NULL;
        const struct clause *shared_loop = task ? ask_callers(owner, task, no_state, known->str) : NULL;
        if (shared_loop)
            return shared_loop->witness;
        g_string_append_printf(known, "%s ", reply->holder);
    }
    return reply ? reply->witness : NULL;
}

const struct witness *concurrent_instance_elsewhere(struct program *program,
                                                    const struct coroutine *coroutine)
{
    g_autoptr(GHashTable) pollers = public_pollers(program, coroutine);
    g_autoptr(GPtrArray) own_tasks = g_ptr_array_new();
    find_in_own_unit(program, coroutine, own_tasks);
    FOR_EACH(const struct function *, function, program->unit->functions) {
        const char *state = g_hash_table_lookup(pollers, function);
        const struct clause *second =
            state && own_tasks->len > 0 ? ask_callers(program, function, state, any_task) : NULL;
        const struct witness *found =
            state && own_tasks->len == 0 ? ask_for_tasks(program, function, state) : NULL;
        if (second || found)
            return second ? second->witness : found;
    }
    return NULL;
}

/* As the unit declares it; NULL if the unit has a function of its own by that name. */
static const struct function *declared_callee(struct program *program, const char *owner, const char *name)
{
    FOR_EACH(struct function *, caller, program->unit->functions) {
        const struct node *body = own_body(caller);
        FOR_EACH_NODE(node, body) {
            const struct function *callee = node->kind == NODE_CALL ? node->function : NULL;
            if (callee && g_str_equal(callee->name, name) && g_strcmp0(callee->owner, owner) == 0)
                return callee->is_static || has_readable_body(node->function) ? NULL : callee;
        }
    }
    return NULL;
}

/* A call that takes turns with one of a listed task, as by a scheduler's loop; or NULL. */
static const struct step *find_shared_round(struct program *program, const struct function *task,
                                            const char *const *others)
{
    FOR_EACH(struct function *, scheduler, program->unit->functions) {
        const GPtrArray *steps = is_searched(scheduler) ? flow_of(program, scheduler)->steps : NULL;
        for (guint i = 0; steps && i < steps->len; i++) {
            const struct step *own = steps->pdata[i];
            for (guint k = 0; own->callee == task && own->is_reachable && k < steps->len; k++) {
                const struct step *other = steps->pdata[k];
                bool is_listed =
                    other->callee && !other->callee->is_static && g_strv_contains(others, other->name);
                if (is_listed && other->is_reachable &&
                    are_interleaved(&(struct run){.step = steps->pdata[MIN(i, k)]},
                                    &(struct run){.step = steps->pdata[MAX(i, k)]}))
                    return steps->pdata[MAX(i, k)];
            }
        }
    }
    return NULL;
}

const struct summary *summarise_instances(struct program *program, const char *owner, const char *name,
                                          const char *subject)
{
    g_auto(GStrv) words = g_strsplit(subject, " ", -1);
    const char *const *known = (const char *const *)words + 1;
    struct census census = {.function = declared_callee(program, owner, name),
                            .state = arena_string(program->arena, words[0])};
    struct summary *summary = summary_new(program->arena);
    if (!census.function)
        return summary;
    g_autoptr(GPtrArray) tasks = g_ptr_array_new();
    struct clause clause = clause_of(EFFECT_SPAWN, NULL);
    clause.witness = witness_of_run(g_str_equal(census.state, no_state)
                                        ? find_shared_round(program, census.function, known)
                                        : find_concurrent_run(program, census, tasks));
    FOR_EACH(const struct step *, run, tasks) {
        const struct function *task = run->graph->function;
        bool is_news = !task->is_static && !task->owner && !g_strv_contains(known, task->name);
        if (!clause.witness && (is_news || g_strv_contains(known, any_task))) {
            clause.witness = witness_of_run(run);
            clause.holder = task->name;
        }
    }
    if (clause.witness)
        summary_add(program->arena, summary, clause);
    return summary;
}
