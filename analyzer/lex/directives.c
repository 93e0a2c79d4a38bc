#include "lex/directives.h"

#include "lex/words.h"

#include <string.h>

struct directive take_directive(struct span *text, struct span hash)
{
    struct directive directive = {.whole = hash};
    struct raw_token token;
    for (struct span rest = *text; next_raw_token(&rest, &token) && token.line_breaks == 0; *text = rest) {
        if (token.kind != RAW_COMMENT)
            directive.whole.end = token.span.end;
    }
    directive.rest = (struct span){hash.source, hash.end, directive.whole.end};
    next_word(&directive.rest, &directive.name);
    return directive;
}

bool next_directive(struct span *text, struct directive *directive)
{
    bool starts_line = true;
    for (struct raw_token token; next_raw_token(text, &token);) {
        starts_line |= token.line_breaks > 0;
        if (starts_line && token.span.source->text[token.span.begin] == '#') {
            *directive = take_directive(text, token.span);
            return true;
        }
        starts_line &= token.kind == RAW_COMMENT;
    }
    return false;
}

bool next_code_word(struct span *text, struct span *word)
{
    while (next_word(text, word)) {
        if (!word_is(*word, "#"))
            return true;
        take_directive(text, *word);
    }
    return false;
}

bool directive_opens_block(const struct directive *directive)
{
    return word_is(directive->name, "if") || word_is(directive->name, "ifdef") ||
           word_is(directive->name, "ifndef");
}

bool directive_continues_block(const struct directive *directive)
{
    return word_is(directive->name, "else") || word_is(directive->name, "elif") ||
           word_is(directive->name, "elifdef") || word_is(directive->name, "elifndef");
}

bool directive_tests_constant(const struct directive *directive, const char *constant)
{
    struct span rest = directive->rest;
    unsigned count = 0;
    for (struct span word; next_word(&rest, &word);) {
        if (word_is(word, constant))
            count++;
        else if (!word_is(word, "(") && !word_is(word, ")"))
            return false;
    }
    return count == 1;
}

bool directive_includes(const struct directive *directive)
{
    return word_is(directive->name, "include") || word_is(directive->name, "include_next") ||
           word_is(directive->name, "import");
}

char *header_name_in(struct span rest, bool *is_quoted)
{
    struct span first = peek_word(rest);
    const char *open = first.source ? first.source->text + first.begin : "";
    if (*open != '"' && *open != '<')
        return NULL;
    *is_quoted = *open == '"';
    size_t length = strcspn(open + 1, *is_quoted ? "\"\r\n" : ">\r\n");
    return length > 0 ? g_strndup(open + 1, length) : NULL;
}

struct macro_definition macro_definition_in(struct span text)
{
    struct macro_definition macro = {0};
    if (next_word(&text, &macro.name) && text.source->text[macro.name.end] == '(') {
        struct span word = macro.name;
        while (next_word(&text, &word) && !word_is(word, ")"))
            continue;
        macro.parameters = (struct span){text.source, macro.name.end, word.end};
    }
    macro.body = text;
    return macro;
}

/* `#ifndef NAME` and `#define NAME`, with nothing but directives ahead of them. */
static bool opens_include_guard(const struct directive *opening, struct span rest)
{
    struct directive next;
    struct span before = {rest.source, 0, opening->whole.begin};
    bool negates = word_is(opening->name, "ifndef") || word_is(peek_word(opening->rest), "!");
    if (!negates || next_code_word(&before, &(struct span){0}) || !next_directive(&rest, &next) ||
        !word_is(next.name, "define"))
        return false;
    struct macro_definition macro = macro_definition_in(next.rest);
    g_autofree char *name = span_text(macro.name);
    return has_word(opening->rest, name);
}

/* Some headers go on after their guard, to include others. `#ifndef N`, `#define N 5` is only a default. */
static bool ends_its_file(const struct branch *branch, struct span rest)
{
    struct span body = branch->body;
    struct span word;
    return !peek_word(rest).source || (next_code_word(&body, &word) && !next_code_word(&rest, &word));
}

static bool follows_certain_branch(const struct branch *previous)
{
    while (previous && !directive_tests_constant(&previous->opening, "1"))
        previous = previous->previous;
    return previous != NULL;
}

static struct branch *open_branch(struct arena *arena, struct directive line, const struct branch *parent,
                                  const struct branch *previous)
{
    struct branch *branch = ARENA_NEW(arena, struct branch);
    *branch = (struct branch){.opening = line, .parent = parent, .previous = previous};
    branch->body = text_from(line.whole.source, line.whole.end);
    branch->is_dead = (parent && parent->is_dead) || follows_certain_branch(previous) ||
                      directive_tests_constant(&line, "0") || directive_tests_constant(&line, "false");
    return branch;
}

const struct directive_tree *directive_tree_of(struct arena *arena, const struct source *source)
{
    struct directive_tree *tree = ARENA_NEW(arena, struct directive_tree);
    *tree = (struct directive_tree){arena_list(arena), arena_list(arena)};
    struct branch *open = NULL;
    struct span text = text_from(source, 0);
    for (struct directive line; next_directive(&text, &line);) {
        bool continues = open && directive_continues_block(&line);
        struct branch *closed = continues || word_is(line.name, "endif") ? open : NULL;
        if (closed) {
            closed->body.end = line.whole.begin;
            closed->is_include_guard = closed == tree->branches->pdata[0] && !continues &&
                                       opens_include_guard(&closed->opening, closed->body) &&
                                       ends_its_file(closed, text);
            open = (struct branch *)closed->parent;
        }
        line.branch = open;
        if (continues || directive_opens_block(&line)) {
            open = open_branch(arena, line, open, closed);
            g_ptr_array_add(tree->branches, open);
        } else if (!closed) {
            g_ptr_array_add(tree->directives, memcpy(ARENA_NEW(arena, struct directive), &line, sizeof line));
        }
    }
    return tree;
}

const struct branch *real_branch(const struct branch *branch)
{
    return branch && branch->is_include_guard ? NULL : branch;
}

const struct branch *branch_at(const struct directive_tree *tree, uint32_t offset)
{
    /* The last branch that opens before the offset holds it, or else one around that branch does. */
    guint low = 0;
    for (guint high = tree->branches->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (((const struct branch *)tree->branches->pdata[middle])->body.begin <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    const struct branch *branch = low > 0 ? tree->branches->pdata[low - 1] : NULL;
    while (branch && offset >= branch->body.end)
        branch = branch->parent;
    return real_branch(branch);
}

bool branch_ends_choice(const struct branch *branch)
{
    return word_is(branch->opening.name, "else") && branch->previous && branch->previous->previous;
}
