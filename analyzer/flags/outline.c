#include "flags/outline.h"

#include "base/each.h"
#include "flags/paths.h"
#include "lex/directives.h"
#include "lex/words.h"

#include <string.h>

static bool is_guard(const struct directive *directive, struct span rest)
{
    struct directive next;
    if (!next_directive(&rest, &next) || !word_is(next.name, "define"))
        return false;
    struct span condition = directive->rest;
    for (struct span word; next_word(&condition, &word);) {
        if (words_match(word, peek_word(next.rest)))
            return true;
    }
    return false;
}

static struct inclusion *read_inclusion(struct arena *arena, const struct directive *directive,
                                        const struct directive *previous)
{
    struct inclusion inclusion = {0};
    struct span word = peek_word(directive->rest);
    inclusion.is_optional = word_is(previous->name, "ifdef") && words_match(word, peek_word(previous->rest));
    g_autofree char *name =
        inclusion.is_optional ? span_text(word) : header_name_in(directive->rest, &inclusion.is_quoted);
    if (!name)
        return NULL;
    inclusion.name = arena_string(arena, name);
    return memcpy(ARENA_NEW(arena, struct inclusion), &inclusion, sizeof inclusion);
}

void outline_inclusions(struct arena *arena, const struct source *source, GPtrArray *inclusions)
{
    int depth = 0;
    struct span text = text_from(source, 0);
    bool is_first = true;
    for (struct directive line, previous = {0}; next_directive(&text, &line); previous = line) {
        struct inclusion *inclusion =
            word_is(line.name, "include") ? read_inclusion(arena, &line, &previous) : NULL;
        if (inclusion) {
            inclusion->is_conditional = depth > 0;
            g_ptr_array_add(inclusions, inclusion);
        } else if (directive_opens_block(&line)) {
            depth += !(is_first && is_guard(&line, text));
            is_first = false;
        } else if (word_is(line.name, "endif")) {
            depth = MAX(depth - 1, 0);
        }
    }
}

static const char *keep_word(struct arena *arena, struct span word)
{
    g_autofree char *text = span_text(word);
    return arena_string(arena, text);
}

static struct macro_outline *read_macro(struct arena *arena, struct span name, struct span rest)
{
    struct macro_outline *macro = ARENA_NEW(arena, struct macro_outline);
    macro->name = keep_word(arena, name);
    bool is_quoted = false;
    g_autofree char *header = header_name_in(rest, &is_quoted);
    macro->header = header && is_header_path(header) ? arena_string(arena, header) : NULL;
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (struct span word; next_word(&rest, &word);) {
        if (word_is_name(word))
            g_ptr_array_add(words, (void *)keep_word(arena, word));
    }
    macro->words = ARENA_ARRAY(arena, const char *, words->len + 1);
    FOR_EACH(const char *, word, words)
        macro->words[word_at] = word;
    return macro;
}

void outline_macros(struct arena *arena, const struct source *source, GPtrArray *macros)
{
    struct span text = text_from(source, 0);
    for (struct directive line; next_directive(&text, &line);) {
        struct span name;
        if (word_is(line.name, "define") && next_word(&line.rest, &name))
            g_ptr_array_add(macros, read_macro(arena, name, line.rest));
    }
}

/* Signs stand for themselves, and these for all else. */
enum { SWITCH_WORD = 'w', SWITCH_CONDITION = 'c', SWITCH_BODY = 'b', NAME = 'n', OTHER = 'o' };

struct nesting {
    GString *open; /* the brackets that are open */
    int last;      /* what came before the present word */
    bool is_odd;
};

static int innermost(const struct nesting *nesting)
{
    return nesting->open->len > 0 ? (unsigned char)nesting->open->str[nesting->open->len - 1] : OTHER;
}

static void follow_sign(struct nesting *nesting, char sign)
{
    int last = g_ascii_ispunct(sign) ? sign : OTHER;
    if (sign == '(') {
        g_string_append_c(nesting->open, nesting->last == SWITCH_WORD ? SWITCH_CONDITION : '(');
    } else if (sign == '{') {
        g_string_append_c(nesting->open, nesting->last == SWITCH_CONDITION ? SWITCH_BODY : '{');
    } else if (sign == ')' || sign == '}') {
        nesting->is_odd |= nesting->open->len == 0;
        if (innermost(nesting) == SWITCH_CONDITION)
            last = SWITCH_CONDITION;
        g_string_truncate(nesting->open, nesting->open->len - (nesting->open->len > 0));
    }
    nesting->last = last;
}

static void add_name(struct arena *arena, GHashTable *seen, GPtrArray *names, const char *name)
{
    if (g_hash_table_contains(seen, name))
        return;
    name = arena_string(arena, name);
    g_hash_table_add(seen, (void *)name);
    g_ptr_array_add(names, (void *)name);
}

void outline_names(struct arena *arena, const struct source *source, GPtrArray *names)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) open = g_string_new(NULL);
    g_autoptr(GString) name = g_string_new(NULL);
    struct nesting nesting = {open, ';', false};
    struct span text = text_from(source, 0);
    for (struct span word; next_code_word(&text, &word);) {
        char first = source->text[word.begin];
        if (!word_is_name(word)) {
            if (first == '(' && nesting.last == NAME)
                add_name(arena, seen, names, g_string_append_c(name, '(')->str);
            follow_sign(&nesting, first);
        } else if (word_is(word, "case")) {
            nesting.is_odd |= innermost(&nesting) != SWITCH_BODY || !strchr("{};:", nesting.last);
            nesting.last = OTHER;
        } else if (word_is(word, "switch")) {
            nesting.last = SWITCH_WORD;
        } else {
            g_string_append_len(g_string_truncate(name, 0), source->text + word.begin, word.end - word.begin);
            add_name(arena, seen, names, name->str);
            nesting.last = NAME;
        }
    }
    /* Brackets that do not pair, as across #if branches, may hide how deep a label lies. */
    if (nesting.is_odd || open->len > 0)
        add_name(arena, seen, names, "case");
}
