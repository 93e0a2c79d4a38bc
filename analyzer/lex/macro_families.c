#include "lex/macro_families.h"

#include "lex/words.h"

#include <string.h>

#define PARTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Where the name ends in one of the parts, whatever its letter case: the length of what stands before. Or -1.
 */
static int stem_length(struct span name, const char *const *parts)
{
    for (; *parts; parts++) {
        size_t length = strlen(*parts);
        if (name.end - name.begin > length &&
            g_ascii_strncasecmp(name.source->text + name.end - length, *parts, length) == 0)
            return (int)(name.end - name.begin - length);
    }
    return -1;
}

static bool has_part(struct span name, const char *const *parts)
{
    g_autofree char *lower = g_ascii_strdown(name.source->text + name.begin, name.end - name.begin);
    while (*parts && !strstr(lower, *parts))
        parts++;
    return *parts != NULL;
}

static bool begin_alike(struct span a, struct span b, size_t length)
{
    return length <= b.end - b.begin &&
           memcmp(a.source->text + a.begin, b.source->text + b.begin, length) == 0;
}

/* Whether `name` goes on the opening macro's family and speaks of waiting, as TASK_SLEEP after TASK_BEGIN. */
static bool pauses_in_family(struct span opening, struct span name)
{
    const char *text = opening.source->text + opening.begin;
    const char *underscore = memchr(text, '_', opening.end - opening.begin);
    if (!underscore || !begin_alike(opening, name, (size_t)(underscore - text) + 1))
        return false;
    if (has_part(name, PARTS("yield", "await")))
        return true;
    /* A driver's spi_begin(), spi_wait() and spi_end() are functions. */
    bool is_like_macro = (g_ascii_isupper(text[0]) && g_ascii_isupper(underscore[1]) &&
                          g_ascii_isupper(opening.source->text[opening.end - 1])) ||
                         has_part(opening, PARTS("thread", "task", "coro", "async"));
    return is_like_macro && has_part(name, PARTS("wait", "sleep", "pause", "delay", "suspend", "spawn"));
}

/* The first word of the last statement, a `return` after it aside. */
static guint last_statement(const struct passage *function)
{
    guint statement = function->count - 1;
    do {
        int depth = 0;
        for (statement--; statement > function->body + 1; statement--) {
            char before = passage_byte(function, statement - 1);
            depth += (passage_byte(function, statement) == ')') - (passage_byte(function, statement) == '(');
            if (depth == 0 && (before == ';' || before == '{' || before == '}'))
                break;
        }
    } while (statement > function->body + 1 && passage_word_is(function, statement, "return"));
    return statement;
}

bool find_macro_family(const struct passage *function, struct macro_family *family)
{
    if (function->body + 2 >= function->count)
        return false;
    *family = (struct macro_family){.end = last_statement(function)};
    struct span end = function->words[family->end];
    int stem = stem_length(end, PARTS("end", "finish", "close", "stop"));
    for (guint i = function->body + 1; stem > 0 && i < family->end; i++) {
        struct span word = function->words[i];
        if (!word_is_name(word) || !passage_starts_statement(function, i))
            continue;
        if (family->begin > 0 && pauses_in_family(function->words[family->begin], word)) {
            family->pause = i;
            return true;
        }
        if (family->begin == 0 &&
            stem_length(word, PARTS("begin", "start", "open", "enter", "resume")) == stem &&
            begin_alike(word, end, (size_t)stem))
            family->begin = i;
    }
    return false;
}
