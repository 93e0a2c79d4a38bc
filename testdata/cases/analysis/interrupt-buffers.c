// rules: all
// An interrupt handler goes on with a buffer during a suspension.
#include "step.h"

extern volatile char data_register;
static const char *next_byte, *polled_byte;
static volatile int bytes_left, polled_left;

void on_transmitter_empty(void) {
    if (bytes_left > 0) {
        data_register = *next_byte++;
        bytes_left--;
    }
}

static void start_sending(const char *bytes, int count) { next_byte = bytes; bytes_left = count; }
static void flush(void) { while (bytes_left) continue; }
static void send_whole(const char *bytes, int count) { start_sending(bytes, count); flush(); }
static void prepare(const char *bytes, int count) { polled_byte = bytes; polled_left = count; }
void send_prepared(void) { for (; polled_left > 0; polled_left--) data_register = *polled_byte++; }

int in_place(mark *m) {
    OPEN(m);
    char frame[2] = {1, 2};
    next_byte = frame; // expect: borrow-across-await
    bytes_left = 2;
    UNTIL(m, bytes_left == 0);
    CLOSE(m);
}

int through_the_driver(mark *m) {
    OPEN(m);
    char frame[2] = {1, 2};
    start_sending(frame, 2); // expect: borrow-across-await
    UNTIL(m, bytes_left == 0);
    CLOSE(m);
}

int done_before_suspending(mark *m) {
    static const char lasting[2] = {1, 2};
    OPEN(m);
    char frame[2] = {1, 2};
    start_sending(frame, 2);
    flush();
    send_whole(frame, 2);
    prepare(frame, 2);
    send_prepared();
    PAUSE(m);
    start_sending(lasting, 2);
    UNTIL(m, bytes_left == 0);
    CLOSE(m);
}

struct alarm { struct alarm *next; int *argument; };
static struct alarm *alarms;
static void set_alarm(struct alarm *alarm, int *argument) {
    alarm->argument = argument;
    alarm->next = alarms;
    alarms = alarm;
}
static void cancel_alarm(struct alarm *alarm) { alarms = alarm->next; }

int argument_of_an_alarm(mark *m) {
    static struct alarm alarm;
    OPEN(m);
    int count = 3;
    set_alarm(&alarm, &count);
    cancel_alarm(&alarm);
    PAUSE(m);
    count = 4;
    set_alarm(&alarm, &count); // expect: borrow-across-await
    PAUSE(m);
    CLOSE(m);
}
