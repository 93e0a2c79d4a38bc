/*
 * The linter must report exactly the locals that random coroutines lose when they run.
 * COROLINT_SEED in the environment picks other coroutines.
 */
#include "support/marks.h"
#include "support/random_coroutine.h"
#include "support/scratch.h"
#include "support/suite.h"

enum { DEFAULT_SEED = 1, COROUTINES_PER_DIALECT = 200 };

/* A library that defines BEGIN, YIELD, UNTIL, EXIT and END. */
#define LIBRARY(name, macros) \
    .file_name = (name), .preamble = OPAQUE_WORLD macros, .heading = "int step$N(struct task *t)", \
    .begin = "BEGIN(t);", .yield = "YIELD(t);", .wait = "UNTIL(t, test($V));", \
    .receive = "UNTIL(t, test($V = sample()));", .exit = "EXIT(t);", .end = "END(t);"

static const struct dialect dialects[] = {
    {LIBRARY("store-leave-label.c",
             "struct task { int at; };\n"
             "#define BEGIN(t) int *line = &(t)->at; do { switch (*line) { case 0:\n"
             "#define YIELD(t) do { *line = __LINE__; return 0; case __LINE__:; } while (0)\n"
             "#define UNTIL(t, ready) while (!(ready)) YIELD(t)\n"
             "#define EXIT(t) do { *line = 0; return 1; } while (0)\n"
             "#define END(t) } } while (0); EXIT(t)\n")},
    {LIBRARY(
        "store-label-leave.c",
        "struct task { unsigned short at; };\n"
        "#define BEGIN(t) { char resumed = 1; switch ((t)->at) { case 0:\n"
        "#define UNTIL(t, ready) do { (t)->at = __LINE__; case __LINE__: if (!(ready)) return 0; } while (0)\n"
        "#define YIELD(t) do { resumed = 0; UNTIL(t, resumed != 0); } while (0)\n"
        "#define EXIT(t) do { (t)->at = 0; return 1; } while (0)\n"
        "#define END(t) } resumed = 0; EXIT(t); }\n")},
    {LIBRARY(
        "shared-exit.c",
        "struct task { int at; };\n"
        "#define BEGIN(t) int status = 0; switch ((t)->at) { case 0:\n"
        "#define YIELD(t) do { (t)->at = __LINE__; goto leave; case __LINE__:; } while (0)\n"
        "#define UNTIL(t, ready) do { case __LINE__: (t)->at = __LINE__; if (!(ready)) goto leave; } while (0)\n"
        "#define EXIT(t) goto finish\n"
        "#define END(t) } finish: (t)->at = 0; status = 1; leave: return status\n")},
    {LIBRARY(
         "label-address.c",
         "struct task { void *at; };\n"
         "#define BEGIN(t) if ((t)->at) goto *(t)->at\n"
         "#define YIELD(t) do { __label__ here; (t)->at = &&here; return 0; here:; } while (0)\n"
         "#define UNTIL(t, ready) do { __label__ here; here: (t)->at = &&here; if (!(ready)) return 0; } while (0)\n"
         "#define EXIT(t) return 1\n"
         "#define END(t) return 1\n"),
     .suspends_in_switch = true},
    {.file_name = "reference.c",
     .preamble = "#include <std/async/task.h>\n" OPAQUE_WORLD
                 "struct job { ASYNC_FUTURE(int); int state; struct async_sleep children[4]; };\n",
     .heading = "enum async_poll step$N(struct job *self, struct async_context *cx)",
     .begin = "ASYNC_BEGIN(self->state, $N);",
     .yield = "ASYNC_YIELD($N);",
     .wait = "AWAIT($N, self->children[$V]);",
     .receive = "AWAIT_INTO($N, $V, self->children[0]);",
     .exit = "ASYNC_RETURN(0);",
     .end = "ASYNC_RETURN(0); ASYNC_END;",
     .suspends_in_switch = true},
    {.file_name = "safec.sc",
     .preamble = "#include <std/async/async.h>\n" OPAQUE_WORLD
                 "struct Job { int state; struct Ready<int> children[4]; };\n",
     .heading = "struct Poll<int> Job::step$N(&Context cx)",
     .begin = "ASYNC_BEGIN(self.state, $N);",
     .yield = "ASYNC_YIELD($N);",
     .wait = "AWAIT($N, self.children[$V]);",
     .receive = "AWAIT_INTO($N, $V, self.children[0]);",
     .exit = "ASYNC_RETURN(0);",
     .end = "ASYNC_RETURN(0); ASYNC_END;",
     .suspends_in_switch = true,
     .has_scope_test = true},
};

static guint32 seed(void)
{
    const char *text = g_getenv("COROLINT_SEED");
    return text ? (guint32)g_ascii_strtoull(text, NULL, 10) : DEFAULT_SEED;
}

static guint count_of(const char *text, const char *part)
{
    g_auto(GStrv) pieces = g_strsplit(text, part, -1);
    return g_strv_length(pieces) - 1;
}

START_TEST(linter_agrees_with_execution)
{
    const struct dialect *dialect = &dialects[_i];
    g_autoptr(GRand) random = g_rand_new_with_seed_array((const guint32[]){seed(), (guint32)_i}, 2);
    g_autoptr(GString) text = g_string_new("// rules: local-across-await\n");
    g_string_append(text, dialect->preamble);
    for (int number = 0; number < COROUTINES_PER_DIALECT; number++)
        append_random_coroutine(text, random, dialect, number);
    scratch_write(dialect->file_name, text->str);

    /* Both answers must be common, or agreeing would prove little. */
    guint declared = count_of(text->str, "int v") + count_of(text->str, "pair v");
    guint lost = count_of(text->str, "// expect:");
    ck_assert_msg(lost > declared / 10 && lost < declared * 9 / 10, "%u of %u are lost", lost, declared);

    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (void *)dialect->file_name);
    int status = 0;
    json_auto_t *report = check_files(paths, "", &status);
    g_autofree char *wrong = disagreements(report, dialect->file_name, text->str);
    g_autofree char *folder = g_get_current_dir();
    ck_assert_msg(!*wrong, "seed %u, kept in %s:\n%.3000s", seed(), folder, wrong);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("lost locals");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, linter_agrees_with_execution, 0, G_N_ELEMENTS(dialects));
    Suite *suite = suite_create("lost locals");
    suite_add_tcase(suite, tests);
    return suite;
}
