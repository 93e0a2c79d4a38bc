// rules: all
// The models know the kernels' time limits by name.
#include <zephyr/kernel.h> // expect-incomplete (harmless)
#include "FreeRTOS.h" // expect-incomplete (harmless)
#include "../analysis/step.h"

static struct k_sem ready;
static QueueHandle_t queue;
static int item;

int waits(mark *m) {
    OPEN(m);
    k_sem_take(&ready, K_FOREVER); // expect: blocking-call
    k_sem_take(&ready, K_MSEC(10)); // expect: blocking-call
    k_sem_take(&ready, K_NO_WAIT);
    xQueueReceive(queue, &item, portMAX_DELAY); // expect: blocking-call
    xQueueReceive(queue, &item, pdMS_TO_TICKS(10)); // expect: blocking-call
    xQueueReceive(queue, &item, UNKNOWN_LIMIT);
    PAUSE(m);
    CLOSE(m);
}
