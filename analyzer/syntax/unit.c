#include "syntax/unit.h"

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
    return unit;
}

void unit_free(struct unit *unit)
{
    arena_free(unit->arena);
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
