/* Text as terms, each with what the parse knows of it. Inline assembly and addresses are blanked on the way.
 */
#include "front/clang/stand_in_scan.h"

#include "front/clang/standard_names.h"
#include "lex/words.h"
#include "model/libraries.h"

#include <string.h>

/* Each word has a space on both sides. */
static const struct {
    enum role role;
    const char *common, *cxx_only;
} keywords[] = {
    {ROLE_TYPE_KEYWORD,
     " void char short int long float double signed unsigned _Bool _Complex __int128 __signed__ __signed"
     " __auto_type __builtin_va_list _Float16 __fp16 __float128 ",
     " bool wchar_t char16_t char32_t auto "},
    {ROLE_QUALIFIER,
     " const volatile restrict static extern inline register auto typedef _Noreturn _Thread_local _Atomic __thread"
     " __inline __inline__ __const __const__ __volatile __volatile__ __restrict __restrict__ __extension__"
     " __cdecl __stdcall __fastcall _Nonnull _Nullable constexpr thread_local ",
     " virtual explicit friend mutable typename consteval constinit override final "},
    {ROLE_TAG, " struct union enum ", " class "},
    {ROLE_ATTRIBUTE, " __attribute__ __attribute _Alignas alignas asm __asm __asm__ _Pragma ", " noexcept "},
    {ROLE_TYPEOF, " typeof __typeof __typeof__ typeof_unqual _BitInt ", " decltype __decltype "},
    {ROLE_KEYWORD,
     " if else while do for switch case default break continue return goto sizeof _Alignof __alignof__ __alignof"
     " _Generic _Static_assert _Defer __label__ __real__ __imag__ __func__ __FUNCTION__ __PRETTY_FUNCTION__"
     " __LINE__ __FILE__ __DATE__ __TIME__ __COUNTER__ __VA_OPT__ ",
     " new delete this operator template namespace using public private protected try catch throw true false"
     " nullptr __null static_assert alignof typeid static_cast dynamic_cast const_cast reinterpret_cast co_await"
     " co_yield co_return requires concept export and or not xor bitand bitor compl not_eq and_eq or_eq xor_eq "},
};

static enum role keyword_role(const char *word, bool is_cxx)
{
    char padded[32];
    if (g_snprintf(padded, sizeof padded, " %s ", word) >= (int)sizeof padded)
        return ROLE_END;
    for (size_t i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (strstr(keywords[i].common, padded) || (is_cxx && strstr(keywords[i].cxx_only, padded)))
            return keywords[i].role;
    }
    return ROLE_END;
}

/* What the compiler may know by itself counts as unknown only when it says so. */
static bool may_be_built_in(const char *word)
{
    return g_str_has_prefix(word, "__builtin_") || g_str_has_prefix(word, "__atomic_") ||
           g_str_has_prefix(word, "__sync_") || g_str_has_prefix(word, "__c11_") ||
           g_str_has_prefix(word, "__is_") || g_str_has_prefix(word, "__has_");
}

static enum role role_apart_from_macros(const struct scanner *scanner, const char *word)
{
    enum role role = keyword_role(word, scanner->is_cxx);
    if (role != ROLE_END)
        return role;
    if (g_hash_table_contains(scanner->undeclared, word) ||
        stand_ins_kind(scanner->set, word) != STAND_IN_NONE)
        return ROLE_UNKNOWN;
    unsigned known = known_as(scanner->known, word);
    if (known & KNOWN_AS_TYPE)
        return ROLE_TYPE;
    return known & (KNOWN_AS_NAME | KNOWN_AS_NAMESPACE) || may_be_built_in(word) ? ROLE_NAME : ROLE_UNKNOWN;
}

enum role role_of_word(struct scanner *scanner, const char *word)
{
    bool is_macro = macro_named(scanner->reader, word) && !g_hash_table_contains(scanner->undeclared, word);
    return is_macro ? ROLE_MACRO : role_apart_from_macros(scanner, word);
}

bool is_coroutine_macro(const char *name)
{
    return is_library_opening_macro(name) || is_library_suspending_macro(name);
}

const struct term *term_at(struct terms terms, guint index)
{
    static const struct term end = {.text = "", .role = ROLE_END, .starts_line = true};
    return index < terms.count ? &terms.at[index] : &end;
}

bool term_is(struct terms terms, guint index, const char *text)
{
    return g_str_equal(term_at(terms, index)->text, text);
}

bool term_is_any(struct terms terms, guint index, const char *signs)
{
    const struct term *term = term_at(terms, index);
    return term->role == ROLE_SIGN && !term->text[1] && strchr(signs, term->text[0]);
}

guint after_term(struct terms terms, guint index)
{
    return MIN(index + term_at(terms, index)->inside + 1, terms.count);
}

struct terms terms_between(struct terms terms, guint begin, guint end)
{
    end = MIN(end, terms.count);
    begin = MIN(begin, end);
    return (struct terms){terms.at + begin, end - begin};
}

struct span span_of_terms(struct terms terms, guint begin, guint end)
{
    return span_join(term_at(terms, begin)->span, term_at(terms, MIN(end, terms.count) - 1)->span);
}

void pair_brackets(struct terms terms)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < terms.count; i++) {
        if (term_is_any(terms, i, "([{")) {
            terms.at[i].inside = terms.count - i;
            g_array_append_val(open, i);
        } else if (term_is_any(terms, i, ")]}") && open->len > 0) {
            guint opening = g_array_index(open, guint, open->len - 1);
            terms.at[opening].inside = i - opening;
            g_array_set_size(open, open->len - 1);
        }
    }
}

/* `__asm ... __endasm`, or `__asm { ... }`. Gives the offset of its end, or 0. */
static uint32_t end_of_assembly(const char *word, struct span rest)
{
    const char *bare = word + strspn(word, "_");
    if (!g_str_equal(bare, "asm"))
        return 0;
    struct span next = peek_word(rest);
    bool has_braces = word_is(next, "{");
    if (!next.source || word_is(next, "(") || (!has_braces && bare == word))
        return 0;
    const char *text = rest.source->text;
    const char *closing = has_braces ? "}" : "_endasm";
    const char *end = g_strstr_len(text + rest.begin, rest.end - rest.begin, closing);
    g_autofree char *first = span_text(next);
    if (!end || g_str_has_prefix(first + strspn(first, "_"), "volatile"))
        return 0;
    return (uint32_t)(end - text + strlen(closing));
}

/* `@ 0x100` or `@ "section"`, up to what follows a declarator. Cosmic's `@far` is one word. */
static uint32_t end_of_placement(struct span at_sign, struct span rest, bool follows_declarator)
{
    uint32_t end = at_sign.end;
    for (struct span word; next_word(&rest, &word); end = word.end) {
        g_autofree char *text = span_text(word);
        if (word.begin == at_sign.end && is_vendor_keyword(text))
            return word.end;
        if (strchr(";={,}", text[0]))
            break;
    }
    return follows_declarator && end > at_sign.end ? end : 0;
}

static bool blank_foreign_syntax(struct scanner *scanner, const struct term *term, const GArray *list,
                                 struct span *rest)
{
    struct terms before = {(struct term *)list->data, list->len};
    uint32_t end = term->role >= ROLE_KEYWORD ? end_of_assembly(term->text, *rest) : 0;
    bool follows_declarator =
        term_at(before, before.count - 1)->role >= ROLE_TYPE || term_is_any(before, before.count - 1, ")]}");
    if (term->text[0] == '@')
        end = end_of_placement(term->span, *rest, follows_declarator);
    if (end == 0)
        return false;
    rest->begin = end;
    return stand_ins_overwrite(scanner->set, (struct span){rest->source, term->span.begin, end}, "");
}

/* `#asm ... #endasm`, with or without `pragma`. */
static void blank_assembly_directives(struct scanner *scanner, struct span text, GArray *blanked)
{
    struct span opening = {0};
    struct span rest = strstr(text.source->text, "endasm") ? text : (struct span){0};
    for (struct directive line; rest.source && next_directive(&rest, &line);) {
        struct span word = word_is(line.name, "pragma") ? peek_word(line.rest) : line.name;
        if (word_is(word, "asm")) {
            opening = line.whole;
        } else if (word_is(word, "endasm") && opening.source) {
            opening.end = line.whole.end;
            stand_ins_overwrite(scanner->set, opening, "");
            g_array_append_val(blanked, opening);
            opening = (struct span){0};
        }
    }
}

static bool is_within_any(const GArray *spans, struct span word)
{
    for (guint i = 0; i < spans->len; i++) {
        if (span_contains(g_array_index(spans, struct span, i), word))
            return true;
    }
    return false;
}

static enum role role_of_name(struct scanner *scanner, const char *name, struct span rest,
                              const struct macro_definition *within)
{
    if (within && (has_word(within->parameters, name) || g_str_equal(name, "__VA_ARGS__")))
        return ROLE_MACRO_PARAMETER;
    enum role role = role_of_word(scanner, name);
    const struct macro_definition *macro = role == ROLE_MACRO ? macro_named(scanner->reader, name) : NULL;
    bool stays =
        macro && (macro == within || (macro->parameters.source && !within && !word_is(peek_word(rest), "(")));
    return stays ? role_apart_from_macros(scanner, name) : role;
}

static struct term read_term(struct scanner *scanner, struct raw_token token, struct span *rest,
                             const struct macro_definition *within)
{
    static const enum role roles[] = {
        [RAW_NUMBER] = ROLE_NUMBER, [RAW_LITERAL] = ROLE_LITERAL, [RAW_SIGN] = ROLE_SIGN};
    const char *at = token.span.source->text + token.span.begin;
    bool is_pair = g_str_has_prefix(at, "::") || g_str_has_prefix(at, "->") || g_str_has_prefix(at, "##") ||
                   g_str_has_prefix(at, "==");
    if (is_pair && rest->begin < rest->end)
        token.span.end = ++rest->begin;
    g_autofree char *text = span_text(token.span);
    struct term term = {token.span, arena_string(scanner->reader->arena, text), roles[token.kind],
                        .starts_line = token.line_breaks > 0};
    bool is_prefix = strchr("\"'", token.span.source->text[token.span.end]) && strstr("L u8 U", text);
    if (token.kind == RAW_NAME)
        term.role = is_prefix ? ROLE_KEYWORD : role_of_name(scanner, text, *rest, within);
    return term;
}

static void mark_pasted_names(struct terms terms)
{
    for (guint i = 0; i < terms.count; i++) {
        if (terms.at[i].role >= ROLE_KEYWORD && (term_is(terms, i - 1, "##") || term_is(terms, i + 1, "##")))
            terms.at[i].role = ROLE_MACRO_PARAMETER;
    }
}

struct terms terms_of(struct scanner *scanner, struct span text, const struct macro_definition *macro)
{
    GArray *list = arena_own(scanner->reader->arena, g_array_new(FALSE, FALSE, sizeof(struct term)),
                             (GDestroyNotify)g_array_unref);
    g_autoptr(GArray) assembly = g_array_new(FALSE, FALSE, sizeof(struct span));
    if (!macro)
        blank_assembly_directives(scanner, text, assembly);
    for (struct raw_token token; next_live_token(scanner->reader, &text, &token);) {
        struct term term = read_term(scanner, token, &text, macro);
        if (!is_within_any(assembly, term.span) && !blank_foreign_syntax(scanner, &term, list, &text))
            g_array_append_val(list, term);
    }
    struct terms terms = {(struct term *)list->data, list->len};
    mark_pasted_names(terms);
    pair_brackets(terms);
    if (scanner->is_cxx) {
        terms.count = join_qualified_names(scanner, terms);
        pair_brackets(terms);
    }
    return terms;
}
