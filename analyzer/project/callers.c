#include "project/callers.h"

#include "base/each.h"
#include "lex/words.h"
#include "project/path_hints.h"

/* The code outside functions has no name, and its calls are prototypes. */
static bool calls(struct outline rest, name_key wanted)
{
    for (const struct outline_record *record; (record = outline_next_record(&rest));) {
        for (uint32_t i = 0; record->name && record->kind != RECORD_MACRO && i < record->count; i++) {
            if ((record->names[i] & USE_IS_CALL) && (record->names[i] | USE_BITS) == (wanted | USE_BITS))
                return true;
        }
    }
    return false;
}

GPtrArray *files_that_call(const struct index *index, const char *name)
{
    GPtrArray *callers = g_ptr_array_new();
    name_key wanted = key_of_name(name);
    FOR_EACH(struct indexed_file *, file, index_files(index)) {
        if (calls(file->outline, wanted))
            g_ptr_array_add(callers, file);
    }
    return callers;
}

/* The words of an unsaved text are not kept up to date. */
static bool file_has_word(const struct indexed_file *file, const char *word, GHashTable *overlays)
{
    g_autoptr(Source) source = file->unsaved || outline_may_have_word(file->outline, word)
                                   ? source_read_real(file->path, overlays, NULL)
                                   : NULL;
    return source && has_word(text_from(source, 0), word);
}

static bool names_any(const struct outline_record *record, GHashTable *keys)
{
    for (uint32_t i = 0; i < record->count; i++) {
        if (g_hash_table_contains(keys, &(name_key){record->names[i] | USE_BITS}))
            return true;
    }
    return false;
}

static bool add_key(GHashTable *keys, name_key key)
{
    return g_hash_table_add(keys, g_memdup2(&(name_key){key | USE_BITS}, sizeof key));
}

/* The keys of the headers' macros and inline functions that lead to one of the words. */
static GHashTable *wrappers_of_words(const struct index *index, char **words)
{
    g_autoptr(GHashTable) sought = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    GHashTable *wrappers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    for (; *words; words++)
        add_key(sought, key_of_name(*words));
    for (guint known = 0; known < g_hash_table_size(sought);) {
        known = g_hash_table_size(sought);
        FOR_EACH(struct indexed_file *, file, index_files(index)) {
            struct outline rest = file->outline;
            for (const struct outline_record *record;
                 is_header_path(file->path) && (record = outline_next_record(&rest));) {
                if (record->name && names_any(record, sought) && add_key(sought, record->name))
                    add_key(wrappers, record->name);
            }
        }
    }
    return wrappers;
}

static bool uses_wrapper(const struct indexed_file *file, GHashTable *wrappers)
{
    struct outline rest = file->outline;
    for (const struct outline_record *record;
         g_hash_table_size(wrappers) > 0 && (record = outline_next_record(&rest));) {
        if (names_any(record, wrappers))
            return true;
    }
    return false;
}

GPtrArray *files_with_words(const struct index *index, const char *words, GHashTable *overlays, guint most)
{
    GPtrArray *found = g_ptr_array_new();
    g_auto(GStrv) wanted = g_strsplit(words, " ", -1);
    g_autoptr(GHashTable) wrappers = wrappers_of_words(index, wanted);
    FOR_EACH(struct indexed_file *, file, index_files(index)) {
        char **word = wanted;
        if (found->len == most || is_header_path(file->path))
            continue;
        while (*word && !file_has_word(file, *word, overlays))
            word++;
        if (*word || uses_wrapper(file, wrappers))
            g_ptr_array_add(found, file);
    }
    return found;
}
