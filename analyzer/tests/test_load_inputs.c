/* What a unit depends on, and that nothing the loader remembers changes a result. */
#include "support/loading.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <string.h>

#define LONG_PATH FLAGS("-Ia", "-Ib", "-Ic", "-Id", "-Ie", "-If", "-Ig")

START_TEST(lists_what_was_read_and_what_was_not_there)
{
    scratch_write("compile_flags.txt", "-Ifirst\n-Isecond\n-Ithird\n@more.rsp\n");
    scratch_write("more.rsp", "");
    scratch_write("first/other.h", "");
    scratch_write("second/lib.h", "#if __has_include(<extra.h>)\n#endif\n#include <kit/kit.h>\n");
    scratch_write("second/kit/kit.h", "");
    scratch_write("src/a.c", "#include \"lib.h\"\n");
    for (int load = 0; load < 2; load++) {
        const struct unit *unit = LOAD("src/a.c", NO_FLAGS);
        ck_assert(lists_path(unit->inputs, "src/a.c") && lists_path(unit->inputs, "second/kit/kit.h"));
        ck_assert(lists_path(unit->inputs, "compile_flags.txt") && lists_path(unit->inputs, "more.rsp"));
        ck_assert(lists_path(unit->absent_inputs, "src/lib.h") &&
                  lists_path(unit->absent_inputs, "first/lib.h"));
        ck_assert(lists_path(unit->absent_inputs, "first/kit") &&
                  lists_path(unit->absent_inputs, "second/extra.h"));
        ck_assert(lists_path(unit->absent_inputs, "src/compile_flags.txt"));
        ck_assert(!lists_path(unit->inputs, "first/other.h") &&
                  !lists_path(unit->absent_inputs, "second/lib.h"));
        ck_assert_uint_eq(unit->listed_folders->len, 0);
    }
}

START_TEST(each_folder_before_the_header_is_watched)
{
    scratch_write("c/unused.h", "");
    scratch_write("g/late.h", "");
    scratch_write("a.c", "#include <late.h>\n");
    ck_assert(lists_path(LOAD("a.c", LONG_PATH)->absent_inputs, "c/late.h"));
}

static void set_overlay(GHashTable *overlays, const char *path, const char *text)
{
    g_hash_table_insert(overlays, real_path(path), (void *)text);
}

START_TEST(a_warm_loader_follows_edits)
{
    loading_restart((struct loader_options){.keep_warm = true});
    g_autoptr(GHashTable) overlays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scratch_write("lib/lib.h", "void saved(void) {}\n");
    scratch_write("more/more.h", "void more(void) {}\n");
    scratch_write("a.c", "#include \"lib.h\"\nvoid first(void) {}\n");
    ASSERT_READS("saved first", "a.c", .overlays = overlays);
    set_overlay(overlays, "a.c", "#include \"lib.h\"\nvoid second(void) {}\n");
    ASSERT_READS("saved second", "a.c", .overlays = overlays);
    set_overlay(overlays, "a.c", "#include \"lib.h\"\nvoid third(void) { mistake; }\n");
    ASSERT_CONTAINS(problem_reasons(LOAD("a.c", .overlays = overlays)), "'mistake'");
    set_overlay(overlays, "a.c", "#include \"lib.h\"\nvoid fourth(void) {}\n");
    set_overlay(overlays, "lib/lib.h", "void unsaved(void) {}\n");
    ASSERT_READS("unsaved fourth", "a.c", .overlays = overlays);
    ck_assert(lists_path(LOAD("a.c", .overlays = overlays)->inputs, "lib/lib.h"));
    set_overlay(overlays, "a.c", "#include \"more.h\"\n");
    ASSERT_READS("more", "a.c", .overlays = overlays);
}

START_TEST(a_warm_loader_follows_the_disk)
{
    loading_restart((struct loader_options){.keep_warm = true});
    scratch_write("a.c", "#include \"lib.h\"\nvoid NAME(void) {}\n");
    ASSERT_CONTAINS(problem_reasons(LOAD("a.c", NO_FLAGS)), "'lib.h' was not found");
    scratch_write("lib/lib.h", "void one(void) {}\n");
    ASSERT_READS("one NAME", "a.c", NO_FLAGS);
    ASSERT_READS("one NAME", "a.c", NO_FLAGS);
    scratch_write("lib/lib.h", "void two(void) {}\n");
    ASSERT_READS("two NAME", "a.c", NO_FLAGS);
    scratch_write("compile_flags.txt", "-DNAME=aaa");
    ASSERT_READS("two aaa", "a.c", NO_FLAGS);
    ASSERT_READS("two aaa", "a.c", NO_FLAGS);
    scratch_write("lib.h", "void nearer(void) {}\n");
    ASSERT_READS("nearer aaa", "a.c", NO_FLAGS);
}

START_TEST(a_warm_loader_keeps_only_recent_files)
{
    loading_restart((struct loader_options){.keep_warm = true});
    for (int load = 0; load < 24; load++) {
        g_autofree char *path = g_strdup_printf("%d.c", load % 12);
        g_autofree char *name = g_strdup_printf("f%d", load);
        g_autofree char *text = g_strdup_printf("void %s(void) {}\n", name);
        scratch_write(path, text);
        ASSERT_READS(name, path, NO_FLAGS);
    }
}

Suite *test_suite(void)
{
    TCase *tests = tcase_create("load_inputs");
    tcase_add_checked_fixture(tests, loading_begin, loading_end);
    tcase_set_timeout(tests, 60);
    tcase_add_test(tests, lists_what_was_read_and_what_was_not_there);
    tcase_add_test(tests, each_folder_before_the_header_is_watched);
    tcase_add_test(tests, a_warm_loader_follows_edits);
    tcase_add_test(tests, a_warm_loader_follows_the_disk);
    tcase_add_test(tests, a_warm_loader_keeps_only_recent_files);
    Suite *suite = suite_create("load_inputs");
    suite_add_tcase(suite, tests);
    return suite;
}
