#include "ir/access_path.h"

#include "ir/program.h"

#include <inttypes.h>
#include <string.h>

/* Recursion along a list or an array would make ever longer paths, so these apply once it has been met. */
enum { MOST_INDIRECTIONS = 3, DEEPEST_PLACE = 16, FURTHEST_ELEMENT = 16 };

static void append_name(GString *path, const char *name)
{
    for (; *name; name++) {
        if (g_ascii_isalnum(*name) || *name == '_')
            g_string_append_c(path, *name);
        else
            g_string_append_printf(path, "%%%02X", (guchar)*name);
    }
}

static void append_selectors(const struct graph *graph, GString *path, const struct place *place,
                             uint32_t from_depth)
{
    if (place->depth <= from_depth)
        return;
    append_selectors(graph, path, place->parent, from_depth);
    bool is_known = place->offset != ANY_OFFSET &&
                    (!graph->is_recurring || ABS(place->offset) <= FURTHEST_ELEMENT * stride_of(place->type));
    g_autofree char *offset = is_known ? g_strdup_printf("%" PRId64, place->offset) : NULL;
    if (place->kind == PLACE_MEMBER) {
        g_string_append_c(path, '.');
        append_name(path, place->name);
    } else if (place->kind == PLACE_ELEMENT) {
        g_string_append_printf(path, "[%s]", offset ? offset : "");
    } else {
        /* `$1` is the target already. */
        g_string_append(path, place->depth > 1 || path->str[0] == '@' ? "*" : "");
        if (place->offset != 0)
            g_string_append_printf(path, "+%s", offset ? offset : "?");
    }
}

const char *path_of_place(const struct graph *graph, const struct place *place)
{
    if (!place || place->root->storage == STORAGE_LOCAL ||
        (graph->is_recurring && (place->indirections > MOST_INDIRECTIONS || place->depth > DEEPEST_PLACE)))
        return NULL;
    g_autoptr(GString) path = g_string_new("@");
    if (place->root->storage == STORAGE_PARAMETER) {
        uint32_t index = 0;
        while (index < graph->function->parameter_count && graph->function->parameters[index] != place->root)
            index++;
        if (!place_depends_on(place,
                              place_shifted(graph->places, target_of_parameter(graph, index), ANY_OFFSET)))
            return NULL;
        if (index == graph->function->parameter_count)
            return arena_printf(graph->arena, "$%u...", index + 1);
        g_string_printf(path, "$%u", index + 1);
    } else {
        append_name(path, place->root->name);
        g_string_append(path, place->root->file ? "@" : "");
        append_name(path, place->root->file ? place->root->file : "");
    }
    append_selectors(graph, path, place, 0);
    return arena_string(graph->arena, path->str);
}

const char *path_in_callee(const struct step *call, uint32_t argument, const struct place *place)
{
    const struct place *target = argument_target(call, argument);
    if (!place_is_part_of(place, target))
        return NULL;
    g_autoptr(GString) path = g_string_new(NULL);
    g_string_printf(path, "$%u", argument + 1);
    append_selectors(call->graph, path, place, target->depth);
    return arena_string(call->graph->arena, path->str);
}

const char *path_in_copy(const struct graph *graph, const struct place *part, const struct place *copy)
{
    g_autoptr(GString) path = g_string_new("$1");
    append_selectors(graph, path, part, copy->depth);
    return arena_string(graph->arena, path->str);
}

/* What an allocator's function frees: its `void *`, or else the last pointer that it may write through. */
static uint32_t block_argument(const struct step *call)
{
    uint32_t found = NO_ARGUMENT;
    for (uint32_t i = 0; i < call->argument_count; i++) {
        bool is_declared = call->callee && i < call->callee->parameter_count;
        const struct type *type = is_declared ? call->callee->parameters[i]->type : call->arguments[i]->type;
        if (type->kind == TYPE_POINTER && type->target->kind == TYPE_VOID)
            return i;
        found = type->kind == TYPE_POINTER && !type->target->is_const ? i : found;
    }
    return found;
}

bool path_starts_at(const struct step *call, const char *path, uint32_t argument)
{
    if (!path || path[0] != '$' || argument == NO_ARGUMENT)
        return (!path || path[0] != '$') && argument == NO_ARGUMENT;
    if (g_str_equal(path, "$last"))
        return argument + 1 == call->argument_count;
    if (g_str_equal(path, "$block"))
        return argument == block_argument(call);
    char *rest = NULL;
    guint64 number = g_ascii_strtoull(path + 1, &rest, 10);
    return g_str_equal(rest, "...") ? argument + 1 >= number : argument + 1 == number;
}

static const char *take_name(const struct graph *graph, const char **path)
{
    const char *start = *path;
    while (g_ascii_isalnum(**path) || **path == '_' || **path == '%')
        ++*path;
    g_autofree char *name = g_uri_unescape_segment(start, *path, NULL);
    return arena_string(graph->arena, name ? name : "");
}

static int64_t take_offset(const char **path)
{
    const char *start = *path;
    int64_t offset = g_ascii_strtoll(start, (char **)path, 10);
    offset = *path == start ? ANY_OFFSET : offset;
    *path += **path == ']' || **path == '?';
    return offset;
}

static const struct place *member_named(const struct graph *graph, const struct place *whole,
                                        const char *name)
{
    const struct record *record = unit_record(graph->program->unit, whole->type->name);
    const struct field *field = record ? record_field(record, name) : NULL;
    return place_child(graph->places, whole, PLACE_MEMBER, name, 0, field ? field->type : NULL);
}

static const struct place *follow_selectors(const struct graph *graph, const struct place *place,
                                            const char *path)
{
    while (place && *path && !g_str_equal(path, "...")) {
        char selector = *path++;
        if (selector == '.') {
            place = member_named(graph, place, take_name(graph, &path));
        } else if (selector == '[') {
            place = place_child(graph->places, place, PLACE_ELEMENT, NULL, take_offset(&path),
                                place->type->target);
        } else if (selector == '+') {
            int64_t offset = take_offset(&path);
            place = place_is_indexed(place) ? place_shifted(graph->places, place, offset) : place;
        } else {
            place = selector == '*' ? place_target(graph->places, place, 0) : NULL;
        }
    }
    return place;
}

const struct place *place_in_copy(const struct step *load, const char *path)
{
    return follow_selectors(load->graph, load->place, path + strlen("$1"));
}

const struct place *place_at_path(const struct graph *graph, const char *path)
{
    if (path[0] == '$') {
        char *rest = NULL;
        uint32_t number = (uint32_t)g_ascii_strtoull(path + 1, &rest, 10);
        return follow_selectors(graph, target_of_parameter(graph, number - 1), rest);
    }
    path++;
    const char *name = take_name(graph, &path);
    bool is_static = *path == '@';
    path += is_static;
    const struct place *global =
        place_of_global(graph->places, name, is_static ? take_name(graph, &path) : NULL);
    return follow_selectors(graph, global, path);
}

const struct place *place_in_caller(const struct step *call, const char *path, uint32_t argument)
{
    if (!path || path[0] != '$')
        return path && path[0] == '@' ? place_at_path(call->graph, path) : NULL;
    for (uint32_t i = 0; argument == NO_ARGUMENT && i < call->argument_count; i++)
        argument = path_starts_at(call, path, i) ? i : argument;
    if (argument == NO_ARGUMENT)
        return NULL;
    for (path++; g_ascii_isalnum(*path);)
        path++;
    return follow_selectors(call->graph, argument_target(call, argument), path);
}
