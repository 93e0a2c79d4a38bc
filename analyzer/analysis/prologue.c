#include "analysis/prologue.h"

#include "base/each.h"
#include "shapes/bookkeeping.h"

static void note_value(struct prologue *prologue, const struct value *value, GHashTable *seen);

static void note_place(struct prologue *prologue, const struct place *place, GHashTable *seen)
{
    if (!place->is_in_frame) {
        g_ptr_array_add(prologue->sources, (void *)place);
        return;
    }
    if (!g_hash_table_add(seen, (void *)place->root) || is_state_variable(prologue->coroutine, place->root))
        return;
    prologue->uses_parameters |= place->root->storage == STORAGE_PARAMETER;
    const GPtrArray *steps = steps_of_root(prologue->coroutine->graph, place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->is_in_prologue && step->kind == STEP_STORE && step->place &&
            step->place->root == place->root && step->place->is_in_frame)
            note_value(prologue, step->value, seen);
    }
}

static void note_call(struct prologue *prologue, const struct step *call, GHashTable *seen)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (argument_target(call, i))
            note_place(prologue, argument_target(call, i), seen);
        note_value(prologue, call->arguments[i], seen);
    }
}

static void note_value(struct prologue *prologue, const struct value *value, GHashTable *seen)
{
    if (value && value->kind == VALUE_RESULT)
        note_call(prologue, value->step, seen);
    if (value && value->place)
        note_place(prologue, value->place, seen);
    for (uint32_t i = 0; value && i < value->count; i++)
        note_value(prologue, value->operands[i], seen);
}

bool is_blanking(const struct step *write)
{
    return write->kind == STEP_CALL ? step_has_model(write, EFFECT_FILL) : is_blank_value(write->value);
}

struct prologue *prologue_of(const struct coroutine *coroutine, const struct cell *cell)
{
    struct arena *arena = coroutine->graph->arena;
    struct prologue *prologue = ARENA_NEW(arena, struct prologue);
    *prologue = (struct prologue){coroutine, cell, arena_list(arena), arena_list(arena), true, false};
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_hash_table_add(seen, (void *)cell->place->root);
    FOR_EACH(const struct access *, access, cell->accesses) {
        const struct step *step = access->site;
        if (!step->leads_to_dispatch || !(access->kinds & (EFFECT_WRITE | EFFECT_USE)))
            continue;
        g_ptr_array_add(prologue->writes, (void *)step);
        prologue->is_blank &= is_blanking(step);
        note_call(prologue, step, seen);
        note_value(prologue, step->value, seen);
    }
    return prologue;
}

bool initial_constant(const struct prologue *prologue, int64_t *number)
{
    const struct step *write = prologue->writes->len == 1 ? prologue->writes->pdata[0] : NULL;
    return write && write->kind == STEP_STORE && is_constant(write->value, number);
}

bool may_save(const struct prologue *prologue, const struct step *step)
{
    bool is_handed_out =
        step->kind == STEP_RETURN || (step->kind == STEP_STORE && step->place && !step->place->is_in_frame);
    if (prologue->uses_parameters && is_handed_out &&
        value_mentions(step->value, prologue->cell->place->root))
        return true;
    FOR_EACH(const struct place *, source, prologue->sources) {
        if (step->kind == STEP_STORE ? places_overlap(step->place, source)
                                     : call_effects_on(step, source) & EFFECTS_THAT_REPLACE)
            return true;
    }
    return false;
}
