/* Which language a file is in: by its extension, or by its text where that cannot tell. */
#include "front/safec/safec.h"

#include "base/each.h"
#include "lex/directives.h"
#include "lex/words.h"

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
    struct window window = {.rest = text_from(source, 0)};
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
    char first = first_byte(window->words[0]);
    while (*patterns && ((**patterns != first && **patterns != '$') || !matches(window, *patterns)))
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

/* The body of a C macro may be any run of words, such as `& mask FLAGS`. */
static void pass_directive(struct window *window)
{
    struct span rest = text_from(window->rest.source, window->words[0].end);
    take_directive(&rest, window->words[0]);
    while (window->words[1].source && window->words[1].begin < rest.begin)
        slide(window);
    window->words[0] = (struct span){0};
}

/* What a header's text tells. */
struct evidence {
    bool is_safec, is_likely_safec, is_cxx;
    bool has_code;         /* anything but directives */
    bool includes_library; /* <std/...> */
    GPtrArray *neighbours; /* the names of the first headers that it includes in quotes */
};

static void weigh_include(const struct window *window, struct evidence *evidence)
{
    enum { MOST_NEIGHBOURS = 8 };
    struct span first = window->words[2];
    if (!first.source)
        return;
    const char *text = first.source->text + first.begin;
    g_autofree char *name = g_strndup(text + 1, strcspn(text + 1, ">\"\r\n"));
    evidence->is_safec |= g_str_has_suffix(name, ".sc");
    /* These are C's reference headers as well. */
    static const char *const shared[] = {"std/async/coro.h", "std/async/task.h", "std/async/channel.h",
                                         "std/async/combinator.h", NULL};
    bool is_shared = g_strv_contains(shared, name);
    evidence->is_likely_safec |= !is_shared && g_str_has_prefix(name, "std/async/");
    evidence->includes_library |= !is_shared && g_str_has_prefix(name, "std/");
    if (text[0] == '"' && evidence->neighbours && evidence->neighbours->len < MOST_NEIGHBOURS)
        g_ptr_array_add(evidence->neighbours, g_steal_pointer(&name));
}

static struct evidence weigh(const struct source *source, GPtrArray *neighbours)
{
    struct evidence evidence = {.neighbours = neighbours};
    for (struct window window = open_window(source);
         !evidence.is_safec && !evidence.is_cxx && slide(&window);) {
        evidence.is_cxx = matches_any(&window, cxx_words);
        if (matches(&window, "# include"))
            weigh_include(&window, &evidence);
        if (matches(&window, "#")) {
            evidence.is_cxx |=
                matches(&window, "# $ __cplusplus") || matches(&window, "# if defined ( __cplusplus");
            pass_directive(&window);
            continue;
        }
        evidence.has_code = true;
        if (is_continued_expression(&window))
            continue;
        evidence.is_safec = matches_any(&window, safec_openings) && opens_something(&window);
        evidence.is_likely_safec |= matches_any(&window, likely_safec_openings) && opens_something(&window);
    }
    evidence.is_safec |=
        !evidence.is_cxx && (evidence.is_likely_safec || (evidence.includes_library && !evidence.has_code));
    return evidence;
}

static bool includes_safec_neighbour(const struct source *source, const GPtrArray *names)
{
    g_autofree char *folder = g_path_get_dirname(source->path);
    FOR_EACH(const char *, name, names) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autoptr(Source) neighbour = source_read(path, NULL, NULL);
        if (neighbour && weigh(neighbour, NULL).is_safec)
            return true;
    }
    return false;
}

bool has_safec_extension(const char *path)
{
    return g_str_has_suffix(path, ".sc") || g_str_has_suffix(path, ".scx");
}

bool safec_is_header(const struct source *source)
{
    g_autoptr(GPtrArray) neighbours = g_ptr_array_new_with_free_func(g_free);
    struct evidence evidence = weigh(source, neighbours);
    if (evidence.is_safec || evidence.is_cxx)
        return evidence.is_safec;
    /* A header that only gathers others is in their language. */
    return !evidence.has_code && includes_safec_neighbour(source, neighbours);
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
