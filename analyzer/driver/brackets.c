#include "driver/brackets.h"

#include "lex/directives.h"

#include <string.h>

enum { MARGIN = 8 };

bool is(const struct word *word, const char *choices)
{
    return word_is_among(word->span, choices);
}

bool is_name(const struct word *word)
{
    return word->name != NULL;
}

const struct word *past(const struct word *word)
{
    return word->partner && word->partner > word ? word->partner + 1 : word + 1;
}

const struct word *end_of_item(const struct word *word)
{
    while (word->span.source && !is(word, ", ; ) ] } #"))
        word = past(word);
    return word;
}

const struct word *start_of_statement(const struct word *word)
{
    while (word[-1].span.source && !is(word - 1, "; { } ( #"))
        word = word[-1].partner && word[-1].partner < word ? word[-1].partner : word - 1;
    return word;
}

bool is_selected(const struct word *word)
{
    return is(word - 1, ".") || (is(word - 1, ">") && is(word - 2, "-"));
}

bool is_declared(const struct word *word)
{
    const struct word *type = word - 1;
    while (is(type, "* &"))
        type--;
    if (is(type, "}") && type->partner)
        return is(start_of_statement(type->partner), "struct union class static typedef const");
    bool is_typed = is_name(type) ? !is(type, "return else do sizeof case goto delete define")
                                  : is(type, ">") && !is_selected(type + 1);
    return is_typed && (type == word - 1 || (!is(type - 1, "= + - * / [ ? return") && !is_selected(type)));
}

bool spells(const struct word *word, const char *part)
{
    return word->name && strcasestr(word->name, part);
}

/* The name that a function's head gives, as in `int f(void)` and `THREAD(f(void))`; NULL for any other head.
 */
static const struct word *function_name(const struct word *head, const struct word *brace)
{
    const struct word *name = NULL;
    for (const struct word *word = head;
         word < brace && !(name && is(word, ":") && !is(word + 1, ":") && !is(word - 1, ":"));
         word = past(word)) {
        if (is(word, "struct union class enum") && name)
            name = NULL;
        if (is(word, "(") && !is(word - 1, "__attribute__ __declspec alignas _Alignas noexcept"))
            name = is_name(word + 1) && is(word + 2, "(") ? word + 1 : word - 1;
    }
    return name;
}

/* Pairs the brackets of one stretch: a macro's definition, or the code around all of them. */
static void pair_brackets(struct word *first, const struct word *end, const struct word *routine)
{
    struct word *nothing = first - 1;
    struct word *open = nothing;
    const struct word *body = NULL;
    for (struct word *word = first; word < end; word++) {
        if (is(word, ") ] }") && open != nothing) {
            word->partner = open;
            open->partner = word;
            open = (struct word *)open->open;
        }
        word->open = open;
        if (!routine && is(word, "{")) {
            struct word *head = (struct word *)start_of_statement(word);
            routine = function_name(head, word);
            body = word;
            for (; head < word; head++)
                head->routine = routine;
        }
        word->routine = routine;
        routine = body && word->partner == body ? NULL : routine;
        open = is(word, "( [ {") ? word : open;
    }
}

static bool packs_after(struct span pragma, bool is_packed)
{
    struct span argument = word_after(word_after(peek_word(pragma)));
    return word_is(peek_word(pragma), "pack") ? !word_is_among(argument, ") pop") : is_packed;
}

static const struct bracketed *indexed(struct arena *arena, struct bracketed file, struct word *words)
{
    for (struct word *word = words; word->span.source; word++) {
        g_autofree char *text = word_is_name(word->span) ? span_text(word->span) : NULL;
        word->name = arena_string(arena, text);
        if (text && !g_hash_table_contains(file.by_name, word->name))
            g_hash_table_insert(file.by_name, (void *)word->name, arena_list(arena));
        if (text)
            g_ptr_array_add(g_hash_table_lookup(file.by_name, word->name), word);
    }
    return arena_own(arena, g_memdup2(&file, sizeof file), g_free);
}

const GPtrArray *words_named(const struct bracketed *file, const char *name)
{
    static const GPtrArray none;
    const GPtrArray *words = g_hash_table_lookup(file->by_name, name);
    return words ? words : &none;
}

const struct word *word_at(const struct bracketed *file, uint32_t offset)
{
    const struct word *word = file->words;
    for (guint count = file->count; count > 1; count -= count / 2)
        word += word[count / 2].span.begin <= offset ? count / 2 : 0;
    return word;
}

const struct bracketed *bracketed_new(struct arena *arena, const struct source *source)
{
    GArray *words =
        arena_own(arena, g_array_new(FALSE, TRUE, sizeof(struct word)), (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) macros = g_array_new(FALSE, FALSE, sizeof(struct directive));
    g_array_set_size(words, MARGIN);
    struct word word = {0};
    for (struct span rest = text_from(source, 0); next_word(&rest, &word.span);) {
        struct directive directive =
            word_is(word.span, "#") ? take_directive(&rest, word.span) : (struct directive){0};
        if (!directive.whole.source)
            g_array_append_val(words, word);
        else if (word_is(directive.name, "define"))
            g_array_append_val(macros, directive);
        else if (word_is(directive.name, "pragma"))
            word.is_packed = packs_after(directive.rest, word.is_packed);
    }
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i <= macros->len; i++) {
        g_array_append_val(starts, words->len);
        struct span text =
            i < macros->len ? g_array_index(macros, struct directive, i).whole : (struct span){0};
        FOR_EACH_WORD(span, text)
            g_array_append_val(words, ((struct word){.span = span}));
    }
    g_array_set_size(words, words->len + MARGIN);
    struct word *all = &g_array_index(words, struct word, 0);
    for (guint i = 0; i < words->len; i++)
        all[i].open = all + MARGIN - 1;
    const struct bracketed *file =
        indexed(arena,
                (struct bracketed){source, all + MARGIN, g_array_index(starts, guint, 0) - MARGIN,
                                   arena_table(arena, NULL, NULL)},
                all + MARGIN);
    pair_brackets(all + MARGIN, all + g_array_index(starts, guint, 0), NULL);
    for (guint i = 0; i < macros->len; i++) {
        struct word *hash = all + g_array_index(starts, guint, i);
        pair_brackets(hash + 1, all + g_array_index(starts, guint, i + 1), hash + 2);
    }
    return file;
}
