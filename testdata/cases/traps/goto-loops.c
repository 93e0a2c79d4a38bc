// rules: all
#include "thread.h"

int armed_once(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
again:
    UNTIL(t, alarm_rang(&alarm)); // expect: timer-not-rearmed
    emit(1);
    goto again;
    END(t);
}

int armed_in_each_lap(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
again:
    alarm_set(&alarm, 10);
    UNTIL(t, alarm_rang(&alarm));
    emit(1);
    goto again;
    END(t);
}

int retried_without_a_pause(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
retry:
    UNTIL(t, alarm_rang(&alarm)); // expect: timer-not-rearmed
    for (int i = 0; i < 4; i++) {
        if (sense() < 0)
            goto retry;
    }
    END(t);
}

int armed_on_the_way_back(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
retry:
    UNTIL(t, alarm_rang(&alarm));
    if (sense() < 0)
        goto failed;
    EXIT(t);
failed:
    alarm_set(&alarm, 20);
    goto retry;
    END(t);
}

int goto_is_the_wait(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
sleep:
    YIELD(t);
    if (!alarm_rang(&alarm))
        goto sleep;
    END(t);
}

int goto_is_the_wait_of_a_loop(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
    for (;;) {
    sleep:
        if (!alarm_rang(&alarm)) { // expect: timer-not-rearmed
            YIELD(t);
            goto sleep;
        }
        emit(1);
    }
    END(t);
}

int loops_that_overlap(struct thread *t) {
    static struct alarm alarm;
    BEGIN(t);
    alarm_set(&alarm, 10);
first:
    UNTIL(t, alarm_rang(&alarm));
    alarm_set(&alarm, 10);
second:
    YIELD(t);
    if (sense())
        goto first;
    goto second;
    END(t);
}

int restarted_by_each_poll(struct thread *t) {
    static struct alarm alarm;
    alarm_set(&alarm, 10); // expect: reset-every-poll
    BEGIN(t);
sleep:
    YIELD(t);
    if (!alarm_rang(&alarm))
        goto sleep;
    END(t);
}
