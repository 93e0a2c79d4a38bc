#include "refactor/text.h"

#include <string.h>

struct span span_between(struct span left, struct span right)
{
    return (struct span){left.source, left.end, MAX(left.end, right.begin)};
}

struct span start_of(struct span span)
{
    return (struct span){span.source, span.begin, span.begin};
}

struct span end_of(struct span span)
{
    return (struct span){span.source, span.end, span.end};
}

const char *text_of(struct arena *arena, struct span span)
{
    return arena_own(arena, span_text(span), g_free);
}

struct span word_after(struct span span)
{
    return peek_word(text_from(span.source, span.end));
}

struct span word_before(struct span around, struct span span)
{
    struct span last = {0};
    FOR_EACH_WORD(word, span_between(start_of(around), span))
        last = word;
    return last;
}

bool word_is_among(struct span word, const char *choices)
{
    while (word.source && *choices) {
        size_t length = strcspn(choices, " ");
        if (length == word.end - word.begin && memcmp(choices, word.source->text + word.begin, length) == 0)
            return true;
        choices += length + (choices[length] == ' ');
    }
    return false;
}

int bracket_step(struct span word)
{
    return word_is_among(word, "( [ {") - word_is_among(word, ") ] }");
}

struct span find_sign(struct span text, const char *signs)
{
    int depth = 0;
    FOR_EACH_WORD(word, text) {
        if (depth == 0 && (word_is_among(word, signs) || bracket_step(word) < 0))
            return word;
        depth += bracket_step(word);
    }
    return (struct span){0};
}

struct span trimmed(struct span text)
{
    return span_join(peek_word(text), word_before(text, end_of(text)));
}

struct span with_semicolon(struct span statement)
{
    struct span next = word_after(statement);
    bool is_closed = word_is(word_before(statement, end_of(statement)), ";");
    return !is_closed && word_is(next, ";") ? span_join(statement, next) : statement;
}

bool is_blank(struct span text)
{
    return !text.source || text.begin + strspn(text.source->text + text.begin, " \t\r\n") >= text.end;
}

bool has_comment(struct span text)
{
    struct span last = start_of(text);
    FOR_EACH_WORD(word, text) {
        if (!is_blank(span_between(last, word)))
            return true;
        last = word;
    }
    return !is_blank(span_between(last, end_of(text)));
}

struct span line_of(struct span span)
{
    return source_line(span.source, source_position(span.source, span.begin).line);
}

struct span indentation_of(struct span span)
{
    struct span line = line_of(span);
    line.end = line.begin + (uint32_t)strspn(line.source->text + line.begin, " \t");
    return line;
}

bool starts_line(struct span span)
{
    return indentation_of(span).end == span.begin;
}

struct span line_tail(struct span span)
{
    if (!span.source)
        return span;
    const char *text = span.source->text;
    const char *at = text + span.end + strspn(text + span.end, " \t");
    for (const char *close; g_str_has_prefix(at, "/*") && (close = strstr(at + 2, "*/"));)
        at = close + 2 + strspn(close + 2, " \t");
    if (at[0] == '/' && at[1] == '/')
        at += strcspn(at, "\r\n");
    bool is_at_end = *at == '\0' || *at == '\r' || *at == '\n';
    return is_at_end ? (struct span){span.source, span.end, (uint32_t)(at - text)} : (struct span){0};
}

bool on_same_line(struct span a, struct span b)
{
    return a.source && b.source && span_equal(line_of(a), line_of(b));
}

bool is_in_directive(struct span word)
{
    uint32_t number = source_position(word.source, word.begin).line;
    for (; number > 1; number--) {
        struct span above = source_line(word.source, number - 1);
        if (above.end == above.begin || word.source->text[above.end - 1] != '\\')
            break;
    }
    return word_is(peek_word(source_line(word.source, number)), "#");
}

bool stays_in_branch(struct span text)
{
    int depth = 0;
    FOR_EACH_WORD(word, text) {
        struct span name = word_is(word, "#") && starts_line(word) ? word_after(word) : (struct span){0};
        if (depth == 0 && word_is_among(name, "else elif elifdef elifndef endif"))
            return false;
        depth += word_is_among(name, "if ifdef ifndef") - word_is(name, "endif");
    }
    return depth == 0;
}

static struct span first_indent_step(struct span text)
{
    FOR_EACH_WORD(word, text) {
        struct span next = word_is(word, "{") ? word_after(word) : (struct span){0};
        if (!next.source || !starts_line(next) || is_in_directive(word))
            continue;
        struct span outer = indentation_of(word);
        struct span step = indentation_of(next);
        step.begin += outer.end - outer.begin;
        if (step.begin < step.end)
            return step;
    }
    return (struct span){0};
}

const char *indent_unit(struct arena *arena, struct span around)
{
    struct span step = first_indent_step(around);
    if (!step.source)
        step = first_indent_step(text_from(around.source, 0));
    return step.source ? text_of(arena, step) : "    ";
}

/* Positive if most braces of controls stand below them, negative if beside. */
static int brace_votes(struct span text)
{
    int votes = 0;
    FOR_EACH_WORD(word, text) {
        struct span open = word_is_among(word, "if for while switch") ? word_after(word) : (struct span){0};
        if (!word_is(open, "(") || is_in_directive(word))
            continue;
        struct span body = word_after(find_sign(text_from(open.source, open.end), ")"));
        if (word_is(body, "{"))
            votes += starts_line(body) ? 1 : -1;
    }
    return votes;
}

bool puts_braces_below(struct span around)
{
    int votes = brace_votes(around);
    return (votes != 0 ? votes : brace_votes(text_from(around.source, 0))) > 0;
}
