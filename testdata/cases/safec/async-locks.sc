// rules: lock-not-released
#include <std/async/async.h>

static struct AsyncMutex wire;
static struct AsyncMutex baton;
static struct AsyncSemaphore seats;
static struct AsyncSemaphore arrivals;

static void give_wire() { wire.unlock(); }

struct Early { int st; int n; struct MutexLock lk; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Early::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    self.lk = wire.lock();
    AWAIT(1, self.lk);
    if (self.n < 0) ASYNC_RETURN(1); // expect: lock-not-released
    ASYNC_YIELD(2);
    ASYNC_YIELD(3); // expect: lock-not-released
    give_wire();
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Early::drop() {
    if (self.st == 1) self.lk.drop();
    if (self.st == 2) give_wire();
    self.st = ASYNC_DONE;
}

struct Laps { int st; int n; int skip; struct MutexLock lk; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Laps::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (1) {
        self.lk = wire.lock(); // expect: lock-not-released
        AWAIT(1, self.lk);
        if (self.skip != 0) continue;
        wire.unlock();
    }
    ASYNC_END;
}
void Laps::drop() { if (self.st == 1) self.lk.drop(); self.st = ASYNC_DONE; }

struct Optional { int st; int shared; int held; struct MutexLock lk; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Optional::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 2);
    if (self.shared != 0) {
        self.lk = wire.lock();
        AWAIT(1, self.lk);
        self.held = 1;
    }
    ASYNC_YIELD(2);
    if (self.shared != 0) wire.unlock();
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Optional::drop() {
    if (self.st == 1) self.lk.drop();
    if (self.st == 2 && self.held != 0) wire.unlock();
    self.st = ASYNC_DONE;
}

struct Tries { int st; int n; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Tries::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (wire.try_lock() == 0) { ASYNC_YIELD(1); }
    if (self.n == 0) ASYNC_RETURN(0); // expect: lock-not-released
    wire.unlock();
    ASYNC_RETURN(1);
    ASYNC_END;
}
void Tries::drop() { self.st = ASYNC_DONE; }

struct Guest { int st; struct SemAcquire ask; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Guest::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    self.ask = arrivals.acquire(1LL);
    AWAIT(1, self.ask);
    self.ask = seats.acquire(1LL);
    AWAIT(2, self.ask);
    ASYNC_YIELD(3); // expect: lock-not-released
    seats.release(1LL);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Guest::drop() { if (self.st == 1 || self.st == 2) self.ask.drop(); self.st = ASYNC_DONE; }

struct Opens { int st; struct MutexLock lk; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Opens::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.lk = baton.lock();
    AWAIT(1, self.lk);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Opens::drop() { if (self.st == 1) self.lk.drop(); self.st = ASYNC_DONE; }

void close_what_was_opened() { baton.unlock(); }
