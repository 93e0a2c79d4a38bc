#include "analysis/timer_events.h"

#include "analysis/unit_search.h"
#include "base/each.h"
#include "lex/words.h"

void summarise_timer_events(struct summary_draft *draft)
{
    FOR_EACH(const struct step *, step, draft->graph->steps) {
        const GPtrArray *effects = effects_of(step, TOPIC_WAKE);
        FOR_EACH(const struct effect *, effect, effects) {
            /* To a caller one timer is as good as many, unless it can name them. */
            const char *path = path_of_place(draft->graph, effect->place);
            bool is_foreign = effect->place && is_static_of_other_file(draft->graph, effect->place);
            struct clause clause = clause_of(effect->kinds & EFFECT_WAKE, is_foreign ? NULL : path);
            clause.value = effect->clause->value;
            if (step->is_reachable && range_is_exact(clause.value))
                summary_add(draft->graph->arena, draft->summary, clause);
        }
    }
}

static bool brings(const struct summary *model, int64_t number)
{
    for (guint i = 0; model && i < model->clauses->len; i++) {
        const struct clause *clause = model->clauses->pdata[i];
        if ((clause->kinds & EFFECT_WAKE) && range_is_within(clause->value, range_of(number)))
            return true;
    }
    return false;
}

/* Whether a model brings it whose name the function's text has. `models` is NULL for the built-in ones, and
 * `function` for any text. */
static bool is_brought_by_model(const struct models *models, int64_t number, const struct function *function)
{
    g_autoptr(GPtrArray) names = names_with_effects(models, EFFECT_WAKE, false);
    FOR_EACH(const char *, name, names) {
        if (brings(model_find(models, NULL, name, ANY_ARITY), number) &&
            (!function || has_word(function->extent, name)))
            return true;
    }
    return models && is_brought_by_model(NULL, number, function);
}

/* By a post, or by a timer that a callback arms. That of another coroutine is for that one. */
static bool may_come_from_elsewhere(struct program *program, int64_t number)
{
    FOR_EACH(struct function *, function, program->unit->functions) {
        const struct node *body = own_body(function);
        FOR_EACH_NODE(call, body) {
            int64_t given = 0;
            for (uint32_t i = 0; call->kind == NODE_CALL && i < call_argument_count(call); i++) {
                if (constant_value(call_argument(call, i), &given) && given == number)
                    return true;
            }
        }
        if (!body || !function->is_checked || first_coroutine_of(program, function))
            continue;
        /* An error may have removed the call that arms it. */
        if ((function->is_damaged || function->has_stand_ins) &&
            is_brought_by_model(program->models, number, function))
            return true;
        if (!function->is_damaged && !is_called_in_unit(program, function) &&
            brings(summary_of(program, function, (struct question){.topic = TOPIC_WAKE}), number))
            return true;
    }
    return false;
}

static bool is_in_each_lap(const struct step *step, const struct wait_test *wait)
{
    return step->is_in_prologue || is_in_loop(step, loop_around(wait));
}

/* The one timer that may bring the number, or the one with that address, if it is armed ahead of the loop
 * alone. */
static const struct place *timer_behind(const struct wait_test *wait, const struct value *awaited)
{
    const struct graph *graph = wait->test->graph;
    const struct place *timer = NULL;
    /* Nearly all loops arm a timer in plain sight, and then no other file need be read. */
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step_has_model(step, EFFECT_WAKE) && is_in_each_lap(step, wait) &&
            (!awaited->target || may_overwrite(step, awaited->target)))
            return NULL;
    }
    FOR_EACH(const struct step *, step, graph->steps) {
        const GPtrArray *effects = effects_of(step, TOPIC_WAKE);
        FOR_EACH(const struct effect *, effect, effects) {
            if (awaited->target ? effect->place != awaited->target
                                : !range_is_within(effect->clause->value, range_of(awaited->number)))
                continue;
            if (!effect->place || is_in_each_lap(step, wait) || (timer && timer != effect->place))
                return NULL;
            timer = effect->place;
        }
    }
    return timer;
}

bool find_event_test(const struct wait_test *wait, struct timer_test *test)
{
    const struct step *branch = wait->test;
    const struct value *value = branch->value;
    if (!is_comparison(value) || value->operation > OPERATION_NOT_EQUAL ||
        !goes_on_when(wait, value->operation == OPERATION_EQUAL))
        return false;
    const struct place *argument = value->operands[!value->operands[0]->place]->place;
    const struct value *awaited = value->operands[value->operands[0]->place != NULL];
    bool is_number = awaited->kind == VALUE_CONSTANT;
    if (!argument || argument->depth > 0 || argument->root->storage != STORAGE_PARAMETER ||
        find_in_graph(branch->graph, may_overwrite, argument) ||
        !(is_number ? is_brought_by_model(branch->graph->program->models, awaited->number, NULL)
                    : awaited->kind == VALUE_ADDRESS && awaited->target))
        return false;
    const struct place *timer = timer_behind(wait, awaited);
    if (!timer || (is_number && may_come_from_elsewhere(branch->graph->program, awaited->number)))
        return false;
    *test = (struct timer_test){.formula = formula_of(branch->graph, NULL),
                                .when_expired = value->operation == OPERATION_EQUAL,
                                .is_event = true};
    g_array_append_vals(
        test->formula.terms,
        &(struct term){.kind = TERM_TIMER, .place = timer, .type = timer->type, .step = branch, .sign = 1},
        1);
    test->present = test->timer = &g_array_index(test->formula.terms, struct term, 0);
    return true;
}
