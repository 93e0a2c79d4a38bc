// rules: lock-across-await blocking-call local-across-await
#include <std/async/async.h>

struct Job { int st; struct Mutex<int> count; struct Spinlock spin; unsigned long long raw; struct Sleep nap; };

void Job::bump() { auto guard = self.count.lock(); guard.set(1); guard.drop(); }
void Job::clear() { auto guard = self.count.lock(); defer drop(guard); guard.set(0); }
struct MutexGuard<int> Job::enter() { return self.count.lock(); }

struct Poll<int> Job::guards_in_helpers(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.bump();
    self.clear();
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::guard_from_a_helper(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.enter(); // expect: lock-across-await
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::tries_until_it_has_the_lock(&Context cx) {
    ASYNC_BEGIN(self.st, 6);
    while (!self.spin.trylock()) { ASYNC_YIELD(1); }
    self.spin.unlock();
    while (mutex_trylock(&self.raw) != 0) { ASYNC_YIELD(2); }
    mutex_unlock(&self.raw);
    while (!self.spin.trylock()) { ASYNC_YIELD(3); } // expect: lock-across-await
    ASYNC_YIELD(4);
    self.spin.unlock();
    while (mutex_trylock(&self.raw) != 0) { ASYNC_YIELD(5); } // expect: lock-across-await
    ASYNC_YIELD(6);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Sleep sleep(long long ms) { return Sleep::new(ms); }
namespace path { int join(int a, int b) { return a + b; } }

struct Poll<int> Job::own_names(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.nap = sleep(5LL);
    AWAIT(1, self.nap);
    ASYNC_RETURN(path::join(1, 2));
    ASYNC_END;
}

struct Poll<int> Job::fills_a_container(&Context cx) {
    struct String text = String::new(); // expect: local-across-await
    ASYNC_BEGIN(self.st, 1);
    text.push_str("a");
    ASYNC_YIELD(1);
    ASYNC_RETURN(text.length());
    ASYNC_END;
}
