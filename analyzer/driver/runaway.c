#include "driver/runaway.h"

#include "base/arena.h"
#include "base/limits.h"
#include "lex/directives.h"
#include "lex/words.h"

enum { MOST_PARAMETERS = 8 };

/* The tokens that a text yields: so many of its own, and so many copies of each parameter. */
struct yield {
    double fixed;
    double copies[MOST_PARAMETERS];
};

struct macro {
    bool takes_arguments;
    struct span parameters[MOST_PARAMETERS];
    struct span body;
    bool is_measured;
    struct yield yield; /* nothing while it is being measured, as a macro does not expand within itself */
};

struct census {
    struct arena *arena;
    GHashTable *overlays;
    GHashTable *paths;
    GHashTable *macros;
    int depth;
};

static void read_parameters(struct macro *macro, struct span *rest)
{
    size_t count = 0;
    for (struct span word; next_word(rest, &word) && !word_is(word, ")");) {
        if (word_is_name(word) && count < MOST_PARAMETERS)
            macro->parameters[count++] = word;
    }
}

static void define(struct census *census, struct span rest)
{
    struct span name;
    if (!next_word(&rest, &name))
        return;
    struct macro *macro = ARENA_NEW(census->arena, struct macro);
    macro->takes_arguments = rest.source->text[name.end] == '(';
    if (macro->takes_arguments)
        read_parameters(macro, &rest);
    macro->body = rest;
    /* Of several definitions, none is known to count. */
    if (!g_hash_table_insert(census->macros, arena_own(census->arena, span_text(name), g_free), macro))
        macro->is_measured = true;
}

static const struct source *read_macros(struct census *census, const char *path, int depth)
{
    if (depth > LIMIT_INCLUDE_DEPTH ||
        !g_hash_table_add(census->paths, arena_own(census->arena, real_path(path), g_free)))
        return NULL;
    struct source *source = source_read(path, census->overlays, NULL);
    if (!source)
        return NULL;
    arena_own(census->arena, source, (GDestroyNotify)source_free);
    g_autofree char *folder = g_path_get_dirname(path);
    struct span text = text_from(source, 0);
    for (struct directive line; next_directive(&text, &line);) {
        bool is_quoted = false;
        g_autofree char *name = word_is(line.name, "include") ? header_name_in(line.rest, &is_quoted) : NULL;
        g_autofree char *header = name ? g_canonicalize_filename(name, folder) : NULL;
        if (header)
            read_macros(census, header, depth + 1);
        else if (word_is(line.name, "define"))
            define(census, line.rest);
    }
    return source;
}

/* Sums stop at the limit, so that none overflows. */
static void add_yield(struct yield *sum, const struct yield *part, double times)
{
    sum->fixed = MIN(sum->fixed + (part->fixed * times), LIMIT_C_MACRO_TOKENS);
    for (size_t i = 0; i < MOST_PARAMETERS; i++)
        sum->copies[i] = MIN(sum->copies[i] + (part->copies[i] * times), LIMIT_C_MACRO_TOKENS);
}

static struct yield measure_word(struct census *census, const struct macro *within, struct span word,
                                 struct span *rest);

/* Up to the end, or in an argument up to and over the comma or bracket that ends it, which is then `last`. */
static struct yield measure(struct census *census, const struct macro *within, struct span *text,
                            struct span *last)
{
    struct yield sum = {0};
    int brackets = 0;
    bool is_operand = false; /* of # or ##, and so not expanded */
    for (struct span word; next_word(text, &word); is_operand = word_is(word, "#")) {
        if (last && brackets == 0 && (word_is(word, ",") || word_is(word, ")"))) {
            *last = word;
            break;
        }
        brackets += word_is(word, "(") - word_is(word, ")");
        if (is_operand || word_is(peek_word(*text), "#"))
            continue;
        struct yield part = measure_word(census, within, word, text);
        add_yield(&sum, &part, 1);
    }
    return sum;
}

static struct yield measure_use(struct census *census, const struct macro *within, struct macro *macro,
                                struct span *rest)
{
    if (!macro->is_measured) {
        macro->is_measured = true;
        macro->yield = measure(census, macro, &macro->body, NULL);
    }
    struct yield sum = {.fixed = 1 + macro->yield.fixed};
    struct span last = {0};
    if (macro->takes_arguments)
        next_word(rest, &last);
    for (size_t i = 0; last.source && !word_is(last, ")"); i++) {
        last = (struct span){0};
        struct yield argument = measure(census, within, rest, &last);
        add_yield(&sum, &argument, i < MOST_PARAMETERS ? macro->yield.copies[i] : 0);
    }
    return sum;
}

/* Takes a macro's arguments off `rest`. */
static struct yield measure_word(struct census *census, const struct macro *within, struct span word,
                                 struct span *rest)
{
    struct yield yield = {0};
    for (size_t i = 0; within && i < MOST_PARAMETERS; i++) {
        if (words_match(word, within->parameters[i])) {
            yield.copies[i] = 1;
            return yield;
        }
    }
    g_autofree char *name = word_is_name(word) ? span_text(word) : NULL;
    struct macro *macro = name ? g_hash_table_lookup(census->macros, name) : NULL;
    if (!macro || census->depth >= LIMIT_MACRO_DEPTH ||
        (macro->takes_arguments && !word_is(peek_word(*rest), "(")))
        return (struct yield){.fixed = 1};
    census->depth++;
    yield = measure_use(census, within, macro, rest);
    census->depth--;
    return yield;
}

char *describe_runaway_macro(const char *path, GHashTable *overlays, uint32_t *line)
{
    struct arena *arena = arena_new();
    struct census census = {arena, overlays, arena_table(arena, g_str_hash, g_str_equal),
                            arena_table(arena, g_str_hash, g_str_equal), 0};
    g_autofree char *real = real_path(path);
    const struct source *source = read_macros(&census, real, 0);
    struct span text = text_from(source, 0);
    char *reason = NULL;
    for (struct span word; source && !reason && next_code_word(&text, &word);) {
        if (measure_word(&census, NULL, word, &text).fixed < LIMIT_C_MACRO_TOKENS)
            continue;
        g_autofree char *name = span_text(word);
        *line = source_position(source, word.begin).line;
        reason =
            g_strdup_printf("'%s' expands to more than the limit of %d tokens; make the macro smaller, or "
                            "exclude the file",
                            name, LIMIT_C_MACRO_TOKENS);
    }
    arena_free(arena);
    return reason;
}
