// rules: all
#include <std/async/async.h>

#define FIRST 1
#define ALSO_FIRST FIRST
#define PAUSE(k) { emit(k); ASYNC_YIELD(k) }
#define BARE_PAUSE(k) ASYNC_YIELD(k)
#define SAFE_PAUSE(k) do { ASYNC_YIELD(k); } while (0)

extern int sample();
extern void emit(int value);
const int THIRD = 3;
enum Mode { Idle, Busy };
union Message { int number; double ratio; };

struct Job { int st; int i; ?int maybe; enum Mode mode; union Message message; };

struct Poll<int> Job::without_semicolons(&Context cx) { // points: 3
    ASYNC_BEGIN(self->st, 3)
    ASYNC_YIELD(3)
    if (sample()) PAUSE(ALSO_FIRST)
    if (sample()) SAFE_PAUSE(2); else emit(0);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::numbers(&Context cx) {
    ASYNC_BEGIN(self.st, 4); // expect: missing-point
    ASYNC_YIELD(1);
    PAUSE(FIRST) // expect: duplicate-point
#if 0
    ASYNC_YIELD(2); } } junk (
#endif
    ASYNC_YIELD(3);
    ASYNC_YIELD(4);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::spellings(&Context cx) {
    ASYNC_BEGIN(self.st, 3);
    ASYNC_YIELD(0x1); // expect: point-out-of-range
    ASYNC_YIELD(2LL); // expect: point-out-of-range
    ASYNC_YIELD(THIRD); // expect: point-out-of-range
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::unbraced(&Context cx) {
    ASYNC_BEGIN(self.st, 6);
    if (sample()) emit(0); else if (sample()) ASYNC_YIELD(1); // expect: unbraced-await
    while (sample()) BARE_PAUSE(2); // expect: unbraced-await
    outer: for (self.i = 0; self.i < 3; self.i += 1)
        if (sample()) ASYNC_YIELD(3); // expect: unbraced-await
    switch (self.i) {
    case 1: ASYNC_YIELD(4); break;
    default: ASYNC_YIELD(5);
    }
again: ASYNC_YIELD(6);
    if (sample()) goto again;
    if (sample()) ASYNC_RETURN(1); else ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::in_matches(&Context cx) {
    ASYNC_BEGIN(self.st, 4);
    match (self.mode) {
        case Idle: { while (sample()) { unsafe { PAUSE(1) } } } // expect: await-in-match
        default: { match (self.i) { case 1..9, 12: { ASYNC_YIELD(2); } } } // expect: await-in-match
    }
    match (self.message) {
        case .number(n): self.i = n;
        case .ratio(r): { ASYNC_YIELD(3); emit((int)r); } // expect: await-in-match // expect: local-across-await
    }
    self.i = match (self.maybe) { case some(v): v + 1, case none: 0, };
    ASYNC_YIELD(4);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::in_compile_time_choices(&Context cx) {
    ASYNC_BEGIN(self.st, 2);
    if const (sizeof(long) == 8) { emit(8); } else { ASYNC_YIELD(1); } // expect: misplaced-await
    unsafe { ASYNC_YIELD(2); }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::complete_match(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    match (self.maybe) {
        case some(v): ASYNC_RETURN(v);
        case none: ASYNC_RETURN(0);
    }
    ASYNC_END;
}

struct Poll<int> Job::every_enumerator(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    match (self.mode) {
        case Idle: ASYNC_RETURN(0);
        case Busy: ASYNC_RETURN(1);
    }
    ASYNC_END;
}

struct Poll<int> Job::incomplete_match(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    match (self.i) {
        case 0: ASYNC_RETURN(0);
        case 1..9: ASYNC_RETURN(1);
    }
    ASYNC_END; // expect: missing-return
}

struct Poll<int> Job::break_in_a_match_leaves_the_loop(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    while (true) {
        match (self.i) { case 0: break; default: emit(1); }
        ASYNC_YIELD(1);
    }
    ASYNC_END; // expect: missing-return
}

struct Poll<int> Job::labelled_loops(&Context cx) {
    ASYNC_BEGIN(self.st, 1);
    outer: while (true) {
        ASYNC_YIELD(1);
        while (true) {
            if (sample()) continue outer;
        }
    }
    ASYNC_END;
}

struct Poll<int> Job::labelled_loop_spins(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    outer: while (true) { // expect: loop-without-await
        for (;;) {
            if (sample()) continue outer;
        }
    }
    ASYNC_END;
}

struct Poll<int> Job::panics(&Context cx) {
    ASYNC_BEGIN(self.st, 0);
    if (sample()) { ASYNC_RETURN(0); }
    if (sample()) { PANIC("no"); } else { std::panic_at("job.sc", 1, "no"); }
    ASYNC_END;
}

extern ?int parse();

struct Poll<int> Job::hidden_returns(&Context cx) {
    if (self.i < 0) return Poll::pending(); // expect: pending-without-wake
    ASYNC_BEGIN(self.st, 1);
    ASYNC_YIELD(1);
    emit(1 + try parse()); // expect: plain-return
    match (self.maybe) {
        case none: return Poll::ready(0); // expect: plain-return
        default: emit(parse().default(0));
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> free_function(&Job job, &Context cx) { // points: 1
    ASYNC_BEGIN(job.st, 1);
    ASYNC_YIELD(1);
    ASYNC_RETURN(0);
    ASYNC_END;
}

struct Poll<int> Job::by_hand(&Context context) { // not a coroutine
    if (self.i > 0) return Poll::ready(self.i);
    return Poll::pending();
}
