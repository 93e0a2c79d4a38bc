#define BEGIN(at) switch (*(at)) { case 0:
#define YIELD(at) do { *(at) = __LINE__; return 0; case __LINE__:; } while (0)
#define END(at) } return 1

struct window {
    int low, high;
};

void uart_flush(void);

int pump(int *at, int *out)
{
    BEGIN(at);
    int sent = *out;
    struct window window;
    window.low = out[1];
    window.high = out[2];
    YIELD(at);
    *out = sent + window.low + window.high;
#if RETRIES > 1
    YIELD(at);
#endif
    uart_flush();
    END(at);
}
