/* SafeC's macros and conditionals, and the positions that they leave. */
#include "support/safec_text.h"
#include "support/scratch.h"
#include "support/suite.h"

static const struct {
    const char *text, *expected;
} examples[] = {
    {"#define STEP 1\n#define WAIT(k) AWAIT(k, job)\nvoid f() { WAIT(STEP); }", "(async AWAIT 1 =1 job _)"},
    {"#define N 2\n#define JOIN(a, b) a##b\nvoid f() { JOIN(x, N); JOIN(, y); JOIN(1, 2); }", "x2 y 12"},
    {"#define NAME(a) #a\nvoid f() { g(NAME(} {)); }", "(call g (literal))"},
    {"#define LOG(f, ...) g(f, ##__VA_ARGS__)\nvoid f() { LOG(1); LOG(1, 2, (3)); }",
     "(call g 1) (call g 1 2 3)"},
    {"#define x (x + 1)\n#define g(a) g(a, a)\nvoid f() { g(x); }", "(call g (binary + x 1) (binary + x 1))"},
    {"#define ID(a) a\n#define ALIAS ID\nvoid f() { ALIAS(\n1); ID; }", "1 ID"},
    {"#define G(a) g(a)\nvoid f() { G(\"a, b\"); G(\n#if 0\n1\n#else\n2\n#endif\n); }",
     "(call g (literal)) (call g 2)"},
    {"#define LONG a + \\\r\n b /* two\n lines */ + c\nvoid f() { LONG; }", "(binary + (binary + a b) c)"},
    {"#define N 1\nvoid f() { N;\n#undef N\nN; }", "1 N"},
    {"void f() {\n#if 0\n }} don't\n#if 1\n 1;\n#endif\n#elif ONE + TWO == 3 && !defined(GONE)\n 2;\n#else\n 3;\n#endif\n}",
     "2"},
    {"void f() {\n#if defined __linux__ && (1 << 4) >= 16 && (0 && 1 / 0) == UNSET\n 1;\n#endif\n#ifndef AWAIT\n 2;\n#endif\n}",
     "1"},
    {"#pragma pack(1)\n#line 7\n#\nvoid f() { __LINE__; }", "4"},
    /* A project's own copy of the library's macros changes nothing. */
    {"#define ASYNC_YIELD(k) *st = k; return 0; resume_##k:\nvoid f() { ASYNC_YIELD(1); }",
     "(async ASYNC_YIELD 1 =1 _ _)"},
    {"#define NAP(k) g(); ASYNC_YIELD(k)\nvoid f() { match (a) { default: NAP(1); } }",
     "(match:all a (block:implicit (default) (call g) (async ASYNC_YIELD 1 =1 _ _)))"},
};

START_TEST(expansion)
{
    g_autoptr(Unit) unit =
        read_safec(examples[_i].text, (const char *[]){"-DONE", "-D", "TWO=2", "-DGONE", "-UGONE", NULL});
    assert_no_problem(unit);
    ck_assert_str_eq(statements_text(unit, function_body(function_titled(unit, "f"))), examples[_i].expected);
}
END_TEST

START_TEST(positions_are_where_the_user_typed)
{
    g_autoptr(Unit) unit = read_safec("#define WAIT(k, child) AWAIT(k, child)\n"
                                      "#define NAP(k, child) child = fresh(); WAIT(k, child)\n"
                                      "void f() { NAP(1, job.nap); AWAIT(2, job.other); }\n",
                                      NULL);
    struct node *const *nodes = function_body(function_titled(unit, "f"))->children;
    ck_assert_str_eq(text_at(unit, nodes[1]->span), "NAP(1, job.nap)");
    ck_assert(nodes[1]->flags & FLAG_FROM_MACRO);
    ck_assert(same_expansion(nodes[0], nodes[1]));
    ck_assert_str_eq(text_at(unit, nodes[0]->span), "NAP(1, job.nap)");
    const struct node *child = nodes[1]->children[0];
    ck_assert_str_eq(text_at(unit, child->span), "job.nap");
    ck_assert(!(child->flags & FLAG_FROM_MACRO) && same_expansion(child, nodes[1]));
    ck_assert_str_eq(text_at(unit, nodes[2]->span), "AWAIT(2, job.other)");
    ck_assert(!(nodes[2]->flags & FLAG_FROM_MACRO) && !nodes[2]->expansion.source);
}
END_TEST

START_TEST(a_macro_hides_what_it_declares_with_a_builtin_type)
{
    g_autoptr(Unit) unit = read_safec("typedef int Count;\n"
                                      "#define SAVE(v) int t = v; t; Count n\n"
                                      "void f(int t) { SAVE(t); t; n; }\n",
                                      NULL);
    struct function *function = function_titled(unit, "f");
    struct node *const *nodes = function_body(function)->children;
    ck_assert(nodes[0]->variable->from_macro);
    ck_assert_ptr_eq(nodes[0]->children[0]->variable, function->parameters[0]);
    ck_assert_ptr_eq(nodes[1]->variable, nodes[0]->variable);
    ck_assert_ptr_eq(nodes[3]->variable, function->parameters[0]);
    ck_assert_ptr_eq(nodes[4]->variable, nodes[2]->variable);
}
END_TEST

static const struct {
    const char *start, *newline, *comment, *end;
} savings[] = {
    {"", "\n", "plain", "\n"},
    {"\xEF\xBB\xBF", "\r\n", "caf\xC3\xA9", "\r\n"},
    {"", "\r", "caf\xE9", ""},
};

START_TEST(how_a_file_is_saved_changes_nothing)
{
    g_autofree char *comment = g_strconcat("\tNAP(1); // ", savings[_i].comment, NULL);
    g_autofree char *lines = g_strjoin(savings[_i].newline, "#define NAP(k) \\", "  ASYNC_YIELD(k)",
                                       "void f() {", "#if 1", comment, "#endif", "}", "#pragma once", NULL);
    g_autofree char *text = g_strconcat(savings[_i].start, lines, savings[_i].end, NULL);
    g_autoptr(Unit) unit = read_safec(text, NULL);
    assert_no_problem(unit);
    struct span span = first_node(function_titled(unit, "f"), NODE_ASYNC_AWAIT)->span;
    ck_assert_uint_eq(source_position(span.source, span.begin).line, 5);
    ck_assert_uint_eq(source_position(span.source, span.begin).column, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("safec preprocessor");
    TCase *cases = tcase_create("macros");
    tcase_add_unchecked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_loop_test(cases, expansion, 0, G_N_ELEMENTS(examples));
    tcase_add_test(cases, positions_are_where_the_user_typed);
    tcase_add_test(cases, a_macro_hides_what_it_declares_with_a_builtin_type);
    tcase_add_loop_test(cases, how_a_file_is_saved_changes_nothing, 0, G_N_ELEMENTS(savings));
    suite_add_tcase(suite, cases);
    return suite;
}
