// rules: task-never-runs child-not-awaited malformed-coroutine
#include <std/async/async.h>

static struct AsyncChannel<int> queue;

struct Job { int st; struct ChanSend<int> tx; struct Sleep nap; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.nap = Sleep::new(0LL);
    self.tx = queue.send(1); // expect: child-not-awaited
    queue.send(2); // expect: child-not-awaited
    self.nap = Sleep::new(5LL);
    AWAIT(1, self.nap);
    self.nap = Sleep::new(5LL); // expect: child-not-awaited
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Job::drop() { self.nap.drop(); self.tx.drop(); self.st = ASYNC_DONE; }

static struct AsyncTask<struct Job, int> task;

void forgets_to_run() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    rt.init();
    struct Job job;
    task = AsyncTask::new(job); // expect: malformed-coroutine
    drop(rt.spawn(&task)); // expect: task-never-runs
    rt.close_();
}

void runs() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    struct Job job; defer drop(job);
    job.st = ASYNC_INIT;
    task = AsyncTask::new(job);
    drop(rt.spawn(&task));
    rt.run();
}

void leaves_it_to_threads() {
    struct ThreadPool pool = ThreadPool::new();
    pool.start(2);
    drop(pool.spawn(&task));
}

static struct Runtime shared;

void runs_other_executors() {
    shared = Runtime::new();
    shared.run();
    struct JoinHandle<int> handle = shared.spawn(&task); defer drop(handle); // expect: task-never-runs
    struct Sleep nap = Sleep::new(1LL); defer drop(nap);
    block_on(&nap);
    report(handle.is_finished());
}

static struct LocalExecutor ticking;

void tick(long long now) {
    ticking.turn(now);
    drop(ticking.spawn(&task));
}
