// rules: all
// The header is missing, and its macros have names that no known library uses.
#include "absent-tasks.h" // expect-incomplete

int blink(struct task *task) { // expect-incomplete
    TASK_START(task);
    TASK_SLEEP(task, 4);
    TASK_STOP(task);
}
