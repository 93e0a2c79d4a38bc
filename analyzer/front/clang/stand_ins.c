#include "front/clang/stand_ins.h"

#include "base/each.h"
#include "base/limits.h"
#include "front/clang/recovery.h"
#include "front/clang/stand_in_scan.h"
#include "lex/words.h"

#include <string.h>

/* The files in which code that matters was not read whole. */
static void add_incomplete_functions(struct reader *reader, GPtrArray *sources)
{
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct function *, function, reader->unit->functions) {
        if ((!function->is_plain || (reader->project.is_for_callers && !function->is_static &&
                                     g_str_equal(function->span.source->path, reader->unit->path))) &&
            g_hash_table_add(listed, function))
            g_ptr_array_add(functions, function);
    }
    FOR_EACH(struct function *, function, functions) {
        const struct node *body = function_body(function);
        FOR_EACH_NODE(node, body) {
            if (node->function && node->function->is_checked && g_hash_table_add(listed, node->function))
                g_ptr_array_add(functions, node->function);
        }
        bool is_incomplete =
            !body || function->is_damaged || g_hash_table_contains(reader->recovery->incomplete, function);
        if (is_incomplete && function->extent.source &&
            !g_ptr_array_find(sources, function->extent.source, NULL))
            g_ptr_array_add(sources, (void *)function->extent.source);
    }
}

/* An error in a function's heading can take the whole function away. */
static bool may_have_lost_function(struct reader *reader, const struct source *source)
{
    struct span text = text_from(source, 0);
    FOR_EACH(const struct function *, function, reader->unit->functions) {
        if (function->extent.source != source || function->extent.begin < text.begin)
            continue;
        if (expansion_has(reader, (struct span){source, text.begin, function->extent.begin},
                          is_dispatch_word))
            return true;
        text.begin = function->extent.end;
    }
    return expansion_has(reader, text, is_dispatch_word);
}

/* Empty if no error matters. */
static GPtrArray *sources_to_scan(struct reader *reader)
{
    GPtrArray *sources = g_ptr_array_new();
    add_incomplete_functions(reader, sources);
    bool matters = sources->len > 0;
    FOR_EACH(const struct compile_error *, error, reader->recovery->errors) {
        const struct source *source = error->span.source;
        if (!source || g_ptr_array_find(sources, source, NULL))
            continue;
        g_ptr_array_add(sources, (void *)source);
        matters = matters || (!is_foreign(reader, clang_getDiagnosticLocation(error->diagnostic)) &&
                              may_have_lost_function(reader, source));
    }
    if (!matters)
        g_ptr_array_set_size(sources, 0);
    return sources;
}

static bool begins_with_any(const char *message, const char *const *beginnings)
{
    while (*beginnings && !g_str_has_prefix(message, *beginnings))
        beginnings++;
    return *beginnings != NULL;
}

/* As `500ms`, where its unit is absent. The error points at the unit. */
static void overwrite_literal(struct scanner *scanner, const struct compile_error *error)
{
    struct span literal =
        peek_word(spelled_text(scanner->reader, clang_getDiagnosticLocation(error->diagnostic)));
    while (literal.source && literal.begin > 0 &&
           (g_ascii_isalnum(literal.source->text[literal.begin - 1]) ||
            strchr(".'", literal.source->text[literal.begin - 1])))
        literal.begin--;
    if (literal.source && g_ascii_isdigit(literal.source->text[literal.begin]) &&
        stand_ins_overwrite(scanner->set, literal, "$u"))
        want(scanner, "$u", STAND_IN_VALUE);
}

static void note_missing_name(struct scanner *scanner, const struct compile_error *error)
{
    static const char *const about_names[] = {"use of undeclared identifier '", "unknown type name '",
                                              "no template named '", "call to undeclared function '", NULL};
    static const char *const about_members[] = {"no member named '", "no type named '", "no template named '",
                                                NULL};
    struct reader *reader = scanner->reader;
    /* The class of a method may be absent. */
    if (g_str_has_prefix(error->message, "invalid use of 'this' outside") &&
        stand_ins_overwrite(scanner->set,
                            peek_word(spelled_text(reader, clang_getDiagnosticLocation(error->diagnostic))),
                            "$ths"))
        want(scanner, "$ths", STAND_IN_VALUE);
    if (g_str_has_prefix(error->message, "no matching literal operator"))
        overwrite_literal(scanner, error);
    const char *name = strchr(error->message, '\'');
    bool is_member = name && (strstr(name, "' in ") != NULL);
    if (!name || !begins_with_any(error->message, is_member ? about_members : about_names))
        return;
    struct span spelled = spelled_text(reader, clang_getDiagnosticLocation(error->diagnostic));
    if (is_member && spelled.source)
        g_hash_table_add(scanner->missing_members,
                         (void *)arena_printf(reader->arena, "%s:%u", spelled.source->path, spelled.begin));
    else if (!is_member)
        g_hash_table_insert(
            scanner->undeclared,
            (void *)arena_printf(reader->arena, "%.*s", (int)strcspn(name + 1, "'"), name + 1),
            (void *)error);
}

/* A pasted name stands nowhere in the text. */
static void want_unseen_names(struct scanner *scanner)
{
    FOR_EACH(const struct compile_error *, error, scanner->reader->recovery->errors) {
        const char *quote = strchr(error->message, '\'');
        g_autofree char *quoted = quote ? g_strndup(quote + 1, strcspn(quote + 1, "'")) : NULL;
        void *name = NULL;
        if (!quoted || !g_hash_table_lookup_extended(scanner->undeclared, quoted, &name, NULL) ||
            g_hash_table_contains(scanner->handled, name))
            continue;
        if (g_str_has_prefix(error->message, "unknown type name"))
            want_type(scanner, name);
        else
            want(scanner, name, STAND_IN_VALUE);
    }
}

/* An error may have hidden the code's own declaration from the parse before. */
static void withdraw_clashes(struct scanner *scanner)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, scanner->known->names);
    for (void *name, *meaning; g_hash_table_iter_next(&iterator, &name, &meaning);) {
        unsigned known = GPOINTER_TO_UINT(meaning);
        enum stand_in_kind kind = stand_ins_kind(scanner->set, name);
        bool is_type = kind == STAND_IN_SCALAR || kind == STAND_IN_CLASS;
        if ((known & KNOWN_AS_GLOBAL) && kind != STAND_IN_NONE &&
            (kind <= STAND_IN_CONSTANT || (is_type && (known & KNOWN_AS_TYPE))))
            stand_ins_withdraw(scanner->set, name);
    }
}

/* One invalid field costs every use of its record, where one that is not there costs only its type. */
static void blank_invalid_fields(struct scanner *scanner)
{
    const GArray *fields = scanner->known->invalid_fields;
    for (guint i = 0; i < fields->len; i++) {
        struct span field = cursor_span(scanner->reader, CURSOR_AT(fields, i));
        struct span record =
            cursor_span(scanner->reader, clang_getCursorSemanticParent(CURSOR_AT(fields, i)));
        if (!field.source || field.begin <= record.begin || !span_contains(record, field))
            continue;
        struct span rest = {field.source, field.end, record.end};
        int depth = 0;
        for (struct span word;
             next_word(&rest, &word) && (depth > 0 || !(word_is(word, ";") || word_is(word, "}")));) {
            depth += word_is(word, "{") - word_is(word, "}");
            field.end = word.end;
        }
        stand_ins_overwrite(scanner->set, field, "");
    }
}

static void overwrite_what_still_fails(struct scanner *scanner)
{
    blank_invalid_fields(scanner);
    FOR_EACH(const struct span *, text, scanner->reader->recovery->lost_texts)
        overwrite_ranges(scanner, *text);
    FOR_EACH(const struct compile_error *, error, scanner->reader->recovery->errors) {
        /* A repeated number is a fault of the code. */
        if (error->costs_jump && error->function && !error->is_about_member &&
            !g_str_has_prefix(error->message, "duplicate case"))
            overwrite_failing_expression(scanner, error);
    }
}

static void scan_sources(struct reader *reader, struct stand_ins *set, const GPtrArray *sources)
{
    struct arena *arena = reader->arena;
    struct scanner scanner = {
        .reader = reader,
        .set = set,
        .known = known_names_of(reader),
        .is_cxx = reader->unit->language == LANGUAGE_CXX,
        .undeclared = arena_table(arena, g_str_hash, g_str_equal),
        .missing_members = arena_table(arena, g_str_hash, g_str_equal),
        .declared = arena_table(arena, g_str_hash, g_str_equal),
        .defined_tags = arena_table(arena, g_str_hash, g_str_equal),
        .handled = arena_table(arena, g_str_hash, g_str_equal),
        .scanned_macros = arena_table(arena, NULL, NULL),
        .wanted = arena_list(arena),
    };
    unsigned revision = stand_ins_revision(set);
    rename_clashes(&scanner);
    /* Any other error may be one that a clash has caused. */
    if (stand_ins_revision(set) != revision)
        return;
    withdraw_clashes(&scanner);
    FOR_EACH(const struct compile_error *, error, reader->recovery->errors)
        note_missing_name(&scanner, error);
    FOR_EACH(const struct source *, source, sources)
        scan_file(&scanner, source);
    want_unseen_names(&scanner);
    declare_wanted(&scanner);
    if (stand_ins_revision(set) == revision)
        overwrite_what_still_fails(&scanner);
}

/* Whether the set has changed, so that another parse is worth its cost. If not, the unit stays read. */
static bool improve(const struct parse *parse, const struct project_view *project, struct unit *unit,
                    struct stand_ins *set)
{
    c_read_unit(parse, project, unit);
    struct reader *reader = unit->origin;
    g_autoptr(GPtrArray) sources = reader->recovery ? sources_to_scan(reader) : NULL;
    unsigned revision = stand_ins_revision(set);
    if (sources && sources->len > 0)
        scan_sources(reader, set, sources);
    if (stand_ins_revision(set) == revision)
        return false;
    c_clear_unit(unit);
    return true;
}

struct parse *parse_with_stand_ins(struct parser *parser, struct parse *first,
                                   const struct project_view *project, struct unit *unit,
                                   GHashTable *overlays, GString *log)
{
    if (!first->parsed || first->errors == 0)
        return first;
    struct parse *parse = first;
    struct stand_ins *set = stand_ins_new(first->flags->dialect == DIALECT_CXX);
    unsigned parses = 0;
    while (parses < LIMIT_STAND_IN_PARSES && improve(parse, project, unit, set)) {
        struct parse *next = parser_parse_with(parser, parse, set, overlays);
        bool has_failed = !next->parsed;
        parse_free(has_failed ? next : parse);
        if (has_failed)
            break;
        parse = next;
        parses++;
    }
    if (log && parses > 0) {
        g_autofree char *description = stand_ins_describe(set);
        g_string_append_printf(log, "parsed %u more %s, with %s\n", parses, parses == 1 ? "time" : "times",
                               description);
    }
    stand_ins_unref(set);
    return parse;
}

bool parse_needs_stand_ins(const struct parse *parse, const struct project_view *project, struct unit *unit)
{
    struct stand_ins *set = parse->stand_ins ? stand_ins_ref(parse->stand_ins)
                                             : stand_ins_new(parse->flags->dialect == DIALECT_CXX);
    bool needs_them = parse->parsed && parse->errors > 0 && improve(parse, project, unit, set);
    stand_ins_unref(set);
    return needs_them;
}
