// rules: stale-future drop-misses-child drop-misses-done drop-unmade-child
#include <std/async/async.h>

extern int sample();

struct Kinds {
    int st; int got;
    struct Interval beat; struct Sleep nap; struct YieldNow turn; struct ChanRecv<int> recv;
    struct AsyncChannel<int> channel;
    void rearm();
};

void Kinds::rearm() { self.turn = YieldNow::new(); }

struct Poll<int> Kinds::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 5);
    self.beat = std::Interval::new(5LL);
    self.nap = Sleep::new(1LL);
    self.recv = self.channel.recv();
    while (sample()) {
        AWAIT(1, self.beat);
        AWAIT(2, self.nap);
        self.nap.reset(2LL);
        self.rearm();
        AWAIT(3, self.turn);
        std::replace(&self.turn, YieldNow::new()).drop();
        AWAIT(4, self->turn);
        AWAIT_INTO(5, self.got, self.recv); // expect: stale-future
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Kinds::drop() {
    match (self.st) {
        case 1: self.beat.drop();
        case 2: drop(self.nap);
        case 3..4: std::replace(&self.turn, YieldNow::new()).drop();
        case 5: { self.recv.drop(); }
        default: {}
    }
    self.st = ASYNC_DONE;
}

struct Ranges { int st; struct Sleep nap; };

struct Poll<int> Ranges::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    self.nap = Sleep::new(1LL);
    AWAIT(1, self.nap);
    self.nap = Sleep::new(1LL);
    AWAIT(2, self.nap);
    self.nap = Sleep::new(1LL);
    AWAIT(3, self.nap); // expect: drop-misses-child
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Ranges::drop() {
    match (self.st) {
        case 1..2: self.nap.drop();
        default: {}
    }
    self.st = ASYNC_DONE;
}

struct Deferred { int st; struct Sleep nap; void cancel(); };

struct Poll<int> Deferred::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.nap = Sleep::new(1LL);
    AWAIT(1, self.nap);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Deferred::cancel() { self.nap.drop(); }

void Deferred::drop() {
    defer self.st = ASYNC_DONE;
    if (self.st != 1) return;
    self.cancel();
    return;
}

struct Replaced { int st; struct Sleep nap; };

struct Poll<int> Replaced::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.nap = Sleep::new(1LL);
    AWAIT(1, self.nap);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Replaced::drop() {
    if (std::replace(&self.st, ASYNC_DONE) == 1) self.nap.drop();
}

struct Forgets { int st; struct Sleep nap; };

struct Poll<int> Forgets::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.nap = Sleep::new(1LL);
    AWAIT(1, self.nap); // expect: drop-misses-child
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Forgets::drop() {
    unsafe { forget(self.nap); }
    self.st = ASYNC_DONE;
}

generic<F> struct Twice { int st; F inner; struct Sleep pause; };

generic<F> struct Poll<int> Twice::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    AWAIT(1, self.inner);
    self.pause = Sleep::new(1LL);
    AWAIT(2, self.pause);
    AWAIT(3, self.inner); // expect: stale-future
    ASYNC_RETURN(0);
    ASYNC_END;
}

generic<F> struct Twice<F> twice(F inner) { return (struct Twice<F>){.st = ASYNC_INIT, .inner = inner}; }

generic<F> void Twice::drop() {
    self.inner.drop();
    if (self.st >= 1) self.pause.drop(); // expect: drop-unmade-child
    self.st = ASYNC_DONE;
}

struct InTheAwait { int st; };

struct Poll<int> InTheAwait::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    AWAIT(1, Sleep::new(5LL)); // expect: stale-future
    ASYNC_RETURN(0);
    ASYNC_END;
}

void InTheAwait::drop() { self.st = ASYNC_DONE; }

struct Rewinds { int st; struct Deferred child; };

struct Poll<int> Rewinds::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (sample()) {
        self.child.st = ASYNC_INIT;
        AWAIT(1, self.child);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Rewinds::drop() {
    if (self.st == ASYNC_DONE) return;
    if (self.st == 1) self.child.drop();
    self.st = ASYNC_DONE;
}

namespace left {
struct Same { int st; struct Sleep a; };
struct Poll<int> Same::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.a = Sleep::new(1LL);
    AWAIT(1, self.a);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Same::drop() { if (self.st == 1) self.a.drop(); self.st = ASYNC_DONE; }
}

namespace right {
struct Same { int st; struct Sleep b; };
struct Poll<int> Same::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.b = Sleep::new(1LL);
    AWAIT(1, self.b);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Same::drop() { if (self.st == 1) self.b.drop(); self.st = ASYNC_DONE; }
}
