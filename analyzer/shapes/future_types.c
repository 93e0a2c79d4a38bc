#include "shapes/future_types.h"

#include "base/each.h"
#include "lex/words.h"
#include "project/path_hints.h"

bool includes_reference_header(const struct unit *unit)
{
    FOR_EACH(const char *, path, unit->inputs) {
        if (g_str_has_suffix(path, "/async/coro.h"))
            return true;
    }
    return false;
}

const char *future_name(const struct coroutine *coroutine)
{
    const struct place *holder = state_holder(coroutine);
    const struct function *function = coroutine->function;
    bool is_self = coroutine->mechanism == MECHANISM_ASYNC && holder && holder->depth == 1 &&
                   function->parameter_count > 0 && holder->root == function->parameters[0];
    if (!is_self)
        return NULL;
    return function->owner ? function->owner : holder->type->name;
}

const struct coroutine *coroutine_of_future(struct program *program, const struct type *type)
{
    const struct coroutine *coroutine = first_coroutine_of(program, find_method(program, type->name, "poll"));
    return coroutine && future_name(coroutine) ? coroutine : NULL;
}

const struct coroutine *coroutine_dropped_by(struct program *program, struct function *drop)
{
    if (!g_str_has_suffix(drop->name, "drop") || drop->parameter_count != 1 ||
        !drop->parameters[0]->type->target)
        return NULL;
    const char *name = drop->owner ? drop->owner : drop->parameters[0]->type->target->name;
    if (find_method(program, name, "drop") != drop || drop->is_damaged)
        return NULL;
    const struct coroutine *coroutine = coroutine_of_future(program, &(struct type){.name = name});
    return coroutine && coroutine->graph ? coroutine : NULL;
}

/* Each coroutine of a file asks, so the file is read once. */
static bool names_function(struct program *program, const struct source *source, const char *name)
{
    g_autofree char *key = g_strdup_printf("words %p", (const void *)source);
    GHashTable *words = g_hash_table_lookup(program->answers, key);
    if (!words) {
        words = arena_table(program->arena, g_str_hash, g_str_equal);
        g_hash_table_insert(program->answers, (void *)arena_string(program->arena, key), words);
        struct span rest = text_from(source, 0);
        for (struct span word; next_word(&rest, &word);) {
            g_autofree char *text = word_is_name(word) ? span_text(word) : NULL;
            if (text && !g_hash_table_contains(words, text))
                g_hash_table_add(words, (void *)arena_string(program->arena, text));
        }
    }
    return g_hash_table_contains(words, name);
}

bool is_drop_out_of_sight(struct program *program, const struct coroutine *coroutine)
{
    const char *name = future_name(coroutine);
    const struct record *record = name ? unit_record(program->unit, name) : NULL;
    if (!record || find_method(program, name, "drop"))
        return false;
    const char *function = arena_printf(program->arena, "%s_drop", name);
    return g_ptr_array_find_with_equal_func(record->method_names, "drop", g_str_equal, NULL) ||
           names_function(program, record->span.source, function) ||
           names_function(program, coroutine->function->span.source, function);
}

bool find_drop_of(const struct coroutine *coroutine, struct function **drop)
{
    struct program *program = coroutine->graph->program;
    const char *name = future_name(coroutine);
    *drop = find_method(program, name, "drop");
    return *drop ? !(*drop)->is_damaged && (*drop)->parameter_count > 0
                 : name && unit_record(program->unit, name) && !is_drop_out_of_sight(program, coroutine);
}

bool is_private_record(const struct unit *unit, const struct record *record)
{
    return record && record->span.source && g_str_equal(record->span.source->path, unit->path) &&
           !is_header_path(unit->path);
}

const struct step *poll_step(const struct coroutine *coroutine, const struct point *point)
{
    if (point->label->kind != NODE_ASYNC_AWAIT || !node_child(point->label, 0))
        return NULL;
    const GPtrArray *steps = coroutine->graph->steps;
    const struct step *step = step_at(coroutine->graph, point->label);
    while (step && step->kind != STEP_POLL)
        step = steps->pdata[step->index + 1];
    return step;
}
