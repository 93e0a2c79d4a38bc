/* What a SafeC error costs, and the limits. */
#include "support/safec_text.h"
#include "support/scratch.h"
#include "support/suite.h"

#include "base/each.h"
#include "base/limits.h"

#define POLL(body) \
    "struct Poll<int> Job::poll(&Context cx) {\n    ASYNC_BEGIN(self.st, 1);\n" body "\n    ASYNC_END;\n}\n"

/* Each is followed by a sound coroutine, which must survive. */
static const struct {
    const char *text;
    uint32_t line;
    bool in_coroutine;
    const char *damaged; /* the function's title, if any */
    const char *reason;
} errors[] = {
    {"void f() {\n    int a = 1\n\n    g();\n}\n", 2, false, "f", "expected ';' before 'g'"},
    {"void f() { g(1, ; h(; }\n", 1, false, "f", "expected an expression before ';'"},
    {"void f() { a = \xE2\x80\x9Cx\xE2\x80\x9D; }\n", 1, false, "f", "not part of SafeC"},
    {"void f() { g(\"a); }\n", 1, false, "f", "quote is not closed"},
    {"void f() { sizeof({} sizeof({} }\n", 1, false, "f", "this '(' is not closed"},
    {"void f() { goto out; }\n", 1, false, "f", "'out' does not exist"},
    {"void f() { a: ; a: ; }\n", 1, false, "f", "'a' is used twice"},
    {"void f() { MY_AWAIT(1, job) g(; }\n", 1, true, "f", "expected ';'"},
    {"struct String f() {\n    return <p>{a}<br>\n}\n", 2, false, "f", "markup is never closed"},
    {POLL("    AWAIT(1);"), 3, true, "Job::poll", "expected ',' before ')'"},
    {POLL("    if (a) {"), 1, true, "Job::poll", "'{' in 'Job::poll' is not closed"},
    {POLL("    }"), 4, true, "Job::poll", "a '}' too many in 'Job::poll'"},
    {POLL("    x = ASYNC_YIELD(1);"), 3, true, "Job::poll", "expected an expression"},
    {"#define NAP(k) ASYNC_YIELD(k)\n" POLL("    NAP(1, 2);"), 4, true, "Job::poll",
     "macro 'NAP' does not fit"},
    {"#define NAP(k) ASYNC_YIELD(k) +\n" POLL("    NAP(1);"), 4, true, "Job::poll", "expected an expression"},
    {"void Last::drop() { self.st = ; }\n", 1, true, "Last::drop", "expected an expression"},
    {"void Other::drop() { self.st = ; }\n", 1, false, "Other::drop", "expected an expression"},
    {"void Last::drop( { self.st = 1; }\n", 1, true, NULL, "expected a type"},
    {"struct Poll<int> Job::poll(&Context cx {\n    ASYNC_BEGIN(self.st, 0);\n}\n", 1, true, NULL,
     "expected ')'"},
    {"int counter\n", 1, false, NULL, "expected ';'"},
    {"struct Other { int a b; int c; };\n", 1, false, NULL, "expected ';'"},
    {"struct Last { int a b; int c; };\n", 1, true, NULL, "expected ';'"},
    {"struct Last {\n    int st;\n", 1, true, NULL, "'{' is not closed"},
    {"struct Other {\n    int st;\nvoid f() {}\n", 1, false, NULL, "'{' is not closed"},
    {"namespace app {\n", 1, false, NULL, "'{' is not closed"},
    {"#include \"absent.h\"\n", 1, true, NULL, "'absent.h' was not found"},
    {"#if 1 +\n#endif\n", 1, true, NULL, "not a constant expression"},
    {"#if config.size\n#endif\n", 1, true, NULL, "not a constant expression"},
    {"#endif\n", 1, true, NULL, "no #if before it"},
    {"#error wrong target\n", 1, true, NULL, "#error is reached"},
    {"#inclued <std/io.h>\n", 1, true, NULL, "directive is unknown"},
};

static const char last[] =
    "struct Poll<int> Last::poll(&Context cx) {\n    ASYNC_BEGIN(self.st, 0);\n    ASYNC_END;\n}\n";

static const struct problem *only_problem(const struct unit *unit)
{
    ck_assert_uint_eq(unit->problems->len, 1);
    return unit->problems->pdata[0];
}

START_TEST(an_error_costs_only_its_own_place)
{
    g_autofree char *text = g_strconcat(errors[_i].text, last, NULL);
    g_autoptr(Unit) unit = read_safec(text, NULL);
    const struct problem *problem = only_problem(unit);
    ASSERT_CONTAINS(problem->reason, errors[_i].reason);
    ck_assert_uint_eq(source_position(problem->span.source, problem->span.begin).line, errors[_i].line);
    ck_assert_int_eq(problem->in_coroutine, errors[_i].in_coroutine);
    ck_assert_pstr_eq(problem->function ? problem->function->title : NULL, errors[_i].damaged);
    FOR_EACH(const struct function *, function, unit->functions)
        ck_assert_int_eq(function->is_damaged, function == problem->function);
    ck_assert_uint_eq(function_body(function_titled(unit, "Last::poll"))->count, 2);
}
END_TEST

static const char *const swallowers[] = {
    "/* never closed\n",
    "void f() { /* never closed\n",
    "#if 0\n",
    "#define G(a) a\nint x = G(1;\n",
    "#define A 1 /* never closed\n",
    "#define G(a) a\nvoid f() { G(1; }\n",
};

START_TEST(a_swallowed_coroutine_is_not_passed_as_clean)
{
    g_autofree char *text = g_strconcat(swallowers[_i], last, NULL);
    g_autoptr(Unit) unit = read_safec(text, NULL);
    ck_assert(only_problem(unit)->in_coroutine);
}
END_TEST

START_TEST(a_coroutine_after_a_flood_of_errors_still_counts)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 1000; i++)
        g_string_append(text, "int = 1;\n");
    g_autoptr(Unit) unit = read_safec(g_string_append(text, "int f( { ASYNC_END; }\n")->str, NULL);
    ck_assert_uint_lt(unit->problems->len, 100);
    ck_assert(((const struct problem *)unit->problems->pdata[unit->problems->len - 1])->in_coroutine);
}
END_TEST

static const struct {
    const char *start, *open, *middle, *close, *end;
} nestings[] = {
    {"void f() {", "{", "", "}", "}"},
    {"void f() { a = ", "(", "1", ")", "; }"},
    {"void f() { a = ", "-", "b", "", "; }"},
    {"void f() { ", "a = ", "b", "", "; }"},
    {"void f() { a = b", " + b", "", "", "; }"},
    {"void f() { a", ".b()", "", "", "; }"},
    {"void f() { a = ", "{", "1", "}", "; }"},
    {"void f() { ", "if (a) ; else ", ";", "", "}"},
    {"void f() { ", "match (a) { default: ", ";", "}", "}"},
    {"void f() { ", "?", "int a", "", "; }"},
    {"int ", "*", "a", "", ";"},
    {"", "struct { ", "int a;", "} b;", ""},
};

static struct unit *read_nested(int which, int depth)
{
    g_autoptr(GString) text = g_string_new(nestings[which].start);
    for (int i = 0; i < depth; i++)
        g_string_append_printf(text, "%s ", nestings[which].open);
    g_string_append(text, nestings[which].middle);
    for (int i = 0; i < depth; i++)
        g_string_append(text, nestings[which].close);
    return read_safec(g_string_append(text, nestings[which].end)->str, NULL);
}

START_TEST(nesting_is_refused_only_past_the_limit)
{
    g_autoptr(Unit) deep = read_nested(_i, LIMIT_NESTING / 3);
    assert_no_problem(deep);
    g_autoptr(Unit) deeper = read_nested(_i, LIMIT_NESTING * 20);
    ASSERT_CONTAINS(only_problem(deeper)->reason, "nested more than 2000");
}
END_TEST

static void assert_refused(const char *text, const char *reason)
{
    g_autoptr(Unit) unit = read_safec(text, NULL);
    ASSERT_CONTAINS(only_problem(unit)->reason, reason);
    ck_assert(only_problem(unit)->in_coroutine);
}

static char *macro_chain(const char *first, int length, int copies)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "#define M0 %s\n", first);
    for (int i = 1; i <= length; i++) {
        g_string_append_printf(text, "#define M%d", i);
        for (int copy = 0; copy < copies; copy++)
            g_string_append_printf(text, " M%d", i - 1);
        g_string_append_c(text, '\n');
    }
    g_string_append_printf(text, "void f() { M%d }\n", length);
    return g_string_free(text, FALSE);
}

START_TEST(macros_are_refused_past_their_limits)
{
    g_autofree char *deep = macro_chain(";", LIMIT_MACRO_DEPTH, 1);
    assert_refused(deep, "macros are nested more than 256");
    g_autofree char *wide = macro_chain("", 12, 40);
    assert_refused(wide, "more than 4000000 tokens");
}
END_TEST

START_TEST(includes_are_refused_past_their_limit)
{
    scratch_write("loop.h", "#include \"loop.h\"\n#include \"loop.h\"\n");
    assert_refused("#include \"loop.h\"\n", "includes are nested more than 200");
}
END_TEST

START_TEST(a_missing_file_gives_cause_and_remedy)
{
    g_autoptr(Unit) unit = read_safec_file("absent.sc");
    ASSERT_CONTAINS(only_problem(unit)->reason, "check its path");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("safec errors");
    TCase *cases = tcase_create("recovery and limits");
    tcase_add_unchecked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_loop_test(cases, an_error_costs_only_its_own_place, 0, G_N_ELEMENTS(errors));
    tcase_add_loop_test(cases, a_swallowed_coroutine_is_not_passed_as_clean, 0, G_N_ELEMENTS(swallowers));
    tcase_add_test(cases, a_coroutine_after_a_flood_of_errors_still_counts);
    tcase_add_loop_test(cases, nesting_is_refused_only_past_the_limit, 0, G_N_ELEMENTS(nestings));
    tcase_add_test(cases, macros_are_refused_past_their_limits);
    tcase_add_test(cases, includes_are_refused_past_their_limit);
    tcase_add_test(cases, a_missing_file_gives_cause_and_remedy);
    suite_add_tcase(suite, cases);
    return suite;
}
