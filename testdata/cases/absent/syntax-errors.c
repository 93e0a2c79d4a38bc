// rules: all
// No stand-in hides a real mistake.
#include <absent/sdk.h> // expect-incomplete (harmless)
#include "co.h"

int no_semicolon(struct co *c)
{
    int a, b;
    CO_BEGIN(c);
    a = SDK_VALUE // expect-incomplete
    b = a;
    CO_PAUSE(c);
    CO_END(c);
}

int no_semicolon_after_call(struct co *c)
{
    CO_BEGIN(c);
    sdk_start() // expect-incomplete
    sdk_stop();
    CO_PAUSE(c);
    CO_END(c);
}

int no_comma(struct co *c)
{
    int first second; // expect-incomplete
    CO_BEGIN(c);
    CO_PAUSE(c);
    CO_END(c);
}

int misspelt_keyword(struct co *c)
{
    CO_BEGIN(c);
    whle (SDK_BUSY) { // expect-incomplete
        CO_PAUSE(c);
    }
    CO_END(c);
}

int no_operand(struct co *c)
{
    CO_BEGIN(c);
    PORTB = PINB + ; // expect-incomplete
    CO_PAUSE(c);
    CO_END(c);
}
