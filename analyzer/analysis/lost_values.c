#include "analysis/lost_values.h"

#include "analysis/forks.h"
#include "analysis/intent.h"
#include "analysis/liveness.h"
#include "analysis/optional_writes.h"
#include "analysis/waits.h"
#include "base/each.h"
#include "shapes/bookkeeping.h"

struct search {
    const struct coroutine *coroutine;
    const GPtrArray *forks;
    const struct cell *cell;
    const struct prologue *prologue;
    struct liveness *liveness;
    guint cell_number;
    guint budget;               /* how many more steps to follow after a resume before a short cut is tried */
    GHashTable *reporting_exit; /* may be NULL */
    GHashTable *written;        /* the steps that a write can come before */
    GPtrArray *fillers;         /* the callees out of sight that are the first to get the variable */
    bool is_pointed_to;         /* by a pointer that may also point elsewhere */
    const struct access *write;
    struct lost_value found;
};

/* In a coroutine with hundreds of lost values, following each to its read would take quadratic time. */
enum { STEPS_FOR_ALL_CELLS = 200000, FEWEST_STEPS = 32 };

enum {
    MARK_USED = 1 << 0,            /* the value has been read */
    MARK_IN_RESUMED_WAIT = 1 << 1, /* the path is still in the await at which it resumed */
    MARK_REFILLED =
        1 << 2, /* the array is being filled anew, so the value is no longer part of its content */
    MARK_FRESH_ELEMENT = 1 << 3, /* this poll has written the element that the cursor picks */
    MARK_MAYBE_WRITTEN = 1 << 4, /* a callee may have replaced the value */
    MARK_POINTED = 1 << 5, /* keeps apart the paths that choose this variable for a pointer, and another */
    MARK_SAVER = 1 << 6,   /* times the index of the last step that may have saved the value */
};

static bool same_callee(const struct step *a, const struct step *b)
{
    return a->kind == STEP_CALL && b->kind == STEP_CALL && g_strcmp0(a->name, b->name) == 0 &&
           same_value(a->value, b->value);
}

static enum verdict find_fillers(struct path *path, void *data)
{
    struct search *search = data;
    effect_set kinds = path->step->is_in_prologue ? 0 : cell_effects(search->cell, path->step);
    if (kinds & EFFECT_USE)
        g_ptr_array_add(search->fillers, (void *)path->step);
    return kinds & (EFFECT_WRITE | EFFECT_USE) ? END_PATH : WALK_ON;
}

/* Zero, -1 and the like stand in for a value until a call has filled it in. */
static bool is_placeholder(const struct step *write)
{
    int64_t number = 0;
    return is_blanking(write) &&
           (write->kind == STEP_CALL || !is_constant(write->value, &number) || number <= 0 ||
            number == UINT8_MAX || number == UINT16_MAX || number == UINT32_MAX);
}

/* A callee out of sight in a wait condition reads what the body has set up for it. */
static bool waits_on_value(struct search *search, const struct path *path)
{
    const struct step *call = path->step;
    const struct step *setter = search->write->site;
    const struct type *type = search->cell->place->root->type;
    if (!call->wait || (type->kind != TYPE_RECORD &&
                        ((path->mark & MARK_USED) || same_callee(call, setter) || is_placeholder(setter))))
        return false;
    /* A number that an earlier wait filled in is a result, and this wait has one too. */
    if (type->kind == TYPE_SCALAR && search->write->kinds == EFFECT_USE && setter->wait)
        return false;
    if (!search->fillers) {
        search->fillers = arena_list(call->graph->arena);
        walk_after(call->graph->entry, (struct walk){.visit = find_fillers, .data = search});
    }
    FOR_EACH(const struct step *, filler, search->fillers) {
        if (same_callee(filler, call))
            return false;
    }
    return true;
}

static bool calls_child_again(const struct path *path)
{
    return path->step->kind == STEP_CALL && (path->mark & MARK_IN_RESUMED_WAIT) && path->step->wait;
}

/* The load or the choice that gives an address its start. */
static const struct value *base_of(const struct value *pointer)
{
    while (pointer->kind != VALUE_LOAD && pointer->kind != VALUE_CHOICE && pointer->count > 0 &&
           pointer->operands[0])
        pointer = pointer->operands[0];
    return pointer;
}

/* A pointer that was set before the write counts only if the write went through it too. */
static bool points_to_cell(const struct search *search, const struct path *path, const struct value *pointer)
{
    const struct value *chosen = value_on_path(path, pointer);
    if (chosen && chosen->kind == VALUE_LOAD)
        return search->write->pointer && base_of(search->write->pointer)->place == chosen->place;
    return chosen && chosen->target && chosen->target->root == search->cell->place->root;
}

static bool is_in_loop_over_elements(const struct step *load, const struct step *write)
{
    const struct loop *loop = load->loop;
    if (!loop || loop->suspends || is_in_loop(write, loop))
        return false;
    for (uint32_t i = loop->head->index; i < loop->end->index; i++) {
        const struct step *step = load->graph->steps->pdata[i];
        if (step->is_update && step->place && step->place->depth == 0 &&
            value_mentions(load->address, step->place->root))
            return true;
    }
    return false;
}

/* A child that is polled again is given its arguments again, but may be past its last use of them. */
static bool is_argument_for_first_poll(const struct path *path)
{
    const struct step *load = path->step;
    return load->wait && (path->mark & MARK_IN_RESUMED_WAIT) && is_only_for_first_poll(load);
}

static bool needs_value(struct search *search, const struct path *path, const struct access *access)
{
    const struct step *step = access->step;
    if (access->pointer && !points_to_cell(search, path, base_of(access->pointer)))
        return false;
    bool reads_fresh_element = (path->mark & MARK_FRESH_ELEMENT) && step->kind == STEP_LOAD &&
                               !is_in_loop_over_elements(step, search->write->step);
    bool has_unknown_extent = !access->place->is_exact || access->place->type->is_union ||
                              (step->kind == STEP_LOAD && access->place->root->type->is_stand_in);
    if ((has_unknown_extent && (path->mark & MARK_REFILLED)) ||
        (!access->place->is_exact && reads_fresh_element))
        return false;
    if ((calls_child_again(path) && (access->kinds & EFFECT_RESUMES) && !(access->kinds & EFFECT_REREAD)) ||
        is_argument_for_first_poll(path))
        return false;
    /* Any method needs its object to have been constructed. */
    if (!(access->kinds & EFFECT_READ))
        return (access->kinds & EFFECT_USE) &&
               (waits_on_value(search, path) || (step->is_method && search->write->site->is_declaration &&
                                                 search->cell->place->root->type->is_class));
    bool only_updates_itself =
        step->user && step->user->kind == STEP_STORE && step->user->place == search->cell->place;
    return !search->reporting_exit ||
           !(g_hash_table_contains(search->reporting_exit, step) || only_updates_itself);
}

/*
 * `status = SDK_FAILED` in the prologue, and a suspension under a test of the status: without the constants'
 * values, the tests after the resume may not tell the two apart.
 */
static bool may_be_reset_to_like_status(const struct search *search, const struct path *path)
{
    const GPtrArray *writes = search->prologue->writes;
    const struct step *reset = writes->len == 1 ? writes->pdata[0] : NULL;
    if (!reset || reset->kind != STEP_STORE || !reset->value || !reset->value->place ||
        !reset->value->place->root->is_invalid || reset->value->place->depth > 0)
        return false;
    for (; path; path = path->previous) {
        if (path->step->kind == STEP_BRANCH && value_mentions(path->step->value, search->cell->place->root))
            return true;
    }
    return false;
}

static bool survives(const struct search *search, const struct path *path)
{
    int64_t initial = 0;
    if (initial_constant(search->prologue, &initial)) {
        /* A constant that the body chose was meant to be there, even if no test tells the difference. */
        int64_t stored = 0;
        bool is_status =
            search->write->site->kind != STEP_STORE || !is_constant(search->write->site->value, &stored);
        if (range_is_within(facts_range(&path->facts, search->cell->place), range_of(initial)) ||
            (is_status ? branches_alike(search->cell, path, initial)
                       : is_yield_flag(search->prologue, path->step, stored, initial)))
            return true;
    }
    return is_rebuilt(search->prologue, path) || may_be_reset_to_like_status(search, path);
}

/* Finds a load that follows with no write and no way round it, so that no condition on the way matters. */
static bool find_plain_read(struct search *search, const struct path *path)
{
    const GPtrArray *steps = path->step->graph->steps;
    const struct access *next = NULL;
    FOR_EACH(const struct access *, access, search->cell->accesses)
        next = next || access->step->index < path->step->index ? next : access;
    if (!next || next->step->kind != STEP_LOAD || search->reporting_exit || !next->place->is_exact ||
        next->pointer || (path->mark & (MARK_MAYBE_WRITTEN | MARK_REFILLED)))
        return false;
    for (uint32_t i = path->step->index; i < next->step->index; i++) {
        const struct step *step = steps->pdata[i];
        if (!step->is_reachable || step->point)
            continue;
        if (!step->edges || (step->is_statement && find_effect(step, TOPIC_NORETURN, EFFECT_NORETURN)))
            return false;
        FOR_EACH_EDGE(edge, step) {
            if (edge->to->index > next->step->index)
                return false;
        }
    }
    search->found.suspension = first_suspension(path);
    search->found.read = next;
    return true;
}

/* A result that says that nothing was written, and is ignored, matters only if the body has set a default. */
static bool may_leave_unwritten(const struct search *search, const struct access *call, struct path *path)
{
    const struct step *setter = search->write->site;
    path->mark |= MARK_MAYBE_WRITTEN;
    return range_is_any(call->unwritten_results) || suppose_unwritten(call, path) ||
           (call->step->is_statement && setter->kind == STEP_STORE && !is_placeholder(setter));
}

/* An absent type with a whole word beside a group of parts, as `all` and `bit.enable`, may be a union. */
static bool may_overlay(const struct place *written, const struct place *cell)
{
    return written && written->root == cell->root && written->is_in_frame && cell->root->type->is_stand_in &&
           MIN(written->depth, cell->depth) == 1 && written->depth != cell->depth;
}

/* An array is filled anew from when its cursor is set back, or another element is written after it has been
 * read. */
static bool starts_refill(const struct search *search, const struct path *path)
{
    const struct step *step = path->step;
    const struct place *array = place_aggregate(search->cell->place);
    if (step->kind == STEP_STORE && path->has_resumed && may_overlay(step->place, search->cell->place))
        return true;
    if (array == search->cell->place || cell_effects(search->cell, step))
        return false;
    if (step->kind == STEP_STORE && step->place && step->place == search->write->cursor)
        return is_constant(step->value, NULL);
    bool writes_array = step->kind == STEP_STORE ? place_is_part_of(step->place, array)
                                                 : call_effects_on(step, array) & EFFECTS_THAT_REPLACE;
    return writes_array && ((path->mark & MARK_USED) ||
                            (step->kind == STEP_STORE && is_placeholder(step) && path->has_resumed));
}

static void update_marks(const struct search *search, struct path *path)
{
    const struct step *step = path->step;
    if (step->kind == STEP_SUSPEND)
        path->mark = (path->mark % MARK_SAVER | MARK_IN_RESUMED_WAIT) & ~MARK_FRESH_ELEMENT;
    else if (step->kind == STEP_STORE && step->place == search->coroutine->state)
        path->mark &= ~MARK_IN_RESUMED_WAIT;
    if (search->is_pointed_to && step->kind == STEP_NOTHING && step->node->kind == NODE_CONDITIONAL &&
        path->via->kind != EDGE_PLAIN)
        path->mark = (path->mark & ~MARK_POINTED) | (path->via->kind == EDGE_TRUE ? MARK_POINTED : 0);
    else if (search->is_pointed_to && step->kind == STEP_STORE && step->place &&
             step->place->type->kind == TYPE_POINTER)
        path->mark =
            (path->mark & ~MARK_POINTED) | (points_to_cell(search, path, step->value) ? MARK_POINTED : 0);
    if (starts_refill(search, path))
        path->mark |= MARK_REFILLED;
    if (!path->has_resumed && may_save(search->prologue, step))
        path->mark = (path->mark % MARK_SAVER) + ((int64_t)step->index * MARK_SAVER);
}

static enum verdict follow_value(struct path *path, void *data);

/* From its first suspension on, the copy is like the original. */
static enum verdict follow_into_copy(struct path *path, void *data)
{
    answer_as_child(path);
    return path->step->kind == STEP_SUSPEND ? END_PATH : follow_value(path, data);
}

static bool is_read_by_copy(struct search *search, const struct path *path)
{
    FOR_EACH(const struct step *, fork, search->forks) {
        if (fork->index == path->step->index && !path->has_resumed)
            return !survives(search, path) &&
                   walk_after(
                       fork, (struct walk){.visit = follow_into_copy, .data = search, .facts = &path->facts});
    }
    return false;
}

static enum verdict follow_value(struct path *path, void *data)
{
    struct search *search = data;
    const struct step *step = path->step;
    const struct access *access = g_hash_table_lookup(search->cell->by_step, step);
    if (!is_live_before(search->liveness, search->cell_number, step) ||
        (step->is_in_prologue && step->kind == STEP_JUMP && is_prepared_for_jump(search->prologue, step)))
        return END_PATH;
    if (path->has_resumed && search->budget > 0 && --search->budget == 0 && find_plain_read(search, path))
        return END_WALK;
    if ((path->mark & MARK_MAYBE_WRITTEN) && step->kind == STEP_BRANCH &&
        may_ask_whether_written(search->cell, path))
        return END_PATH;
    update_marks(search, path);
    if (path->has_resumed && access && needs_value(search, path, access)) {
        search->found.suspension = first_suspension(path);
        search->found.read = access;
        return confirm(path);
    }
    if (!path->has_resumed && step->kind == STEP_SUSPEND && survives(search, path))
        return END_PATH;
    if (!access)
        return is_read_by_copy(search, path) ? END_WALK : WALK_ON;
    path->mark |= access->kinds & EFFECT_READ ? MARK_USED : 0;
    if (access->cursor)
        path->mark |= MARK_FRESH_ELEMENT;
    else if ((access->kinds & EFFECT_PARTLY) && !may_leave_unwritten(search, access, path))
        return END_PATH;
    /* A wait condition that only looks leaves the value for the next poll. */
    bool is_left_as_it_was =
        (access->kinds & EFFECT_PARTLY) || (access->kinds == EFFECT_USE && waits_on_value(search, path)) ||
        ((access->kinds & EFFECT_EARLY) && step == search->write->step && calls_child_again(path));
    return (access->kinds & EFFECTS_THAT_REPLACE) && !is_left_as_it_was ? END_PATH : WALK_ON;
}

static bool gives_value(const struct search *search, const struct access *write)
{
    /* A callee out of sight may merely read what the prologue has prepared. */
    bool writes =
        (write->kinds & EFFECT_WRITE) || ((write->kinds & EFFECT_USE) && search->prologue->is_blank);
    return writes && !write->step->is_in_prologue &&
           !is_bookkeeping(search->coroutine, search->cell->place->root, write->site);
}

static enum verdict find_read_of_nothing(struct path *path, void *data)
{
    struct search *search = data;
    const struct step *step = path->step;
    effect_set kinds = cell_effects(search->cell, step);
    /* That a parameter points to const does not show that it is read. */
    if (!(kinds & EFFECT_READ) || !path->has_resumed || search->is_pointed_to ||
        g_hash_table_contains(search->written, step) ||
        (step->kind != STEP_LOAD && ((kinds & EFFECT_RESUMES) || step->const_arguments)))
        return WALK_ON;
    search->found = (struct lost_value){.suspension = first_suspension(path),
                                        .read = g_hash_table_lookup(search->cell->by_step, step)};
    return confirm(path);
}

/* A read after a resume that no write can come before, on any path. */
static bool is_read_unwritten(struct search *search)
{
    const struct place *place = search->cell->place;
    const struct step *declaration = ((const struct access *)search->cell->accesses->pdata[0])->step;
    if (declaration->kind != STEP_DECLARE || place->depth > 0 || place->root->from_macro ||
        (place->type->kind != TYPE_SCALAR && place->type->kind != TYPE_POINTER))
        return false;
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    FOR_EACH(const struct access *, access, search->cell->accesses) {
        /* What has no declaration may be a macro that assigns it. */
        const struct step *user = access->step->user;
        if (user && user->name && !user->callee)
            return false;
        if (access->step != declaration && (access->kinds & EFFECTS_THAT_REPLACE))
            g_ptr_array_add(steps, (void *)access->step);
    }
    FOR_EACH(const struct step *, step, steps) {
        FOR_EACH_EDGE(edge, step) {
            if (g_hash_table_add(written, edge->to))
                g_ptr_array_add(steps, edge->to);
        }
    }
    search->written = written;
    return walk_after(declaration, (struct walk){.visit = find_read_of_nothing, .data = search});
}

/* A decoder saves its locals in one place on the way out, and then none of their many writes need be
 * followed. */
static bool may_be_lost(const struct search *search)
{
    FOR_EACH(const struct step *, suspension, search->coroutine->suspensions) {
        if (is_live_on_resume(search->liveness, search->cell_number, suspension) &&
            !is_saved_on_way_out(search->prologue, suspension))
            return true;
    }
    return search->forks->len > 0;
}

static bool search_cell(struct search *search)
{
    search->prologue = prologue_of(search->coroutine, search->cell);
    if (is_budget(search->prologue) || !may_be_lost(search))
        return false;
    FOR_EACH(const struct access *, access, search->cell->accesses)
        search->is_pointed_to |= access->pointer != NULL;
    g_autoptr(GHashTable) exit_steps = search->reporting_exit = reporting_exit(search->prologue);
    FOR_EACH(const struct access *, write, search->cell->accesses) {
        search->write = write;
        search->found =
            (struct lost_value){.write = write->site, .is_reset = search->prologue->writes->len > 0};
        if (gives_value(search, write) &&
            walk_after(write->step, (struct walk){.visit = follow_value,
                                                  .data = search,
                                                  .mark = write->cursor ? MARK_FRESH_ELEMENT : 0}))
            return true;
    }
    return is_read_unwritten(search);
}

/* Leaves out the variables that no callee could make live at a resume, so that none is asked about them. */
static GPtrArray *cells_to_search(const struct coroutine *coroutine, const GPtrArray *variables,
                                  bool has_forks)
{
    struct graph *graph = coroutine->graph;
    g_autoptr(GPtrArray) coarse = g_ptr_array_new();
    FOR_EACH(const struct variable *, variable, variables)
        g_ptr_array_add(coarse, coarse_cell_of(graph, variable));
    g_autoptr(Liveness) liveness = liveness_new(graph, coarse, NEEDED_BY_READS);
    GPtrArray *cells = g_ptr_array_new();
    FOR_EACH(const struct cell *, cell, coarse) {
        if (has_forks || is_live_on_resume(liveness, cell_at, NULL))
            g_ptr_array_extend(cells, cells_of(graph, cell->place), NULL, NULL);
    }
    return cells;
}

static GHashTable *find_lost_values(const struct coroutine *coroutine, enum storage storage)
{
    struct arena *arena = coroutine->graph->arena;
    const struct place *state = coroutine->state;
    g_autoptr(GPtrArray) variables = variables_of(coroutine->function);
    for (guint i = variables->len; i-- > 0;) {
        const struct variable *variable = variables->pdata[i];
        if (variable->storage != storage || (state && state->indirections == 0 && state->root == variable))
            g_ptr_array_remove_index_fast(variables, i);
    }
    GHashTable *values = arena_table(arena, NULL, NULL);
    const GPtrArray *forks = forks_of(coroutine);
    g_autoptr(GPtrArray) cells = cells_to_search(coroutine, variables, forks->len > 0);
    g_autoptr(Liveness) liveness = liveness_new(coroutine->graph, cells, NEEDED_BY_USES);
    FOR_EACH(const struct cell *, cell, cells) {
        struct search search = {.coroutine = coroutine,
                                .forks = forks,
                                .cell = cell,
                                .liveness = liveness,
                                .cell_number = cell_at,
                                .budget = MAX(STEPS_FOR_ALL_CELLS / cells->len, FEWEST_STEPS)};
        if ((forks->len == 0 && !is_live_on_resume(liveness, cell_at, NULL)) || !search_cell(&search))
            continue;
        struct lost_value *value = g_hash_table_lookup(values, cell->place->root);
        if (!value) {
            value = ARENA_NEW(arena, struct lost_value);
            *value = search.found;
            value->places = arena_list(arena);
            g_hash_table_insert(values, (void *)cell->place->root, value);
        }
        if (!g_ptr_array_find(value->places, place_aggregate(cell->place), NULL))
            g_ptr_array_add(value->places, (void *)place_aggregate(cell->place));
    }
    return values;
}

const struct lost_value *find_lost_value(const struct coroutine *coroutine, const struct variable *variable)
{
    if (coroutine->suspensions->len + coroutine->marks->len == 0 || !coroutine->graph)
        return NULL;
    GHashTable **values = &coroutine->lost_values[variable->storage];
    if (!*values)
        *values = find_lost_values(coroutine, variable->storage);
    return g_hash_table_lookup(*values, variable);
}

GHashTable *variables_live_at_points(struct program *program, const struct coroutine *coroutine)
{
    GHashTable *by_point = arena_table(program->arena, NULL, NULL);
    FOR_EACH(struct point *, point, coroutine->points)
        g_hash_table_insert(by_point, point, arena_list(program->arena));
    g_autoptr(GPtrArray) variables = variables_of(coroutine->function);
    if (!coroutine->graph)
        return by_point;
    g_autoptr(GPtrArray) cells = cells_to_search(coroutine, variables, false);
    g_autoptr(Liveness) liveness = liveness_new(coroutine->graph, cells, NEEDED_BY_READS);
    FOR_EACH(const struct cell *, cell, cells) {
        const struct variable *variable = cell->place->root;
        for (guint i = 0; !variable->from_macro && variable->storage != STORAGE_PARAMETER &&
                          i < coroutine->suspensions->len;
             i++) {
            const struct step *suspension = coroutine->suspensions->pdata[i];
            GPtrArray *live = g_hash_table_lookup(by_point, suspension->point);
            if ((live->len == 0 || live->pdata[live->len - 1] != variable) &&
                is_live_on_resume(liveness, cell_at, suspension))
                g_ptr_array_add(live, (void *)variable);
        }
    }
    return by_point;
}
