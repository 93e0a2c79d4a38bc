// rules: all
// What the models of kernels and SDKs tell apart.
#include "kernel.h"
#include "step.h"

int xQueueReceive(void *queue, void *item, unsigned ticks), xSemaphoreTake(void *, unsigned), inner_delay(unsigned *, unsigned);
void delayMicroseconds(unsigned), show(int);
#define vTaskDelayUntil(last, ticks) do { (void)inner_delay((last), (ticks)); } while (0)
static void settle(unsigned time) { delayMicroseconds(time); }
extern void *queue, *signal_from_interrupt;
static unsigned last;

int waits(mark *m) {
    int item;
    OPEN(m);
    vTaskDelayUntil(&last, 10); // expect: blocking-call
    k_sleep((timeout){5}); // expect: blocking-call
    xQueueReceive(queue, &item, 100); // expect: blocking-call
    UNTIL(m, xQueueReceive(queue, &item, 0));
    show(item);
    delayMicroseconds(10);
    settle(10);
    settle(5000); // expect: blocking-call
    UNTIL(m, xSemaphoreTake(signal_from_interrupt, 0));
    PAUSE(m);
    CLOSE(m);
}

void HAL_Delay(unsigned), vTaskDelay(unsigned), HAL_UART_Transmit_DMA(void *, char *, int);
int start_clock(void), is_sending(void);
static void blink_for_ever(void) { for (;;) { show(1); HAL_Delay(100); } }
static void must_start(void) { if (!start_clock()) blink_for_ever(); }
static void rest(unsigned ticks) { vTaskDelay(ticks); }
static void send_whole(char *text) { HAL_UART_Transmit_DMA(queue, text, 1); while (is_sending()) continue; }

int does_not_wait(mark *m, unsigned ticks) {
    OPEN(m);
    must_start();
    vTaskDelay(0);
    rest(0);
    PAUSE(m);
    rest(ticks); // expect: blocking-call
    CLOSE(m);
}

int sends(mark *m) {
    char text[1] = {'a'};
    OPEN(m);
    send_whole(text);
    PAUSE(m);
    HAL_UART_Transmit_DMA(queue, text, 1); // expect: borrow-across-await
    while (is_sending())
        PAUSE(m);
    CLOSE(m);
}
