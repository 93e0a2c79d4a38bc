// rules: all
// A handler that shares no volatile with the sender is known by the way that it is run: nothing calls it.
#include "step.h"

extern volatile char data_register;
void enable_interrupt(void), install(void (*handler)(void)), install_with(void (*handler)(void *)), put(char byte);
void for_each_sample(void (*visit)(int));
static const char *by_vector, *by_helper, *by_installed, *by_context, *by_caller, *by_nobody;
static int *sum;

void transmitter_empty(void) { while (*by_vector) data_register = *by_vector++; }
static void service(void) { put(*by_helper++); }
void second_transmitter_empty(void) { service(); }
static void installed(void) { put(*by_installed++); }
static void with_context(void *context) { data_register = *by_context++; }
void set_up(void) { install(installed); install_with(with_context); }

static void send_all(void) { while (*by_caller) put(*by_caller++); }
static void add_sample(int sample) { *sum += sample; }
char peek(void) { return *by_nobody; }

int left_to_handlers(mark *m) {
    OPEN(m);
    char text[2] = "a";
    by_vector = text; // expect: borrow-across-await
    by_helper = text; // expect: borrow-across-await
    by_installed = text; // expect: borrow-across-await
    by_context = text; // expect: borrow-across-await
    enable_interrupt();
    PAUSE(m);
    CLOSE(m);
}

int used_at_once(mark *m) {
    static const char lasting[] = "a";
    OPEN(m);
    char text[2] = "a";
    int total = 0;
    by_caller = by_nobody = text;
    send_all();
    sum = &total;
    for_each_sample(add_sample);
    by_vector = text;
    enable_interrupt();
    while (data_register)
        continue;
    by_helper = text;
    by_helper = lasting;
    PAUSE(m);
    CLOSE(m);
}
