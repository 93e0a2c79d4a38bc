#include "flow/summary.h"

#include "base/each.h"
#include "flow/access.h"
#include "flow/letting_go.h"
#include "flow/liveness.h"
#include "flow/walk.h"

enum { LONGEST_CHAIN = 40, LONGEST_LIBRARY_CHAIN = 4 };

static void summarise_accesses(struct program *program, struct graph *graph, const struct place *object,
                               struct summary *summary)
{
    const GPtrArray *cells = cells_of(program, graph, object);
    g_autoptr(Liveness) liveness = liveness_new(graph, cells, EFFECT_READS);
    FOR_EACH(const struct cell *, cell, cells) {
        struct access *whole = ARENA_NEW(program->arena, struct access);
        whole->place = cell->place;
        FOR_EACH(const struct access *, access, cell->accesses)
            whole->effects |= access->effects & EFFECTS_THAT_REPLACE;
        if (is_live_before(liveness, cell_at, graph->entry))
            whole->effects |= EFFECT_READS;
        g_ptr_array_add(summary->accesses, whole);
    }
}

struct release {
    struct program *program;
    const struct graph *graph;
    const struct place *object;
};

static bool step_frees(const struct release *release, const struct step *step)
{
    for (uint32_t i = 0; step->kind == STEP_CALL && i < call_argument_count(step->node); i++) {
        if (place_pointed_to(release->graph->places, call_argument(step->node, i)) == release->object &&
            frees_argument(release->program, step->node, i))
            return true;
    }
    return false;
}

static enum verdict find_exit_without_freeing(struct path *path, void *data)
{
    const struct release *release = data;
    if (step_frees(release, path->step))
        return END_PATH;
    return path->step == release->graph->exit ? END_WALK : WALK_ON;
}

/* A function that frees only sometimes, as one that counts references does, gets the benefit of the doubt. */
static bool frees_object(struct program *program, const struct graph *graph, const struct place *object)
{
    struct release release = {program, graph, object};
    bool ever_frees = false;
    FOR_EACH(const struct step *, step, graph->steps)
        ever_frees |= step_frees(&release, step);
    struct facts not_null = {0};
    facts_set(&not_null, object->parent, 1);
    return ever_frees &&
           !walk_after((struct walk){graph, find_exit_without_freeing, &release, 0, &not_null}, graph->entry);
}

static void fill_summary(struct program *program, struct function *function, uint32_t index,
                         struct summary *summary)
{
    struct graph *graph = graph_of(program, function);
    const struct variable *parameter = function->parameters[index];
    const struct place *object = target_of_parameter(graph, index);
    summarise_accesses(program, graph, object, summary);
    summary->keepings = lasting_keepings(program, graph, parameter);
    summary->frees = frees_object(program, graph, object);
}

/* In a cycle of calls, a summary that is still open counts as empty. What rests on it is made again later. */
static const struct summary *summary_of(struct program *program, struct function *function, uint32_t index)
{
    struct summary **slot = &study_of(program, function)->summaries[index];
    GPtrArray *open = program->in_progress;
    struct summary *caller = open->len > 0 ? open->pdata[open->len - 1] : NULL;
    struct summary *summary = *slot;
    bool is_stale = summary && !summary->is_open && summary->rests_on != G_MAXUINT && !caller;
    if (!summary || is_stale) {
        summary = *slot = ARENA_NEW(program->arena, struct summary);
        *summary =
            (struct summary){arena_list(program->arena), arena_list(program->arena), false, true, open->len};
        g_ptr_array_add(open, summary);
        fill_summary(program, function, index, summary);
        g_ptr_array_set_size(open, (int)open->len - 1);
        summary->is_open = false;
        if (summary->rests_on >= open->len)
            summary->rests_on = G_MAXUINT;
    }
    if (caller)
        caller->rests_on = MIN(caller->rests_on, summary->rests_on);
    return summary;
}

const struct summary *argument_summary(struct program *program, const struct node *call, uint32_t argument)
{
    bool is_library =
        call->function && !call->function->is_checked && program->unit->language == LANGUAGE_CXX;
    if (program->in_progress->len >= (is_library ? LONGEST_LIBRARY_CHAIN : LONGEST_CHAIN))
        return NULL;
    struct function *function = visible_callee(call);
    return function && argument < function->parameter_count ? summary_of(program, function, argument) : NULL;
}

bool frees_argument(struct program *program, const struct node *call, uint32_t argument)
{
    /* The memory comes last in free(p) and pool_free(pool, p), and first in free_at(p, file, line). */
    if (call_means(program->names, MEANS_FREEING, call)) {
        const struct node *next = call_argument(call, argument + 1);
        return !next || next->type->kind != TYPE_POINTER;
    }
    const struct summary *summary = argument_summary(program, call, argument);
    return summary && summary->frees;
}
