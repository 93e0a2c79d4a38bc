// rules: all
// The switch is the body of a `for` that runs once, and its first case labels the user's block.
#include "../libraries/lib/world.h"

enum { GO_INIT = 0, GO_DONE = -1, GO_FINAL = -2 };
enum { GO_FINISHED, GO_YIELDED, GO_AWAITING };
struct go_state { int at, recover_at, error; };
struct task { struct go_state go; int i; char *block; struct task *child; };

#define GO_LINE(offset) (100000 * (offset) + __LINE__)
#define go_async(t) \
    if (0) goto go_again; else \
    for (struct go_state *go_ = &(t)->go; go_->at != GO_DONE; go_->at = GO_DONE) \
        go_again: switch (go_->at) case GO_INIT:
#define go_yield do { go_->at = GO_LINE(1); return GO_YIELDED; case GO_LINE(1):; } while (0)
#define go_await(c) do { go_->at = GO_LINE(2); case GO_LINE(2): if (!(c)) return GO_AWAITING; } while (0)
#define go_await_child(call) \
    do { go_->at = GO_LINE(3); case GO_LINE(3): { int go_result = call; if (go_result != GO_FINISHED) return go_result; } } while (0)
#define go_yield_then_await(c) do { go_yield; go_await(c); } while (0)
#define go_return do { go_->at = go_->at >= 0 ? GO_FINAL : GO_DONE; goto go_again; } while (0)
#define go_throw(code) \
    do { go_->error = code; go_->recover_at = GO_LINE(4); go_->at = GO_FINAL; goto go_again; case GO_LINE(4):; } while (0)
#define go_finalize case GO_FINAL

int generator(struct task *t) { // points: 4
    go_async(t) {
        for (t->i = 0; t->i < 3; t->i++)
            go_yield;
        go_await(ready());
        go_yield_then_await(ready());
    }
    return GO_FINISHED;
}

int loses_its_counter(struct task *t) { // points: 2
    go_async(t) {
        for (int i = 0; i < 3; i++) // expect: local-across-await
            go_yield;
        go_await_child(generator(t->child));
    }
    return GO_FINISHED;
}

int jumping_back_is_no_suspension(struct task *t) { // points: 0
    int code = 0;
    go_async(t) {
        code = sample();
        if (code < 0)
            go_return;
        if (code > 9)
            go_throw(code);
        go_finalize:
        emit(code);
    }
    return GO_FINISHED;
}

int cancelled_from_a_suspension(struct task *t) { // points: 1
    char *block = NULL; // expect: local-across-await
    go_async(t) {
        block = malloc(8);
        go_yield;
        block = NULL;
        go_finalize:
        free(block);
    }
    return GO_FINISHED;
}

int cleanup_may_suspend(struct task *t) { // points: 2
    go_async(t) {
        t->block = malloc(8);
        go_yield;
        if (sample())
            go_return;
        emit(1);
        go_finalize:
        go_await(ready());
        free(t->block);
    }
    return GO_FINISHED;
}

// A sum type's `match` is a switch under loops that run once.
struct shape { int tag, size; };
#define when(s) for (const struct shape *matched = (s); matched; matched = NULL) switch (matched->tag)
#define is(tag, name) break; case tag: for (const int *name = &matched->size; name; name = NULL)
#define otherwise break; default:

int suspends_in_an_arm(struct task *t, const struct shape *shape) { // points: 1
    go_async(t) {
        when(shape) {
            is(1, size) emit(*size);
            otherwise go_yield; // expect: await-in-switch
        }
    }
    return GO_FINISHED;
}

int suspends_after_the_match(struct task *t, const struct shape *shape) { // points: 1
    go_async(t) {
        when(shape) {
            is(1, size) emit(*size);
            otherwise emit(0);
        }
        go_yield;
    }
    return GO_FINISHED;
}
