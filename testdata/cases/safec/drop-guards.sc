// rules: drop-misses-child drop-misses-done
// A drop() may leave at once if the future is done already, however it tests for that.
#include <std/async/async.h>

#define SLEEPER(T) struct T { int st; struct Sleep nap; }; struct Poll<int> T::poll(&Context cx) { \
    ASYNC_BEGIN(self.st, 1); self.nap = Sleep::new(1LL); AWAIT(1, self.nap); ASYNC_RETURN(0); ASYNC_END; }

SLEEPER(BySign)
void BySign::drop() {
    if (self.st < 0) return;
    self.nap.drop();
    self.st = ASYNC_DONE;
}

SLEEPER(ByCopy)
void ByCopy::drop() {
    int was = self.st;
    if (was == ASYNC_DONE) return;
    if (was == 1) self.nap.drop();
    self.st = ASYNC_DONE;
}

SLEEPER(ByMethod)
bool ByMethod::done() const { return self.st == ASYNC_DONE; }
void ByMethod::drop() {
    if (self.done()) return;
    self.nap.drop();
    self.st = ASYNC_DONE;
}

SLEEPER(ByHelper)
void ByHelper::cancel() { self.nap.drop(); self.st = ASYNC_DONE; }
void ByHelper::drop() {
    if (self.st != ASYNC_DONE) self.cancel();
}

SLEEPER(NotWhenFresh)
void NotWhenFresh::drop() { // expect: drop-misses-done
    if (self.st <= 0) return;
    self.nap.drop();
    self.st = ASYNC_DONE;
}

// The child's own drop() is one statement, and is a drop all the same.
struct Leaf { int st; };
struct Leaf new_leaf();
void Leaf::drop() { self.st = ASYNC_DONE; }

struct Parent { int st; struct Leaf leaf; };
struct Poll<int> Parent::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    self.leaf = new_leaf();
    AWAIT(1, self.leaf);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void Parent::drop() { self.leaf.drop(); self.st = ASYNC_DONE; }
