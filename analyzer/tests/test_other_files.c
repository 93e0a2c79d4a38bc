/* Callees that other files of the project define. */
#include "support/faults.h"
#include "support/suite.h"

/* The local is on line 8, `before` on 9 and `after` on 11. */
#define CALLER(before, after) \
    THREAD_MACROS "void step(void), take(void), give(void), use(int *), fail(void); int child(int *);\n" \
                  "int run(int *at) {\nint n; BEGIN(at);\n" before "\nYIELD(at);\n" after "\nEND(at);\n}\n"
#define SLEEPS(name) "void usleep(int);\nvoid " name "(void) { usleep(1); }\n"
#define IDLES(name) "void " name "(void) {}\n"
#define DRIVER \
    "struct driver { void (*start)(int *), (*stop)(int *), (*reset)(int *); }; extern const struct driver driver; "
#define DRIVER_TABLE \
    DRIVER \
    "void usleep(int);\nstatic void add(int *p) { ++*p; }\nstatic void rest(int *p) { usleep(1); }\n" \
    "static void clear(int *p) { *p = 0; }\nconst struct driver driver = {add, .reset = clear, .stop = rest};\n"
#define RESTS "void usleep(int);\nstatic void rest(void) { usleep(1); }\nstatic void idle(void) {}\n"
#define SETTER "static void (*hook)(void); void set_hook(void (*action)(void)) { hook = action; } "
#define SENDS(store) CALLER("char text[2] = {1, 2}; " store, "")
#define WAITS_FOR_QUIET \
    THREAD_MACROS "volatile unsigned quiet; void on_tick(void) { if (quiet) quiet--; }\n" \
                  "int run(int *at) { BEGIN(at); for (;;)\nwhile (quiet) YIELD(at);\nEND(at); }\n"
#define PACED(lap) \
    THREAD_MACROS "void start(void), step(void); int is_due(void);\n" \
                  "int run(int *at) { BEGIN(at); start(); for (;;) {\nwhile (!is_due()) YIELD(at);\n" lap \
                  " } END(at); }\n"
#define PAUSE_TIMER \
    "unsigned long ticks(void); static unsigned long due;\n" \
    "void start(void) { due = ticks() + 5; }\nint is_due(void) { return ticks() >= due; }\n"
#define BORROWED "a.c:9:borrow-across-await"
#define BLOCKED "a.c:9:blocking-call"

static const struct {
    const char *caller, *callee, *findings;
} pairs[] = {
    {CALLER("step();", ""), SLEEPS("step"), BLOCKED},
    {WAITS_FOR_QUIET, "extern volatile unsigned quiet;\nunsigned peek(void) { return quiet; }\n",
     "a.c:8:timer-not-rearmed"},
    {WAITS_FOR_QUIET, "extern volatile unsigned quiet;\nvoid on_sound(void) { quiet = 9; }\n", ""},
    {WAITS_FOR_QUIET "volatile unsigned *const settings[] = {&quiet};\n", IDLES("step"), ""},
    {PACED("step();"), PAUSE_TIMER IDLES("step"), "a.c:8:timer-not-rearmed"},
    {PACED("step();"), PAUSE_TIMER "void step(void) { due += 5; }\n", ""},
    {CALLER("step();", ""),
     "static " IDLES("other") "void usleep(int);\nstatic void step(void) { usleep(1); }\n", ""},
    {CALLER("step();", ""), "#include <absent_sdk.h>\nvoid step(void) { PORT->bits |= PIN; HAL_Delay(5); }\n",
     BLOCKED},
    {CALLER("n = 1;", "use(&n);"), "int last;\nvoid use(int *p) { last = *p; }\n",
     "a.c:8:local-across-await"},
    {CALLER("n = 1;", "use(&n);"), "void use(int *p) { *p = 0; }\n", ""},
    {CALLER("n = 1; fail();", "*at = n;"), "void exit(int);\nvoid fail(void) { exit(1); }\n", ""},
    {CALLER("take();", "give();"),
     "int m, pthread_mutex_lock(int *);\nvoid take(void) { pthread_mutex_lock(&m); }\n",
     "a.c:9:lock-across-await"},
    {CALLER("take(); give();", ""),
     "static int m;\nint pthread_mutex_lock(int *), pthread_mutex_unlock(int *);\n"
     "void take(void) { pthread_mutex_lock(&m); }\nvoid give(void) { pthread_mutex_unlock(&m); }\n",
     ""},
    {CALLER("static int own; child(&own);", ""),
     THREAD_MACROS "int child(int *at) { BEGIN(at); YIELD(at); END(at); }\n", "a.c:9:child-not-awaited"},
    {DRIVER CALLER("driver.stop(0);", ""), DRIVER_TABLE, BLOCKED},
    {DRIVER CALLER("n = 1;", "driver.start(&n);"), DRIVER_TABLE, "a.c:8:local-across-await"},
    {DRIVER CALLER("", "driver.reset(&n); *at = n;"),
     DRIVER "static void nothing(int *p) {}\nconst struct driver driver = {.reset = nothing};\n", ""},
    {DRIVER CALLER("n = 1;", "driver.reset(&n);"), DRIVER_TABLE, ""},
    {"extern void (*const commands[])(void); " CALLER("commands[*at]();", ""),
     "static " SLEEPS("rest") "void (*const commands[])(void) = {rest};\n", BLOCKED},
    {"void retry(void (*)(void)), usleep(int); static void rest(void) { usleep(1); } " CALLER("retry(rest);",
                                                                                              ""),
     "void retry(void (*action)(void)) { action(); }\n", BLOCKED},
    {"void (*hook)(void); " CALLER("hook();", ""),
     RESTS "extern void (*hook)(void);\nvoid set_up(void) { hook = rest; }\n", BLOCKED},
    {"extern void (*hook)(void); " CALLER("hook();", ""), RESTS "void (*hook)(void) = rest;\n", BLOCKED},
    {"extern void (*hook)(void); " CALLER("hook();", ""),
     RESTS "void (*hook)(void) = rest;\nvoid set_up(void) { hook = idle; }\n", ""},
    {"extern void (*hook)(void); " CALLER("hook();", ""),
     RESTS "extern void (*hook)(void);\nvoid set_up(void) { hook = rest; }\n", ""},
    {SETTER CALLER("hook();", ""),
     RESTS "void set_hook(void (*)(void));\nvoid set_up(void) { set_hook(rest); }\n", BLOCKED},
    {SETTER CALLER("hook();", ""),
     RESTS
     "void set_hook(void (*)(void));\nvoid set_up(void (*other)(void)) { set_hook(rest); set_hook(other); }\n",
     ""},
    {"char *next; " SENDS("next = text;"),
     "extern char *next; void put(char);\nvoid on_empty(void) { put(*next++); }\n", BORROWED},
    {"char *next; void send(void); " SENDS("next = text; send();"),
     "extern char *next; void put(char);\nvoid send(void) { put(*next++); }\n", ""},
    {"static char *next; void put(char); void serve(void) { put(*next++); } " SENDS("next = text;"),
     "void serve(void);\nvoid on_empty(void) { serve(); }\n", BORROWED},
    {"static char *next; void put(char); void serve(void) { put(*next++); } " SENDS("next = text;"),
     "void serve(void);\nint main(void) { serve(); }\n", ""},
    {"void start(char *); " SENDS("start(text);"),
     "static char *next; void put(char);\nvoid start(char *text) { next = text; }\nvoid on_empty(void) { put(*next++); }\n",
     BORROWED},
    {"enum { POLL_PENDING, POLL_READY }; long long get(void *, int); void put(void *, int, long long);\n"
     "long long run(void *state, void *context) {\nlong long n;\n"
     "if (get(state, 0) == 0) { n = get(state, 2); put(state, 0, 1); return POLL_PENDING; }\n"
     "put(state, 1, n); return POLL_READY; }\n",
     "static long long *slot(void *state, int i) { return (long long *)state + i; }\n"
     "long long get(void *state, int i) { return *slot(state, i); }\n"
     "void put(void *state, int i, long long value) { *slot(state, i) = value; }\n",
     "a.c:3:local-across-await"},
};

START_TEST(a_method_is_sought_only_among_those_of_its_class)
{
    scratch_write(
        "a.cpp",
        "struct Lamp { void step(); }; namespace io { void rest(); }\n" THREAD_MACROS
        "int run(int *at, Lamp &lamp) { BEGIN(at); lamp.step(); YIELD(at); io::rest(); END(at); }\n");
    scratch_write(
        "lamp.cpp",
        "struct Lamp { void step(); }; namespace io { void rest(); }\n"
        "extern \"C\" void usleep(int);\nvoid Lamp::step() { usleep(9000); }\nvoid io::rest() { usleep(9000); }\n");
    scratch_write("fan.cpp", "struct Fan { void step(); void rest() {} };\nvoid Fan::step() {}\n");
    g_auto(Outcome) run = RUN_COROLINT("--format", "gcc", "a.cpp");
    ASSERT_CONTAINS(run.out, "'Lamp::step' calls 'usleep'");
    ASSERT_CONTAINS(run.out, "rest' calls 'usleep'");
}
END_TEST

START_TEST(a_constructor_and_a_destructor_are_followed)
{
    scratch_write("a.cpp", "struct Lamp { Lamp(); }; struct Page { ~Page(); };\n" THREAD_MACROS
                           "int run(int *at) { BEGIN(at); { Lamp lamp; Page page; } YIELD(at); END(at); }\n");
    scratch_write("b.cpp",
                  "struct Lamp { Lamp(); }; struct Page { ~Page(); };\nextern \"C\" void usleep(int);\n"
                  "Lamp::Lamp() { usleep(9000); }\nPage::~Page() { usleep(9000); }\n");
    g_auto(Outcome) run = RUN_COROLINT("--format", "gcc", "a.cpp");
    ASSERT_CONTAINS(run.out, "'Lamp::Lamp' calls 'usleep'");
    ASSERT_CONTAINS(run.out, "'Page::~Page' calls 'usleep'");
}
END_TEST

START_TEST(a_struct_that_is_handed_in_has_the_functions_that_any_file_gives_it)
{
    scratch_write("port.h", "struct port { void (*flush)(void); };\n");
    scratch_write("serial.c", "#include \"port.h\"\n" RESTS "struct port serial = {rest};\n");
    start_with("a.c",
               "#include \"port.h\"\n" THREAD_MACROS
               "int run(int *at, struct port *port) { BEGIN(at);\nport->flush(); YIELD(at); END(at); }\n");
    EXPECT_FINDINGS(1, "a.c:8:blocking-call", "a.c");
    scratch_write("radio.c",
                  "#include \"port.h\"\n" RESTS "void set_up(struct port *radio) { radio->flush = idle; }\n");
    EXPECT_FINDINGS(0, "", "a.c");
    scratch_write("radio.c",
                  "#include \"port.h\"\n" RESTS "void set_up(struct port *radio) { radio->flush = rest; }\n");
    EXPECT_FINDINGS(1, "a.c:8:blocking-call", "a.c");
}
END_TEST

START_TEST(a_file_uses_what_the_macros_that_it_calls_name)
{
    scratch_write("quiet.h", "extern volatile unsigned quiet;\n#define START_QUIET(ms) (quiet = (ms))\n"
                             "#define NOTE_NOISE() START_QUIET(100)\n");
    start_with("a.c", WAITS_FOR_QUIET);
    EXPECT_FINDINGS(1, "a.c:8:timer-not-rearmed", "a.c");
    scratch_write("microphone.c", "#include \"quiet.h\"\nvoid on_sound(void) { NOTE_NOISE(); }\n");
    EXPECT_FINDINGS(0, "", "a.c");
}
END_TEST

START_TEST(no_count_of_definitions_hides_what_all_of_them_do)
{
    enum { BOARDS = 20 };
    start_with("a.c", CALLER("step();", ""));
    for (int i = 0; i < BOARDS; i++) {
        g_autofree char *path = g_strdup_printf("board%d/step.c", i);
        scratch_write(path, SLEEPS("step"));
    }
    EXPECT_FINDINGS(1, BLOCKED, "a.c");
    scratch_write("board7/step.c", IDLES("step"));
    EXPECT_FINDINGS(0, "", "a.c");
}
END_TEST

START_TEST(one_file_gives_what_the_whole_project_gives_there)
{
    scratch_write("a.c", pairs[_i].caller);
    start_with("lib/b.c", pairs[_i].callee);
    int status = *pairs[_i].findings != '\0';
    EXPECT_FINDINGS(status, pairs[_i].findings, "a.c");
    EXPECT_FINDINGS(status, pairs[_i].findings, "--no-cache", ".");
}
END_TEST

START_TEST(a_finding_shows_its_calls_through_files_that_call_each_other)
{
    scratch_write("a.c", CALLER("step();", ""));
    scratch_write("b.c", "void again(void);\nvoid step(void) { again(); }\n");
    start_with(
        "c.c",
        "void step(void), usleep(int);\nint n;\nvoid again(void) { if (n--) step(); else usleep(1); }\n");
    for (int run = 0; run < 2; run++) {
        g_auto(Outcome) outcome = RUN_COROLINT("--format", "gcc", "a.c");
        ASSERT_CONTAINS(
            outcome.out,
            "b.c:2:19: note: 'step' calls 'again'\nc.c:3:42: note: 'again' calls 'usleep', which blocks\n");
        shell("echo >>a.c");
    }
}
END_TEST

START_TEST(a_finding_must_hold_for_every_board)
{
    scratch_write("a.c", CALLER("step();", ""));
    scratch_write("boards/one/hal.c", SLEEPS("step"));
    start_with("boards/two/hal.c", IDLES("step"));
    EXPECT_FINDINGS(0, "", "a.c");
    scratch_write("boards/two/hal.c", SLEEPS("step"));
    EXPECT_FINDINGS(1, BLOCKED, "a.c");
}
END_TEST

START_TEST(a_copied_program_links_the_file_beside_it)
{
    scratch_write("a.c", CALLER("step();", ""));
    scratch_write("copy/hal.c", IDLES("step"));
    start_with("hal.c", SLEEPS("step"));
    EXPECT_FINDINGS(1, BLOCKED, "a.c");
}
END_TEST

START_TEST(a_change_far_down_the_calls_is_seen_and_blamed)
{
    scratch_write("a.c", CALLER("step(); n = 1;", "use(&n);"));
    scratch_write(
        "b.c",
        "void rest(void), inner(int *);\nvoid step(void) { rest(); }\nvoid use(int *p) { inner(p); }\n");
    start_with("c.c", "void inner(int *p) { *p = 0; }\n");
    EXPECT_FINDINGS(0, "", ".");
    scratch_write("d.c", SLEEPS("rest"));
    EXPECT_FINDINGS(1, BLOCKED, ".");
    EXPECT_FINDINGS(1, BLOCKED, "--since", "HEAD");
    commit_all();
    scratch_write("c.c", "void inner(int *p) { ++*p; }\n");
    EXPECT_FINDINGS(1, "a.c:8:local-across-await " BLOCKED, ".");
    shell("git add c.c; git show HEAD:c.c >c.c");
    EXPECT_FINDINGS(1, "a.c:8:local-across-await", "--since", "HEAD", "--staged");
    shell("rm d.c");
    EXPECT_FINDINGS(0, "", ".");
}
END_TEST

START_TEST(a_long_chain_of_files_is_followed)
{
    enum { FILES = 120 };
    scratch_write("a.c", CALLER("step();", ""));
    for (int i = 0; i < FILES; i++) {
        g_autofree char *path = g_strdup_printf("link%d.c", i);
        g_autofree char *code =
            g_strdup_printf("void f%d(void);\nvoid f%d(void) { f%d(); }\n", i + 1, i, i + 1);
        scratch_write(path, code);
    }
    start_with("ends.c", "void f0(void);\nvoid step(void) { f0(); }\n" SLEEPS("f120"));
    EXPECT_FINDINGS(1, BLOCKED, "a.c");
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("other files");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_test(tests, a_constructor_and_a_destructor_are_followed);
    tcase_add_test(tests, a_struct_that_is_handed_in_has_the_functions_that_any_file_gives_it);
    tcase_add_test(tests, a_file_uses_what_the_macros_that_it_calls_name);
    tcase_add_test(tests, no_count_of_definitions_hides_what_all_of_them_do);
    tcase_add_test(tests, a_method_is_sought_only_among_those_of_its_class);
    tcase_add_loop_test(tests, one_file_gives_what_the_whole_project_gives_there, 0, G_N_ELEMENTS(pairs));
    tcase_add_test(tests, a_finding_shows_its_calls_through_files_that_call_each_other);
    tcase_add_test(tests, a_finding_must_hold_for_every_board);
    tcase_add_test(tests, a_copied_program_links_the_file_beside_it);
    tcase_add_test(tests, a_change_far_down_the_calls_is_seen_and_blamed);
    tcase_add_test(tests, a_long_chain_of_files_is_followed);
    Suite *suite = suite_create("other files");
    suite_add_tcase(suite, tests);
    return suite;
}
