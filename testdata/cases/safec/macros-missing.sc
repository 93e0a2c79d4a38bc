// rules: all
#include "absent-tasks.h" // expect-incomplete

struct Job { int st; };

struct Poll<int> Job::poll(&Context cx) {
    TASK_OPEN(1);
    TASK_NAP(1);
    TASK_CLOSE(0);
}
