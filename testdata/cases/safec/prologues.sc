// rules: all
#include <std/async/async.h>

#define FUTURE(name, members) struct name { int st; members struct Poll<int> poll(&Context cx); void drop(); }

struct Nap { int st; struct Sleep nap; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Nap::poll(&Context cx) {
    self.nap = Sleep::new(5LL);
    ASYNC_BEGIN(self.st, 1);
    AWAIT(1, self.nap); // expect: stale-future
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Nap::drop() { if (self.st == 1) self.nap.drop(); self.st = ASYNC_DONE; }

struct Beat { int st; struct Interval beat; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Beat::poll(&Context cx) {
    self.beat = Interval::new(5LL);
    ASYNC_BEGIN(self.st, 1);
    while (1) { AWAIT(1, self.beat); } // expect: stale-future
    ASYNC_END;
}
void Beat::drop() { if (self.st == 1) self.beat.drop(); self.st = ASYNC_DONE; }

FUTURE(Due, long long due;);
struct Poll<int> Due::poll(&Context cx) {
    self.due = async_mono_ms() + 5LL; // expect: reset-every-poll
    ASYNC_BEGIN(self.st, 1);
    while (async_mono_ms() < self.due) { ASYNC_YIELD(1); }
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Due::drop() { self.st = ASYNC_DONE; }

struct Pace { long long last; void mark(); int is_due() const; };
void Pace::mark() { self.last = async_mono_ms(); }
int Pace::is_due() const { return async_mono_ms() - self.last >= 10LL ? 1 : 0; }

FUTURE(Once, struct Pace pace; int laps;);
struct Poll<int> Once::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.pace.mark();
    for (self.laps = 0; self.laps < 9; self.laps = self.laps + 1) {
        while (self.pace.is_due() == 0) { ASYNC_YIELD(1); } // expect: timer-not-rearmed
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Once::drop() { self.st = ASYNC_DONE; }

FUTURE(Each, struct Pace beat; int laps;);
struct Poll<int> Each::poll(&Context cx) {
    long long now = async_mono_ms();
    ASYNC_BEGIN(self.st, 1);
    for (self.laps = 0; self.laps < 9; self.laps = self.laps + 1) {
        self.beat.last = now;
        while (now - self.beat.last < 5LL) { ASYNC_YIELD(1); }
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Each::drop() { self.st = ASYNC_DONE; }

FUTURE(Fill, int have;);
struct Poll<int> Fill::poll(&Context cx) {
    int have = self.have; // expect: stale-prologue
    ASYNC_BEGIN(self.st, 1);
    while (have < 9) {
        ASYNC_YIELD(1);
        self.have = self.have + 1;
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Fill::drop() { self.st = ASYNC_DONE; }

static struct CancelToken stop;

FUTURE(Quit, int flushed;);
struct Poll<int> Quit::poll(&Context cx) {
    if (stop.is_cancelled() != 0) goto quit; // expect: jump-past-dispatch
    ASYNC_BEGIN(self.st, 2);
    ASYNC_YIELD(1);
quit:
    self.flushed = self.flushed + 1;
    ASYNC_YIELD(2);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Quit::drop() { self.st = ASYNC_DONE; }

FUTURE(Leave, int failed;);
struct Poll<int> Leave::poll(&Context cx) {
    if (self.failed != 0) goto out;
    ASYNC_BEGIN(self.st, 1);
    ASYNC_YIELD(1);
out:
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Leave::drop() { self.st = ASYNC_DONE; }

static int is_open = 0;

FUTURE(Spin, int unused;);
struct Poll<int> Spin::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    while (is_open == 0) { } // expect: loop-without-await
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Spin::drop() { self.st = ASYNC_DONE; }

static struct AsyncChannel<int> queue;

FUTURE(Drain, int sum;);
struct Poll<int> Drain::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    is_open = 1;
    while (1) {
        while (queue.len() > 0UL) self.sum = self.sum + queue.try_recv().default(0);
        ASYNC_YIELD(1);
    }
    ASYNC_END;
}
void Drain::drop() { self.st = ASYNC_DONE; }

FUTURE(Count, int unused;);
struct Poll<int> Count::poll(&Context cx) {
    static int lap = 0; // expect: shared-static
    ASYNC_BEGIN(self.st, 1);
    for (lap = 0; lap < 3; lap = lap + 1) { ASYNC_YIELD(1); }
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Count::drop() { self.st = ASYNC_DONE; }

static struct AsyncTask<struct Count, int> counts[2];

void count_twice() {
    struct Runtime rt = Runtime::new(); defer drop(rt);
    for (int i = 0; i < 2; i = i + 1) {
        struct Count count;
        count.st = ASYNC_INIT;
        counts[i] = AsyncTask::new(count);
        drop(rt.spawn(&counts[i]));
    }
    rt.run();
}

FUTURE(Slow, int unused;);
struct Poll<int> Slow::poll(&Context cx) {
    thread_sleep_ms(5UL); // expect: blocking-call
    return Poll::ready(0);
}
void Slow::drop() { }

void polls_for_ever() {
    struct Context cx = Context::noop(); defer drop(cx);
    struct Leave leave; defer drop(leave);
    leave.st = ASYNC_INIT;
    while (1) { leave.poll(&cx); } // expect: poll-after-done
}
