// rules: all
// One macro supplies the struct, the heading and the switch. A cleanup section follows the closing macro.
#include "../libraries/lib/world.h"

enum { ANT_READY = 1, ANT_DONE = 0 };
#define antdef(name, ...) \
    typedef struct name { int line; __VA_ARGS__ } *name; \
    int name##_fly(name ant) { \
        if (!ant) goto ant_return; \
        switch (ant->line) { default: goto ant_return; case 0:
#define antreturn \
        } } \
    ant_return: \
    for (int ant_lap = 0; ; ant_lap++) \
        if (ant_lap || !ant || ant->line <= 0) { if (ant) ant->line = -1; return ANT_DONE; } else
#define antyield do { ant->line = __LINE__; return ANT_READY; case __LINE__:; } while (0)
#define antyieldwhile(c) do { ant->line = __LINE__; case __LINE__: if (c) return ANT_READY; } while (0)
#define antstop goto ant_return
#define antloopuntil(c) \
    case __LINE__: \
    for (int ant_pass = 0; ; ant_pass++) \
        if (ant_pass) { if (c) break; ant->line = __LINE__; return ANT_READY; } else

antdef(counter, int n;) { // points: 2
    for (ant->n = 0; ant->n < 3; ant->n++)
        antyield;
    antyieldwhile(!ready());
    if (sample())
        antstop;
    antreturn;
}

antdef(forgetful, int n;) { // points: 1
    for (int n = 0; n < 3; n++) // expect: local-across-await
        antyield;
    antreturn;
}

antdef(tidy, char *block;) { // points: 1
    ant->block = malloc(8);
    antyield;
    antreturn {
        free(ant->block);
    }
}

antdef(prefixed_loop, int n;) { // points: 1
    ant->n = 0;
    antloopuntil(ant->n > 3) {
        int step = sample();
        ant->n += step;
    }
    antreturn;
}

antdef(prefixed_loop_loses, int n;) { // points: 1
    int step = sample(); // expect: local-across-await
    antloopuntil(ant->n > 3) {
        ant->n += step;
    }
    antreturn;
}
