/* Applying fixes, with a stand-in checker whose findings are words in the text. */
#include "base/arena.h"
#include "base/each.h"
#include "driver/apply.h"
#include "driver/diff.h"
#include "driver/write.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <glib/gstdio.h>

struct word_rule {
    const char *word;
    const char *fix, *second_fix; /* what replaces it */
    bool is_unsafe, is_compiler_error, adds_field;
};

static const struct word_rule word_rules[] = {
    {.word = "BAD", .fix = "good"},
    {.word = "TWICE", .fix = "AGAIN", .is_compiler_error = true},
    {.word = "AGAIN", .fix = "done"},
    {.word = "RISKY", .fix = "tamed", .is_unsafe = true},
    {.word = "HARMFUL", .fix = "HOPELESS"},
    {.word = "HOPELESS"},
    {.word = "BREAKING", .fix = "UNREADABLE"},
    {.word = "STUBBORN", .fix = "STUBBORN!"},
    {.word = "CHOICE", .fix = "UNREADABLE", .second_fix = "fallback"},
    {.word = "LOCAL", .fix = "member", .adds_field = true},
};

static void add_edit(struct fix *fix, const char *file, uint32_t begin, uint32_t end, const char *text)
{
    struct edit edit = {file, begin, end, text};
    g_array_append_val(fix->edits, edit);
}

static void report_word(struct report *report, const struct word_rule *rule, struct span span)
{
    struct finding *finding = report_add_finding(report, rule->word, report_locate(report, span));
    finding->explained_error = rule->is_compiler_error ? "an error" : NULL;
    const char *const texts[] = {rule->fix, rule->second_fix, NULL};
    for (const char *const *text = texts; *text; text++) {
        struct fix *fix = report_add_fix(report, finding, *text, rule->is_unsafe);
        add_edit(fix, finding->location.file, span.begin, span.end, *text);
        if (rule->adds_field)
            add_edit(fix, arena_own(report->arena, real_path("state.h"), g_free), 0, 0, "field;");
    }
}

static struct report *check_words(GHashTable *overlays, void *data G_GNUC_UNUSED)
{
    struct report *report = report_new();
    g_autoptr(Source) source = source_read("a.c", overlays, NULL);
    for (const struct word_rule *rule = word_rules; rule < word_rules + G_N_ELEMENTS(word_rules); rule++) {
        for (const char *at = source->text; (at = strstr(at, rule->word)); at++) {
            uint32_t begin = (uint32_t)(at - source->text);
            report_word(report, rule, (struct span){source, begin, begin + (uint32_t)strlen(rule->word)});
        }
    }
    if (strstr(source->text, "UNREADABLE"))
        report_add_incomplete(report, source->path, 1, "unreadable", false);
    return report;
}

static struct fix_outcome *fix_words(bool allow_unsafe)
{
    return fix_all(&(struct fix_request){.check = check_words, .allow_unsafe = allow_unsafe});
}

static void assert_file_holds(const char *path, const char *expected)
{
    g_autofree char *text = scratch_read(path);
    ck_assert_str_eq(text, expected);
}

static const struct {
    const char *before, *after;
    guint fixed;
    const char *refusal;
    bool allow_unsafe;
} examples[] = {
    {"clean", "clean", 0, NULL, false},
    {"BAD, BAD\r\n\tBADBAD", "good, good\r\n\tgoodgood", 4, NULL, false},
    {"RISKY BAD", "RISKY good", 1, NULL, false},
    {"RISKY BAD", "tamed good", 2, NULL, true},
    {"TWICE", "done", 2, NULL, false},
    {"BAD HARMFUL BAD", "good HARMFUL good", 2, "another finding", false},
    {"BAD BREAKING", "good BREAKING", 1, "could not be read", false},
    {"STUBBORN BAD", "STUBBORN good", 1, "would remain", false},
    {"CHOICE BAD", "fallback good", 2, NULL, false},
    {"UNREADABLE BAD", "UNREADABLE good", 1, NULL, false},
    {"LOCAL BAD", "LOCAL good", 1, "does not fit", false}, /* state.h is missing */
};

START_TEST(only_confirmed_fixes_are_kept_and_a_second_run_changes_nothing)
{
    scratch_write("a.c", examples[_i].before);
    g_autoptr(FixOutcome) outcome = fix_words(examples[_i].allow_unsafe);
    assert_file_holds("a.c", examples[_i].before);
    ck_assert(write_changes(outcome->changes, NULL));
    assert_file_holds("a.c", examples[_i].after);
    ck_assert_uint_eq(outcome->fixed, examples[_i].fixed);
    ck_assert_uint_eq(outcome->refusals->len, examples[_i].refusal != NULL);
    if (examples[_i].refusal)
        ASSERT_CONTAINS(g_array_index(outcome->refusals, struct refusal, 0).reason, examples[_i].refusal);
    g_autoptr(FixOutcome) second = fix_words(examples[_i].allow_unsafe);
    ck_assert_uint_eq(second->changes->len, 0);
}
END_TEST

START_TEST(fixes_that_share_one_edit_are_made_in_turn)
{
    scratch_write("a.c", "LOCAL LOCAL");
    scratch_write("state.h", "");
    g_autoptr(FixOutcome) outcome = fix_words(false);
    ck_assert(write_changes(outcome->changes, NULL));
    assert_file_holds("a.c", "member member");
    assert_file_holds("state.h", "field;field;");
}
END_TEST

static struct report *check_twins(GHashTable *overlays, void *data)
{
    ++*(int *)data;
    struct report *report = report_new();
    g_autoptr(Source) source = source_read("a.c", overlays, NULL);
    for (int i = 0; i < 2 && source->text[0] != '{'; i++) {
        struct location start = report_locate(report, (struct span){source, 0, 0});
        struct fix *fix = report_add_fix(report, report_add_finding(report, "twin", start), "Brace", false);
        add_edit(fix, start.file, source->length, source->length, "}");
        add_edit(fix, start.file, 0, 0, "{");
    }
    return report;
}

START_TEST(a_fix_that_two_findings_share_is_made_once)
{
    scratch_write("a.c", "body");
    int checks = 0;
    g_autoptr(FixOutcome) outcome = fix_all(&(struct fix_request){.check = check_twins, .data = &checks});
    ck_assert_str_eq(((const struct change *)outcome->changes->pdata[0])->after->str, "{body}");
    ck_assert_uint_eq(outcome->fixed, 2);
    ck_assert_int_eq(checks, 2);
}
END_TEST

START_TEST(mode_and_links_are_kept)
{
    enum { MODE = 0766 };
    scratch_write("real/target.c", "BAD");
    ck_assert_int_eq(g_chmod("real/target.c", MODE), 0);
    ck_assert_int_eq(symlink("real/target.c", "a.c"), 0);
    g_autoptr(FixOutcome) outcome = fix_words(false);
    ck_assert(write_changes(outcome->changes, NULL));
    ck_assert(g_file_test("a.c", G_FILE_TEST_IS_SYMLINK));
    assert_file_holds("real/target.c", "good");
    GStatBuf status;
    ck_assert_int_eq(g_stat("a.c", &status), 0);
    ck_assert_uint_eq(status.st_mode & ALLPERMS, MODE);
}
END_TEST

START_TEST(a_file_saved_meanwhile_stops_every_write)
{
    scratch_write("a.c", "LOCAL");
    scratch_write("state.h", "");
    g_autoptr(FixOutcome) outcome = fix_words(false);
    scratch_write("state.h", "the user's work");
    g_autoptr(GError) error = NULL;
    ck_assert(!write_changes(outcome->changes, &error));
    ASSERT_CONTAINS(error->message, "state.h changed while");
    assert_file_holds("a.c", "LOCAL");
    assert_file_holds("state.h", "the user's work");
    g_auto(Outcome) listing = RUN("ls", "-A");
    ck_assert_str_eq(listing.out, "a.c\nstate.h\n");
}
END_TEST

static char *random_text(GRand *random, int most_pieces)
{
    static const char *const pieces[] = {"a", "b;", "\n", "\n", "\r\n", "\t", "\xE9", "-- x\n", "\\"};
    GString *text = g_string_new(NULL);
    for (int count = g_rand_int_range(random, 0, most_pieces); count > 0; count--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

static struct change *random_change(GRand *random, const char *path)
{
    enum { FILE_PIECES = 150, EDIT_PIECES = 4, EDITS = 4, LONGEST_CUT = 8 };
    g_autofree char *text = random_text(random, g_rand_boolean(random) ? FILE_PIECES : EDIT_PIECES);
    scratch_write(path, text);
    struct change *change = change_new(source_read(path, NULL, NULL));
    for (int i = 0; i < EDITS || g_str_equal(text, change->after->str); i++) {
        g_autofree char *replacement = random_text(random, EDIT_PIECES);
        uint32_t begin = (uint32_t)g_rand_int_range(random, 0, (int)change->after->len + 1);
        uint32_t end = begin + (uint32_t)g_rand_int_range(random, 0, LONGEST_CUT);
        change_apply(change, &(struct edit){path, begin, MIN(end, change->origins->len), replacement}, 1);
    }
    return change;
}

START_TEST(git_and_patch_accept_the_diff)
{
    enum { FILES = 300 };
    static const char *const names[] = {"plain", "with space", "caf\xC3\xA9", "quote\"\ttab", "sub/folder"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
    for (guint i = 0; i < FILES; i++) {
        g_autofree char *path = g_strdup_printf("%s%u.c", names[i % G_N_ELEMENTS(names)], i);
        g_ptr_array_add(changes, random_change(random, path));
    }
    g_autofree char *below = real_path("sub");
    g_autofree char *here = real_path(".");
    g_autofree char *base = diff_base_folder(changes, below);
    ck_assert_str_eq(base, here);
    g_autoptr(GString) diff = g_string_new(NULL);
    diff_write(diff, changes, base);
    scratch_write("fix.diff", diff->str);
    g_auto(Outcome) applied = _i == 0 ? RUN("git", "apply", "--whitespace=nowarn", "fix.diff")
                                      : RUN("patch", "-p1", "--binary", "--fuzz=0", "-s", "-i", "fix.diff");
    ck_assert_msg(applied.status == 0, "%.1000s%.1000s", applied.out, applied.err);
    FOR_EACH(const struct change *, change, changes)
        assert_file_holds(change->before->path, change->after->str);
}
END_TEST

START_TEST(the_diff_shows_only_lines_that_differ)
{
    scratch_write("a.c", "1\n2\n3\n4\nstruct s {\n5\n6\n7\n8\n");
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
    g_ptr_array_add(changes, change_new(source_read("a.c", NULL, NULL)));
    uint32_t brace_end = (uint32_t)strlen("1\n2\n3\n4\nstruct s {");
    change_apply(changes->pdata[0], &(struct edit){"a.c", brace_end, brace_end, "\nint n;"}, 1);
    g_autofree char *here = real_path(".");
    g_autoptr(GString) diff = g_string_new(NULL);
    diff_write(diff, changes, here);
    ck_assert_str_eq(diff->str,
                     "--- a/a.c\n+++ b/a.c\n@@ -3,6 +3,7 @@\n 3\n 4\n struct s {\n+int n;\n 5\n 6\n 7\n");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("apply");
    TCase *cases = tcase_create("apply");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_loop_test(cases, only_confirmed_fixes_are_kept_and_a_second_run_changes_nothing, 0,
                        G_N_ELEMENTS(examples));
    tcase_add_test(cases, fixes_that_share_one_edit_are_made_in_turn);
    tcase_add_test(cases, a_fix_that_two_findings_share_is_made_once);
    tcase_add_test(cases, mode_and_links_are_kept);
    tcase_add_test(cases, a_file_saved_meanwhile_stops_every_write);
    tcase_add_loop_test(cases, git_and_patch_accept_the_diff, 0, 2);
    tcase_add_test(cases, the_diff_shows_only_lines_that_differ);
    suite_add_tcase(suite, cases);
    return suite;
}
