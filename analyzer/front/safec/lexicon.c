/* The table of spellings: keywords, signs, and every name and number met so far. */
#include "front/safec/token.h"

#include <string.h>

struct spellings {
    int kind;
    const char *texts; /* separated by spaces */
};

static const struct spellings keywords[] = {
    {TOKEN_IF, "if"},
    {TOKEN_ELSE, "else"},
    {TOKEN_WHILE, "while"},
    {TOKEN_DO, "do"},
    {TOKEN_FOR, "for"},
    {TOKEN_SWITCH, "switch"},
    {TOKEN_CASE, "case"},
    {TOKEN_DEFAULT, "default"},
    {TOKEN_BREAK, "break"},
    {TOKEN_CONTINUE, "continue"},
    {TOKEN_GOTO, "goto"},
    {TOKEN_RETURN, "return"},
    {TOKEN_MATCH, "match"},
    {TOKEN_DEFER, "defer"},
    {TOKEN_ERRDEFER, "errdefer"},
    {TOKEN_UNSAFE, "unsafe"},
    {TOKEN_TRY, "try"},
    {TOKEN_NEW, "new"},
    {TOKEN_TRUE, "true"},
    {TOKEN_FALSE, "false null"},
    {TOKEN_SIZEOF, "sizeof alignof _Alignof fieldcount offsetof __builtin_offsetof"},
    {TOKEN_SELECTION, "_Generic"},
    {TOKEN_ARENA_CALL, "arena_reset arena_destroy arena_mark arena_free_to"},
    {TOKEN_ASM, "asm __asm__"},
    {TOKEN_STATIC_ASSERT, "static_assert _Static_assert"},
    {TOKEN_ATTRIBUTE, "__attribute__ __declspec _Alignas"},
    {TOKEN_TYPEDEF, "typedef"},
    {TOKEN_STATIC, "static thread_local _Thread_local __thread"},
    {TOKEN_EXTERN, "extern"},
    {TOKEN_CONST, "const"},
    {TOKEN_VOLATILE, "volatile"},
    {TOKEN_NORETURN, "noreturn _Noreturn"},
    {TOKEN_PREFIX, "inline __inline __inline__ restrict __restrict register consteval constinit must_use "
                   "_Atomic _Complex __extension__ __stdcall __cdecl __fastcall"},
    {TOKEN_VOID, "void"},
    {TOKEN_SCALAR, "char short int long signed unsigned float double bool _Bool"},
    {TOKEN_AUTO, "auto"},
    {TOKEN_TYPEOF, "typeof __typeof__"},
    {TOKEN_STRUCT, "struct"},
    {TOKEN_UNION, "union"},
    {TOKEN_ENUM, "enum"},
    {TOKEN_ASYNC_BEGIN, "ASYNC_BEGIN"},
    {TOKEN_AWAIT, "AWAIT"},
    {TOKEN_AWAIT_INTO, "AWAIT_INTO"},
    {TOKEN_ASYNC_YIELD, "ASYNC_YIELD"},
    {TOKEN_ASYNC_RETURN, "ASYNC_RETURN"},
    {TOKEN_ASYNC_END, "ASYNC_END"},
    {TOKEN_FN, "fn"},
    {TOKEN_TUPLE, "tuple"},
    {TOKEN_GENERIC, "generic"},
    {TOKEN_NAMESPACE, "namespace"},
    {TOKEN_NEWTYPE, "newtype"},
    {TOKEN_TRAIT, "trait"},
    {TOKEN_REGION, "region"},
    {TOKEN_OPERATOR, "operator"},
    {TOKEN_ARENA, "arena"},
    {TOKEN_LIFETIME, "stack heap"},
    {TOKEN_SOFT_PREFIX, "atomic packed pure naked interrupt"},
    {TOKEN_PREFIX_CALL, "align section"},
};

/* Shorter signs come first. */
static const struct spellings long_signs[] = {
    {TOKEN_RANGE, ".."},
    {TOKEN_ELLIPSIS, "..."},
    {TOKEN_SCOPE, "::"},
    {TOKEN_ARROW, "->"},
    {TOKEN_PASTE, "##"},
    {TOKEN_INCREMENT, "++"},
    {TOKEN_DECREMENT, "--"},
    {TOKEN_AND, "&&"},
    {TOKEN_OR, "||"},
    {TOKEN_EQUAL, "=="},
    {TOKEN_NOT_EQUAL, "!="},
    {TOKEN_LESS_EQUAL, "<="},
    {TOKEN_SHIFT_LEFT, "<<"},
    {TOKEN_ADD_VARIANT, "+| -| +% -%"},
    {TOKEN_MULTIPLY_VARIANT, "*| *%"},
    {TOKEN_COMPOUND_ASSIGN, "+= -= *= /= %= &= |= ^= <<="},
};

static const char short_signs[] = "{}[]()<>;:,.?!~+-*/%&|^=#";

enum { ASCII_COUNT = 128, SIGNS_PER_CHARACTER = 8 };

struct lexicon {
    struct arena *arena;
    GHashTable *words;
    struct word *signs[ASCII_COUNT][SIGNS_PER_CHARACTER]; /* by first character, the longest first */
};

static guint hash_word(gconstpointer key)
{
    const struct word *word = key;
    guint hash = 2166136261U;
    for (uint32_t i = 0; i < word->length; i++)
        hash = (hash ^ (unsigned char)word->text[i]) * 16777619U;
    return hash;
}

static gboolean words_equal(gconstpointer first, gconstpointer second)
{
    const struct word *a = first;
    const struct word *b = second;
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

struct word *sc_intern(struct lexicon *lexicon, const char *text, size_t length)
{
    struct word key = {.text = text, .length = (uint32_t)length, .kind = TOKEN_NAME};
    struct word *word = g_hash_table_lookup(lexicon->words, &key);
    if (word)
        return word;
    word = arena_alloc(lexicon->arena, sizeof *word + length + 1);
    *word = key;
    word->text = memcpy(word + 1, text, length);
    g_hash_table_add(lexicon->words, word);
    return word;
}

struct word *sc_word(struct lexicon *lexicon, const char *text)
{
    return sc_intern(lexicon, text, strlen(text));
}

static void add_spelling(struct lexicon *lexicon, const char *text, size_t length, int kind)
{
    struct word *word = sc_intern(lexicon, text, length);
    word->kind = (uint16_t)kind;
    if (kind >= TOKEN_IF)
        return;
    struct word **signs = lexicon->signs[(unsigned char)text[0]];
    memmove(signs + 1, signs, (SIGNS_PER_CHARACTER - 1) * sizeof *signs);
    signs[0] = word;
}

static void add_spellings(struct lexicon *lexicon, const struct spellings *table, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (const char *text = table[i].texts; *text; text += *text == ' ') {
            size_t length = strcspn(text, " ");
            add_spelling(lexicon, text, length, table[i].kind);
            text += length;
        }
    }
}

struct lexicon *sc_lexicon_new(struct arena *arena)
{
    struct lexicon *lexicon = ARENA_NEW(arena, struct lexicon);
    lexicon->arena = arena;
    lexicon->words = arena_table(arena, hash_word, words_equal);
    for (const char *sign = short_signs; *sign; sign++)
        add_spelling(lexicon, sign, 1, *sign);
    add_spellings(lexicon, long_signs, G_N_ELEMENTS(long_signs));
    add_spellings(lexicon, keywords, G_N_ELEMENTS(keywords));
    return lexicon;
}

struct word *sc_sign_at(const struct lexicon *lexicon, const char *text)
{
    if ((unsigned char)text[0] >= ASCII_COUNT)
        return NULL;
    for (struct word *const *sign = lexicon->signs[(unsigned char)text[0]]; *sign; sign++) {
        const char *spelling = (*sign)->text;
        if (!spelling[1] || (spelling[1] == text[1] && (!spelling[2] || spelling[2] == text[2])))
            return *sign;
    }
    return NULL;
}
