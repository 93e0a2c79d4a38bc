#include "shapes/leaf_futures.h"

#include "base/each.h"
#include "shapes/future_types.h"
#include "shapes/recognise.h"

const struct variable *context_parameter(const struct function *function)
{
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const struct type *type = function->parameters[i]->type;
        const char *name = (type->target ? type->target : type)->name;
        if (g_strcmp0(name, "Context") == 0 || g_strcmp0(name, "async_context") == 0)
            return function->parameters[i];
    }
    return NULL;
}

/* A helper with the same signature is no future's poll: it has another name, and is in no method table. */
static bool is_poll_of_future(const struct unit *unit, const struct function *function)
{
    if (!has_future_poll_signature(function) || !function->span.source ||
        (unit->language != LANGUAGE_SAFEC && !includes_reference_header(unit)))
        return false;
    if (function->owner)
        return g_str_equal(function->name, "poll");
    const struct type *future = function->parameters[0]->type->target;
    g_autofree char *name = g_strconcat(future->name ? future->name : "", "_poll", NULL);
    return future->kind == TYPE_POINTER ? is_used_as_value(function) : g_str_equal(function->name, name);
}

static bool is_pending_value(const struct value *value)
{
    int64_t status = 0;
    if (value && value->kind == VALUE_RESULT)
        return g_strcmp0(value->node->owner, "Poll") == 0 && g_strcmp0(value->step->name, "pending") == 0;
    return is_constant(value, &status) && status == 0;
}

bool gives_pending(const struct path *path)
{
    return path->step->kind == STEP_RETURN && is_pending_value(value_on_path(path, path->step->value));
}

static enum verdict find_departures(struct path *path, void *departures)
{
    if (gives_pending(path))
        g_hash_table_add(departures, (void *)path->step);
    return keep_choices_apart(path);
}

static void wire_returns(struct program *program, struct coroutine *coroutine)
{
    struct graph *graph = coroutine->graph;
    g_autoptr(GHashTable) departures = g_hash_table_new(NULL, NULL);
    find_tested_places(graph);
    walk_after(graph->entry, (struct walk){.visit = find_departures, .data = departures});
    for (guint i = 0, count = graph->steps->len; i < count; i++) {
        struct step *step = graph->steps->pdata[i];
        if (!g_hash_table_contains(departures, step))
            continue;
        struct point *point = point_new(program, coroutine, step->node->span);
        point->label = point->store = step->node;
        point->is_by_hand = true;
        /* No poll follows a return that may also give Ready. */
        add_suspension(coroutine, point, step,
                       is_pending_value(step->value) ? graph->entry->edges->to : NULL);
    }
}

struct coroutine *recognise_leaf_future(struct program *program, struct function *function)
{
    if (!is_poll_of_future(program->unit, function))
        return NULL;
    struct coroutine *coroutine = coroutine_new(program, function, MECHANISM_LEAF, NULL);
    if (function->is_damaged)
        return coroutine;
    coroutine->graph = graph_build(program, function);
    wire_returns(program, coroutine);
    finish_wiring(coroutine);
    return coroutine;
}
