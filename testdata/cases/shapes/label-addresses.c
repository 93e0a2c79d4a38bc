// rules: all
// Three libraries that resume through a saved label address.
#include "../libraries/lib/world.h"

// Every label has the same name, local to its block.
struct fibre { void *at; };
#define F_BEGIN(f) { char resumed = 1; (void)resumed; do { if ((f)->at != NULL) { goto *(f)->at; } } while (0)
#define F_MARK(f) do { __label__ resume; resume: (f)->at = &&resume; } while (0)
#define F_UNTIL(f, c) do { F_MARK(f); if (!(c)) return 0; } while (0)
#define F_YIELD(f) do { resumed = 0; F_MARK(f); if (!resumed) return 1; } while (0)
#define F_END(f) (f)->at = NULL; return 3; }

int same_label_thrice(struct fibre *f) { // points: 3
    int scratch;
    int kept; // expect: local-across-await
    F_BEGIN(f);
    scratch = sample();
    emit(scratch);
    F_YIELD(f);
    kept = sample();
    F_UNTIL(f, ready());
    emit(kept);
    F_YIELD(f);
    scratch = sample();
    emit(scratch);
    F_END(f);
}

int two_on_a_line_are_distinct(struct fibre *f) { // points: 2
    F_BEGIN(f);
    F_YIELD(f); F_YIELD(f);
    F_END(f);
}

// A call has its label first, and stores it only if the child waits. There is no end macro.
struct frame { void *label; };
struct context { struct frame frame; int count; struct context *child; };
enum status { S_DONE, S_WAIT };
#define GLUE2(a, b) a##b
#define GLUE(a, b) GLUE2(a, b)
#define HERE GLUE(point_, __LINE__)
#define s_resume(c) do { if ((c)->frame.label) goto *(c)->frame.label; } while (0)
#define s_yield(c) do { (c)->frame.label = &&HERE; emit(0); return S_WAIT; HERE:; } while (0)
#define s_call(c, function, child, ...) \
    do { \
        (child)->frame.label = NULL; \
    HERE: \
        if (function(child, ##__VA_ARGS__) == S_WAIT) { (c)->frame.label = &&HERE; return S_WAIT; } \
    } while (0)

enum status leaf(struct context *c, int amount) { // points: 1
    s_resume(c);
    s_yield(c);
    c->count += amount;
    return S_DONE;
}

enum status branch(struct context *c) { // points: 2
    s_resume(c);
    if (!ready())
        return S_DONE;
    s_call(c, leaf, c->child, 1);
    int amount = sample(); // expect: local-across-await
    s_call(c, leaf, c->child, amount);
    return S_DONE;
}

// A status member decides whether to leave, the functions give no value, and ending makes a label too.
struct step { void *label; int status; };
enum { T_BLOCKED, T_FINISHED = -1, T_YIELDED = -2 };
#define t_begin(t) do { if ((t)->label != NULL) goto *(t)->label; } while (0)
#define t_label(t, value) do { (t)->status = (value); HERE: (t)->label = &&HERE; } while (0)
#define t_wait(t, c) do { t_label(t, T_BLOCKED); if (!(c)) return; } while (0)
#define t_yield(t) do { t_label(t, T_YIELDED); if ((t)->status == T_YIELDED) { (t)->status = T_BLOCKED; return; } } while (0)
#define t_exit(t, value) do { t_label(t, value); return; } while (0)
#define t_end(t) t_label(t, T_FINISHED)

void status_decides(struct step *t) { // points: 2
    int before = 0; // expect: local-across-await
    int last = 0;
    t_begin(t);
    before = sample();
    t_yield(t);
    emit(before);
    t_wait(t, ready());
    last = sample();
    if (last)
        t_exit(t, 5);
    emit(last);
    t_end(t);
}
