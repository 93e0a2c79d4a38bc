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

int fatal_branch(struct co *c, struct item *inner) // points: 2
{
    struct sdk_owner *owner = container_of(inner, struct sdk_owner, item);
    int speed;
    CO_BEGIN(c);
    speed = sdk_speed();
    sdk_show(speed);
    owner->self = owner;
    CO_PAUSE(c);
    if (sizeof(owner->name) > 4)
        speed = 1;
    else if (sdk_is_fast())
        speed = 2;
    else
        sdk_panic("no such mode");
    sdk_show(speed);
    CO_PAUSE(c);
    CO_END(c);
}

// An unknown name has one value, whichever that is.
int tested_twice(struct co *c) // points: 1
{
    int level;
    CO_BEGIN(c);
    level = sdk_level();
    sdk_show(level);
    CO_PAUSE(c);
    if (SDK_HAS_SENSOR)
        level = 1;
    if (SDK_HAS_SENSOR)
        sdk_show(level);
    CO_END(c);
}
