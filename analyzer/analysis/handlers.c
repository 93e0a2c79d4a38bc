#include "analysis/handlers.h"

#include "analysis/unit_search.h"
#include "analysis/writes.h"
#include "base/each.h"

static bool is_global(const struct place *place)
{
    return place && place->root->storage == STORAGE_GLOBAL && place->indirections == 0;
}

static bool is_shared_with_interrupts(const struct place *place)
{
    return is_global(place) && (place->type->is_volatile || place->root->type->is_volatile);
}

static bool stores_to(const struct step *step, const struct place *global)
{
    return step->kind == STEP_STORE && is_global(step->place) && may_be_same_object(step->place, global);
}

/* A function that follows the pointer in a loop may do the whole transfer when it is called. */
static bool takes_one_element(const struct step *step, const struct place *pointer)
{
    const struct place *place = step->place;
    while (place && place->parent && place->kind != PLACE_TARGET)
        place = place->parent;
    return !step->loop && place && is_global(place->parent) && may_be_same_object(place->parent, pointer);
}

/* The handler shows itself by a volatile count or flag that both functions write. */
bool starts_transfer(const struct step *store)
{
    const struct graph *graph = store->graph;
    g_autoptr(GPtrArray) flags = g_ptr_array_new();
    FOR_EACH(const struct step *, step, graph->steps) {
        if (is_global(store->place) && step->kind == STEP_STORE && is_shared_with_interrupts(step->place))
            g_ptr_array_add(flags, (void *)step->place);
    }
    g_autoptr(GArray) mentions = flags->len > 0 ? mentions_in_unit(graph->program, store->place) : NULL;
    for (guint i = 0; mentions && i < mentions->len; i++) {
        struct function *function = g_array_index(mentions, struct mention, i).function;
        const struct graph *other = function != graph->function && has_readable_body(function)
                                        ? graph_of(graph->program, function)
                                        : NULL;
        FOR_EACH(const struct place *, flag, flags) {
            if (other && find_in_graph(other, stores_to, flag) &&
                find_in_graph(other, takes_one_element, store->place))
                return true;
        }
    }
    return false;
}

static bool asks_hardware(const struct value *test)
{
    if (!test)
        return false;
    bool asks = test->kind == VALUE_RESULT || (test->kind == VALUE_LOAD && test->type->is_volatile);
    for (uint32_t i = 0; test->kind == VALUE_OPERATION && i < test->count; i++)
        asks |= asks_hardware(test->operands[i]);
    return asks;
}

static bool is_left_on_answer(const struct loop *loop)
{
    FOR_EACH_INCOMING(edge, loop->end) {
        if (edge->from->kind == STEP_BRANCH && asks_hardware(edge->from->value))
            return true;
    }
    return false;
}

bool is_test_of_spin(const struct step *step)
{
    const struct loop *loop = step->kind == STEP_BRANCH && !step->is_from_macro ? step->loop : NULL;
    if (!loop || loop->suspends)
        return false;
    for (uint32_t i = loop->head->index; i < loop->end->index; i++) {
        const struct step *inner = step->graph->steps->pdata[i];
        bool counts = inner->is_update && inner->place && inner->place->is_in_frame;
        if (inner->kind == STEP_STORE && !(counts && is_left_on_answer(loop)))
            return false;
    }
    return true;
}

bool spins(const struct step *step)
{
    const struct summary *summary =
        step->model ? NULL : callee_summary(step, (struct question){.topic = TOPIC_ESCAPE});
    return summary ? summary->kinds & EFFECT_UNLINK : is_test_of_spin(step);
}
