/*
 * A change that keeps the meaning of a program must change no finding. Each is made to the annotated cases,
 * and to random coroutines. COROLINT_SEED in the environment picks other changes and coroutines.
 */
#include "base/each.h"
#include "driver/walk.h"
#include "rules/rule.h"
#include "support/faults.h"
#include "support/random_coroutine.h"
#include "support/rewrites.h"
#include "support/seed.h"
#include "support/suite.h"

enum { COROUTINES_PER_DIALECT = 25, FEWEST_FILES_CHANGED = 5 };
enum subject { ANNOTATED_CASES, RANDOM_PROGRAMS, SUBJECT_COUNT };

static const char *const folders[SUBJECT_COUNT] = {"annotated", "random"};

/* The files of a subject, and what is reported of them before any change. */
static GPtrArray *files[SUBJECT_COUNT];
static char *results[SUBJECT_COUNT];

static GPtrArray *sources_in(const char *folder)
{
    g_autoptr(Report) unread = report_new();
    return find_source_files((const char *const[]){folder, NULL}, NULL, unread);
}

static bool is_case(const char *path)
{
    return g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".cpp") || g_str_has_suffix(path, ".sc");
}

static void list_entries(GString *out, const json_t *report, const char *kind, const char *detail)
{
    const json_t *entries = json_object_get(report, kind);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        g_autofree char *value = json_dumps(json_object_get(entry, detail), JSON_ENCODE_ANY);
        g_string_append_printf(out, "%s:%d: %s %s\n", json_string_value(json_object_get(entry, "file")),
                               (int)json_integer_value(json_object_get(entry, "line")), kind, value);
    }
}

/* The folder is a project of its own, and all of its cases are checked with all rules. */
static char *result_in(const char *folder, const GPtrArray *cases)
{
    g_autoptr(GString) rules = g_string_new(NULL);
    for (const struct rule *const *rule = all_rules; *rule; rule++)
        g_string_append_printf(rules, "%s,", (*rule)->id);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "env", "-C", folder, COROLINT_PROGRAM, "--no-cache", "--format=json",
                            "--enable", rules->str, NULL);
    FOR_EACH(const char *, path, cases) {
        if (is_case(path))
            g_strv_builder_add(builder, path);
    }
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(Outcome) run = run_program((const char *const *)command);
    json_auto_t *report = parse_json(run.out);
    ck_assert_uint_gt(json_array_size(json_object_get(report, "findings")), 0);
    GString *out = g_string_new(NULL);
    list_entries(out, report, "findings", "rule");
    list_entries(out, report, "coroutines", "points");
    list_entries(out, report, "incomplete", "line");
    return g_string_free(out, FALSE);
}

static void set_up(void)
{
    scratch_enter();
    shell("cp -R '" PROJECT_ROOT "/testdata/cases' annotated");
    for (int i = 0; i < DIALECT_COUNT; i++) {
        g_autofree char *path = g_build_filename("random", dialects[i].file_name, NULL);
        g_autofree char *text =
            random_case(&dialects[i], i < C_DIALECT_COUNT ? USUAL_FEATURES : 0, COROUTINES_PER_DIALECT);
        scratch_write(path, text);
    }
    for (int subject = 0; subject < SUBJECT_COUNT; subject++) {
        g_autofree char *folder = real_path(folders[subject]);
        g_autoptr(GPtrArray) paths = sources_in(folder);
        files[subject] = g_ptr_array_new_with_free_func(g_free);
        FOR_EACH(const char *, path, paths)
            g_ptr_array_add(files[subject], g_strdup(path + strlen(folder) + 1));
        results[subject] = result_in(folder, files[subject]);
    }
}

static const struct bracketed *read_words(struct arena *arena, const char *folder, const char *name)
{
    struct source *source = source_read(arena_printf(arena, "%s/%s", folder, name), NULL, NULL);
    return bracketed_new(arena, arena_own(arena, source, (GDestroyNotify)source_free));
}

/* What a header spells is not a case's to change, nor what another file of a SafeC package does. */
static GHashTable *shared_names(struct arena *arena, enum subject subject)
{
    GHashTable *names = arena_table(arena, NULL, NULL);
    g_autoptr(GPtrArray) headers = sources_in(REFERENCE_HEADERS);
    FOR_EACH(const char *, name, files[subject]) {
        if (!is_case(name) || strstr(name, "/src/"))
            g_ptr_array_add(headers, g_build_filename(folders[subject], name, NULL));
    }
    FOR_EACH(const char *, path, headers) {
        for (const struct word *word = read_words(arena, *path == '/' ? "" : ".", path)->words;
             word->span.source; word++)
            g_hash_table_add(names, (void *)word->name);
    }
    return names;
}

/* Gives the count of files that changed. */
static guint rewrite_cases(rewrite *change, enum subject subject, const char *folder)
{
    struct arena *arena = arena_new();
    g_autoptr(GRand) random = seeded_random((int)subject);
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    g_autoptr(GArray) other_edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    struct rewriting rewriting = {
        arena, random, NULL, shared_names(arena, subject), edits, other_edits, NULL, results[subject], 0};
    guint changed = 0;
    FOR_EACH(const char *, name, files[subject]) {
        if (!is_case(name))
            continue;
        rewriting.file = read_words(arena, folder, name);
        rewriting.name = name;
        change(&rewriting);
        const struct source *source = rewriting.file->source;
        changed += edits->len > 0;
        scratch_write(source->path, arena_own(arena, edited_text(source, edits), g_free));
        if (other_edits->len > 0)
            scratch_write(arena_printf(arena, "%s.helpers.c", source->path),
                          arena_own(arena, edited_text(source, other_edits), g_free));
        g_array_set_size(edits, 0);
        g_array_set_size(other_edits, 0);
    }
    arena_free(arena);
    return changed;
}

static void assert_same_result(rewrite *change, enum subject subject, const char *title)
{
    g_autofree char *folder = g_strdup_printf("%s-%s", folders[subject], title);
    g_auto(Outcome) copy = RUN("cp", "-R", folders[subject], folder);
    ck_assert_int_eq(copy.status, 0);
    ck_assert_uint_ge(rewrite_cases(change, subject, folder), FEWEST_FILES_CHANGED);
    g_autofree char *result = result_in(folder, files[subject]);
    scratch_write("before", results[subject]);
    scratch_write("after", result);
    g_auto(Outcome) difference = RUN("diff", "before", "after");
    if (difference.status == 0)
        return;
    g_autofree char *kept = g_dir_make_tmp("corolint-rewritten-XXXXXX", NULL);
    g_auto(Outcome) keeping = RUN("mv", folder, kept);
    ck_abort_msg("seed %u, kept in %s:\n%.3500s", test_seed(), kept, difference.out);
}

START_TEST(names_do_not_matter)
{
    assert_same_result(rename_things, (enum subject)_i, "renamed");
}
END_TEST

START_TEST(comments_do_not_matter)
{
    assert_same_result(edit_comments, (enum subject)_i, "commented");
}
END_TEST

START_TEST(a_helper_hides_nothing)
{
    assert_same_result(extract_helpers, (enum subject)_i, "extracted");
}
END_TEST

START_TEST(another_file_hides_nothing)
{
    assert_same_result(move_helpers, (enum subject)_i, "moved");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("rewrites");
    tcase_add_unchecked_fixture(tests, set_up, scratch_leave);
    tcase_add_loop_test(tests, names_do_not_matter, 0, SUBJECT_COUNT);
    tcase_add_loop_test(tests, comments_do_not_matter, 0, SUBJECT_COUNT);
    tcase_add_loop_test(tests, a_helper_hides_nothing, 0, SUBJECT_COUNT);
    tcase_add_loop_test(tests, another_file_hides_nothing, 0, SUBJECT_COUNT);
    Suite *suite = suite_create("rewrites");
    suite_add_tcase(suite, tests);
    return suite;
}
