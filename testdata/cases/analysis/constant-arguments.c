// rules: all
// A constant argument decides what a helper does.
#include "pt.h"

#include <stdint.h>

int ready(void);
void show(int value);
void delay(unsigned milliseconds);
void delayMicroseconds(unsigned microseconds);
extern volatile uint8_t data_register;

enum direction { OUTWARDS, INWARDS };

static void transfer(uint8_t *bytes, int count, enum direction direction)
{
    for (int i = 0; i < count; i++) {
        if (direction == INWARDS)
            bytes[i] = data_register;
        else
            data_register = bytes[i];
    }
}

PT_THREAD(asks_then_reads(struct pt *pt))
{
    uint8_t reply[2];
    uint8_t request[2]; // expect: local-across-await
    PT_BEGIN(pt);
    reply[0] = 1;
    transfer(reply, 1, OUTWARDS);
    request[0] = 1;
    PT_WAIT_UNTIL(pt, ready());
    transfer(reply, 2, INWARDS);
    show(reply[0]);
    transfer(request, 1, OUTWARDS);
    PT_END(pt);
}

static int await_device(int timeout)
{
    while (!ready()) {
        if (timeout-- <= 0)
            return 0;
        delay(1);
    }
    return 1;
}

static void pause_for_bits(unsigned bits)
{
    delayMicroseconds(bits * 104);
}

PT_THREAD(waits(struct pt *pt))
{
    PT_BEGIN(pt);
    PT_WAIT_UNTIL(pt, await_device(0));
    PT_WAIT_UNTIL(pt, await_device(5)); // expect: blocking-call
    pause_for_bits(1);
    pause_for_bits(80); // expect: blocking-call
    PT_END(pt);
}
