/*
 * Qualified names and templates. `sdk::Port<2>::open` is overwritten with the one word `sdk$Port$open`, which
 * then needs a stand-in like any other name: no namespace or template has to be made up.
 */
#include "front/clang/stand_in_scan.h"

#include "lex/words.h"

#include <string.h>

enum { LONGEST_TEMPLATE_ARGUMENTS = 400 };

struct qualified_name {
    guint begin, end;
    GString *word;
    const struct term *last;
    bool is_unknown;
    bool is_in_namespace; /* all its parts so far are namespaces */
    bool is_open;         /* a part may be anything */
    GArray *arguments;    /* struct terms, for each list of template arguments */
};

/* The index after the `>` that closes a `<`, or 0 if that must be a comparison. */
static guint after_template_arguments(struct terms terms, guint opening)
{
    int depth = 0;
    for (guint i = opening; i < terms.count && i < opening + LONGEST_TEMPLATE_ARGUMENTS;
         i = after_term(terms, i)) {
        bool is_logical =
            term_is_any(terms, i, "|") ||
            (term_is(terms, i, "&") && term_is(terms, i + 1, "&") && !term_is_any(terms, i + 2, ",>."));
        if (term_is_any(terms, i, ";{})]?=") || (is_logical && depth == 1))
            return 0;
        depth += term_is(terms, i, "<") - term_is(terms, i, ">");
        if (depth == 0)
            return i + 1;
    }
    return 0;
}

static bool is_missing_member(const struct scanner *scanner, const struct term *part)
{
    g_autofree char *key = g_strdup_printf("%s:%u", part->span.source->path, part->span.begin);
    return g_hash_table_contains(scanner->missing_members, key);
}

static void add_part(const struct scanner *scanner, struct qualified_name *name, const struct term *part)
{
    bool is_first = !name->last;
    if (!is_first)
        g_string_append_c(name->word, STAND_IN_SCOPE_SIGN);
    g_string_append(name->word, part->text);
    name->last = part;
    name->is_open |= part->role == ROLE_MACRO || part->role == ROLE_MACRO_PARAMETER;
    name->is_unknown |= is_missing_member(scanner, part) ||
                        (is_first ? part->role == ROLE_UNKNOWN
                                  : (name->is_in_namespace && !known_as(scanner->known, part->text)) ||
                                        stand_ins_kind(scanner->set, name->word->str) != STAND_IN_NONE);
    name->is_in_namespace &= (known_as(scanner->known, part->text) & KNOWN_AS_NAMESPACE) != 0;
}

static guint take_arguments(const struct scanner *scanner, struct qualified_name *name, struct terms terms,
                            guint at)
{
    bool is_glued = term_at(terms, at)->span.begin == name->last->span.end;
    guint end = term_is(terms, at, "<") ? after_template_arguments(terms, at) : 0;
    if (end == 0)
        return at;
    bool is_template = name->is_unknown
                           ? is_glued || term_is(terms, end, "::")
                           : (known_as(scanner->known, name->last->text) & KNOWN_AS_TEMPLATE) != 0;
    if (!is_template || term_at(terms, end)->role == ROLE_NUMBER)
        return at;
    struct terms arguments = terms_between(terms, at + 1, end - 1);
    g_array_append_val(name->arguments, arguments);
    return end;
}

static void read_qualified_name(const struct scanner *scanner, struct qualified_name *name,
                                struct terms terms)
{
    guint at = name->begin + term_is(terms, name->begin, "::");
    for (;;) {
        add_part(scanner, name, term_at(terms, at));
        name->end = take_arguments(scanner, name, terms, at + 1);
        at = name->end + 1;
        at += term_is(terms, at, "template");
        if (!term_is(terms, name->end, "::") || term_at(terms, at)->role < ROLE_TYPE)
            return;
    }
}

static void scan_arguments(struct scanner *scanner, struct terms arguments)
{
    struct terms copy = {ARENA_ARRAY(scanner->reader->arena, struct term, arguments.count + 1),
                         arguments.count};
    memcpy(copy.at, arguments.at, arguments.count * sizeof(struct term));
    copy.count = join_qualified_names(scanner, copy);
    pair_brackets(copy);
    scan_terms(scanner, copy, PLACE_TEMPLATE_ARGUMENTS);
}

/* The template arguments of an unknown object's method, as in `document.as<int>()`, are dropped. */
static void join_member(struct scanner *scanner, struct terms terms, const struct qualified_name *name)
{
    bool has_arguments = name->end > name->begin + 1 && term_is(terms, name->begin + 1, "<");
    if (has_arguments && term_is(terms, name->end, "("))
        stand_ins_overwrite(scanner->set, span_of_terms(terms, name->begin + 1, name->end), "");
}

static struct term join_name(struct scanner *scanner, struct terms terms, guint *at,
                             const struct term *before)
{
    g_autoptr(GString) word = g_string_new(NULL);
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(struct terms));
    struct qualified_name name = {
        .begin = *at, .word = word, .is_in_namespace = true, .arguments = arguments};
    read_qualified_name(scanner, &name, terms);
    struct term joined = *name.last;
    joined.span = span_of_terms(terms, name.begin, name.end);
    joined.starts_line = terms.at[name.begin].starts_line;
    joined.is_scope = name.end > name.begin + 1;
    *at = name.end;
    if (!joined.is_scope)
        return joined;
    bool is_member = g_str_equal(before->text, ".") || g_str_equal(before->text, "->");
    if (name.is_unknown && is_member) {
        join_member(scanner, terms, &name);
    } else if (name.is_unknown && !name.is_open &&
               stand_ins_overwrite(scanner->set, joined.span, word->str)) {
        g_hash_table_add(scanner->handled, (void *)term_at(terms, name.begin)->text);
        joined.text = arena_string(scanner->reader->arena, word->str);
        joined.role = ROLE_UNKNOWN;
        if (g_str_equal(before->text, "typename"))
            stand_ins_overwrite(scanner->set, before->span, "");
        return joined;
    }
    if (joined.role == ROLE_UNKNOWN || name.is_open)
        joined.role = ROLE_MACRO_PARAMETER;
    for (guint i = 0; !name.is_unknown && i < arguments->len; i++)
        scan_arguments(scanner, g_array_index(arguments, struct terms, i));
    return joined;
}

static bool is_cast_keyword(const struct term *term)
{
    return term->role == ROLE_KEYWORD && g_str_has_suffix(term->text, "_cast");
}

guint join_qualified_names(struct scanner *scanner, struct terms terms)
{
    if (scanner->depth >= DEEPEST_SCAN)
        return terms.count;
    scanner->depth++;
    guint count = 0;
    for (guint at = 0; at < terms.count; count++) {
        const struct term *before = term_at(terms, count - 1);
        bool is_global =
            term_is(terms, at, "::") && before->role < ROLE_TYPEOF && !term_is_any(terms, count - 1, ")>");
        bool is_name = term_at(terms, at + is_global)->role >= ROLE_TYPE && !g_str_equal(before->text, "::");
        guint after_cast = is_cast_keyword(&terms.at[at]) ? after_template_arguments(terms, at + 1) : 0;
        struct term term = is_name ? join_name(scanner, terms, &at, before) : terms.at[at++];
        if (after_cast > at + 1) {
            scan_arguments(scanner, terms_between(terms, at + 1, after_cast - 1));
            term.span = span_join(term.span, terms.at[after_cast - 1].span);
            at = after_cast;
        }
        terms.at[count] = term;
    }
    scanner->depth--;
    return count;
}
