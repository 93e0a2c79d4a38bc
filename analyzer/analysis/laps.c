#include "analysis/laps.h"

#include "analysis/formulas.h"
#include "analysis/waits.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "shapes/coroutine.h"

struct search {
    const struct step *head;
    const struct step *last_test;
};

/* Any plain function may be an interrupt handler or another thread, and so may code in another file. */
static bool is_left_to_coroutines(const struct graph *graph, const struct variable *global)
{
    g_autoptr(GArray) mentions = mentions_in_unit(graph->program, place_of_variable(graph->places, global));
    bool is_written = false;
    for (guint i = 0; i < mentions->len; i++) {
        const struct mention *mention = &g_array_index(mentions, struct mention, i);
        if (mention->is_lent ||
            (mention->assignment && !first_coroutine_of(graph->program, mention->function)))
            return false;
        is_written |= mention->assignment != NULL;
    }
    return is_written;
}

static bool is_still_within_poll(const struct term *term)
{
    const struct place *place = term->kind == TERM_PLACE ? term->place : NULL;
    if (!place || !term->step || term->is_volatile || place->root->is_invalid ||
        place_is_in_stand_in(place) || (term->type->kind != TYPE_SCALAR && term->type->kind != TYPE_POINTER))
        return false;
    return place->root->storage != STORAGE_GLOBAL ||
           (place->indirections == 0 && is_left_to_coroutines(term->step->graph, place->root));
}

static bool may_alias(const struct place *a, const struct place *b)
{
    if (places_overlap(a, b))
        return true;
    if (a->indirections == 0 && b->indirections == 0)
        return false;
    if (a->kind == PLACE_MEMBER && b->kind == PLACE_MEMBER)
        return g_str_equal(a->name, b->name);
    return (a->indirections > 0 && a->kind != PLACE_MEMBER) ||
           (b->indirections > 0 && b->kind != PLACE_MEMBER);
}

/* `lap` ends at the head. A place may be stored to only before the test, and only with what decides that. */
static bool is_tested_alike_again(const struct path *lap, const struct path *test)
{
    struct formula formula = formula_of(test->step->graph, test->step->value);
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    add_loads(test->step->value, places);
    FOR_EACH(const struct value *, load, places)
        places->pdata[load_at] = (void *)load->place;
    FOR_EACH_TERM(term, formula)
        g_ptr_array_add(places, (void *)term->place);
    bool is_decided = range_is_exact(facts_evaluate(&test->facts, test->step->value));
    FOR_EACH(const struct place *, place, places) {
        if (!place)
            return false;
        bool is_before_test = false;
        for (const struct path *path = lap; path->previous; path = path->previous) {
            const struct step *step = path->step;
            is_before_test |= path == test;
            if (step->kind == STEP_CALL && may_change(step, place))
                return false;
            if (step->kind == STEP_STORE && may_alias(step->place, place) &&
                !(is_before_test && is_decided && is_constant(step->value, NULL)))
                return false;
        }
    }
    FOR_EACH_TERM(term, formula) {
        if (!is_still_within_poll(term))
            return false;
    }
    return formula.terms->len > 0;
}

/* The last case of a chain of tests, or a count of zero, may be ruled out by what the function does not show.
 */
static bool may_be_impossible(const struct path *lap, const struct path *test, const struct edge *taken)
{
    const struct step *step = test->step;
    if (range_is_exact(facts_evaluate(&test->facts, step->value)))
        return false;
    if (taken->kind == EDGE_DEFAULT)
        return true;
    if (step->loop != lap->step->loop && !step->wait && step->loop && taken->to == step->loop->end)
        return true;
    struct formula formula = formula_of(step->graph, step->value);
    for (const struct path *earlier = test->previous; earlier; earlier = earlier->previous) {
        struct formula other =
            formula_of(step->graph, earlier->step->kind == STEP_BRANCH ? earlier->step->value : NULL);
        FOR_EACH_TERM(term, other) {
            if (formula_reads(formula, term->place))
                return true;
        }
    }
    return false;
}

static const struct step *last_open_test(const struct path *lap)
{
    const struct step *last = NULL;
    for (const struct path *next = lap, *path = lap->previous; path; next = path, path = path->previous) {
        if (path->step->kind != STEP_BRANCH)
            continue;
        if (!path->step->value || may_be_impossible(lap, path, next->via) ||
            !is_tested_alike_again(lap, path))
            return NULL;
        if (!last && !range_is_exact(facts_evaluate(&path->facts, path->step->value)))
            last = path->step;
    }
    return last;
}

/* Behind a call into another file, even what is not volatile may be left to an interrupt. */
static bool only_looks(const struct step *call)
{
    const struct summary *summary = call->user && has_readable_body(call->callee) && !call->callee->is_library
                                        ? callee_summary(call, (struct question){.topic = TOPIC_TIME})
                                        : NULL;
    return summary && summary->kinds == EFFECT_TERM;
}

/* Any other call may end the program, run other coroutines, or change what a pointer leads to. */
static bool is_understood(const struct step *step)
{
    const effect_set plain =
        EFFECT_READ | EFFECT_WRITE | EFFECT_KEEP | EFFECT_LINK | EFFECT_ARM | EFFECT_WAKE;
    if (step->kind == STEP_CALL)
        return step->is_statement ? step->model && !(step->model->kinds & ~plain) : only_looks(step);
    return step->kind == STEP_NOTHING || step->kind == STEP_DECLARE || step->kind == STEP_LOAD ||
           step->kind == STEP_BRANCH || step->kind == STEP_JUMP || (step->kind == STEP_STORE && step->place);
}

static enum verdict follow_lap(struct path *path, void *data)
{
    struct search *search = data;
    const struct step *step = path->step;
    if (step == search->head) {
        search->last_test = last_open_test(path);
        return search->last_test ? END_WALK : END_PATH;
    }
    return is_understood(step) && !step->may_jump && step->index > path->previous->step->index &&
                   is_in_loop(step, search->head->loop)
               ? WALK_ON
               : END_PATH;
}

const struct step *find_endless_lap(const struct step *head)
{
    struct search search = {head, NULL};
    if (head->loop && head->loop->head == head)
        walk_after(head, (struct walk){.visit = follow_lap, .data = &search});
    return search.last_test;
}
