/*
 * Compares whole transcripts. Each source file in testdata/golden is checked once for each of its
 * `// run: ARGUMENTS` lines, or once with no options, and FILE.golden holds what must come out.
 * With COROLINT_REFRESH=1 in the environment, the transcripts are written instead.
 */
#include "base/json_values.h"
#include "driver/walk.h"
#include "support/faults.h"
#include "support/suite.h"

#define FOLDER PROJECT_ROOT "/testdata/golden"

static const char run_marker[] = "// run:";

static GPtrArray *inputs;

/* SARIF repeats every rule's page and the version, which would bury what a transcript is for. */
static void append_output(GString *transcript, const char *out)
{
    json_auto_t *document = json_loads(out, 0, NULL);
    json_t *run = json_array_get(json_object_get(document, "runs"), 0);
    if (!run) {
        g_string_append(transcript, out);
        return;
    }
    json_object_del(run, "tool");
    const json_t *results = json_object_get(run, "results");
    for (size_t i = 0; i < json_array_size(results); i++)
        json_object_del(json_array_get(results, i), "ruleIndex");
    append_document(transcript, json_incref(document));
}

static void append_run(GString *transcript, const char *name, const char *arguments)
{
    g_autofree char *command = g_strdup_printf("\"$0\"%s \"$1\"", arguments);
    g_auto(Outcome) run = RUN("sh", "-c", command, COROLINT_PROGRAM, name);
    g_string_append_printf(transcript, "$ corolint%s %s\n", arguments, name);
    append_output(transcript, run.out);
    g_string_append_printf(transcript, "[stderr]\n%s[exit %d]\n", run.err, run.status);
}

static char *transcript_of(const char *name)
{
    g_autofree char *text = scratch_read(name);
    GString *transcript = g_string_new(NULL);
    for (const char *at = strstr(text, run_marker); at; at = strstr(at, run_marker)) {
        at += strlen(run_marker);
        g_autofree char *arguments = g_strndup(at, strcspn(at, "\r\n"));
        append_run(transcript, name, arguments);
    }
    if (transcript->len == 0)
        append_run(transcript, name, "");
    return g_string_free(transcript, FALSE);
}

START_TEST(transcript_is_as_recorded)
{
    const char *input = inputs->pdata[_i];
    g_autofree char *name = g_path_get_basename(input);
    g_autofree char *recorded = g_strconcat(input, ".golden", NULL);
    g_auto(Outcome) copy = RUN("cp", "-R", (FOLDER "/."), ".");
    ck_assert_int_eq(copy.status, 0);
    g_autofree char *transcript = transcript_of(name);
    if (g_getenv("COROLINT_REFRESH"))
        scratch_write(recorded, transcript);
    scratch_write("actual", transcript);
    g_auto(Outcome) difference = RUN("diff", "-uN", recorded, "actual");
    ck_assert_msg(difference.status == 0,
                  "%s differs; if rightly so, run again with COROLINT_REFRESH=1\n%.3000s", name,
                  difference.out);
}
END_TEST

START_TEST(there_are_transcripts)
{
    ck_assert_uint_gt(inputs->len, 0);
}
END_TEST

Suite *test_suite(void)
{
    g_autoptr(Report) unread = report_new();
    inputs = find_source_files((const char *const[]){FOLDER, NULL}, NULL, unread);
    TCase *tests = tcase_create("golden");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, there_are_transcripts);
    tcase_add_loop_test(tests, transcript_is_as_recorded, 0, (int)inputs->len);
    Suite *suite = suite_create("golden");
    suite_add_tcase(suite, tests);
    return suite;
}
