// rules: local-across-await
#include <absent/board.h> // expect-incomplete (harmless)
#include "co.h"

#define CO_THREAD(declarator) int declarator

static CO_THREAD(IN_FAST_RAM inside(struct co *co))
{
    int level; // expect: local-across-await
    CO_BEGIN(co);
    level = measure();
    CO_PAUSE(co);
    show(level);
    CO_END(co);
}

CO_THREAD(after(struct co *co)) __banked
{
    int level; // expect: local-across-await
    CO_BEGIN(co);
    level = measure();
    CO_PAUSE(co);
    show(level);
    CO_END(co);
}
