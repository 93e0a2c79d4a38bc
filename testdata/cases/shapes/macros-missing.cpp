// rules: all
// A C++ file is parsed only if its words may matter, and these do.
#include "absent-tasks.h" // expect-incomplete

int blink(void *task) {
    TASK_START(task); // expect-incomplete
    TASK_SLEEP(task, 4);
    TASK_STOP(task);
}
