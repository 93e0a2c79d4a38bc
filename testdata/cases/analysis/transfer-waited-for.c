// rules: all
// A busy-wait ends a transfer, also with a timeout or in a helper.
#include "pt.h"

#include <stdint.h>

int HAL_UART_Transmit_DMA(void *uart, const uint8_t *bytes, int count);
int is_busy(void);
void count_frame(void);

static void flush(void)
{
    while (is_busy())
        continue;
}

static int failures;

static int flush_or_give_up(void)
{
    int patience = 1000;
    while (is_busy()) {
        if (--patience == 0) {
            failures++;
            return -1;
        }
    }
    return 0;
}

PT_THREAD(sends(struct pt *pt))
{
    uint8_t frame[2] = {1, 2};
    PT_BEGIN(pt);
    HAL_UART_Transmit_DMA(0, frame, 2);
    flush();
    PT_YIELD(pt);
    HAL_UART_Transmit_DMA(0, frame, 2);
    flush_or_give_up();
    PT_YIELD(pt);
    HAL_UART_Transmit_DMA(0, frame, 2);
    for (int laps = 0; laps < 1000 && is_busy(); laps++)
        continue;
    PT_YIELD(pt);
    HAL_UART_Transmit_DMA(0, frame, 2);
again:
    if (is_busy())
        goto again;
    PT_YIELD(pt);
    HAL_UART_Transmit_DMA(0, frame, 2); // expect: borrow-across-await
    for (int i = 0; i < 2; i++)
        count_frame();
    PT_YIELD(pt);
    PT_END(pt);
}
