// rules: all
// The compiler rejects each of these, and one finding says why.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"

#define TWICE(t) do { TH_YIELD(t); TH_YIELD(t); } while (0)

int one_macro_holds_two(struct thread *t) {
    TH_BEGIN(t);
    TWICE(t); // expect: duplicate-point
    TH_END(t);
}

int both_branches_on_a_line(struct thread *t) {
    TH_BEGIN(t);
    if (ready()) TH_YIELD(t); else TH_UNTIL(t, ready()); // expect: duplicate-point
    TH_END(t);
}

struct jump { void *at; };
#define GLUE2(a, b) a##b
#define GLUE(a, b) GLUE2(a, b)
#define JUMP_BEGIN(j) if ((j)->at) goto *(j)->at
#define JUMP_YIELD(j) do { (j)->at = &&GLUE(resume, __LINE__); return 0; GLUE(resume, __LINE__):; } while (0)

int labels_named_by_line(struct jump *j) {
    JUMP_BEGIN(j);
    JUMP_YIELD(j); JUMP_YIELD(j); // expect: duplicate-point
    return 1;
}

void close_handle(int *handle);

int cleanup_after_the_dispatch(struct thread *t) {
    TH_BEGIN(t);
    {
        __attribute__((cleanup(close_handle))) int handle = sample(); // expect: defer-in-coroutine
        TH_YIELD(t);
    }
    TH_END(t);
}

int array_of_variable_length(struct thread *t, int size) {
    TH_BEGIN(t);
    {
        char line[size]; // expect: local-across-await
        line[0] = 0;
        TH_YIELD(t);
        emit_text(line);
    }
    TH_END(t);
}
