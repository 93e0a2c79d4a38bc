// rules: all
// The macros' names are put together with ##, so no word of the function names one.
#define CO_BEGIN(at) switch (*at) { case 0:
#define CO_YIELD(at) *at = __LINE__; return 0; case __LINE__:
#define CO_END(at) } return 1
#define CO(what, at) CO_##what(at)

int exchange(int);

int relay(int *at)
{
    int value; // expect: local-across-await
    CO(BEGIN, at);
    value = exchange(0);
    CO(YIELD, at);
#ifdef ECHO
    exchange(value);
#endif
    CO(END, at);
}
