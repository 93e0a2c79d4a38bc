/* SafeC's tokens, and the lexer that makes them. */
#pragma once

#include "base/arena.h"
#include "base/source.h"

enum { TOKEN_END = 0 };

/*
 * A one-character sign is its own kind, such as '{'. Every `>` stands alone, since it may close a list of
 * type arguments; the parser joins >>, >= and >>= by TOKEN_TOUCHES_PREVIOUS.
 */
enum token_kind {
    TOKEN_INVALID = 128, /* a stray byte, or a literal, comment or markup that is never closed */
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_MARKUP, /* followed by its {holes}, then by TOKEN_MARKUP_END */
    TOKEN_MARKUP_END,

    TOKEN_ELLIPSIS,
    TOKEN_RANGE,
    TOKEN_SCOPE,
    TOKEN_ARROW,
    TOKEN_PASTE,
    TOKEN_INCREMENT,
    TOKEN_DECREMENT,
    TOKEN_AND,
    TOKEN_OR,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_LESS_EQUAL,
    TOKEN_SHIFT_LEFT,
    TOKEN_ADD_VARIANT, /* the wrapping and saturating + and - */
    TOKEN_MULTIPLY_VARIANT,
    TOKEN_COMPOUND_ASSIGN,

    /* Reserved words. */
    TOKEN_IF,
    TOKEN_ELSE,
    TOKEN_WHILE,
    TOKEN_DO,
    TOKEN_FOR,
    TOKEN_SWITCH,
    TOKEN_CASE,
    TOKEN_DEFAULT,
    TOKEN_BREAK,
    TOKEN_CONTINUE,
    TOKEN_GOTO,
    TOKEN_RETURN,
    TOKEN_MATCH,
    TOKEN_DEFER,
    TOKEN_ERRDEFER,
    TOKEN_UNSAFE,
    TOKEN_TRY,
    TOKEN_NEW,
    TOKEN_TRUE,
    TOKEN_FALSE,  /* null too */
    TOKEN_SIZEOF, /* and the other words whose operand is not evaluated */
    TOKEN_SELECTION,
    TOKEN_ARENA_CALL,
    TOKEN_ASM,
    TOKEN_STATIC_ASSERT,
    TOKEN_ATTRIBUTE,
    TOKEN_TYPEDEF,
    TOKEN_STATIC,
    TOKEN_EXTERN,
    TOKEN_CONST,
    TOKEN_VOLATILE,
    TOKEN_NORETURN,
    TOKEN_PREFIX, /* a qualifier that means nothing to the analysis */
    TOKEN_VOID,
    TOKEN_SCALAR,
    TOKEN_AUTO,
    TOKEN_TYPEOF,
    TOKEN_STRUCT,
    TOKEN_UNION,
    TOKEN_ENUM,
    TOKEN_ASYNC_BEGIN,
    TOKEN_AWAIT,
    TOKEN_AWAIT_INTO,
    TOKEN_ASYNC_YIELD,
    TOKEN_ASYNC_RETURN,
    TOKEN_ASYNC_END,

    /* Names. Those after the first are special only in position, so that C headers may use them freely. */
    TOKEN_NAME,
    TOKEN_FN,
    TOKEN_TUPLE,
    TOKEN_GENERIC,
    TOKEN_NAMESPACE,
    TOKEN_NEWTYPE,
    TOKEN_TRAIT,
    TOKEN_REGION,
    TOKEN_OPERATOR,
    TOKEN_ARENA,
    TOKEN_LIFETIME,    /* stack, heap */
    TOKEN_SOFT_PREFIX, /* packed, pure and the like */
    TOKEN_PREFIX_CALL, /* align(8), section("x") */
};

enum token_flag {
    TOKEN_STARTS_LINE = 1 << 0,
    TOKEN_TOUCHES_PREVIOUS = 1 << 1,
    TOKEN_SPENT = 1 << 2, /* it named a macro within that macro's own expansion, so it stays as it is */
};

/* One object per spelling. It also holds what the spelling stands for at the moment. */
struct word {
    const char *text;
    uint32_t length;
    uint16_t kind;
    struct macro *macro;
    struct binding *binding; /* the innermost local */
    struct symbol *symbols;  /* what the top level declares */
};

struct token {
    struct word *word;            /* NULL for strings, markup, invalid tokens and the end */
    struct span span;             /* for a token of a macro's body, the call as the user typed it */
    const struct span *expansion; /* the macro call around it, or NULL */
    uint32_t body;                /* numbers the expansion whose body spells it; 0 if the user typed it */
    uint16_t kind;
    uint16_t flags;
};

struct lexicon;

struct lexicon *sc_lexicon_new(struct arena *arena);
struct word *sc_intern(struct lexicon *lexicon, const char *text, size_t length);
struct word *sc_word(struct lexicon *lexicon, const char *text);
/* The longest sign at the start of `text`, or NULL. */
struct word *sc_sign_at(const struct lexicon *lexicon, const char *text);

/* All of a file's tokens, directives included, and a final TOKEN_END. */
GArray *sc_lex(struct lexicon *lexicon, const struct source *source);

static inline bool is_word_token(const struct token *token)
{
    return token->kind >= TOKEN_IF;
}

static inline bool is_name_token(const struct token *token)
{
    return token->kind >= TOKEN_NAME;
}

static inline bool is_async_token(const struct token *token)
{
    return token->kind >= TOKEN_ASYNC_BEGIN && token->kind <= TOKEN_ASYNC_END;
}

static inline bool token_is(const struct token *token, const char *text)
{
    return token->word && g_str_equal(token->word->text, text);
}
