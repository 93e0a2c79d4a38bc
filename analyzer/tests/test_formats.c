/* Each format, on reports built by hand. */
#include "base/arena.h"
#include "driver/merge.h"
#include "output/format.h"
#include "support/faults.h"
#include "support/suite.h"

#define ODD "-a b,c%0A\"d'e:\n\u00e9\u65e5{0}"

static const char *path_of(struct report *report, const char *name)
{
    g_autofree char *path = real_path(name);
    return arena_string(report->arena, path);
}

static struct location at(struct report *report, const char *name, uint32_t line, uint32_t begin,
                          uint32_t end)
{
    return (struct location){path_of(report, name), {line, begin}, {line, end}};
}

static struct finding *add(struct report *report, struct location location, const char *message)
{
    struct finding *finding = report_add_finding(report, "unused-suppression", location);
    finding->severity = SEVERITY_ERROR;
    finding->message = message;
    return finding;
}

static void add_note(struct finding *finding, struct location location, const char *message)
{
    struct note note = {location, message};
    g_array_append_val(finding->notes, note);
}

static char *render(const char *format, const struct report *report, bool colour)
{
    g_autofree char *here = real_path(".");
    g_autoptr(Texts) texts = texts_new(NULL);
    struct output output = {g_string_new(NULL), here, texts, colour, false};
    format_find(format, NULL)->write(&output, report);
    return g_string_free(output.text, FALSE);
}

static json_t *render_json(const char *format, const struct report *report)
{
    g_autofree char *text = render(format, report, false);
    return parse_json(text);
}

/* Follows keys and indexes, separated by dots. */
static const json_t *dig(const json_t *value, const char *route)
{
    g_auto(GStrv) steps = g_strsplit(route, ".", -1);
    for (char **step = steps; *step; step++)
        value = json_is_array(value) ? json_array_get(value, g_ascii_strtoull(*step, NULL, 10))
                                     : json_object_get(value, *step);
    ck_assert_msg(value, "nothing at %s", route);
    return value;
}

#define ASSERT_TEXT(value, route, text) ck_assert_str_eq(json_string_value(dig(value, route)), text)
#define ASSERT_NUMBER(value, route, number) ck_assert_int_eq(json_integer_value(dig(value, route)), number)

static struct report *odd_report(void)
{
    scratch_write(ODD ".c", "int x;\n");
    struct report *report = report_new();
    struct finding *finding = add(report, at(report, ODD ".c", 1, 5, 6), ODD);
    add_note(finding, finding->location, ODD);
    return report;
}

START_TEST(text_marks_the_finding_and_its_notes)
{
    scratch_write("a.c", "\xEF\xBB\xBF\tint \u65e5, x;\r\nb\r\nwait(x);\r\n4\n5\n6\n7\n8\n9\nuse(x);");
    scratch_write("b.h", "int y;\n");
    g_autoptr(Report) report = report_new();
    struct finding *finding = add(report, at(report, "a.c", 1, 9, 10), "'x' is lost");
    finding->label = "declared";
    finding->help = "keep it";
    add_note(finding, at(report, "b.h", 1, 5, 6), "elsewhere");
    add_note(finding, at(report, "a.c", 10, 5, 6), "read");
    add_note(finding, at(report, "a.c", 3, 1, 8), "suspends");
    add_note(finding, at(report, "a.c", 3, 6, 7), "given");
    add_note(finding, at(report, "gone.h", 2, 1, 2), "unseen");
    g_autofree char *text = render("text", report, false);
    ck_assert_str_eq(text, "error[unused-suppression]: 'x' is lost\n"
                           "  --> a.c:1:9\n"
                           "   |\n"
                           " 1 |     int \u65e5, x;\n"
                           "   |             ^ declared\n"
                           " 2 | b\n"
                           " 3 | wait(x);\n"
                           "   | ------- suspends\n"
                           "   |      - given\n"
                           "...\n"
                           "10 | use(x);\n"
                           "   |     - read\n"
                           "   |\n"
                           "  ::: b.h:1:5\n"
                           "   |\n"
                           " 1 | int y;\n"
                           "   |     - elsewhere\n"
                           "   |\n"
                           "  ::: gone.h:2:1\n"
                           "   = note: line 2: unseen\n"
                           "   = help: keep it\n\n");
    g_autofree char *coloured = render("text", report, true);
    ASSERT_CONTAINS(coloured, "\033[1;31m^ declared\033[0m");
}
END_TEST

START_TEST(text_cuts_a_long_line_around_its_mark)
{
    g_autofree char *filler = g_strnfill(5000, 'a');
    g_autofree char *line = g_strconcat(filler, "X", filler, NULL);
    scratch_write("a.c", line);
    g_autoptr(Report) report = report_new();
    add(report, at(report, "a.c", 1, 5001, 5002), "m");
    g_autofree char *text = render("text", report, false);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    ck_assert_uint_lt(strlen(text), 400);
    ck_assert_int_eq(strchr(lines[3], 'X') - lines[3], strchr(lines[4], '^') - lines[4]);
}
END_TEST

static const char *const all_formats[] = {"text", "gcc", "json", "sarif", "github", "gitlab"};

START_TEST(no_format_passes_on_control_bytes_or_broken_utf8)
{
    const char *format = all_formats[_i];
    static const char hostile[] = "\033[2J\xC2\x9B\x7F\xE9\a";
    scratch_write(hostile, hostile);
    g_autoptr(Report) report = report_new();
    struct finding *finding = add(report, at(report, hostile, 1, 1, 9), hostile);
    finding->label = finding->help = finding->function = hostile;
    add_note(finding, finding->location, hostile);
    report_add_incomplete(report, finding->location.file, 1, hostile, true);
    g_autofree char *text = render(format, report, false);
    ck_assert(g_utf8_validate(text, -1, NULL));
    ASSERT_CONTAINS(text, "[2J");
    for (const char *character = text; *character; character = g_utf8_next_char(character))
        ck_assert(*character == '\n' || !g_unichar_iscntrl(g_utf8_get_char(character)));
}
END_TEST

START_TEST(gcc_keeps_odd_text_on_one_line)
{
    g_autoptr(Report) report = odd_report();
    g_autofree char *text = render("gcc", report, false);
#define SHOWN "-a b,c%0A\"d'e:\\n\u00e9\u65e5{0}"
    ck_assert_str_eq(text, SHOWN ".c:1:5: error: " SHOWN " [unused-suppression]\n" SHOWN
                                 ".c:1:5: note: " SHOWN "\n");
}
END_TEST

START_TEST(json_formats_keep_odd_text)
{
    g_autoptr(Report) report = odd_report();
    json_auto_t *json = render_json("json", report);
    ASSERT_TEXT(json, "findings.0.file", ODD ".c");
    ASSERT_TEXT(json, "findings.0.notes.0.message", ODD);
    json_auto_t *gitlab = render_json("gitlab", report);
    ASSERT_TEXT(gitlab, "0.location.path", ODD ".c");
    ASSERT_TEXT(gitlab, "0.description", ODD);
    ASSERT_TEXT(gitlab, "0.severity", "major");
    json_auto_t *sarif = render_json("sarif", report);
    ASSERT_TEXT(sarif, "runs.0.results.0.locations.0.physicalLocation.artifactLocation.uri",
                "-a%20b%2Cc%250A%22d%27e%3A%0A%C3%A9%E6%97%A5%7B0%7D.c");
    ASSERT_TEXT(sarif, "runs.0.results.0.message.text", "-a b,c%0A\"d'e:\n\u00e9\u65e5{{0}}");
    ASSERT_NUMBER(sarif,
                  "runs.0.results.0.codeFlows.0.threadFlows.0.locations.1.location.physicalLocation."
                  "region.endColumn",
                  6);
}
END_TEST

START_TEST(github_escapes_properties_and_messages)
{
    g_autoptr(Report) report = report_new();
    add(report, at(report, ODD ".c", 1, 5, 6), ODD);
    struct finding *tall = add(report, at(report, "b.c", 2, 5, 6), "tall");
    tall->location.end.line = 4;
    tall->severity = SEVERITY_NOTE;
    report_add_incomplete(report, path_of(report, "c.c"), 7, "unread", true);
    report_add_incomplete(report, path_of(report, "d.c"), 7, "harmless", false);
    g_autofree char *text = render("github", report, false);
    ck_assert_str_eq(text, "::error file=-a b%2Cc%250A\"d'e%3A%0A\u00e9\u65e5{0}.c,line=1,endLine=1,col=5,"
                           "endColumn=6,title=unused-suppression::-a b,c%250A\"d'e:%0A\u00e9\u65e5{0}\n"
                           "::notice file=b.c,line=2,endLine=4,title=unused-suppression::tall\n"
                           "::error file=c.c,line=7,endLine=7,title=incomplete::unread\n");
}
END_TEST

START_TEST(fingerprints_differ_for_repeats_and_survive_moves)
{
    g_autoptr(Report) before = report_new();
    add(before, at(before, "a.c", 1, 1, 2), "m");
    add(before, at(before, "a.c", 2, 1, 2), "m");
    g_autoptr(Report) after = report_new();
    add(after, at(after, "a.c", 30, 5, 6), "reworded");
    json_auto_t *old = render_json("gitlab", before);
    json_auto_t *moved = render_json("gitlab", after);
    const char *first = json_string_value(dig(old, "0.fingerprint"));
    ASSERT_TEXT(moved, "0.fingerprint", first);
    ck_assert_str_ne(json_string_value(dig(old, "1.fingerprint")), first);
    json_auto_t *sarif = render_json("sarif", after);
    ASSERT_TEXT(sarif, "runs.0.results.0.partialFingerprints.corolint/v1", first);
}
END_TEST

START_TEST(fixes_are_given_in_positions_and_bytes)
{
    scratch_write("a.c", "1\r\n\u00e9 x;\n");
    g_autoptr(Report) report = report_new();
    struct finding *finding = add(report, at(report, "a.c", 2, 3, 4), "m");
    struct edit edits[] = {{finding->location.file, 0, 0, "{"}, {finding->location.file, 6, 7, "self->x"}};
    g_array_append_vals(report_add_fix(report, finding, "Move it", true)->edits, edits, 2);
    json_auto_t *json = render_json("json", report);
    ck_assert(json_is_true(dig(json, "findings.0.fixes.0.unsafe")));
    ASSERT_NUMBER(json, "findings.0.fixes.0.edits.1.offset", 6);
    ASSERT_NUMBER(json, "findings.0.fixes.0.edits.1.column", 3);
    json_auto_t *sarif = render_json("sarif", report);
    const json_t *replacements = dig(sarif, "runs.0.results.0.fixes.0.artifactChanges.0.replacements");
    ASSERT_TEXT(replacements, "0.insertedContent.text", "{");
    ASSERT_NUMBER(replacements, "1.deletedRegion.endColumn", 4);
}
END_TEST

START_TEST(sarif_describes_the_rules_and_unread_code)
{
    g_autoptr(Report) report = report_new();
    report_add_incomplete(report, "/outside/a b.h", 3, "unread", true);
    json_auto_t *sarif = render_json("sarif", report);
    ck_assert_uint_eq(json_array_size(dig(sarif, "runs.0.results")), 0);
    ck_assert(json_is_false(dig(sarif, "runs.0.invocations.0.executionSuccessful")));
    ASSERT_TEXT(sarif,
                "runs.0.invocations.0.toolExecutionNotifications.0.locations.0.physicalLocation."
                "artifactLocation.uri",
                "file:///outside/a%20b.h");
    const json_t *rules = dig(sarif, "runs.0.tool.driver.rules");
    ck_assert_uint_gt(json_array_size(rules), 0);
    for (size_t i = 0; i < json_array_size(rules); i++) {
        size_t length = json_string_length(dig(json_array_get(rules, i), "fullDescription.text"));
        ck_assert(length > 0 && length <= 1024);
        ASSERT_CONTAINS(json_string_value(dig(json_array_get(rules, i), "help.markdown")), "## Bad");
    }
}
END_TEST

START_TEST(merging_keeps_each_thing_once_and_sorts)
{
    g_autoptr(Merger) merger = merger_new();
    for (uint32_t round = 0; round < 3; round++) {
        g_autoptr(Report) part = report_new();
        add(part, at(part, "z.h", 10, 1, 2), "shared");
        add(part, at(part, "a.c", 11 - round, 1, 2), arena_printf(part->arena, "own %u", round));
        report_add_coroutine(part, path_of(part, "z.h"), 3, "run", round % 2);
        report_add_incomplete(part, path_of(part, "z.h"), 5, "unread", round == 1);
        merger_add(merger, part);
    }
    g_autoptr(Report) report = merger_finish(merger);
    g_autofree char *text = render("gcc", report, false);
    ck_assert_str_eq(text, "a.c:9:1: error: own 2 [unused-suppression]\n"
                           "a.c:10:1: error: own 1 [unused-suppression]\n"
                           "a.c:11:1: error: own 0 [unused-suppression]\n"
                           "z.h:10:1: error: shared [unused-suppression]\n");
    json_auto_t *json = render_json("json", report);
    ck_assert_uint_eq(report->coroutines->len, 1);
    ck_assert_uint_eq(report->incomplete->len, 1);
    ASSERT_NUMBER(json, "coroutines.0.points", 1);
    ck_assert(json_is_true(dig(json, "incomplete.0.fails")));
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("formats");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, text_marks_the_finding_and_its_notes);
    tcase_add_test(tests, text_cuts_a_long_line_around_its_mark);
    tcase_add_loop_test(tests, no_format_passes_on_control_bytes_or_broken_utf8, 0,
                        G_N_ELEMENTS(all_formats));
    tcase_add_test(tests, gcc_keeps_odd_text_on_one_line);
    tcase_add_test(tests, json_formats_keep_odd_text);
    tcase_add_test(tests, github_escapes_properties_and_messages);
    tcase_add_test(tests, fingerprints_differ_for_repeats_and_survive_moves);
    tcase_add_test(tests, fixes_are_given_in_positions_and_bytes);
    tcase_add_test(tests, sarif_describes_the_rules_and_unread_code);
    tcase_add_test(tests, merging_keeps_each_thing_once_and_sorts);
    Suite *suite = suite_create("formats");
    suite_add_tcase(suite, tests);
    return suite;
}
