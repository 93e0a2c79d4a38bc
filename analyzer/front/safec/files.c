/* The files that a unit reads, and the record of them that the cache needs. */
#include "front/safec/reading.h"

static GArray *find_directives(const GArray *tokens)
{
    GArray *directives = g_array_new(FALSE, FALSE, sizeof(struct directive));
    const struct token *token = (const struct token *)tokens->data;
    for (uint32_t i = 0; i < tokens->len; i++) {
        if (token[i].kind != '#' || !(token[i].flags & TOKEN_STARTS_LINE))
            continue;
        struct directive directive = {.first = i, .end = i + 1};
        while (!(token[directive.end].flags & TOKEN_STARTS_LINE))
            directive.end++;
        g_array_append_val(directives, directive);
    }
    return directives;
}

struct file *sc_file_from_source(struct reading *reading, struct source *source)
{
    struct file *file = ARENA_NEW(reading->arena, struct file);
    file->source = unit_adopt_source(reading->unit, source);
    file->tokens = arena_own(reading->arena, sc_lex(reading->lexicon, source), (GDestroyNotify)g_array_unref);
    file->directives =
        arena_own(reading->arena, find_directives(file->tokens), (GDestroyNotify)g_array_unref);
    return file;
}

struct file *sc_load_file(struct reading *reading, const char *path, GError **error)
{
    g_autofree char *real = real_path(path);
    struct file *file = g_hash_table_lookup(reading->files, real);
    if (file)
        return file;
    g_ptr_array_add(reading->unit->inputs, (void *)arena_string(reading->arena, real));
    struct source *source = source_read_real(real, reading->request->overlays, error);
    if (!source)
        return NULL;
    file = sc_file_from_source(reading, source);
    g_hash_table_insert(reading->files, source->path, file);
    return file;
}

bool sc_file_exists(struct reading *reading, const char *path)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return !g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *normal = g_canonicalize_filename(path, NULL);
    if (reading->request->overlays && g_hash_table_contains(reading->request->overlays, normal))
        return true;
    void *kept = (void *)arena_string(reading->arena, normal);
    if (g_hash_table_add(reading->noted, kept))
        g_ptr_array_add(reading->unit->absent_inputs, kept);
    return false;
}

bool sc_is_checked(const struct reading *reading, const struct source *source)
{
    const struct file *file = source ? g_hash_table_lookup(reading->files, source->path) : NULL;
    return !file || (file->first_root == 1 && !file->is_external);
}
