#include "lib/thread.h"

#include <assert.h>
#include <stddef.h>

#define TRACE(value) ((void)0)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))

struct job {
    struct thread thread;
    union {
        int x;
        float level;
    };
};

int shadows(struct job *job, struct pair *pair)
{
    BEGIN(&job->thread);
    int x = pair->x; // x in a comment
    {
        char x = 'x';
        emit(x + sizeof x);
    }
    YIELD(&job->thread);
    struct pair made = {.x = x};
    TRACE(x);
    assert(x > 0);
#ifdef VERBOSE
    emit(x);
#endif
    if (made.x-->x)
        goto x;
    emit_text("x");
x:
    emit(LARGER(x, job->x) + sizeof(x) + offsetof(struct pair, x));
    END(&job->thread);
}
