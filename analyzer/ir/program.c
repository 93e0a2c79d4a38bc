#include "ir/program.h"

#include "base/each.h"
#include "ir/accessors.h"

struct program *program_new(struct unit *unit, const char *const *model_lines)
{
    struct arena *arena = arena_new();
    struct program *program = ARENA_NEW(arena, struct program);
    *program = (struct program){.arena = arena,
                                .unit = unit,
                                .models = models_new(arena, model_lines, unit->language == LANGUAGE_SAFEC),
                                .lowered = arena_table(arena, NULL, NULL),
                                .answers = arena_table(arena, g_str_hash, g_str_equal)};
    return program;
}

void program_free(struct program *program)
{
    arena_free(program->arena);
}

struct lowered *lowered_of(struct program *program, struct function *function)
{
    struct lowered *lowered = g_hash_table_lookup(program->lowered, function);
    if (!lowered) {
        lowered = ARENA_NEW(program->arena, struct lowered);
        g_hash_table_insert(program->lowered, function, lowered);
    }
    return lowered;
}

struct places *places_of(struct program *program, struct function *function)
{
    struct lowered *lowered = lowered_of(program, function);
    if (lowered->places)
        return lowered->places;
    /* Its shape lies in the slots of its state, which it may reach through accessors. */
    if (has_poll_signature(function))
        inline_accessors(program, function);
    lowered->places = places_new(program->arena, function, program->models);
    return lowered->places;
}

struct graph *graph_of(struct program *program, struct function *function)
{
    struct lowered *lowered = lowered_of(program, function);
    if (!lowered->graph) {
        lowered->graph = graph_build(program, function);
        graph_finish(lowered->graph);
    }
    return lowered->graph;
}

bool is_entry_point(const struct function *function)
{
    return !function->owner && g_str_equal(function->name, "main");
}

bool has_readable_body(struct function *function)
{
    return function && function_body(function) && !function->is_damaged;
}

struct function *visible_callee(const struct node *call)
{
    return call->kind == NODE_CALL && has_readable_body(call->function) ? call->function : NULL;
}

GHashTable *globals_assigned_by(struct program *program, struct function *function)
{
    struct lowered *lowered = lowered_of(program, function);
    if (lowered->assigned_globals)
        return lowered->assigned_globals;
    GHashTable *globals = lowered->assigned_globals = arena_table(program->arena, NULL, NULL);
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(reached, function);
    FOR_EACH(struct function *, callee, reached) {
        const struct node *body = callee && !callee->is_library ? function_body(callee) : NULL;
        FOR_EACH_NODE(node, body) {
            if (node->kind == NODE_ASSIGN && node->children[0]->kind == NODE_VARIABLE)
                g_hash_table_add(globals, node->children[0]->variable);
            else if (node->kind == NODE_CALL && g_hash_table_add(seen, node->function))
                g_ptr_array_add(reached, node->function);
        }
    }
    return globals;
}

struct function *function_elsewhere(struct program *program, const char *name, struct program **owner)
{
    g_autoptr(GPtrArray) others = program->solver ? program->solver->find_definers(program, name) : NULL;
    struct program *other = others && others->len == 1 ? others->pdata[0] : NULL;
    for (guint i = 0; other && i < other->unit->functions->len; i++) {
        struct function *function = other->unit->functions->pdata[i];
        if (function->is_static || !g_str_equal(function->name, name) || !has_readable_body(function))
            continue;
        if (owner)
            *owner = other;
        return function;
    }
    return NULL;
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
