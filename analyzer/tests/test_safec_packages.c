/* SafeC across files: manifests, includes, the joining of a struct's parts, and telling languages apart. */
#include "support/safec_text.h"
#include "support/scratch.h"
#include "support/suite.h"

#include "base/each.h"

#include <unistd.h>

#define COMPAT "[build]\ncompat_preprocessor = true\n"
#define JOB "struct Job { int st; struct Sleep nap; struct Poll<int> poll(&Context cx); void drop(); };\n"
#define POLL \
    "struct Poll<int> Job::poll(&Context cx) {\n" \
    "    ASYNC_BEGIN(self.st, 1); AWAIT(1, self.nap); ASYNC_RETURN(settle()); ASYNC_END;\n}\n"

static bool lists(const GPtrArray *paths, const char *path)
{
    g_autofree char *real = real_path(path);
    return g_ptr_array_find_with_equal_func((GPtrArray *)paths, real, g_str_equal, NULL);
}

static bool defines(const struct unit *unit, const char *title)
{
    FOR_EACH(const struct function *, function, unit->functions) {
        if (g_str_equal(function->title, title))
            return true;
    }
    return false;
}

static void write_package(void)
{
    scratch_write("Package.toml", COMPAT);
    scratch_write("include/job.h",
                  "#pragma once\n#include <std/async/async.h>\n#include <stdio.h>\n#include \"io.h\"\n" JOB
                  "#define FINISH(job) job.st = ASYNC_DONE\ninline int in_header() { return 0; }\n");
    scratch_write("src/poll.sc", "#include <job.h>\n" POLL);
}

START_TEST(a_struct_is_joined_across_its_package)
{
    write_package();
    scratch_write("src/drop.sc", "#include \"job.h\"\nvoid Job::drop() { FINISH(self); }\n");
    scratch_write("src/deep/wait.sc", "int settle() { return pause_a_bit(); }\n");
    scratch_write("src/deep/pause.sc", "#if 1\n  int pause_a_bit() { return 0; }\n#endif\n");
    scratch_write("src/make.sc", "void make(&App app) { app.job.nap = Sleep::new(1); }\n");
    scratch_write("src/apart.sc", "void unrelated() {}\n");
    g_autoptr(Unit) unit = read_safec_file("src/poll.sc");
    assert_no_problem(unit);
    ck_assert(unit->has_whole_package && !unit->manifest_without_compat.source);
    struct function *drop = function_titled(unit, "Job::drop");
    ck_assert(!drop->is_checked && !drop->body && function_titled(unit, "in_header")->is_checked);
    ck_assert_str_eq(statements_text(unit, function_body(drop)), "(assign (member st (* self)) -1)");
    struct function *settle = first_node(function_titled(unit, "Job::poll"), NODE_CALL)->function;
    ck_assert_ptr_eq(first_node(settle, NODE_CALL)->function, function_titled(unit, "pause_a_bit"));
    ck_assert(defines(unit, "make") && !defines(unit, "unrelated"));
    ck_assert(lists(unit->inputs, "Package.toml") && lists(unit->inputs, "include/job.h") &&
              lists(unit->inputs, "src/apart.sc"));
    ck_assert(lists(unit->listed_folders, "src/deep") && lists(unit->absent_inputs, "src/Package.toml"));
}
END_TEST

START_TEST(other_programs_and_packages_are_kept_apart)
{
    write_package();
    scratch_write("tests/own.sc",
                  "struct Job { int st; };\nvoid Job::drop() {}\nstatic int settle() { return nap; }\n");
    scratch_write("deps/lib/src/lib.sc", "int settle() { return 1; }\n");
    scratch_write("tools/Package.toml", "");
    scratch_write("tools/src/main.sc", "int settle() { return 2; }\n");
    ck_assert_int_eq(symlink("..", "src/loop"), 0);
    g_autoptr(Unit) unit = read_safec_file("src/poll.sc");
    ck_assert_ptr_null(first_node(function_titled(unit, "Job::poll"), NODE_CALL)->function);
    ck_assert_str_ne(function_titled(unit, "Job::drop")->owner, "Job");
}
END_TEST

START_TEST(a_plain_file_does_not_read_its_package)
{
    write_package();
    scratch_write("src/plain.sc", "int one() { return 1; }\n");
    g_autoptr(Unit) unit = read_safec_file("src/plain.sc");
    ck_assert(!unit->has_whole_package && unit->listed_folders->len == 0);
}
END_TEST

START_TEST(an_error_elsewhere_counts_only_if_the_coroutine_needs_that_code)
{
    write_package();
    scratch_write("src/rest.sc", "#include <job.h>\nint = 1;\nint settle() { ) }\nvoid Job::drop() { ) }\n");
    g_autoptr(Unit) unit = read_safec_file("src/poll.sc");
    function_body(function_titled(unit, "settle"));
    assert_no_problem(unit);
    ck_assert(!unit->has_whole_package);
    function_body(function_titled(unit, "Job::drop"));
    ck_assert(unit->problems->len == 1 && ((const struct problem *)unit->problems->pdata[0])->in_coroutine);
}
END_TEST

START_TEST(without_a_manifest_a_header_joins_its_namesake)
{
    scratch_write("job.h", JOB POLL);
    scratch_write("job.sc", "#include \"job.h\"\nvoid Job::drop() {}\n");
    g_autoptr(Unit) unit = read_safec_file("job.h");
    ck_assert(!function_titled(unit, "Job::drop")->is_checked && !unit->has_whole_package);
    ck_assert_uint_eq(unit->functions->len, 2);
}
END_TEST

START_TEST(headers_are_found_by_flags_and_in_dependencies)
{
    scratch_write(
        "app/Package.toml",
        "[[dependencies]]\nname = \"near\"\npath = \"../near\"\n[[dependencies]]\nname = \"far\"\n");
    scratch_write("near/include/near.h", "void near() {}\n");
    scratch_write("app/deps/far/src/far.h", "void far() {}\n");
    scratch_write("extra/own.h", "void own() {}\n");
    scratch_write("app/src/main.sc",
                  "#define OWN \"own.h\"\n#include OWN\n#include <near.h>\n#include <far.h>\n");
    g_autofree char *extra = real_path("extra");
    g_autoptr(Unit) unit = safec_read_unit(
        &(struct safec_request){.path = "app/src/main.sc", .flags = (const char *[]){"-I", extra, NULL}});
    assert_no_problem(unit);
    ck_assert(function_titled(unit, "own")->is_checked);
    ck_assert(!function_titled(unit, "near")->is_checked && !function_titled(unit, "far")->is_checked);
    ck_assert(lists(unit->absent_inputs, "app/src/own.h"));
}
END_TEST

START_TEST(default_features_are_defined)
{
    scratch_write(
        "Package.toml",
        "[features]\ndefault = [\n  \"all\", # the usual\n]\nall = [\"web-ui\", \"all\"]\nextra = []\n");
    g_autoptr(Unit) unit =
        read_safec("#if SAFEC_FEATURE_WEB_UI && !SAFEC_FEATURE_EXTRA\nvoid on() {}\n#endif\n", NULL);
    ck_assert(defines(unit, "on"));
}
END_TEST

static const struct {
    const char *manifest, *file;
    const char *blamed; /* the manifest's line; NULL if the macros are allowed */
} manifests[] = {
    {"\xEF\xBB\xBF[ build ] # how\r\n\"compat_preprocessor\"=true # yes\r\n", "src/a.sc", NULL},
    {"build.compat_preprocessor = true", "src/a.sc", NULL},
    {"build = { edition = '2026', compat_preprocessor = true }\n", "src/a.sc", NULL},
    {"[package]\nabout = \"\"\"\n[x]\n\"\"\"\n[build]\nsrcs = [\n[\"a\"]]\ncompat_preprocessor = true\n",
     "src/a.sc", NULL},
    {"# note\n[build]\n\ncompat_preprocessor = false\n", "src/a.sc", "compat_preprocessor = false"},
    {"[package]\n[build]\n# compat_preprocessor = true\n", "src/a.sc", "[build]"},
    {"[package]\ncompat_preprocessor = true\n", "src/tests/a.sc", "[package]"},
    {"[package]\n", "tests/a.sc", NULL},
    {"[package]\n", "std/async/a.sc", NULL},
};

START_TEST(the_manifest_decides_on_compat_mode)
{
    scratch_write("Package.toml", manifests[_i].manifest);
    scratch_write("std/async/coro.h", "");
    scratch_write(manifests[_i].file, JOB POLL);
    g_autoptr(Unit) unit = read_safec_file(manifests[_i].file);
    struct span blamed = unit->manifest_without_compat;
    ck_assert_pstr_eq(blamed.source ? text_at(unit, blamed) : NULL, manifests[_i].blamed);
}
END_TEST

static const struct {
    const char *text;
    bool is_header, is_scala;
} languages[] = {
    {JOB, true, false},
    {"int sum([]int values);", true, false},
    {"struct A { ?int maybe; };", true, false},
    {"\xEF\xBB\xBFgeneric<T> T first(T a);", true, false},
    {"#include <std/async/async.h>\nstruct Job { int st; };", true, false},
    {"#include <std/mem.h>\n", true, false},
    {"#include \"job.h\"\n", true, false},
    {"#include <std/async/coro.h>\nstruct job { int state; };", false, false},
    {"#include <std/list.h>\nint size(struct list *list);", false, false},
    {"#define MASK & low bits\n/* unsafe { */ int f(int a) { return a\n ? one two : a\n & b c; }", false,
     false},
    {"#include <vector>\nstruct Job { void drop(); };", false, false},
    {"template <> struct Hash<int> { void drop(); };", false, false},
    {"import scala.io.Source\nval n = 1;\n", false, true},
    {"println(\"hello\")\n", false, true},
    {"//> using scala 3\n", false, true},
    {"void greet() {\n    println(\"hello\");\n}\n", false, false},
    {"// import the rest\nint main() { val x = 1; }\n", false, false},
};

START_TEST(languages_are_told_apart)
{
    scratch_write("job.h", JOB);
    g_autoptr(Source) source = source_new("file", languages[_i].text, (uint32_t)strlen(languages[_i].text));
    ck_assert_int_eq(safec_is_header(source), languages[_i].is_header);
    ck_assert_int_eq(safec_is_scala_script(source), languages[_i].is_scala);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("safec packages");
    TCase *cases = tcase_create("files");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_test(cases, a_struct_is_joined_across_its_package);
    tcase_add_test(cases, other_programs_and_packages_are_kept_apart);
    tcase_add_test(cases, a_plain_file_does_not_read_its_package);
    tcase_add_test(cases, an_error_elsewhere_counts_only_if_the_coroutine_needs_that_code);
    tcase_add_test(cases, without_a_manifest_a_header_joins_its_namesake);
    tcase_add_test(cases, headers_are_found_by_flags_and_in_dependencies);
    tcase_add_test(cases, default_features_are_defined);
    tcase_add_loop_test(cases, the_manifest_decides_on_compat_mode, 0, G_N_ELEMENTS(manifests));
    tcase_add_loop_test(cases, languages_are_told_apart, 0, G_N_ELEMENTS(languages));
    suite_add_tcase(suite, cases);
    return suite;
}
