#include "analysis/optional_handlings.h"

#include "analysis/callees.h"
#include "analysis/futures.h"
#include "analysis/writes.h"
#include "base/each.h"

static bool calls_project(const struct step *call)
{
    return !call->model && callee_summary(call, (struct question){.topic = TOPIC_FUTURE});
}

/* Such as `rand()`, whose answer cannot come from the future. */
static bool is_blind(const struct step *call)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (!is_constant(call->arguments[i], NULL) && call->arguments[i]->kind != VALUE_LITERAL)
            return false;
    }
    return !calls_project(call);
}

/* Whether the value comes from outside the function, which does nothing with it but give it to `user`. */
static bool is_only_passed_on(const struct value *value, const struct step *user)
{
    if (!value || value->kind == VALUE_RESULT || value->kind == VALUE_LITERAL)
        return value && value->step && is_blind(value->step);
    /* A callee is not told the value of a sum, though its caller may know it. */
    if (value->operation == OPERATION_ADD || value->operation == OPERATION_SUBTRACT)
        return false;
    for (uint32_t i = 0; value->kind != VALUE_LOAD && i < value->count; i++) {
        if (!is_only_passed_on(value->operands[i], user))
            return false;
    }
    if (value->kind != VALUE_LOAD || !value->place || !value->place->is_in_frame)
        return value->kind != VALUE_LOAD;
    const GPtrArray *steps = steps_of_root(user->graph, value->place->root);
    FOR_EACH(const struct step *, step, steps) {
        if (step->kind == STEP_LOAD ? step->user != user
                                    : !step->is_declaration || is_constant(step->value, NULL) ||
                                          !is_only_passed_on(step->value, step))
            return false;
    }
    return true;
}

/* Whether the branch tests a pointer that the call is given, or what the call may have left to show what it
 * did. */
static bool may_ask_about(const struct step *branch, const struct step *call, const struct place *future)
{
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    add_inputs(branch->value, inputs);
    FOR_EACH(const struct value *, input, inputs) {
        if (input->kind == VALUE_RESULT && input->step != call && calls_project(input->step))
            return true;
        if (!input->place || place_depends_on(future, input->place))
            continue;
        for (uint32_t i = 0; i < call->argument_count; i++) {
            if (call->arguments[i]->place == input->place)
                return true;
        }
        if (may_change(call, input->place))
            return true;
    }
    return false;
}

static bool may_know_path_of(const struct step *call, const struct place *future)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i]->type->kind == TYPE_SCALAR && !is_only_passed_on(call->arguments[i], call))
            return true;
    }
    FOR_EACH(const struct step *, step, call->graph->steps) {
        if (step->kind == STEP_BRANCH && may_ask_about(step, call, future))
            return true;
    }
    return false;
}

static const char *path_for_callee(const struct step *call, const struct place *future)
{
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const struct place *target = argument_target(call, i);
        const char *path = path_in_callee(call, i, whole_future(target) == future ? target : future);
        if (path)
            return path;
    }
    return future->root->storage == STORAGE_GLOBAL && future->indirections == 0
               ? path_of_place(call->graph, future)
               : NULL;
}

const GPtrArray *optional_handlings(const struct step *call, const struct place *future,
                                    const struct facts *facts)
{
    static const GPtrArray none = {0};
    const char *path = call->kind == STEP_CALL && !call->model && future && future->is_exact
                           ? path_for_callee(call, future)
                           : NULL;
    const struct summary *summary = path ? summary_given(call, (struct question){TOPIC_FUTURE, path, NULL},
                                                         facts ? facts : &(struct facts){0})
                                         : NULL;
    if (!summary || !(summary->kinds & (EFFECTS_THAT_HANDLE | EFFECT_PARTLY)) ||
        may_know_path_of(call, future))
        return &none;
    GPtrArray *effects = arena_list(call->graph->arena);
    FOR_EACH(const struct clause *, clause, summary->clauses) {
        struct effect *effect = ARENA_NEW(call->graph->arena, struct effect);
        *effect = (struct effect){clause->kinds, call, future, NULL, clause};
        g_ptr_array_add(effects, effect);
    }
    return effects;
}

bool has_optional_handlings(const struct step *call)
{
    return find_effect(call, TOPIC_FUTURE, EFFECT_DEPENDS);
}

/* Whether the branch goes by nothing but numbers that the caller gives, and by how the handling has turned
 * out. */
static bool is_open(const struct path *path, const struct step *handler, const struct place *future)
{
    const struct step *branch = path->step;
    const struct effect *sure = handler ? handling_of(handler, future) : NULL;
    unsigned ways = 0;
    FOR_EACH_EDGE(edge, branch) {
        struct facts facts = path->facts;
        ways += facts_apply_edge(&facts, edge);
    }
    if (ways < 2 || (sure && (sure->kinds & EFFECT_POLL)))
        return true;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    add_inputs(branch->value, inputs);
    FOR_EACH(const struct value *, input, inputs) {
        const struct place *place = input->place;
        bool is_given = place && place->depth == 0 && place->root->storage == STORAGE_PARAMETER &&
                        place->type->kind == TYPE_SCALAR &&
                        !find_in_graph(branch->graph, may_overwrite, place);
        if (input->kind == VALUE_RESULT ? !(sure && input->step == handler) && !is_blind(input->step)
                                        : !is_given)
            return false;
    }
    return inputs->len > 0;
}

/* The mark holds these, and the index of the step that handles the future times the last. */
enum { CHANGED_BEFORE = 1, CHANGED_AFTER = 2, HANDLER = 4 };

static void add_path(struct summary_draft *draft, const struct path *path, const struct effect *handling)
{
    struct clause clause = clause_of(path->mark ? 0 : EFFECT_PARTLY, draft->question.subject);
    clause.is_certain = !(path->mark & CHANGED_AFTER);
    if (handling) {
        const struct path *last = path->previous;
        const struct value *result = last->step->kind == STEP_RETURN ? last->step->value : NULL;
        clause.kinds = handling_seen_by_caller(handling) | (path->mark & CHANGED_BEFORE ? EFFECT_RESET : 0);
        clause.witness = witness_of(handling->step, handling->clause->witness);
        clause.result = result && result->step == handling->step ? handling->clause->result
                                                                 : facts_evaluate(&path->facts, result);
        clause.result = clause.kinds & EFFECT_POLL ? any_value : clause.result;
    }
    summary_add(draft->graph->arena, draft->summary, clause);
}

static enum verdict follow_open_path(struct path *path, void *data)
{
    struct summary_draft *draft = data;
    const struct step *step = path->step;
    const struct step *handler =
        path->mark >= HANDLER ? step->graph->steps->pdata[path->mark / HANDLER] : NULL;
    const struct effect *first =
        handler ? possible_handling(handler, draft->subject, &draft->on_entry) : NULL;
    if (step->kind == STEP_BRANCH && !is_open(path, handler, draft->subject))
        return END_PATH;
    const struct effect *handling =
        step == handler ? NULL : possible_handling(step, draft->subject, &draft->on_entry);
    bool may_end_task = (!first || (first->kinds & EFFECT_SPAWN)) &&
                        find_effect(step, TOPIC_FUTURE, EFFECT_JOIN | EFFECT_RUN);
    if (handling && !handler && handling_seen_by_caller(handling))
        path->mark |= ((int64_t)step->index * HANDLER) | (handling->clause->is_certain ? 0 : CHANGED_AFTER);
    else if (step != handler &&
             (handling || may_end_task || is_taken_to_remake(step, draft->subject, &draft->on_entry)))
        path->mark |= handler ? CHANGED_AFTER : CHANGED_BEFORE;
    if (step == step->graph->exit)
        add_path(draft, path, first);
    return WALK_ON;
}

void summarise_optional_handlings(struct summary_draft *draft)
{
    struct graph *graph = draft->graph;
    draft->subject = place_at_path(graph, draft->question.subject);
    /* A pointer is null only where the call shows it. */
    for (uint32_t i = 0; i < graph->function->parameter_count; i++) {
        const struct place *parameter = place_of_parameter(graph->places, i);
        if (parameter->type->kind == TYPE_POINTER && range_is_any(facts_range(&draft->on_entry, parameter)))
            facts_set(&draft->on_entry, parameter, range_between(1, INT64_MAX));
    }
    if (draft->subject)
        walk_from_entry(draft, follow_open_path, draft);
}
