/* The last resort: an expression that takes a jump down with it is overwritten with one that cannot fail. */
#include "clang/stand_in_scan.h"

#include "clang/recovery.h"

static guint term_holding(struct terms terms, struct span place)
{
    for (guint at = 0; at < terms.count; at = after_term(terms, at)) {
        if (place.begin < term_at(terms, after_term(terms, at) - 1)->span.end)
            return at;
    }
    return terms.count;
}

static bool opens_header(struct terms terms, guint at)
{
    return term_is(terms, at, "(") && (term_is(terms, at - 1, "if") || term_is(terms, at - 1, "while") ||
                                       term_is(terms, at - 1, "for") || term_is(terms, at - 1, "switch"));
}

static bool is_jumping_macro(struct scanner *scanner, struct terms terms, guint at)
{
    return term_at(terms, at)->role == ROLE_MACRO &&
           expansion_has(scanner->reader, terms.at[at].span, is_jump_word);
}

static bool opens_macro_arguments(struct scanner *scanner, struct terms terms, guint at)
{
    return term_is(terms, at, "(") && is_jumping_macro(scanner, terms, at - 1);
}

static bool opens_block(struct terms terms, guint at)
{
    return term_is(terms, at, "{") && !term_is(terms, at - 1, "=") && !term_is(terms, at - 1, "return");
}

static bool precedes_expression(struct scanner *scanner, struct terms terms, guint at)
{
    return term_is_any(terms, at, ";=") || term_is(terms, at, "return") || term_is(terms, at, "case") ||
           term_is(terms, at, "else") || term_is(terms, at, "do") || opens_block(terms, at) ||
           opens_header(terms, at) || opens_macro_arguments(scanner, terms, at) ||
           is_jumping_macro(scanner, terms, at);
}

static bool is_plain_assignment(struct terms terms, guint at)
{
    return term_at(terms, at - 1)->role != ROLE_SIGN || term_is_any(terms, at - 1, ")]");
}

static void overwrite_among(struct scanner *scanner, struct terms terms, guint failing, bool is_list)
{
    guint begin = 0;
    bool is_conditional = false;
    for (guint at = 0; at <= failing; at = after_term(terms, at)) {
        is_conditional = term_is(terms, at, "?") || (is_conditional && !term_is(terms, at, ";"));
        bool is_kept = !term_is(terms, at, "=") || (at < failing && is_plain_assignment(terms, at));
        if ((precedes_expression(scanner, terms, at) && is_kept) || (is_list && term_is(terms, at, ",")) ||
            (term_is(terms, at, ":") && !is_conditional))
            begin = after_term(terms, at);
    }
    const char *endings = term_is(terms, begin - 1, "case") ? ":" : ";";
    guint end = begin;
    while (end < terms.count && !term_is_any(terms, end, endings) && !(is_list && term_is(terms, end, ",")))
        end = after_term(terms, end);
    struct span expression = end > begin ? span_of_terms(terms, begin, end) : (struct span){0};
    if (expression.source && !expansion_has(scanner->reader, expression, is_jump_word))
        stand_ins_overwrite(scanner->set, expression, STAND_IN_EXPRESSION);
}

void overwrite_failing_expression(struct scanner *scanner, struct span function, struct span error)
{
    struct terms terms = terms_of(scanner, function, NULL);
    bool is_list = false;
    for (guint at; (at = term_holding(terms, error)) < terms.count;) {
        /* An error in a macro's body, or about a whole statement, points at its first word. */
        at += opens_header(terms, at + 1) && !term_is(terms, at, "for");
        bool has_arguments = opens_macro_arguments(scanner, terms, at);
        if (!opens_block(terms, at) && !opens_header(terms, at) && !has_arguments) {
            if (!is_jumping_macro(scanner, terms, at))
                overwrite_among(scanner, terms, at, is_list);
            return;
        }
        is_list = has_arguments;
        terms = terms_between(terms, at + 1, at + terms.at[at].inside);
    }
}
