#include "project/comments.h"

#include "rules/rule.h"

#include <string.h>

static const char marker[] = "corolint:";
static const char blanks[] = " \t";

enum { LONGEST_RAW_DELIMITER = 16 };

struct branch {
    uint32_t first_line;
    guint first_suppression;
    bool is_guard;
};

struct scan {
    const struct source *source;
    struct suppressions found;
    GArray *branches; /* the open ones */
    guint waiting;    /* the first suppression that has not yet met code or a blank line */
    bool line_has_code, line_is_blank, file_has_code;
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

static const char *skip_word(const char *at)
{
    while (g_ascii_isalnum(*at) || *at == '_')
        at++;
    return at;
}

static const char *skip_line_break(const char *at)
{
    return at + (at[0] == '\r' && at[1] == '\n' ? 2 : 1);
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

static const char *comment_end(const char *start)
{
    if (start[1] == '*') {
        const char *close = strstr(start + 2, "*/");
        return close ? close + 2 : start + strlen(start);
    }
    const char *end = start + strcspn(start, "\r\n");
    while (*end && end[-1] == '\\') {
        end = skip_line_break(end);
        end += strcspn(end, "\r\n");
    }
    return end;
}

static const char *read_comment(struct scan *scan, const char *start)
{
    const char *end = comment_end(start);
    const char *first = g_strstr_len(start, end - start, marker);
    bool is_one_line = start + strcspn(start, "\r\n") >= end;
    for (const char *at = first; at;) {
        const char *next = g_strstr_len(at + 1, end - at - 1, marker);
        struct suppression *suppression = opens_text(start, at) ? read_suppression(scan, at, end) : NULL;
        if (suppression && is_one_line && !next && at == skip_blanks(start + 2))
            suppression->comment = (struct span){scan->source, offset_of(scan, start), offset_of(scan, end)};
        at = next;
    }
    return end;
}

/* A quote that is never closed, as in the prose of an #error, ends with its line. */
static const char *skip_literal(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && *at != '\n' && *at != '\r')
        at = at[0] == '\\' && at[1] ? skip_line_break(at + 1) : at + 1;
    return *at == quote ? at + 1 : at;
}

static const char *skip_raw_string(const char *quote)
{
    size_t length = strcspn(quote + 1, "( \t\r\n\"");
    if (quote[1 + length] != '(' || length > LONGEST_RAW_DELIMITER)
        return quote;
    g_autofree char *closing = g_strdup_printf(")%.*s\"", (int)length, quote + 1);
    const char *close = strstr(quote, closing);
    return close ? close + strlen(closing) : quote + strlen(quote);
}

static const char *skip_token(const char *at)
{
    if (*at == '"' || *at == '\'')
        return skip_literal(at);
    const char *end = skip_word(at);
    if (end == at)
        return at + 1;
    while (g_ascii_isdigit(*at) && *end == '\'' && g_ascii_isalnum(end[1]))
        end = skip_word(end + 1);
    return *end == '"' && end[-1] == 'R' && end - at <= 3 ? skip_raw_string(end) : end;
}

static void close_branch(struct scan *scan, uint32_t line)
{
    if (scan->branches->len == 0)
        return;
    struct branch branch = g_array_index(scan->branches, struct branch, scan->branches->len - 1);
    g_array_set_size(scan->branches, scan->branches->len - 1);
    scan->found.has_branches |= !branch.is_guard;
    for (guint i = branch.first_suppression; !branch.is_guard && i < scan->found.list->len; i++) {
        struct suppression *suppression = scan->found.list->pdata[i];
        if (suppression->branch.first == 0)
            suppression->branch = (struct lines){branch.first_line, line};
    }
}

static bool is_include_guard(const struct scan *scan, const char *keyword)
{
    const char *next = strchr(keyword, '#');
    return !scan->file_has_code && next && g_str_has_prefix(skip_blanks(next + 1), "define") &&
           (g_str_has_prefix(keyword, "ifndef") || *skip_blanks(skip_word(keyword)) == '!');
}

static void read_conditional(struct scan *scan, const char *hash)
{
    const char *keyword = skip_blanks(hash + 1);
    bool continues = g_str_has_prefix(keyword, "el");
    if (continues || g_str_has_prefix(keyword, "endif"))
        close_branch(scan, line_of(scan, hash));
    if (continues || g_str_has_prefix(keyword, "if")) {
        struct branch branch = {line_of(scan, hash), scan->found.list->len, is_include_guard(scan, keyword)};
        g_array_append_val(scan->branches, branch);
    }
}

static void meet_code(struct scan *scan, const char *at)
{
    for (; scan->waiting < scan->found.list->len; scan->waiting++) {
        struct suppression *suppression = scan->found.list->pdata[scan->waiting];
        if (!suppression->follows_code)
            suppression->covers.last = line_of(scan, at);
    }
    if (*at == '#' && !scan->line_has_code)
        read_conditional(scan, at);
    scan->line_has_code = scan->file_has_code = true;
}

static const char *scan_piece(struct scan *scan, const char *at)
{
    if (*at == '\n' || *at == '\r') {
        if (scan->line_is_blank)
            scan->waiting = scan->found.list->len;
        scan->line_is_blank = true;
        scan->line_has_code = false;
        return skip_line_break(at);
    }
    if (g_ascii_isspace(*at))
        return at + 1;
    scan->line_is_blank = false;
    if (at[0] == '/' && (at[1] == '/' || at[1] == '*'))
        return read_comment(scan, at);
    meet_code(scan, at);
    return skip_token(at);
}

struct suppressions suppressions_find(const struct source *source)
{
    struct suppressions none = {g_ptr_array_new_with_free_func(suppression_free), false};
    if (!strstr(source->text, marker))
        return none;
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(struct branch));
    struct scan scan = {.source = source, .found = none, .branches = branches};
    for (const char *at = source->text + source_line(source, 1).begin; *at;)
        at = scan_piece(&scan, at);
    return scan.found;
}

void suppressions_clear(struct suppressions *suppressions)
{
    g_clear_pointer(&suppressions->list, g_ptr_array_unref);
}
