// rules: poll-after-done moved-after-poll spawned-twice child-not-awaited state-freed
#include <std/async/async.h>

extern int sample();
extern void emit(int value);

struct Job { int st; int total; static struct Job new(); void finish() consume; int peek() const; };
struct Job Job::new() { struct Job job; job.st = ASYNC_INIT; return job; }
int Job::peek() const { return self.total; }

struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Job::drop() { self.st = ASYNC_DONE; }

void polled_until_ready(&Context cx) {
    struct Job job = Job::new();
    while (job.poll(cx).is_pending()) emit(job.peek());
    drop(job);
}

void polled_once_more(&Context cx) {
    struct Job job = Job::new();
    while (!job.poll(cx).is_ready()) {}
    job.poll(cx); // expect: poll-after-done
}

void result_in_a_variable(&Context cx) {
    struct Job job = Job::new();
    struct Poll<int> first = job.poll(cx);
    if (first.is_pending()) {
        job.poll(cx);
    } else {
        job.poll(cx); // expect: poll-after-done
    }
}

void run_twice() {
    struct LocalExecutor executor = LocalExecutor::new();
    auto job = Job::new();
    executor.block_on(&job);
    emit(job.peek());
    std::block_on(&job); // expect: poll-after-done
    job.st = ASYNC_INIT;
    block_on(&job);
    std::replace(&job, Job::new()).drop();
    block_on(&job);
}

void deferred_drop_comes_last() {
    struct Job job = Job::new();
    defer job.drop();
    block_on(&job);
}

void library_future_after_its_drop(&Context cx) {
    struct Sleep nap = Sleep::new(1LL);
    nap.drop();
    nap.poll(cx); // expect: poll-after-done
}

void streams_go_on() {
    struct Interval beat = Interval::new(1LL);
    block_on(&beat);
    block_on(&beat);
    struct Sleep nap = Sleep::new(1LL);
    block_on(&nap);
    nap.reset(2LL);
    block_on(&nap);
}

void moves(&Context cx) {
    struct Job a = Job::new();
    struct Job b = Job::new();
    struct Job c = Job::new();
    struct Job d = Job::new();
    a.poll(cx);
    auto timed = timeout(a, 5LL); // expect: moved-after-poll
    b.poll(cx);
    auto task = AsyncTask::new(b); // expect: moved-after-poll
    c.poll(cx);
    std::swap(&c, &d); // expect: moved-after-poll
}

void no_moves(&Context cx) {
    struct Job a = Job::new();
    struct Job b = a;
    b.poll(cx);
    &Job alias = &b;
    emit(alias.total);
    std::drop(b);
    struct Job c = Job::new();
    c.poll(cx);
    unsafe { forget(c); }
}

void spawns(&Runtime runtime, &ThreadPool pool) {
    auto task = AsyncTask::new(Job::new());
    auto other = AsyncTask::new(Job::new());
    auto first = runtime.spawn(&task);
    auto second = pool.spawn(&other);
    auto third = pool.spawn(&task); // expect: spawned-twice
}

extern void *work(void *data);

void threads_share_an_argument(&Job job) {
    auto first = spawn(work, job);
    auto second = spawn(work, job);
    join(first);
    join(second);
}

struct Boss { int st; struct Job child; struct AsyncTask<struct Job> task; struct JoinHandle<int> handle; };

struct Poll<int> Boss::joins_each_lap(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (sample()) {
        self.task = AsyncTask::new(Job::new());
        self.handle = async_spawn(cx, &self.task);
        AWAIT(1, self.handle);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Boss::spawns_each_lap(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.task = AsyncTask::new(Job::new());
    while (sample()) {
        self.handle = async_spawn(cx, &self.task); // expect: spawned-twice
        ASYNC_YIELD(1);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Boss::forgets_to_await(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    self.child = Job::new();
    self.child.poll(cx); // expect: child-not-awaited
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Boss::frees_itself(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    unsafe { std::dealloc((void *)self); } // expect: state-freed
    ASYNC_RETURN(0);
    ASYNC_END;
}

void launch(&LocalExecutor executor, &Job job) { executor.spawn(job); }

void launched_twice(&LocalExecutor executor) {
    struct Job job = Job::new();
    launch(executor, &job);
    launch(executor, &job); // expect: spawned-twice
}

struct Poll<int> Boss::forgets_to_await_and_reads_its_own_field(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    self.child = Job::new();
    self.child.poll(cx); // expect: child-not-awaited
    ASYNC_RETURN(self.st);
    ASYNC_END;
}

struct Poll<int> Boss::looks_at_the_child_after_a_poll(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    self.child = Job::new();
    self.child.poll(cx);
    ASYNC_RETURN(self.child.st == ASYNC_DONE);
    ASYNC_END;
}
