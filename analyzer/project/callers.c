#include "project/callers.h"

#include "base/each.h"
#include "lex/words.h"
#include "project/path_hints.h"

#include <string.h>

/* The index does not list every word, and in a larger project it takes too long to read the texts. */
enum { MOST_FILES_SEARCHED = 800 };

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

GPtrArray *files_with_words(const struct index *index, const char *words, GHashTable *overlays, guint most)
{
    GPtrArray *found = g_ptr_array_new();
    g_auto(GStrv) wanted = g_strsplit(words, " ", -1);
    guint sources = 0;
    FOR_EACH(const struct indexed_file *, file, index_files(index))
        sources += !is_header_path(file->path);
    FOR_EACH(struct indexed_file *, file, index_files(index)) {
        if (found->len == most || is_header_path(file->path))
            continue;
        bool has_one = sources > MOST_FILES_SEARCHED;
        g_autoptr(Source) source = has_one ? NULL : source_read_real(file->path, overlays, NULL);
        for (char **word = wanted; source && *word; word++)
            has_one |= strstr(source->text, *word) && has_word(text_from(source, 0), *word);
        if (has_one)
            g_ptr_array_add(found, file);
    }
    return found;
}
