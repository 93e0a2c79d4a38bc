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

GPtrArray *files_with_words(const struct index *index, const char *words, GHashTable *overlays, guint most)
{
    GPtrArray *found = g_ptr_array_new();
    g_auto(GStrv) wanted = g_strsplit(words, " ", -1);
    FOR_EACH(struct indexed_file *, file, index_files(index)) {
        char **word = wanted;
        if (found->len == most || is_header_path(file->path))
            continue;
        while (*word && !file_has_word(file, *word, overlays))
            word++;
        if (*word)
            g_ptr_array_add(found, file);
    }
    return found;
}
