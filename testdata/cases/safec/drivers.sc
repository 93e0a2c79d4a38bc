// rules: all
#include <std/async/async.h>

struct Job { int st; []unsigned char view; unsigned char bytes[4]; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    ASYNC_YIELD(1);
    self.view[0] = (unsigned char)1;
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Job::drop() { self.st = ASYNC_DONE; }

struct Job pointing_into_itself() {
    struct Job job;
    job.st = ASYNC_INIT;
    job.view = job.bytes[0..4]; // expect: borrow-across-await
    return job;
}

static struct Job shared;

void lends_its_stack() {
    unsigned char bytes[4];
    shared.st = ASYNC_INIT;
    shared.view = bytes[0..4]; // expect: borrow-across-await
}

struct Keeper { int st; ?&Context kept; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Keeper::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.kept = cx; // expect: borrow-across-await
    ASYNC_YIELD(1);
    use(self.kept);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Keeper::drop() { self.st = ASYNC_DONE; }

struct Hasty { int st; struct Sleep nap; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Hasty::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.nap = Sleep::new(1LL);
    self.nap.poll(cx); // expect: child-not-awaited
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Hasty::drop() { self.nap.drop(); self.st = ASYNC_DONE; }

struct Skipping { int st; int mode; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Skipping::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (1) { // expect: loop-without-await
        if (self.mode == 0) continue;
        ASYNC_YIELD(1);
    }
    ASYNC_END;
}
void Skipping::drop() { self.st = ASYNC_DONE; }

static struct AsyncMutex wire;

struct Timed { int st; struct Timeout<struct MutexLock, Unit> limit; ?Unit got; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Timed::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.limit = timeout(wire.lock(), 5LL);
    AWAIT_INTO(1, self.got, self.limit);
    if (self.got.is_none()) ASYNC_RETURN(1);
    wire.unlock();
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Timed::drop() { if (self.st == 1) self.limit.drop(); self.st = ASYNC_DONE; }

static struct AsyncTask<struct Hasty, int> task;
static void launch(&Runtime runtime) { drop(runtime.spawn(&task)); }
static void finish(&Runtime runtime) { runtime.run(); }

void launches_only() {
    struct Runtime runtime = Runtime::new(); defer drop(runtime);
    launch(&runtime); // expect: task-never-runs
}

void launches_and_finishes() {
    struct Runtime runtime = Runtime::new(); defer drop(runtime);
    launch(&runtime);
    finish(&runtime);
}
