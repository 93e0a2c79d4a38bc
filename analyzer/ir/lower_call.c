/* Calls, and the macros that count as calls. This is where a name meets its model. */
#include "base/each.h"
#include "ir/access_path.h"
#include "ir/builder.h"
#include "lex/words.h"

#include <string.h>

/* The C function RECORD_method, called with a struct RECORD, is that method. NULL for any other call. */
static const char *c_method_name(const struct node *call)
{
    const struct node *receiver = call_argument(call, 0);
    const char *record = receiver && receiver->type->target ? receiver->type->target->name : NULL;
    const char *rest = record && g_str_has_prefix(call->name, record) ? call->name + strlen(record) : "";
    return g_str_equal(rest, "_poll") || g_str_equal(rest, "_drop") ? rest + 1 : NULL;
}

static bool takes_context(const struct program *program, const struct node *call)
{
    const struct node *context = call_argument(call, 1);
    return context && context->type->target &&
           type_is(program->models, context->type->target->name, EFFECT_CONTEXT);
}

/* A call keeps no namespace, so `space::function` is looked for in its text. */
static const struct summary *model_of_qualified_name(const struct program *program, const struct node *call)
{
    const char *text = call->span.source ? call->span.source->text + call->span.begin : "";
    g_autofree char *typed = g_strndup(text, strcspn(text, "(< \t\r\n"));
    char *colons = g_strrstr(typed, "::");
    if (!colons || !g_str_equal(colons + 2, call->name))
        return NULL;
    *colons = '\0';
    const struct summary *for_any_type = model_find(program->models, "", call->name, ANY_ARITY);
    for (const char *space = typed; space; space = strstr(space, "::") ? strstr(space, "::") + 2 : NULL) {
        const struct summary *model = model_find(program->models, space, call->name, ANY_ARITY);
        if (model && model != for_any_type)
            return model;
    }
    return NULL;
}

static const struct summary *model_by_name(const struct program *program, const struct node *call)
{
    int count = (int)call_argument_count(call);
    /* A method of an unknown type is no free function of that name. */
    const char *owner = !call->owner && (call->flags & FLAG_METHOD) ? "" : call->owner;
    /* SafeC's drop(x) is x.drop(). */
    if (!owner && count == 1 && g_str_equal(call->name, "drop"))
        owner = call_argument(call, 0)->type->name;
    const struct summary *model =
        !owner && program->unit->language == LANGUAGE_CXX ? model_of_qualified_name(program, call) : NULL;
    model = model ? model : model_find(program->models, owner, call->name, count);
    return model || owner ? model : model_find(program->models, "", c_method_name(call), count);
}

const struct summary *model_of_call(const struct program *program, const struct node *call)
{
    const struct summary *model = call->kind == NODE_CALL && call->name ? model_by_name(program, call) : NULL;
    bool is_safec = program->unit->language == LANGUAGE_SAFEC;
    if (!model || ((model->kinds & EFFECT_POLL) && (model->kinds & EFFECT_ALSO) && !is_safec &&
                   !takes_context(program, call)))
        return NULL;
    bool is_weak = (model->kinds & EFFECT_WEAK) && call->function;
    return is_weak && (call->function->is_checked || (is_safec && visible_callee(call))) ? NULL : model;
}

bool call_has_model(const struct program *program, const struct node *call, effect_set kinds)
{
    const struct summary *model = model_of_call(program, call);
    return model && (model->kinds & kinds);
}

effect_set modelled_access(const struct node *call, uint32_t argument)
{
    const struct summary *model = call->owner || (call->flags & FLAG_METHOD)
                                      ? NULL
                                      : model_find(NULL, NULL, call->name, (int)call_argument_count(call));
    effect_set kinds = 0;
    for (guint i = 0; model && i < model->clauses->len; i++) {
        const struct clause *clause = model->clauses->pdata[i];
        if (g_strcmp0(clause->object, "$block") != 0 &&
            path_starts_at(&(struct step){.argument_count = call_argument_count(call)}, clause->object,
                           argument))
            kinds |= clause->kinds & (EFFECT_READ | EFFECTS_THAT_REPLACE);
    }
    return kinds;
}

effect_set effects_by_name(const struct node *node)
{
    return node->kind == NODE_CALL && !node->owner ? name_effects(NULL, node->name) : 0;
}

/* Such as `20us`. */
static bool is_under_a_millisecond(const struct node *duration)
{
    duration = strip_casts(duration);
    const struct source *source = duration ? duration->span.source : NULL;
    if (!source || duration->kind == NODE_BINARY || !g_ascii_isdigit(source->text[duration->span.begin]))
        return false;
    char *unit = NULL;
    double count = g_ascii_strtod(source->text + duration->span.begin, &unit);
    return (g_str_has_prefix(unit, "us") && count < 1e3) || (g_str_has_prefix(unit, "ns") && count < 1e6);
}

/* An element of a C++ container may be passed by reference. */
static const struct value *lower_argument(struct builder *builder, const struct node *call, uint32_t index)
{
    const struct node *argument = call_argument(call, index);
    const struct function *callee = call->function;
    if (argument && argument->kind == NODE_CALL && argument->type->kind != TYPE_POINTER && callee &&
        index < callee->parameter_count && callee->parameters[index]->type->kind == TYPE_POINTER &&
        denotes_object(builder->graph->places, argument))
        return lower_address(builder, argument);
    return lower(builder, argument);
}

static bool points_to_const(const struct type *type)
{
    while (type->target && type->target->kind == TYPE_ARRAY && !type->target->is_const)
        type = type->target;
    return type->target && (type->target->is_const || (type->kind == TYPE_ARRAY && type->is_const));
}

static bool ends_path(const struct step *call)
{
    for (guint i = 0; call->model && i < call->model->clauses->len; i++) {
        const struct clause *clause = call->model->clauses->pdata[i];
        if ((clause->kinds & (EFFECT_HALT | EFFECT_UNWIND | EFFECT_NORETURN)) && clause->is_certain &&
            !clause->guard)
            return true;
    }
    return call->callee && call->callee->never_returns;
}

static const struct value *emit_call(struct builder *builder, const struct node *node, struct step call)
{
    struct step *step = emit_for(builder, node->kind == NODE_OPAQUE ? STEP_OPAQUE : STEP_CALL, node);
    step->name = call.name;
    step->callee = call.callee;
    step->special_member = node->special_member;
    step->model = call.model;
    step->value = consume(step, call.value);
    step->arguments = call.arguments;
    step->argument_count = call.argument_count;
    step->const_arguments = call.const_arguments;
    step->result = node->type;
    step->is_method = (node->flags & FLAG_METHOD) != 0;
    step->is_virtual = (node->flags & FLAG_VIRTUAL) != 0;
    step->is_statement = statement_of(node) == node;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (!consume(step, step->arguments[i]))
            step->arguments[i] = value_new(builder, VALUE_UNKNOWN, node, 0);
    }
    if (ends_path(step))
        builder->current = NULL;
    struct value *result = value_new(builder, VALUE_RESULT, node, 0);
    result->step = step;
    result->target = node->kind == NODE_CALL && step->argument_count == 0
                         ? place_pointed_to(builder->graph->places, node)
                         : NULL;
    return result;
}

static bool asks_library(const struct node *call, const char *method)
{
    return (call->flags & FLAG_METHOD) && call_argument_count(call) == 1 && call->function &&
           call->function->is_library && g_str_equal(call->name, method);
}

/* A container's `size()`, `length()` and `empty()` ask the same, so that tests of them can be compared. */
static const struct value *emit_size_query(struct builder *builder, const struct node *node, struct step call)
{
    static const struct type size = {.kind = TYPE_SCALAR, .is_unsigned = true, .highest = INT64_MAX};
    struct value *result = (struct value *)emit_call(builder, node, call);
    ((struct step *)result->step)->asks_size = true;
    result->type = &size;
    if (!asks_library(node, "empty"))
        return result;
    struct value *test = value_new(builder, VALUE_OPERATION, node, 2);
    test->operation = OPERATION_EQUAL;
    test->operands[0] = result;
    test->operands[1] = value_new(builder, VALUE_CONSTANT, node, 0);
    return test;
}

const struct value *lower_call(struct builder *builder, const struct node *node)
{
    struct step call = {.name = node->name,
                        .callee = node->function,
                        .model = model_of_call(builder->graph->program, node),
                        .argument_count = call_argument_count(node)};
    if (step_has_model(&call, EFFECT_UNEVALUATED))
        return value_new(builder, VALUE_UNKNOWN, node, 0);
    call.value = lower(builder, node_child(node, 0));
    call.arguments = ARENA_ARRAY(builder->graph->arena, const struct value *, call.argument_count);
    for (uint32_t i = 0; i < call.argument_count; i++) {
        /* Models count time in whole milliseconds, unless the callee's name says otherwise. */
        bool is_no_time =
            step_has_model(&call, EFFECT_BLOCK) && is_under_a_millisecond(call_argument(node, i));
        call.arguments[i] = is_no_time ? value_new(builder, VALUE_CONSTANT, call_argument(node, i), 0)
                                       : lower_argument(builder, node, i);
        bool is_const = (call_argument(node, i) && points_to_const(call_argument(node, i)->type)) ||
                        (call.callee && i < call.callee->parameter_count &&
                         points_to_const(call.callee->parameters[i]->type));
        call.const_arguments |= is_const && i < 64 ? UINT64_C(1) << i : 0;
    }
    bool asks_size =
        asks_library(node, "size") || asks_library(node, "length") || asks_library(node, "empty");
    return (asks_size ? emit_size_query : emit_call)(builder, node, call);
}

/* The spans between the commas of a macro call. */
static GArray *typed_arguments(struct span call)
{
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(struct span));
    struct span argument = {0};
    int depth = 0;
    for (struct span word; next_word(&call, &word);) {
        depth -= word_is(word, ")");
        if (depth == 0 || (depth == 1 && word_is(word, ","))) {
            if (argument.source)
                g_array_append_val(arguments, argument);
            argument = (struct span){0};
        } else {
            argument = argument.source ? span_join(argument, word) : word;
        }
        depth += word_is(word, "(");
    }
    return arguments;
}

static const struct node *node_typed_at(const struct node *root, struct span span)
{
    FOR_EACH_NODE(node, root) {
        if (node->kind >= NODE_CONSTANT && span_contains(span, node->span))
            return node;
    }
    return NULL;
}

/* A macro of the same name may be one that suspends. */
static bool has_jumps(const struct node *root)
{
    FOR_EACH_NODE(node, root) {
        if (node_is_label(node) || node->kind == NODE_RETURN || node->kind == NODE_GOTO ||
            (node->kind >= NODE_ASYNC_BEGIN && node->kind <= NODE_ASYNC_END))
            return true;
    }
    return false;
}

static bool is_whole_expansion(const struct node *node)
{
    const struct node *parent = node->parent;
    if (!node_is_from_macro(node) || !node->expansion.source || !span_equal(node->span, node->expansion) ||
        !parent ||
        (node_is_from_macro(parent) && same_expansion(node, parent) && span_equal(parent->span, node->span)))
        return false;
    const struct node *before = node->index > 0 ? parent->children[node->index - 1] : NULL;
    const struct node *after = node_next_sibling(node);
    return !(before && same_expansion(node, before)) && !(after && same_expansion(node, after));
}

/* A model's timer is given by its address. A macro that takes the thing itself is a namesake. */
static bool is_given_timer_by_name(const struct step *call, const struct node *macro, const GArray *typed)
{
    FOR_EACH(const struct clause *, clause, call->model->clauses) {
        for (guint i = 0; (clause->kinds & (EFFECT_ARM | EFFECT_EXPIRY)) && i < typed->len; i++) {
            const struct node *argument = node_typed_at(macro, g_array_index(typed, struct span, i));
            if (path_starts_at(call, clause->object, i) && argument &&
                argument->parent->kind != NODE_ADDRESS &&
                (argument->type->kind == TYPE_RECORD || argument->type->kind == TYPE_SCALAR))
                return true;
        }
    }
    return false;
}

const struct value *lower_modelled_macro(struct builder *builder, const struct node *node)
{
    const struct program *program = builder->graph->program;
    if (node->kind == NODE_CONSTANT || !is_whole_expansion(node))
        return NULL;
    g_autofree char *name = span_text(peek_word(node->expansion));
    if (!model_find(program->models, NULL, name, ANY_ARITY) ||
        node->expansion.source->text[node->expansion.end - 1] != ')')
        return NULL;
    g_autoptr(GArray) typed = typed_arguments(node->expansion);
    struct step call = {.name = arena_string(program->arena, name),
                        .model = model_find(program->models, NULL, name, (int)typed->len),
                        .argument_count = typed->len};
    if (!call.model || step_has_model(&call, EFFECT_WEAK) || has_jumps(node) ||
        is_given_timer_by_name(&call, node, typed))
        return NULL;
    call.arguments = ARENA_ARRAY(program->arena, const struct value *, typed->len);
    for (guint i = 0; i < typed->len; i++) {
        const struct node *argument = node_typed_at(node, g_array_index(typed, struct span, i));
        bool is_by_address = argument && argument->parent->kind == NODE_ADDRESS && node_is_object(argument);
        call.arguments[i] = is_by_address ? lower_address(builder, argument) : lower(builder, argument);
    }
    return emit_call(builder, node, call);
}
