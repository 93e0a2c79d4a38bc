// run:
// run: --diff --unsafe-fixes
#include "thread.def"

int retry(int *at, int *out)
{
    THREAD_BEGIN(at);
    int tries = *out; // corolint: ignore[local-across-await] any value will do
    // corolint: ignore[local-across-await] no longer read
    int delay = *out;
    *out = delay;
    THREAD_YIELD(at);
    // corolint: ignore[local-acros-await]
    *out = tries;
    THREAD_END(at);
}
