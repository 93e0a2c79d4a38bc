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

int macros_that_fill(struct co *co)
{
    int setting, reply, status;
    CO_BEGIN(co);
    CO_PAUSE(co);
    STORE_GET_SETTING(3, setting);
    BUS_WRITE_READ(0x55, reply);
    if (READ_REGISTER(3, status) & 1)
        show(setting + reply + status);
    CO_END(co);
}

int item_from_an_index(struct co *co)
{
    static int index;
    struct channel *channel;
    CO_BEGIN(co);
    FOR_EACH_CHANNEL(index, channel) {
        kick(channel);
        CO_PAUSE(co);
    }
    CO_END(co);
}

int transfer_that_is_stopped(struct co *co)
{
    uint32_t samples[4];
    CO_BEGIN(co);
    HAL_ADC_Start_DMA(&converter, samples, 4);
    HAL_ADC_Stop_DMA(&converter);
    CO_PAUSE(co);
    CO_END(co);
}
