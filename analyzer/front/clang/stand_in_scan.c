/* Walks a file's terms, keeping track of where declarations and statements begin. */
#include "front/clang/stand_in_scan.h"

#include "base/each.h"
#include "front/clang/recovery.h"
#include "front/clang/standard_names.h"
#include "lex/words.h"

#include <string.h>

struct wanted {
    const char *name;
    enum stand_in_kind kind;
};

/* What has been seen of the declaration or statement at hand. */
struct walk {
    struct scanner *scanner;
    struct terms terms;
    enum place place;
    guint start;
    guint body; /* the { of a record, enum or namespace that it defines */
    enum place body_place;
    bool is_in_initialiser;
    bool is_in_width; /* of a bit-field */
    bool has_parameters;
};

void want(struct scanner *scanner, const char *name, enum stand_in_kind kind)
{
    struct wanted *wanted = ARENA_NEW(scanner->reader->arena, struct wanted);
    *wanted = (struct wanted){name, kind};
    g_ptr_array_add(scanner->wanted, wanted);
    g_hash_table_add(scanner->handled, (void *)name);
}

/* By custom `byte`, `WORD` and `tick_t` are numbers, and `Servo` and `net::socket` are classes. */
void want_type(struct scanner *scanner, const char *name)
{
    bool looks_like_class = !g_str_has_suffix(name, "_t") && !looks_like_macro(name) &&
                            (g_ascii_isupper(name[0]) || strchr(name, STAND_IN_SCOPE_SIGN));
    want(scanner, name, scanner->is_cxx && looks_like_class ? STAND_IN_CLASS : STAND_IN_SCALAR);
}

static bool is_defined_tag(const struct scanner *scanner, const char *keyword_and_tag)
{
    const char *tag = strchr(keyword_and_tag, ' ') + 1;
    return (known_as(scanner->known, tag) & KNOWN_AS_COMPLETE_TAG) ||
           g_hash_table_contains(scanner->defined_tags, tag) ||
           (scanner->is_cxx && stand_ins_kind(scanner->set, tag) != STAND_IN_NONE);
}

void declare_wanted(struct scanner *scanner)
{
    FOR_EACH(const struct wanted *, wanted, scanner->wanted) {
        unsigned known = known_as(scanner->known, wanted->name);
        bool is_value = wanted->kind <= STAND_IN_CONSTANT;
        bool is_macro = wanted->kind >= STAND_IN_STRING;
        bool clashes = g_hash_table_contains(scanner->declared, wanted->name) ||
                       (known & (is_value ? KNOWN_AS_GLOBAL : KNOWN_AS_VALID_GLOBAL));
        if (wanted->kind == STAND_IN_TAG ? !is_defined_tag(scanner, wanted->name)
                                         : (is_macro || !clashes) && !is_coroutine_macro(wanted->name))
            stand_ins_declare(scanner->set, wanted->name, wanted->kind);
    }
}

static bool holds_declarations(enum place place)
{
    return place == PLACE_FILE || place == PLACE_RECORD;
}

static bool needs_constant(const struct walk *walk, const struct term *term)
{
    return walk->place == PLACE_CONSTANT || walk->place == PLACE_TEMPLATE_ARGUMENTS || walk->is_in_width ||
           (walk->scanner->is_cxx && holds_declarations(walk->place) && walk->is_in_initialiser &&
            looks_like_macro(term->text));
}

static void scan_macro(const struct walk *walk, guint at)
{
    struct scanner *scanner = walk->scanner;
    const struct macro_definition *macro = macro_named(scanner->reader, walk->terms.at[at].text);
    enum place place = walk->place;
    if (needs_constant(walk, &walk->terms.at[at]))
        place = PLACE_CONSTANT;
    else if (place == PLACE_STATEMENTS ? at != walk->start : walk->is_in_initialiser)
        place = PLACE_EXPRESSION;
    unsigned places = GPOINTER_TO_UINT(g_hash_table_lookup(scanner->scanned_macros, macro));
    if (!macro->body.source || (places & (1U << place)))
        return;
    g_hash_table_insert(scanner->scanned_macros, (void *)macro, GUINT_TO_POINTER(places | (1U << place)));
    scanner->macros++;
    scan_terms(scanner, terms_of(scanner, macro->body, macro), place);
    scanner->macros--;
}

/* `(name)` before an operand. Before `&x` or `*p` it is one only if it is written like one. */
static bool is_cast(struct terms terms, guint opening)
{
    const struct term *before = term_at(terms, opening - 1);
    const struct term *next = term_at(terms, opening + 3);
    bool follows_callee = before->role >= ROLE_ATTRIBUTE ||
                          (before->role == ROLE_KEYWORD && !term_is(terms, opening - 1, "return") &&
                           !term_is(terms, opening - 1, "case") && !term_is(terms, opening - 1, "else"));
    if (terms.at[opening].inside != 2 || follows_callee)
        return false;
    if (term_is_any(terms, opening + 3, "&*-"))
        return g_str_has_suffix(term_at(terms, opening + 1)->text, "_t") ||
               (!looks_like_macro(term_at(terms, opening + 1)->text) &&
                next->span.end == term_at(terms, opening + 4)->span.begin &&
                !term_is(terms, opening + 4, next->text));
    return next->role >= ROLE_TYPE || next->role == ROLE_NUMBER || next->role == ROLE_LITERAL ||
           term_is_any(terms, opening + 3, "({~") || term_is(terms, opening + 3, "sizeof");
}

static bool is_type_word(const struct term *term)
{
    return term->role == ROLE_TYPE_KEYWORD || term->role == ROLE_TAG || term->role == ROLE_TYPE ||
           (term->role == ROLE_UNKNOWN && is_standard_type(term->text));
}

/* One that begins with a keyword, or that stands in brackets with its semicolon. */
static bool is_statement_at(struct terms terms, guint at)
{
    if (term_is(terms, at, "("))
        return term_is(terms, after_term(terms, at) - 2, ";");
    return term_is(terms, at, "if") || term_is(terms, at, "for") || term_is(terms, at, "while") ||
           term_is(terms, at, "do");
}

/* No function takes a type, a statement or nothing between commas: the callee is a macro. */
static bool has_macro_arguments(const struct scanner *scanner, struct terms arguments)
{
    bool is_conditional = false;
    for (guint i = 0; i < arguments.count; i = after_term(arguments, i)) {
        bool is_first = i == 0 || term_is(arguments, i - 1, ",");
        bool is_last = i + 1 == arguments.count || term_is(arguments, i + 1, ",");
        bool is_construction = scanner->is_cxx && term_is_any(arguments, i + 1, "({");
        is_conditional |= term_is(arguments, i, "?");
        if (is_first && is_statement_at(arguments, i))
            return true;
        if (term_is(arguments, i, ";") || (term_is_any(arguments, i, ":") && !is_conditional) ||
            (term_is(arguments, i, ",") && (is_first || i + 1 == arguments.count)) ||
            (is_first && is_last && arguments.at[i].role == ROLE_SIGN && !term_is(arguments, i, "$")) ||
            (is_first && !scanner->is_cxx && term_is(arguments, i, "{")) ||
            (is_first && !is_construction &&
             (term_is(arguments, i, "const") ||
              (is_type_word(&arguments.at[i]) &&
               !(known_as(scanner->known, arguments.at[i].text) & KNOWN_AS_NAME)))))
            return true;
    }
    return false;
}

static void scan_callee(const struct walk *walk, guint at)
{
    struct scanner *scanner = walk->scanner;
    const char *name = walk->terms.at[at].text;
    guint end = after_term(walk->terms, at + 1);
    struct span call = span_of_terms(walk->terms, at, end);
    if (!is_standard_macro(name) && !is_coroutine_macro(name) && !holds_declarations(walk->place) &&
        walk->place != PLACE_PARAMETERS &&
        has_macro_arguments(scanner, terms_between(walk->terms, at + 2, end - 1)) &&
        !expansion_has(scanner->reader, call, is_jump_word))
        stand_ins_overwrite(scanner->set, call, STAND_IN_EXPRESSION);
    else if (walk->place == PLACE_CONSTANT && !is_standard_macro(name))
        stand_ins_overwrite(scanner->set, call, STAND_IN_NUMBER);
    /* C declares an unknown function by itself, and knows those of its library. */
    else if (scanner->is_cxx || is_standard_macro(name) || g_hash_table_contains(scanner->undeclared, name))
        want(scanner, name, STAND_IN_VALUE);
}

static bool is_string(const struct term *term)
{
    return term->role == ROLE_LITERAL && term->text[0] == '"';
}

static void scan_unknown_name(const struct walk *walk, guint at)
{
    struct terms terms = walk->terms;
    const struct term *term = &terms.at[at];
    bool is_linkage = term_is(terms, at - 2, "extern") || term_is(terms, at - 2, "operator");
    bool is_suffix = term_at(terms, at - 1)->span.end == term->span.begin && walk->scanner->is_cxx;
    bool joins_string =
        (is_string(term_at(terms, at - 1)) && !is_linkage && !is_suffix) || is_string(term_at(terms, at + 1));
    bool is_object =
        term_is_any(terms, at + 1, ".[") || term_is(terms, at + 1, "->") || term_is(terms, at - 1, "&");
    if (joins_string && (g_ascii_isupper(term->text[0]) || term->text[0] == '_') &&
        !term_is(terms, at + 1, "("))
        want(walk->scanner, term->text, STAND_IN_STRING);
    else if (term_is(terms, at - 1, "new") || (walk->scanner->is_cxx && term_is(terms, at + 1, "{")))
        want(walk->scanner, term->text, STAND_IN_CLASS);
    else if (term_is(terms, at + 1, "("))
        scan_callee(walk, at);
    else
        want(walk->scanner, term->text,
             needs_constant(walk, term) && !is_object ? STAND_IN_CONSTANT : STAND_IN_VALUE);
}

static enum place place_in_brackets(const struct walk *walk, guint at)
{
    struct terms terms = walk->terms;
    bool declares = holds_declarations(walk->place) && !walk->is_in_initialiser && !walk->is_in_width;
    if (term_is(terms, at, "{")) {
        if (at == walk->body && at > 0)
            return walk->body_place;
        if (term_is(terms, at - 2, "extern") && is_string(term_at(terms, at - 1)))
            return PLACE_FILE;
        return term_is(terms, at - 1, "=") ||
                       (walk->place == PLACE_EXPRESSION && at > 0 && !term_is(terms, at - 1, ")"))
                   ? PLACE_EXPRESSION
                   : PLACE_STATEMENTS;
    }
    if (walk->place == PLACE_CONSTANT || walk->is_in_width)
        return PLACE_CONSTANT;
    if (term_is(terms, at, "["))
        return declares ? PLACE_CONSTANT : PLACE_EXPRESSION;
    if (term_is(terms, at - 1, "for"))
        return PLACE_STATEMENTS;
    bool is_lambda =
        walk->scanner->is_cxx && term_is(terms, at - 1, "]") && !term_is(terms, after_term(terms, at), ";");
    return declares || is_lambda || walk->place == PLACE_PARAMETERS || term_is(terms, at - 1, "catch")
               ? PLACE_PARAMETERS
               : PLACE_EXPRESSION;
}

static void begin_at(struct walk *walk, guint at, bool has_type)
{
    *walk = (struct walk){walk->scanner, walk->terms, walk->place, .start = at};
    scan_declaration(walk->scanner, walk->terms, at, walk->place, has_type);
}

static void scan_brackets(struct walk *walk, guint at)
{
    struct terms terms = walk->terms;
    guint end = after_term(terms, at);
    struct terms inside = terms_between(terms, at + 1, at + terms.at[at].inside);
    enum place place = place_in_brackets(walk, at);
    bool is_attribute =
        term_at(terms, at - 1)->role == ROLE_ATTRIBUTE && g_str_has_prefix(terms.at[at - 1].text, "__attr");
    if (term_is(terms, at, "(") && is_cast(terms, at) && place != PLACE_PARAMETERS)
        settle_as_type(walk->scanner, &inside.at[0]);
    bool is_namespace = place == PLACE_FILE && at == walk->body;
    walk->scanner->namespaces += is_namespace;
    if (!is_attribute)
        scan_terms(walk->scanner, inside, place);
    walk->scanner->namespaces -= is_namespace;
    walk->has_parameters |= place == PLACE_PARAMETERS;
    bool is_body = at == walk->body && at > 0;
    bool ends_header = walk->place == PLACE_STATEMENTS && term_is(terms, at, "(") && at == walk->start + 1 &&
                       terms.at[at - 1].role == ROLE_KEYWORD && !term_is(terms, at - 1, "return");
    bool ends_macro = term_at(terms, at - 1)->role == ROLE_MACRO && at == walk->start + 1 &&
                      term_at(terms, end)->starts_line;
    if (ends_header || ends_macro || (term_is(terms, at, "{") && place != PLACE_EXPRESSION))
        begin_at(walk, end, is_body && place != PLACE_FILE);
}

/* `using namespace sdk;`, `using sdk::Port;` and `namespace io = sdk::io;` name what is not there. */
static bool blank_unknown_import(const struct walk *walk, guint at)
{
    struct terms terms = walk->terms;
    guint name = at + 1 + term_is(terms, at + 1, "namespace");
    if (term_is(terms, at, "namespace"))
        name = term_is(terms, at + 2, "=") ? at + 3 : terms.count;
    const struct term *imported = term_at(terms, name);
    bool lacks_namespace = name > at + 1 && imported->role == ROLE_NAME &&
                           !(known_as(walk->scanner->known, imported->text) & KNOWN_AS_NAMESPACE);
    if ((imported->role != ROLE_UNKNOWN && !lacks_namespace) || !term_is(terms, name + 1, ";"))
        return false;
    terms.at[name].is_settled = true;
    g_hash_table_add(walk->scanner->handled, (void *)terms.at[name].text);
    return stand_ins_overwrite(walk->scanner->set, span_of_terms(terms, at, name + 1), "");
}

static void scan_keyword(struct walk *walk, guint at)
{
    struct terms terms = walk->terms;
    bool is_namespace = term_is(terms, at, "namespace");
    if (term_is(terms, at, "else") || term_is(terms, at, "do")) {
        begin_at(walk, at + 1, false);
    } else if ((is_namespace || term_is(terms, at, "using")) && !blank_unknown_import(walk, at)) {
        if (term_at(terms, at + 1)->role >= ROLE_TYPE)
            terms.at[at + 1].is_settled = true;
        walk->body = is_namespace ? at + 1 + !term_is(terms, at + 1, "{") : 0;
        walk->body_place = PLACE_FILE;
        if (!is_namespace && term_is(terms, at + 2, "="))
            scan_declaration(walk->scanner, terms, at + 3, PLACE_TEMPLATE_ARGUMENTS, false);
    } else if (term_is(terms, at, "goto") && at + 1 < terms.count) {
        terms.at[at + 1].is_settled = true;
    }
}

/* Keil, IAR and CodeVision name a bit of a port as PORTB.3. */
static void scan_bit_number(const struct walk *walk, guint at)
{
    const struct term *port = term_at(walk->terms, at - 1);
    const struct term *bit = term_at(walk->terms, at + 1);
    if (port->role >= ROLE_TYPE && bit->role == ROLE_NUMBER && port->span.end + 1 == bit->span.begin)
        stand_ins_overwrite(walk->scanner->set, bit->span, "_");
}

static void scan_sign(struct walk *walk, guint at)
{
    struct terms terms = walk->terms;
    bool is_list = walk->place >= PLACE_PARAMETERS;
    bool is_label = term_is(terms, walk->start, "case") ||
                    (at == walk->start + 1 && terms.at[at - 1].role != ROLE_TYPE_KEYWORD);
    bool ends_template_head =
        term_is(terms, at, ">") && term_is(terms, walk->start, "template") && !walk->has_parameters;
    if (term_is_any(terms, at, ";}") || (term_is(terms, at, ",") && is_list) ||
        (term_is(terms, at, ":") && is_label && !is_list)) {
        begin_at(walk, at + 1, false);
    } else if (ends_template_head ||
               (term_is_any(terms, at, "<,") && term_is(terms, walk->start, "template"))) {
        scan_declaration(walk->scanner, terms, at + 1, ends_template_head ? walk->place : PLACE_PARAMETERS,
                         false);
    } else if (term_is(terms, at, "=")) {
        walk->is_in_initialiser |=
            !term_is(terms, walk->start, "template") && !term_is(terms, at - 1, "operator");
    } else if (term_is(terms, at, ":") && walk->body == 0 && holds_declarations(walk->place)) {
        walk->is_in_width = !walk->has_parameters && !walk->is_in_initialiser;
        walk->is_in_initialiser |= walk->has_parameters;
    } else if (term_is(terms, at, ".")) {
        scan_bit_number(walk, at);
    }
}

static void scan_term(struct walk *walk, guint at)
{
    struct terms terms = walk->terms;
    const struct term *term = &terms.at[at];
    bool is_member =
        term_is(terms, at - 1, ".") || term_is(terms, at - 1, "->") || term_is(terms, at - 1, "::");
    if (term_is_any(terms, at, "([{")) {
        scan_brackets(walk, at);
    } else if (term->role == ROLE_SIGN) {
        scan_sign(walk, at);
    } else if (term->role == ROLE_TAG && !term_is(terms, at - 1, "enum")) {
        walk->body = scan_tag(walk->scanner, terms, at);
        walk->body_place = term_is(terms, at, "enum") ? PLACE_CONSTANT : PLACE_RECORD;
    } else if (term->role == ROLE_KEYWORD) {
        scan_keyword(walk, at);
    } else if (term->role == ROLE_MACRO && !term->is_settled) {
        scan_macro(walk, at);
    } else if (term->role == ROLE_UNKNOWN && !term->is_settled && !is_member) {
        scan_unknown_name(walk, at);
    }
}

void scan_terms(struct scanner *scanner, struct terms terms, enum place place)
{
    if (scanner->depth >= DEEPEST_SCAN)
        return;
    scanner->depth++;
    struct walk walk = {scanner, terms, place, .start = 0};
    begin_at(&walk, 0, false);
    for (guint at = 0; at < terms.count; at = after_term(terms, at))
        scan_term(&walk, at);
    scanner->depth--;
}

void scan_file(struct scanner *scanner, const struct source *source)
{
    scan_terms(scanner, terms_of(scanner, text_from(source, 0), NULL), PLACE_FILE);
}
