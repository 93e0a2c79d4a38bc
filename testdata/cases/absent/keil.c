// rules: all
// Keil C51: no header is missing, and none of this is standard C.
#include "co.h"

sfr P1 = 0x90;
sbit lamp = P1^0;
bit armed;
unsigned char xdata ring[16] _at_ 0x8000;
code char greeting[] = "hello";
unsigned char idata *cursor;
struct channel { unsigned char xdata *next; struct co co; };

void tick(void) interrupt 1 using 2
{
    armed = 1;
}

int blink(struct channel xdata *self) reentrant // points: 2
{
    unsigned char data laps = 0; // expect: local-across-await
    unsigned char code;
    CO_BEGIN(&self->co);
    laps = ring[0];
    CO_WAIT(&self->co, armed);
    code = *(unsigned char xdata *)self->next;
#pragma asm
    MOV A, #1 ; it's assembly
#pragma endasm
    lamp = laps + code;
    CO_PAUSE(&self->co);
    CO_END(&self->co);
}
