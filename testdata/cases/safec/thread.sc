// rules: blocking-call lock-across-await child-not-awaited
// The same method name blocks on one type and makes a future on another.
#include <std/async/async.h>

extern int sample();
extern void *work(void *data);

struct Meter { int total; void run(); void join(int other); void lock(); };
void Meter::run() { self.total += 1; }
void Meter::join(int other) { self.total += other; }
void Meter::lock() { self.total = 0; }

struct Job {
    int st; unsigned long long raw; int channel;
    struct Meter meter; struct LocalExecutor executor; &ThreadPool pool; struct SpawnedThread thread;
    struct Mutex<int> mutex; struct RwLock<int> table; struct Spinlock spin; struct MutexGuard<int> guard;
    struct AsyncMutex async_mutex; struct MutexLock lock; struct AsyncChannel<int> inbox; struct ChanRecv<int> recv;
    struct Sleep nap;
    void settle();
};

void Job::settle() { std::thread_sleep_ms(5); }

struct Poll<int> Job::blocks(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    self.settle(); // expect: blocking-call
    time_sleep_ns(5LL); // expect: blocking-call
    self.executor.run(); // expect: blocking-call
    self.executor.block_on(&self.nap); // expect: blocking-call
    self.pool.wait_idle(); // expect: blocking-call
    self.thread.join(); // expect: blocking-call
    join(spawn(work, null)); // expect: blocking-call
    chan_recv(self.channel, &self.raw); // expect: blocking-call
    spawn_scoped(work, null); // expect: blocking-call
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::only_named_like_it(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    self.meter.run();
    self.meter.join(1);
    self.meter.lock();
    self.lock = self.async_mutex.lock();
    AWAIT(1, self.lock);
    self.recv = self.inbox.recv();
    AWAIT(2, self.recv);
    ASYNC_YIELD(3);
    self.async_mutex.unlock();
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::holds(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    self.spin.lock(); // expect: lock-across-await
    ASYNC_YIELD(1);
    self.spin.unlock();
    self.guard = self.mutex.lock(); // expect: lock-across-await
    ASYNC_YIELD(2);
    self.guard.drop();
    std::mutex_lock(&self.raw); // expect: lock-across-await
    if (sample()) std::mutex_unlock(&self.raw);
    ASYNC_YIELD(3);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::releases(&Context cx) {
    ASYNC_BEGIN(self.st, 4);
    { auto guard = self.mutex.lock(); drop(guard); }
    ASYNC_YIELD(1);
    self.guard = self.mutex.lock();
    self.guard.drop();
    ASYNC_YIELD(2);
    self.spin.lock();
    match (self.channel) { case 0: self.spin.unlock(); default: { self.spin.unlock(); } }
    ASYNC_YIELD(3);
    rwlock_rdlock(&self.raw);
    rwlock_rdunlock(&self.raw);
    ASYNC_YIELD(4);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::forgets_to_await_a_sleep(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    self.nap = Sleep::new(1LL);
    self.nap.poll(cx); // expect: child-not-awaited
    ASYNC_RETURN(0);
    ASYNC_END;
}
