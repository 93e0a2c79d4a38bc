// rules: join-deadlock
#include <std/async/async.h>

struct Work { int st; int n; struct Poll<int> poll(&Context cx); };
struct Poll<int> Work::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
static struct Work work() { struct Work made; made.st = ASYNC_INIT; return made; }

struct Tick { int st; int n; struct Poll<int> poll(&Context cx); };
struct Poll<int> Tick::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (1) { ASYNC_YIELD(1); }
    ASYNC_END;
}
static struct Tick tick() { struct Tick made; made.st = ASYNC_INIT; return made; }

struct Pool { int st; struct AsyncTask<struct Work, int> worker; struct AsyncTask<struct Tick, int> clock; struct JoinHandle<int> handles[2]; int results[2]; struct JoinAll<struct JoinHandle<int>, int> all; struct Poll<int> poll(&Context cx); };
struct Poll<int> Pool::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 2);
    self.worker = AsyncTask::new(work());
    self.clock = AsyncTask::new(tick());
    self.handles[0] = async_spawn(cx, &self.worker);
    self.handles[1] = async_spawn(cx, &self.clock);
    self.all = join_all(self.handles[0..1], self.results[0..1]);
    AWAIT(1, self.all);
    self.all = join_all(self.handles[0..2], self.results[0..2]);
    AWAIT(2, self.all); // expect: join-deadlock
    ASYNC_RETURN(0);
    ASYNC_END;
}

static struct AsyncTask<struct Work, int> workers[3];
static struct AsyncTask<struct Tick, int> clocks[3];

void all_finish(int count) {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    struct JoinHandle<int> handles[3];
    int results[3];
    for (int i = 0; i < count; i = i + 1) {
        workers[i] = AsyncTask::new(work());
        handles[i] = rt.spawn(&workers[i]);
    }
    auto all = join_all(handles[0..count], results[0..count]);
    rt.block_on(&all);
}

void none_finishes(int count) {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    struct JoinHandle<int> handles[3];
    int results[3];
    for (int i = 0; i < count; i = i + 1) {
        clocks[i] = AsyncTask::new(tick());
        handles[i] = rt.spawn(&clocks[i]);
    }
    auto all = join_all(handles[0..count], results[0..count]);
    rt.block_on(&all); // expect: join-deadlock
}

static struct AsyncTask<struct Work, int> started;
static struct AsyncTask<struct Work, int> forgotten;
static struct AsyncTask<struct Tick, int> rival;

void two_by_value() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    started = AsyncTask::new(work());
    forgotten = AsyncTask::new(work());
    auto both = join2(rt.spawn(&started), std::join_handle_for_(&forgotten));
    rt.block_on(&both); // expect: join-deadlock
}

void one_will_do() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    started = AsyncTask::new(work());
    rival = AsyncTask::new(tick());
    auto either = select2(rt.spawn(&started), rt.spawn(&rival));
    rt.block_on(&either);
}

struct Gatherer { int st; struct JoinHandle<int> others[2]; int results[2]; struct JoinAll<struct JoinHandle<int>, int> all; struct Poll<int> poll(&Context cx); };
struct Poll<int> Gatherer::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.all = join_all(self.others[0..2], self.results[0..2]);
    AWAIT(1, self.all); // expect: join-deadlock
    ASYNC_RETURN(0);
    ASYNC_END;
}

static struct AsyncTask<struct Gatherer, int> gatherer;

void among_its_own_handles() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    struct Gatherer made;
    made.st = ASYNC_INIT;
    started = AsyncTask::new(work());
    made.others[0] = rt.spawn(&started);
    made.others[1] = std::join_handle_for_(&gatherer);
    gatherer = AsyncTask::new(made);
    drop(rt.spawn(&gatherer));
    rt.run();
}
