// rules: all
// No count of elements, pointers or constants hides a fault, or makes one up.
#include "step.h"
#include <pthread.h>
#include <unistd.h>

void emit(int value);
static void set_twentieth(int *values) { values[20] = 1; }

int far_element(mark *m) {
    int lost[32]; // expect: local-across-await
    OPEN(m);
    lost[21] = 1;
    PAUSE(m);
    set_twentieth(lost);
    emit(lost[21]);
    CLOSE(m);
}

struct bank { pthread_mutex_t first, second; };
struct bus { struct bank *bank; };
struct board { struct bus *bus; };
struct rack { struct board *board; };
static void release_second(struct rack *rack) { pthread_mutex_unlock(&rack->board->bus->bank->second); }

int deep_lock(mark *m, struct rack *rack) {
    OPEN(m);
    pthread_mutex_lock(&rack->board->bus->bank->first); // expect: lock-across-await
    release_second(rack);
    PAUSE(m);
    CLOSE(m);
}

void delayMicroseconds(int time);
static void settle(int time) { delayMicroseconds(time); }
#define FOUR(n) settle(n); settle(n + 1); settle(n + 2); settle(n + 3);
#define SIXTEEN(n) FOUR(n) FOUR(n + 4) FOUR(n + 8) FOUR(n + 12)

int many_constants(mark *m) {
    OPEN(m);
    SIXTEEN(0) SIXTEEN(16) SIXTEEN(32) SIXTEEN(48) SIXTEEN(64)
    settle(5000); // expect: blocking-call
    PAUSE(m);
    CLOSE(m);
}
