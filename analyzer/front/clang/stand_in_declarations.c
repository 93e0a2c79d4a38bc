/*
 * The head of a declaration has room for one type and one declared name. In `API tick_t xdata count` the
 * other unknown words are decorations, and are blanked. In a function only words that look like macros or
 * vendors' keywords are, so that a missing semicolon stays an error.
 */
#include "front/clang/stand_in_scan.h"

#include "front/clang/recovery.h"
#include "front/clang/standard_names.h"
#include "lex/words.h"

#include <string.h>

enum { MOST_NAMES = 12, LONGEST_ALIAS_CHAIN = 8 };

/* How surely a word is a decoration. */
enum oddness { PLAIN, CAPITALS, RESERVED, VENDOR };

struct candidate {
    guint at, end;    /* with its arguments */
    const char *name; /* its own, or the one that it is a macro for */
    enum role role;
    enum oddness oddness;
    bool is_dropped;
};

struct head {
    struct scanner *scanner;
    struct terms terms;
    enum place place;
    struct candidate names[MOST_NAMES];
    guint count;
    guint first_declarable; /* names before a type or a `*` cannot be what is declared */
    guint end;
    bool has_type, has_qualifier, has_pointer;
};

static enum oddness oddness_of(const char *name)
{
    if (is_vendor_keyword(name))
        return VENDOR;
    if (g_str_has_suffix(name, "_t"))
        return PLAIN;
    if (name[0] == '_')
        return RESERVED;
    return looks_like_macro(name) ? CAPITALS : PLAIN;
}

/* What a macro amounts to in a declaration: a qualifier, a type, or another name, which is left in `name`. */
static enum role role_of_macro(struct scanner *scanner, const char **name, unsigned depth)
{
    const struct macro_definition *macro = macro_named(scanner->reader, *name);
    struct terms body = terms_of(scanner, macro->body, macro);
    for (guint i = 0; i < body.count && depth < LONGEST_ALIAS_CHAIN; i = after_term(body, i)) {
        const char *inner = body.at[i].text;
        enum role role =
            body.at[i].role == ROLE_MACRO ? role_of_macro(scanner, &inner, depth + 1) : body.at[i].role;
        bool is_vendors = role == ROLE_UNKNOWN && body.count > 1 && is_vendor_keyword(inner);
        if (role == ROLE_QUALIFIER || role == ROLE_ATTRIBUTE || is_vendors) {
            i += term_is(body, i + 1, "(") || term_at(body, i + 1)->role == ROLE_LITERAL;
        } else if (role == ROLE_UNKNOWN && body.count == 1 && !macro->parameters.source) {
            *name = inner;
            return role;
        } else {
            bool is_type =
                role == ROLE_TYPE_KEYWORD || role == ROLE_TAG || role == ROLE_TYPE || role == ROLE_TYPEOF;
            return is_type ? ROLE_TYPE_KEYWORD : ROLE_MACRO;
        }
    }
    return ROLE_QUALIFIER;
}

static struct candidate candidate_at(struct scanner *scanner, struct terms terms, guint at)
{
    struct candidate candidate = {at, at + 1, terms.at[at].text, terms.at[at].role, PLAIN, false};
    if (candidate.role == ROLE_MACRO)
        candidate.role = role_of_macro(scanner, &candidate.name, 0);
    if (candidate.role == ROLE_UNKNOWN && is_standard_type(candidate.name)) {
        want_type(scanner, candidate.name);
        candidate.role = ROLE_TYPE;
    }
    if (candidate.role == ROLE_UNKNOWN || (candidate.role == ROLE_NAME && !terms.at[at].is_scope))
        candidate.oddness = oddness_of(candidate.name);
    /* In `type (*name)(int)` the brackets are no arguments. */
    bool is_declarator = term_is(terms, at + 2, "*") && term_is_any(terms, after_term(terms, at + 1), "([");
    bool takes_number = candidate.oddness == VENDOR && term_at(terms, at + 1)->role == ROLE_NUMBER;
    if ((term_is(terms, at + 1, "(") && !is_declarator) || takes_number)
        candidate.end = after_term(terms, at + 1);
    return candidate;
}

void settle_as_type(struct scanner *scanner, struct term *term)
{
    if (term->role != ROLE_UNKNOWN && term->role != ROLE_MACRO)
        return;
    struct candidate candidate = candidate_at(scanner, (struct terms){term, 1}, 0);
    if (candidate.role == ROLE_UNKNOWN) {
        want_type(scanner, candidate.name);
        term->is_settled = true;
    }
}

static bool has_arguments(const struct candidate *candidate)
{
    return candidate->end > candidate->at + 1;
}

static bool is_undefined(const struct candidate *candidate)
{
    return (candidate->role == ROLE_UNKNOWN || candidate->role == ROLE_NAME) &&
           !is_coroutine_macro(candidate->name);
}

static void overwrite(struct scanner *scanner, struct terms terms, struct candidate *candidate,
                      const char *text)
{
    struct span span = span_of_terms(terms, candidate->at, candidate->end);
    if (!stand_ins_overwrite(scanner->set, span, text))
        stand_ins_overwrite(scanner->set, span, "");
    for (guint i = candidate->at; i < candidate->end; i++)
        terms.at[i].is_settled = true;
    g_hash_table_add(scanner->handled, (void *)candidate->name);
    candidate->is_dropped = true;
}

static void drop(struct head *head, struct candidate *candidate)
{
    bool is_in_function = head->place != PLACE_FILE && head->place != PLACE_RECORD;
    bool is_static = is_in_function && strstr(candidate->name, "STATIC") && !has_arguments(candidate);
    bool may_drop = candidate->oddness > PLAIN || (!is_in_function && candidate->role == ROLE_UNKNOWN);
    if (may_drop && is_undefined(candidate) && !candidate->is_dropped)
        overwrite(head->scanner, head->terms, candidate, is_static ? "static" : "");
}

static void scan_bases(struct scanner *scanner, struct terms terms, guint at, guint end, bool is_enum)
{
    for (; at < end; at = after_term(terms, at)) {
        if (terms.at[at].role == ROLE_UNKNOWN)
            want(scanner, terms.at[at].text, is_enum ? STAND_IN_SCALAR : STAND_IN_CLASS);
        terms.at[at].is_settled |= terms.at[at].role == ROLE_UNKNOWN;
    }
}

/* `struct PACKED frame {`: the plainest name is the tag. */
static void scan_defined_tag(struct scanner *scanner, struct terms terms, guint at, guint end)
{
    struct head head = {scanner, terms, PLACE_FILE, .count = 0};
    struct candidate *tag = NULL;
    for (; at < end && head.count < MOST_NAMES; at = after_term(terms, at)) {
        if (terms.at[at].role < ROLE_TYPE)
            continue;
        struct candidate *name = &head.names[head.count++];
        *name = candidate_at(scanner, terms, at);
        /* The compiler took the first name for the tag, and the next for a variable. */
        if (name->role == ROLE_TYPE && !(known_as(scanner->known, name->name) & KNOWN_AS_COMPLETE_TAG))
            *name =
                (struct candidate){at, name->end, name->name, ROLE_UNKNOWN, oddness_of(name->name), false};
        terms.at[at].is_settled |= terms.at[at].role != ROLE_MACRO;
        if (name->role != ROLE_QUALIFIER && !has_arguments(name) && (!tag || name->oddness <= tag->oddness))
            tag = name;
    }
    for (guint i = 0; i < head.count; i++) {
        bool is_keyword = head.names[i].oddness == VENDOR && head.names[i].name[0] == '_';
        if (&head.names[i] != tag || is_keyword)
            drop(&head, &head.names[i]);
        else if (scanner->is_cxx)
            g_hash_table_add(scanner->declared, (void *)tag->name);
    }
    if (tag)
        g_hash_table_add(scanner->defined_tags, (void *)tag->name);
}

/* The index after the names and attributes that follow `struct`, if a body or a list of bases comes next. */
static guint end_of_tag_head(struct terms terms, guint at)
{
    for (;;) {
        const struct term *term = term_at(terms, at);
        bool takes_arguments =
            term->role == ROLE_ATTRIBUTE || (term->role >= ROLE_TYPE && looks_like_macro(term->text));
        if (term->role < ROLE_TYPE && term->role != ROLE_ATTRIBUTE && term->role != ROLE_TAG &&
            !term_is(terms, at, "final"))
            return term_is_any(terms, at, "{:") ? at : 0;
        at = takes_arguments && term_is(terms, at + 1, "(") ? after_term(terms, at + 1) : at + 1;
    }
}

static guint body_of_tag(struct terms terms, guint index)
{
    guint body = end_of_tag_head(terms, index + 1);
    while (body > 0 && body < terms.count && !term_is_any(terms, body, "{;"))
        body = after_term(terms, body);
    return body > 0 && term_is(terms, body, "{") ? body : 0;
}

guint scan_tag(struct scanner *scanner, struct terms terms, guint index)
{
    guint body = body_of_tag(terms, index);
    const struct term *tag = term_at(terms, index + 1);
    if (body > 0) {
        guint bases = end_of_tag_head(terms, index + 1);
        scan_defined_tag(scanner, terms, index + 1, bases);
        scan_bases(scanner, terms, bases, body, term_is(terms, index, "enum"));
    } else if (tag->role >= ROLE_TYPE && tag->role != ROLE_MACRO && tag->role != ROLE_MACRO_PARAMETER) {
        terms.at[index + 1].is_settled = true;
        bool needs_size = term_at(terms, index + 2)->role >= ROLE_TYPE || index + 2 == terms.count;
        if (needs_size && !tag->is_scope && !term_is_any(terms, index - 1, "<,"))
            want(scanner, arena_printf(scanner->reader->arena, "%s %s", terms.at[index].text, tag->text),
                 STAND_IN_TAG);
    }
    return body;
}

static void note_type(struct head *head)
{
    head->has_type = true;
    head->first_declarable = head->count;
}

static bool continues_head(const struct head *head, guint at)
{
    return term_at(head->terms, at)->role > ROLE_KEYWORD || term_is_any(head->terms, at, "*&") ||
           term_is(head->terms, at, "operator");
}

/* `PT_THREAD(IRAM_ATTR blink(struct pt *pt)) reentrant`: the macro holds the whole declarator. */
static void scan_wrapped_declarator(struct head *head, const struct candidate *macro)
{
    struct terms inside = terms_between(head->terms, macro->at + 2, macro->end - 1);
    guint name = 0;
    while (term_at(inside, name + 1)->role >= ROLE_TYPE)
        name++;
    if (!term_is(inside, name + 1, "(") || after_term(inside, name + 1) != inside.count)
        return;
    scan_declaration(head->scanner, inside, 0, head->place, true);
    guint end = macro->end;
    while (term_at(head->terms, end)->role >= ROLE_TYPE)
        end = candidate_at(head->scanner, head->terms, end).end;
    for (guint at = macro->end; at < end && term_is_any(head->terms, end, "{;");) {
        struct candidate trailing = candidate_at(head->scanner, head->terms, at);
        drop(head, &trailing);
        at = trailing.end;
    }
}

static guint take_name(struct head *head, guint at)
{
    struct candidate candidate = candidate_at(head->scanner, head->terms, at);
    bool is_macro = head->terms.at[at].role == ROLE_MACRO;
    guint after_macro =
        is_macro && macro_named(head->scanner->reader, head->terms.at[at].text)->parameters.source
            ? candidate.end
            : at + 1;
    bool is_type =
        candidate.role == ROLE_TYPE && !head->has_type && (head->count == 0 || continues_head(head, at + 1));
    if (candidate.role == ROLE_TYPE_KEYWORD && after_macro > at + 1 && head->place <= PLACE_RECORD)
        scan_wrapped_declarator(head, &candidate);
    if (candidate.role == ROLE_TYPE_KEYWORD || is_type)
        note_type(head);
    if (candidate.role == ROLE_TYPE_KEYWORD || is_type || candidate.role == ROLE_QUALIFIER)
        return after_macro;
    head->names[head->count++] = candidate;
    bool is_before_declarator = term_is(head->terms, candidate.end, "operator") ||
                                (term_is(head->terms, candidate.end, "(") && !has_arguments(&candidate));
    if (is_before_declarator) {
        head->first_declarable = head->count;
        head->has_pointer = true;
    }
    return candidate.end;
}

/* Gives `at` back where the head ends. */
static guint take_term(struct head *head, guint at)
{
    struct terms terms = head->terms;
    enum role role = term_at(terms, at)->role;
    const struct candidate *last = head->count > 0 ? &head->names[head->count - 1] : NULL;
    /* What follows the parameters of an old-style definition declares them. */
    bool follows_function = last && has_arguments(last) && last->oddness == PLAIN;
    if (role >= ROLE_TYPE)
        return head->count < MOST_NAMES ? take_name(head, at) : at;
    if ((role == ROLE_TYPE_KEYWORD || role == ROLE_TYPEOF || role == ROLE_TAG) && !follows_function) {
        note_type(head);
        if (role == ROLE_TAG)
            return body_of_tag(terms, at) > 0 ? at : at + 2;
        return role == ROLE_TYPEOF ? after_term(terms, at + 1) : at + 1;
    }
    if (role == ROLE_QUALIFIER || role == ROLE_ATTRIBUTE) {
        head->has_qualifier = true;
        bool has_more = role == ROLE_ATTRIBUTE ? term_is(terms, at + 1, "(")
                                               : term_at(terms, at + 1)->role == ROLE_LITERAL;
        return has_more ? after_term(terms, at + 1) : at + 1;
    }
    bool is_pointer = term_is(terms, at, "*") || (head->scanner->is_cxx && term_is(terms, at, "&"));
    if (is_pointer && (head->has_type || last) && !follows_function) {
        head->has_pointer = true;
        head->first_declarable = head->count;
        return at + 1;
    }
    return at;
}

/* `a * b` multiplies, but for where it begins a statement or a parameter. */
static bool is_declaration(const struct head *head)
{
    if (head->has_type || head->has_qualifier)
        return true;
    bool is_listed = head->place == PLACE_PARAMETERS || head->place == PLACE_TEMPLATE_ARGUMENTS;
    bool may_end = head->end >= head->terms.count || term_is_any(head->terms, head->end, ";=,[({:.>") ||
                   term_is(head->terms, head->end, "operator");
    if (!may_end || (term_is(head->terms, head->end, ".") && !is_listed))
        return false;
    /* Two statements with no semicolon between them. */
    const struct candidate *first = &head->names[0];
    if (head->place >= PLACE_STATEMENTS && head->place != PLACE_PARAMETERS && first->oddness == PLAIN &&
        !g_str_has_suffix(first->name, "_t") &&
        (has_arguments(first) || (head->count > 1 && head->terms.at[head->names[1].at].starts_line)))
        return false;
    if (head->first_declarable > 1 || head->count - head->first_declarable > 1)
        return head->place < PLACE_EXPRESSION || head->first_declarable == 0 ||
               head->first_declarable == head->count;
    if (!head->has_pointer || head->names[0].role != ROLE_UNKNOWN || has_arguments(&head->names[0]))
        return false;
    if (head->first_declarable == head->count)
        return !term_is(head->terms, head->end, "=") &&
               (!term_is(head->terms, head->end, "(") || head->place <= PLACE_RECORD ||
                term_is(head->terms, head->end + 1, "*"));
    return head->place < PLACE_TEMPLATE_ARGUMENTS &&
           (head->place != PLACE_STATEMENTS || head->end < head->terms.count);
}

static guint count_kept(const struct head *head, guint from, guint to)
{
    guint count = 0;
    for (guint i = from; i < to; i++)
        count += !head->names[i].is_dropped;
    return count;
}

static void drop_vendor_keywords(struct head *head)
{
    for (guint i = 0; i < head->count; i++) {
        struct candidate *name = &head->names[i];
        guint needed = !head->has_type + (i >= head->first_declarable);
        bool leaves_declarator =
            i < head->first_declarable || count_kept(head, head->first_declarable, head->count) > 1;
        bool follows_declarator =
            i > head->first_declarable && (has_arguments(name) || has_arguments(name - 1));
        /* The last of `u8 xdata data` is the variable. */
        bool is_last_word =
            i + 1 == head->count && i >= head->first_declarable && g_ascii_islower(name->name[0]);
        if (name->oddness == VENDOR && leaves_declarator && (!is_last_word || follows_declarator) &&
            (count_kept(head, 0, head->count) > needed ||
             (i > 0 && has_arguments(name - 1) && name[-1].oddness == PLAIN)))
            drop(head, name);
    }
}

static struct candidate *plainest(struct head *head, guint from, guint to, bool prefers_arguments)
{
    struct candidate *best = NULL;
    for (struct candidate *name = head->names + from; name < head->names + to; name++) {
        bool ties = best && name->oddness == best->oddness &&
                    (has_arguments(name) == has_arguments(best) || has_arguments(name) == prefers_arguments);
        if (!name->is_dropped && (!best || name->oddness < best->oddness || ties))
            best = name;
    }
    return best;
}

static void settle_type(struct head *head, struct candidate *type)
{
    if (!is_undefined(type) || (type->role == ROLE_NAME && head->terms.at[type->at].is_scope))
        return;
    want_type(head->scanner, type->name);
    head->terms.at[type->at].is_settled = true;
    if (has_arguments(type))
        stand_ins_overwrite(head->scanner->set, span_of_terms(head->terms, type->at + 1, type->end), "");
}

static void settle_names(struct head *head)
{
    drop_vendor_keywords(head);
    guint from = head->first_declarable;
    while (!head->has_type && from < head->count && count_kept(head, 0, from) == 0)
        from++;
    struct candidate *declared = plainest(head, from, head->count, true);
    guint declared_at = declared ? (guint)(declared - head->names) : head->count;
    struct candidate *type = head->has_type ? NULL : plainest(head, 0, declared_at, false);
    /* A constructor has no type, and `static count;` has int. */
    bool is_alone =
        type && !declared && !head->has_pointer && (has_arguments(type) || head->place <= PLACE_STATEMENTS);
    if (type && !is_alone)
        settle_type(head, type);
    if (declared && head->terms.at[declared->at].role != ROLE_MACRO) {
        head->terms.at[declared->at].is_settled = true;
        if (head->place == PLACE_FILE && head->scanner->namespaces == 0)
            g_hash_table_add(head->scanner->declared, (void *)declared->name);
    }
    for (struct candidate *name = head->names; name < head->names + head->count; name++) {
        bool is_old_parameter = declared && name > declared && head->names[head->count - 1].oddness == PLAIN;
        if (name != type && name != declared && !is_old_parameter)
            drop(head, name);
    }
    /* As in `table[] PROGMEM = {...}`. */
    guint after = head->end;
    while (declared && term_is(head->terms, after, "["))
        after = after_term(head->terms, after);
    while (after > head->end && term_at(head->terms, after)->role >= ROLE_TYPE) {
        struct candidate trailing = candidate_at(head->scanner, head->terms, after);
        if (trailing.oddness > PLAIN)
            drop(head, &trailing);
        after = trailing.end;
    }
}

/* `ISR(vector) {`, `TASK(run(int n)) {` or `TEST("title") {`. */
static void define_function_macro(struct head *head, const struct candidate *macro)
{
    struct terms terms = head->terms;
    guint first = macro->at + 2;
    enum stand_in_kind kind = STAND_IN_HEADING_MACRO;
    if (term_at(terms, first)->role >= ROLE_TYPE && term_is_any(terms, first + 1, ",)"))
        kind = STAND_IN_NAMING_MACRO;
    else if (term_is(terms, first + 1, "(") && after_term(terms, first + 1) + 1 == macro->end)
        kind = STAND_IN_WRAPPING_MACRO;
    want(head->scanner, macro->name, kind);
    terms.at[macro->at].is_settled = true;
    if (kind != STAND_IN_HEADING_MACRO)
        terms.at[first].is_settled = true;
}

/* Among declarations, macros that are whole declarations or function headings by themselves. */
static bool scan_lone_macros(struct head *head)
{
    struct terms terms = head->terms;
    struct candidate *last = &head->names[head->count - 1];
    bool ends_nothing =
        (term_at(terms, head->end)->role == ROLE_KEYWORD && !term_is(terms, head->end, "operator")) ||
        (head->end >= terms.count && head->scanner->macros == 0);
    bool is_call = has_arguments(last) && last->oddness > PLAIN && is_undefined(last) &&
                   term_is_any(terms, head->end, ";{");
    for (guint i = 0; i < head->count; i++) {
        if (head->names[i].oddness == PLAIN ||
            (!ends_nothing && i > 0 && !terms.at[head->names[i].at].starts_line))
            return false;
    }
    if (head->has_type || head->has_pointer || !(ends_nothing || is_call))
        return false;
    bool is_heading = term_is(terms, head->end, "{");
    if (is_heading)
        define_function_macro(head, last);
    for (guint i = 0; i + is_heading < head->count; i++)
        drop(head, &head->names[i]);
    return true;
}

bool names_loop(const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return strstr(lower, "each") || strstr(lower, "loop") || strstr(lower, "iterate") ||
           g_str_has_prefix(lower, "for");
}

static bool may_be_misspelt_keyword(const char *name)
{
    return strlen(name) <= strlen("switch") + 1 && !strchr(name, '_');
}

/* `Duration{5}` and not `synchronized { ... }`. */
static bool is_braced_value(struct terms terms, guint opening)
{
    return !term_is_any(terms, after_term(terms, opening) - 2, ";}");
}

/* avr-libc's are loops of one lap. */
static bool runs_block_once(const char *name)
{
    return g_str_equal(name, "ATOMIC_BLOCK") || g_str_equal(name, "NONATOMIC_BLOCK");
}

/* `__critical {`, `ATOMIC_BLOCK(mode) {`, `list_for_each(item, list)`, or a macro that needs no semicolon. */
static bool scan_statement_prefix(struct head *head)
{
    struct terms terms = head->terms;
    struct candidate *prefix = &head->names[0];
    const struct term *next = term_at(terms, prefix->end);
    bool has_block = term_is(terms, prefix->end, "{");
    bool is_loop = has_arguments(prefix) && names_loop(prefix->name);
    bool is_macro =
        prefix->oddness > PLAIN || is_loop ||
        (!may_be_misspelt_keyword(prefix->name) &&
         (has_block ? !is_braced_value(terms, prefix->end)
                    : !has_arguments(prefix) && !next->starts_line && next->role == ROLE_KEYWORD &&
                          !term_is(terms, prefix->end, "operator")));
    const struct candidate *second = head->count > 1 ? &head->names[1] : NULL;
    bool calls_next =
        second && has_arguments(second) &&
        (!head->scanner->is_cxx || (known_as(head->scanner->known, second->name) & KNOWN_AS_GLOBAL));
    bool starts_statement =
        has_block || next->role == ROLE_KEYWORD ||
        (next->role > ROLE_KEYWORD && (next->starts_line || calls_next)) ||
        (next->role >= ROLE_TYPE && has_arguments(prefix) && !term_is(terms, prefix->end + 1, ";")) ||
        (next->role == ROLE_END && head->scanner->macros == 0 && has_arguments(prefix) &&
         terms.at[prefix->at].starts_line);
    if (!is_macro || !starts_statement || !is_undefined(prefix) ||
        (prefix->role == ROLE_NAME && prefix->oddness < RESERVED) ||
        expansion_has(head->scanner->reader, span_of_terms(terms, prefix->at, prefix->end), is_jump_word))
        return false;
    /* A jump in the block may be meant for the macro's own loop, or depend on its condition. */
    struct span block =
        has_block ? span_of_terms(terms, prefix->end, after_term(terms, prefix->end)) : (struct span){0};
    bool may_branch =
        has_block && has_arguments(prefix) && expansion_has(head->scanner->reader, block, is_jump_word) &&
        (!runs_block_once(prefix->name) || has_word(block, "break") || has_word(block, "continue"));
    overwrite(head->scanner, terms, prefix, is_loop || may_branch ? "while(" STAND_IN_EXPRESSION ")" : "");
    return true;
}

/* A parameter or template argument of one unknown word. */
static void scan_lone_word(struct head *head)
{
    struct candidate *word = &head->names[0];
    bool is_whole = head->end >= head->terms.count || term_is_any(head->terms, head->end, ",;");
    bool is_type = g_str_has_suffix(word->name, "_t") ||
                   (head->place == PLACE_TEMPLATE_ARGUMENTS && word->oddness == PLAIN);
    if (is_whole && is_type && word->role == ROLE_UNKNOWN && !has_arguments(word))
        settle_type(head, word);
}

void scan_declaration(struct scanner *scanner, struct terms terms, guint index, enum place place,
                      bool has_type)
{
    struct head head = {scanner, terms, place, .end = index, .has_type = has_type};
    for (guint next; (next = take_term(&head, head.end)) != head.end;)
        head.end = next;
    if (head.count == 0)
        return;
    /* As in `} ALIGNED(4);`. */
    if (has_type && has_arguments(&head.names[0]) && head.names[0].oddness > PLAIN)
        drop(&head, &head.names[0]);
    if (place == PLACE_STATEMENTS && !has_type && head.names[0].at == index && scan_statement_prefix(&head))
        scan_declaration(scanner, terms, head.names[0].end, place, false);
    else if (place <= PLACE_RECORD && scan_lone_macros(&head))
        return;
    else if (is_declaration(&head))
        settle_names(&head);
    else if (head.count == 1 && (place == PLACE_PARAMETERS || place == PLACE_TEMPLATE_ARGUMENTS))
        scan_lone_word(&head);
}
