#include "support/marks.h"

#include "base/each.h"
#include "base/source.h"
#include "rules/rule.h"
#include "support/scratch.h"

#include <check.h>

static const char heading[] = "// rules:";

/* Both sides are lists of claims such as "12: finding stale-future". */
struct comparison {
    const char *path;
    GStrv rules;
    GStrv lines;
    GPtrArray *marked, *reported;
};

static GStrv heading_words(const char *text)
{
    ck_assert_msg(g_str_has_prefix(text, heading), "a case starts with '%s ID...', not: %.80s", heading,
                  text);
    text += strlen(heading);
    g_autofree char *line = g_strndup(text, strcspn(text, "\r\n"));
    return g_strsplit(g_strstrip(line), " ", -1);
}

char *named_rules(const char *text)
{
    g_auto(GStrv) words = heading_words(text);
    GString *ids = g_string_new(NULL);
    for (char **word = words; *word; word++) {
        if (!g_str_equal(*word, "all"))
            g_string_append_printf(ids, "%s,", *word);
    }
    return g_string_free(ids, FALSE);
}

json_t *check_files(const GPtrArray *paths, const char *enabled_rules, int *status)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, COROLINT_PROGRAM, "--no-cache", "--format", "json", "--enable",
                            enabled_rules, NULL);
    FOR_EACH(const char *, path, paths)
        g_strv_builder_add(builder, path);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_auto(Outcome) run = run_program((const char *const *)argv);
    json_t *report = json_loads(run.out, 0, NULL);
    ck_assert_msg(report, "exit %d and no report: %.3000s", run.status, run.err);
    *status = run.status;
    return report;
}

static void claim(GPtrArray *claims, guint line, const char *what, const char *detail)
{
    g_ptr_array_add(claims, g_strdup_printf("%u: %s%s", line, what, detail));
}

static void claim_each_mark(GPtrArray *claims, guint line, const char *text, const char *mark,
                            const char *what)
{
    for (const char *at = strstr(text, mark); at; at = strstr(at, mark)) {
        at += strlen(mark);
        g_autofree char *detail = g_strndup(at, strcspn(at, " \r"));
        claim(claims, line, what, detail);
    }
}

static void read_marks(const struct comparison *comparison)
{
    for (guint line = 1; comparison->lines[line - 1]; line++) {
        const char *text = comparison->lines[line - 1];
        claim_each_mark(comparison->marked, line, text, "// expect: ", "");
        claim_each_mark(comparison->marked, line, text, "// points: ", "coroutine with points: ");
        claim_each_mark(comparison->marked, line, text, "// expect-incomplete", "incomplete");
    }
}

static const char *text_field(const json_t *entry, const char *name)
{
    return json_string_value(json_object_get(entry, name));
}

static bool is_judged(const struct comparison *comparison, const char *id)
{
    const char *const *rules = (const char *const *)comparison->rules;
    return g_strv_contains(rules, id) || (g_strv_contains(rules, "all") && !rule_find(id)->off_by_default);
}

static void read_finding(const struct comparison *comparison, const json_t *entry, guint line)
{
    if (is_judged(comparison, text_field(entry, "rule")))
        claim(comparison->reported, line, text_field(entry, "rule"), "");
}

static void read_coroutine(const struct comparison *comparison, const json_t *entry, guint line)
{
    const char *text = comparison->lines[line - 1];
    g_autofree char *points =
        g_strdup_printf("%d", (int)json_integer_value(json_object_get(entry, "points")));
    if (strstr(text, "// points: ") || strstr(text, "// not a coroutine"))
        claim(comparison->reported, line, "coroutine with points: ", points);
}

/* One line may be unread for several reasons. */
static void read_incomplete(const struct comparison *comparison, const json_t *entry G_GNUC_UNUSED,
                            guint line)
{
    g_autofree char *known = g_strdup_printf("%u: incomplete", line);
    if (!g_ptr_array_find_with_equal_func(comparison->reported, known, g_str_equal, NULL))
        g_ptr_array_add(comparison->reported, g_steal_pointer(&known));
}

typedef void entry_reader(const struct comparison *comparison, const json_t *entry, guint line);

/* Gives the count of entries that are about the file. */
static guint read_entries(const struct comparison *comparison, const json_t *entries,
                          entry_reader *read_entry)
{
    g_autofree char *wanted = real_path(comparison->path);
    guint count = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_autofree char *file = real_path(text_field(entry, "file"));
        if (g_str_equal(file, wanted)) {
            read_entry(comparison, entry, (guint)json_integer_value(json_object_get(entry, "line")));
            count++;
        }
    }
    return count;
}

static void list_differences(const struct comparison *comparison, GString *out)
{
    FOR_EACH(const char *, marked, comparison->marked) {
        guint index = 0;
        if (g_ptr_array_find_with_equal_func(comparison->reported, marked, g_str_equal, &index))
            g_ptr_array_remove_index(comparison->reported, index);
        else
            g_string_append_printf(out, "%s:%s is marked but not reported\n", comparison->path, marked);
    }
    FOR_EACH(const char *, reported, comparison->reported)
        g_string_append_printf(out, "%s:%s is reported but not marked\n", comparison->path, reported);
}

char *disagreements(const json_t *report, const char *path, const char *text)
{
    g_auto(GStrv) rules = heading_words(text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GPtrArray) marked = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) reported = g_ptr_array_new_with_free_func(g_free);
    const struct comparison comparison = {path, rules, lines, marked, reported};
    read_marks(&comparison);
    read_entries(&comparison, json_object_get(report, "findings"), read_finding);
    guint unread = read_entries(&comparison, json_object_get(report, "incomplete"), read_incomplete);
    guint coroutines = read_entries(&comparison, json_object_get(report, "coroutines"), read_coroutine);

    GString *out = g_string_new(NULL);
    list_differences(&comparison, out);
    if (coroutines + unread == 0 && !strstr(text, "// not a coroutine"))
        g_string_append_printf(out, "%s: no coroutine is recognised\n", path);
    return g_string_free(out, FALSE);
}
