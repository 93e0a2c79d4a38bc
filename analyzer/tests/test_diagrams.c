/* What `corolint graph` draws, as Graphviz itself reads it. */
#include "base/each.h"
#include "driver/walk.h"
#include "support/faults.h"
#include "support/suite.h"

/* Graphviz's plain format has a line for each node and edge. */
static char *lay_out(const char *graphs)
{
    scratch_write("graphs.dot", graphs);
    g_auto(Outcome) dot = RUN("dot", "-Tplain", "graphs.dot");
    ck_assert_msg(dot.status == 0 && !*dot.err, "dot gave %d: %.3000s", dot.status, dot.err);
    return g_steal_pointer(&dot.out);
}

static char *draw(const char *path)
{
    g_auto(Outcome) graph = RUN_COROLINT("graph", path);
    ck_assert_msg(g_str_has_prefix(graph.out, "digraph"), "%s: %.3000s", path, graph.err);
    return g_steal_pointer(&graph.out);
}

/* Sorted, as in "1>done start>1". */
static char *edges_of(const char *layout)
{
    g_autoptr(GHashTable) edges = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) lines = g_strsplit(layout, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_strsplit(*line, " ", 4);
        if (g_strcmp0(words[0], "edge") == 0)
            g_hash_table_add(edges,
                             g_strdup_printf("%s>%s", strchr(words[1], '_') + 1, strchr(words[2], '_') + 1));
    }
    g_autoptr(GPtrArray) sorted = sorted_paths(edges);
    g_ptr_array_add(sorted, NULL);
    return g_strjoinv(" ", (char **)sorted->pdata);
}

START_TEST(graphviz_accepts_every_library_shape)
{
    g_autoptr(Report) unread = report_new();
    g_autoptr(GPtrArray) files =
        find_source_files((const char *const[]){PROJECT_ROOT "/testdata/cases/shapes",
                                                PROJECT_ROOT "/testdata/cases/core", NULL},
                          NULL, unread);
    g_autoptr(GString) graphs = g_string_new(NULL);
    FOR_EACH(const char *, path, files) {
        g_autofree char *text = scratch_read(path);
        if (strstr(text, "// expect-incomplete"))
            continue;
        g_autofree char *graph = draw(path);
        g_string_append(graphs, graph);
    }
    g_autofree char *layout = lay_out(graphs->str);
    ASSERT_CONTAINS(layout, "live: ");
}
END_TEST

START_TEST(source_text_stays_text)
{
    scratch_write("a.c", THREAD_MACROS "#define SAY(at, text) YIELD(at)\n"
                                       "int greet(int *at)\n{\n    BEGIN(at);\n"
                                       "    SAY(at, \"\\N<b>]};\\\\\");\n"
                                       "    SAY(at, \"\xE9 \x1B\");\n"
                                       "    END(at);\n}\n");
    g_autofree char *graph = draw("a.c");
    ck_assert_ptr_null(strchr(graph, '\x1B'));
    g_autofree char *layout = lay_out(graph);
    g_autofree char *edges = edges_of(layout);
    ck_assert_str_eq(edges, "1>2 2>done start>1");
}
END_TEST

START_TEST(edges_follow_the_runs)
{
    scratch_write("a.c", "int items(int *state, int count)\n{\n"
                         "    switch (*state) { case 1: goto header; case 2: goto item; }\n"
                         "    *state = 1; return 0;\n"
                         "header:\n"
                         "    for (int i = 0; i < count; i++) { *state = 2; return 0; item:; }\n"
                         "    return 1;\n}\n");
    g_autofree char *graph = draw("a.c");
    g_autofree char *layout = lay_out(graph);
    g_autofree char *edges = edges_of(layout);
    ck_assert_str_eq(edges, "1>2 1>done 2>2 2>done start>1");
    ASSERT_CONTAINS(layout, "live: i");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("diagrams");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, graphviz_accepts_every_library_shape);
    tcase_add_test(tests, source_text_stays_text);
    tcase_add_test(tests, edges_follow_the_runs);
    Suite *suite = suite_create("diagrams");
    suite_add_tcase(suite, tests);
    return suite;
}
