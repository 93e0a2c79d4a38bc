#include "analysis/progress.h"

#include "analysis/runners.h"
#include "analysis/sharers.h"
#include "analysis/unit_search.h"
#include "analysis/uses.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "project/path_hints.h"
#include "shapes/coroutine.h"

/* As `n++`, `item = item->next` or `take(&buffer)`. */
static bool steps_on(const struct step *step, const struct place *place)
{
    if (step->kind == STEP_CALL)
        return (call_effects_on(step, place) & (EFFECT_READ | EFFECT_WRITE | EFFECT_USE)) ==
               (EFFECT_READ | EFFECT_WRITE);
    return step->kind == STEP_STORE && step->place == place &&
           formula_reads(formula_of(step->graph, step->value), place);
}

static bool is_load_of(const struct step *step, const struct place *place)
{
    return step->kind == STEP_LOAD && places_overlap(step->place, place);
}

/* Whether a function reads it that neither works for the coroutine nor keeps its own values there. */
static bool has_other_reader(const struct graph *graph, const struct place *place, bool *is_whole)
{
    g_auto(Sharers) sharers = sharers_of(graph, place);
    *is_whole = sharers.is_whole;
    FOR_EACH(const struct sharer *, sharer, sharers.list) {
        bool has_own_use = first_coroutine_of(sharer->graph->program, sharer->graph->function) ||
                           !find_in_graph(sharer->graph, is_load_of, sharer->place);
        if (!(has_own_use && find_in_graph(sharer->graph, is_store_to, sharer->place)) &&
            !is_helper_of(sharer->graph->function, graph->function))
            return true;
    }
    return false;
}

/* What a caller can see may be the result of one poll, such as the number of bytes that it wrote. */
static bool is_kept_from_callers(const struct graph *graph, const struct place *place)
{
    bool is_whole = false;
    if (place->indirections == 0)
        return !has_other_reader(graph, place, &is_whole) && is_whole;
    const struct record *record =
        place->kind == PLACE_MEMBER ? unit_record(graph->program->unit, place->parent->type->name) : NULL;
    if (!record || has_other_reader(graph, place, &is_whole) || !is_whole)
        return false;
    /* The callers of a library are not in its project. */
    g_autoptr(GPtrArray) calls = uses_of_function(graph->program, graph->function);
    return !is_header_path(record->span.source->path) || (calls && calls->len > 0);
}

static bool tells_of(const struct step *step, const struct place *place)
{
    bool is_result =
        step->kind == STEP_RETURN ||
        (step->kind == STEP_STORE && step->place && step->place != place && step->place->is_exact &&
         step->place->root->storage == STORAGE_PARAMETER && step->place->kind == PLACE_TARGET);
    struct formula formula = is_result ? formula_of(step->graph, step->value) : (struct formula){0};
    for (guint i = 0; is_result && i < formula.terms->len; i++) {
        const struct term *term = &g_array_index(formula.terms, struct term, i);
        if (term->place == place && term->sign != 0)
            return true;
    }
    return false;
}

static bool is_visible_count(const struct graph *graph, const struct place *place)
{
    bool is_whole = false;
    return place && !place->is_in_frame && place->is_exact &&
           (place->kind == PLACE_TARGET || find_in_graph(graph, tells_of, place) ||
            has_other_reader(graph, place, &is_whole));
}

/* A caller that can tell how far the loop has come may hand in only the rest at the next poll. */
static bool shows_progress(const struct start *start, const struct loop *loop)
{
    const struct graph *graph = start->step->graph;
    FOR_EACH(const struct step *, step, graph->steps) {
        if (!is_in_loop(step, loop))
            continue;
        if (step->place && advances(step, step->place) && is_visible_count(graph, step->place))
            return true;
        for (uint32_t i = 0; i < step->argument_count; i++) {
            const struct place *given = argument_target(step, i);
            const GPtrArray *effects =
                given && given->root == start->place->root ? argument_effects(step, TOPIC_ACCESS, i) : NULL;
            for (guint k = 0; effects && k < effects->len; k++) {
                const struct place *place = ((const struct effect *)effects->pdata[k])->place;
                if (place && steps_on(step, place) && is_visible_count(graph, place))
                    return true;
            }
        }
    }
    return is_visible_count(graph, start->place);
}

enum reading { NOT_READ, READ_AS_NUMBER, READ_IN_OTHER_WAY, STEPPED_BY_CALLEE };

/* What is sent in a wait's condition does not decide how long that takes. */
static bool is_only_passed_on(const struct term *term)
{
    const struct step *user =
        term->sign == 0 && term->step && term->step->kind == STEP_LOAD ? final_user(term->step) : NULL;
    return user && user->kind == STEP_CALL && user->wait;
}

static enum reading reading_by(const struct step *test, const struct place *place)
{
    enum reading reading = NOT_READ;
    struct formula formula = formula_of(test->graph, test->value);
    bool is_equality = is_comparison(test->value) && test->value->operation < OPERATION_LESS;
    FOR_EACH_TERM(term, formula) {
        bool is_given = term->step && term->step->kind == STEP_CALL && !term->is_in_callee;
        if (is_given && steps_on(term->step, place))
            return STEPPED_BY_CALLEE;
        if (is_given ? call_effects_on(term->step, place) & EFFECT_READ
                     : term->place == place && !is_only_passed_on(term))
            reading = term->sign != 0 || (is_equality && (test->value->operands[0]->place == place ||
                                                          test->value->operands[1]->place == place))
                          ? READ_AS_NUMBER
                          : READ_IN_OTHER_WAY;
        if (reading == READ_AS_NUMBER)
            break;
    }
    return reading;
}

/* To suspend once a poll's input or room is used up is the way to ask for more. */
static bool may_ask_for_more(const struct step *test)
{
    if (test->kind != STEP_BRANCH || !test->value)
        return false;
    FOR_EACH(const struct step *, step, test->graph->steps) {
        g_autoptr(GArray) starts = step->leads_to_dispatch ? starts_by(step) : NULL;
        for (guint i = 0; starts && i < starts->len; i++) {
            if (reading_by(test, g_array_index(starts, struct start, i).place) != NOT_READ)
                return true;
        }
    }
    return false;
}

struct lap {
    const struct place *place;
    const struct wait_test *wait;
    const struct step *update;
    bool may_be_used_up; /* the loop can go on although there is nothing left at the place */
};

static enum verdict find_lap_with_resume(struct path *path, void *data)
{
    const struct lap *lap = data;
    const struct step *step = path->step;
    if (path->via == lap->wait->going_on || !is_in_loop(step, lap->wait->loop) ||
        (is_seen_to_change_input(step, lap->place) && !steps_on(step, lap->place)))
        return END_PATH;
    if (lap->may_be_used_up && step != lap->wait->test && may_ask_for_more(step))
        return END_PATH;
    path->mark |= step == lap->wait->test;
    return step == lap->update && path->mark && path->has_resumed ? confirm(path) : WALK_ON;
}

/* A test may be that of a budget, which is meant to start afresh. */
static bool uses_value(const struct step *step, const struct place *place)
{
    const struct step *user = step->kind == STEP_LOAD && step->place == place ? step->user : NULL;
    bool is_stepped_past =
        step->kind == STEP_STORE && step->place == place && step->is_update && !step->is_statement;
    return user ? user->kind != STEP_BRANCH && user->place != place : is_stepped_past && place->type->target;
}

/* A count that serves as an index is no budget, unless each poll brings its own. */
static bool may_be_budget(const struct start *start, const struct wait_test *wait)
{
    if (!may_end_slice(wait))
        return false;
    FOR_EACH(const struct step *, step, wait->test->graph->steps) {
        if (is_in_loop(step, wait->loop) && uses_value(step, start->place) &&
            (start->place->type->target || step->user->kind != STEP_CALL))
            return is_handed_in(start);
    }
    return true;
}

/* To start over is harmless where the loop passes over the items that it has marked as done. */
static bool skips_finished_items(const struct place *cursor, const struct wait_test *wait)
{
    const GPtrArray *steps = wait->test->graph->steps;
    FOR_EACH(const struct step *, load, steps) {
        bool is_of_item = load->kind == STEP_LOAD && load->place && load->place != cursor &&
                          value_mentions(load->address, cursor->root) &&
                          (place_depends_on(load->place, cursor) || !load->place->is_exact);
        if (!is_of_item || load->wait || !load->user || load->user->kind != STEP_BRANCH ||
            load->user == wait->test || !is_in_loop(load, wait->loop))
            continue;
        FOR_EACH(const struct step *, step, steps) {
            if (is_in_loop(step, wait->loop) && (is_store_to(step, load->place) ||
                                                 (call_effects_on(step, load->place) & EFFECTS_THAT_REPLACE)))
                return true;
        }
    }
    return false;
}

bool loses_position(const struct start *start, const struct wait_test *wait)
{
    enum reading reading = wait->loop ? reading_by(wait->test, start->place) : NOT_READ;
    /* A callee that says when to suspend may do so because it has used all up. */
    if (reading == NOT_READ || (reading == STEPPED_BY_CALLEE && wait->suspends_every_time) ||
        may_be_budget(start, wait))
        return false;
    FOR_EACH(const struct step *, step, wait->test->graph->steps) {
        struct lap lap = {start->place, wait, step, reading != READ_AS_NUMBER};
        if (step->is_reachable && is_in_loop(step, wait->loop) && steps_on(step, start->place) &&
            walk_after(step, (struct walk){.visit = find_lap_with_resume, .data = &lap}))
            return is_same_in_each_poll(start) && !skips_finished_items(start->place, wait) &&
                   !(is_handed_in(start) && shows_progress(start, wait->loop));
    }
    return false;
}

struct lost_write {
    const struct place *place;
    const struct step *read;
};

/* A value that is read before the suspension has served its own poll. */
static enum verdict find_read_after_reset(struct path *path, void *data)
{
    struct lost_write *search = data;
    const struct step *step = path->step;
    bool is_updated = advances(step, search->place) || (step->user && advances(step->user, search->place));
    if (may_ask_for_more(step))
        return END_PATH;
    if (path->has_resumed && uses_value(step, search->place)) {
        search->read = step;
        return confirm(path);
    }
    bool is_touched = places_overlap(step->place, search->place) || call_effects_on(step, search->place);
    return is_touched && !is_updated && (step->kind != STEP_LOAD || !path->has_resumed) ? END_PATH : WALK_ON;
}

const struct step *find_lost_use(const struct start *start)
{
    struct graph *graph = start->step->graph;
    struct lost_write search = {start->place, NULL};
    if (search.place->type->is_volatile)
        return NULL;
    const GPtrArray *steps = steps_of_root(graph, search.place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->is_in_prologue && is_load_of(step, search.place))
            return NULL;
        if (!step->is_in_prologue && step->kind == STEP_STORE && step->place == search.place &&
            !is_constant(step->value, NULL) &&
            walk_after(step, (struct walk){.visit = find_read_after_reset, .data = &search}))
            return is_same_in_each_poll(start) && !is_handed_in(start) &&
                           is_kept_from_callers(graph, search.place)
                       ? search.read
                       : NULL;
    }
    return NULL;
}
