#include "analysis/optional_writes.h"

bool suppose_unwritten(const struct access *call, struct path *path)
{
    const struct step *user = call->step->user;
    path->facts.call = call->step;
    path->facts.result = call->unwritten_results;
    return user && (user->kind == STEP_BRANCH || user->kind == STEP_RETURN ||
                    g_hash_table_contains(user->graph->tested, place_of_result(call->step)));
}

static bool shares_argument(const struct step *a, const struct step *b)
{
    for (uint32_t i = 0; i < a->argument_count; i++) {
        if (may_overwrite(b, argument_target(a, i)))
            return true;
    }
    return false;
}

/* Whether the value may tell what the call did: by its result, by what it was given, or by memory that lasts.
 */
static bool may_tell_of(const struct step *call, const struct path *path, const struct value *value)
{
    if (!value || value->step == call)
        return value;
    const struct step *asking = value->kind == VALUE_RESULT ? value->step : NULL;
    for (uint32_t i = 0; asking && i < asking->argument_count; i++) {
        if (may_tell_of(call, path, asking->arguments[i]))
            return true;
    }
    if (asking)
        return shares_argument(asking, call) ||
               (asking->argument_count == 0 &&
                callee_summary(asking, (struct question){.topic = TOPIC_DRIVE}));
    const struct place *place = value->kind == VALUE_LOAD ? value->place : NULL;
    for (uint32_t i = 0; !place && i < value->count; i++) {
        if (may_tell_of(call, path, value->operands[i]))
            return true;
    }
    for (uint32_t i = 0; place && i < call->argument_count; i++) {
        if (call->arguments[i]->place == place)
            return true;
    }
    if (!place || !place->is_in_frame)
        return place;
    for (path = path->previous; path; path = path->previous) {
        const struct step *step = path->step;
        if (may_overwrite(step, place))
            return step->kind == STEP_STORE ? may_tell_of(call, path, step->value)
                                            : shares_argument(step, call);
    }
    return false;
}

bool may_ask_whether_written(const struct cell *cell, const struct path *path)
{
    const struct step *test = path->step;
    unsigned ways = 0;
    FOR_EACH_EDGE(edge, test) {
        struct facts facts = path->facts;
        ways += facts_apply_edge(&facts, edge);
    }
    const struct path *call = path;
    while (!(cell_effects(cell, call->step) & EFFECT_PARTLY))
        call = call->previous;
    return ways > 1 && may_tell_of(call->step, path, test->value);
}

/* What a function returns without having written the cell, and having written it. */
struct write_results {
    const struct cell *cell;
    bool is_possible[2];
    struct range results[2];
};

/* The mark says whether the cell has been written. */
static enum verdict collect_write_results(struct path *path, void *data)
{
    struct write_results *found = data;
    const struct step *step = path->step;
    const struct access *access = g_hash_table_lookup(found->cell->by_step, step);
    if (access && (access->kinds & EFFECTS_THAT_REPLACE)) {
        bool may_not_write = (access->kinds & EFFECT_PARTLY) && !path->mark &&
                             (range_is_any(access->unwritten_results) || suppose_unwritten(access, path));
        path->mark = !may_not_write;
    }
    if (step->kind != STEP_RETURN && step != step->graph->exit)
        return WALK_ON;
    struct range result = facts_evaluate(&path->facts, step->value);
    found->results[path->mark] =
        found->is_possible[path->mark] ? range_hull(found->results[path->mark], result) : result;
    found->is_possible[path->mark] = true;
    return END_PATH;
}

/* A function with a result may say by it whether it wrote. If it is not known how, it is taken to write. */
void note_optional_write(const struct graph *graph, struct facts given, const struct cell *cell,
                         struct clause *clause)
{
    const struct type *result = graph->function->result;
    struct write_results found = {.cell = cell};
    facts_set(&given, cell->place->parent, range_between(1, INT64_MAX));
    walk_after(graph->entry, (struct walk){.visit = collect_write_results, .data = &found, .facts = &given});
    bool tells = !range_is_any(found.results[0]) &&
                 !(found.is_possible[1] && range_is_within(found.results[1], found.results[0]));
    if (found.is_possible[0] && (tells || (result && result->kind == TYPE_VOID))) {
        clause->kinds |= EFFECT_PARTLY;
        clause->result = found.results[0];
    }
}
