/* A callee out of sight is judged by its declaration and by how it is called. In doubt it does no harm. */
#include "analysis/effects.h"

static const struct type *parameter_type(const struct step *call, uint32_t index)
{
    return call->callee && index < call->callee->parameter_count ? call->callee->parameters[index]->type
                                                                 : &unknown_type;
}

bool is_const_argument(const struct step *call, uint32_t argument)
{
    return argument < 64 && (call->const_arguments >> argument & 1);
}

/* Text among the extra arguments of a function with a format is there to be printed. */
static bool is_printed(const struct step *call, uint32_t index)
{
    const struct function *callee = call->callee;
    const struct type *element = call->arguments[index]->type->target;
    return callee && callee->is_variadic && callee->parameter_count > 0 && index >= callee->parameter_count &&
           call->arguments[callee->parameter_count - 1]->kind == VALUE_LITERAL && element &&
           element->size == 1 && (callee->result->kind == TYPE_VOID || !is_named_like_scanf(callee->name));
}

static effect_set assumed_access(const struct step *call, uint32_t index)
{
    if (call->kind == STEP_OPAQUE)
        return EFFECT_CLOBBER;
    if (is_const_argument(call, index) || is_printed(call, index))
        return EFFECT_READ;
    if (index > 0 || !call->is_method)
        return EFFECT_USE;
    if (step_has_model(call, EFFECT_POLL))
        return EFFECT_READ | EFFECT_WRITE;
    /* A method whose result is used answers a question about its receiver. */
    return call->is_statement ? EFFECT_USE : EFFECT_READ;
}

/* Whether the result is a struct with a member that could point to what the argument points to. */
static bool may_return_view(const struct step *call, uint32_t index)
{
    const struct record *record = call->result->kind == TYPE_RECORD
                                      ? unit_record(call->graph->program->unit, call->result->name)
                                      : NULL;
    const struct type *lent = call->arguments[index]->type->target;
    bool may_fill = parameter_type(call, index)->target && !parameter_type(call, index)->target->is_const;
    bool is_future = false;
    for (guint i = 0; record && i < record->fields->len; i++)
        is_future |= is_future_handle(((const struct field *)record->fields->pdata[i])->type);
    for (guint i = 0; record && lent && i < record->fields->len; i++) {
        const struct type *type = ((const struct field *)record->fields->pdata[i])->type;
        const struct type *viewed = type->kind == TYPE_ARRAY ? NULL : type->target;
        /* Text in a field that is not const is more often a copy, but a future keeps the buffer it fills. */
        bool may_be_copy = viewed && viewed->size == 1 && !viewed->is_const && type->kind == TYPE_POINTER &&
                           !(may_fill && is_future);
        if (viewed && !may_be_copy && viewed->kind == lent->kind && viewed->size == lent->size &&
            g_strcmp0(viewed->name, lent->name) == 0)
            return true;
    }
    return false;
}

struct clause assumed_clause(const struct step *call, enum topic topic, uint32_t argument)
{
    if (topic != TOPIC_ESCAPE)
        return clause_of(topic == TOPIC_ACCESS ? assumed_access(call, argument) : 0, NULL);
    /* SafeC moves a future into the combinator that it is given to. */
    bool is_moved = call->graph->program->unit->language == LANGUAGE_SAFEC &&
                    !call->arguments[argument]->type->target && !(argument == 0 && call->is_method);
    struct clause clause = clause_of(call->is_statement ? EFFECT_UNLINK : 0, NULL);
    if (is_moved || may_return_view(call, argument)) {
        clause.kinds |= EFFECT_KEEP;
        clause.holder = "result";
    }
    return clause;
}
