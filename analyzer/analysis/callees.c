#include "analysis/callees.h"

#include "analysis/call_targets.h"
#include "analysis/callbacks.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "shapes/coroutine.h"

#include <inttypes.h>

/* The insides of a C++ library say less than its declarations: a container reads itself even to be emptied.
 */
static bool is_followed(const struct program *program, struct function *function)
{
    return function && !(function->is_library && program->unit->language == LANGUAGE_CXX) &&
           has_readable_body(function);
}

static bool is_known_at_run_time(const struct value *value)
{
    bool is_known = value && (value->kind == VALUE_LOAD || value->kind == VALUE_RESULT);
    for (uint32_t i = 0; value && !is_known && i < value->count; i++)
        is_known = is_known_at_run_time(value->operands[i]);
    return is_known;
}

/* A template stands for its instance, unless its arguments choose which of its code the instance has. */
static struct function *template_to_follow(struct program *program, const struct function *instance)
{
    struct function *written = instance ? instance->pattern : NULL;
    if (!is_followed(program, written) || written->parameter_count != instance->parameter_count ||
        written->has_pack)
        return NULL;
    FOR_EACH(const struct step *, step, graph_of(program, written)->steps) {
        if (step->kind == STEP_BRANCH && step->value && !step->is_from_macro &&
            !is_known_at_run_time(step->value))
            return NULL;
    }
    return written;
}

static struct step call_of(const struct step *call, struct function *callee)
{
    struct step direct = *call;
    direct.name = callee->name;
    direct.callee = callee;
    direct.value = NULL;
    direct.is_virtual = false;
    direct.special_member = NULL;
    direct.model = callee->is_checked
                       ? NULL
                       : model_find(call->graph->program->models, callee->owner, callee->name, ANY_ARITY);
    direct.argument_count = callee->is_variadic ? call->argument_count : callee->parameter_count;
    return direct;
}

/* What all of them do. With `is_table`, one that blocks is enough, since each is there to be called. */
static const struct summary *summary_of_targets(const struct step *call, struct targets targets,
                                                bool is_table, struct question question)
{
    const struct summary *all = NULL;
    FOR_EACH(struct function *, target, targets.functions) {
        struct graph elsewhere = {.arena = call->graph->arena,
                                  .program = targets.programs ? targets.programs->pdata[target_at]
                                                              : call->graph->program};
        struct step direct = call_of(call, target);
        direct.graph = &elsewhere;
        const struct summary *summary = callee_summary(&direct, question);
        if (!is_table || (question.topic != TOPIC_BLOCK && question.topic != TOPIC_UNWIND)) {
            if (!summary)
                return NULL;
            all = all ? summaries_meet(elsewhere.arena, all, summary) : summary;
        } else if (summary && (summary->kinds & topic_effects(question.topic))) {
            return summary;
        }
    }
    return all;
}

const struct summary *table_summary(struct program *program, const struct variable *table, const char *member,
                                    struct question question)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    struct graph nowhere = {.arena = program->arena, .program = program};
    return table->add_initial_functions(table, NULL, member, targets)
               ? summary_of_targets(&(struct step){.kind = STEP_CALL, .graph = &nowhere},
                                    (struct targets){targets, NULL}, true, question)
               : NULL;
}

/* A method or a driver that ignores an argument is a placeholder, and the one that runs may use it. */
static const struct summary *unless_placeholder(const struct step *call, struct question question,
                                                const struct summary *summary)
{
    bool is_about_argument = question.topic == TOPIC_ACCESS && question.subject &&
                             question.subject[0] == '$' &&
                             !(call->is_method && path_starts_at(call, question.subject, 0));
    return summary && is_about_argument && !summary->kinds ? NULL : summary;
}

/* Another build may choose another driver, so its results and the globals that it leaves alone tell nothing.
 */
static bool is_asked_of_drivers(struct question question)
{
    return question.subject ? question.subject[0] == '$' && question.topic != TOPIC_RETURN
                            : question.topic == TOPIC_BLOCK || question.topic == TOPIC_UNWIND ||
                                  question.topic == TOPIC_LOCK;
}

/* What a plain function does with its callback is asked anew for each of its callers. */
static bool is_left_to_callers(const struct step *call)
{
    const struct place *function = function_called_by(call);
    return !function || (function->depth == 1 && function->root->storage == STORAGE_PARAMETER &&
                         !first_coroutine_of(call->graph->program, call->graph->function));
}

static const struct summary *summary_through_pointer(const struct step *call, struct question question)
{
    const struct targets *own = find_targets(call, OWN_TARGETS);
    if (own->functions->len > 0 || !is_asked_of_drivers(question) || is_left_to_callers(call))
        return summary_of_targets(call, *own, true, question);
    const struct variable *table = shared_table_of(call);
    if (!table)
        return unless_placeholder(
            call, question, summary_of_targets(call, *find_targets(call, POSSIBLE_TARGETS), false, question));
    struct step through_table = *call;
    through_table.name = table->name;
    return unless_placeholder(call, question, linked_summary(&through_table, question));
}

static bool model_answers(const struct step *call, struct question question)
{
    if (!call->model || !step_has_model(call, EFFECT_ALSO))
        return call->model;
    FOR_EACH(const struct clause *, clause, call->model->clauses) {
        if (clause->kinds & topic_effects(question.topic))
            return true;
    }
    return false;
}

const struct summary *callee_summary(const struct step *call, struct question question)
{
    struct program *program = call->graph->program;
    if (call->kind != STEP_CALL)
        return NULL;
    if (call->value)
        return summary_through_pointer(call, question);
    bool has_model = model_answers(call, question);
    if (has_model && !step_has_model(call, EFFECT_WEAK))
        return call->model;
    if (!has_model && call->is_virtual)
        return unless_placeholder(
            call, question,
            summary_of_targets(call, (struct targets){call->callee->overriders, NULL}, false, question));
    if (!has_model && is_followed(program, call->callee))
        return summary_of(program, call->callee, question);
    struct function *written = has_model ? NULL : template_to_follow(program, call->callee);
    if (written)
        return summary_of(program, written, question);
    bool is_elsewhere =
        call->name &&
        !(call->callee && (call->callee->is_static || call->callee->is_library || call->callee->span.source));
    const struct summary *linked = is_elsewhere ? linked_summary(call, question) : NULL;
    return linked || !has_model ? linked : call->model;
}

const char *context_of_call(const struct step *call, const struct facts *facts)
{
    g_autoptr(GString) context = g_string_new(NULL);
    struct range pinned = facts_range(facts, facts->pinned);
    for (uint32_t i = 0; range_is_exact(pinned) && context->len == 0 && i < call->argument_count; i++) {
        const char *path = path_in_callee(call, i, facts->pinned);
        if (path)
            g_string_printf(context, "%s=%" PRId64 " ", path, pinned.low);
    }
    for (uint32_t i = 0; i < call->argument_count; i++) {
        struct range range = facts_evaluate(facts, call->arguments[i]);
        /* A recursion that counts would make a context for each level. */
        enum operation operation = call->arguments[i]->operation;
        if (range_is_exact(range) && operation != OPERATION_ADD && operation != OPERATION_SUBTRACT)
            g_string_append_printf(context, "#%u=%" PRId64 " ", i + 1, range.low);
    }
    return context->len > 0 ? arena_string(call->graph->arena, g_strchomp(context->str)) : NULL;
}

/* An absent name may be the constant that tells the callee to write and not to read. */
static bool may_hang_on_absent_constant(const struct step *call, const struct summary *summary)
{
    FOR_EACH(const struct clause *, clause, summary->clauses) {
        if ((clause->kinds & EFFECT_READ) && clause->is_certain)
            return false;
    }
    for (uint32_t i = 0; i < call->argument_count; i++) {
        if (call->arguments[i]->kind == VALUE_LOAD && call->arguments[i]->type->is_stand_in)
            return true;
    }
    return false;
}

/* Most callees have nothing to say of a topic, and then what their arguments are makes no difference. */
const struct summary *summary_given(const struct step *call, struct question question,
                                    const struct facts *facts)
{
    const struct summary *summary = callee_summary(call, question);
    if (!summary || summary == call->model || summary->clauses->len == 0)
        return summary;
    /* Of an access, they matter where they may decide between reading and writing, or whether it writes. */
    if (question.topic == TOPIC_ACCESS &&
        (!(summary->kinds & (EFFECT_READ | EFFECT_PARTLY)) || !(summary->kinds & EFFECT_WRITE) ||
         (summary->kinds & EFFECT_RESUMES)))
        return summary;
    if (question.topic == TOPIC_ACCESS && may_hang_on_absent_constant(call, summary))
        return NULL;
    question.context = context_of_call(call, facts);
    return question.context ? callee_summary(call, question) : summary;
}

static bool tells_of(const struct summary *summary, enum topic topic)
{
    return summary && (summary->kinds & topic_effects(topic));
}

/* Whether the destructor goes by a member that is set later on, as by a guard's `dismiss()`. */
static bool may_be_called_off(const struct step *making, struct function *destructor)
{
    struct graph *graph = making->graph;
    const struct place *object = place_of_result(making);
    if (!object || !is_followed(graph->program, destructor))
        return false;
    const struct graph *body = graph_of(graph->program, destructor);
    const struct place *self = target_of_parameter(body, 0);
    const GPtrArray *uses = steps_of_root(graph, object->root);
    FOR_EACH(const struct step *, test, body->steps) {
        const struct place *member = place_tested_at(test);
        for (guint i = 0; place_is_part_of(member, self) && i < uses->len; i++) {
            if (uses->pdata[i] != making->user &&
                may_change(uses->pdata[i], place_transplant(graph->places, member, self, object)))
                return true;
        }
    }
    return false;
}

/* What makes an object also runs its destructors, unless it is `new`. */
static const struct summary *summary_of_lifetime(const struct step *call, struct question question,
                                                 const struct facts *facts)
{
    const struct summary *summary = NULL;
    if (call->special_member) {
        const struct value object = {.type = &unknown_type};
        struct step inner = call_of(call, call->special_member);
        g_autofree const struct value **arguments = inner.arguments =
            g_new(const struct value *, inner.argument_count + 1);
        for (uint32_t i = 0; i <= inner.argument_count; i++)
            arguments[i] = i > 0 && i <= call->argument_count ? call->arguments[i - 1] : &object;
        summary = summary_given(&inner, question, facts);
    }
    const GPtrArray *destructors = call->node->parent->kind == NODE_NEW ? NULL : call->node->destructors;
    for (guint i = 0; destructors && i < destructors->len && !tells_of(summary, question.topic); i++) {
        struct step inner = call_of(call, destructors->pdata[i]);
        summary = callee_summary(&inner, question);
        if (tells_of(summary, question.topic) && may_be_called_off(call, inner.callee))
            summary = NULL;
    }
    return summary;
}

static bool unlocks(const struct step *call, const char *lock)
{
    const struct summary *summary = callee_summary(call, (struct question){.topic = TOPIC_LOCK});
    for (guint i = 0; summary && i < summary->clauses->len; i++) {
        const struct clause *clause = summary->clauses->pdata[i];
        bool are_globals = lock && lock[0] == '@' && clause->object && clause->object[0] == '@';
        if ((clause->kinds & EFFECT_UNLOCK) && (!are_globals || g_str_equal(lock, clause->object)))
            return true;
    }
    return false;
}

bool arranges_unlock(const struct step *step, const struct place *lock)
{
    const GPtrArray *destructors = step->kind == STEP_CALL ? step->node->destructors : NULL;
    for (guint i = 0; destructors && i < destructors->len; i++) {
        struct step inner = call_of(step, destructors->pdata[i]);
        if (unlocks(&inner, lock ? path_of_place(step->graph, lock) : NULL))
            return true;
    }
    for (uint32_t i = 0; i < step->argument_count; i++) {
        const struct value lambda = {.node = closure_of(step->arguments[i])};
        struct step inner = call_back(step, &lambda);
        if (lambda.node && unlocks(&inner, lock ? path_of_place(step->graph, lock) : NULL))
            return true;
    }
    return false;
}

const struct summary *summary_of_step(const struct step *step, enum topic topic, const struct facts *facts)
{
    struct question question = {.topic = topic};
    const struct summary *summary = summary_given(step, question, facts);
    if ((topic == TOPIC_BLOCK || topic == TOPIC_UNWIND) && !tells_of(summary, topic)) {
        const struct summary *hidden = step->special_member || step->node->destructors
                                           ? summary_of_lifetime(step, question, facts)
                                           : summary_of_callbacks(step, question);
        summary = hidden && hidden->kinds ? hidden : summary;
    }
    return summary;
}
