// rules: local-across-await
#include <absent/board.h> // expect-incomplete (harmless)
#include "co.h"

int literal_with_a_unit(co *at)
{
    unsigned start; // expect: local-across-await
    CO_BEGIN(at);
    start = now();
    CO_PAUSE(at);
    if (now() - start > 500ms)
        give_up();
    CO_END(at);
}

int read_in_a_range(co *at)
{
    int level; // expect: local-across-await
    CO_BEGIN(at);
    level = measure();
    CO_PAUSE(at);
    for (auto &lamp : lamps)
        lamp.duty = level;
    CO_END(at);
}

int asked_after_its_start(co *at)
{
    Stopwatch watch; // expect: local-across-await
    CO_BEGIN(at);
    watch.start();
    CO_WAIT(at, watch.elapsed() > 5);
    CO_END(at);
}

int known_to_take_values(co *at)
{
    int pin; // expect: local-across-await
    CO_BEGIN(at);
    pin = measure();
    CO_PAUSE(at);
    digitalWrite(pin, LOW);
    pinMode(pin, INPUT);
    CO_END(at);
}
