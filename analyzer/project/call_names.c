#include "project/call_names.h"

#include "base/each.h"

#include <inttypes.h>
#include <string.h>

struct definition {
    const struct indexed_file *file;
    const struct outline_record *record;
    struct definition *next;      /* of the same name */
    bool is_in_c_file, is_hidden; /* from other files */
    /* Of the last search that came to it. */
    guint search;
    struct definition *caller;
};

/* What is looked for, and the definitions that are known to lead there or not to. */
struct goal {
    GHashTable *names;
    GHashTable *c_names; /* those of them that are not just methods */
    GHashTable *ways, *dead_ends;
    unsigned traits;
};

struct call_names {
    struct index *index;
    struct relevance *relevance;
    guint64 version;
    struct arena *arena;     /* owns all below; NULL before the first question */
    GHashTable *definitions; /* name -> struct definition */
    GHashTable *goals;
    guint searches;
};

struct call_names *call_names_new(struct index *index, struct relevance *relevance)
{
    struct call_names *names = g_new(struct call_names, 1);
    *names = (struct call_names){.index = index, .relevance = relevance};
    return names;
}

void call_names_free(struct call_names *names)
{
    g_clear_pointer(&names->arena, arena_free);
    g_free(names);
}

static void *as_key(name_key name)
{
    return GSIZE_TO_POINTER(name & ~(name_key)USE_BITS);
}

static bool is_external(const struct outline_record *record)
{
    return record->kind == RECORD_CODE || record->kind == RECORD_METHOD;
}

static void catch_up(struct call_names *names)
{
    if (names->arena && names->version == index_version(names->index))
        return;
    g_clear_pointer(&names->arena, arena_free);
    names->arena = arena_new();
    names->version = index_version(names->index);
    names->definitions = arena_table(names->arena, NULL, NULL);
    names->goals = arena_table(names->arena, g_str_hash, g_str_equal);
    FOR_EACH(const struct indexed_file *, file, index_files(names->index)) {
        struct outline rest = file->outline;
        bool is_c = g_str_has_suffix(file->path, ".c");
        bool is_main = is_c || g_str_has_suffix(file->path, ".cpp");
        for (const struct outline_record *record; (record = outline_next_record(&rest));) {
            if (!record->name || (record->kind == RECORD_MACRO && record->count == 0))
                continue;
            struct definition *definition = ARENA_NEW(names->arena, struct definition);
            *definition =
                (struct definition){.file = file,
                                    .record = record,
                                    .next = g_hash_table_lookup(names->definitions, as_key(record->name)),
                                    .is_in_c_file = is_c,
                                    .is_hidden = is_main && !is_external(record)};
            g_hash_table_insert(names->definitions, as_key(record->name), definition);
        }
    }
}

/* The function, then the goal: the effects in hex, and the names that a config adds. */
char *reach_question(const struct models *models, effect_set kinds, const char *function)
{
    GString *question = g_string_new(NULL);
    g_string_printf(question, "%s\n%" PRIx64, function, kinds);
    g_autoptr(GPtrArray) added = names_with_effects(models, kinds, true);
    FOR_EACH(const char *, name, added)
        g_string_append_printf(question, " %s", name);
    return g_string_free(question, FALSE);
}

static struct goal *goal_of(struct call_names *names, const char *text)
{
    struct goal *goal = g_hash_table_lookup(names->goals, text);
    if (goal)
        return goal;
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    effect_set kinds = g_ascii_strtoull(text, NULL, 16);
    goal = ARENA_NEW(names->arena, struct goal);
    *goal = (struct goal){arena_table(names->arena, NULL, NULL), arena_table(names->arena, NULL, NULL),
                          arena_table(names->arena, NULL, NULL), arena_table(names->arena, NULL, NULL),
                          kinds & (EFFECT_SUSPEND | EFFECT_DRIVE) ? TRAIT_MAY_LABEL | TRAIT_SUSPENDS : 0};
    g_autoptr(GPtrArray) wanted = names_with_effects(NULL, kinds, true);
    g_autoptr(GPtrArray) functions = names_with_effects(NULL, kinds, false);
    for (guint i = 1; words[0] && words[i]; i++)
        g_ptr_array_add(functions, words[i]);
    g_ptr_array_extend(wanted, functions, NULL, NULL);
    g_ptr_array_add(wanted, kinds & EFFECT_THROW ? "throw" : "");
    g_ptr_array_add(wanted, kinds & EFFECT_FREE ? "delete" : "");
    FOR_EACH(const char *, name, wanted)
        g_hash_table_add(goal->names, as_key(key_of_name(name)));
    FOR_EACH(const char *, name, functions)
        g_hash_table_add(goal->c_names, as_key(key_of_name(name)));
    g_hash_table_insert(names->goals, (void *)arena_string(names->arena, text), goal);
    return goal;
}

/* A static function of a source file is seen only from there, and hides any other. */
static void add_callees(const struct call_names *names, struct definition *caller, name_key name,
                        GPtrArray *callees)
{
    struct definition *first = g_hash_table_lookup(names->definitions, as_key(name));
    bool has_own = false;
    for (const struct definition *callee = first; callee; callee = callee->next)
        has_own |= callee->file == caller->file && callee->record->kind == RECORD_STATIC_CODE;
    for (struct definition *callee = first; callee; callee = callee->next) {
        if (callee->search == names->searches ||
            (callee->file != caller->file && (has_own || callee->is_hidden)))
            continue;
        callee->search = names->searches;
        callee->caller = caller;
        g_ptr_array_add(callees, callee);
    }
}

/* Whether the definition itself is what is looked for. If not, its callees join the queue. */
static bool arrives(const struct call_names *names, const struct goal *goal, struct definition *definition,
                    GPtrArray *queue)
{
    const struct outline_record *record = definition->record;
    if ((record->traits & goal->traits) || g_hash_table_contains(goal->ways, definition))
        return true;
    GHashTable *wanted = definition->is_in_c_file ? goal->c_names : goal->names;
    for (uint32_t i = 0; i < record->count; i++) {
        name_key name = record->names[i];
        /* Its heading names it too. In C, that can mean no other function. */
        if (record->kind != RECORD_MACRO && as_key(name) == as_key(record->name) && definition->is_in_c_file)
            continue;
        bool is_called = record->kind == RECORD_MACRO || (name & USE_BITS);
        if ((is_called && g_hash_table_contains(wanted, as_key(name))) ||
            (goal->traits &&
             (project_macro_traits(names->relevance, name & ~(name_key)USE_BITS) & goal->traits)))
            return true;
        add_callees(names, definition, name, queue);
    }
    return false;
}

static bool reaches(struct call_names *names, struct goal *goal, struct definition *start)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, start);
    start->search = ++names->searches;
    start->caller = NULL;
    FOR_EACH(struct definition *, definition, queue) {
        if (g_hash_table_contains(goal->dead_ends, definition) || !arrives(names, goal, definition, queue))
            continue;
        for (struct definition *step = definition; step; step = step->caller)
            g_hash_table_add(goal->ways, step);
        return true;
    }
    FOR_EACH(struct definition *, definition, queue)
        g_hash_table_add(goal->dead_ends, definition);
    return false;
}

/* Where macros wrap a function's name, its body is listed under another. */
static bool may_reach(struct call_names *names, struct goal *goal, struct definition *definition)
{
    if (definition->record->kind != RECORD_POSSIBLE_NAME)
        return is_external(definition->record) && reaches(names, goal, definition);
    struct outline rest = definition->file->outline;
    rest.records = (const guint64 *)definition->record;
    const struct outline_record *body = outline_next_record(&rest);
    while (body && body->kind == RECORD_POSSIBLE_NAME)
        body = outline_next_record(&rest);
    struct definition *wrapped = body ? g_hash_table_lookup(names->definitions, as_key(body->name)) : NULL;
    while (wrapped && wrapped->record != body)
        wrapped = wrapped->next;
    return !wrapped || reaches(names, goal, wrapped);
}

GPtrArray *definers_that_reach(struct call_names *names, const char *question)
{
    catch_up(names);
    g_auto(GStrv) parts = g_strsplit(question, "\n", 2);
    GPtrArray *files = g_ptr_array_new();
    struct definition *definition =
        parts[0] && parts[1] ? g_hash_table_lookup(names->definitions, as_key(key_of_name(parts[0]))) : NULL;
    for (; definition; definition = definition->next) {
        if (may_reach(names, goal_of(names, parts[1]), definition))
            g_ptr_array_add(files, (void *)definition->file);
    }
    return files;
}
