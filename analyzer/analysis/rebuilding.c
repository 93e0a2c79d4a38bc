/*
 * Proves that a local is rebuilt. With `left = c->total - c->done` in the prologue, the claim at a suspension
 * is that `left - c->total + c->done` is zero. Going backwards, each store replaces its place in that sum by
 * the stored value. The claim holds if the terms cancel, at the latest where the poll began.
 *
 * Where the state is changed in a way that a sum cannot express, and the local has a part in it, that is
 * taken for its saving.
 */
#include "analysis/prologue.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "ir/sum.h"

enum { MOST_SUMS_AT_A_STEP = 4 };

/* That the sum is zero before the step. */
struct claim {
    const struct step *step;
    struct sum sum;
    bool is_changed;             /* a write to the local has been passed */
    const struct claim *earlier; /* at the same step */
};

enum progress { GOES_ON, PROVED, REFUTED };

struct proof {
    const struct prologue *prologue;
    struct graph *graph;
    const struct value *start; /* if set, the claim is that the local is as this poll's prologue left it */
    bool is_update;            /* the write from which the path starts changes the local by some amount */
};

/* Adds what a store leaves in `part` of its place. */
static void add_stored(struct sum *sum, const struct step *store, const struct place *part, uint64_t factor)
{
    const struct value *value = store->value;
    if (store->place == part)
        sum_add_value(sum, value, factor);
    else if (value && value->place && place_is_part_of(part, store->place))
        sum_add_term(sum, (struct term){.place = place_transplant(store->graph->places, part, store->place,
                                                                  value->place),
                                        .factor = factor});
    else if (!value || !is_blank_value(value) ||
             (value->kind != VALUE_AGGREGATE && value->kind != VALUE_LITERAL))
        sum_add_term(sum,
                     (struct term){.place = part, .value = value ? value : store->address, .factor = factor});
}

static const struct step *last_write_in_prologue(struct graph *graph, const struct place *place,
                                                 uint32_t before)
{
    const struct step *last = NULL;
    const GPtrArray *steps = steps_of_root(graph, place->root);
    for (guint i = 0; i < steps->len && ((const struct step *)steps->pdata[i])->index < before; i++) {
        const struct step *step = steps->pdata[i];
        last = step->leads_to_dispatch && step->kind == STEP_STORE && place_is_part_of(place, step->place)
                   ? step
                   : last;
    }
    return last;
}

/* Puts in place of each local what the prologue has given it before that step. */
static void expand_locals(struct graph *graph, struct sum *sum, uint32_t before)
{
    struct sum old = *sum;
    sum->count = 0;
    for (uint32_t i = 0; i < old.count; i++) {
        struct term term = old.terms[i];
        bool is_local = term.place && term.place->is_in_frame && !term.is_address && !term.value;
        const struct step *write = is_local ? last_write_in_prologue(graph, term.place, before) : NULL;
        struct sum part = {.count = !write, .terms = {term}};
        if (write) {
            add_stored(&part, write, term.place, term.factor);
            expand_locals(graph, &part, write->index);
        }
        sum_add(sum, &part, 1);
    }
}

static enum progress progress_of(const struct sum *sum)
{
    if (sum->is_lost || sum->count == 0)
        return !sum->is_lost && sum->constant == 0 ? PROVED : REFUTED;
    return GOES_ON;
}

static bool has_part_in(const struct proof *proof, const struct step *step)
{
    const struct variable *local = proof->prologue->cell->place->root;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (value_mentions(step->arguments[i], local) ||
            (argument_target(step, i) && argument_target(step, i)->root == local))
            return true;
    }
    return value_mentions(step->value, local);
}

static bool is_plain_sum(const struct sum *sum)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        if (sum->terms[i].value)
            return false;
    }
    return !sum->is_lost;
}

/* A callee out of sight that gets the whole state could be said to move anything: only `done` in `total -
 * done` counts. */
static bool moves_term(const struct step *call, const struct sum *sum)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        const struct term *term = &sum->terms[i];
        effect_set kinds = term->place && !term->place->is_in_frame ? call_effects_on(call, term->place) : 0;
        if (((kinds & EFFECT_WRITE) && !range_is_exact(change_by(call, term->place))) ||
            ((kinds & (EFFECT_USE | EFFECT_CLOBBER)) && (int64_t)term->factor > 0))
            return true;
    }
    return false;
}

static bool is_taken_for_saving(const struct proof *proof, const struct step *step, const struct claim *claim)
{
    const struct sum *sum = &claim->sum;
    if (proof->start || !may_save(proof->prologue, step))
        return false;
    struct sum stored = {0};
    sum_add_value(&stored, step->value, 1);
    bool is_exact = step->kind == STEP_STORE && step->place->is_exact && is_plain_sum(sum);
    if (!claim->is_changed && has_part_in(proof, step))
        return !is_exact || !is_plain_sum(&stored) || proof->prologue->uses_parameters;
    return proof->is_update && (step->kind == STEP_STORE ? step->is_update && !is_exact && sum->count > 0
                                                         : moves_term(step, sum));
}

static bool depends_on_step(const struct proof *proof, const struct term *term, const struct step *step)
{
    if (term->value && term->value->step == step && step->kind == STEP_CALL)
        return true;
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    if (step->kind == STEP_STORE && term->value && term->value->kind != VALUE_RESULT)
        add_loads(term->value, loads);
    FOR_EACH(const struct value *, load, loads) {
        if (places_overlap(load->place, step->place))
            return true;
    }
    if (!term->place || term->is_address || term->value)
        return false;
    if (step->kind == STEP_STORE || step->kind == STEP_DECLARE)
        return place_depends_on(term->place, step->place) || places_overlap(term->place, step->place);
    /* Only the cell knows what a lambda does to it. */
    if (term->place == proof->prologue->cell->place &&
        (cell_effects(proof->prologue->cell, step) & EFFECT_WRITE))
        return true;
    return step->argument_count > 0 &&
           (call_effects_on(step, term->place) &
            (term->place->is_in_frame ? EFFECT_WRITE | EFFECT_USE : EFFECT_WRITE));
}

static enum progress step_back(const struct proof *proof, const struct step *step, struct claim *claim)
{
    if (is_taken_for_saving(proof, step, claim))
        return PROVED;
    struct sum *sum = &claim->sum;
    claim->step = step;
    struct sum old = *sum;
    sum->count = 0;
    claim->is_changed |= (cell_effects(proof->prologue->cell, step) & (EFFECT_WRITE | EFFECT_USE)) != 0;
    for (uint32_t i = 0; i < old.count; i++) {
        const struct term *term = &old.terms[i];
        struct range change = term->is_address || term->value ? any_value : change_by(step, term->place);
        sum->constant += range_is_exact(change) ? term->factor * (uint64_t)change.low : 0;
        if (range_is_exact(change) || !depends_on_step(proof, term, step))
            sum_add_term(sum, *term);
        else if (step->kind == STEP_STORE && !term->value && place_is_part_of(term->place, step->place) &&
                 step->place->is_exact)
            add_stored(sum, step, term->place, term->factor);
        else
            sum->is_lost = true;
    }
    return progress_of(sum);
}

/* Whether working the value out would follow the pointer. */
static bool follows(const struct value *value, const struct place *pointer)
{
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    add_loads(value, loads);
    FOR_EACH(const struct value *, load, loads) {
        if (load->place->indirections > pointer->indirections && place_depends_on(load->place, pointer))
            return true;
    }
    return false;
}

/* Adds the local pointer that the step's value for `local` is a move from. False if it may be another. */
static bool add_origin(const struct step *step, const struct place *local, GPtrArray *locals)
{
    if (step->kind != STEP_STORE)
        return call_effects_on(step, local) & EFFECT_READ;
    const struct value *origin = step->value;
    while (origin && (origin->operation == OPERATION_ADD || origin->operation == OPERATION_SUBTRACT))
        origin = origin->operands[0];
    if (!origin || !origin->place || !origin->place->is_in_frame ||
        origin->place->root->storage != STORAGE_LOCAL)
        return is_zeros(origin);
    if (!g_ptr_array_find(locals, origin->place, NULL))
        g_ptr_array_add(locals, (void *)origin->place);
    return true;
}

/*
 * After `p = NULL; if (buffer) p = buffer->data;`, a poll with no buffer keeps p null throughout, as the next
 * one will: a null pointer cannot be moved, and the other stores would follow `buffer`.
 */
static bool stays_null_on(const struct proof *proof, const struct edge *edge)
{
    const struct place *cell = proof->prologue->cell->place;
    const struct place *guard = edge->kind == EDGE_FALSE ? edge->from->value->place : NULL;
    bool is_source = false;
    FOR_EACH(const struct place *, source, proof->prologue->sources)
        is_source |= source != guard && place_depends_on(source, guard);
    if (!guard || !is_source || guard->type->kind != TYPE_POINTER || cell->type->kind != TYPE_POINTER)
        return false;
    g_autoptr(GPtrArray) locals = g_ptr_array_new();
    g_ptr_array_add(locals, (void *)cell);
    FOR_EACH(const struct place *, local, locals) {
        const GPtrArray *steps = steps_of_root(proof->graph, local->root);
        FOR_EACH(const struct step *, step, steps) {
            if (may_change(step, local) && !follows(step->value, guard) && !add_origin(step, local, locals))
                return false;
        }
    }
    return true;
}

static enum progress add_claim(GPtrArray *claims, GHashTable *by_step, struct claim claim)
{
    unsigned count = 0;
    claim.earlier = g_hash_table_lookup(by_step, claim.step);
    for (const struct claim *known = claim.earlier; known; known = known->earlier, count++) {
        if (known->sum.constant == claim.sum.constant && sums_cancel(&known->sum, &claim.sum, UINT64_MAX))
            return PROVED;
    }
    g_ptr_array_add(claims, g_memdup2(&claim, sizeof claim));
    g_hash_table_insert(by_step, (void *)claim.step, claims->pdata[claims->len - 1]);
    return count < MOST_SUMS_AT_A_STEP ? GOES_ON : REFUTED;
}

/* Where the poll begins, each local is what the prologue gives it. */
static void close_claim(const struct proof *proof, struct sum *sum)
{
    if (proof->start) {
        sum_add_term(sum, (struct term){.is_address = true, .value = proof->start, .factor = 1});
        sum_add_term(sum, (struct term){.place = proof->prologue->cell->place, .factor = UINT64_MAX});
    }
    expand_locals(proof->graph, sum, UINT32_MAX);
}

/* Along every way by which the poll can have come to the step. */
static bool holds_before(const struct proof *proof, const struct claim *start)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_step = g_hash_table_new(NULL, NULL);
    add_claim(claims, by_step, *start);
    FOR_EACH(const struct claim *, claim, claims) {
        FOR_EACH_INCOMING(edge, claim->step) {
            struct claim next = *claim;
            enum progress progress = stays_null_on(proof, edge) ? PROVED : GOES_ON;
            if (progress == GOES_ON && (edge->kind == EDGE_RESUME || edge->from->is_in_prologue)) {
                close_claim(proof, &next.sum);
                progress = progress_of(&next.sum) == PROVED ? PROVED : REFUTED;
            }
            progress = progress == GOES_ON ? step_back(proof, edge->from, &next) : progress;
            if ((progress == GOES_ON ? add_claim(claims, by_step, next) : progress) == REFUTED)
                return false;
        }
    }
    return true;
}

static bool holds_along(const struct proof *proof, const struct path *path, struct claim claim)
{
    claim.step = path->step;
    for (; path->previous; path = path->previous) {
        enum progress progress =
            stays_null_on(proof, path->via) ? PROVED : step_back(proof, path->previous->step, &claim);
        if (progress != GOES_ON)
            return progress == PROVED;
    }
    return holds_before(proof, &claim);
}

/* With a NULL path, only the way out of the suspension counts. */
static bool is_rebuilt_by(const struct proof *proof, const struct step *write, const struct step *suspension,
                          const struct path *path)
{
    const struct place *local = proof->prologue->cell->place;
    struct sum sum = {0};
    if (write->kind == STEP_STORE)
        add_stored(&sum, write, local, UINT64_MAX);
    else if (!is_blanking(write) && write->argument_count > 0)
        sum_add_term(&sum, (struct term){local, false, write->arguments[0], UINT64_MAX});
    expand_locals(proof->graph, &sum, write->index);
    sum_add_term(&sum, (struct term){.place = local, .factor = 1});
    /* A fork copies the state as it is. */
    g_autoptr(GPtrArray) way_out =
        suspension->kind == STEP_SUSPEND ? steps_on_way_out(suspension) : g_ptr_array_new();
    FOR_EACH(const struct step *, step, way_out) {
        struct claim saved = {.sum = sum};
        enum progress progress = may_save(proof->prologue, step) ? step_back(proof, step, &saved) : REFUTED;
        if (progress == PROVED || (progress == GOES_ON && path && holds_along(proof, path, saved)))
            return true;
    }
    return path && holds_along(proof, path, (struct claim){.sum = sum});
}

bool is_saved_on_way_out(const struct prologue *prologue, const struct step *suspension)
{
    const struct proof proof = {prologue, suspension->graph, NULL, false};
    FOR_EACH(const struct step *, write, prologue->writes) {
        if (is_rebuilt_by(&proof, write, suspension, NULL))
            return true;
    }
    return false;
}

static bool gives_zeros(const struct step *store)
{
    if (!store->value || store->value->kind != VALUE_RESULT)
        return is_zeros(store->value);
    const struct summary *summary =
        callee_summary(store->value->step, (struct question){.topic = TOPIC_RETURN});
    for (guint i = 0; summary && i < summary->clauses->len; i++) {
        if (!range_is_within(((const struct clause *)summary->clauses->pdata[i])->result, range_of(0)))
            return false;
    }
    return summary && (summary->kinds & EFFECT_RETURN);
}

/* `view.used = next - view.data` can only be 0 while `view.data` is null. */
static bool stays_zero(const struct prologue *prologue, const struct access *write)
{
    const struct step *start = prologue->writes->len == 1 ? prologue->writes->pdata[0] : NULL;
    const struct place *base = write->kinds & EFFECT_USE ? NULL : write->holder;
    if (!start || !base || !place_is_part_of(base, start->place) || !gives_zeros(start))
        return false;
    const GPtrArray *steps = steps_of_root(start->graph, base->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step != start && may_change(step, base))
            return false;
    }
    return true;
}

bool is_rebuilt(const struct prologue *prologue, const struct path *path)
{
    const struct path *start = path;
    while (start->previous)
        start = start->previous;
    const struct step *write = start->step;
    if (stays_zero(prologue, g_hash_table_lookup(prologue->cell->by_step, write)))
        return true;
    struct proof proof = {prologue, write->graph, NULL,
                          write->kind == STEP_STORE &&
                              value_mentions(write->value, prologue->cell->place->root)};
    for (guint i = prologue->writes->len; i-- > 0;) {
        if (is_rebuilt_by(&proof, prologue->writes->pdata[i], path->step, path))
            return true;
    }
    /* `before = x; ...; x = before;` leaves no more behind than a poll that never wrote it. */
    const struct value start_value = {.kind = VALUE_UNKNOWN};
    proof.start = &start_value;
    struct sum sum = {.count = 2,
                      .terms = {{.place = prologue->cell->place, .factor = 1},
                                {.is_address = true, .value = proof.start, .factor = UINT64_MAX}}};
    return prologue->writes->len > 0 && holds_along(&proof, path, (struct claim){.sum = sum});
}
