#include "rules/suppression_comments.h"

#include "base/each.h"
#include "lex/directives.h"
#include "rules/rule.h"

#include <string.h>

static const char marker[] = "corolint:";
static const char blanks[] = " \t";

struct scan {
    const struct source *source;
    struct suppressions found;
    guint waiting; /* the first suppression that has not yet met code or a blank line */
    bool line_has_code;
};

static uint32_t offset_of(const struct scan *scan, const char *at)
{
    return (uint32_t)(at - scan->source->text);
}

static uint32_t line_of(const struct scan *scan, const char *at)
{
    return source_position(scan->source, offset_of(scan, at)).line;
}

static const char *skip_blanks(const char *at)
{
    return at + strspn(at, blanks);
}

static void suppression_free(void *data)
{
    struct suppression *suppression = data;
    g_strfreev(suppression->rules);
    g_free(suppression);
}

static GStrv split_ids(const char *begin, const char *end)
{
    g_autofree char *list = g_strndup(begin, (gsize)(end - begin));
    g_auto(GStrv) parts = g_strsplit_set(list, ", \t", -1);
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (char **part = parts; *part; part++) {
        if (**part)
            g_strv_builder_add(ids, *part);
    }
    return g_strv_builder_end(ids);
}

/* An id without its brackets is no reason, and must not silence every other rule too. */
static bool starts_with_rule_id(const char *text)
{
    text += strspn(text, " \t:=(");
    g_autofree char *word = g_strndup(text, strspn(text, G_CSET_a_2_z "-"));
    return rule_find(word) != NULL;
}

/* `start` is at the marker and `end` is where its comment ends. Prose about corolint gives NULL. */
static struct suppression *read_suppression(struct scan *scan, const char *start, const char *end)
{
    const char *word = skip_blanks(start + strlen(marker));
    const char *after = word + strspn(word, "abcdefghijklmnopqrstuvwxyz-_");
    g_autofree char *verb = g_strndup(word, (gsize)(after - word));
    const char *open = skip_blanks(after);
    bool is_for_file = g_str_equal(verb, "ignore-file");
    bool is_known = is_for_file || g_str_equal(verb, "ignore");
    if (!is_known && *after != '[' && !g_str_has_prefix(verb, "ignore-"))
        return NULL;

    const char *close = *open == '[' ? open + strcspn(open, "]\r\n") : open;
    bool has_list = *open == '[' && *close == ']' && close < end;
    struct suppression *suppression = g_new0(struct suppression, 1);
    suppression->span =
        (struct span){scan->source, offset_of(scan, start), offset_of(scan, has_list ? close + 1 : after)};
    suppression->is_for_file = is_for_file;
    suppression->follows_code = scan->line_has_code;
    suppression->rules = has_list ? split_ids(open + 1, close) : split_ids(open, open);
    bool means_every_rule = is_for_file && *open != '[' && *after != '(' && !starts_with_rule_id(after);
    suppression->is_malformed = !is_known || (!*suppression->rules && !means_every_rule);
    suppression->covers.first = suppression->covers.last = line_of(scan, start);
    g_ptr_array_add(scan->found.list, suppression);
    return suppression;
}

/* A suppression opens its comment, a line of it, or a second `//` within a line comment. */
static bool opens_text(const char *comment, const char *at)
{
    const char *lead = at;
    while (lead > comment && strchr(" \t*/!<", lead[-1]))
        lead--;
    return lead == comment || lead[-1] == '\n' || lead[-1] == '\r' ||
           (comment[1] == '/' && g_strstr_len(lead, at - lead, "//"));
}

static void read_comment(struct scan *scan, struct span comment)
{
    const char *start = comment.source->text + comment.begin;
    const char *end = comment.source->text + comment.end;
    const char *first = g_strstr_len(start, end - start, marker);
    bool is_one_line = start + strcspn(start, "\r\n") >= end;
    for (const char *at = first; at;) {
        const char *next = g_strstr_len(at + 1, end - at - 1, marker);
        struct suppression *suppression = opens_text(start, at) ? read_suppression(scan, at, end) : NULL;
        if (suppression && is_one_line && !next && at == skip_blanks(start + 2))
            suppression->comment = comment;
        at = next;
    }
}

static void meet_code(struct scan *scan, struct span code)
{
    for (; scan->waiting < scan->found.list->len; scan->waiting++) {
        struct suppression *suppression = scan->found.list->pdata[scan->waiting];
        if (!suppression->follows_code)
            suppression->covers.last = source_position(code.source, code.begin).line;
    }
    scan->line_has_code = true;
}

static void note_branches(struct suppressions *found, const struct source *source)
{
    struct arena *arena = arena_new();
    const struct directive_tree *tree = directive_tree_of(arena, source);
    FOR_EACH(const struct branch *, branch, tree->branches)
        found->has_branches |= !branch->is_include_guard;
    FOR_EACH(struct suppression *, suppression, found->list) {
        const struct branch *branch = branch_at(tree, suppression->span.begin);
        if (branch)
            suppression->branch = (struct lines){source_position(source, branch->opening.whole.begin).line,
                                                 source_position(source, branch->body.end).line};
    }
    arena_free(arena);
}

struct suppressions suppressions_find(const struct source *source)
{
    struct scan scan = {.source = source, .found.list = g_ptr_array_new_with_free_func(suppression_free)};
    if (!strstr(source->text, marker))
        return scan.found;
    struct span rest = {source, 0, source->length};
    for (struct raw_token token; next_raw_token(&rest, &token);) {
        scan.line_has_code &= token.line_breaks == 0;
        if (token.line_breaks > 1)
            scan.waiting = scan.found.list->len;
        if (token.kind == RAW_COMMENT)
            read_comment(&scan, token.span);
        else
            meet_code(&scan, token.span);
    }
    note_branches(&scan.found, source);
    return scan.found;
}

void suppressions_clear(struct suppressions *suppressions)
{
    g_clear_pointer(&suppressions->list, g_ptr_array_unref);
}
