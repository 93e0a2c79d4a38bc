/* Whether f(&x) reads or writes: by the callee's body, then by `const`, then by well-known names. */
#include "base/each.h"
#include "base/prefix.h"
#include "flow/access.h"
#include "flow/summary.h"

#include <string.h>

static bool points_to_const(const struct type *type)
{
    while (type->target && type->target->kind == TYPE_ARRAY && !type->target->is_const)
        type = type->target;
    return type->target && (type->target->is_const || (type->kind == TYPE_ARRAY && type->is_const));
}

static bool is_const_argument(const struct node *call, uint32_t index)
{
    const struct function *callee = call->function;
    return points_to_const(call_argument(call, index)->type) ||
           (callee && index < callee->parameter_count && points_to_const(callee->parameters[index]->type));
}

/* Text among the extra arguments of a function with a format is there to be printed. */
static bool is_printed(const struct node *call, uint32_t index)
{
    const struct function *callee = call->function;
    if (!callee || !callee->is_variadic || index < callee->parameter_count || callee->parameter_count == 0 ||
        strstr(callee->name, "scan") || strstr(callee->name, "unpack") || strstr(callee->name, "parse"))
        return false;
    const struct node *format = strip_casts(call_argument(call, callee->parameter_count - 1));
    const struct type *element = call_argument(call, index)->type->target;
    return format->kind == NODE_LITERAL && element && element->size == 1;
}

static bool starts_afresh(const char *method)
{
    static const char *const beginnings[] = {"init", "reset", "clear", "assign", "set", "operator", NULL};
    return !method || has_any_prefix(method, beginnings);
}

static bool adds_element(const char *method)
{
    static const char *const beginnings[] = {"push", "append", "insert", "emplace", "operator+=", NULL};
    return has_any_prefix(method, beginnings);
}

static unsigned effects_without_body(const struct node *call, uint32_t index)
{
    static const unsigned effects[] = {[USE_UNKNOWN] = EFFECT_UNKNOWN,
                                       [USE_READS] = EFFECT_READS,
                                       [USE_WRITES] = EFFECT_WRITES,
                                       [USE_UPDATES] = EFFECT_READS | EFFECT_WRITES};
    if (call->kind == NODE_OPAQUE)
        return EFFECT_CLEARS;
    enum pointer_use use = known_pointer_use(call, index);
    if (is_const_argument(call, index) || (use == USE_UNKNOWN && is_printed(call, index)))
        return EFFECT_READS;
    if (index > 0 || !(call->flags & FLAG_METHOD) || starts_afresh(call->name))
        return effects[use];
    /* A method needs its receiver to be there. */
    return EFFECT_READS | (call_means(NULL, MEANS_POLLING, call) || adds_element(call->name) ? EFFECT_WRITES
                                                                                             : EFFECT_CLEARS);
}

/* The bodies of C++ containers read their own insides even to empty them, so the name says more. 0 if it does
 * not. */
static unsigned effects_of_library_method(const struct node *call, uint32_t index)
{
    static const char *const replacing[] = {"operator=", "assign", "clear", "reset", NULL};
    if (index > 0 || !(call->flags & FLAG_METHOD) || !call->function || call->function->is_checked)
        return 0;
    if (g_strv_contains(replacing, call->function->name))
        return call_argument_count(call) > 1 ? EFFECT_WRITES : EFFECT_CLEARS;
    return adds_element(call->function->name) ? EFFECT_READS | EFFECT_WRITES : 0;
}

static void add_access(struct program *program, GPtrArray *accesses, const struct step *call,
                       const struct place *place, unsigned effects)
{
    struct access *access = ARENA_NEW(program->arena, struct access);
    *access = (struct access){call, call->node, place, effects};
    g_ptr_array_add(accesses, access);
}

GPtrArray *argument_accesses(struct program *program, const struct graph *graph, const struct step *call,
                             uint32_t argument, const struct place *target)
{
    GPtrArray *accesses = g_ptr_array_new();
    unsigned known =
        program->unit->language == LANGUAGE_CXX ? effects_of_library_method(call->node, argument) : 0;
    const struct summary *summary = known ? NULL : argument_summary(program, call->node, argument);
    if (!summary) {
        add_access(program, accesses, call, target,
                   known ? known : effects_without_body(call->node, argument));
        return accesses;
    }
    bool is_const = is_const_argument(call->node, argument);
    FOR_EACH(const struct access *, inner, summary->accesses) {
        unsigned effects = inner->effects;
        if (is_const && !(effects & EFFECT_WRITES) && (effects & EFFECT_UNKNOWN))
            effects = EFFECT_READS;
        if (effects)
            add_access(program, accesses, call, place_rebase(graph->places, inner->place, target), effects);
    }
    return accesses;
}

unsigned call_effects_on(struct program *program, const struct graph *graph, const struct step *call,
                         const struct place *place)
{
    unsigned effects = 0;
    for (uint32_t i = 0; call->kind == STEP_CALL && i < call_argument_count(call->node); i++) {
        const struct place *target = place_pointed_to(graph->places, call_argument(call->node, i));
        if (!target || !place || target->root != place->root || target->indirections != place->indirections)
            continue;
        g_autoptr(GPtrArray) accesses = argument_accesses(program, graph, call, i, target);
        FOR_EACH(const struct access *, access, accesses) {
            bool is_buffer = access->place->kind == PLACE_TARGET && place->kind == PLACE_TARGET &&
                             access->place->parent == place->parent;
            if (is_buffer || places_overlap(place_cell(access->place), place))
                effects |= access->effects;
        }
    }
    return effects;
}
