// rules: all
#include <absent/device.h> // expect-incomplete (harmless)
#include "co.h"

__no_init volatile unsigned char status @ 0x100;
__root const char version[] @ "INFO" = "1.0";
extern cregister volatile unsigned int IER;
const unsigned char table[] PROGMEM = {1, 2, 3};
typedef __packed struct { uint8_t kind; uint16_t length; } header_t;
struct PACKED frame { header_t header; uint8_t bytes[FRAME_SIZE]; struct co co; } ALIGNED(4);

#pragma vector = TIMER0_A0_VECTOR
__interrupt void on_timer(void) { status = 1; }
void __ISR(_TIMER_2_VECTOR, ipl2) on_second_timer(void) { status = 2; }
void __interrupt(high_priority) on_edge(void) { status = 3; }
void interrupt on_anything(void) { status = 4; }
ISR(TIMER1_COMPA_vect) { status = 5; }
ISR(USART_RX_vect, ISR_NOBLOCK) { status = 6; }

SDK_BEGIN_DECLS
SDK_MODULE_REGISTER(radio, 3);

SDK_API int IRAM_ATTR receive(struct frame *frame) // points: 1
{
    uint16_t length = 0; // expect: local-across-await
    CO_BEGIN(&frame->co);
    length = frame->header.length;
    PORTB.3 = 1;
    CO_WAIT(&frame->co, status);
    LOG("%" PRIu16 " bytes", length);
    CO_END(&frame->co);
}

static struct co idle;

TASK(background) // points: 1
{
    int lap; // expect: local-across-await
    CO_BEGIN(&idle);
    for (lap = 0; lap < LAPS; lap++)
        CO_PAUSE(&idle);
    CO_END(&idle);
}

SDK_END_DECLS
