// rules: all
// Each loop would have no way out, or each value be lost, if a stand-in's value or size were believed.
#include <absent/sdk.h> // expect-incomplete (harmless)
#include "co.h"

struct slots { char used[SDK_SLOTS]; sdk_word_t word; };
enum { FIRST = SDK_FIRST, SECOND };

void constant(struct co *c, int *out);

int by_constant(struct co *c) // points: 1
{
    CO_BEGIN(c);
    for (;;) {
        if (SDK_SLOTS == 4)
            break;
    }
    for (;;) {
        if (SECOND == 7)
            break;
    }
    for (;;) {
        if (sizeof(sdk_word_t) == 2 || sizeof(struct slots) == 6)
            break;
    }
    CO_PAUSE(c);
    CO_END(c);
}

// Nor does a made-up value hide a fault.
int not_dead(struct co *c) // points: 1
{
    int level = 0; // expect: local-across-await
    CO_BEGIN(c);
    if (SDK_SLOTS == 4 && SECOND == 7 && sizeof(sdk_word_t) == 2)
        level = sdk_level();
    CO_PAUSE(c);
    sdk_show(level);
    CO_END(c);
}
