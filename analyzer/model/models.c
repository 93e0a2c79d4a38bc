#include "model/models.h"

#include "base/each.h"
#include "base/sort.h"

#include <string.h>

struct model {
    const char *owner; /* `*` for a method of any type */
    int arity;
    const char *text;
    const struct summary *summary; /* parsed on first use */
    struct model *next;            /* with the same name; a later line comes first */
};

struct models {
    struct arena *arena;
    GHashTable *by_name;
    bool is_safec;
};

static const struct models *builtins(void);

static const struct summary *summary_of_model(const struct models *table, struct model *model)
{
    if (!model->summary)
        model->summary = summary_parse(table->arena, model->text, NULL);
    if (!model->summary)
        model->summary = summary_parse(table->arena, "also", NULL);
    return model->summary;
}

static const struct summary *find_in(const struct models *table, bool is_safec, const char *owner,
                                     const char *name, int arity)
{
    const struct summary *found = NULL;
    for (struct model *model = g_hash_table_lookup(table->by_name, name); model; model = model->next) {
        bool is_exact = g_strcmp0(model->owner, owner) == 0;
        if ((!is_exact && (found || !owner || g_strcmp0(model->owner, "*") != 0)) ||
            (model->arity != ANY_ARITY && arity != ANY_ARITY && model->arity != arity) ||
            ((summary_of_model(table, model)->kinds & EFFECT_SAFEC) && !is_safec))
            continue;
        found = model->summary;
        if (is_exact)
            break;
    }
    return found;
}

/* An `also` adds to what is known of the name, and leaves a lock the result by which it is known to succeed.
 */
static const struct summary *extended(struct arena *arena, const struct summary *added,
                                      const struct summary *known)
{
    struct summary *both = summary_new(arena);
    struct range success = any_value;
    FOR_EACH(const struct clause *, clause, known->clauses) {
        struct clause kept = *clause;
        kept.kinds &= ~(added->kinds | EFFECT_WEAK | EFFECT_SEMAPHORE);
        summary_add(arena, both, kept);
        success = clause->kinds & EFFECT_LOCK ? clause->result : success;
    }
    FOR_EACH(const struct clause *, clause, added->clauses) {
        struct clause kept = *clause;
        kept.result = (clause->kinds & EFFECT_LOCK) && !range_is_any(success) ? success : clause->result;
        summary_add(arena, both, kept);
    }
    both->kinds |= EFFECT_ALSO;
    return both;
}

/* `Owner::name/arity` */
static void add_model(struct models *models, char *name, const char *text)
{
    struct model *model = ARENA_NEW(models->arena, struct model);
    char *slash = strrchr(name, '/');
    char *colons = g_strrstr(name, "::");
    *model = (struct model){.arity = ANY_ARITY, .text = text};
    if (slash && g_ascii_isdigit(slash[1])) {
        *slash = '\0';
        model->arity = (int)g_ascii_strtoll(slash + 1, NULL, 10);
    }
    if (colons) {
        *colons = '\0';
        model->owner = name;
        name = colons + 2;
    }
    if (models->arena != builtins()->arena && (summary_of_model(models, model)->kinds & EFFECT_ALSO)) {
        const struct summary *known = model_find(models, model->owner, name, model->arity);
        model->summary = known ? extended(models->arena, model->summary, known) : model->summary;
    }
    model->next = g_hash_table_lookup(models->by_name, name);
    g_hash_table_insert(models->by_name, name, model);
}

static void add_lines(struct models *models, const char *const *lines)
{
    for (; lines && *lines; lines++) {
        const char *colon = strstr(*lines, ": ");
        char *names =
            colon ? arena_own(models->arena, g_strndup(*lines, (gsize)(colon - *lines)), g_free) : NULL;
        for (char *name; (name = strsep(&names, " "));)
            add_model(models, name, colon + 2);
    }
}

static const struct models *builtins(void)
{
    static struct models table;
    if (!table.arena) {
        table.arena = arena_new();
        table.by_name = arena_table(table.arena, g_str_hash, g_str_equal);
        add_lines(&table, builtin_models);
    }
    return &table;
}

const struct models *models_new(struct arena *arena, const char *const *lines, bool is_safec)
{
    struct models *models = ARENA_NEW(arena, struct models);
    *models = (struct models){arena, arena_table(arena, g_str_hash, g_str_equal), is_safec};
    add_lines(models, lines);
    return models;
}

/* Fortified headers call __builtin___memcpy_chk for memcpy, and C++ has `operator delete`. */
static char *plain_name(const char *name)
{
    if (g_str_has_prefix(name, "__builtin_"))
        name += strlen("__builtin_");
    if (g_str_has_prefix(name, "__") && g_str_has_suffix(name, "_chk"))
        return g_strndup(name + 2, strlen(name + 2) - MIN(strlen(name + 2), strlen("_chk")));
    return g_strdelimit(g_strdup(name), " ", '-');
}

const struct summary *model_find(const struct models *models, const char *owner, const char *name, int arity)
{
    const struct summary *found = name && models ? find_in(models, true, owner, name, arity) : NULL;
    if (found || !name)
        return found;
    bool is_safec = models && models->is_safec;
    found = find_in(builtins(), is_safec, owner, name, arity);
    g_autofree char *plain = !found && (name[0] == '_' || strchr(name, ' ')) ? plain_name(name) : NULL;
    return plain ? find_in(builtins(), is_safec, owner, plain, arity) : found;
}

bool type_is(const struct models *models, const char *type_name, effect_set kinds)
{
    const struct summary *model = model_find(models, NULL, type_name, ANY_ARITY);
    return model && (model->kinds & kinds);
}

effect_set name_effects(const struct models *models, const char *name)
{
    const struct models *tables[] = {builtins(), models};
    effect_set kinds =
        name && g_str_has_prefix(name, "__builtin_") ? name_effects(models, name + strlen("__builtin_")) : 0;
    for (size_t i = 0; name && i < G_N_ELEMENTS(tables) && tables[i]; i++) {
        for (struct model *model = g_hash_table_lookup(tables[i]->by_name, name); model;
             model = model->next) {
            effect_set own = summary_of_model(tables[i], model)->kinds;
            kinds |= !(own & EFFECT_SAFEC) || (models && models->is_safec) ? own : 0;
        }
    }
    return kinds;
}

GPtrArray *names_with_effects(const struct models *models, effect_set kinds, bool with_methods)
{
    const struct models *table = models ? models : builtins();
    GPtrArray *names = g_ptr_array_new();
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, table->by_name);
    for (void *name, *first; g_hash_table_iter_next(&entries, &name, &first);) {
        effect_set all = 0;
        for (struct model *model = first; model; model = model->next)
            all |= (summary_of_model(table, model)->kinds & EFFECT_SAFEC) || (model->owner && !with_methods)
                       ? 0
                       : model->summary->kinds;
        if (all & kinds)
            g_ptr_array_add(names, name);
    }
    sort_strings(names);
    return names;
}

char *model_of_listed_name(const char *key, const char *name)
{
    static const char *const meanings[][2] = {
        {"blocking_calls", "block"},      {"lock_calls", "lock $1"},       {"unlock_calls", "unlock $1"},
        {"freeing_calls", "free $block"}, {"keeping_calls", "link $1..."}, {"streams", "stream"}};
    /* A function that locks returns 0 when it has; of a method that is not known. */
    const char *success = g_str_equal(key, "lock_calls") && !strstr(name, "::") ? " if result is 0" : "";
    for (size_t i = 0; i < G_N_ELEMENTS(meanings); i++) {
        if (g_str_equal(key, meanings[i][0]))
            return g_strdup_printf("%s: also %s%s", name, meanings[i][1], success);
    }
    return NULL;
}

bool is_named_like_scanf(const char *name)
{
    for (const char *const *pattern = scanning_patterns; *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, name))
            return true;
    }
    return false;
}
