/*
 * The system's headers here are not the board's. They declare more, such as POSIX's `timer_t` and `index`,
 * and firmware has its own things of those names. The system's are renamed.
 */
#include "front/clang/stand_in_scan.h"

#include "base/each.h"
#include "lex/words.h"

#include <string.h>

struct renaming {
    struct scanner *scanner;
    GHashTable *names;
};

/* The name that both a system header and the project declare, if that is what the error is about. */
static char *clashing_name(struct reader *reader, const struct compile_error *error)
{
    CXSourceLocation location = clang_getDiagnosticLocation(error->diagnostic);
    CXDiagnosticSet notes = clang_getChildDiagnostics(error->diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        CXSourceLocation earlier = clang_getDiagnosticLocation(note);
        struct span name = peek_word(spelled_text(reader, location));
        if (g_str_has_prefix(keep_string(reader, clang_getDiagnosticSpelling(note)), "previous de") &&
            is_foreign(reader, earlier) != is_foreign(reader, location) && word_is_name(name) &&
            words_match(name, peek_word(spelled_text(reader, earlier))))
            return words_text(name);
    }
    return NULL;
}

static void rename_in_header(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED, unsigned depth G_GNUC_UNUSED,
                             CXClientData data)
{
    const struct renaming *renaming = data;
    struct reader *reader = renaming->scanner->reader;
    if (!is_foreign(reader, clang_getLocationForOffset(reader->parsed, file, 0)))
        return;
    struct span rest = text_from(source_of(reader, file), 0);
    for (struct span word; next_word(&rest, &word);) {
        g_autofree char *name = word_is_name(word) ? words_text(word) : NULL;
        /* As in `#include <bits/types/timer_t.h>`. */
        bool is_file_name = name && g_str_has_prefix(word.source->text + word.end, ".h");
        if (!name || is_file_name || !g_hash_table_contains(renaming->names, name))
            continue;
        name[0] = STAND_IN_SCOPE_SIGN;
        stand_ins_overwrite(renaming->scanner->set, word, name);
    }
}

void rename_clashes(struct scanner *scanner)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH(const struct compile_error *, error, scanner->reader->recovery->errors) {
        char *name = clashing_name(scanner->reader, error);
        if (name)
            g_hash_table_add(names, name);
    }
    if (g_hash_table_size(names) > 0)
        clang_getInclusions(scanner->reader->parsed, rename_in_header, &(struct renaming){scanner, names});
}
