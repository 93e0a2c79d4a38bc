/* What every driver shares. A driver defines demo(). */
#pragma once

#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

enum { POISON = 0xA5, MOST_POLLS = 1000 };

static void demo(void);

static inline void require(bool is_true, const char *fault)
{
    if (!is_true) {
        fprintf(stderr, "%s\n", fault);
        exit(EXIT_FAILURE);
    }
}

/* Stands for the other work that a thread does between two polls. */
static inline void poison_stack(void)
{
    volatile unsigned char bytes[16384];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = POISON;
}

static uint64_t clock_time;

static inline uint64_t clock_now(void)
{
    return clock_time;
}

static inline void clock_wait(uint64_t microseconds)
{
    clock_time += microseconds;
}

#define INSTANT_EXECUTOR {.now = clock_now, .wait = clock_wait}

/* Leaves no core dump behind. */
static void on_abort(int number)
{
    _exit(128 + number);
}

static void on_time_limit(int number)
{
    static const char fault[] = "the poll never returned\n";
    _exit(write(STDERR_FILENO, fault, sizeof fault - 1) > 0 ? 128 + number : EXIT_FAILURE);
}

int main(void)
{
    signal(SIGABRT, on_abort);
    signal(SIGVTALRM, on_time_limit);
    /* It counts time spent running, so a busy machine does not trip it. */
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 200000}, NULL);
    demo();
    return EXIT_SUCCESS;
}
