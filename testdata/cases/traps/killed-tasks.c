// rules: lock-not-released
// A wait that first ends a task which was killed, and that keeps its condition's answer in the task's flags.
enum { WAITING, ENDED };
enum { IS_KILLED = 1, IS_WAITING = 2 };
struct task { unsigned at, flags; };

#define BEGIN() switch (self->at) { case 0:
#define END() } return ENDED
#define EXIT() do { self->at = 0; return ENDED; } while (0)
#define UNTIL(test) \
    do { \
        self->at = __LINE__; case __LINE__: \
        if (self->flags & IS_KILLED) return ENDED; \
        if (test) self->flags &= ~IS_WAITING; else self->flags |= IS_WAITING; \
        if (self->flags & IS_WAITING) return WAITING; \
    } while (0)

int sense(void);
static unsigned busy_ports;

int prints(struct task *self) {
    BEGIN();
    UNTIL(!(busy_ports & 2));
    busy_ports |= 2;
    UNTIL(sense());
    if (sense())
        EXIT(); // expect: lock-not-released
    busy_ports &= ~2u;
    END();
}
