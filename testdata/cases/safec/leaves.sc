// rules: all
#include <std/async/async.h>

struct Gate { int open; int asked; struct WakerSlot slot; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Gate::poll(&Context cx) { // points: 2
    if (self.open != 0) return Poll::ready(1);
    if (self.asked > 3) return Poll::pending(); // expect: pending-without-wake
    self.slot.register_(&cx.waker);
    return Poll::pending();
}
void Gate::drop() { self.slot.clear(); }

struct Turn { int open; int asked; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Turn::poll(&Context cx) {
    if (self.asked == 0) {
        self.asked = 1;
        cx.wake_by_ref();
        return Poll::pending();
    }
    thread_sleep_ms(5UL); // expect: blocking-call
    struct Poll<int> status = Poll::pending();
    if (self.open != 0) return Poll::ready(1);
    return status; // expect: pending-without-wake
}
void Turn::drop() { }

struct Line { int count; struct WaitList waiters; };

struct Ticket { ?&Line line; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Ticket::poll(&Context cx) {
    match (self.line) {
        case null: return Poll::ready(0);
        case some(line): {
            if (line.count > 0) return Poll::ready(1);
            line.waiters.add(0, &cx.waker);
            return Poll::pending();
        }
    }
}
void Ticket::drop() { }

struct Any { []struct Gate gates; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Any::poll(&Context cx) {
    for (unsigned long i = 0UL; i < self.gates.len; i = i + 1UL) {
        if (self.gates[i].poll(cx).is_ready() != 0) return Poll::ready(1);
    }
    return Poll::pending();
}
void Any::drop() { }

static int has_timers(&Context cx) { return cx.timers.is_null() == 0 ? 1 : 0; }
static void enlist(&Context cx, &Line line) { line.waiters.add(0, &cx.waker); }

struct Clocked { struct Line line; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Clocked::poll(&Context cx) {
    if (self.line.count > 0) return Poll::ready(1);
    if (has_timers(cx) != 0) return Poll::pending(); // expect: pending-without-wake
    enlist(cx, &self.line);
    return Poll::pending();
}
void Clocked::drop() { }

struct Stages { int stage; struct Gate first; struct Gate second; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Stages::poll(&Context cx) {
    if (self.stage != 0) return self.second.poll(cx);
    struct Poll<int> status = self.first.poll(cx);
    if (status.is_pending() != 0) return Poll::pending();
    self.stage = 1;
    return Poll::pending(); // expect: pending-without-wake
}
void Stages::drop() { }

struct Pause { int is_begun; struct Sleep nap; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Pause::poll(&Context cx) {
    if (self.is_begun == 0) {
        self.is_begun = 1;
        self.nap = Sleep::new(5LL);
    }
    if (self.nap.poll(cx).is_ready() == 0) return Poll::pending();
    self.nap = Sleep::new(5LL);
    return Poll::ready(1);
}
void Pause::drop() { self.nap.drop(); }

struct Restless { struct Sleep nap; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Restless::poll(&Context cx) {
    self.nap = Sleep::new(5LL); // expect: reset-every-poll
    if (self.nap.poll(cx).is_ready() == 0) return Poll::pending();
    return Poll::ready(1);
}
void Restless::drop() { self.nap.drop(); }

struct Late { long long due; struct Poll<int> poll(&Context cx); void drop(); };
struct Poll<int> Late::poll(&Context cx) {
    self.due = async_mono_ms() + 5LL; // expect: reset-every-poll
    if (async_mono_ms() >= self.due) return Poll::ready(1);
    cx.wake_by_ref();
    return Poll::pending();
}
void Late::drop() { }

struct Hasty { int permits; struct WakerSlot slot; struct Poll<int> poll(&Context cx); };
struct Poll<int> Hasty::poll(&Context cx) {
    if (self.permits < 0) return Poll::pending(); // expect: pending-without-wake
    if (self.permits > 0) {
        self.permits = self.permits - 1;
        return Poll::ready(1);
    }
    self.slot.register_(&cx.waker);
    return Poll::pending();
}
