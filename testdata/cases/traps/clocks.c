// rules: timer-not-rearmed reset-every-poll stale-prologue
#include "thread.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/time.h>
#include <time.h>

struct job { struct thread t; int64_t since, due; struct timespec start; time_t second; uint32_t mark; };

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static double now_seconds(void) {
    struct timeval now;
    if (gettimeofday(&now, 0) != 0)
        return 0;
    return now.tv_sec + now.tv_usec / 1e6;
}

int posix_clock(struct job *job) {
    BEGIN(&job->t);
    job->due = now_ms() + 10;
    for (;;) {
        UNTIL(&job->t, now_ms() >= job->due); // expect: timer-not-rearmed
        emit(1);
    }
    END(&job->t);
}

int time_of_day(struct thread *t) {
    static double since;
    BEGIN(t);
    since = now_seconds();
    for (;;) {
        UNTIL(t, now_seconds() - since > 0.5); // expect: timer-not-rearmed
        emit(1);
    }
    END(t);
}

int read_before_the_dispatch(struct job *job) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    BEGIN(&job->t);
    job->second = now.tv_sec;
    for (;;) {
        UNTIL(&job->t, now.tv_sec - job->second >= 2); // expect: timer-not-rearmed
        emit(1);
    }
    END(&job->t);
}

int read_before_the_dispatch_and_moved_on(struct job *job) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    BEGIN(&job->t);
    for (;;) {
        job->start = now;
        UNTIL(&job->t, now.tv_sec - job->start.tv_sec >= 2);
    }
    END(&job->t);
}

static long ms_since(const struct timespec *start) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (now.tv_sec - start->tv_sec) * 1000 + (now.tv_nsec - start->tv_nsec) / 1000000;
}

int start_filled_by_every_poll(struct job *job) {
    clock_gettime(CLOCK_MONOTONIC, &job->start); // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, ms_since(&job->start) >= 100);
    END(&job->t);
}

int start_filled_once(struct job *job) {
    BEGIN(&job->t);
    clock_gettime(CLOCK_MONOTONIC, &job->start);
    for (;;) {
        UNTIL(&job->t, ms_since(&job->start) >= 100); // expect: timer-not-rearmed
        emit(1);
    }
    END(&job->t);
}

int start_filled_in_each_lap(struct job *job) {
    BEGIN(&job->t);
    for (;;) {
        clock_gettime(CLOCK_MONOTONIC, &job->start);
        UNTIL(&job->t, ms_since(&job->start) >= 100);
    }
    END(&job->t);
}

int present_kept_in_the_state(struct job *job) {
    clock_gettime(CLOCK_MONOTONIC, &job->start);
    BEGIN(&job->t);
    job->second = job->start.tv_sec + 2;
    UNTIL(&job->t, job->start.tv_sec >= job->second);
    END(&job->t);
}

int by_difftime(struct job *job) {
    job->second = time(0); // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, difftime(time(0), job->second) > 5);
    END(&job->t);
}

static uint32_t elapsed(uint32_t since) { return ticks() - since; }
static bool is_past(uint32_t time, uint32_t due) { return time - due < UINT32_MAX / 2; }
static bool has_waited(uint32_t since, uint32_t span) { return elapsed(since) >= span; }
static uint32_t due_in(uint32_t span) { return ticks() + span; }

int by_elapsed_time(struct job *job) {
    job->mark = ticks(); // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, elapsed(job->mark) > 10);
    END(&job->t);
}

int by_a_test_of_values(struct job *job) {
    BEGIN(&job->t);
    job->mark = ticks();
    for (;;)
        YIELD_UNTIL(&job->t, has_waited(job->mark, 10)); // expect: timer-not-rearmed
    END(&job->t);
}

int safe_from_wrapping(struct job *job) {
    BEGIN(&job->t);
    job->mark = due_in(10);
    for (;;)
        YIELD_UNTIL(&job->t, is_past(ticks(), job->mark)); // expect: timer-not-rearmed
    END(&job->t);
}

int signed_difference(struct job *job) {
    job->mark = due_in(10); // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, (int32_t)(ticks() - job->mark) >= 0);
    END(&job->t);
}

int start_in_a_local(struct job *job) {
    uint32_t start = ticks(); // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, elapsed(start) > 10);
    END(&job->t);
}

int time_slice(struct job *job) {
    uint32_t start = ticks();
    BEGIN(&job->t);
    while (sense()) {
        if (elapsed(start) > 10)
            YIELD(&job->t);
    }
    END(&job->t);
}

int stale_on_the_first_lap(struct job *job) {
    int64_t waited = now_ms() - job->since; // expect: stale-prologue
    BEGIN(&job->t);
    job->since = now_ms();
    UNTIL(&job->t, waited > 10);
    END(&job->t);
}

int present_against_stored(struct job *job) {
    int64_t now = now_ms();
    BEGIN(&job->t);
    for (;;) {
        job->since = now;
        UNTIL(&job->t, now - job->since > 10);
    }
    END(&job->t);
}

static uint32_t warmth_above(uint32_t base) { return sense() - base; }

int sensor_and_baseline(struct job *job) {
    BEGIN(&job->t);
    job->mark = sense();
    for (;;)
        YIELD_UNTIL(&job->t, warmth_above(job->mark) > 10);
    END(&job->t);
}

int gives_up_in_time(struct job *job) {
    job->due = now_ms() + 500; // expect: reset-every-poll
    BEGIN(&job->t);
    while (!sense()) {
        if (now_ms() > job->due)
            EXIT(&job->t);
        YIELD(&job->t);
    }
    END(&job->t);
}

int answer_or_timeout(struct job *job) {
    job->due = now_ms() + 500; // expect: reset-every-poll
    BEGIN(&job->t);
    UNTIL(&job->t, sense() || now_ms() > job->due);
    END(&job->t);
}

static uint32_t last_key;
extern uint32_t last_blink;
static bool is_idle(void) { return ticks() - last_key > 100; }
static bool is_time_to_blink(void) { return ticks() - last_blink > 100; }
void on_key(void) { last_key = ticks(); }

int armed_by_other_code(struct thread *t) {
    BEGIN(t);
    for (;;)
        YIELD_UNTIL(t, is_idle());
    END(t);
}

int armed_once(struct thread *t) {
    BEGIN(t);
    last_blink = ticks();
    for (;;)
        YIELD_UNTIL(t, is_time_to_blink()); // expect: timer-not-rearmed
    END(t);
}

unsigned long length_of_step(int step);

int each_lap_waits_longer(struct thread *t) {
    static uint32_t start;
    static int step;
    BEGIN(t);
    start = ticks();
    for (step = 0; step < 9; step++)
        UNTIL(t, ticks() - start >= length_of_step(step));
    END(t);
}

struct one_shot { uint32_t due; bool is_running; };
static void one_shot_start(struct one_shot *timer) { timer->due = ticks() + 10; timer->is_running = true; }
static bool has_fired(const struct one_shot *timer) { return timer->is_running && ticks() >= timer->due; }
static bool is_answered_late(const struct one_shot *timer) { return sense() && ticks() >= timer->due; }

static bool is_over(const struct one_shot *timer) {
    if (!timer->is_running)
        return false;
    return ticks() >= timer->due;
}

int with_a_running_flag(struct thread *t) {
    static struct one_shot first, second, third;
    one_shot_start(&first); // expect: reset-every-poll
    BEGIN(t);
    UNTIL(t, has_fired(&first));
    one_shot_start(&second);
    while (sense())
        UNTIL(t, is_over(&second)); // expect: timer-not-rearmed
    one_shot_start(&third);
    while (sense())
        UNTIL(t, is_answered_late(&third));
    END(t);
}
