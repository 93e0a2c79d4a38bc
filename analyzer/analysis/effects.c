#include "analysis/effects.h"

#include "analysis/bounds.h"
#include "analysis/callbacks.h"
#include "analysis/callees.h"
#include "analysis/unit_search.h"
#include "analysis/wrappers.h"
#include "base/each.h"

#include <string.h>

/* An answer for one step that can no longer change. */
struct memo {
    enum topic topic;
    uint32_t argument;
    const GPtrArray *effects;
    struct memo *next;
};

static const GPtrArray no_effects = {0};

const struct effect *first_with(const GPtrArray *effects, effect_set kinds)
{
    FOR_EACH(const struct effect *, effect, effects) {
        if (effect->kinds & kinds)
            return effect;
    }
    return NULL;
}

bool is_kept_in_result(const struct effect *effect)
{
    return g_strcmp0(effect->clause->holder, "result") == 0;
}

static struct effect *add_effect(GPtrArray *effects, const struct step *step, effect_set kinds,
                                 const struct place *place, const struct clause *clause)
{
    struct effect *effect = ARENA_NEW(step->graph->arena, struct effect);
    *effect = (struct effect){kinds, step, place, place_in_caller(step, clause->holder, NO_ARGUMENT), clause};
    g_ptr_array_add(effects, effect);
    return effect;
}

static const struct clause *kept_clause(const struct step *step, struct clause clause)
{
    struct clause *kept = ARENA_NEW(step->graph->arena, struct clause);
    *kept = clause;
    return kept;
}

/* The clause's effects within the topic, as far as its condition on an argument is known to hold. */
static effect_set kinds_in_force(const struct step *call, const struct clause *clause, enum topic topic,
                                 const struct facts *facts)
{
    effect_set kinds = clause->kinds & (topic_effects(topic) | EFFECT_DEPENDS);
    if (!clause->guard || !kinds)
        return kinds;
    struct range range = facts_evaluate(
        facts, clause->guard <= call->argument_count ? call->arguments[clause->guard - 1] : NULL);
    if (range_is_within(range, clause->guard_range))
        return clause->is_exception ? 0 : kinds;
    return (clause->is_exception ? kinds : 0) |
           (range_is_exact(range) || topic == TOPIC_ACCESS ? 0 : EFFECT_DEPENDS);
}

/* A future is passed by its address, by the address of its `future` member, or, in SafeC, by value. */
static const struct place *future_in_caller(const struct step *call, const char *path, uint32_t argument)
{
    const struct place *place = place_in_caller(call, path, argument);
    const struct place *value = argument != NO_ARGUMENT ? call->arguments[argument]->place : NULL;
    if (value && value->type->kind != TYPE_POINTER && !strpbrk(path, ".*[+"))
        place = value;
    return whole_future(place);
}

static void apply_clause(GPtrArray *effects, const struct step *call, const struct clause *clause,
                         effect_set kinds)
{
    bool is_future = kinds & (EFFECTS_THAT_HANDLE | EFFECT_RESET);
    guint before = effects->len;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (path_starts_at(call, clause->object, i))
            add_effect(effects, call, kinds,
                       (is_future ? future_in_caller : place_in_caller)(call, clause->object, i), clause);
    }
    if (effects->len == before)
        add_effect(effects, call, kinds, place_in_caller(call, clause->object, NO_ARGUMENT), clause);
}

/* What is done to a wrapper is done to the futures in it, and so on inwards. */
static void add_inner_handlings(GPtrArray *effects, const struct step *step)
{
    FOR_EACH(const struct effect *, outer, effects) {
        g_autoptr(GPtrArray) futures =
            inner_futures(step, outer->kinds & EFFECTS_THAT_HANDLE ? outer->place : NULL);
        FOR_EACH(const struct place *, future, futures) {
            bool is_listed = false;
            FOR_EACH(const struct effect *, listed, effects)
                is_listed |= listed->place == future;
            if (!is_listed)
                add_effect(effects, step, outer->kinds, future, outer->clause);
        }
    }
}

static const GPtrArray *find_effects(const struct step *step, enum topic topic, const struct facts *facts)
{
    const struct summary *summary = summary_of_step(step, topic, facts);
    effect_set own = (step->kind == STEP_POLL ? EFFECT_POLL : 0) |
                     (step->kind == STEP_THROW ? EFFECT_THROW : 0) |
                     (step->callee && step->callee->never_returns ? EFFECT_HALT : 0);
    own &= topic_effects(topic);
    if (!own && !(summary && (summary->kinds & (topic_effects(topic) | EFFECT_DEPENDS))))
        return &no_effects;
    GPtrArray *effects = arena_list(step->graph->arena);
    if (own)
        add_effect(
            effects, step, own, step->place,
            kept_clause(step, (struct clause){.kinds = own,
                                              .holder = step->kind == STEP_THROW ? step->node->name : NULL,
                                              .is_certain = true,
                                              .value = any_value,
                                              .result = any_value}));
    for (guint i = 0; summary && i < summary->clauses->len; i++) {
        effect_set kinds = kinds_in_force(step, summary->clauses->pdata[i], topic, facts);
        if (kinds)
            apply_clause(effects, step, summary->clauses->pdata[i], kinds);
    }
    if (topic == TOPIC_FUTURE)
        add_inner_handlings(effects, step);
    return effects;
}

/* Where no body tells, a pointer into an array stands for all elements from there on. */
static const struct place *with_extent(const struct step *call, uint32_t argument, const struct place *place)
{
    bool is_buffer =
        place && place == argument_target(call, argument) && place_is_indexed(place) &&
        (place->type->kind != TYPE_RECORD || call->arguments[argument]->type->kind == TYPE_ARRAY);
    return is_buffer ? place_shifted(call->graph->places, place, ANY_OFFSET) : place;
}

/* `made_up` is a copy of the call, or one that its callee makes. */
static void add_accesses_of(GPtrArray *effects, const struct step *call, struct step made_up,
                            uint32_t argument, const struct place *target)
{
    const struct value pointer = {.kind = VALUE_ADDRESS, .type = &unknown_type, .target = target};
    uint32_t count = MAX(made_up.argument_count, argument + 1);
    g_autofree const struct value **arguments = g_new(const struct value *, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = i != argument && i < made_up.argument_count ? made_up.arguments[i] : &pointer;
    made_up.arguments = arguments;
    made_up.argument_count = count;
    const GPtrArray *found = argument_effects_given(&made_up, TOPIC_ACCESS, argument, &(struct facts){0});
    FOR_EACH(struct effect *, effect, found) {
        effect->step = call;
        g_ptr_array_add(effects, effect);
    }
}

const GPtrArray *accesses_if_given(const struct step *call, uint32_t argument, const struct place *target)
{
    GPtrArray *effects = arena_list(call->graph->arena);
    add_accesses_of(effects, call, *call, argument, target);
    return effects;
}

/* The argument that is the function to which the callee hands the clause's object, or NULL. */
static const struct value *callback_in(const struct step *call, const struct clause *clause)
{
    for (uint32_t i = 0; (clause->kinds & EFFECT_USE) && clause->holder && i < call->argument_count; i++) {
        if (path_starts_at(call, clause->holder, i) && !strpbrk(clause->holder, ".*[+") &&
            range_is_exact(clause->value) && range_is_within(clause->value, range_between(1, UINT8_MAX)))
            return call->arguments[i];
    }
    return NULL;
}

const GPtrArray *argument_effects_given(const struct step *call, enum topic topic, uint32_t argument,
                                        const struct facts *facts)
{
    g_autofree char *subject = g_strdup_printf("$%u", argument + 1);
    struct question question = {topic, subject, NULL};
    const struct summary *summary =
        topic == TOPIC_ESCAPE ? callee_summary(call, question) : summary_given(call, question, facts);
    bool is_model = summary && summary == call->model;
    bool is_mentioned = false;
    GPtrArray *effects = arena_list(call->graph->arena);
    for (guint i = 0; summary && i < summary->clauses->len; i++) {
        const struct clause *clause = summary->clauses->pdata[i];
        if (!path_starts_at(call, clause->object, argument))
            continue;
        is_mentioned |= (clause->kinds & topic_effects(topic)) != 0;
        effect_set kinds = kinds_in_force(call, clause, topic, facts);
        if ((kinds & EFFECT_USE) && !(kinds & EFFECT_WRITE) && is_const_argument(call, argument))
            kinds = (kinds & EFFECT_RESUMES ? kinds & ~EFFECTS_THAT_REPLACE : 0) | EFFECT_READ;
        const struct place *place = place_in_caller(call, clause->object, argument);
        const struct value *callback = kinds & EFFECT_USE ? callback_in(call, clause) : NULL;
        if (callback) {
            add_accesses_of(effects, call, call_back(call, callback), (uint32_t)clause->value.low - 1, place);
            kinds &= ~EFFECT_USE;
        }
        if (kinds)
            add_effect(effects, call, kinds,
                       is_model && topic == TOPIC_ACCESS ? with_extent(call, argument, place) : place,
                       clause);
    }
    if (summary && !(is_model && !is_mentioned && topic == TOPIC_ACCESS))
        return effects;
    struct clause assumed = assumed_clause(call, topic, argument);
    const struct place *target = argument_target(call, argument);
    assumed.value = topic == TOPIC_ACCESS && call->value ? range_of(argument + 1) : any_value;
    if (assumed.kinds)
        add_effect(effects, call, assumed.kinds,
                   topic == TOPIC_ACCESS ? with_extent(call, argument, target) : target,
                   kept_clause(call, assumed))
            ->holder = topic == TOPIC_ACCESS && call->value ? function_called_by(call) : NULL;
    return effects;
}

const GPtrArray *argument_effects(const struct step *call, enum topic topic, uint32_t argument)
{
    for (const struct memo *memo = call->memos; memo; memo = memo->next) {
        if (memo->topic == topic && memo->argument == argument)
            return memo->effects;
    }
    guint provisional = provisional_answers(call->graph->program);
    const struct facts none = {0};
    const GPtrArray *effects = argument == NO_ARGUMENT ? find_effects(call, topic, &none)
                                                       : argument_effects_given(call, topic, argument, &none);
    if (provisional == provisional_answers(call->graph->program)) {
        struct memo *memo = ARENA_NEW(call->graph->arena, struct memo);
        *memo = (struct memo){topic, argument, effects, call->memos};
        ((struct step *)call)->memos = memo;
    }
    return effects;
}

const GPtrArray *effects_of(const struct step *step, enum topic topic)
{
    bool has_effects = step->kind == STEP_CALL || step->kind == STEP_POLL || step->kind == STEP_THROW;
    return has_effects ? argument_effects(step, topic, NO_ARGUMENT) : &no_effects;
}

const GPtrArray *effects_given(const struct step *step, enum topic topic, const struct facts *facts)
{
    const GPtrArray *effects = effects_of(step, topic);
    return effects->len > 0 && facts->count > 0 ? find_effects(step, topic, facts) : effects;
}

const GPtrArray *global_effects(const struct step *call, const struct variable *global)
{
    const struct graph *graph = call->graph;
    struct question question = {TOPIC_ACCESS, path_of_place(graph, place_of_variable(graph->places, global)),
                                NULL};
    const struct summary *summary = callee_summary(call, question);
    if (!summary || summary->clauses->len == 0)
        return &no_effects;
    GPtrArray *effects = arena_list(graph->arena);
    FOR_EACH(const struct clause *, clause, summary->clauses) {
        const struct place *place =
            clause->object && clause->object[0] == '@' ? place_at_path(graph, clause->object) : NULL;
        if (place && same_variable(place->root, global))
            add_effect(effects, call, clause->kinds & topic_effects(TOPIC_ACCESS), place, clause);
    }
    return effects;
}

const struct effect *find_effect(const struct step *step, enum topic topic, effect_set kinds)
{
    return first_with(effects_of(step, topic), kinds);
}

static effect_set kinds_on(const GPtrArray *effects, const struct place *place)
{
    effect_set kinds = 0;
    FOR_EACH(const struct effect *, effect, effects)
        kinds |= places_overlap(effect->place, place) ? effect->kinds : 0;
    return kinds;
}

effect_set call_effects_on(const struct step *call, const struct place *place)
{
    effect_set kinds = 0;
    for (uint32_t i = 0; place && i < call->argument_count; i++) {
        const struct place *target = argument_target(call, i);
        if (target && (places_overlap(target, place) ||
                       (place_is_indexed(target) &&
                        places_overlap(place_shifted(call->graph->places, target, ANY_OFFSET), place))))
            kinds |= kinds_on(argument_effects(call, TOPIC_ACCESS, i), place);
    }
    if (place && call->kind == STEP_CALL && place->root->storage == STORAGE_GLOBAL &&
        place->indirections == 0)
        kinds |= kinds_on(global_effects(call, place->root), place);
    return kinds;
}

struct range change_by(const struct step *call, const struct place *place)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const GPtrArray *effects = place_is_part_of(place, argument_target(call, i))
                                       ? argument_effects(call, TOPIC_ACCESS, i)
                                       : NULL;
        for (guint k = 0; effects && k < effects->len; k++) {
            const struct effect *effect = effects->pdata[k];
            if (effect->place == place && (effect->kinds & EFFECT_WRITE))
                return effect->clause->value;
        }
    }
    return any_value;
}

const struct effect *find_freeing(const struct step *call, const struct place *place, uint32_t *argument)
{
    const struct place *allocation =
        call->kind == STEP_CALL ? place_allocation(call->graph->places, place) : NULL;
    for (uint32_t i = 0; allocation && i < call->argument_count; i++) {
        if (allocation_of(call->graph->places, call->arguments[i]) != allocation)
            continue;
        const struct effect *freeing = first_with(argument_effects(call, TOPIC_FREE, i), EFFECT_FREE);
        if (argument)
            *argument = i;
        if (freeing)
            return freeing;
    }
    return NULL;
}

/* To ask this of every call would have every callee's file read, so it is asked only where a result hangs on
 * it. */
enum verdict confirm(const struct path *path)
{
    for (; path->via; path = path->previous) {
        struct edge *edge = (struct edge *)path->via;
        struct step *step = edge->from;
        if (step->is_statement && !step->never_returns &&
            find_effect(step, TOPIC_NORETURN, EFFECT_NORETURN)) {
            step->never_returns = true;
            return WALK_AGAIN;
        }
        if (edge->is_examined)
            continue;
        edge->is_examined = true;
        edge->is_impossible = exceeds_bound(edge);
        if (edge->is_impossible)
            return WALK_AGAIN;
    }
    return END_WALK;
}
