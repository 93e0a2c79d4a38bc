// rules: poll-after-done
#include <std/async/async.h>

struct Work { int st; int n; struct Poll<int> poll(&Context cx); };
struct Poll<int> Work::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static struct Work work() { struct Work made; made.st = ASYNC_INIT; return made; }

static void run_if(&Work job, bool is_wanted) {
    if (is_wanted) { block_on(job); }
}

static void restart_if(&Work job, bool is_wanted) {
    if (is_wanted) { job.st = ASYNC_INIT; }
}

void may_run_first(bool is_eager) {
    struct Work job = work();
    run_if(&job, is_eager);
    block_on(&job); // expect: poll-after-done
}

void may_not_restart(bool is_wanted) {
    struct Work job = work();
    block_on(&job);
    restart_if(&job, is_wanted);
    block_on(&job); // expect: poll-after-done
}

void runs_once(bool is_eager) {
    struct Work job = work();
    run_if(&job, is_eager);
    if (!is_eager) { block_on(&job); }
    restart_if(&job, true);
    block_on(&job);
}
