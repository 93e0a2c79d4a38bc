/* Reads the other files that complete a unit: its structs' methods, its callees, and what makes its children.
 */
#include "base/each.h"
#include "base/sort.h"
#include "front/safec/package.h"
#include "front/safec/parser.h"

#include <string.h>

struct search {
    struct reading *reading;
    const struct package *package;
    GPtrArray *texts;    /* the tokens of each root whose names are to be followed */
    GHashTable *seen;    /* words */
    GHashTable *awaited; /* the names within the awaits of the unit itself */
};

/* NULL if the file was read before, or is no SafeC. */
static const GArray *read_companion(struct reading *reading, const char *path)
{
    struct file *file = sc_load_file(reading, path, NULL);
    reading->has_unread_part |= !file;
    if (!file || file->first_root || (!reading->manifest && !sc_is_safec_source(file->source)))
        return NULL;
    const GArray *tokens = sc_preprocess(reading, file);
    sc_parse_declarations(reading, tokens);
    return tokens;
}

static bool is_defined(const struct word *word)
{
    for (const struct symbol *symbol = word->symbols; symbol; symbol = symbol->next) {
        if (symbol->kind == SYMBOL_RECORD || (symbol->function && symbol->function->origin))
            return true;
    }
    return false;
}

static void read_related(struct search *search, enum relation relation, const struct word *word)
{
    const GPtrArray *paths = sc_related_files(search->package, relation, word->text);
    for (guint i = 0; paths && i < paths->len && !(relation == DEFINES && is_defined(word)); i++) {
        const GArray *tokens = read_companion(search->reading, paths->pdata[i]);
        if (tokens && relation != MENTIONS)
            g_ptr_array_add(search->texts, (void *)tokens);
    }
}

static void follow_names(struct search *search)
{
    FOR_EACH(const GArray *, tokens, search->texts) {
        const struct token *first = (const struct token *)tokens->data;
        for (const struct token *at = first; at->kind != TOKEN_END; at++) {
            bool is_member = at > first && (at[-1].kind == '.' || at[-1].kind == TOKEN_ARROW);
            if (!is_name_token(at) || is_member || !g_hash_table_add(search->seen, at->word))
                continue;
            read_related(search, DEFINES, at->word);
            read_related(search, EXTENDS, at->word);
        }
    }
}

static GHashTable *awaited_names(const GArray *tokens)
{
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    bool in_await = false;
    for (const struct token *at = (const struct token *)tokens->data; at->kind != TOKEN_END; at++) {
        in_await = at->kind == TOKEN_AWAIT || at->kind == TOKEN_AWAIT_INTO || (in_await && at->kind != ';');
        if (in_await && is_name_token(at))
            g_hash_table_add(names, (void *)at->word->text);
    }
    return names;
}

/* The fields that a struct's own methods assign, as `Owner::field`. */
static GHashTable *assigned_fields(const struct reading *reading)
{
    GHashTable *assigned = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH(const struct function *, function, reading->unit->functions) {
        const struct definition *definition = function->origin;
        if (!function->owner || !g_hash_table_contains(reading->checked_owners, function->owner))
            continue;
        for (const struct token *at = definition->body; definition->end - at > 2; at++) {
            if (at->kind == '.' && at[1].word && at[2].kind == '=')
                g_hash_table_add(assigned, g_strconcat(function->owner, "::", at[1].word->text, NULL));
        }
    }
    return assigned;
}

/* Any code that names a struct, or a child that the struct does not make itself, may be what makes it. */
static void read_users(struct search *search)
{
    struct reading *reading = search->reading;
    g_autoptr(GHashTable) assigned = assigned_fields(reading);
    g_autoptr(GHashTable) owners = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const struct function *, function, reading->unit->functions) {
        const struct record *record =
            function->is_checked && !function->is_plain ? unit_record(reading->unit, function->owner) : NULL;
        if (!record || !g_hash_table_add(owners, (void *)record->name))
            continue;
        g_autofree char *typed_name = g_strndup(function->title, strcspn(function->title, ":"));
        read_related(search, MENTIONS, sc_word(reading->lexicon, typed_name));
        FOR_EACH(const struct field *, field, record->fields) {
            g_autofree char *key = g_strconcat(record->name, "::", field->name, NULL);
            if (field->type->kind != TYPE_SCALAR && !g_hash_table_contains(assigned, key) &&
                g_hash_table_contains(search->awaited, field->name))
                read_related(search, MENTIONS, sc_word(reading->lexicon, field->name));
        }
    }
}

static void note_package(struct reading *reading, const struct package *package)
{
    struct unit *unit = reading->unit;
    FOR_EACH(const char *, path, package->files) {
        if (!g_hash_table_contains(reading->files, path))
            g_ptr_array_add(unit->inputs, (void *)path);
    }
    g_ptr_array_extend(unit->listed_folders, package->folders, NULL, NULL);
}

static void read_package(struct reading *reading, const GArray *tokens)
{
    const struct safec_request *request = reading->request;
    bool has_overlays = request->overlays && g_hash_table_size(request->overlays) > 0;
    struct safec_memory *memory = request->memory;
    if (!memory || has_overlays)
        memory = arena_own(reading->arena, safec_memory_new(), (GDestroyNotify)safec_memory_free);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) awaited = awaited_names(tokens);
    struct search search = {reading, sc_find_package(memory, reading->manifest->folder, request->overlays),
                            texts, seen, awaited};
    g_ptr_array_add(texts, (void *)tokens);
    follow_names(&search);
    read_users(&search);
    note_package(reading, search.package);
    reading->unit->has_whole_package = search.package->is_whole && !reading->has_unread_part;
}

/* Outside a package, job.h and job.sc belong together. */
static void read_namesakes(struct reading *reading)
{
    static const char *const extensions[] = {".sc", ".scx", ".h"};
    FOR_EACH(const char *, path, reading->unit->inputs) {
        const char *dot = strrchr(path, '.');
        for (size_t i = 0; dot && !strchr(dot, '/') && i < G_N_ELEMENTS(extensions); i++) {
            g_autofree char *namesake = g_strdup_printf("%.*s%s", (int)(dot - path), path, extensions[i]);
            if (sc_file_exists(reading, namesake))
                read_companion(reading, namesake);
        }
    }
}

/* Whether the text names a struct whose methods are checked, and its header. With no text, whether any could.
 */
static bool may_add_methods(struct reading *reading, const char *text)
{
    GHashTableIter owners;
    g_hash_table_iter_init(&owners, reading->checked_owners);
    for (void *owner; g_hash_table_iter_next(&owners, &owner, NULL);) {
        const struct record *record = unit_record(reading->unit, owner);
        if (!record || !record->span.source || !g_str_has_suffix(record->span.source->path, ".h"))
            continue;
        g_autofree char *header = g_path_get_basename(record->span.source->path);
        if (!text || (strstr(text, header) && strstr(text, owner)))
            return true;
    }
    return false;
}

/* So do the files of one folder that share a struct's header. */
static void read_neighbours(struct reading *reading)
{
    if (!may_add_methods(reading, NULL))
        return;
    struct unit *unit = reading->unit;
    g_autofree char *parent = g_path_get_dirname(unit->path);
    char *folder = arena_own(unit->arena, real_path(parent), g_free);
    g_ptr_array_add(unit->listed_folders, folder);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (has_safec_extension(name))
            g_ptr_array_add(paths, arena_own(unit->arena, g_build_filename(folder, name, NULL), g_free));
    }
    sort_strings(paths);
    FOR_EACH(const char *, path, paths) {
        g_autoptr(Source) source = source_read(path, reading->request->overlays, NULL);
        if (source && may_add_methods(reading, source->text))
            read_companion(reading, path);
        else if (source)
            g_ptr_array_add(unit->inputs, (void *)path);
    }
}

void sc_read_companions(struct reading *reading, const GArray *tokens)
{
    if (reading->manifest) {
        read_package(reading, tokens);
        return;
    }
    read_namesakes(reading);
    read_neighbours(reading);
}
