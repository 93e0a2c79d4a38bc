// rules: all
#include "thread.h"

struct Countdown {
    unsigned long from, span;
    void start(unsigned long length) { from = ticks(); span = length; }
    bool is_over() const { return ticks() - from >= span; }
    void extend() { from += span; }
};

class Task {
  protected:
    thread self{}, child{};
};

class Armed : Task {
    Countdown pause;

  public:
    int run() {
        pause.start(10); // expect: reset-every-poll
        BEGIN(&self);
        UNTIL(&self, pause.is_over());
        END(&self);
    }
};

class Counting : Task {
    int lap;
    void rewind() { lap = 0; }

  public:
    int run() {
        rewind(); // expect: reset-every-poll
        BEGIN(&self);
        while (lap < 5) {
            ++lap;
            YIELD(&self);
        }
        END(&self);
    }
};

class Blinking : Task {
    Countdown pause;

  public:
    int run() {
        BEGIN(&self);
        pause.start(10);
        while (true) {
            UNTIL(&self, pause.is_over()); // expect: timer-not-rearmed
            emit(1);
        }
        END(&self);
    }
};

class Steady : Task {
    Countdown pause;
    void next() { pause.extend(); }

  public:
    int run() {
        BEGIN(&self);
        pause.start(10);
        while (true) {
            UNTIL(&self, pause.is_over());
            next();
        }
        END(&self);
    }
};

class Settling : Task {
    Countdown pause;

  public:
    int run() {
        const bool is_settled = pause.is_over(); // expect: stale-prologue
        BEGIN(&self);
        pause.start(10);
        UNTIL(&self, is_settled);
        END(&self);
    }
};

class Stopping : Task {
    bool must_stop;
    bool is_stopping() const { return must_stop; }

  public:
    int run() {
        if (is_stopping())
            goto stop; // expect: jump-past-dispatch
        BEGIN(&self);
        for (;;)
            YIELD(&self);
    stop:
        emit(0);
        YIELD(&self);
        must_stop = false;
        END(&self);
    }
};

class Acknowledging : Task {
    bool must_stop;
    bool take_request() { bool had = must_stop; must_stop = false; return had; }

  public:
    int run() {
        if (take_request())
            goto stop;
        BEGIN(&self);
        for (;;)
            YIELD(&self);
    stop:
        emit(0);
        YIELD(&self);
        END(&self);
    }
};

class Nesting : Task {
    int part(thread &state) {
        BEGIN(&state);
        YIELD(&state);
        END(&state);
    }

  public:
    int mixed_up() {
        BEGIN(&self);
        YIELD(&child); // expect: wrong-state
        SPAWN(&self, &child, part(self)); // expect: wrong-state
        SPAWN(&self, &child, part(child));
        END(&self);
    }

    int hasty() {
        BEGIN(&self);
        part(child); // expect: child-not-awaited
        YIELD(&self);
        END(&self);
    }
};

class Spinning : Task {
    bool is_ready;

  public:
    int run() {
        BEGIN(&self);
        YIELD(&self);
        while (!is_ready) {} // expect: loop-without-await
        END(&self);
    }
};

class Fading {
    thread self{};

  public:
    int run() {
        static int level; // expect: shared-static
        BEGIN(&self);
        for (level = 0; level < 9; level++)
            YIELD(&self);
        END(&self);
    }
};

void loop() {
    static Fading red, green;
    red.run();
    green.run();
}

struct Bus { int permits; void give() { permits++; } };
#define TAKE(t, bus) do { UNTIL(t, (bus).permits > 0); --(bus).permits; } while (0)

class Sending : Task {
    Bus &bus;

  public:
    int run() {
        BEGIN(&self);
        TAKE(&self, bus);
        if (sense())
            EXIT(&self); // expect: lock-not-released
        YIELD(&self);
        bus.give();
        END(&self);
    }
};

class Rearming : Task {
    Countdown rest;

  public:
    int run() {
        auto rearm = [&] { rest.start(10); };
        BEGIN(&self);
        rest.start(10);
        while (true) {
            UNTIL(&self, rest.is_over());
            rearm();
        }
        END(&self);
    }
};
