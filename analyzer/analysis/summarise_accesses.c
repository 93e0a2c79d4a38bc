/* Works out what a function reads and writes of its caller's memory. */
#include "analysis/collection.h"
#include "analysis/escape.h"
#include "analysis/liveness.h"
#include "analysis/optional_writes.h"
#include "analysis/summary_draft.h"
#include "base/each.h"

static enum verdict find_end_of_same_poll(struct path *path, void *data G_GNUC_UNUSED)
{
    if (path->step->kind == STEP_SUSPEND || path->step->wait)
        return END_PATH;
    return path->step == path->step->graph->exit ? END_WALK : WALK_ON;
}

static bool is_only_written_ahead_of_waits(const struct cell *cell)
{
    bool is_written = false;
    FOR_EACH(const struct access *, access, cell->accesses) {
        if (!(access->kinds & EFFECTS_THAT_REPLACE) || access->is_to_neighbour)
            continue;
        if (access->step->is_in_prologue || access->step->wait ||
            walk_after(access->step, (struct walk){.visit = find_end_of_same_poll}))
            return false;
        is_written = true;
    }
    return is_written;
}

static enum verdict find_write_in_later_poll(struct path *path, void *data)
{
    const struct access *write = data;
    const struct step *step = path->step;
    if (step->kind == STEP_STORE && step->place == write->cursor && is_constant(step->value, NULL))
        return END_PATH;
    return step == write->step && path->has_resumed ? END_WALK : WALK_ON;
}

/* As by `for (i = 0; i < n; i++) { wait; out[i] = next(); }`, whose last poll writes only the last element.
 */
static bool is_filled_over_polls(const struct cell *cell)
{
    FOR_EACH(struct access *, access, cell->accesses) {
        if (access->cursor &&
            walk_after(access->step, (struct walk){.visit = find_write_in_later_poll, .data = access}))
            return true;
    }
    return false;
}

/* What a coroutine, called again by its parent's resume, still does to each cell: place -> effects. */
static GHashTable *resumed_accesses(const struct summary_draft *draft)
{
    const struct coroutine *coroutine = draft->coroutine;
    GHashTable *accesses = g_hash_table_new(NULL, NULL);
    const GPtrArray *cells = cells_of(coroutine->graph, draft->subject);
    bool is_kept =
        draft->subject->parent && find_escapes(coroutine->graph, draft->subject->root, NULL)->len > 0;
    g_autoptr(Liveness) liveness = liveness_new(coroutine->graph, cells, NEEDED_BY_READS);
    FOR_EACH(const struct cell *, cell, cells) {
        bool is_reread = is_kept || places_overlap(cell->place, coroutine->state) ||
                         is_live_on_resume(liveness, cell_at, NULL);
        FOR_EACH(const struct access *, access, cell->accesses) {
            is_reread |= access->step->is_in_prologue && (access->kinds & EFFECT_READ);
            is_reread &= !(access->is_certain && !draft->subject->parent && access->step->leads_to_dispatch);
        }
        effect_set kinds =
            EFFECT_RESUMES | (is_reread ? EFFECT_REREAD : 0) |
            (is_only_written_ahead_of_waits(cell) || is_filled_over_polls(cell) ? EFFECT_EARLY : 0);
        g_hash_table_insert(accesses, (void *)cell->place, GUINT_TO_POINTER(kinds));
    }
    return accesses;
}

/* By how much the function changes a number, if all that it does to it is one `+=` of a constant. */
static struct range change_of(const struct cell *cell)
{
    const struct step *only = NULL;
    FOR_EACH(const struct access *, access, cell->accesses) {
        if (only && (access->kinds & EFFECTS_THAT_REPLACE))
            return any_value;
        only = access->kinds & EFFECTS_THAT_REPLACE ? access->step : only;
    }
    if (only && only->kind == STEP_CALL && !only->loop)
        return change_by(only, cell->place);
    int64_t amount = 0;
    if (!only || !only->is_update || only->loop || !is_constant(only->value->operands[1], &amount) ||
        amount == INT64_MIN ||
        (only->value->operation != OPERATION_ADD && only->value->operation != OPERATION_SUBTRACT))
        return any_value;
    return range_of(only->value->operation == OPERATION_ADD ? amount : -amount);
}

#define EFFECTS_IN_CONTEXT (EFFECT_READ | EFFECT_WRITE | EFFECT_PARTLY)

struct reach {
    const struct place *subject;
    GHashTable *kinds; /* a step that can run -> whether it may then read or write the subject */
};

static enum verdict collect_reach(struct path *path, void *data)
{
    const struct reach *reach = data;
    const struct step *step = path->step;
    effect_set kinds = 0;
    bool is_given_subject = false;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (!argument_target(step, i) || argument_target(step, i)->root != reach->subject->root)
            continue;
        is_given_subject = true;
        const GPtrArray *effects = argument_effects_given(step, TOPIC_ACCESS, i, &path->facts);
        FOR_EACH(const struct effect *, effect, effects)
            kinds |= effect->kinds & EFFECTS_IN_CONTEXT;
    }
    kinds = is_given_subject ? kinds : EFFECTS_IN_CONTEXT;
    kinds |= GPOINTER_TO_UINT(g_hash_table_lookup(reach->kinds, step));
    g_hash_table_insert(reach->kinds, (void *)step, GUINT_TO_POINTER(kinds));
    return WALK_ON;
}

/* Such as the reads of `transfer(buffer, size, direction)`, where the direction is inwards. */
static void remove_accesses_ruled_out(const struct summary_draft *draft, const GPtrArray *cells)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    walk_from_entry(draft, collect_reach, &(struct reach){draft->subject, reached});
    FOR_EACH(const struct cell *, cell, cells) {
        FOR_EACH(struct access *, access, cell->accesses) {
            void *kinds = NULL;
            if (g_hash_table_lookup_extended(reached, access->site, NULL, &kinds))
                access->kinds &=
                    GPOINTER_TO_UINT(kinds) | ~EFFECTS_IN_CONTEXT | (access->cursor ? EFFECT_PARTLY : 0);
            else
                access->kinds = 0;
        }
    }
}

/* Passes on a holder that all writes of the cell have. */
static void note_holder(const struct graph *graph, const struct cell *cell, struct clause *clause)
{
    const struct access *first = NULL;
    FOR_EACH(const struct access *, access, cell->accesses) {
        if (!(access->kinds & EFFECTS_THAT_REPLACE) ||
            (access->is_to_neighbour && (clause->kinds & EFFECT_USE)))
            continue;
        first = first ? first : access;
        if (access->holder != first->holder ||
            ((access->kinds & EFFECT_USE) && access->position.low != first->position.low))
            return;
    }
    clause->holder = first ? path_of_place(graph, first->holder) : NULL;
    clause->value = clause->holder && (clause->kinds & EFFECT_USE) ? first->position : clause->value;
}

void summarise_accesses(struct summary_draft *draft)
{
    struct graph *graph = draft->graph;
    guint provisional = provisional_answers(graph->program);
    const GPtrArray *cells = cells_of(graph, draft->subject);
    if (draft->question.context)
        remove_accesses_ruled_out(draft, cells);
    /* A recursive call writes nothing in the first round, which must not stick. */
    bool is_recursive = provisional_answers(graph->program) != provisional;
    g_autoptr(Liveness) read = liveness_new(graph, cells, NEEDED_BY_READS);
    g_autoptr(Liveness) kept = liveness_new(graph, cells, NEEDED_AT_THE_EXIT);
    g_autoptr(GHashTable) resumed = draft->coroutine ? resumed_accesses(draft) : NULL;
    FOR_EACH(const struct cell *, cell, cells) {
        /* A plain function that only hands the object to a coroutine resumes as that does. */
        effect_set shared = EFFECT_RESUMES | EFFECT_EARLY | EFFECT_FILL;
        struct clause clause = clause_of(0, path_of_place(graph, cell->place));
        FOR_EACH(const struct access *, access, cell->accesses) {
            clause.kinds |= access->is_to_neighbour
                                ? 0
                                : access->kinds & (EFFECTS_THAT_REPLACE | EFFECT_REREAD | EFFECT_MOVE);
            shared &= access->is_to_neighbour ? shared : access->kinds;
        }
        clause.kinds |= is_live_before(read, cell_at, graph->entry) ? EFFECT_READ : 0;
        clause.kinds |= resumed ? GPOINTER_TO_UINT(g_hash_table_lookup(resumed, cell->place)) : shared;
        clause.is_certain = (clause.kinds & EFFECT_WRITE) && !is_live_before(kept, cell_at, graph->entry);
        if (clause.kinds == EFFECT_WRITE && !clause.is_certain && !is_recursive &&
            cell->place->type->kind == TYPE_SCALAR && cell->place == draft->subject)
            note_optional_write(graph, draft->on_entry, cell, &clause);
        clause.value = clause.is_certain ? change_of(cell) : any_value;
        note_holder(graph, cell, &clause);
        /* Which extra argument is read and which written cannot be told. */
        if (clause.object && g_str_has_suffix(clause.object, "...") && (clause.kinds & EFFECT_READ) &&
            (clause.kinds & EFFECTS_THAT_REPLACE))
            clause.kinds = EFFECT_USE;
        if (clause.object && (clause.kinds & (EFFECT_READ | EFFECT_REREAD | EFFECTS_THAT_REPLACE)))
            summary_add(graph->arena, draft->summary, clause);
    }
}

static bool is_needed_by_later_polls(struct graph *graph, const struct variable *parameter)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    const struct cell *cell = coarse_cell_of(graph, parameter);
    g_ptr_array_add(cells, (void *)cell);
    g_autoptr(Liveness) liveness = liveness_new(graph, cells, NEEDED_BY_USES);
    return is_live_on_resume(liveness, 0, NULL) ||
           (cell->accesses->len > 0 &&
            ((const struct access *)cell->accesses->pdata[0])->step->is_in_prologue);
}

static bool is_handed_to_first_poll(struct graph *graph, const struct variable *parameter)
{
    const GPtrArray *steps = steps_of_root(graph, parameter);
    return steps->len == 1 && is_only_for_first_poll(steps->pdata[0]);
}

void summarise_copy(const struct summary_draft *draft)
{
    struct graph *graph = draft->graph;
    const struct place *parameter = place_of_parameter(
        graph->places, (uint32_t)g_ascii_strtoull(draft->question.subject + 1, NULL, 10) - 1);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    if (parameter)
        add_needed_parts(paths, parameter, graph->entry, NULL);
    FOR_EACH(const char *, path, paths)
        summary_add(graph->arena, draft->summary, clause_of(EFFECT_READ, path));
    if (parameter && draft->coroutine && draft->coroutine->mechanism != MECHANISM_LEAF) {
        bool is_reread = is_needed_by_later_polls(draft->coroutine->graph, parameter->root);
        summary_add(graph->arena, draft->summary,
                    clause_of(EFFECT_RESUMES | (is_reread ? EFFECT_REREAD : 0), NULL));
    } else if (parameter && is_handed_to_first_poll(graph, parameter->root)) {
        summary_add(graph->arena, draft->summary, clause_of(EFFECT_RESUMES, NULL));
    }
}
