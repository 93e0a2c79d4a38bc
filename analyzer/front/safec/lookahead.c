/* Deciding what the coming tokens are, without taking them. Names of the unread library must work too. */
#include "front/safec/parser.h"

#include <string.h>

enum { LONGEST_SIGNATURE = 400 };

static bool is_sigil(const struct token *token)
{
    return token->kind == '&' || token->kind == TOKEN_AND || token->kind == '?';
}

static bool is_reserved_type_word(const struct token *token)
{
    return token->kind >= TOKEN_ATTRIBUTE && token->kind <= TOKEN_ENUM;
}

static bool may_open_type(const struct parser *parser, const struct token *at)
{
    const struct token *token = peek_at(parser, at);
    return is_word_token(token) || is_sigil(token) ||
           (token->kind == '[' && peek_at(parser, at + 1)->kind == ']');
}

bool sc_is_type_word(const struct parser *parser, const struct token *token)
{
    switch (token->kind) {
    case TOKEN_FN:
    case TOKEN_LIFETIME:
    case TOKEN_SOFT_PREFIX:
        return may_open_type(parser, token + 1) && !sc_names_value(parser, token);
    case TOKEN_ARENA:
        return peek_at(parser, token + 1)->kind == '<' && !sc_names_value(parser, token);
    case TOKEN_TUPLE:
        return peek_at(parser, token + 1)->kind == '(' && !sc_names_value(parser, token);
    case TOKEN_PREFIX_CALL:
        token = peek_at(parser, token + 1)->kind == '(' ? sc_after_brackets(parser, token + 1) : NULL;
        return token && may_open_type(parser, token);
    default:
        return is_reserved_type_word(token);
    }
}

/* What follows a name that might be a type. */
struct type_guess {
    const struct token *name; /* its last component */
    const struct token *after;
    bool has_suffix; /* type arguments or stars */
};

static struct type_guess guess_type(const struct parser *parser, const struct token *at)
{
    while (peek_at(parser, at + 1)->kind == TOKEN_SCOPE && is_name_token(peek_at(parser, at + 2)))
        at += 2;
    struct type_guess guess = {at, at + 1, false};
    const struct token *after =
        peek_at(parser, at + 1)->kind == '<' ? sc_after_brackets(parser, at + 1) : NULL;
    guess.after = after ? after : guess.after;
    for (int kind;
         (kind = peek_at(parser, guess.after)->kind) == '*' || (kind >= TOKEN_CONST && kind <= TOKEN_PREFIX);)
        guess.after++;
    guess.has_suffix = guess.after != at + 1;
    return guess;
}

bool sc_starts_declaration(const struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    if (is_sigil(first) || (first->kind == '[' && ahead(parser, 1)->kind == ']'))
        return true;
    if (!is_name_token(first))
        return is_reserved_type_word(first);
    if (first->kind != TOKEN_LIFETIME && first->kind != TOKEN_ARENA && sc_is_type_word(parser, first))
        return true;
    struct type_guess guess = guess_type(parser, first);
    const struct token *next = peek_at(parser, guess.after);
    if (next->kind == '(' || next->kind == '[')
        return (next->kind == '[' || peek_at(parser, next + 1)->kind == '*') &&
               !sc_names_value(parser, guess.name) && sc_names_type(parser, guess.name);
    if (!is_name_token(next) || !guess.has_suffix)
        return is_name_token(next);
    int then = peek_at(parser, next + 1)->kind;
    return (then == '=' || then == ';' || then == ',' || then == '[') && !sc_names_value(parser, guess.name);
}

static bool surely_opens_operand(const struct parser *parser, const struct token *token)
{
    if (token->kind == '!')
        token = peek_at(parser, token + 1);
    return is_name_token(token) || (token->kind >= TOKEN_TRY && token->kind <= TOKEN_ARENA_CALL) ||
           (token->kind >= TOKEN_NUMBER && token->kind <= TOKEN_STRING) || token->kind == '(' ||
           token->kind == '{' || token->kind == '~';
}

bool sc_starts_cast(const struct parser *parser)
{
    const struct token *at = ahead(parser, 1);
    bool is_reference = at->kind == '&' || at->kind == TOKEN_AND;
    at = is_reference ? ahead(parser, 2) : at;
    if (is_sigil(at) || at->kind == '[' || sc_is_type_word(parser, at))
        return true;
    if (!is_name_token(at))
        return false;
    struct type_guess guess = guess_type(parser, at);
    if (sc_names_value(parser, guess.name))
        return false;
    const struct token *next = peek_at(parser, guess.after);
    if (sc_names_type(parser, guess.name))
        return next->kind == ')' || next->kind == '[' || next->kind == '(';
    if (next->kind != ')')
        return false;
    next = peek_at(parser, next + 1);
    bool may_be_binary = next->kind == '&' || next->kind == '*' || next->kind == '-' || next->kind == '+';
    const char *name = guess.name->word->text;
    bool looks_like_type =
        g_str_has_suffix(name, "_t") || (g_ascii_isupper(name[0]) && strpbrk(name, G_CSET_a_2_z));
    return guess.has_suffix || surely_opens_operand(parser, next) || (may_be_binary && looks_like_type);
}

static bool ends_statement(const struct token *token)
{
    return token->kind == ';' || token->kind == '{' || token->kind == '}';
}

/* A signature has a name before its last brackets and a type before that, and no word of a statement. */
const struct token *sc_definition_before(const struct token *brace, const struct token *limit)
{
    const struct token *at = brace - 1;
    while (at > limit && (at->kind == TOKEN_CONST || token_is(at, "consume")))
        at--;
    if (at->kind != ')')
        return NULL;
    const struct token *open = NULL;
    const struct token *in_margin = NULL; /* where it begins, if what comes before it is broken */
    for (int depth = 0; at > limit && !ends_statement(at); at--) {
        depth += (at->kind == ')') - (at->kind == '(');
        bool is_statement_word = at->kind >= TOKEN_IF && at->kind <= TOKEN_TRY;
        if (is_statement_word || is_async_token(at) || at->kind == '=' || at->kind == TOKEN_INVALID ||
            depth < 0 || brace - at > LONGEST_SIGNATURE)
            return in_margin;
        if (open && open - at >= 2 && is_word_token(open - 1) && is_word_token(at) && sc_is_in_margin(at))
            in_margin = at;
        open = !open && depth == 0 ? at : open;
    }
    const struct token *first = at + ends_statement(at);
    return open && open - first >= 2 && is_word_token(open - 1) ? first : NULL;
}
