#include "analysis/starts.h"

#include "analysis/writes.h"
#include "base/each.h"

static void add_start(GArray *starts, struct start start)
{
    if (start.place && !start.place->is_in_frame && start.place->is_exact)
        g_array_append_val(starts, start);
}

static struct range stored_constant(const struct step *store)
{
    const struct value *value = store->value;
    int64_t number = 0;
    bool is_blank = value->kind != VALUE_RESULT && value->kind != VALUE_LITERAL && is_blank_value(value) &&
                    !store->place->type->is_class;
    return is_constant(value, &number) || is_blank ? range_of(number) : any_value;
}

GArray *starts_by(const struct step *step)
{
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(struct start));
    if (step->kind == STEP_STORE && step->place && step->value && !step->is_update)
        add_start(starts, (struct start){step, step->place, stored_constant(step)});
    /* Without its size, a fill is only known to take in the whole of a struct that it is given. */
    const struct place *filled = step_has_model(step, EFFECT_FILL) ? argument_target(step, 0) : NULL;
    if (filled && filled->type->kind == TYPE_RECORD && (call_effects_on(step, filled) & EFFECT_FILL) &&
        is_constant(step->arguments[step->argument_count - 1], NULL) &&
        step->arguments[step->argument_count - 1]->node->kind != NODE_BINARY)
        add_start(starts, (struct start){step, filled, range_of(0)});
    const GPtrArray *effects = effects_of(step, TOPIC_TIME);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_RESET) && effect->clause->is_certain &&
            (!step->model || range_is_exact(effect->clause->value)))
            add_start(starts, (struct start){step, place_in_caller(step, effect->clause->object, NO_ARGUMENT),
                                             effect->clause->value});
    }
    return starts;
}

/* The stored value; or the arguments of the call, and what it reads through them. */
static struct formula inputs_of(const struct start *start)
{
    const struct step *step = start->step;
    bool is_known = range_is_exact(start->value);
    struct formula formula =
        formula_of(step->graph, step->kind == STEP_STORE && !is_known ? step->value : NULL);
    for (uint32_t i = 0; !is_known && i < step->argument_count; i++) {
        if (!place_depends_on(start->place, argument_target(step, i)))
            add_to_formula(&formula, step->arguments[i]);
        const GPtrArray *effects = argument_effects(step, TOPIC_ACCESS, i);
        FOR_EACH(const struct effect *, effect, effects) {
            struct term read = {.kind = effect->place ? TERM_PLACE : TERM_UNKNOWN, .place = effect->place};
            if (effect->kinds & (EFFECT_READ | EFFECT_USE))
                g_array_append_val(formula.terms, read);
        }
    }
    return formula;
}

bool comes_from_arguments(const struct start *start)
{
    struct formula inputs = inputs_of(start);
    FOR_EACH_TERM(term, inputs) {
        if (term->kind != TERM_PLACE || term->is_volatile || term->place->root->storage != STORAGE_PARAMETER)
            return false;
    }
    return true;
}

bool is_same_in_each_poll(const struct start *start)
{
    struct formula inputs = inputs_of(start);
    FOR_EACH_TERM(term, inputs) {
        if (term->kind != TERM_PLACE || term->is_volatile || term->place->root->storage == STORAGE_LOCAL)
            return false;
        FOR_EACH(const struct step *, step, start->step->graph->steps) {
            if (step->is_reachable && !term->place->is_in_frame && may_change_input(step, term->place))
                return false;
        }
    }
    return true;
}

bool is_handed_in(const struct start *start)
{
    struct formula inputs = inputs_of(start);
    FOR_EACH_TERM(term, inputs) {
        if (term->place && term->place->root->storage == STORAGE_PARAMETER &&
            (term->place->is_in_frame || term->place->root != start->place->root))
            return true;
    }
    return false;
}
