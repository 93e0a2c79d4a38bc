// rules: all
// Two libraries that store through a local pointer to the state.
#include "../libraries/lib/world.h"

// The switch stands in a loop that runs once.
#define coBegin(v) do { int *coLine = &v; switch (v) { case 0:
#define coBeginState coBegin(s->coLine)
#define coFinish(z) } *coLine = 0; return (z); } while (0)
#define coFinishV } *coLine = 0; return; } while (0)
#define coFinishFreeV } free(s); return; } while (0)
#define coReturn(z) do { *coLine = __LINE__; return (z); case __LINE__:; } while (0)
#define coReturnV do { *coLine = __LINE__; return; case __LINE__:; } while (0)
#define coStopV do { *coLine = 0; return; } while (0)
#define coWaitUntilV(c) do { coReturnV; } while (!(c))
#define coMaybeWaitUntilV(c) do { *coLine = __LINE__; case __LINE__: if (!(c)) return; } while (0)
#define coGetByte(c) do { while (length == 0) { *coLine = __LINE__; return 1; case __LINE__:; } length--; (c) = *data++; } while (0)

struct session { int coLine, childLine, total; };

static void negotiate(struct session *s) { // points: 1
    coBegin(s->childLine);
    coMaybeWaitUntilV(ready());
    coFinishV;
}

void drives_a_child_by_its_state(struct session *s) { // points: 3
    char *packet;
    int version; // expect: local-across-await
    coBeginState;
    coMaybeWaitUntilV((packet = malloc(4)) != NULL);
    version = packet[0];
    free(packet);
    while (1) {
        negotiate(s);
        if (!s->childLine)
            break;
        coReturnV;
    }
    if (version < 2)
        coStopV;
    coWaitUntilV(ready());
    coFinishV;
}

void frees_itself_at_the_end(struct session *s) { // points: 1
    coBeginState;
    coReturnV;
    coFinishFreeV;
}

void freed_before_the_stop(struct session *s) { // points: 1
    coBeginState;
    coReturnV;
    if (sample()) {
        free(s); // expect: state-freed
        coStopV;
    }
    coFinishV;
}

int each_call_brings_new_input(struct session *s, const char *data, size_t length) { // points: 2
    char byte;
    coBeginState;
    coGetByte(byte);
    s->total = byte;
    coGetByte(byte);
    s->total += byte;
    coFinish(0);
}

// The entry is `default`, the finished state has a case, and the macros are several statements.
enum { A_RUNNING, A_FINISHED };
struct routine { unsigned mark; int i; };
#define a_begin(r) unsigned *a_mark = &(r)->mark; switch (*a_mark) { default:
#define a_end *a_mark = A_FINISHED; case A_FINISHED: return A_FINISHED; }
#define a_while(c) *a_mark = __LINE__; case __LINE__: if (c) return A_RUNNING
#define a_await(c) a_while(!(c))
#define a_yield *a_mark = __LINE__; return A_RUNNING; case __LINE__:
#define a_exit *a_mark = A_FINISHED; return A_FINISHED

int default_is_the_entry(struct routine *r) { // points: 3
    int seen = 0; // expect: local-across-await
    a_begin(r);
    a_yield;
    seen = sample();
    a_await(ready());
    if (seen) {
        a_exit;
    }
    a_while(ready());
    a_end;
}

int bodies_without_braces(struct routine *r) { // points: 4
    a_begin(r);
    if (sample())
        a_yield; // expect: unbraced-await
    for (r->i = 0; r->i < 3; r->i++)
        a_await(ready()); // expect: unbraced-await
    if (sample())
        emit(1);
    else
        a_while(ready()); // expect: unbraced-await
    if (sample()) {
        a_yield;
    }
    a_end;
}
