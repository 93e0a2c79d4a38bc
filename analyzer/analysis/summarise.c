/* Works out one topic of a function's summary from its steps. */
#include "analysis/bounds.h"
#include "analysis/cancellation.h"
#include "analysis/cells.h"
#include "analysis/escape.h"
#include "analysis/flag_locks.h"
#include "analysis/formulas.h"
#include "analysis/futures.h"
#include "analysis/handlers.h"
#include "analysis/locks.h"
#include "analysis/optional_handlings.h"
#include "analysis/timer_events.h"
#include "base/each.h"

#include <string.h>

/* With more ways to return than this, a caller learns nothing from them. */
enum { MOST_OUTCOMES = 8 };

static void add(const struct summary_draft *draft, struct clause clause)
{
    summary_add(draft->graph->arena, draft->summary, clause);
}

static const struct witness *witness_at(const struct graph *graph, struct span span, const char *callee,
                                        const struct witness *next)
{
    span = span.source ? span : graph->function->span;
    if (!span.source)
        return next;
    struct witness *witness = ARENA_NEW(graph->arena, struct witness);
    *witness = (struct witness){span.source->path,
                                source_position(span.source, span.begin),
                                source_position(span.source, span.end),
                                graph->function->title,
                                callee,
                                next};
    return witness;
}

const struct witness *witness_of(const struct step *step, const struct witness *next)
{
    return witness_at(step->graph, step->span, step->kind == STEP_CALL ? callee_name(step) : "", next);
}

static struct clause exported(const struct effect *effect)
{
    struct clause clause = clause_of(effect->kinds, path_of_place(effect->step->graph, effect->place));
    clause.witness = witness_of(effect->step, effect->clause->witness);
    return clause;
}

static void read_context(struct summary_draft *draft)
{
    g_auto(GStrv) facts = g_strsplit(draft->question.context ? draft->question.context : "", " ", -1);
    for (char **fact = facts; *fact; fact++) {
        char *value = strchr(*fact, '=');
        *value++ = '\0';
        uint32_t parameter = (uint32_t)g_ascii_strtoull(*fact + 1, NULL, 10) - 1;
        if (parameter >= draft->graph->function->parameter_count)
            continue;
        const struct place *place = place_of_parameter(draft->graph->places, parameter);
        if (**fact == '$') {
            facts_set(&draft->on_entry, place, range_between(1, INT64_MAX));
            place = draft->on_entry.pinned = place_at_path(draft->graph, *fact);
        }
        facts_set(&draft->on_entry, place, range_of(g_ascii_strtoll(value, NULL, 10)));
    }
}

bool walk_from_entry(const struct summary_draft *draft, path_visitor *visit, void *data)
{
    bool follows_values = draft->on_entry.pinned || draft->question.topic == TOPIC_RETURN;
    return walk_after(draft->graph->entry, (struct walk){.visit = visit,
                                                         .data = data,
                                                         .facts = &draft->on_entry,
                                                         .outcome = follows_values ? call_outcome : NULL});
}

static enum verdict collect_effects(struct path *path, void *data)
{
    const struct summary_draft *draft = data;
    const struct step *step = path->step;
    g_autoptr(GPtrArray) found =
        draft->question.topic == TOPIC_CANCEL ? cancellations_at(path) : g_ptr_array_new();
    const struct effect *freeing =
        draft->question.topic == TOPIC_FREE ? find_freeing(step, draft->subject, NULL) : NULL;
    if (freeing)
        g_ptr_array_add(found, (void *)freeing);
    else if (draft->question.topic != TOPIC_CANCEL && draft->question.topic != TOPIC_FREE)
        g_ptr_array_extend(found, (GPtrArray *)effects_given(step, draft->question.topic, &path->facts), NULL,
                           NULL);
    FOR_EACH(struct effect *, effect, found) {
        bool is_new = true;
        FOR_EACH(const struct effect *, known, draft->effects)
            is_new &= known->step != step || known->place != effect->place || known->kinds != effect->kinds;
        if (is_new)
            g_ptr_array_add(draft->effects, effect);
    }
    return WALK_ON;
}

struct bypass {
    const struct summary_draft *draft;
    const struct effect *avoided; /* NULL to ask whether the function returns at all */
};

static enum verdict find_bypass(struct path *path, void *data)
{
    const struct bypass *bypass = data;
    const struct effect *avoided = bypass->avoided;
    for (guint i = 0; avoided && i < bypass->draft->effects->len; i++) {
        const struct effect *effect = bypass->draft->effects->pdata[i];
        if (effect->step == path->step && effect->kinds == avoided->kinds &&
            effect->place == avoided->place && (effect->clause->is_certain || effect == avoided))
            return END_PATH;
    }
    if (path->step != path->step->graph->exit)
        return WALK_ON;
    return avoided ? END_WALK : confirm(path);
}

/* A function that is given a null pointer may do nothing. */
static bool is_unavoidable(const struct summary_draft *draft, const struct effect *effect)
{
    struct summary_draft given = *draft;
    if (effect->place && effect->place->root->storage == STORAGE_PARAMETER)
        facts_set(&given.on_entry, place_of_variable(draft->graph->places, effect->place->root),
                  range_between(1, INT64_MAX));
    return !walk_from_entry(&given, find_bypass, &(struct bypass){draft, effect});
}

static bool is_certain(const struct summary_draft *draft, const struct effect *effect)
{
    return effect->clause->is_certain && is_unavoidable(draft, effect);
}

/* A node that is put on a list has its own link set. */
static bool sets_link(const struct summary_draft *draft)
{
    const GPtrArray *cells = cells_of(draft->graph, draft->subject);
    FOR_EACH(const struct cell *, cell, cells) {
        const struct type *type = cell->place->type;
        for (guint i = 0;
             type->kind == TYPE_POINTER && type->target->kind == TYPE_RECORD && i < cell->accesses->len;
             i++) {
            if (((const struct access *)cell->accesses->pdata[i])->kinds & EFFECT_WRITE)
                return true;
        }
    }
    return false;
}

/* A function that is handed the object and keeps nothing may be the one that takes it off its list. */
static bool may_unlink(const struct graph *graph)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if ((step->kind == STEP_CALL && step->is_statement) ||
            (step->kind == STEP_STORE && step->place && !step->place->is_in_frame &&
             step->place->type->kind == TYPE_POINTER))
            return true;
    }
    return false;
}

/* Without a subject, the question is whether the function waits until a transfer is done with its buffer. */
static void summarise_spins(const struct summary_draft *draft)
{
    FOR_EACH(const struct step *, step, draft->graph->steps) {
        if (!draft->coroutine && !draft->summary->kinds && step->is_reachable && spins(step))
            add(draft, clause_of(EFFECT_UNLINK, NULL));
    }
}

static void summarise_escapes(struct summary_draft *draft)
{
    if (!draft->subject) {
        summarise_spins(draft);
        return;
    }
    const GPtrArray *escapes = find_escapes(draft->graph, draft->subject->root, NULL);
    FOR_EACH(struct escape *, escape, escapes) {
        if (!outlasts_function(escape))
            continue;
        struct clause clause = clause_of(EFFECT_KEEP, path_of_place(draft->graph, draft->subject));
        bool is_returned = escape->step->kind == STEP_RETURN;
        clause.holder = is_returned ? "result" : path_of_place(draft->graph, escape->holder);
        clause.is_certain = escape->is_linked;
        if (!is_returned &&
            (escape->is_linked || !clause.holder || clause.holder[0] == '@' || sets_link(draft)))
            clause.kinds |= EFFECT_LINK;
        clause.witness = witness_of(escape->step, escape->witness);
        add(draft, clause);
    }
    if (!draft->summary->kinds && may_unlink(draft->graph))
        add(draft, clause_of(EFFECT_UNLINK, path_of_place(draft->graph, draft->subject)));
}

static void summarise_freeing(struct summary_draft *draft)
{
    static const struct transition until_return[] = {{ANY_STATE, is_returning, FAULT}, {0}};
    walk_from_entry(draft, collect_effects, draft);
    FOR_EACH(const struct effect *, effect, draft->effects) {
        g_autoptr(GArray) returns =
            run_protocol(until_return, (struct tracked){effect->step, NULL, effect}, 0, NULL);
        struct clause clause = exported(effect);
        clause.object = path_of_place(draft->graph, draft->subject);
        clause.result = result_at_faults(returns);
        clause.is_certain = is_certain(draft, effect);
        if (returns->len > 0 && (effect->clause->is_certain || !is_outcome_unclear(effect)))
            add(draft, clause);
    }
}

static bool is_result_returned(const struct step *call)
{
    return call->kind == STEP_CALL && call->user && call->user->kind == STEP_RETURN &&
           call->user->value->step == call;
}

static void summarise_locks(struct summary_draft *draft)
{
    walk_from_entry(draft, collect_effects, draft);
    FOR_EACH(const struct effect *, effect, draft->effects) {
        g_autoptr(GArray) held = effect->kinds & EFFECT_LOCK ? find_lock_held(effect, is_returning) : NULL;
        struct clause clause = exported(effect);
        clause.result = held ? result_at_faults(held) : any_value;
        if (effect->kinds & EFFECT_ACQUIRE) {
            clause.result = effect->clause->result;
            clause.kinds = is_result_returned(effect->step) ? clause.kinds : 0;
        }
        if (held ? held->len > 0 : releases_callers_lock(effect))
            add(draft, clause);
    }
}

/* A handler of fatal errors stops the program, and blinks an LED to say so. */
static bool waits_for_ever(const struct summary_draft *draft, const struct effect *effect)
{
    return (effect->kinds & EFFECT_BLOCK) && effect->step->loop &&
           !walk_after(effect->step,
                       (struct walk){.visit = find_bypass, .data = &(struct bypass){draft, NULL}});
}

/* For the topics in which whatever a callee may do, its caller may do. */
static void summarise_calls(struct summary_draft *draft)
{
    walk_from_entry(draft, collect_effects, draft);
    FOR_EACH(const struct effect *, effect, draft->effects) {
        struct clause clause = exported(effect);
        bool takes_semaphore = (effect->kinds & EFFECT_BLOCK) && effect->clause->object;
        if (takes_semaphore && (!clause.object || !is_blocking(effect)))
            continue;
        clause.object = takes_semaphore || (effect->kinds & EFFECT_LONGJMP) ? clause.object : NULL;
        clause.holder = effect->kinds & EFFECT_THROW ? effect->clause->holder : NULL;
        /* A caller that polls in a loop, or looks at the result, may see the coroutine to its end. */
        bool is_watched = effect->step->loop || (effect->step->user && !is_result_returned(effect->step));
        clause.kinds |= draft->question.topic == TOPIC_DRIVE && is_watched ? EFFECT_FINISH : 0;
        if (draft->question.topic == TOPIC_UNWIND ? !is_contained(effect) : !waits_for_ever(draft, effect))
            add(draft, clause);
    }
}

static void summarise_cancellations(struct summary_draft *draft)
{
    walk_from_entry(draft, collect_effects, draft);
    FOR_EACH(const struct effect *, effect, draft->effects) {
        struct clause clause = exported(effect);
        clause.is_certain = (effect->kinds & EFFECT_DROP) && is_certain(draft, effect);
        if (clause.object ||
            ((effect->kinds & EFFECT_DROP) && !(effect->place && effect->place->is_in_frame)))
            add(draft, clause);
    }
}

/*
 * A helper counts as the poll, run, spawn or drop that it always makes. If it may first make the future anew,
 * the clause also says `reset`; if it may do so afterwards, the clause is not certain.
 */
static void add_handling(const struct summary_draft *draft, const struct effect *handling,
                         struct clause clause)
{
    const struct step *own = handling->step;
    clause.kinds = handling_seen_by_caller(handling);
    clause.is_certain = handling->clause->is_certain;
    FOR_EACH(const struct step *, step, draft->graph->steps) {
        if (!clause.kinds || step == own || !step->is_reachable)
            continue;
        bool is_changed = handling_of(step, handling->place) || may_remake(step, handling->place);
        bool waits = find_effect(step, TOPIC_FUTURE, EFFECT_JOIN | EFFECT_RUN);
        if ((is_changed || waits) && step->index < own->index)
            clause.kinds |= EFFECT_RESET;
        else if (is_changed || (waits && (clause.kinds & EFFECT_SPAWN)))
            clause.is_certain = false;
    }
    bool tells_nothing = !clause.is_certain && (clause.kinds & (EFFECT_RESET | EFFECT_DROP));
    bool is_told = clause.kinds && !tells_nothing && is_unavoidable(draft, handling);
    if (is_told)
        add(draft, clause);
    /* There may be more to tell of single paths. */
    if (clause.kinds && (!is_told || !clause.is_certain || (clause.kinds & EFFECT_RESET)))
        add(draft, clause_of(EFFECT_DEPENDS, NULL));
}

static void summarise_futures(struct summary_draft *draft)
{
    if (draft->subject) {
        summarise_optional_handlings(draft);
        return;
    }
    walk_from_entry(draft, collect_effects, draft);
    FOR_EACH(const struct effect *, effect, draft->effects) {
        struct clause clause = exported(effect);
        clause.is_certain = true;
        if (effect->kinds & (EFFECT_JOIN | EFFECT_RUN))
            add(draft, clause_of(EFFECT_JOIN, NULL));
        add(draft, clause_of(effect->kinds & EFFECT_DEPENDS, NULL));
        if ((effect->kinds & EFFECT_AWAITS) && is_result_returned(effect->step) && is_certain(draft, effect))
            add(draft, clause);
        if ((effect->kinds & EFFECTS_THAT_HANDLE) && clause.object)
            add_handling(draft, effect, clause);
    }
}

static void summarise_noreturn(struct summary_draft *draft)
{
    struct clause clause = clause_of(EFFECT_NORETURN, NULL);
    clause.is_certain = true;
    if (!draft->graph->function->has_stand_ins &&
        !walk_from_entry(draft, find_bypass, &(struct bypass){draft, NULL}))
        add(draft, clause);
}

static struct range pending_statuses(const struct coroutine *coroutine)
{
    struct range statuses = any_value;
    FOR_EACH(const struct step *, suspension, coroutine->suspensions) {
        const struct step *departure = suspension->incoming->from;
        struct range own =
            facts_evaluate(&(struct facts){0}, departure->kind == STEP_RETURN ? departure->value : NULL);
        statuses = suspension_at == 0 ? own : range_hull(statuses, own);
    }
    return statuses;
}

/* A coroutine that never finishes is a handler, which its parent only feeds. */
static void summarise_suspensions(struct summary_draft *draft)
{
    const struct coroutine *coroutine = draft->coroutine;
    /* A function that returns a coroutine's status stands for that coroutine. */
    for (guint i = 0; !coroutine && i < draft->graph->steps->len; i++) {
        const struct step *step = draft->graph->steps->pdata[i];
        const struct effect *child =
            is_result_returned(step) ? find_effect(step, TOPIC_SUSPEND, EFFECT_SUSPEND) : NULL;
        struct clause clause = child ? exported(child) : clause_of(0, NULL);
        clause.witness = child ? child->clause->witness : NULL;
        clause.result = child ? child->clause->result : any_value;
        add(draft, clause);
    }
    if (!coroutine || coroutine->suspensions->len == 0)
        return;
    struct clause clause = clause_of(EFFECT_SUSPEND, path_of_place(draft->graph, coroutine->state));
    clause.kinds |= can_finish(coroutine) ? EFFECT_FINISH : 0;
    clause.result = pending_statuses(coroutine);
    clause.witness = witness_at(
        draft->graph, ((const struct step *)coroutine->suspensions->pdata[0])->point->span, "", NULL);
    add(draft, clause);
}

/* A struct that is set to zeros member by member counts as 0. */
static bool is_cleared_struct(const struct value *value)
{
    const struct place *local =
        value && value->step && (value->type->kind == TYPE_RECORD || value->type->is_stand_in) ? value->place
                                                                                               : NULL;
    if (!local || local->depth > 0 || local->root->storage != STORAGE_LOCAL)
        return false;
    const GPtrArray *steps = steps_of_root(value->step->graph, local->root);
    FOR_EACH(const struct step *, step, steps) {
        if (!step->place || (step->kind == STEP_STORE && !is_zeros(step->value)))
            return false;
    }
    return true;
}

static enum verdict collect_outcomes(struct path *path, void *data)
{
    struct summary_draft *draft = data;
    const struct graph *graph = draft->graph;
    /* Paths from different returns are kept apart until they reach the exit. */
    if (path->step->kind == STEP_RETURN)
        path->mark = path->step->index;
    if (path->step != graph->exit)
        return WALK_ON;
    struct clause clause = clause_of(EFFECT_RETURN, path_of_place(graph, path->facts.pinned));
    clause.value = clause.object ? facts_range(&path->facts, path->facts.pinned) : any_value;
    while (path->via && path->step->kind != STEP_RETURN)
        path = (struct path *)path->previous;
    const struct value *result = path->step->value;
    clause.result =
        is_zeros(result) || is_cleared_struct(result) ? range_of(0) : facts_evaluate(&path->facts, result);
    add(draft, clause);
    return draft->summary->clauses->len > MOST_OUTCOMES ? END_WALK : WALK_ON;
}

static void summarise_returns(struct summary_draft *draft)
{
    if (draft->subject) {
        if (returns_at_most(draft->graph, draft->subject->root))
            add(draft, clause_of(EFFECT_AT_MOST, draft->question.subject));
    } else if (walk_from_entry(draft, collect_outcomes, draft)) {
        draft->summary = summary_new(draft->graph->arena);
        add(draft, clause_of(EFFECT_RETURN, NULL));
    }
}

static void summarise_time(struct summary_draft *draft)
{
    if (!draft->coroutine)
        summarise_formulas(draft->graph, draft->summary);
}

struct summary *summarise(struct graph *graph, struct question question)
{
    static void (*const summarisers[TOPIC_COUNT])(struct summary_draft *) = {
        [TOPIC_ACCESS] = summarise_accesses,     [TOPIC_ESCAPE] = summarise_escapes,
        [TOPIC_FREE] = summarise_freeing,        [TOPIC_LOCK] = summarise_locks,
        [TOPIC_BLOCK] = summarise_calls,         [TOPIC_UNWIND] = summarise_calls,
        [TOPIC_HALT] = summarise_calls,          [TOPIC_NORETURN] = summarise_noreturn,
        [TOPIC_FUTURE] = summarise_futures,      [TOPIC_CANCEL] = summarise_cancellations,
        [TOPIC_SUSPEND] = summarise_suspensions, [TOPIC_DRIVE] = summarise_calls,
        [TOPIC_RETURN] = summarise_returns,      [TOPIC_TIME] = summarise_time,
        [TOPIC_ATTEMPT] = summarise_attempts,    [TOPIC_WAKE] = summarise_timer_events};
    g_autoptr(GPtrArray) effects = g_ptr_array_new();
    struct summary_draft draft = {
        .graph = graph, .question = question, .summary = summary_new(graph->arena), .effects = effects};
    draft.coroutine = first_coroutine_of(graph->program, graph->function);
    draft.coroutine = draft.coroutine && draft.coroutine->graph ? draft.coroutine : NULL;
    if (question.subject && question.subject[0] == '#') {
        summarise_copy(&draft);
        return draft.summary;
    }
    if (question.subject && question.subject[0] == '$')
        draft.subject =
            target_of_parameter(graph, (uint32_t)g_ascii_strtoull(question.subject + 1, NULL, 10) - 1);
    else if (question.subject)
        draft.subject = place_at_path(graph, question.subject);
    read_context(&draft);
    /* A coroutine answers for its own calls. */
    bool is_own_affair = question.topic == TOPIC_BLOCK || question.topic == TOPIC_UNWIND ||
                         question.topic == TOPIC_LOCK || question.topic == TOPIC_FUTURE;
    /* A poll function written by hand starts from the top, so otherwise it is like any function. */
    if (draft.coroutine && draft.coroutine->mechanism == MECHANISM_LEAF &&
        (!is_own_affair || question.topic == TOPIC_FUTURE))
        draft.coroutine = NULL;
    if (draft.coroutine && question.topic == TOPIC_DRIVE)
        add(&draft, clause_of(EFFECT_DRIVE, NULL));
    else if (question.subject && !draft.subject)
        add(&draft, clause_of(question.topic == TOPIC_ACCESS ? EFFECT_USE : 0, question.subject));
    else if (!draft.coroutine || !is_own_affair)
        summarisers[question.topic](&draft);
    return draft.summary;
}
