// rules: all
// Each of these is correct with the header at hand.
#include <absent/board.h> // expect-incomplete (harmless)
#include "co.h"

int loop_to_a_constant(struct co *co)
{
    int last;
    CO_BEGIN(co);
    for (;;) {
        CO_PAUSE(co);
        for (int i = 0; i < CHANNEL_COUNT; i++)
            last = measure(i);
        show(last);
    }
    CO_END(co);
}

int option_tested_twice(struct co *co)
{
    int level;
    CO_BEGIN(co);
    for (;;) {
        if (IS_BUILT(SENSOR))
            level = measure(0);
        show(0);
        if (IS_BUILT(SENSOR))
            show(level);
        CO_PAUSE(co);
    }
    CO_END(co);
}

int static_by_a_macro(struct co *co)
{
    STATIC int lap;
    CO_BEGIN(co);
    for (lap = 0; lap < 3; lap++)
        CO_PAUSE(co);
    CO_END(co);
}

int register_as_a_union(struct co *co)
{
    control_register control;
    CO_BEGIN(co);
    control.word = measure(0);
    control.bits.enable = 0;
    show(control.word);
    CO_PAUSE(co);
    control.word = measure(0);
    if (control.bits.enable)
        show(1);
    CO_END(co);
}

int status_with_an_absent_name(struct co *co)
{
    CO_BEGIN(co);
    for (;;) {
        if (xSemaphoreTake(bus, 0) == pdTRUE) {
            show(1);
            xSemaphoreGive(bus);
        }
        CO_PAUSE(co);
    }
    CO_END(co);
}

int idles_after_a_reset(struct co *co)
{
    CO_BEGIN(co);
    CO_PAUSE(co);
    NVIC_SystemReset();
    while (1) {
    }
    CO_END(co);
}
