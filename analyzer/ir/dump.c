/* A graph as text. */
#include "base/each.h"
#include "ir/graph.h"

#include <inttypes.h>

static void append_place(GString *text, const struct place *place)
{
    if (!place || !place->parent) {
        g_string_append(text, place ? place->root->name : "?");
        return;
    }
    append_place(text, place->parent);
    if (place->kind == PLACE_MEMBER)
        g_string_append_printf(text, ".%s", place->name);
    else if (place->kind == PLACE_TARGET)
        g_string_append_c(text, '*');
    if (place->offset == ANY_OFFSET)
        g_string_append(text, "[]");
    else if (place->offset != 0 || place->kind == PLACE_ELEMENT)
        g_string_append_printf(text, "[%" PRId64 "]", place->offset / stride_of(place->type));
}

static void append_value(GString *text, const struct value *value);

static void append_list(GString *text, const char *name, const struct value *const *values, uint32_t count)
{
    g_string_append_printf(text, "%s(", name);
    for (uint32_t i = 0; i < count; i++) {
        g_string_append(text, i > 0 ? ", " : "");
        append_value(text, values[i]);
    }
    g_string_append_c(text, ')');
}

static void append_value(GString *text, const struct value *value)
{
    static const char *const operations[] = {
        "", "!", "-", "+", "-", "*", "==", "!=", "<", "<=", ">", ">=", "&&", "||", ","};
    static const char *const kinds[] = {[VALUE_UNKNOWN] = "unknown",
                                        [VALUE_LITERAL] = "literal",
                                        [VALUE_UNNAMED] = "unnamed",
                                        [VALUE_CHOICE] = "choice",
                                        [VALUE_AGGREGATE] = "aggregate"};
    if (!value) {
        g_string_append_c(text, '?');
    } else if (value->step) {
        g_string_append_printf(text, "%%%u", value->step->index);
    } else if (value->kind == VALUE_CONSTANT) {
        g_string_append_printf(text, "%" PRId64, value->number);
    } else if (value->kind == VALUE_LOAD || value->kind == VALUE_ADDRESS) {
        g_string_append(text, value->kind == VALUE_ADDRESS ? "&" : "");
        append_place(text, value->kind == VALUE_ADDRESS ? value->target : value->place);
    } else if (value->kind == VALUE_FUNCTION) {
        g_string_append(text, value->name);
    } else if (value->kind == VALUE_OPERATION) {
        append_list(text, value->operation == OPERATION_OTHER ? value->name : operations[value->operation],
                    value->operands, value->count);
    } else {
        append_list(text, kinds[value->kind], value->operands, value->count);
    }
}

/* Passes over the steps that only join paths. */
static const struct step *next_shown(const struct step *step)
{
    for (guint left = step->graph->steps->len;
         left > 0 && step->kind == STEP_NOTHING && step->edges && !step->edges->next; left--)
        step = step->edges->to;
    return step;
}

static void append_step(GString *text, const struct step *step)
{
    static const char *const kinds[] = {"end",  "declare", "load", "store",  "call",  "opaque",
                                        "poll", "branch",  "jump", "return", "throw", "suspend"};
    static const char *const edges[] = {"", "true ", "false ", "case ", "default ", "leave ", "resume "};
    g_string_append_printf(text, "%u: %s", step->index, kinds[step->kind]);
    if (step->place || step->kind == STEP_STORE)
        append_place(g_string_append_c(text, ' '), step->place);
    if (step->value)
        append_value(g_string_append(text, step->kind == STEP_STORE ? " = " : " "), step->value);
    if (step->kind == STEP_CALL || step->kind == STEP_OPAQUE)
        append_list(g_string_append(text, step->name ? " " : ""), step->name ? step->name : "",
                    step->arguments, step->argument_count);
    FOR_EACH_EDGE(edge, step) {
        g_string_append_printf(text, "%s%s", edge == step->edges ? " -> " : ", ", edges[edge->kind]);
        if (edge->kind == EDGE_CASE && range_is_exact(edge->values))
            g_string_append_printf(text, "%" PRId64 ": ", edge->values.low);
        g_string_append_printf(text, "%u", next_shown(edge->to)->index);
    }
    g_string_append_c(text, '\n');
}

char *graph_text(const struct graph *graph)
{
    GString *text = g_string_new(NULL);
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && next_shown(step) == step)
            append_step(text, step);
    }
    return g_string_free(text, FALSE);
}
