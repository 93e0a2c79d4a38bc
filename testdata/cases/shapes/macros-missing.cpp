// rules: all
// A C++ file is parsed only if its words may matter, and these do.
#include "absent-tasks.h" // expect-incomplete (harmless)

int blink(void *task) { // expect-incomplete
    TASK_START(task);
    TASK_SLEEP(task, 4);
    TASK_STOP(task);
}
