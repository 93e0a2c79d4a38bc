// rules: local-across-await
// Less common ways to write and to read a local.
#include "../libraries/lib/thread.h"
#include "../libraries/lib/world.h"
#include <assert.h>
#include <stdarg.h>

struct job { struct thread th; int saved, other; };
struct inner { int x, y; };
struct outer { struct inner in; unsigned flag : 1; char name[4]; union { int number; float ratio; }; };
union word { int whole; char bytes[4]; };

int through_a_pointer(struct thread *t) {
    int value = 0; // expect: local-across-await
    int *pointer = &value;
    TH_BEGIN(t);
    *pointer = sample();
    TH_YIELD(t);
    emit(*pointer);
    TH_END(t);
}

int rewritten_through_a_pointer(struct thread *t) {
    int value = 0;
    int *const pointer = &value;
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    *pointer = sample();
    emit(value);
    TH_END(t);
}

int pointer_is_read_by_a_write_through_it(struct job *job) {
    int *target; // expect: local-across-await
    int index; // expect: local-across-await
    void (*callback)(int); // expect: local-across-await
    static int table[4];
    TH_BEGIN(&job->th);
    target = &job->saved;
    index = sample();
    callback = emit;
    TH_YIELD(&job->th);
    *target = 1;
    table[index] = 1;
    callback(1);
    TH_END(&job->th);
}

int qualifiers_change_nothing(struct thread *t) {
    volatile int a; // expect: local-across-await
    register int b; // expect: local-across-await
    _Atomic int c; // expect: local-across-await
    static _Thread_local int d;
    extern int e;
    TH_BEGIN(t);
    const int limit = 3; // expect: local-across-await
    a = b = c = d = e = sample();
    TH_YIELD(t);
    emit(a + b + c + d + e + limit);
    TH_END(t);
}

int one_statement_declares_several(struct thread *t) {
    int lost, fine, also_lost; // expect: local-across-await // expect: local-across-await
    TH_BEGIN(t);
    lost = fine = also_lost = sample();
    TH_YIELD(t);
    fine = lost ?: also_lost;
    emit(fine);
    TH_END(t);
}

int shadowed(struct thread *t) {
    int value = 0;
    TH_BEGIN(t);
    {
        int value = sample();
        emit(value);
    }
    TH_YIELD(t);
    emit(value);
    TH_END(t);
}

int not_evaluated(struct thread *t) {
    int value;
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    __typeof__(value) copy = _Generic(value, int: 1, default: 2);
    emit(copy + (int)_Alignof(__typeof__(value)) + (int)sizeof(value + 1) + __builtin_constant_p(value));
    if (0)
        emit(value);
    emit(0 && value);
    TH_END(t);
}

int read_in_odd_places(struct thread *t) {
    int asserted; // expect: local-across-await
    int switched; // expect: local-across-await
    int size; // expect: local-across-await
    int in_a_list; // expect: local-across-await
    int in_a_block; // expect: local-across-await
    TH_BEGIN(t);
    asserted = switched = size = in_a_list = in_a_block = sample();
    TH_YIELD(t);
    assert(asserted);
    switch (switched) { default: break; }
    { char line[size]; fgets(line, 1, stdin); }
    emit((struct inner){.y = in_a_list}.y);
    emit(({ int copy = in_a_block; copy; }));
    TH_END(t);
}

int written_by_assembly(struct thread *t) {
    int value;
    TH_BEGIN(t);
    value = sample();
    TH_YIELD(t);
    __asm__("" : "=r"(value));
    emit(value);
    TH_END(t);
}

int nested_members(struct thread *t) {
    struct outer fine;
    struct outer deep; // expect: local-across-await
    struct outer bit; // expect: local-across-await
    struct outer anonymous; // expect: local-across-await
    union word punned; // expect: local-across-await
    union word replaced;
    TH_BEGIN(t);
    fine.in.x = deep.in.x = anonymous.number = punned.whole = sample();
    replaced.bytes[0] = 1;
    bit.flag = 1;
    TH_YIELD(t);
    fine.in = (struct inner){1, 2};
    deep.in.y = 1;
    replaced.whole = 1;
    struct inner copy = deep.in;
    emit(fine.in.x + copy.x + bit.flag + (int)anonymous.ratio + punned.bytes[0] + replaced.bytes[0]);
    TH_END(t);
}

int flag_rules_the_path_out(struct thread *t) {
    int value = 0, has_value = 0;
    TH_BEGIN(t);
    for (;;) {
        has_value = 0;
        if (ready()) {
            value = sample();
            has_value = 1;
        }
        if (has_value)
            emit(value);
        TH_YIELD(t);
    }
    TH_END(t);
}

int same_test_twice(struct thread *t, int fast) {
    int value = 0;
    TH_BEGIN(t);
    if (fast)
        value = sample();
    if (!fast)
        TH_YIELD(t);
    emit(value);
    TH_END(t);
}

int loaded_by_a_statement(struct job *job) {
    int total;
    total = job->saved;
    TH_BEGIN(&job->th);
    for (;;) {
        job->saved = total = total + sample();
        TH_YIELD(&job->th);
    }
    TH_END(&job->th);
}

int saved_in_the_wrong_member(struct job *job) {
    int total = job->saved; // expect: local-across-await
    TH_BEGIN(&job->th);
    total += sample();
    job->other = total;
    TH_YIELD(&job->th);
    emit(total);
    TH_END(&job->th);
}

int saved_on_one_path_only(struct job *job) {
    int total = job->saved; // expect: local-across-await
    TH_BEGIN(&job->th);
    total += sample();
    if (ready())
        job->saved = total;
    TH_YIELD(&job->th);
    emit(total);
    TH_END(&job->th);
}

int loaded_again_after_the_resume(struct job *job) {
    int total;
    TH_BEGIN(&job->th);
    total = sample();
    job->saved = total;
    TH_YIELD(&job->th);
    total = job->saved;
    emit(total);
    TH_END(&job->th);
}

int assigned_from_what_the_prologue_loads(struct job *job) {
    int total = job->saved;
    TH_BEGIN(&job->th);
    job->saved += sample();
    total = job->saved;
    TH_YIELD(&job->th);
    emit(total);
    TH_END(&job->th);
}

int reset_to_its_first_value(struct thread *t) {
    char *block = NULL;
    TH_BEGIN(t);
    block = malloc(4);
    free(block);
    block = NULL;
    TH_YIELD(t);
    free(block);
    TH_END(t);
}

int variadic(struct thread *t, ...) {
    va_list fresh;
    TH_BEGIN(t);
    va_start(fresh, t);
    va_end(fresh);
    TH_YIELD(t);
    va_start(fresh, t);
    emit(va_arg(fresh, int));
    TH_END(t);
}

#define EACH(i, n) for (int i = 0; i < (n); i++)
#define REPEAT(n) for (int lap_ = 0; lap_ < (n); lap_++)

int declared_by_own_macros(struct thread *t) {
    TH_BEGIN(t);
    EACH(item, 3) // expect: local-across-await
        TH_YIELD(t);
    REPEAT(3) // expect: local-across-await
        TH_YIELD(t);
    REPEAT(3)
        emit(0);
    TH_END(t);
}
