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
