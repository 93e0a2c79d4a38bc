/* Zephyr's system calls have bodies that do not show what they do. */
#pragma once

typedef struct { long ticks; } timeout;
static inline int k_sleep(timeout time) { return time.ticks > 0; }
