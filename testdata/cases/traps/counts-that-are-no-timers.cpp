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

static volatile unsigned warm_up_ms = 2000, key_ms, screen_ms;
struct Window { thread t; volatile unsigned acknowledged; unsigned sent; };

void count_down_by_name(Window *window) {
    warm_up_ms = warm_up_ms - 1;
    key_ms = key_ms - 1;
    screen_ms = screen_ms - 1;
    window->acknowledged = window->acknowledged + 1;
}

int samples_once_warm(thread *t) {
    BEGIN(t);
    for (;;) {
        UNTIL(t, warm_up_ms == 0);
        YIELD(t);
    }
    END(t);
}

void note_sent(Window *window) { window->sent++; }

int waits_for_a_limit_that_moves(Window *window) {
    BEGIN(&window->t);
    for (;;)
        UNTIL(&window->t, window->acknowledged >= window->sent);
    END(&window->t);
}

volatile unsigned *key_timer() { return &key_ms; }

int waits_for_what_an_accessor_gives(thread *t) {
    BEGIN(t);
    for (;;)
        UNTIL(t, key_ms == 0);
    END(t);
}

#ifdef HAS_TOUCH_SCREEN
void on_touch() { screen_ms = 100; }
#endif

int waits_for_what_another_board_sets(thread *t) {
    BEGIN(t);
    for (;;)
        UNTIL(t, screen_ms == 0);
    END(t);
}
