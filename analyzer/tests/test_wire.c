/* Jobs and reports come through packing unchanged. */
#include "base/arena.h"
#include "driver/wire.h"
#include "support/suite.h"

static const char latin1[] = "caf\xE9";

static struct report *sample_report(void)
{
    struct report *report = report_new();
    struct location here = {"/a b/\xFF.c", {1, 2}, {3, 4}};
    struct finding *finding = report_add_finding(report, "some-rule", here);
    finding->severity = SEVERITY_WARNING;
    finding->function = "run";
    finding->subject = "total";
    finding->message = latin1;
    finding->help = "help";
    finding->explained_error = "duplicate case";
    struct note note = {{"/b.h", {5, 6}, {7, 8}}, "note"};
    g_array_append_val(finding->notes, note);
    struct edit edit = {"/b.h", 9, 10, ""};
    g_array_append_val(report_add_fix(report, finding, "Remove it", true)->edits, edit);
    report_add_fix(report, finding, "Do nothing", false);
    report_add_finding(report, "other-rule", here)->label = "label";
    struct suspension_entry suspension = {here, arena_list(report->arena)};
    struct coroutine_entry *coroutine = report_add_coroutine(report, "/c.c", 11, "task", 2);
    g_array_append_val(coroutine->suspensions, suspension);
    suspension.live_names = arena_list(report->arena);
    g_ptr_array_add(suspension.live_names, "count");
    g_array_append_val(coroutine->suspensions, suspension);
    report_add_incomplete(report, "/d.c", 12, "reason", true);
    return report;
}

START_TEST(a_report_survives)
{
    g_autoptr(Report) original = sample_report();
    g_autoptr(GVariant) packed = g_variant_ref_sink(wire_pack_report(original));
    ck_assert_str_eq(g_variant_get_type_string(packed), WIRE_REPORT_TYPE);
    g_autoptr(Report) copy = wire_unpack_report(packed);
    g_autoptr(GVariant) again = g_variant_ref_sink(wire_pack_report(copy));
    ck_assert(g_variant_equal(packed, again));

    const struct finding *finding = copy->findings->pdata[0];
    ck_assert_str_eq(finding->message, latin1);
    ck_assert_ptr_null(finding->label);
    ck_assert_str_eq(finding->explained_error, "duplicate case");
    ck_assert_uint_eq(g_array_index(finding->notes, struct note, 0).location.end.column, 8);
    const struct fix *fix = finding->fixes->pdata[0];
    ck_assert(fix->is_unsafe);
    ck_assert_uint_eq(g_array_index(fix->edits, struct edit, 0).end, 10);
    const struct coroutine_entry *coroutine = copy->coroutines->pdata[0];
    ck_assert_str_eq(g_array_index(coroutine->suspensions, struct suspension_entry, 1).live_names->pdata[0],
                     "count");
    ck_assert(((const struct incomplete *)copy->incomplete->pdata[0])->in_coroutine);
}
END_TEST

START_TEST(a_job_survives)
{
    g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(overlays, "/a.c", (char *)latin1);
    const struct job original = {
        .load = {.path = "a.c",
                 .flags = (const char *[]){"-DX", "", NULL},
                 .overlays = overlays,
                 .strict = true},
        .analysis = {.models = (const char *[]){"Ticks: stream", NULL},
                     .optional_rules = (const char *[]){"shared-static", NULL},
                     .with_suspensions = true},
    };
    g_autoptr(GVariant) packed = g_variant_ref_sink(wire_pack_job(&original));
    ck_assert_str_eq(g_variant_get_type_string(packed), WIRE_JOB_TYPE);
    struct arena *arena = arena_new();
    struct job copy = wire_unpack_job(packed, arena);
    ck_assert_str_eq(copy.load.path, "a.c");
    ck_assert(g_strv_equal(copy.load.flags, original.load.flags));
    ck_assert_str_eq(g_hash_table_lookup(copy.load.overlays, "/a.c"), latin1);
    ck_assert_str_eq(copy.analysis.models[0], "Ticks: stream");
    ck_assert_ptr_null(copy.analysis.models[1]);
    ck_assert_str_eq(copy.analysis.optional_rules[0], "shared-static");
    ck_assert(copy.load.strict && copy.analysis.with_suspensions && !copy.analysis.with_fixes);
    arena_free(arena);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("wire");
    TCase *cases = tcase_create("round trip");
    tcase_add_test(cases, a_report_survives);
    tcase_add_test(cases, a_job_survives);
    suite_add_tcase(suite, cases);
    return suite;
}
