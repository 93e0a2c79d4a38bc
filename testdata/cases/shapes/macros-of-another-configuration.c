// rules: local-across-await
// Without flags these are plain functions. Another definition of their macros makes them coroutines.
int measure(void);
void show(int level);
void spin(int ticks);

#ifdef WITHOUT_KERNEL
#define TASK_OPEN static int line; switch (line) { case 0:
#define TASK_REST(ticks) do { line = __LINE__; return; case __LINE__:; } while (0)
#define TASK_CLOSE }
#else
#define TASK_OPEN
#define TASK_REST(ticks) spin(ticks)
#define TASK_CLOSE
#endif

void sample_forever(void)
{
    int level; // expect: local-across-await
    TASK_OPEN;
    for (;;) {
        level = measure();
        TASK_REST(1);
        show(level);
    }
    TASK_CLOSE;
}
