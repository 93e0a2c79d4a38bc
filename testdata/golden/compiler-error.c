// run:
// run: --disable duplicate-point
#include "thread.def"

int hurry(int *at)
{
    THREAD_BEGIN(at);
    THREAD_YIELD(at); THREAD_YIELD(at);
    THREAD_END(at);
}
