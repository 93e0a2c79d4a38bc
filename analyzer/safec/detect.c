/* Which language a file is in, where its extension cannot tell. */
#include "safec/safec.h"

#include "syntax/words.h"

#include <string.h>

enum { WINDOW_WORDS = 6 };

/* The last few words; the oldest is the one being judged, and the next ones are its look-ahead. */
struct window {
    struct span rest;
    struct span before;
    struct span words[WINDOW_WORDS];
};

static bool slide(struct window *window)
{
    window->before = window->words[0];
    memmove(window->words, window->words + 1, sizeof window->words - sizeof window->words[0]);
    window->words[WINDOW_WORDS - 1] = (struct span){0};
    next_word(&window->rest, &window->words[WINDOW_WORDS - 1]);
    return window->words[0].source != NULL;
}

/* The first slide() brings up the file's first word. */
static struct window open_window(const struct source *source)
{
    bool has_mark = g_str_has_prefix(source->text, "\xEF\xBB\xBF");
    struct window window = {.rest = text_from(source, has_mark ? 3 : 0)};
    for (int i = 1; i < WINDOW_WORDS; i++)
        slide(&window);
    return window;
}

static char first_byte(struct span word)
{
    return word.source ? word.source->text[word.begin] : (char)0;
}

/* In a pattern, words are separated by spaces and `$` stands for any name. */
static bool matches(const struct window *window, const char *pattern)
{
    if (*pattern != '$' && *pattern != first_byte(window->words[0]))
        return false;
    for (const struct span *word = window->words; *pattern; word++) {
        size_t length = strcspn(pattern, " ");
        bool fits = *pattern == '$' ? word_is_name(*word)
                                    : word->end - word->begin == length &&
                                          memcmp(word->source->text + word->begin, pattern, length) == 0;
        if (!fits)
            return false;
        pattern += length + (pattern[length] == ' ');
    }
    return true;
}

static bool matches_any(const struct window *window, const char *const *patterns)
{
    while (*patterns && !matches(window, *patterns))
        patterns++;
    return *patterns != NULL;
}

/* Neither C nor C++ opens a declaration, a parameter or a statement like this. */
static const char *const safec_openings[] = {
    "& $ $",
    "& arena < $ >",
    "const & $ $ $",
    "? & $",
    "? $ $",
    "? [ ]",
    "[ ] $ $",
    "[ ] $ * $",
    "generic < $ :",
    "region $ { capacity :",
    "newtype $ = $ ;",
    "unsafe {",
    "unsafe impl $",
    "if const (",
    "tuple ( $ , $ )",
    "errdefer $",
    NULL,
};

/* These are SafeC's unless the file shows itself to be C++. */
static const char *const likely_safec_openings[] = {
    "struct $ <",         "generic < $", "namespace std {", "trait $ {",
    "const & $ $",        "& $ < $",     "fn $ ( $ )",      "fn $ ( $ ,",
    "fn $ ( )",           "Poll < $",    "void drop ( ) ;", "static struct $ new (",
    "struct $ $ : : new", NULL,
};

static const char *const cxx_words[] = {
    "template <", "class $ {", "class $ :",     "class $ ;",       "public :",    "private :",
    "typename $", "nullptr",   "using $ =",     "using $ $ ;",     "__cplusplus", "constexpr $",
    "this - >",   "virtual $", "static_cast <", "# include < $ >", "noexcept",    NULL,
};

static bool opens_something(const struct window *window)
{
    char before = first_byte(window->before);
    if (before == '\0' || strchr("(,;{}", before))
        return true;
    const char *gap = window->before.source->text + window->before.end;
    size_t length = window->words[0].begin - window->before.end;
    return memchr(gap, '\n', length) || memchr(gap, '\r', length);
}

/* An operator may open a continued line, so a sigil counts only after a delimiter. */
static bool is_continued_expression(const struct window *window)
{
    char before = first_byte(window->before);
    return !word_is_name(window->words[0]) && before != '\0' && !strchr("(,;{}", before);
}

static bool includes_safec_source(const struct window *window)
{
    if (!matches(window, "# include"))
        return false;
    const char *name = window->words[1].source->text + window->words[1].end;
    g_autofree char *line = g_strndup(name, strcspn(name, "\r\n"));
    return strstr(line, ".sc>") || strstr(line, ".sc\"");
}

/* The body of a C macro may be any run of words, such as `& mask FLAGS`. */
static void skip_definition(struct window *window)
{
    const struct source *source = window->rest.source;
    uint32_t end = window->words[0].begin;
    while (end < source->length && source->text[end] != '\n' && source->text[end] != '\r') {
        bool continues = source->text[end] == '\\';
        end +=
            continues && source->text[end + 1] == '\r' && source->text[end + 2] == '\n' ? 3 : 1 + continues;
    }
    while (window->words[1].source && window->words[1].begin < end)
        slide(window);
    window->words[0] = (struct span){0};
}

bool safec_is_header(const struct source *source)
{
    bool is_likely = false;
    for (struct window window = open_window(source); slide(&window);) {
        if (matches(&window, "# define")) {
            skip_definition(&window);
            continue;
        }
        if (matches_any(&window, cxx_words))
            return false;
        if (includes_safec_source(&window))
            return true;
        if (is_continued_expression(&window))
            continue;
        if (matches_any(&window, safec_openings) && opens_something(&window))
            return true;
        is_likely |= matches_any(&window, likely_safec_openings) && opens_something(&window);
    }
    return is_likely;
}

static const char *const scala_openings[] = {
    "import $",   "val $ =", "val $ :",    "val (",           "var $ =",     "var $ :",  "def $",
    "object $",   "class $", "case class", "package $",       "lazy val",    "sealed $", "@ $",
    "implicit $", "given $", "println (",  "trait $ extends", "for ( $ < -", NULL,
};

static const char *const safec_proofs[] = {
    "# include", "# pragma", "# define", "ASYNC_BEGIN (", "struct $ {", "int main (", "unsafe {", NULL,
};

bool safec_is_scala_script(const struct source *source)
{
    bool is_scala = strstr(source->text, "//> using ") != NULL;
    bool has_semicolon = strchr(source->text, ';') != NULL;
    for (struct window window = open_window(source); slide(&window);) {
        if (matches_any(&window, safec_proofs) && opens_something(&window))
            return false;
        /* SafeC has a println too, but ends the call with a semicolon. */
        is_scala |= matches_any(&window, scala_openings) && opens_something(&window) &&
                    !(word_is(window.words[0], "println") && has_semicolon);
    }
    return is_scala || (!has_semicolon && g_str_has_prefix(source->text, "#!"));
}
