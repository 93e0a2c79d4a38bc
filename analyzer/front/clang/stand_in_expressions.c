/* The last resort: an expression that takes a jump down with it is overwritten with one that cannot fail. */
#include "front/clang/stand_in_scan.h"

#include "lex/words.h"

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

static bool is_assignment(struct terms terms, guint at)
{
    return !term_is_any(terms, at - 1, "<>!");
}

static void overwrite_among(struct scanner *scanner, struct terms terms, guint failing, bool is_list)
{
    guint begin = 0;
    bool is_conditional = false;
    for (guint at = 0; at <= failing; at = after_term(terms, at)) {
        is_conditional = term_is(terms, at, "?") || (is_conditional && !term_is(terms, at, ";"));
        bool is_kept = !term_is(terms, at, "=") || (at < failing && is_assignment(terms, at));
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

/* False if the error lies in the body of a macro that jumps. */
static bool overwrite_within(struct scanner *scanner, struct terms terms, struct span error)
{
    bool is_list = false;
    for (guint at; (at = term_holding(terms, error)) < terms.count;) {
        /* An error about a whole statement points at its keyword. */
        at += opens_header(terms, at + 1) && !term_is(terms, at, "for");
        bool has_arguments = opens_macro_arguments(scanner, terms, at);
        if (is_jumping_macro(scanner, terms, at))
            return false;
        if (!opens_block(terms, at) && !opens_header(terms, at) && !has_arguments) {
            overwrite_among(scanner, terms, at, is_list);
            break;
        }
        is_list = has_arguments;
        terms = terms_between(terms, at + 1, at + terms.at[at].inside);
    }
    return true;
}

/* In a macro's body only what it returns is given up, since the rest may be how a coroutine suspends. */
static void overwrite_returned_value(struct scanner *scanner, struct span error)
{
    const struct macro_definition *macro = macro_around(scanner->reader, error);
    struct terms terms = macro ? terms_of(scanner, macro->body, macro) : (struct terms){0};
    guint keyword = terms.count;
    for (guint at = 0; at < terms.count && terms.at[at].span.begin <= error.begin; at++) {
        if (term_is(terms, at, "return") || term_is(terms, at, ";"))
            keyword = at;
    }
    if (term_is(terms, keyword, "return"))
        overwrite_among(scanner, terms_between(terms, keyword, terms.count), 0, false);
}

void overwrite_failing_expression(struct scanner *scanner, const struct compile_error *error)
{
    if (!overwrite_within(scanner, terms_of(scanner, error->function->extent, NULL), error->span))
        overwrite_returned_value(
            scanner,
            peek_word(spelled_text(scanner->reader, clang_getDiagnosticLocation(error->diagnostic))));
}

static void overwrite_range(struct scanner *scanner, struct terms header)
{
    guint colon = 0;
    while (colon < header.count && !term_is_any(header, colon, ":;?"))
        colon = after_term(header, colon);
    if (colon == 0 || !term_is(header, colon, ":"))
        return;
    /* The variable is part of the overwritten text, so that each lap may write it. A short header loses it.
     */
    g_autofree char *loop =
        g_strconcat(header.at[colon - 1].text, "=" STAND_IN_EXPRESSION ";" STAND_IN_EXPRESSION ";", NULL);
    if (!stand_ins_overwrite(scanner->set, span_of_terms(header, colon - 1, header.count), loop))
        stand_ins_overwrite(scanner->set, span_of_terms(header, 0, header.count),
                            ";" STAND_IN_EXPRESSION ";");
}

void overwrite_ranges(struct scanner *scanner, struct span text)
{
    struct terms terms = scanner->is_cxx ? terms_of(scanner, text, NULL) : (struct terms){0};
    for (guint at = 0; at < terms.count; at++) {
        if (term_is(terms, at, "(") && term_is(terms, at - 1, "for"))
            overwrite_range(scanner, terms_between(terms, at + 1, at + terms.at[at].inside));
    }
}
