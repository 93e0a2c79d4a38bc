// rules: lock-not-released
#include "thread.h"

struct semaphore { int count; };
#define TAKE(t, s) do { UNTIL(t, (s)->count > 0); --(s)->count; } while (0)
#define GIVE(s) ++(s)->count

static struct semaphore bus, slots;

static void set_count(struct semaphore *semaphore, int count) { semaphore->count = count; }
static void give(struct semaphore *semaphore) { GIVE(semaphore); }

void set_up(void) { set_count(&bus, 1); }
void on_transfer_done(void) { give(&slots); }

int keeps_the_bus(struct thread *t) {
    BEGIN(t);
    TAKE(t, &bus);
    if (sense() < 0)
        EXIT(t); // expect: lock-not-released
    GIVE(&bus);
    END(t);
}

int hands_its_slot_over(struct thread *t) {
    BEGIN(t);
    TAKE(t, &slots);
    if (sense() > 0)
        EXIT(t);
    GIVE(&slots);
    END(t);
}
