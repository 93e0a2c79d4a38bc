// rules: all
// An ordinary state machine is no coroutine, even where it does not compile.
enum { OPEN = 1, CLOSING };
int state;
void send(int flags);

void step(int has_ended) // not a coroutine
{
    if (has_ended < 0)
        goto nowhere; // expect-incomplete (harmless)
    switch (state) {
    case CLOSING:
        goto finish;
    }
    if (has_ended) {
        state = CLOSING;
    finish:
        send(1);
    }
}
