/* A child counts as never made only if no other file can name the struct that holds it. */
#include "support/faults.h"
#include "support/suite.h"

static const char parent[] = "#include <std/async/task.h>\n"
                             "struct parent { ASYNC_FUTURE(int); int state; struct async_sleep nap; };\n"
                             "enum async_poll parent_poll(struct parent *self, struct async_context *cx) {\n"
                             "ASYNC_BEGIN(self->state, 1);\n"
                             "AWAIT(1, self->nap);\n"
                             "ASYNC_RETURN(0);\n"
                             "ASYNC_END;\n"
                             "}\n";

static const struct {
    const char *file, *findings;
} files[] = {
    {"parent.c", "parent.c:5:stale-future"},
    {"parent.cpp", "parent.cpp:5:stale-future"},
    {"parent.h", ""},
    {"parent.hpp", ""},
};

START_TEST(the_users_of_a_header_may_make_the_child)
{
    start_with(files[_i].file, parent);
    EXPECT_FINDINGS(*files[_i].findings != '\0', files[_i].findings, "--disable=drop-misses-child",
                    files[_i].file);
}
END_TEST

Suite *test_suite(void)
{
    TCase *tests = tcase_create("private structs");
    tcase_add_checked_fixture(tests, scratch_enter, scratch_leave);
    tcase_add_loop_test(tests, the_users_of_a_header_may_make_the_child, 0, G_N_ELEMENTS(files));
    Suite *suite = suite_create("private structs");
    suite_add_tcase(suite, tests);
    return suite;
}
