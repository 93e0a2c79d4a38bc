/* Tells from raw text whether code that did not compile was meant to be a coroutine. */
#include "clang/reader.h"

#include "lex/directives.h"
#include "lex/words.h"
#include "syntax/macro_names.h"

/* How many words may lie between `state = 3;` and `case 3:` in code expanded by hand. */
enum { STORE_TO_LABEL_WORDS = 16 };

struct macro {
    CXCursor definition; /* the null cursor for a function */
};

static enum CXChildVisitResult note_name(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    struct reader *reader = data;
    bool is_macro = cursor.kind == CXCursor_MacroDefinition;
    bool is_declared = cursor.kind == CXCursor_FunctionDecl && !clang_isInvalidDeclaration(cursor) &&
                       !clang_isCursorDefinition(cursor);
    if (is_macro || is_declared) {
        struct macro *macro = ARENA_NEW(reader->arena, struct macro);
        macro->definition = is_macro ? cursor : clang_getNullCursor();
        g_hash_table_insert(reader->macros, (void *)keep_string(reader, clang_getCursorSpelling(cursor)),
                            macro);
    }
    return cursor.kind == CXCursor_LinkageSpec ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

static const struct macro *look_up(struct reader *reader, struct span word)
{
    if (!reader->macros) {
        reader->macros = arena_table(reader->arena, g_str_hash, g_str_equal);
        clang_visitChildren(clang_getTranslationUnitCursor(reader->parsed), note_name, reader);
    }
    g_autofree char *name = span_text(word);
    return g_hash_table_lookup(reader->macros, name);
}

/* The words of a macro's definition and of every macro that it mentions, without brackets. */
static void gather_words(struct reader *reader, struct span name, GHashTable *seen, GArray *words)
{
    const struct macro *macro = word_is_name(name) ? look_up(reader, name) : NULL;
    if (!macro || clang_Cursor_isNull(macro->definition) || !g_hash_table_add(seen, (void *)macro))
        return;
    guint first = words->len;
    struct span rest = cursor_span(reader, macro->definition);
    for (struct span word; next_word(&rest, &word);) {
        if (!word_is(word, "(") && !word_is(word, ")"))
            g_array_append_val(words, word);
    }
    for (guint i = first, end = words->len; i < end; i++)
        gather_words(reader, g_array_index(words, struct span, i), seen, words);
}

static struct span word_at(const GArray *words, guint index)
{
    return index < words->len ? g_array_index(words, struct span, index) : (struct span){0};
}

static bool is_assigned(const GArray *words, struct span value, guint from, guint to)
{
    for (guint i = MAX(from, 1); i < to; i++) {
        if (word_is(word_at(words, i), "=") && !word_is(word_at(words, i - 1), "=") &&
            words_match(word_at(words, i + 1), value))
            return true;
    }
    return false;
}

/* Where the statements that run straight into a label begin. */
static guint start_of_run(const GArray *words, guint label, guint reach)
{
    guint start = label;
    while (start > 0 && label - start < reach && !word_is(word_at(words, start - 1), "break") &&
           !word_is(word_at(words, start - 1), "switch"))
        start--;
    return start;
}

/* `= n ... case n:`, `= &&label`, or `= n ... resume_##n:`. */
static bool stores_its_label(const GArray *words, guint reach)
{
    for (guint i = 0; i < words->len; i++) {
        struct span word = word_at(words, i);
        struct span next = word_at(words, i + 1);
        bool is_pasted_label = word_is(word, "#") && word_is(word_at(words, i + 2), ":");
        if ((word_is(word, "case") || is_pasted_label) &&
            (reach == G_MAXUINT ? is_assigned(words, next, 0, words->len)
                                : is_assigned(words, next, start_of_run(words, i, reach), i)))
            return true;
        if (word_is(word, "=") && word_is(next, "&") && word_is(word_at(words, i + 2), "&"))
            return true;
    }
    return false;
}

static bool lists_word(const GArray *words, const char *text)
{
    for (guint i = 0; i < words->len; i++) {
        if (word_is(word_at(words, i), text))
            return true;
    }
    return false;
}

bool is_suspension_macro(struct reader *reader, struct span call)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(struct span));
    gather_words(reader, peek_word(call), seen, words);
    bool pastes_a_label = lists_word(words, "#") && lists_word(words, ":") && !lists_word(words, "case") &&
                          !lists_word(words, "?") && lists_word(words, "=") && lists_word(words, "return");
    return stores_its_label(words, G_MAXUINT) || pastes_a_label ||
           lists_word(words, "corolint_async_await") || lists_word(words, "corolint_async_begin");
}

static bool begins_statement(const GArray *words)
{
    struct span before = word_at(words, words->len - 2);
    return word_is(before, ";") || word_is(before, "{") || word_is(before, "}") || word_is(before, ")");
}

static bool has_signs(struct reader *reader, struct span text, bool in_plain_code)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(struct span));
    g_autoptr(GHashTable) opened = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (struct span word; next_word(&text, &word);) {
        g_array_append_val(words, word);
        /* To define a suspension macro is not to use it. */
        if (word_is(word, "#"))
            take_directive(&text, word);
        if (!word_is_name(word))
            continue;
        const struct macro *macro = look_up(reader, word);
        if (macro ? g_hash_table_add(tried, (void *)macro) && is_suspension_macro(reader, word)
                  : is_telling_name(word, peek_word(text)))
            return true;
        if (!macro && begins_statement(words) && pauses_what_was_opened(word, opened))
            return true;
    }
    return in_plain_code && stores_its_label(words, STORE_TO_LABEL_WORDS);
}

bool shows_coroutine_signs(struct reader *reader, struct span text)
{
    return has_signs(reader, text, true);
}

bool calls_coroutine_macros(struct reader *reader, struct span text)
{
    return has_signs(reader, text, false);
}
