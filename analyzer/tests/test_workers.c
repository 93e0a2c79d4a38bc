/* A crash, a hang or a runaway macro costs one file, and no worker outlives the run. */
#include "driver/run.h"
#include "driver/runaway.h"
#include "support/scratch.h"
#include "support/suite.h"

#include <errno.h>
#include <fcntl.h>
#include <pty.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MACRO_DOUBLINGS = 40, FILE_COUNT = 9 };

static void append_report(size_t index, struct report *report, void *data)
{
    GPtrArray *reports = data;
    ck_assert_uint_eq(index, reports->len);
    g_ptr_array_add(reports, report);
}

static GPtrArray *check_files(const char *const *paths, struct runner_options options)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, TRUE, sizeof(struct job));
    for (; *paths; paths++) {
        struct job job = {.load = {.path = *paths, .strict = true}};
        g_array_append_val(jobs, job);
    }
    GPtrArray *reports = g_ptr_array_new_with_free_func((GDestroyNotify)report_free);
    g_autoptr(Runner) runner = runner_new(&options, NULL);
    runner_run(runner, &g_array_index(jobs, struct job, 0), jobs->len, append_report, reports);
    ck_assert_uint_eq(reports->len, jobs->len);
    return reports;
}

static const struct incomplete *only_problem(const struct report *report)
{
    ck_assert_uint_eq(report->incomplete->len, 1);
    return report->incomplete->pdata[0];
}

static void assert_no_children(void)
{
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
    ck_assert_int_eq(errno, ECHILD);
}

/* bad.c stands between two files whose own errors show that they were read. */
static void assert_only_bad_file_is_lost(struct worker_limits limits, const char *reason)
{
    scratch_write("good.c", "#error was read\n");
    g_autoptr(GPtrArray) reports = check_files((const char *[]){"good.c", "bad.c", "good.c", NULL},
                                               (struct runner_options){.workers = 1, .limits = limits});
    ASSERT_CONTAINS(only_problem(reports->pdata[0])->reason, "was read");
    const struct incomplete *lost = only_problem(reports->pdata[1]);
    ASSERT_CONTAINS(lost->reason, reason);
    ck_assert(lost->in_coroutine);
    ck_assert(g_str_has_suffix(lost->file, "/bad.c"));
    ASSERT_CONTAINS(only_problem(reports->pdata[2])->reason, "was read");
    assert_no_children();
}

static void write_runaway_macro(const char *use)
{
    g_autoptr(GString) text = g_string_new("#define M0 1+\n");
    for (int i = 1; i <= MACRO_DOUBLINGS; i++)
        g_string_append_printf(text, "#define M%d M%d M%d\n", i, i - 1, i - 1);
    g_string_append_printf(text, "#define MANY M%d 1\n%s\n", MACRO_DOUBLINGS, use);
    scratch_write("bad.c", text->str);
}

static void write_include_of_pipe(void)
{
    ck_assert_int_eq(mkfifo("pipe.h", S_IRUSR | S_IWUSR), 0);
    scratch_write("bad.c", "#include \"pipe.h\"\n");
}

START_TEST(a_crash_costs_one_file)
{
    scratch_write("bad.c", "#pragma clang __debug crash\n");
    assert_only_bad_file_is_lost((struct worker_limits){0}, "crashed");
}
END_TEST

START_TEST(endless_work_costs_one_file)
{
    write_runaway_macro("#if MANY\n#endif");
    assert_only_bad_file_is_lost((struct worker_limits){.processor_seconds = 1}, "limit of 1 s");
}
END_TEST

START_TEST(endless_memory_costs_one_file)
{
    scratch_write("bad.c", "#include \"/dev/zero\"\n");
    assert_only_bad_file_is_lost((struct worker_limits){.memory_mib = 400}, "limit of 400 MiB");
}
END_TEST

START_TEST(a_runaway_macro_is_named)
{
    static const char *const uses[] = {
        "int n = MANY;",
        "#define SAME(x) x\nint n = SAME((0, MANY));",
        "#define A(x) x x\n#define B(x) A(A(A(A(x))))\n#define C(n, x) B(B(B(B(x))))\nint n = C(0, C(0, 1+)) 1;",
    };
    write_runaway_macro(uses[_i]);
    assert_only_bad_file_is_lost((struct worker_limits){0}, "' expands to more than the limit");
}
END_TEST

START_TEST(a_macro_that_is_never_expanded_is_no_runaway)
{
    write_runaway_macro(
        "#define DROP(x) 0\n#define QUOTE(x) #x\n#define JOIN(x) x##_\n#define SELF SELF SELF\n"
        "#ifdef X\n#define EITHER 0\n#else\n#define EITHER MANY\n#endif\n"
        "DROP(MANY) QUOTE(MANY) JOIN(MANY) SELF EITHER /* MANY */ \"MANY\" M10 DROP(");
    uint32_t line = 0;
    ck_assert_ptr_null(describe_runaway_macro("bad.c", NULL, &line));
    scratch_write("user.c", "#include \"bad.c\"\n\nMANY\n");
    g_autofree char *reason = describe_runaway_macro("user.c", NULL, &line);
    ASSERT_CONTAINS(reason, "'MANY'");
    ck_assert_uint_eq(line, 3);
}
END_TEST

START_TEST(endless_waiting_costs_one_file)
{
    write_include_of_pipe();
    assert_only_bad_file_is_lost((struct worker_limits){.stalled_seconds = 1}, "stood still");
}
END_TEST

START_TEST(reports_come_in_the_order_of_jobs)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(FILE_COUNT, g_free, TRUE);
    for (int i = 0; i < FILE_COUNT; i++) {
        g_ptr_array_add(paths, g_strdup_printf("%d.c", i));
        scratch_write(paths->pdata[i], i % 3 ? "#error quick\n" : "#include <stdlib.h>\n#error slow\n");
    }
    g_autoptr(GPtrArray) reports =
        check_files((const char *const *)paths->pdata, (struct runner_options){.workers = (unsigned)_i});
    for (int i = 0; i < FILE_COUNT; i++)
        ck_assert(g_str_has_suffix(only_problem(reports->pdata[i])->file, paths->pdata[i]));
}
END_TEST

START_TEST(a_signal_ends_the_workers_too)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGKILL};
    write_include_of_pipe();
    /* Every process of the run holds one end, so the other reads as ended once they are all gone. */
    int witness[2];
    ck_assert_int_eq(pipe(witness), 0);
    pid_t run = fork();
    if (run == 0) {
        signal(SIGINT, SIG_DFL);
        signal(SIGTERM, SIG_DFL);
        check_files((const char *[]){"bad.c", NULL}, (struct runner_options){.limits.stalled_seconds = 1000});
        _exit(EXIT_SUCCESS);
    }
    close(witness[1]);
    int header = open("pipe.h", O_WRONLY | O_CLOEXEC); /* returns when the worker reads it */
    ck_assert_int_eq(kill(run, signals[_i]), 0);
    int status = 0;
    ck_assert_int_eq(waitpid(run, &status, 0), run);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == signals[_i]);
    char byte;
    ck_assert_int_eq(read(witness[0], &byte, 1), 0);
    close(header);
}
END_TEST

START_TEST(a_long_run_shows_progress_on_a_terminal_alone)
{
    write_include_of_pipe();
    int ends[2];
    ck_assert_int_eq(_i == 0 ? openpty(&ends[0], &ends[1], NULL, NULL, NULL) : pipe(ends), 0);
    int log = dup(STDERR_FILENO);
    dup2(ends[1], STDERR_FILENO);
    g_setenv("TERM", "xterm", TRUE);
    g_ptr_array_unref(
        check_files((const char *[]){"bad.c", NULL},
                    (struct runner_options){.limits.stalled_seconds = 1, .show_progress = true}));
    dup2(log, STDERR_FILENO);
    close(ends[1]);
    g_autoptr(GString) shown = g_string_new(NULL);
    for (char byte; read(ends[0], &byte, 1) == 1;)
        g_string_append_c(shown, byte);
    if (_i == 0)
        ck_assert(strstr(shown->str, "checked 0 of 1 files") && g_str_has_suffix(shown->str, "\r\033[K"));
    else
        ck_assert_str_eq(shown->str, "");
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("workers");
    TCase *cases = tcase_create("workers");
    tcase_add_checked_fixture(cases, scratch_enter, scratch_leave);
    tcase_add_test(cases, a_crash_costs_one_file);
    tcase_add_test(cases, endless_work_costs_one_file);
    tcase_add_test(cases, endless_memory_costs_one_file);
    tcase_add_loop_test(cases, a_runaway_macro_is_named, 0, 3);
    tcase_add_test(cases, a_macro_that_is_never_expanded_is_no_runaway);
    tcase_add_test(cases, endless_waiting_costs_one_file);
    tcase_add_loop_test(cases, reports_come_in_the_order_of_jobs, 0, 4);
    tcase_add_loop_test(cases, a_signal_ends_the_workers_too, 0, 3);
    tcase_add_loop_test(cases, a_long_run_shows_progress_on_a_terminal_alone, 0, 2);
    suite_add_tcase(suite, cases);
    return suite;
}
