// rules: all
#include "co.h"

#define FAR __xdata
#define NOP() __asm nop __endasm

__sfr __at(0x80) P0;
__sbit __at (0x80 + 1) P0_1;
__sfr __at 0x90 P1;
volatile __xdata __at(0x100) unsigned char mailbox;
static FAR unsigned char buffer[8];
__code const char text[] = "text";

void serial(void) __interrupt(4) __using(1) __naked
{
    __asm
        mov a, #0x10 ; the port's mask
        reti
    __endasm;
}

int send(struct co *c) __critical // points: 1
{
    FAR unsigned char at; // expect: local-across-await
    __bit parity;
    CO_BEGIN(c);
    for (at = 0; at < sizeof buffer; at++) {
        __critical { P0 = buffer[at]; }
        NOP();
        CO_WAIT(c, P0_1);
        __critical { parity = P0_1; }
        __asm
            nop
        __endasm;
        P1 = parity;
    }
    CO_END(c);
}
