// rules: lock-not-released
#include "thread.h"

#include <stdbool.h>

struct permits { unsigned count; };
#define TAKE(t, s) do { UNTIL(t, (s)->count > 0); --(s)->count; } while (0)
#define GIVE(s) ++(s)->count

static struct permits bus, card, arrivals, room, items, door;

int gives_it_back(struct thread *t) {
    BEGIN(t);
    TAKE(t, &bus);
    YIELD(t);
    GIVE(&bus);
    END(t);
}

int never_gives_it_back(struct thread *t) {
    BEGIN(t);
    TAKE(t, &bus);
    YIELD(t);
    END(t); // expect: lock-not-released
}

int skips_a_lap(struct thread *t) {
    BEGIN(t);
    for (;;) {
        TAKE(t, &card); // expect: lock-not-released
        if (sense())
            continue;
        YIELD(t);
        GIVE(&card);
    }
    END(t);
}

int collects_three(struct thread *t) {
    static int i;
    BEGIN(t);
    for (i = 0; i < 3; i++)
        TAKE(t, &door);
    YIELD(t);
    door.count += 3;
    END(t);
}

void on_arrival(void) { GIVE(&arrivals); }

int waits_for_a_signal(struct thread *t) {
    BEGIN(t);
    TAKE(t, &arrivals);
    END(t);
}

int producer(struct thread *t) {
    BEGIN(t);
    TAKE(t, &room);
    GIVE(&items);
    END(t);
}

int consumer(struct thread *t) {
    BEGIN(t);
    TAKE(t, &items);
    if (sense()) {
        GIVE(&items);
        EXIT(t);
    }
    GIVE(&room);
    END(t);
}

typedef struct { int owner; } mutex_t;
bool mutex_try_enter(mutex_t *mutex, unsigned *owner);
void mutex_exit(mutex_t *mutex);
static mutex_t display;

int waits_for_a_mutex(struct thread *t) {
    BEGIN(t);
    YIELD_UNTIL(t, mutex_try_enter(&display, 0));
    if (sense())
        EXIT(t); // expect: lock-not-released
    mutex_exit(&display);
    END(t);
}

#define LOCK(t, flag) do { UNTIL(t, !(flag)); (flag) = 1; } while (0)
static char is_busy, has_begun;

int locks_a_flag(struct thread *t) {
    BEGIN(t);
    LOCK(t, is_busy);
    YIELD(t);
    if (sense())
        EXIT(t); // expect: lock-not-released
    is_busy = 0;
    END(t);
}

static char is_sending;
void on_sent(void) { is_sending = 0; }

int leaves_it_to_an_interrupt(struct thread *t) {
    BEGIN(t);
    LOCK(t, is_sending);
    if (sense()) {
        is_sending = 0;
        EXIT(t);
    }
    END(t);
}

static struct permits radio;

static int lock_radio(struct thread *t) {
    BEGIN(t);
    TAKE(t, &radio);
    END(t);
}

int locks_in_a_child(struct thread *t) {
    static struct thread child;
    BEGIN(t);
    SPAWN(t, &child, lock_radio(&child));
    GIVE(&radio);
    END(t);
}

int locks_by_itself(struct thread *t) {
    BEGIN(t);
    TAKE(t, &radio);
    GIVE(&radio);
    END(t);
}

static struct permits line;

int counts_under_the_lock(struct thread *t) {
    static int count, is_running;
    BEGIN(t);
    count = 0;
    is_running = 1;
    while (is_running) {
        TAKE(t, &line);
        if (++count > 9)
            EXIT(t); // expect: lock-not-released
        GIVE(&line);
        is_running = sense();
    }
    END(t);
}

int locks_if_asked(struct thread *t) {
    static int is_held;
    BEGIN(t);
    for (;;) {
        is_held = 0;
        if (sense()) {
            TAKE(t, &line);
            is_held = 1;
        }
        YIELD(t);
        if (is_held)
            GIVE(&line);
    }
    END(t);
}

static struct permits antenna;

int begins_sending(struct thread *t) {
    BEGIN(t);
    TAKE(t, &antenna);
    END(t);
}

int serves_the_radio(struct thread *t) {
    BEGIN(t);
    if (sense()) {
        YIELD(t);
        GIVE(&antenna);
    } else {
        TAKE(t, &antenna);
        GIVE(&antenna);
    }
    END(t);
}

struct permits slots;

int passes_its_permit_on(struct thread *t) {
    BEGIN(t);
    for (;;) {
        TAKE(t, &slots);
        if (sense()) {
            GIVE(&slots);
            continue;
        }
        emit(1);
    }
    END(t);
}
