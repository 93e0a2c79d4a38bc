// run:
// run: --format gcc
#include "thread.def"

int blink(int *at, int *out)
{
	THREAD_BEGIN(at);
	/* 回数 */ int größe = *out;
	THREAD_YIELD(at);
	*out = größe;
	THREAD_END(at);
}