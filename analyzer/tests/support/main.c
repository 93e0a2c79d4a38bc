#include "support/suite.h"

#include <glib.h>
#include <stdlib.h>

int main(void)
{
    /* These limits only end a hang: speed is the benchmark's business, and sanitizers cost tenfold. */
    g_setenv("CK_DEFAULT_TIMEOUT", "600", FALSE);
    g_setenv("COROLINT_TIME_LIMIT", "600", FALSE);
    SRunner *runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
