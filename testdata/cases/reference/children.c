// rules: stale-future drop-misses-child drop-misses-done drop-unmade-child
#include "job.h"

#define PARENT(name) struct name { ASYNC_FUTURE(int); int state, i; bool is_armed; struct async_sleep a, b, many[3], *far; }
#define SLEEP(k, child) do { self->child = async_sleep(1); AWAIT(k, self->child); } while (0)
#define TWO_SLEEPS ASYNC_BEGIN(self->state, 2); SLEEP(1, a); SLEEP(2, b); ASYNC_RETURN(0); ASYNC_END

PARENT(by_switch);
POLL(by_switch_poll, by_switch) { TWO_SLEEPS; }
void by_switch_drop(struct by_switch *self) {
    switch (self->state) {
    case ASYNC_DONE: return;
    case 1: async_sleep_drop(&self->a); break;
    case 2: async_drop(&self->b.future); break;
    }
    self->state = ASYNC_DONE;
}

PARENT(by_copy);
POLL(by_copy_poll, by_copy) { TWO_SLEEPS; }
void by_copy_drop(struct by_copy *job) {
    const int was = job->state;
    job->state = ASYNC_DONE;
    if (was > 0)
        async_drop(was == 1 ? &job->a.future : &job->b.future);
}

PARENT(by_pointer);
POLL(by_pointer_poll, by_pointer) { TWO_SLEEPS; }
void by_pointer_drop(struct by_pointer *self) {
    async_future *child = NULL;
    if (1 == self->state)
        child = &self->a.future;
    else if (self->state == 2)
        child = &self->b.future;
    if (child)
        async_drop(child);
    self->state = -1;
}

PARENT(by_helpers);
POLL(by_helpers_poll, by_helpers) { TWO_SLEEPS; }
static void cancel(struct async_sleep *sleep) { async_drop(&sleep->future); }
static void finish(int *state) { *state = ASYNC_DONE; }
static bool is_at(const struct by_helpers *self, int point) { return self->state == point; }
void by_helpers_drop(struct by_helpers *self) {
    if (is_at(self, 1))
        cancel(&self->a);
    if (is_at(self, 2))
        cancel(&self->b);
    finish(&self->state);
}

PARENT(by_flag);
POLL(by_flag_poll, by_flag) {
    ASYNC_BEGIN(self->state, 1);
    self->is_armed = true;
    SLEEP(1, a);
    self->is_armed = false;
    ASYNC_RETURN(0);
    ASYNC_END;
}
void by_flag_drop(struct by_flag *self) {
    if (self->is_armed)
        async_drop(&self->a.future);
    self->state = ASYNC_DONE;
}

PARENT(off_by_one);
POLL(off_by_one_poll, off_by_one) {
    ASYNC_BEGIN(self->state, 3);
    SLEEP(1, a);
    ASYNC_YIELD(2);
    SLEEP(3, a); // expect: drop-misses-child
    ASYNC_RETURN(0);
    ASYNC_END;
}
void off_by_one_drop(struct off_by_one *self) {
    if (self->state >= 1 && self->state < 3)
        async_drop(&self->a.future);
    self->state = ASYNC_DONE;
}

PARENT(leaves_early);
POLL(leaves_early_poll, leaves_early) { TWO_SLEEPS; }
void leaves_early_drop(struct leaves_early *self) { // expect: drop-misses-done
    if (self->state == 1) {
        async_drop(&self->a.future);
        return;
    }
    if (self->state == 2)
        async_drop(&self->b.future);
    self->state = ASYNC_DONE;
}

PARENT(rewinds);
POLL(rewinds_poll, rewinds) { ASYNC_BEGIN(self->state, 0); ASYNC_RETURN(0); ASYNC_END; }
void rewinds_drop(struct rewinds *self) { // expect: drop-misses-done
    self->state = ASYNC_INIT;
}

PARENT(falls_through);
POLL(falls_through_poll, falls_through) { TWO_SLEEPS; }
void falls_through_drop(struct falls_through *self) {
    switch (self->state) {
    case 1: async_drop(&self->a.future);
    case 2: async_drop(&self->b.future); // expect: drop-unmade-child
    }
    self->state = ASYNC_DONE;
}

PARENT(no_drop);
POLL(no_drop_poll, no_drop) {
    ASYNC_BEGIN(self->state, 2);
    ASYNC_YIELD(1);
    SLEEP(2, a); // expect: drop-misses-child
    ASYNC_RETURN(0);
    ASYNC_END;
}

PARENT(in_an_array);
POLL(in_an_array_poll, in_an_array) {
    ASYNC_BEGIN(self->state, 1);
    for (self->i = 0; self->i < 3; self->i++)
        self->many[self->i] = async_sleep(1);
    for (self->i = 0; self->i < 3; self->i++)
        AWAIT(1, self->many[self->i]);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void in_an_array_drop(struct in_an_array *self) {
    for (int i = self->i; self->state == 1 && i < 3; i++)
        async_drop(&self->many[i].future);
    self->state = ASYNC_DONE;
}

PARENT(on_the_heap);
POLL(on_the_heap_poll, on_the_heap) {
    ASYNC_BEGIN(self->state, 1);
    for (;;) {
        self->far = malloc(sizeof *self->far);
        *self->far = async_sleep(1);
        AWAIT(1, *self->far);
        free(self->far);
    }
    ASYNC_END;
}
void on_the_heap_drop(struct on_the_heap *self) {
    if (self->state == 1) {
        async_drop(&self->far->future);
        free(self->far);
    }
    self->state = ASYNC_DONE;
}

#define DROPS_A(name) void name##_drop(struct name *self) { if (self->state > 0) async_drop(&self->a.future); self->state = ASYNC_DONE; }

PARENT(twice);
POLL(twice_poll, twice) {
    ASYNC_BEGIN(self->state, 3);
    SLEEP(1, a);
    if (ready())
        self->a = async_sleep(2);
    AWAIT(2, self->a); // expect: stale-future
    if (ready())
        self->a = async_sleep(2);
    else
        self->a = async_sleep(3);
    AWAIT(3, self->a);
    ASYNC_RETURN(0);
    ASYNC_END;
}
DROPS_A(twice)

PARENT(skips_the_making);
POLL(skips_the_making_poll, skips_the_making) {
    ASYNC_BEGIN(self->state, 1);
    self->a = async_sleep(1);
    while (ready()) {
        AWAIT(1, self->a); // expect: stale-future
        if (sample())
            continue;
        self->a = async_sleep(1);
    }
    ASYNC_RETURN(0);
    ASYNC_END;
}
DROPS_A(skips_the_making)

PARENT(either_branch);
POLL(either_branch_poll, either_branch) {
    ASYNC_BEGIN(self->state, 2);
    self->a = async_sleep(1);
    if (ready())
        AWAIT(1, self->a);
    else
        AWAIT(2, self->a);
    ASYNC_RETURN(0);
    ASYNC_END;
}
DROPS_A(either_branch)

PARENT(made_by_helpers);
static void arm(struct made_by_helpers *self) { self->a = async_sleep(1); }
void arm_elsewhere(struct async_sleep *sleep);
POLL(made_by_helpers_poll, made_by_helpers) {
    ASYNC_BEGIN(self->state, 2);
    for (;;) {
        arm(self);
        AWAIT(1, self->a);
        arm_elsewhere(&self->a);
        AWAIT(2, self->a);
    }
    ASYNC_END;
}
DROPS_A(made_by_helpers)

PARENT(helper_makes_nothing);
static void count(struct helper_makes_nothing *self) { self->i++; }
POLL(helper_makes_nothing_poll, helper_makes_nothing) {
    ASYNC_BEGIN(self->state, 1);
    self->a = async_sleep(1);
    for (;;) {
        count(self);
        AWAIT(1, self->a); // expect: stale-future
    }
    ASYNC_END;
}
DROPS_A(helper_makes_nothing)

PARENT(every_poll);
POLL(every_poll_poll, every_poll) {
    self->a = async_sleep(1);
    ASYNC_BEGIN(self->state, 1);
    AWAIT(1, self->a); // expect: stale-future
    ASYNC_RETURN(0);
    ASYNC_END;
}
DROPS_A(every_poll)

PARENT(first_poll_only);
POLL(first_poll_only_poll, first_poll_only) {
    if (self->state == ASYNC_INIT)
        self->a = async_sleep(1);
    ASYNC_BEGIN(self->state, 1);
    AWAIT(1, self->a);
    ASYNC_RETURN(0);
    ASYNC_END;
}
DROPS_A(first_poll_only)

PARENT(never_made);
POLL(never_made_poll, never_made) {
    ASYNC_BEGIN(self->state, 1);
    AWAIT(1, self->a); // expect: stale-future
    ASYNC_RETURN(0);
    ASYNC_END;
}
DROPS_A(never_made) // expect: drop-unmade-child
struct never_made never_made_new(void) { return (struct never_made){.b = async_sleep(1)}; }

PARENT(constructed);
POLL(constructed_poll, constructed) {
    ASYNC_BEGIN(self->state, 2);
    AWAIT(1, self->a);
    AWAIT(2, self->b);
    ASYNC_RETURN(0);
    ASYNC_END;
}
void constructed_drop(struct constructed *self) {
    async_drop(&self->a.future);
    async_drop(&self->b.future);
    self->state = ASYNC_DONE;
}
void constructed_init(struct constructed *out) {
    *out = (struct constructed){.a = async_sleep(1)};
    out->b = async_sleep(2);
}

struct rejoins { ASYNC_FUTURE(int); int state; struct async_join a; async_future *task; };
POLL(rejoins_poll, rejoins) {
    ASYNC_BEGIN(self->state, 2);
    self->a = async_join(self->task);
    AWAIT(1, self->a);
    AWAIT(2, self->a);
    ASYNC_RETURN(0);
    ASYNC_END;
}
DROPS_A(rejoins)

struct rewound { ASYNC_FUTURE(int); int state; struct by_switch a; };
ASYNC_IMPLEMENT(by_switch);
POLL(rewound_poll, rewound) {
    ASYNC_BEGIN(self->state, 2);
    self->a = (struct by_switch){.future = ASYNC_METHODS(by_switch)};
    for (;;) {
        self->a.state = ASYNC_INIT;
        AWAIT(1, self->a);
        self->a.i = 0;
        AWAIT(2, self->a); // expect: stale-future
    }
    ASYNC_END;
}
DROPS_A(rewound)
