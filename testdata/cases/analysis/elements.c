// rules: all
// An element keeps its value while others are written. An array that is filled anew keeps none.
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include "step.h"

struct job { mark m; int count, slot; };
int get(void);
void take(uint8_t *byte);
void send_all(const uint8_t *bytes, int count);

int sent_together(struct job *job) {
    uint8_t pair[2]; // expect: local-across-await
    OPEN(&job->m);
    pair[0] = get();
    PAUSE(&job->m);
    pair[1] = get();
    send_all(pair, 2);
    CLOSE(&job->m);
}

int taken_one_by_one(struct job *job) {
    uint8_t pair[2]; // expect: local-across-await
    OPEN(&job->m);
    take(&pair[0]);
    PAUSE(&job->m);
    take(&pair[1]);
    job->count = pair[0] + pair[1];
    CLOSE(&job->m);
}

int shorter_message(struct job *job) {
    uint8_t message[4];
    OPEN(&job->m);
    message[0] = 1;
    message[1] = get();
    send_all(message, 2);
    PAUSE(&job->m);
    message[0] = 2;
    send_all(message, 1);
    CLOSE(&job->m);
}

int one_byte_for_each_poll(struct job *job) {
    uint8_t line[16]; // expect: local-across-await
    OPEN(&job->m);
    for (job->count = 0; job->count < 16; job->count++) {
        PAUSE(&job->m);
        line[job->count] = get();
    }
    send_all(line, 16);
    CLOSE(&job->m);
}

int cursor_is_set_back(struct job *job) {
    uint8_t line[16];
    OPEN(&job->m);
    for (;;) {
        job->count = 0;
        line[job->count++] = get();
        line[job->count++] = get();
        send_all(line, job->count);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int reads_what_it_has_just_written(struct job *job) {
    int samples[4];
    OPEN(&job->m);
    for (job->slot = 0; job->slot < 4; job->slot++) {
        samples[job->slot] = get();
        job->count += samples[job->slot];
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int local_cursor(struct job *job) {
    uint8_t line[16];
    OPEN(&job->m);
    for (;;) {
        int length = 0;
        line[length++] = 1;
        if (get())
            send_all(line, length);
        PAUSE(&job->m);
    }
    CLOSE(&job->m);
}

int wider_store(struct job *job) {
    uint8_t bytes[4];
    OPEN(&job->m);
    bytes[1] = get();
    PAUSE(&job->m);
    *(uint32_t *)bytes = get();
    job->count = bytes[1];
    CLOSE(&job->m);
}

int text_started_again(struct job *job) {
    char text[8];
    OPEN(&job->m);
    sprintf(text, "%d", get());
    text[7] = 'x';
    PAUSE(&job->m);
    text[0] = 0;
    strcat(text, "a");
    puts(text);
    CLOSE(&job->m);
}
