#include "analysis/acquisitions.h"

#include "analysis/flag_locks.h"
#include "analysis/waits.h"
#include "analysis/writes.h"
#include "base/each.h"

static bool counts(const struct step *step, enum operation direction)
{
    return step->kind == STEP_STORE && step->is_update && step->value->operation == direction &&
           step->place && !step->place->is_in_frame;
}

/* A semaphore's macro waits on a count, and then takes one from it. One that also adds to it reads a buffer.
 */
static bool takes_permit(const struct step *step)
{
    int64_t amount = 0;
    if (!step->wait || step->wait->is_by_hand || !step->is_statement || !counts(step, OPERATION_SUBTRACT) ||
        !is_constant(step->value->operands[1], &amount) || amount != 1)
        return false;
    bool is_tested = false;
    const GPtrArray *steps = steps_of_root(step->graph, step->place->root);
    FOR_EACH(const struct step *, other, steps) {
        if (other == step || other->wait != step->wait || other->place != step->place)
            continue;
        if (other->kind == STEP_STORE)
            return false;
        is_tested |= other->user && other->user->kind == STEP_BRANCH;
    }
    return is_tested;
}

/* A thread's lock, or one of plain memory, that the coroutine tries until it succeeds. */
static const struct effect *awaited_attempt(const struct step *call)
{
    struct wait_test wait;
    if (!find_wait_for_result(call, &wait))
        return NULL;
    const struct effect *attempt = find_effect(call, TOPIC_LOCK, EFFECT_LOCK);
    if (!attempt)
        return find_effect(call, TOPIC_ATTEMPT, EFFECT_ACQUIRE);
    return range_is_any(attempt->clause->result) ? NULL : attempt;
}

/* Where a kernel knows a lock by a number, the lock counts as a nameless member of what holds that number. */
static const struct place *lock_of(const struct effect *effect)
{
    const struct step *call = effect->step;
    for (uint32_t i = 0; !effect->place && call->model && i < call->argument_count; i++) {
        if (path_starts_at(call, effect->clause->object, i))
            return place_child(call->graph->places, call->arguments[i]->place, PLACE_MEMBER, "", 0, NULL);
    }
    return effect->place;
}

static const struct effect *acquisition_of(const struct step *step, const struct place *lock,
                                           struct clause how)
{
    struct clause *clause = ARENA_NEW(step->graph->arena, struct clause);
    struct effect *effect = ARENA_NEW(step->graph->arena, struct effect);
    *clause = how;
    *effect = (struct effect){.kinds = how.kinds, .step = step, .place = lock, .clause = clause};
    return effect;
}

const struct effect *acquisition_at(const struct step *step)
{
    if (step->kind == STEP_CALL) {
        const struct effect *asking = find_effect(step, TOPIC_LOCK, EFFECT_ACQUIRE);
        return asking ? acquisition_of(step, lock_of(asking), *asking->clause) : awaited_attempt(step);
    }
    struct clause how = clause_of(EFFECT_ACQUIRE | EFFECT_SEMAPHORE, NULL);
    if (takes_permit(step))
        return acquisition_of(step, step->place, how);
    const struct place *flag = flag_taken_by(step);
    how.value = range_of(1);
    return flag ? acquisition_of(step, flag, how) : NULL;
}

/* Whether its value can be seen, and is not that of a kernel's object. */
static bool is_plain_memory(const struct place *lock)
{
    return lock->type->kind != TYPE_RECORD && !(lock->kind == PLACE_MEMBER && !*lock->name);
}

static bool is_same_count(const struct place *place, const struct place *count)
{
    return place && g_strcmp0(place->name, count->name) == 0 && may_be_same_object(place, count) &&
           (place->kind == PLACE_MEMBER || place->kind == count->kind);
}

/* Whether a plain function that is given a semaphore, or that names it, does all of `kinds` to its count. */
static bool callee_changes(const struct step *call, const struct place *count, effect_set kinds)
{
    if (call->kind != STEP_CALL || !is_plain_memory(count) ||
        (!call->is_statement && kinds != EFFECT_WRITE) ||
        (call->user && find_effect(call, TOPIC_ATTEMPT, EFFECT_ACQUIRE)))
        return false;
    if (may_overwrite(call, count) && (call_effects_on(call, count) & (kinds | EFFECT_RESUMES)) == kinds)
        return true;
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    for (uint32_t i = 0; count->kind == PLACE_MEMBER && count->parent->type->name && i < call->argument_count;
         i++) {
        const struct place *given = argument_target(call, i);
        for (const struct place *whole = count->parent; given && given->type->name && whole;
             whole = whole->parent) {
            if (g_strcmp0(given->type->name, whole->type->name) == 0)
                g_ptr_array_extend(effects, (GPtrArray *)argument_effects(call, TOPIC_ACCESS, i), NULL, NULL);
        }
    }
    if (count->root->storage == STORAGE_GLOBAL && has_readable_body(call->callee))
        g_ptr_array_extend(effects, (GPtrArray *)global_effects(call, count->root), NULL, NULL);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & (kinds | EFFECT_RESUMES)) == kinds && is_same_count(effect->place, count))
            return true;
    }
    return false;
}

bool releases_lock(const struct step *step, const struct place *lock)
{
    if (bits_of(lock))
        return step->kind == STEP_STORE
                   ? is_same_count(step->place, lock->parent) && may_clear_bits(step, bits_of(lock))
                   : callee_changes(step, lock->parent, EFFECT_READ | EFFECT_WRITE);
    if (step->kind == STEP_STORE)
        return counts(step, OPERATION_ADD) && is_same_count(step->place, lock);
    /* One that does not read the count sets it up. */
    if (callee_changes(step, lock, EFFECT_READ | EFFECT_WRITE))
        return true;
    const GPtrArray *effects = effects_of(step, TOPIC_LOCK);
    FOR_EACH(const struct effect *, effect, effects) {
        if ((effect->kinds & EFFECT_UNLOCK) &&
            (!lock_of(effect) || may_be_same_object(lock_of(effect), lock)))
            return true;
    }
    return false;
}

bool clears_lock(const struct step *step, const struct place *flag)
{
    if (step->kind == STEP_STORE && !bits_of(flag))
        return is_same_count(step->place, flag) && !sets_free_flag(step) && !counts(step, OPERATION_SUBTRACT);
    return releases_lock(step, flag) || callee_changes(step, flag, EFFECT_WRITE);
}

bool is_flag_lock(const struct effect *acquisition)
{
    return range_is_exact(acquisition->clause->value);
}

step_test *release_of(const struct effect *acquisition)
{
    return is_flag_lock(acquisition) ? clears_lock : releases_lock;
}

/* A summary tells that a callee reads a pointer in its argument, but not what it does behind that. */
static bool follows_pointer_to(const struct step *call, const struct place *lock)
{
    const struct place *pointer = place_last_pointer(lock);
    return pointer && pointer->depth > 0 && (call_effects_on(call, pointer) & EFFECT_READ);
}

bool may_release_lock(const struct step *step, const struct place *lock)
{
    if (step->kind == STEP_OPAQUE || releases_lock(step, lock) || may_run_closure(step))
        return true;
    if (bits_of(lock))
        return step->kind == STEP_STORE ? step->place == lock->parent && may_clear_bits(step, bits_of(lock))
                                        : may_release_lock(step, lock->parent);
    if (is_plain_memory(lock))
        return (step->kind == STEP_STORE && step->place == lock && !counts(step, OPERATION_SUBTRACT)) ||
               (call_effects_on(step, lock) & EFFECTS_THAT_REPLACE) || follows_pointer_to(step, lock);
    for (uint32_t i = 0; !step->model && (step->is_statement || !step->is_method) && i < step->argument_count;
         i++) {
        if (place_depends_on(lock, argument_target(step, i)) &&
            !callee_summary(step, (struct question){.topic = TOPIC_LOCK}))
            return true;
    }
    return false;
}

bool acquires_lock(const struct step *step, const struct place *lock)
{
    const struct effect *effect = acquisition_at(step);
    return effect && (!effect->place || may_be_same_object(effect->place, lock));
}
