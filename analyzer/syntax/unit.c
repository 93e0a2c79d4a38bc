#include "syntax/unit.h"

#include "base/checksum.h"
#include "base/each.h"

struct unit *unit_new(const char *path, enum language language)
{
    struct arena *arena = arena_new();
    struct unit *unit = ARENA_NEW(arena, struct unit);
    unit->arena = arena;
    unit->path = arena_own(arena, real_path(path), g_free);
    unit->language = language;
    unit->functions = arena_list(arena);
    unit->problems = arena_list(arena);
    unit->records = arena_table(arena, g_str_hash, g_str_equal);
    unit->inputs = arena_list(arena);
    unit->absent_inputs = arena_list(arena);
    unit->listed_folders = arena_list(arena);
    unit->answers = arena_list(arena);
    unit->skipped =
        arena_own(arena, g_array_new(FALSE, FALSE, sizeof(struct span)), (GDestroyNotify)g_array_unref);
    unit->headers = arena_list(arena);
    unit->flags = arena_list(arena);
    unit->build_names = arena_list(arena);
    return unit;
}

void unit_free(struct unit *unit)
{
    arena_free(unit->arena);
}

static void add_new_strings(struct arena *arena, GPtrArray *list, const GPtrArray *more)
{
    g_autoptr(GHashTable) known = g_hash_table_new(long_string_hash, g_str_equal);
    FOR_EACH(char *, text, list)
        g_hash_table_add(known, text);
    FOR_EACH(char *, text, more) {
        if (g_hash_table_add(known, text))
            g_ptr_array_add(list, (void *)arena_string(arena, text));
    }
}

void unit_depend_on(struct unit *unit, const struct unit *other)
{
    add_new_strings(unit->arena, unit->inputs, other->inputs);
    add_new_strings(unit->arena, unit->absent_inputs, other->absent_inputs);
    add_new_strings(unit->arena, unit->listed_folders, other->listed_folders);
    add_new_strings(unit->arena, unit->answers, other->answers);
}

bool offset_is_skipped(const GArray *skipped, uint32_t offset)
{
    for (guint i = 0; i < skipped->len; i++) {
        struct span range = g_array_index(skipped, struct span, i);
        if (range.begin <= offset && offset < range.end)
            return true;
    }
    return false;
}

const struct source *unit_adopt_source(struct unit *unit, struct source *source)
{
    return arena_own(unit->arena, source, (GDestroyNotify)source_free);
}

struct problem *unit_add_problem(struct unit *unit, struct span span, bool in_coroutine, const char *format,
                                 ...)
{
    struct problem *problem = ARENA_NEW(unit->arena, struct problem);
    problem->span = span;
    problem->in_coroutine = in_coroutine;
    va_list arguments;
    va_start(arguments, format);
    problem->reason = arena_own(unit->arena, g_strdup_vprintf(format, arguments), g_free);
    va_end(arguments);
    g_ptr_array_add(unit->problems, problem);
    return problem;
}

const struct node *function_body(struct function *function)
{
    void (*read_body)(struct function *) = function->read_body;
    function->read_body = NULL;
    if (read_body)
        read_body(function);
    return function->body;
}

const struct record *unit_record(struct unit *unit, const char *name)
{
    if (!name)
        return NULL;
    struct record *record = g_hash_table_lookup(unit->records, name);
    return record || !unit->read_record ? record : unit->read_record(unit, name);
}

bool is_named_by_initialiser(struct unit *unit, const struct variable *global)
{
    unit_globals(unit);
    return global->is_in_initialiser;
}

const GPtrArray *unit_globals(struct unit *unit)
{
    if (!unit->globals) {
        unit->globals = arena_list(unit->arena);
        if (unit->read_globals && unit->origin)
            unit->read_globals(unit);
    }
    return unit->globals;
}

const struct field *record_field(const struct record *record, const char *name)
{
    FOR_EACH(const struct field *, field, record->fields) {
        if (g_strcmp0(field->name, name) == 0)
            return field;
    }
    return NULL;
}

bool has_poll_signature(const struct function *function)
{
    return function->parameter_count == 2 && !function->is_method && function->result &&
           function->result->kind == TYPE_SCALAR && function->result->size == sizeof(int64_t) &&
           function->parameters[0]->type->kind == TYPE_POINTER &&
           function->parameters[1]->type->kind == TYPE_POINTER;
}

bool has_future_poll_signature(const struct function *function)
{
    const struct type *context =
        function->parameter_count == 2 ? function->parameters[1]->type->target : NULL;
    if (!context || !function->result || !function->parameters[0]->type->target)
        return false;
    return g_strcmp0(context->name, "async_context") == 0
               ? function->result->kind == TYPE_SCALAR
               : g_strcmp0(context->name, "Context") == 0 && g_strcmp0(function->result->name, "Poll") == 0;
}
