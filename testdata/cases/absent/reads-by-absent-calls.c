// rules: local-across-await
// An absent macro may fill what it is given. These uses show that it reads it.
#include <absent/board.h> // expect-incomplete (harmless)
#include "co.h"

int counter_of_the_loop(struct co *co)
{
    int duty; // expect: local-across-await
    CO_BEGIN(co);
    for (duty = 0; duty < 100; duty++) {
        CO_PAUSE(co);
        PWM_LEVEL(duty);
    }
    CO_END(co);
}

int value_for_a_register(struct co *co)
{
    int duty; // expect: local-across-await
    CO_BEGIN(co);
    duty = measure();
    CO_PAUSE(co);
    TIMER_SET_COMPARE(&timer, duty);
    show(duty);
    CO_END(co);
}

int part_of_a_mask(struct co *co)
{
    int pin; // expect: local-across-await
    CO_BEGIN(co);
    pin = measure();
    CO_PAUSE(co);
    PORT = PORT & ~BIT(pin);
    CO_END(co);
}

int limited_in_place(struct co *co)
{
    int level; // expect: local-across-await
    CO_BEGIN(co);
    level = measure();
    CO_PAUSE(co);
    level = SMALLER(level, 100);
    show(level);
    CO_END(co);
}

int iterator_of_a_macro(struct co *co)
{
    struct sensor *sensor; // expect: local-across-await
    CO_BEGIN(co);
    LIST_FOREACH(sensor, &sensors, link) {
        CO_PAUSE(co);
    }
    CO_END(co);
}

int statement_as_an_argument(struct co *co)
{
    int level; // expect: local-across-await
    CO_BEGIN(co);
    level = measure();
    WHEN_BUILT(LOGGING, (show(0);));
    DEBUGGING(if (is_verbose) show(1));
    CO_PAUSE(co);
    show(level);
    CO_END(co);
}
