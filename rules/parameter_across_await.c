/* Parameters that do not hold, after a suspension, what the code takes them to hold. */
#include "analysis/typestate.h"
#include "analysis/waits.h"
#include "rules/examples.h"
#include "rules/losses.h"

static bool gets_other_value(const struct tracked *tracked, const struct path *path)
{
    return may_overwrite(path->step, tracked->object);
}

static bool is_followed(const struct tracked *tracked, const struct path *path)
{
    const struct step *step = path->step;
    if (step->kind == STEP_LOAD || step->kind == STEP_STORE)
        return step->place && step->place->root == tracked->object->root && step->place->indirections > 0;
    /* A function of the project may test for null first. */
    return step->kind == STEP_CALL && step->model && !step_has_model(step, EFFECT_FREE | EFFECT_WEAK) &&
           (call_effects_on(step, place_target(step->graph->places, tracked->object, 0)) & EFFECT_READ);
}

static const struct transition left_alone_while_null[] = {
    {ANY_STATE, is_suspended, STOP},
    {ANY_STATE, is_followed, FAULT},
    {ANY_STATE, gets_other_value, STOP},
    {0},
};

/* A pause posts an event with null for its data, and waits until the parameter before the pointer is that
 * event. */
static bool awaits_own_event(const struct wait_test *wait, const struct place *event_parameter)
{
    const struct value *test = wait->test->value;
    int64_t awaited = 0;
    if (!wait->test->wait || !is_comparison(test) || test->operands[0]->place != event_parameter ||
        test->operation != OPERATION_EQUAL || !goes_on_when(wait, true) ||
        !is_constant(test->operands[1], &awaited))
        return false;
    FOR_EACH(const struct step *, post, wait->test->graph->steps) {
        uint32_t count = post->argument_count;
        int64_t posted = 0;
        int64_t data = 0;
        if (post->wait == wait->test->wait && post->is_statement && count >= 2 &&
            is_constant(post->arguments[count - 2], &posted) &&
            is_constant(post->arguments[count - 1], &data))
            return posted == awaited && data == 0;
    }
    return false;
}

static bool leaves_null(const struct wait_test *wait, uint32_t parameter)
{
    struct places *places = wait->test->graph->places;
    const struct place *pointer = place_of_parameter(places, parameter);
    if (place_tested_at(wait->test) != pointer)
        return parameter > 0 && awaits_own_event(wait, place_of_parameter(places, parameter - 1));
    struct facts facts = {0};
    facts_set(&facts, pointer, range_without(0));
    return !facts_apply_edge(&facts, wait->going_on);
}

static void check_null(struct lint *lint, const struct coroutine *coroutine, uint32_t index)
{
    const struct place *pointer = place_of_parameter(coroutine->graph->places, index);
    struct facts null = {.pinned = pointer};
    facts_set(&null, pointer, range_of(0));
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        struct wait_test wait;
        if (!find_wait(step, &wait) || !wait.is_needed || !leaves_null(&wait, index))
            continue;
        g_autoptr(GArray) faults =
            run_protocol(left_alone_while_null, (struct tracked){step, pointer, NULL}, 0, &null);
        if (faults->len == 0)
            continue;
        struct finding *finding = lint_report(lint, pointer->root->span, pointer->root->name,
                                              "is null after a wait, and is then followed");
        lint_note(lint, finding, step->wait ? step->wait->span : step->span,
                  "the poll that ends this wait brings null");
        lint_note(lint, finding, g_array_index(faults, struct fault, 0).step->span, "it is followed here");
        lint_help(lint, finding, "copy what you need of '%s' into the coroutine's state before the wait",
                  finding->subject);
        return;
    }
}

static bool is_used_up_outside(const struct wait_test *wait, const struct place *parameter)
{
    bool is_changed = false;
    FOR_EACH(const struct step *, step, wait->test->graph->steps) {
        if (step->kind != STEP_STORE || step->place != parameter)
            continue;
        if (wait->loop
                ? is_in_loop(step, wait->loop)
                : step->wait == wait->test->wait && step->index < wait->suspension->incoming->from->index)
            return false;
        is_changed = true;
    }
    return is_changed;
}

/* A decoder suspends when it has used up its input, and needs the next call to bring more. */
static bool waits_for_new_arguments(const struct step *suspension)
{
    FOR_EACH(const struct step *, test, suspension->graph->steps) {
        struct wait_test wait;
        if (!find_wait(test, &wait) || wait.suspension != suspension)
            continue;
        g_autoptr(GPtrArray) loads = g_ptr_array_new();
        add_loads(test->value, loads);
        FOR_EACH(const struct value *, load, loads) {
            if (load->place->depth == 0 && load->place->root->storage == STORAGE_PARAMETER &&
                is_used_up_outside(&wait, load->place))
                return true;
        }
    }
    return false;
}

/* As `input += i` does after a loop in which `i` has gone through all that the call brought. */
static bool skips_scanned_input(const struct step *write)
{
    const struct place *count = write->is_update ? write->value->operands[1]->place : NULL;
    FOR_EACH(const struct step *, test, write->graph->steps) {
        if (!count || test->kind != STEP_BRANCH || !test->loop || test->loop->suspends || !test->value ||
            !is_comparison(test->value) || test->value->operands[0]->place != count)
            continue;
        const struct place *bound = test->value->operands[1]->place;
        if (bound && bound->depth == 0 && bound->root->storage == STORAGE_PARAMETER)
            return true;
    }
    return false;
}

/* A callee out of sight that is lent the parameter may only look at it. */
static bool is_meant_to_last(const struct lost_value *value)
{
    const struct step *write = value->write;
    return write &&
           (write->kind == STEP_STORE || (call_effects_on(write, value->read->place) & EFFECT_WRITE)) &&
           !skips_scanned_input(write) && !waits_for_new_arguments(value->suspension);
}

static void check(struct lint *lint, const struct coroutine *coroutine)
{
    const struct function *function = coroutine->function;
    for (uint32_t i = function->is_method ? 1 : 0; i < function->parameter_count; i++) {
        const struct variable *parameter = function->parameters[i];
        const struct lost_value *value = find_lost_value(coroutine, parameter);
        if (value && is_meant_to_last(value)) {
            struct finding *finding = lint_report(lint, parameter->span, parameter->name,
                                                  "is changed, and the change is lost at a suspension");
            note_loss(lint, finding, parameter, value, "with the value that the next call brings");
            lint_help(lint, finding, "copy '%s' into the coroutine's state, and change the copy",
                      parameter->name);
        } else if (parameter->type->kind == TYPE_POINTER) {
            check_null(lint, coroutine, i);
        }
    }
}

const struct rule rule_parameter_across_await = {
    .id = "parameter-across-await",
    .severity = SEVERITY_WARNING,
    .off_by_default = true,
    .summary =
        "A parameter is changed and then read after a suspension, or is followed when a wait has left it null.",
    .why =
        "Each poll is a new call with new arguments, so a change to a parameter does not last. Nor does what an earlier poll brought: "
        "after a wait for a pointer to be null, or for an event that was posted with no data, as by Contiki's `PROCESS_PAUSE`, "
        "to follow the pointer is a crash.\n\n"
        "A stream decoder that suspends because it has used up an argument is fine.",
    .ignore_when = "Each call is meant to bring a new value.",
    .example = {LANGUAGE_C,
                SWITCH_LIBRARY "struct job { int at, result; };\n\n"
                               "int job_step(struct job *job, int input)\n{\n"
                               "    BEGIN(job->at);\n"
                               "    input *= 2;\n"
                               "    YIELD(job->at);\n"
                               "    job->result = input;\n"
                               "    END(job->at);\n}\n",
                SWITCH_LIBRARY "struct job { int at, doubled, result; };\n\n"
                               "int job_step(struct job *job, int input)\n{\n"
                               "    BEGIN(job->at);\n"
                               "    job->doubled = input * 2;\n"
                               "    YIELD(job->at);\n"
                               "    job->result = job->doubled;\n"
                               "    END(job->at);\n}\n"},
    .check_coroutine = check,
};
