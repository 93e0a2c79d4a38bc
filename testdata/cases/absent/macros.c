// rules: all
// Macros of an absent header, which may assign their arguments, loop, or take a type.
#include <absent/sdk.h> // expect-incomplete (harmless)
#include "co.h"

struct item { int weight; };
#define LAMP_ON() (LAMP_PORT->ODR |= LAMP_PIN)

int assigned_by_macro(struct co *c) // points: 1
{
    int mask;
    CO_BEGIN(c);
    SAVE_INTERRUPTS(mask);
    RESTORE_INTERRUPTS(mask);
    CO_PAUSE(c);
    SAVE_INTERRUPTS(mask);
    LAMP_ON();
    RESTORE_INTERRUPTS(mask);
    CO_END(c);
}

int block_macros(struct co *c) // points: 1
{
    struct item *item = 0;
    int copy = 0;
    int total = 0; // expect: local-across-await
    CO_BEGIN(c);
    item = sdk_first();
    total = copy = item->weight;
    CO_PAUSE(c);
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        copy = TCNT1;
    }
    list_for_each_entry(item, &items, link) {
        if (item->weight > copy)
            break;
        total += item->weight;
    }
    ENTER_CRITICAL
    copy = 2;
    LEAVE_CRITICAL()
    item = container_of(sdk_first(), struct item, weight);
    sdk_show(item->weight + copy);
    CO_END(c);
}

int may_suspend_or_leave(struct co *c) // points: 1
{
    CO_BEGIN(c);
    CO_PAUSE(c);
    for (;;)
        SDK_BREAK_IF(PINB & 1);
    CO_END(c);
}

// These may well suspend: one is of the library's family, and one is given its state.
int of_the_family(struct co *c)
{
    CO_BEGIN(c);
    CO_PAUSE(c);
    CO_SLEEP_MS(5); // expect-incomplete
    CO_END(c);
}

int given_the_state(struct co *c)
{
    CO_BEGIN(c);
    CO_PAUSE(c);
    RADIO_WAIT_READY(c, 2); // expect-incomplete
    CO_END(c);
}

int only_blocks(struct co *c) // points: 1
{
    CO_BEGIN(c);
    CO_PAUSE(c);
    RADIO_WAIT_READY(2);
    CO_END(c);
}
