/*
 * Holds the parse against the text. Each word that opens or suspends a coroutine must have become part of a
 * function's tree, or else that coroutine is unread: an error elsewhere can drop code without an error in it.
 */
#include "front/clang/reader.h"

#include "base/each.h"
#include "lex/words.h"

#include <string.h>

static GPtrArray *texts_of(struct reader *reader, const struct source *source)
{
    return coroutine_texts_of(reader->arena, source, directive_tree_of(reader->arena, source),
                              parse_macro_traits, reader->macros);
}

bool is_suspension_macro(struct reader *reader, struct span call)
{
    g_autofree char *name = span_text(peek_word(call));
    unsigned traits = parse_macro_traits(name, reader->macros);
    return (traits & TRAIT_IS_KNOWN) && (traits & TRAIT_SUSPENDS);
}

bool text_shows_coroutine(struct reader *reader, struct span text)
{
    g_autoptr(Source) part =
        source_new(text.source->path, text.source->text + text.begin, text.end - text.begin);
    GPtrArray *texts = texts_of(reader, part);
    FOR_EACH(const struct coroutine_text *, each, texts) {
        if (each->sites->len > 0)
            return true;
    }
    return false;
}

static struct function *function_holding(const struct unit *unit, struct span word)
{
    struct function *innermost = NULL;
    FOR_EACH(struct function *, function, unit->functions) {
        if (span_contains(function->extent, word))
            innermost = function;
    }
    return innermost;
}

static bool is_in_tree(struct function *function, const struct site *site)
{
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        bool is_async = node->kind >= NODE_ASYNC_BEGIN && node->kind <= NODE_ASYNC_END;
        bool fits =
            site->opens ? node->kind == NODE_SWITCH || node->kind == NODE_GOTO_INDIRECT : node_is_label(node);
        if ((fits || is_async) &&
            (span_contains(node->span, site->word) || span_contains(node->expansion, site->word)))
            return true;
    }
    return false;
}

/* The first header that was not found, or else the error that is nearest before the end of the text. */
static const struct problem *likely_cause(const struct unit *unit, const struct coroutine_text *text,
                                          bool is_header)
{
    const struct problem *cause = NULL;
    FOR_EACH(const struct problem *, problem, unit->problems) {
        if (problem->text || !problem->span.source || (problem->kind == PROBLEM_MISSING_HEADER) != is_header)
            continue;
        bool is_near = problem->span.source == text->extent.source && problem->span.begin < text->extent.end;
        if (!cause || (is_near && !is_header && !span_contains(text->extent, cause->span)))
            cause = problem;
    }
    return cause;
}

static const char *describe_place(struct reader *reader, struct span span)
{
    return arena_printf(reader->arena, "%s:%u", strrchr(span.source->path, '/') + 1,
                        source_position(span.source, span.begin).line);
}

static const char *describe_missing_macro(struct reader *reader, const struct coroutine_text *text,
                                          const char *macro)
{
    const struct problem *header = likely_cause(reader->unit, text, true);
    if (!header)
        return arena_printf(reader->arena, "the macro '%s' is not defined; include its header", macro);
    return arena_printf(
        reader->arena,
        "the macro '%s' is not defined, and the header '%s', which %s includes, was not found; install "
        "or generate it, or give its folder with -p or `-- -I DIR`",
        macro, header->subject, strrchr(header->span.source->path, '/') + 1);
}

static const char *describe_lost_code(struct reader *reader, const struct coroutine_text *text)
{
    const struct problem *error = likely_cause(reader->unit, text, false);
    error = error ? error : likely_cause(reader->unit, text, true);
    return error ? arena_printf(reader->arena, "%s: %s", describe_place(reader, error->span), error->reason)
                 : "the parser dropped it; check that it compiles";
}

static void mark_unread(struct reader *reader, const struct coroutine_text *text, const struct site *site,
                        struct function *function, const char *cause)
{
    struct unit *unit = reader->unit;
    /* The function's own errors follow from this cause. */
    for (guint i = unit->problems->len; function && i-- > 0;) {
        if (((const struct problem *)unit->problems->pdata[i])->function == function)
            g_ptr_array_remove_index(unit->problems, i);
    }
    const char *name = text->name ? text->name : "a coroutine";
    struct problem *problem = unit_add_problem(
        unit, function && span_contains(text->extent, function->span) ? function->span : site->word, true,
        "'%s' was not read: %s", name, cause);
    problem->function = function;
    problem->text = text;
    if (function)
        function->is_damaged = true;
}

/* A name in small letters that some other file defines as a macro is more likely a function of an absent SDK.
 */
static const char *missing_macro_at(struct reader *reader, const struct site *site)
{
    g_autofree char *name = span_text(site->word);
    const char *missing = g_str_equal(name, "case") ? NULL : missing_macro_behind(reader->macros, name);
    return missing && (site->opens || strpbrk(missing, G_CSET_A_2_Z "_")) ? missing : NULL;
}

static void mark_as_coroutine(struct function *function)
{
    function->shows_coroutine = true;
    function->is_plain = false;
}

static void audit_text(struct reader *reader, const struct coroutine_text *text, const GArray *skipped)
{
    /* A poll function has no macro but its status. */
    struct function *poll = function_holding(
        reader->unit, (struct span){text->extent.source, text->extent.end - 1, text->extent.end});
    if (poll && (has_word(text->extent, "POLL_PENDING") || has_word(text->extent, "POLL_READY")))
        mark_as_coroutine(poll);
    for (guint i = 0; i < text->sites->len; i++) {
        const struct site *site = &g_array_index(text->sites, struct site, i);
        if (offset_is_skipped(skipped, site->word.begin))
            continue;
        struct function *function = function_holding(reader->unit, site->word);
        /* A function with a brace too many swallows those after it. */
        if (function && function->is_damaged && function->span.begin < text->extent.begin)
            function = NULL;
        const char *missing = missing_macro_at(reader, site);
        if (missing) {
            mark_unread(reader, text, site, function, describe_missing_macro(reader, text, missing));
            return;
        }
        if (function)
            mark_as_coroutine(function);
        g_autofree char *name = span_text(site->word);
        bool is_expanded =
            g_str_equal(name, "case") || (parse_macro_traits(name, reader->macros) & TRAIT_IS_KNOWN);
        if (reader->recovery && is_expanded &&
            (!function || (!is_in_tree(function, site) && !function->is_damaged))) {
            mark_unread(reader, text, site, function, describe_lost_code(reader, text));
            return;
        }
    }
}

/* `name` is libclang's, or the unit's path for its own file. */
static void audit_file(struct reader *reader, const char *name)
{
    struct unit *unit = reader->unit;
    bool is_own = g_str_equal(name, unit->path);
    g_autofree char *plain = g_canonicalize_filename(name, NULL);
    const char *path = is_own ? unit->path : arena_string(reader->arena, plain);
    if (g_ptr_array_find(unit->headers, path, NULL))
        return;
    g_ptr_array_add(unit->headers, (void *)path);
    if (!reader->project.may_hold_coroutine(path, reader->project.data) && !is_own)
        return;
    CXFile file = is_own ? reader->own_file : clang_getFile(reader->parsed, name);
    g_autoptr(GArray) skipped = skipped_ranges_of(reader->parse, file);
    GPtrArray *texts = reader->may_lack_code ? texts_of(reader, source_of(reader, file)) : NULL;
    for (guint i = 0; texts && i < texts->len; i++)
        audit_text(reader, texts->pdata[i], skipped);
    for (guint i = 0; is_own && i < skipped->len; i++) {
        struct span text = g_array_index(skipped, struct span, i);
        text.source = source_of(reader, file);
        g_array_append_val(unit->skipped, text);
    }
}

struct file_list {
    struct reader *reader;
    struct arena *arena;
    GPtrArray *names;
};

static void list_file(CXFile file, CXSourceLocation *stack G_GNUC_UNUSED, unsigned depth G_GNUC_UNUSED,
                      CXClientData data)
{
    const struct file_list *list = data;
    struct reader *reader = list->reader;
    bool is_own = clang_File_isEqual(file, reader->own_file);
    if (!is_own && is_foreign(reader, clang_getLocationForOffset(reader->parsed, file, 0)))
        return;
    const char *name = is_own ? reader->unit->path : keep_string(reader, clang_getFileName(file));
    g_ptr_array_add(list->names, (void *)arena_string(list->arena, name));
}

void audit_coroutines(struct reader *reader, struct parse_memory *memory)
{
    GPtrArray *names = g_hash_table_lookup(memory->project_files, reader->unit->path);
    if (!names) {
        names = arena_list(memory->arena);
        g_hash_table_insert(memory->project_files, (void *)arena_string(memory->arena, reader->unit->path),
                            names);
        clang_getInclusions(reader->parsed, list_file, &(struct file_list){reader, memory->arena, names});
    }
    FOR_EACH(const char *, name, names)
        audit_file(reader, name);
}
