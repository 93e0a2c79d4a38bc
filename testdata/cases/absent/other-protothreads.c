// rules: all
// A library that shares only its names with the stand-in is not guessed at, and each coroutine is accounted for.
#include <absent/protothreads.h>

int first(int *state)
{
    PT_BEGIN(state);
    PT_YIELD();
    PT_END();
}

int second(int *state)
{ // expect-incomplete
    PT_BEGIN(state); // expect-incomplete
    PT_YIELD();
    PT_END();
}
