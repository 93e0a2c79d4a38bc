/* Package.toml: the few keys that bear on how a file is read. */
#include "front/safec/reading.h"

#include "base/each.h"

#include <string.h>

/* Walks TOML as a flat list of `table.key = value`; each element of an array is a value of its own. */
struct walk {
    struct reading *reading;
    struct manifest *manifest;
    GScanner *scanner;
    GString *table;
    GString *key;
    GString *inline_key;  /* within { } */
    guint line;           /* of the key */
    GHashTable *features; /* name -> the features that it turns on */
};

static GScanner *open_scanner(const struct source *source)
{
    GScanner *scanner = g_scanner_new(NULL);
    GScannerConfig *config = scanner->config;
    config->cset_skip_characters = " \t\r";
    config->cset_identifier_first = config->cset_identifier_nth =
        G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.";
    config->scan_identifier_1char = config->identifier_2_string = TRUE;
    config->scan_comment_multi = config->skip_comment_single = config->scan_float = FALSE;
    uint32_t begin = source_line(source, 1).begin;
    g_scanner_input_text(scanner, source->text + begin, source->length - begin);
    return scanner;
}

static void add_feature(struct walk *walk, const char *feature, const char *implied)
{
    GPtrArray *list = g_hash_table_lookup(walk->features, feature);
    if (!list) {
        list = arena_list(walk->reading->arena);
        g_hash_table_insert(walk->features, (void *)arena_string(walk->reading->arena, feature), list);
    }
    g_ptr_array_add(list, (void *)implied);
}

static void add_dependency(struct walk *walk, const char *path)
{
    char *absolute = g_canonicalize_filename(path, walk->manifest->folder);
    g_ptr_array_add(walk->manifest->dependency_paths, arena_own(walk->reading->arena, absolute, g_free));
}

static void take_value(struct walk *walk, const char *value)
{
    struct arena *arena = walk->reading->arena;
    g_autofree char *key = g_strconcat(walk->table->str, walk->key->str, walk->inline_key->str, NULL);
    if (g_str_equal(key, ".build.compat_preprocessor")) {
        walk->manifest->has_compat = g_str_equal(value, "true");
        walk->manifest->compat_place = source_line(walk->manifest->source, walk->line);
    } else if (g_str_has_prefix(key, ".features.")) {
        add_feature(walk, key + strlen(".features."), arena_string(arena, value));
    } else if (g_str_has_suffix(walk->table->str, "dependencies") && g_str_has_suffix(key, ".path")) {
        add_dependency(walk, value);
    } else if (g_str_has_suffix(key, "dependencies.name")) {
        add_dependency(walk, arena_printf(arena, "deps/%s", value));
    }
}

static bool ends_line(GTokenType token)
{
    return token == '\n' || token == G_TOKEN_COMMENT_SINGLE || token == G_TOKEN_EOF;
}

static void append_part(GString *path, const char *part)
{
    g_string_append_printf(path, ".%s", part);
}

static void read_table_header(struct walk *walk)
{
    guint line = walk->scanner->line;
    g_string_truncate(walk->table, 0);
    for (GTokenType token; !ends_line(token = g_scanner_get_next_token(walk->scanner));) {
        if (token == G_TOKEN_STRING)
            append_part(walk->table, walk->scanner->value.v_string);
    }
    if (g_str_equal(walk->table->str, ".build"))
        walk->manifest->compat_place = source_line(walk->manifest->source, line);
}

static void read_assignment(struct walk *walk)
{
    walk->line = walk->scanner->line;
    append_part(g_string_truncate(walk->key, 0), walk->scanner->value.v_string);
    g_string_truncate(walk->inline_key, 0);
    for (int depth = 0;;) {
        GTokenType token = g_scanner_get_next_token(walk->scanner);
        if (token == G_TOKEN_EOF || (depth <= 0 && ends_line(token)))
            return;
        depth += (token == '[' || token == '{') - (token == ']' || token == '}');
        if (token != G_TOKEN_STRING)
            continue;
        g_autofree char *text = g_strdup(walk->scanner->value.v_string);
        if (g_scanner_peek_next_token(walk->scanner) == '=')
            append_part(g_string_truncate(walk->inline_key, 0), text);
        else
            take_value(walk, text);
    }
}

static void turn_on_features(struct walk *walk, const char *name)
{
    const GPtrArray *implied = g_hash_table_lookup(walk->features, name);
    g_hash_table_remove(walk->features, name);
    for (guint i = 0; implied && i < implied->len; i++)
        g_ptr_array_add(walk->manifest->features, implied->pdata[i]);
}

static void read_manifest(struct reading *reading, struct manifest *manifest)
{
    g_autoptr(GString) table = g_string_new(NULL);
    g_autoptr(GString) key = g_string_new(NULL);
    g_autoptr(GString) inline_key = g_string_new(NULL);
    g_autoptr(GHashTable) features = g_hash_table_new(g_str_hash, g_str_equal);
    struct walk walk = {.reading = reading,
                        .manifest = manifest,
                        .scanner = open_scanner(manifest->source),
                        .table = table,
                        .key = key,
                        .inline_key = inline_key,
                        .features = features};
    manifest->compat_place = source_line(manifest->source, 1);
    for (GTokenType token; (token = g_scanner_get_next_token(walk.scanner)) != G_TOKEN_EOF;) {
        if (token == '[')
            read_table_header(&walk);
        else if (token == G_TOKEN_STRING)
            read_assignment(&walk);
    }
    g_scanner_destroy(walk.scanner);
    turn_on_features(&walk, "default");
    FOR_EACH(const char *, feature, manifest->features)
        turn_on_features(&walk, feature);
}

static const struct manifest *load_manifest(struct reading *reading, const char *folder, const char *path)
{
    g_ptr_array_add(reading->unit->inputs, arena_own(reading->arena, real_path(path), g_free));
    g_autoptr(GError) error = NULL;
    struct source *source = source_read(path, reading->request->overlays, &error);
    if (!source) {
        sc_file_problem(reading, (struct span){0}, NULL,
                        arena_printf(reading->arena, "in '%s': %s", path, error->message));
        return NULL;
    }
    struct manifest *manifest = ARENA_NEW(reading->arena, struct manifest);
    manifest->source = unit_adopt_source(reading->unit, source);
    manifest->folder = folder;
    manifest->features = arena_list(reading->arena);
    manifest->dependency_paths = arena_list(reading->arena);
    read_manifest(reading, manifest);
    return manifest;
}

const struct manifest *sc_find_manifest(struct reading *reading)
{
    for (const char *folder = reading->unit->path; !g_str_equal(folder, "/");) {
        folder = arena_own(reading->arena, g_path_get_dirname(folder), g_free);
        g_autofree char *path = g_build_filename(folder, "Package.toml", NULL);
        if (sc_file_exists(reading, path))
            return load_manifest(reading, folder, path);
    }
    return NULL;
}
