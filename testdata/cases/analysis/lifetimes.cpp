// rules: all
// Making an object runs its constructor, and later its destructor.
#include "pt.h"

#include <mutex>

void delay(unsigned time), show(int value);

struct Pause {
    explicit Pause(unsigned time) { delay(time); }
};

struct Page {
    int line = 0;
    ~Page() { delay(20); }
};

struct Quick {
    ~Quick() { show(0); }
};

struct Release {
    std::mutex &held;
    explicit Release(std::mutex &mutex) : held(mutex) {}
    ~Release() { held.unlock(); }
};

static void print_page() { Page page; show(page.line); }
static std::mutex mutex;
static Page *kept;

PT_THREAD(makes_objects(struct pt *pt))
{
    PT_BEGIN(pt);
    {
        Pause none(0);
        Pause some(10); // expect: blocking-call
        Quick quick;
    }
    print_page(); // expect: blocking-call
    kept = new Page;
    delete kept; // expect: blocking-call
    mutex.lock();
    {
        std::lock_guard<std::mutex> guard(mutex, std::adopt_lock);
    }
    PT_YIELD(pt);
    mutex.lock();
    {
        Release release(mutex);
    }
    PT_YIELD(pt);
    PT_END(pt);
}

static std::mutex other;

struct ReleaseGlobal {
    ~ReleaseGlobal() { mutex.unlock(); }
};

template <class Action> struct AtExit {
    Action action;
    ~AtExit() { action(); }
};
template <class Action> AtExit<Action> at_exit(Action action) { return {action}; }

PT_THREAD(unlocks_at_end_of_scope(struct pt *pt))
{
    PT_BEGIN(pt);
    {
        mutex.lock();
        ReleaseGlobal release;
    }
    PT_YIELD(pt);
    {
        mutex.lock();
        auto release = at_exit([] { mutex.unlock(); });
    }
    PT_YIELD(pt);
    {
        other.lock(); // expect: lock-across-await
        mutex.lock();
        ReleaseGlobal release;
    }
    PT_YIELD(pt);
    other.unlock();
    PT_END(pt);
}
