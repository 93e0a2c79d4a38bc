#include <std/async/async.h>

#define FIRST 1

struct Job { int st; struct Sleep a; struct Sleep b; struct Sleep c; void drop(); };

struct Poll<int> Job::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 5);
    self.a = Sleep::new(1LL);
    AWAIT(FIRST, self.a);
    self.b = Sleep::new(1LL);
    AWAIT(3, self.b);
    self.c = Sleep::new(1LL);
    AWAIT(5, self.c);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Job::drop() {
    match (self.st) {
        case FIRST, 2: { self.a.drop(); }
        case 5: { self.c.drop(); }
        default: return;
    }
    self.st = ASYNC_DONE;
}

struct Other { int st; struct Sleep a; struct Sleep b; void drop(); };

struct Poll<int> Other::poll(&Context cx) {
    ASYNC_BEGIN(self.st, 2);
    self.a = Sleep::new(1LL);
    AWAIT(1, self.a);
    self.b = Sleep::new(1LL);
    AWAIT(2, self.b);
    ASYNC_RETURN(0);
    ASYNC_END;
}

void Other::drop() { if (self.st == 2) self.b.drop(); }
