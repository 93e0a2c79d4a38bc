// rules: all
// Protothreads as firmware writes them. Most of these are correct.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"
#include <errno.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

struct link { struct thread th, child; int fd, retries; size_t sent; char line[32]; uint32_t started; };
struct message { int kind; char body[8]; };
uint32_t millis(void);
bool uart_take(uint8_t *byte);
bool queue_pop(struct message *message);
int bus_read(int address, uint8_t *data, size_t size);
int bus_write(int address, const uint8_t *data, size_t size);
extern volatile bool interrupt_seen;
extern bool transfer_done;

#define TH_SLEEP(t, ms) do { uint32_t start_ = millis(); TH_UNTIL(t, millis() - start_ >= (ms)); } while (0)
#define TH_SLEEP_STATIC(t, ms) do { static uint32_t start_; start_ = millis(); TH_UNTIL(t, millis() - start_ >= (ms)); } while (0)

int delay_macros(struct link *l) { // points: 2
    TH_BEGIN(&l->th);
    TH_SLEEP(&l->th, 10); // expect: local-across-await
    TH_SLEEP_STATIC(&l->th, 10);
    TH_END(&l->th);
}

int now_is_read_by_every_poll(struct link *l) {
    uint32_t now = millis();
    TH_BEGIN(&l->th);
    l->started = now;
    TH_UNTIL(&l->th, now - l->started > 100);
    TH_END(&l->th);
}

int deadline_set_in_the_body(struct link *l) {
    uint32_t deadline = millis(); // expect: local-across-await
    TH_BEGIN(&l->th);
    deadline += 100;
    TH_UNTIL(&l->th, millis() > deadline);
    TH_END(&l->th);
}

int filled_by_the_wait(struct link *l) {
    uint8_t byte = 0;
    struct message message;
    TH_BEGIN(&l->th);
    for (;;) {
        TH_UNTIL(&l->th, uart_take(&byte));
        if (byte != 0x7E)
            continue;
        TH_UNTIL(&l->th, uart_take(&byte));
        emit(byte);
        TH_UNTIL(&l->th, queue_pop(&message));
        emit(message.kind);
    }
    TH_END(&l->th);
}

int filled_by_a_polling_loop(struct link *l) {
    struct message message;
    TH_BEGIN(&l->th);
    for (;;) {
        while (!queue_pop(&message))
            TH_YIELD(&l->th);
        emit_text(message.body);
    }
    TH_END(&l->th);
}

int first_byte_is_lost(struct link *l) {
    uint8_t high, low; // expect: local-across-await
    TH_BEGIN(&l->th);
    TH_UNTIL(&l->th, uart_take(&high));
    TH_UNTIL(&l->th, uart_take(&low));
    emit(high << 8 | low);
    TH_END(&l->th);
}

int command_built_before_the_wait(struct link *l) {
    uint8_t command[2]; // expect: local-across-await
    uint8_t reply[2];
    static const uint8_t wake[] = {1};
    const uint8_t sleep_command[] = {2};
    TH_BEGIN(&l->th);
    command[0] = 1;
    command[1] = (uint8_t)sample();
    TH_UNTIL(&l->th, bus_write(1, wake, 1) == 0);
    TH_UNTIL(&l->th, bus_write(1, command, 2) == 0);
    TH_UNTIL(&l->th, bus_read(1, reply, 2) == 0);
    emit(reply[0]);
    TH_UNTIL(&l->th, bus_write(1, sleep_command, 1) == 0);
    TH_END(&l->th);
}

int sockets(struct link *l) {
    ssize_t count;
    struct sockaddr_storage peer;
    socklen_t length = sizeof peer;
    char chunk[16];
    TH_BEGIN(&l->th);
    TH_UNTIL(&l->th, (l->fd = accept(3, (struct sockaddr *)&peer, &length)) >= 0);
    for (;;) {
        TH_UNTIL(&l->th, (count = recv(l->fd, chunk, sizeof chunk, MSG_DONTWAIT)) >= 0 || errno != EAGAIN);
        if (count <= 0)
            break;
        memcpy(l->line, chunk, (size_t)count);
        struct pollfd watch = {l->fd, POLLOUT, 0};
        poll(&watch, 1, 0);
        if (!watch.revents)
            TH_YIELD(&l->th);
    }
    TH_END(&l->th);
}

int waits_for_an_interrupt(struct link *l) {
    int first; // expect: local-across-await
    int second; // expect: local-across-await
    int third; // expect: local-across-await
    TH_BEGIN(&l->th);
    first = sample();
    interrupt_seen = false;
    TH_UNTIL(&l->th, interrupt_seen);
    emit(first);
    second = sample();
    transfer_done = false;
    TH_UNTIL(&l->th, transfer_done);
    emit(second);
    transfer_done = true;
    third = sample();
    l->retries = 3;
    while (l->retries > 0)
        TH_YIELD(&l->th);
    emit(third);
    l->retries--;
    TH_END(&l->th);
}

int other_code_turns_a_flag_meanwhile(struct link *l) {
    int saved = 0; // expect: local-across-await
    TH_BEGIN(&l->th);
    saved = sample();
    l->retries = 0;
    TH_YIELD(&l->th);
    if (l->retries)
        emit(saved);
    TH_END(&l->th);
}

int error_code_at_a_common_exit(struct link *l) {
    int error = 0;
    TH_BEGIN(&l->th);
    if ((error = sample()) != 0)
        goto out;
    TH_YIELD(&l->th);
    error = sample();
    if (error)
        goto out;
    TH_YIELD(&l->th);
out:
    emit(error);
    TH_END(&l->th);
}

int retry_until_it_works(struct link *l) {
    int status;
    TH_BEGIN(&l->th);
    do {
        status = sample();
        if (status < 0)
            TH_YIELD(&l->th);
    } while (sample() < 0);
    TH_END(&l->th);
}

int status_tested_after_the_back_off(struct link *l) {
    int status; // expect: local-across-await
    TH_BEGIN(&l->th);
    do {
        status = sample();
        if (status < 0)
            TH_YIELD(&l->th);
    } while (status < 0);
    TH_END(&l->th);
}

int alias_set_after_the_dispatch(void *data) {
    struct link *l = data;
    char *line; // expect: local-across-await
    TH_BEGIN(&l->th);
    line = l->line;
    TH_YIELD(&l->th);
    emit_text(line);
    TH_END(&l->th);
}

static int step(struct thread *t) {
    TH_BEGIN(t);
    TH_YIELD(t);
    TH_END(t);
}

int child_state_on_the_stack(struct link *l) {
    struct thread child; // expect: local-across-await
    TH_BEGIN(&l->th);
    TH_CALL(&l->th, &child, step(&child));
    TH_END(&l->th);
}

static int measure(struct thread *t, int *result) {
    TH_BEGIN(t);
    TH_YIELD(t);
    *result = sample();
    TH_END(t);
}

static int sum_up(struct thread *t, int *sum) {
    TH_BEGIN(t);
    *sum = sample();
    TH_YIELD(t);
    *sum += sample();
    TH_END(t);
}

int results_of_children(struct link *l) {
    int written_last;
    int written_in_steps; // expect: local-across-await
    TH_BEGIN(&l->th);
    TH_CALL(&l->th, &l->child, measure(&l->child, &written_last));
    emit(written_last);
    TH_CALL(&l->th, &l->child, sum_up(&l->child, &written_in_steps));
    emit(written_in_steps);
    TH_END(&l->th);
}

#define BLINKER(name, pin) \
    int name(struct thread *t) { int level; TH_BEGIN(t); for (level = 0;; level = !level) { emit(pin + level); TH_YIELD(t); } TH_END(t); }
BLINKER(blink_red, 1) // points: 1 // expect: local-across-await

int two_dispatches_in_one_function(struct link *l) {
    int value = 0; // expect: local-across-await
    if (l->fd) {
        TH_BEGIN(&l->th);
        TH_YIELD(&l->th);
        TH_END(&l->th);
    }
    TH_BEGIN(&l->child);
    value = sample();
    TH_YIELD(&l->child);
    emit(value);
    TH_END(&l->child);
}

int wait_spread_over_lines(struct link *l) { // points: 1
    int limit; // expect: local-across-await
    TH_BEGIN(&l->th);
    limit = sample();
    TH_UNTIL(&l->th,
             ready() &&
             sample() > limit);
    TH_END(&l->th);
}

int old_style_definition(t) // points: 1
    struct thread *t;
{
    int value; // expect: local-across-await
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    emit(value);
    TH_END(t);
}

int switch_inside_a_loop(struct link *l) {
    TH_BEGIN(&l->th);
    for (;;) {
        switch (sample()) {
        case 0:
            if (ready()) {
                TH_CALL(&l->th, &l->child, step(&l->child)); // expect: await-in-switch
            }
            break;
        default:
            goto pause;
        }
    pause:
        TH_YIELD(&l->th);
    }
    TH_END(&l->th);
}

int halts_on_purpose(struct link *l) {
    TH_BEGIN(&l->th);
    TH_YIELD(&l->th);
    if (sample())
        while (1); // expect: loop-without-await
spin:
    emit(0);
    if (ready())
        goto spin;
    TH_END(&l->th);
}
