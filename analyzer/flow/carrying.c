#include "flow/carrying.h"

#include "base/each.h"
#include "flow/awaited_child.h"
#include "flow/liveness.h"
#include "flow/restoring.h"
#include "flow/same_course.h"
#include "flow/walk.h"

struct search {
    struct program *program;
    const struct coroutine *coroutine;
    const struct cell *cell;
    const struct restoring *restoring;
    struct liveness *liveness;
    guint cell_number;
    guint patience;             /* how many more steps to follow after a resume */
    GHashTable *reporting_exit; /* shared exit code that hands the value to the caller, or NULL */
    GPtrArray *fillers;         /* the unseen callees that are the first to get the variable */
    struct carried_value found;
};

/* In a coroutine with hundreds of lost values, following each to its read would take quadratic time. */
enum { STEPS_FOR_ALL_CELLS = 200000, FEWEST_STEPS = 32 };

enum {
    MARK_USED = 1 << 0,            /* the value has been read */
    MARK_IN_RESUMED_WAIT = 1 << 1, /* the path is still in the await at which it resumed */
};

GPtrArray *declared_variables(struct program *program, const struct coroutine *coroutine)
{
    GPtrArray *variables = arena_list(program->arena);
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_DECLARE && node->variable->storage != STORAGE_GLOBAL)
            g_ptr_array_add(variables, node->variable);
    }
    return variables;
}

static bool same_callee(const struct node *a, const struct node *b)
{
    return a->kind == NODE_CALL && b->kind == NODE_CALL && g_strcmp0(a->name, b->name) == 0 &&
           same_expression(a->children[0], b->children[0]);
}

static enum verdict find_fillers(struct path *path, void *data)
{
    struct search *search = data;
    unsigned effects = cell_effects(search->cell, path->step);
    bool is_blank = path->step->is_in_prologue || path->step->kind == STEP_DECLARE;
    if ((effects & EFFECT_UNKNOWN) && !is_blank)
        g_ptr_array_add(search->fillers, (void *)path->step->node);
    return (effects & (EFFECT_WRITES | EFFECT_UNKNOWN)) && !is_blank ? END_PATH : WALK_ON;
}

static bool is_blanking(const struct step *write)
{
    int64_t value = 0;
    const struct node *stored = write->kind == STEP_CALL ? write->node : stored_value(write);
    return stored && is_blank_value(stored) && (!constant_value(stored, &value) || value == 0);
}

/* An unseen callee in a wait condition reads what the body has set up for it. */
static bool waits_on_value(struct search *search, const struct path *path)
{
    const struct node *call = path->step->node;
    const struct node *setter = search->found.write->node;
    const struct type *type = search->cell->place->root->type;
    bool was_used_up = (path->mark & MARK_USED) && type->kind != TYPE_RECORD;
    if (was_used_up || same_callee(call, setter) || !point_around(search->coroutine, call))
        return false;
    /* A buffer or a number is cleared to be filled. */
    if (type->kind != TYPE_RECORD && is_blanking(search->found.write->step))
        return false;
    /* A number that an earlier wait filled in is a result, and this wait has one too. */
    const struct access *write = search->found.write;
    if (type->kind == TYPE_SCALAR && write->effects == EFFECT_UNKNOWN &&
        point_around(search->coroutine, setter))
        return false;
    if (!search->fillers) {
        const struct graph *graph = search->coroutine->graph;
        search->fillers = arena_list(search->program->arena);
        walk_after((struct walk){graph, find_fillers, search, 0, NULL}, graph->entry);
    }
    FOR_EACH(const struct node *, filler, search->fillers) {
        if (same_callee(filler, call))
            return false;
    }
    return true;
}

static bool only_updates_itself(const struct access *read)
{
    const struct node *statement = statement_of(read->node);
    return statement->kind == NODE_ASSIGN && statement->children[0]->variable == read->place->root;
}

static bool calls_child_again(const struct search *search, const struct path *path)
{
    return path->step->kind == STEP_CALL && (path->mark & MARK_IN_RESUMED_WAIT) &&
           point_around(search->coroutine, path->step->node);
}

static bool needs_value(struct search *search, const struct path *path, const struct access *access)
{
    const struct coroutine *coroutine = search->coroutine;
    if (calls_child_again(search, path) &&
        is_taken_by_first_poll(search->program, coroutine->graph, access->node, search->cell->place))
        return false;
    if (!(access->effects & EFFECT_READS))
        return (access->effects & EFFECT_UNKNOWN) && waits_on_value(search, path);
    return !search->reporting_exit ||
           !(g_hash_table_contains(search->reporting_exit, access->step) || only_updates_itself(access));
}

static bool is_saved_on_the_way_out(const struct search *search, const struct step *suspension)
{
    const struct restoring *restoring = search->restoring;
    if (suspension->node->kind == NODE_RETURN || (restoring->loads->len == 0 && !restoring->uses_parameters))
        return false;
    g_autoptr(GHashTable) exit_steps = shared_exit_steps(suspension);
    GHashTableIter steps;
    g_hash_table_iter_init(&steps, exit_steps);
    for (void *step; g_hash_table_iter_next(&steps, &step, NULL);) {
        if (saves_value(restoring, step))
            return true;
    }
    return false;
}

static bool survives(const struct search *search, const struct path *path)
{
    const GPtrArray *values = search->restoring->values;
    int64_t initial = 0;
    if (values->len == 1 && constant_value(values->pdata[0], &initial)) {
        /* A constant that the body chose was meant to be there, even if no test tells the difference. */
        bool is_status = !constant_value(stored_value(search->found.write->step), &(int64_t){0});
        if (facts_show(&path->facts, search->cell->place, initial) ||
            (is_status && takes_same_course(search->coroutine->graph, search->cell, path, initial)))
            return true;
    }
    return is_saved_on_the_way_out(search, path->step);
}

/* Where the cell is only read and assigned, some path leads from a live step to the next read in the text. */
static bool find_plain_read(struct search *search, const struct path *path)
{
    const struct access *next = NULL;
    FOR_EACH(const struct access *, access, search->cell->accesses) {
        if (access->step->kind == STEP_CALL || search->reporting_exit)
            return false;
        if ((access->effects & EFFECT_READS) && (!next || next->step->index < path->step->index))
            next = access;
    }
    search->found.suspension = first_suspension(path);
    search->found.read = next;
    return next != NULL;
}

static enum verdict follow_value(struct path *path, void *data)
{
    struct search *search = data;
    const struct step *step = path->step;
    const struct access *access = g_hash_table_lookup(search->cell->by_step, step);
    if (!is_live_before(search->liveness, search->cell_number, step) ||
        (step->is_in_prologue && step->node->kind == NODE_GOTO &&
         is_prepared_for_jump(search->restoring, step)))
        return END_PATH;
    if (path->has_resumed && search->patience > 0 && --search->patience == 0 && find_plain_read(search, path))
        return END_WALK;
    if (step->kind == STEP_SUSPEND)
        path->mark |= MARK_IN_RESUMED_WAIT;
    else if (step->kind == STEP_WRITE && step->place == search->coroutine->state)
        path->mark &= ~MARK_IN_RESUMED_WAIT;
    if (path->has_resumed && access && needs_value(search, path, access)) {
        search->found.suspension = first_suspension(path);
        search->found.read = access;
        return END_WALK;
    }
    if (!path->has_resumed &&
        (step->kind == STEP_SUSPEND ? survives(search, path) : saves_value(search->restoring, step)))
        return END_PATH;
    if (!access)
        return WALK_ON;
    if (access->effects & EFFECT_READS)
        path->mark |= MARK_USED;
    /* A wait condition that only looks leaves the value for the next poll. */
    bool only_looks = access->effects == EFFECT_UNKNOWN && waits_on_value(search, path);
    bool is_left_as_it_was =
        only_looks || ((access->effects & EFFECT_EARLY) && step == search->found.write->step &&
                       calls_child_again(search, path));
    return (access->effects & EFFECTS_THAT_REPLACE) && !is_left_as_it_was ? END_PATH : WALK_ON;
}

/* Such as the flag by which a yield tells a resume from its first pass. */
static bool is_library_bookkeeping(const struct search *search, const struct access *write)
{
    const struct variable *variable = search->cell->place->root;
    const struct step *declaration = step_at(search->coroutine->graph, variable->declaration);
    if (!declaration || !declaration->is_in_prologue)
        return false;
    /* A macro that writes the whole function is the user's, and so are its variables. */
    const struct node *dispatch = search->coroutine->dispatch;
    if (variable->from_macro && !(dispatch && span_contains(dispatch->expansion, dispatch->span) &&
                                  same_expansion(dispatch, write->node)))
        return (write->node->flags & FLAG_FROM_MACRO) != 0;
    int64_t value = 0;
    if (!constant_value(stored_value(write->step), &value))
        return false;
    const struct node *next = write->step->edges ? write->step->edges->to->node : NULL;
    FOR_EACH(const struct point *, point, search->coroutine->points) {
        const struct node *test = point->is_by_hand && next ? node_next_sibling(point->label) : NULL;
        while (test && test->kind == NODE_EMPTY)
            test = node_next_sibling(test);
        if (test && test->kind == NODE_IF && node_mentions(test->children[0], variable) &&
            node_is_within(next, point->store))
            return true;
    }
    return false;
}

static bool gives_value(const struct search *search, const struct access *write)
{
    const struct restoring *restoring = search->restoring;
    /* An unseen callee may merely read what the prologue has prepared. */
    bool may_only_read = restoring->is_set && !restoring->is_blank;
    bool writes = (write->effects & EFFECT_WRITES) || ((write->effects & EFFECT_UNKNOWN) && !may_only_read);
    return writes && !write->step->is_in_prologue && !repeats_prologue(restoring, write->step) &&
           !moves_with_its_source(restoring, write->step) && !is_library_bookkeeping(search, write);
}

/* A status or a count that each poll starts afresh and reports as it leaves. */
static GHashTable *find_reporting_exit(const struct search *search)
{
    const struct coroutine *coroutine = search->coroutine;
    if (!search->restoring->is_set || coroutine->suspensions->len == 0)
        return NULL;
    g_autoptr(GHashTable) exit_steps = shared_exit_steps(coroutine->suspensions->pdata[0]);
    bool is_reported = false;
    FOR_EACH(const struct access *, access, search->cell->accesses) {
        if (!(access->effects & EFFECT_READS) || !g_hash_table_contains(exit_steps, access->step))
            continue;
        const struct node *statement = statement_of(access->node);
        const struct step *use = step_at(coroutine->graph, statement);
        bool is_copied = use && strip_casts(stored_value(use)) == access->node;
        if (is_copied && use->place && is_state_variable(coroutine, use->place->root))
            return NULL;
        is_reported = true;
    }
    return is_reported ? g_steal_pointer(&exit_steps) : NULL;
}

static bool is_written_by_body(const struct cell *cell)
{
    FOR_EACH(const struct access *, access, cell->accesses) {
        if ((access->effects & (EFFECT_WRITES | EFFECT_UNKNOWN)) && !access->step->is_in_prologue)
            return true;
    }
    return false;
}

static bool search_cell(struct search *search)
{
    search->restoring = restoring_of(search->program, search->coroutine, search->cell);
    if (is_rebuilt_by_design(search->restoring))
        return false;
    search->found.is_reset = search->restoring->is_set;
    g_autoptr(GHashTable) reporting_exit = find_reporting_exit(search);
    search->reporting_exit = reporting_exit;
    FOR_EACH(const struct access *, write, search->cell->accesses) {
        search->found.write = write;
        if (gives_value(search, write) &&
            walk_after((struct walk){search->coroutine->graph, follow_value, search, 0, NULL}, write->step))
            return true;
    }
    return false;
}

static void add_cells(struct program *program, const struct coroutine *coroutine,
                      const struct variable *variable, GPtrArray *cells)
{
    struct graph *graph = coroutine->graph;
    g_ptr_array_extend(cells, cells_of(program, graph, place_of_variable(graph->places, variable)), NULL,
                       NULL);
}

static void mark_early_writes(struct program *program, const struct coroutine *coroutine, struct cell *cell)
{
    FOR_EACH(struct access *, access, cell->accesses) {
        if (access->step->kind == STEP_CALL && (access->effects & EFFECT_WRITES) &&
            point_around(coroutine, access->node) &&
            is_filled_before_last_poll(program, coroutine->graph, access->node, cell->place))
            access->effects |= EFFECT_EARLY;
    }
}

static GPtrArray *written_cells(struct program *program, const struct coroutine *coroutine,
                                enum storage storage)
{
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    for (uint32_t i = 0; storage == STORAGE_PARAMETER && i < coroutine->function->parameter_count; i++)
        add_cells(program, coroutine, coroutine->function->parameters[i], cells);
    const GPtrArray *variables = declared_variables(program, coroutine);
    FOR_EACH(const struct variable *, variable, variables) {
        if (variable->storage == storage)
            add_cells(program, coroutine, variable, cells);
    }
    const struct place *state = coroutine->state;
    GPtrArray *written = g_ptr_array_new();
    FOR_EACH(struct cell *, cell, cells) {
        mark_early_writes(program, coroutine, cell);
        if (is_written_by_body(cell) &&
            !(state && state->indirections == 0 && state->root == cell->place->root))
            g_ptr_array_add(written, cell);
    }
    return written;
}

static GHashTable *find_carried_values(struct program *program, const struct coroutine *coroutine,
                                       enum storage storage)
{
    GHashTable *values = arena_table(program->arena, NULL, NULL);
    g_autoptr(GPtrArray) cells = written_cells(program, coroutine, storage);
    g_autoptr(Liveness) liveness = liveness_new(coroutine->graph, cells, EFFECT_READS | EFFECT_UNKNOWN);
    FOR_EACH(const struct cell *, cell, cells) {
        struct search search = {.program = program,
                                .coroutine = coroutine,
                                .cell = cell,
                                .liveness = liveness,
                                .cell_number = cell_at,
                                .patience = MAX(STEPS_FOR_ALL_CELLS / cells->len, FEWEST_STEPS)};
        if (!is_live_on_resume(liveness, cell_at, NULL) || !search_cell(&search))
            continue;
        struct carried_value *value = g_hash_table_lookup(values, cell->place->root);
        if (!value) {
            value = ARENA_NEW(program->arena, struct carried_value);
            *value = search.found;
            value->places = arena_list(program->arena);
            g_hash_table_insert(values, (void *)cell->place->root, value);
        }
        g_ptr_array_add(value->places, (void *)cell->place);
    }
    return values;
}

bool find_carried_value(struct program *program, const struct coroutine *coroutine,
                        const struct variable *variable, struct carried_value *found)
{
    if (coroutine->suspensions->len == 0)
        return false;
    GHashTable **values = &coroutine->carried_values[variable->storage];
    if (!*values)
        *values = find_carried_values(program, coroutine, variable->storage);
    const struct carried_value *value = g_hash_table_lookup(*values, variable);
    if (value)
        *found = *value;
    return value != NULL;
}

static void note_if_live(struct liveness *liveness, guint cell, const struct variable *variable,
                         const struct step *suspension, GHashTable *by_point)
{
    GPtrArray *live = g_hash_table_lookup(by_point, suspension->point);
    if ((live->len == 0 || live->pdata[live->len - 1] != variable) &&
        is_live_on_resume(liveness, cell, suspension))
        g_ptr_array_add(live, (void *)variable);
}

GHashTable *variables_live_at_points(struct program *program, const struct coroutine *coroutine)
{
    GHashTable *by_point = arena_table(program->arena, NULL, NULL);
    FOR_EACH(struct point *, point, coroutine->points)
        g_hash_table_insert(by_point, point, arena_list(program->arena));
    g_autoptr(GPtrArray) cells = g_ptr_array_new();
    const GPtrArray *variables = declared_variables(program, coroutine);
    FOR_EACH(const struct variable *, variable, variables) {
        if (!variable->from_macro && coroutine->graph)
            add_cells(program, coroutine, variable, cells);
    }
    g_autoptr(Liveness) liveness = liveness_new(coroutine->graph, cells, EFFECT_READS);
    FOR_EACH(const struct cell *, cell, cells) {
        for (guint i = 0; i < coroutine->suspensions->len && is_live_on_resume(liveness, cell_at, NULL); i++)
            note_if_live(liveness, cell_at, cell->place->root, coroutine->suspensions->pdata[i], by_point);
    }
    return by_point;
}
