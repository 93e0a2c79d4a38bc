/*
 * Names that a template leaves open, as in `port.send` and `Bus::read`. libclang gives them no spelling and
 * no position of their own, so they are read from the text.
 */
#include "front/clang/reader.h"

#include "lex/words.h"

#include <string.h>

static bool is_name_character(char character)
{
    return g_ascii_isalnum(character) || character == '_' || character == '$' || (character & 0x80);
}

static bool ends_with(struct span text, const char *ending)
{
    size_t length = strlen(ending);
    return text.end - text.begin >= length &&
           memcmp(text.source->text + text.end - length, ending, length) == 0;
}

static void drop_trailing_space(struct span *text)
{
    while (text->end > text->begin &&
           (g_ascii_isspace(text->source->text[text->end - 1]) || ends_with(*text, "\\")))
        text->end--;
}

static struct span take_last_name(struct span *text)
{
    struct span name = *text;
    while (text->end > text->begin && is_name_character(text->source->text[text->end - 1]))
        text->end--;
    name.begin = text->end;
    drop_trailing_space(text);
    return name;
}

/* This fails for a name in a macro's body, where libclang ends the expression with the macro call. */
static bool read_backwards(struct reader *reader, CXCursor cursor, struct dependent_name *found)
{
    struct span after = spelled_text(reader, clang_getRangeEnd(clang_getCursorExtent(cursor)));
    if (!after.source)
        return false;
    struct span before = {after.source, 0, after.begin};
    found->word = take_last_name(&before);
    found->is_arrow = ends_with(before, "->");
    return found->word.begin < found->word.end &&
           (found->is_arrow || ends_with(before, ".") || ends_with(before, "::"));
}

CXCursor member_base(CXCursor member)
{
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(member));
    g_autoptr(GArray) children = child_cursors(member);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        if (clang_isExpression(child.kind) &&
            clang_equalLocations(start, clang_getRangeStart(clang_getCursorExtent(child))))
            return child;
    }
    return clang_getNullCursor();
}

/* How many times `.` or `->` stands outside brackets: three in `a.b(c.d)[1]->e.f`. */
static unsigned count_selections(CXCursor cursor)
{
    unsigned count = 0;
    while (cursor.kind == CXCursor_MemberRefExpr || cursor.kind == CXCursor_CallExpr ||
           cursor.kind == CXCursor_ArraySubscriptExpr || cursor.kind == CXCursor_UnexposedExpr) {
        CXCursor base = member_base(cursor);
        count += cursor.kind == CXCursor_MemberRefExpr && !clang_Cursor_isNull(base);
        cursor = base;
    }
    return count;
}

/* From the expression's first word to the end of the macro's definition, or else of the file. */
static struct span text_onwards(struct reader *reader, CXCursor cursor)
{
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    struct span text = spelled_text(reader, start);
    bool is_in_definition = text.source && is_from_macro(start);
    for (uint32_t i = text.begin; is_in_definition && i < text.end; i++) {
        struct span before = {text.source, text.begin, i};
        if (text.source->text[i] == '\n' && !ends_with(before, "\\") && !ends_with(before, "\\\r"))
            text.end = i;
    }
    return text;
}

static bool take_sign(struct span *rest, const char *sign)
{
    struct span word = peek_word(*rest);
    bool is_there = word.source && g_str_has_prefix(word.source->text + word.begin, sign);
    if (is_there)
        rest->begin = word.begin + (uint32_t)strlen(sign);
    return is_there;
}

static bool take_name(struct span *rest, struct span *name)
{
    return next_word(rest, name) && (!word_is(*name, "template") || next_word(rest, name)) &&
           word_is_name(*name);
}

static int bracket_change(struct span word)
{
    return (word_is(word, "(") || word_is(word, "[") || word_is(word, "{")) -
           (word_is(word, ")") || word_is(word, "]") || word_is(word, "}"));
}

/* This fails where the object is a macro's argument, and the selection is in the macro's body. */
static bool read_member_forwards(struct reader *reader, CXCursor cursor, struct dependent_name *found)
{
    struct span rest = text_onwards(reader, cursor);
    unsigned selections = count_selections(cursor);
    int depth = 0;
    int angles = 0;
    for (struct span word; rest.source && selections > 0;) {
        found->is_arrow = depth == 0 && take_sign(&rest, "->");
        if (found->is_arrow || (depth == 0 && take_sign(&rest, "."))) {
            selections--;
            continue;
        }
        if (!next_word(&rest, &word))
            return false;
        depth += bracket_change(word);
        angles += depth == 0 ? word_is(word, "<") - word_is(word, ">") : 0;
        if (depth < 0 || (depth == 0 && (word_is(word, ";") || (angles <= 0 && word_is(word, ",")))))
            return false;
    }
    return rest.source && take_name(&rest, &found->word);
}

static void skip_template_arguments(struct span *rest)
{
    struct span after = *rest;
    int depth = 0;
    for (struct span word; next_word(&after, &word) && !word_is(word, ";");) {
        for (uint32_t i = word.begin; i < word.end; i++)
            depth += (word.source->text[i] == '<') - (word.source->text[i] == '>');
        if (depth > 0)
            continue;
        if (ends_with(word, ">"))
            *rest = after;
        return;
    }
}

static bool read_qualified_forwards(struct reader *reader, CXCursor cursor, struct dependent_name *found)
{
    struct span rest = text_onwards(reader, cursor);
    unsigned parts = 0;
    if (!rest.source)
        return false;
    take_sign(&rest, "::");
    while (take_name(&rest, &found->word)) {
        parts++;
        skip_template_arguments(&rest);
        if (!take_sign(&rest, "::"))
            return parts > 1;
    }
    return false;
}

struct dependent_name read_dependent_name(struct reader *reader, CXCursor cursor)
{
    struct dependent_name found = {.text = ""};
    bool is_member = cursor.kind == CXCursor_MemberRefExpr;
    if (!read_backwards(reader, cursor, &found) &&
        !(is_member ? read_member_forwards : read_qualified_forwards)(reader, cursor, &found))
        return (struct dependent_name){.text = "", .is_arrow = true};
    g_autofree char *text = span_text(found.word);
    found.text = arena_string(reader->arena, text);
    return found;
}
