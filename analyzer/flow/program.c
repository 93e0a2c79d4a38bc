#include "flow/program.h"

#include "base/each.h"
#include "flow/accessors.h"

struct program *program_new(struct unit *unit, const struct extra_names *names)
{
    struct arena *arena = arena_new();
    struct program *program = ARENA_NEW(arena, struct program);
    *program = (struct program){.arena = arena,
                                .unit = unit,
                                .names = names,
                                .studies = arena_table(arena, NULL, NULL),
                                .in_progress = arena_list(arena)};
    return program;
}

void program_free(struct program *program)
{
    arena_free(program->arena);
}

struct study *study_of(struct program *program, struct function *function)
{
    struct study *study = g_hash_table_lookup(program->studies, function);
    if (!study) {
        study = ARENA_NEW(program->arena, struct study);
        study->summaries = ARENA_ARRAY(program->arena, struct summary *, function->parameter_count);
        g_hash_table_insert(program->studies, function, study);
    }
    return study;
}

struct places *places_of(struct program *program, struct function *function)
{
    struct study *study = study_of(program, function);
    if (study->places)
        return study->places;
    /* These two are judged by the values in their state, which a summary of a callee does not hold. */
    bool is_drop = function->name && g_str_has_suffix(function->name, "drop");
    if (is_drop || has_poll_signature(function))
        inline_accessors(program->unit->arena, function, is_drop);
    study->places = places_new(program->arena, function);
    return study->places;
}

struct graph *graph_of(struct program *program, struct function *function)
{
    struct study *study = study_of(program, function);
    if (!study->graph) {
        study->graph =
            graph_build(program->arena, function, places_of(program, function), program->unit->language);
        graph_finish(study->graph);
    }
    return study->graph;
}

struct function *visible_callee(const struct node *call)
{
    struct function *function = call->kind == NODE_CALL ? call->function : NULL;
    return function && function_body(function) && !function->is_damaged ? function : NULL;
}

struct function *find_method(const struct program *program, const char *record, const char *name)
{
    if (!record)
        return NULL;
    g_autofree char *joined = g_strconcat(record, "_", name, NULL);
    FOR_EACH(struct function *, function, program->unit->functions) {
        bool matches = function->owner
                           ? g_str_equal(function->owner, record) && g_str_equal(function->name, name)
                           : g_str_equal(function->name, joined);
        if (matches && function_body(function))
            return function;
    }
    return NULL;
}
