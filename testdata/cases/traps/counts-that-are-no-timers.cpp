// rules: timer-not-rearmed
#include "thread.h"

static volatile unsigned pulses, silence_ms;
static unsigned wake_locks, bus_users;

void on_pulse() { pulses = pulses + 1; }

void on_each_millisecond() {
    if (silence_ms)
        silence_ms = silence_ms - 1;
}

int takes_pulses_atomically(thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, pulses >= 10);
        emit(__atomic_exchange_n(&pulses, 0, __ATOMIC_SEQ_CST));
    }
    END(t);
}

static void restart_silence() { silence_ms = 4; }
void on_byte() { restart_silence(); }

int finds_the_ends_of_frames(thread *t) {
    BEGIN(t);
    restart_silence();
    for (;;) {
        UNTIL(t, silence_ms == 0);
        YIELD(t);
    }
    END(t);
}

void adjust_wake_locks(int change) { wake_locks += change; }

int stays_awake(thread *t) {
    BEGIN(t);
    for (;;)
        UNTIL(t, wake_locks > 0);
    END(t);
}

struct BusUse {
    BusUse() { ++bus_users; }
    ~BusUse() { --bus_users; }
};

int powers_the_bus_down(thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, bus_users == 0);
        YIELD(t);
    }
    END(t);
}

template <class Handler> void attach(Handler handler);

struct Backlight {
    thread t;
    volatile unsigned idle_ms;

    Backlight() { attach([this] { idle_ms = 100; }); }
    void count_down() { idle_ms = idle_ms - 1; }

    int dim() {
        BEGIN(&t);
        for (;;) {
            UNTIL(&t, idle_ms == 0);
            YIELD(&t);
        }
        END(&t);
    }
};
