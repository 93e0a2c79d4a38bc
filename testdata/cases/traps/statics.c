// rules: shared-static
#include "thread.h"

#define COUNT_TO_THREE(t, i) for (i = 0; i < 3; i++) YIELD(t)

static int side_by_side(struct thread *t) {
    static int i; // expect: shared-static
    static int runs;
    static int limit;
    BEGIN(t);
    limit = 3;
    runs++;
    for (i = 0; i < limit; i++)
        YIELD(t);
    emit(runs);
    END(t);
}

static int one_after_another(struct thread *t) {
    static int i;
    BEGIN(t);
    COUNT_TO_THREE(t, i);
    END(t);
}

static int takes_turns(struct thread *t) {
    static int is_taken, i;
    BEGIN(t);
    UNTIL(t, !is_taken);
    is_taken = 1;
    COUNT_TO_THREE(t, i);
    is_taken = 0;
    END(t);
}

static int child_of_two_tasks(struct thread *t) {
    static int i; // expect: shared-static
    BEGIN(t);
    COUNT_TO_THREE(t, i);
    END(t);
}

static int first_task(struct thread *t) {
    static struct thread child;
    BEGIN(t);
    SPAWN(t, &child, child_of_two_tasks(&child));
    END(t);
}

static int second_task(struct thread *t) {
    static struct thread child, other;
    BEGIN(t);
    SPAWN(t, &child, child_of_two_tasks(&child));
    SPAWN(t, &child, one_after_another(&child));
    SPAWN(t, &other, one_after_another(&other));
    END(t);
}

static int (*const tasks[])(struct thread *t) = {first_task, second_task};

static int child_of_two_stages(struct thread *t) {
    static int i;
    BEGIN(t);
    COUNT_TO_THREE(t, i);
    END(t);
}

#define STAGE(name) static int name(struct thread *t) { \
    static struct thread child; BEGIN(t); SPAWN(t, &child, child_of_two_stages(&child)); END(t); }
STAGE(first_stage)
STAGE(second_stage)

int stages_in_turn(struct thread *t) {
    static int (*const stages[])(struct thread *t) = {first_stage, second_stage};
    static struct thread child;
    static int stage;
    BEGIN(t);
    for (stage = 0; stage < 2; stage++)
        SPAWN(t, &child, stages[stage](&child));
    END(t);
}

static int child_of_endless_tasks(struct thread *t) {
    static int i; // expect: shared-static
    BEGIN(t);
    COUNT_TO_THREE(t, i);
    END(t);
}

static int child_under_a_lock(struct thread *t) {
    static int i;
    BEGIN(t);
    COUNT_TO_THREE(t, i);
    END(t);
}

static int permits = 1;
#define TAKE(t, count) do { UNTIL(t, count > 0); count--; } while (0)

int first_endless(struct thread *t) {
    static struct thread child;
    BEGIN(t);
    for (;;) {
        SPAWN(t, &child, child_of_endless_tasks(&child));
        TAKE(t, permits);
        SPAWN(t, &child, child_under_a_lock(&child));
        permits++;
    }
    END(t);
}

int second_endless(struct thread *t) {
    static struct thread child;
    BEGIN(t);
    for (;;) {
        SPAWN(t, &child, child_of_endless_tasks(&child));
        TAKE(t, permits);
        SPAWN(t, &child, child_under_a_lock(&child));
        permits++;
    }
    END(t);
}

static int slot_for_each(struct thread *t, int bus) {
    static int laps[2], levels[2];
    static struct { int last; } ports[2];
    static int samples[4]; // expect: shared-static
    int *level = &levels[bus];
    BEGIN(t);
    *level = sense();
    ports[bus].last = sense();
    for (int i = 0; i < 4; i++)
        samples[i] = sense();
    COUNT_TO_THREE(t, laps[bus]);
    emit(*level + ports[bus].last + samples[bus]);
    END(t);
}

int unknown_callers(struct thread *t) {
    static int i;
    BEGIN(t);
    COUNT_TO_THREE(t, i);
    END(t);
}

void run(struct thread *any) {
    static struct thread a, b, c, d, e, f, pool[4];
    for (int i = 0; i < 4; i++) {
        while (!one_after_another(&pool[i])) {}
    }
    for (;;) {
        for (int i = 0; i < 2; i++)
            tasks[i](&pool[i]);
        slot_for_each(&e, 0);
        slot_for_each(&f, 1);
        side_by_side(&a);
        side_by_side(&b);
        takes_turns(&c);
        takes_turns(&d);
        unknown_callers(any);
    }
}

static int has_one_channel(struct thread *t) {
    static int reading;
    BEGIN(t);
    reading = sense();
    YIELD(t);
    emit(reading);
    END(t);
}

void serve_the_channels(void) {
    static struct thread channels[1];
    for (int i = 0; i < 1; i++)
        has_one_channel(&channels[i]);
}
