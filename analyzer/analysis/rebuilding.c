/*
 * Proves that a local is rebuilt. With `left = c->total - c->done` in the prologue, the claim at a suspension
 * is that `left - c->total + c->done` is zero. Going backwards, each store replaces its place in that sum by
 * the stored value. The claim holds if the terms cancel, at the latest where the poll began.
 *
 * Where the state is changed in a way that a sum cannot express, and the local has a part in it, that is
 * taken for its saving.
 */
#include "analysis/prologue.h"
#include "base/each.h"

enum { MOST_TERMS = 12, MOST_SUMS_AT_A_STEP = 4 };

/* What a place holds, the address of a place, or a value that is no sum. */
struct term {
    const struct place *place;
    bool is_address;
    const struct value *value;
    uint64_t factor;
};

struct sum {
    uint64_t constant; /* it wraps, as the program's own numbers may */
    uint32_t count;
    struct term terms[MOST_TERMS];
    bool is_lost;    /* it has grown too long, or depends on something unknown */
    bool is_changed; /* a write to the local has been passed */
};

enum progress { GOES_ON, PROVED, REFUTED };

struct proof {
    const struct prologue *prologue;
    struct graph *graph;
    const struct value *start; /* if set, the claim is that the local is as this poll's prologue left it */
    bool is_update;            /* the write from which the path starts changes the local by some amount */
};

static void add_term(struct sum *sum, struct term term)
{
    for (uint32_t i = 0; i < sum->count; i++) {
        struct term *known = &sum->terms[i];
        if (known->place != term.place || known->is_address != term.is_address ||
            !same_value(known->value, term.value))
            continue;
        known->factor += term.factor;
        if (known->factor == 0)
            *known = sum->terms[--sum->count];
        return;
    }
    sum->is_lost |= sum->count == MOST_TERMS;
    if (!sum->is_lost && term.factor != 0)
        sum->terms[sum->count++] = term;
}

static void add_value(struct sum *sum, const struct value *value, uint64_t factor)
{
    int64_t number = 0;
    bool is_binary = value && value->kind == VALUE_OPERATION && value->count == 2;
    if (!value) {
        sum->is_lost = true;
    } else if (value->kind == VALUE_CONSTANT) {
        sum->constant += factor * (uint64_t)value->number;
    } else if (value->place && value->place->is_exact) {
        add_term(sum, (struct term){.place = value->place, .factor = factor});
    } else if (value->kind == VALUE_ADDRESS && value->target && value->count == 2 &&
               place_is_indexed(value->target)) {
        add_value(sum, value->operands[0], factor);
        add_value(sum, value->operands[1], factor);
    } else if (value->kind == VALUE_ADDRESS && value->target && value->target->is_exact) {
        add_term(sum, (struct term){.place = value->target, .is_address = true, .factor = factor});
    } else if (is_binary && (value->operation == OPERATION_ADD || value->operation == OPERATION_SUBTRACT)) {
        add_value(sum, value->operands[0], factor);
        add_value(sum, value->operands[1], value->operation == OPERATION_ADD ? factor : 0 - factor);
    } else if (is_binary && value->operation == OPERATION_MULTIPLY &&
               is_constant(value->operands[1], &number)) {
        add_value(sum, value->operands[0], factor * (uint64_t)number);
    } else {
        add_term(sum, (struct term){.value = value, .factor = factor});
    }
}

/* Adds what a store leaves in `part` of its place. */
static void add_stored(struct sum *sum, const struct step *store, const struct place *part, uint64_t factor)
{
    const struct value *value = store->value;
    if (store->place == part)
        add_value(sum, value, factor);
    else if (value && value->place && place_is_part_of(part, store->place))
        add_term(sum, (struct term){
                          .place = place_transplant(store->graph->places, part, store->place, value->place),
                          .factor = factor});
    else if (!value || !is_blank_value(value) ||
             (value->kind != VALUE_AGGREGATE && value->kind != VALUE_LITERAL))
        add_term(sum,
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
        sum->constant += part.constant;
        sum->is_lost |= part.is_lost;
        for (uint32_t k = 0; k < part.count; k++)
            add_term(sum, part.terms[k]);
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

static bool is_taken_for_saving(const struct proof *proof, const struct step *step, const struct sum *sum)
{
    if (proof->start || !may_save(proof->prologue, step))
        return false;
    struct sum stored = {0};
    add_value(&stored, step->value, 1);
    bool is_exact = step->kind == STEP_STORE && step->place->is_exact && is_plain_sum(sum);
    if (!sum->is_changed && has_part_in(proof, step))
        return !is_exact || !is_plain_sum(&stored) || proof->prologue->uses_parameters;
    return proof->is_update && (step->kind == STEP_STORE ? step->is_update && !is_exact && sum->count > 0
                                                         : moves_term(step, sum));
}

static bool depends_on_step(const struct term *term, const struct step *step)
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
    return step->argument_count > 0 &&
           (call_effects_on(step, term->place) &
            (term->place->is_in_frame ? EFFECT_WRITE | EFFECT_USE : EFFECT_WRITE));
}

static enum progress step_back(const struct proof *proof, const struct step *step, struct sum *sum)
{
    if (is_taken_for_saving(proof, step, sum))
        return PROVED;
    struct sum old = *sum;
    sum->count = 0;
    sum->is_changed |= (cell_effects(proof->prologue->cell, step) & (EFFECT_WRITE | EFFECT_USE)) != 0;
    for (uint32_t i = 0; i < old.count; i++) {
        const struct term *term = &old.terms[i];
        struct range change = term->is_address || term->value ? any_value : change_by(step, term->place);
        sum->constant += range_is_exact(change) ? term->factor * (uint64_t)change.low : 0;
        if (range_is_exact(change) || !depends_on_step(term, step))
            add_term(sum, *term);
        else if (step->kind == STEP_STORE && !term->value && place_is_part_of(term->place, step->place) &&
                 step->place->is_exact)
            add_stored(sum, step, term->place, term->factor);
        else
            sum->is_lost = true;
    }
    return progress_of(sum);
}

/* Generated code guards each use of an optional buffer, as its prologue does, and all these guards agree. */
static bool contradicts_prologue(const struct proof *proof, const struct edge *edge)
{
    const struct place *tested =
        edge->kind == EDGE_FALSE && !edge->from->is_in_prologue ? edge->from->value->place : NULL;
    for (guint i = 0; tested && tested->type->kind == TYPE_POINTER && i < proof->graph->steps->len; i++) {
        const struct step *step = proof->graph->steps->pdata[i];
        if (!step->is_in_prologue)
            break;
        if (step->kind == STEP_BRANCH && step->value && step->value->place == tested)
            return true;
    }
    return false;
}

static bool sums_equal(const struct sum *a, const struct sum *b)
{
    struct sum difference = *a;
    difference.constant -= b->constant;
    for (uint32_t i = 0; i < b->count; i++)
        add_term(&difference, (struct term){b->terms[i].place, b->terms[i].is_address, b->terms[i].value,
                                            0 - b->terms[i].factor});
    return progress_of(&difference) == PROVED;
}

struct claim {
    const struct step *step; /* the sum is to be zero before it */
    struct sum sum;
    const struct claim *earlier; /* at the same step */
};

static enum progress add_claim(GPtrArray *claims, GHashTable *by_step, struct claim claim)
{
    unsigned count = 0;
    claim.earlier = g_hash_table_lookup(by_step, claim.step);
    for (const struct claim *known = claim.earlier; known; known = known->earlier, count++) {
        if (sums_equal(&known->sum, &claim.sum))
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
        add_term(sum, (struct term){.is_address = true, .value = proof->start, .factor = 1});
        add_term(sum, (struct term){.place = proof->prologue->cell->place, .factor = UINT64_MAX});
    }
    expand_locals(proof->graph, sum, UINT32_MAX);
}

/* Along every way by which the poll can have come to the step. */
static bool holds_before(const struct proof *proof, const struct step *start, const struct sum *sum)
{
    g_autoptr(GPtrArray) claims = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_step = g_hash_table_new(NULL, NULL);
    add_claim(claims, by_step, (struct claim){start, *sum, NULL});
    FOR_EACH(const struct claim *, claim, claims) {
        FOR_EACH_INCOMING(edge, claim->step) {
            struct claim next = {edge->from, claim->sum, NULL};
            enum progress progress = contradicts_prologue(proof, edge) ? PROVED : GOES_ON;
            if (progress == GOES_ON && (edge->kind == EDGE_RESUME || edge->from->is_in_prologue)) {
                close_claim(proof, &next.sum);
                progress = progress_of(&next.sum) == PROVED ? PROVED : REFUTED;
            }
            progress = progress == GOES_ON ? step_back(proof, edge->from, &next.sum) : progress;
            if ((progress == GOES_ON ? add_claim(claims, by_step, next) : progress) == REFUTED)
                return false;
        }
    }
    return true;
}

static bool holds_along(const struct proof *proof, const struct path *path, struct sum sum)
{
    for (; path->previous; path = path->previous) {
        enum progress progress =
            contradicts_prologue(proof, path->via) ? PROVED : step_back(proof, path->previous->step, &sum);
        if (progress != GOES_ON)
            return progress == PROVED;
    }
    return holds_before(proof, path->step, &sum);
}

static bool is_rebuilt_by(const struct proof *proof, const struct step *write, const struct path *path)
{
    const struct place *local = proof->prologue->cell->place;
    struct sum sum = {0};
    if (write->kind == STEP_STORE)
        add_stored(&sum, write, local, UINT64_MAX);
    else if (!is_blanking(write) && write->argument_count > 0)
        add_term(&sum, (struct term){local, false, write->arguments[0], UINT64_MAX});
    expand_locals(proof->graph, &sum, write->index);
    add_term(&sum, (struct term){.place = local, .factor = 1});
    g_autoptr(GPtrArray) way_out = steps_on_way_out(path->step);
    FOR_EACH(const struct step *, step, way_out) {
        struct sum saved = sum;
        enum progress progress = may_save(proof->prologue, step) ? step_back(proof, step, &saved) : REFUTED;
        if (progress == PROVED || (progress == GOES_ON && holds_along(proof, path, saved)))
            return true;
    }
    return holds_along(proof, path, sum);
}

bool is_rebuilt(const struct prologue *prologue, const struct path *path)
{
    const struct path *start = path;
    while (start->previous)
        start = start->previous;
    const struct step *write = start->step;
    struct proof proof = {prologue, write->graph, NULL,
                          write->kind == STEP_STORE &&
                              value_mentions(write->value, prologue->cell->place->root)};
    for (guint i = prologue->writes->len; i-- > 0;) {
        if (is_rebuilt_by(&proof, prologue->writes->pdata[i], path))
            return true;
    }
    /* `before = x; ...; x = before;` leaves no more behind than a poll that never wrote it. */
    const struct value start_value = {.kind = VALUE_UNKNOWN};
    proof.start = &start_value;
    struct sum sum = {.count = 2,
                      .terms = {{.place = prologue->cell->place, .factor = 1},
                                {.is_address = true, .value = proof.start, .factor = UINT64_MAX}}};
    return prologue->writes->len > 0 && holds_along(&proof, path, sum);
}
