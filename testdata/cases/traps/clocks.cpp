// rules: timer-not-rearmed reset-every-poll stale-prologue
#include "thread.h"

#include <chrono>

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

class Stopwatch {
    Clock::time_point start;

  public:
    void restart() { start = Clock::now(); }
    Clock::duration elapsed() const { return Clock::now() - start; }
    bool has_run(Clock::duration span) const { return elapsed() >= span; }
};

static long long milliseconds() {
    return std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now().time_since_epoch()).count();
}

struct Job {
    thread t;
    Clock::time_point due, since;
    Stopwatch watch;
    long long mark;

    int deadline_set_by_every_poll() {
        due = Clock::now() + 10ms; // expect: reset-every-poll
        BEGIN(&t);
        UNTIL(&t, Clock::now() >= due);
        END(&t);
    }

    int start_in_a_local() {
        auto start = std::chrono::system_clock::now(); // expect: reset-every-poll
        BEGIN(&t);
        UNTIL(&t, std::chrono::system_clock::now() - start > std::chrono::seconds(1));
        END(&t);
    }

    int deadline_set_once() {
        BEGIN(&t);
        due = Clock::now() + std::chrono::milliseconds(10);
        for (;;) {
            while (Clock::now() < due) // expect: timer-not-rearmed
                YIELD(&t);
            emit(1);
        }
        END(&t);
    }

    int deadline_moved_on() {
        BEGIN(&t);
        due = Clock::now();
        for (;;) {
            due += 10ms;
            UNTIL(&t, Clock::now() >= due);
        }
        END(&t);
    }

    int present_against_stored() {
        const auto now = Clock::now();
        BEGIN(&t);
        for (;;) {
            since = now;
            UNTIL(&t, now - since >= 1s);
        }
        END(&t);
    }

    int stopwatch_started_once() {
        BEGIN(&t);
        watch.restart();
        for (;;)
            YIELD_UNTIL(&t, watch.has_run(1s)); // expect: timer-not-rearmed
        END(&t);
    }

    int stopwatch_started_by_every_poll() {
        watch.restart(); // expect: reset-every-poll
        BEGIN(&t);
        UNTIL(&t, watch.elapsed() > 1s);
        END(&t);
    }

    int stopwatch_started_in_each_lap() {
        BEGIN(&t);
        for (;;) {
            watch.restart();
            UNTIL(&t, watch.has_run(1s));
        }
        END(&t);
    }

    int as_a_number() {
        BEGIN(&t);
        mark = milliseconds();
        for (;;)
            YIELD_UNTIL(&t, milliseconds() - mark > 5); // expect: timer-not-rearmed
        END(&t);
    }

    int stale() {
        auto waited = Clock::now() - since; // expect: stale-prologue
        BEGIN(&t);
        since = Clock::now();
        UNTIL(&t, waited > 1s);
        END(&t);
    }
};

struct Outcome { int state() const; };
Outcome read_rotation();
#define CALL(t, child) \
    do { (t)->at = __LINE__; case __LINE__: auto outcome = child; if (outcome.state() > 1) return WAITING; } while (0)

int calls_a_child_in_each_lap(thread *t) {
    static struct alarm pause;
    BEGIN(t);
    alarm_set(&pause, 5);
    for (;;) {
        CALL(t, read_rotation());
        UNTIL(t, alarm_rang(&pause)); // expect: timer-not-rearmed
    }
    END(t);
}
