// rules: all
// None of these is a coroutine, and none has a fault.
#include "../libraries/lib/world.h"
#include <setjmp.h>
#include <unistd.h>

enum mode { HEAD, LENGTH, BODY, CHECK, BAD };
struct stream {
    enum mode mode;
    unsigned hold, length;
    int opcode;
};

#define NEED(n) \
    do { \
        while (have < (n)) { \
            if (!ready()) \
                goto leave; \
            have += 8; \
        } \
    } while (0)

int inflating_machine(struct stream *s)
{ // not a coroutine
    unsigned have = 0, copied = 0;
    for (;;)
        switch (s->mode) {
        case HEAD:
            NEED(16);
            s->mode = LENGTH;
            /* fall through */
        case LENGTH:
            copied = s->length;
            s->mode = BODY;
            if (sample())
                goto leave;
            /* fall through */
        case BODY:
            NEED(8);
            copied++;
            s->mode = CHECK;
            break;
        case CHECK:
            s->mode = BAD;
            return 1;
        case BAD:
            return -1;
        }
leave:
    return (int)copied;
}

#define vmdispatch(op) goto *table[op];
#define vmcase(name) op_##name:
#define vmbreak vmdispatch(*code++)

int interpreter(const unsigned char *code)
{ // not a coroutine
    static const void *const table[] = {&&op_add, &&op_sleep, &&op_stop};
    int sum = 0;
    vmdispatch(*code++)
    {
        vmcase(add)
        {
            sum += sample();
            vmbreak;
        }
        vmcase(sleep)
        {
            sleep(1);
            vmbreak;
        }
        vmcase(stop)
        {
            return sum;
        }
    }
}

int stores_the_next_label_elsewhere(struct stream *s)
{ // not a coroutine
    int size = 0;
    switch (s->opcode) {
    case 0:
        size = 1;
        s->length = 1;
        return size;
    case 1:
        s->length = 2;
        return size;
    case 2:
        break;
    }
    return size;
}

void unrolled_copy(char *to, const char *from, int count)
{ // not a coroutine
    int laps = (count + 3) / 4;
    switch (count % 4) {
    case 0:
        do {
            *to++ = *from++;
        case 3:
            *to++ = *from++;
        case 2:
            *to++ = *from++;
        case 1:
            *to++ = *from++;
        } while (--laps > 0);
    }
}

#define NAME_OF(value) \
    case value: \
        return #value
const char *mode_name(const struct stream *s)
{ // not a coroutine
    switch (s->mode) {
        NAME_OF(HEAD);
        NAME_OF(BODY);
    default:
        return "";
    }
}

#define COPY_CASE(value) \
    case value: \
        out->mode = value; \
        return 1
int copies_a_tag(struct stream *out, const struct stream *in)
{ // not a coroutine
    switch (in->mode) {
        COPY_CASE(HEAD);
        COPY_CASE(BODY);
    default:
        return 0;
    }
}

#define TRANSITION(from, to) \
    case from: \
        s->mode = to; \
        return 0
int transition_table(struct stream *s)
{ // not a coroutine
    int value = sample();
    switch (s->mode) {
        TRANSITION(HEAD, LENGTH);
        TRANSITION(LENGTH, BODY);
        TRANSITION(BODY, BODY);
    default:
        return value;
    }
}

#define STATE(name) \
    case name: \
        name##_entry:
#define GO(name) \
    do { \
        s->mode = name; \
        goto name##_entry; \
    } while (0)
int machine_with_shortcuts(struct stream *s)
{ // not a coroutine
    int value = 0;
    switch (s->mode) {
        STATE(HEAD) value = sample();
        if (value)
            GO(BODY);
        return 0;
        STATE(BODY) if (value > 1) GO(HEAD);
        return value;
    default:
        return -1;
    }
}

#define MACHINE(name) \
    int name(struct stream *s) \
    { \
        int value = 0; \
        switch (s->mode) { \
        case HEAD: \
            value = sample(); \
            s->mode = BODY; \
            return value; \
        case BODY: \
            return value; \
        default: \
            return -1; \
        } \
    }
MACHINE(machine_made_by_a_macro) // not a coroutine

#define TRY(buffer) \
    switch (setjmp(buffer)) { \
    case 0:
#define CATCH(code) \
    break; \
    case code:
#define END_TRY }
int exceptions_by_long_jump(jmp_buf *buffer)
{ // not a coroutine
    volatile int value = 0;
    TRY(*buffer)
    value = sample();
    if (value)
        longjmp(*buffer, 2);
    CATCH(2)
    emit(value);
    END_TRY
    return value;
}

int label_as_a_return_address(int twice)
{ // not a coroutine
    int sum = 0;
    void *back = &&first;
    goto add;
first:
    if (!twice)
        return sum;
    back = &&second;
    goto add;
second:
    return sum;
add:
    sum += sample();
    goto *back;
}

long two_pointers_and_a_long(void *left, void *right)
{ // not a coroutine
    return left < right ? -1 : left > right;
}

#define RECURSE(n) do { s->opcode = n; depth++; goto again; back_##n:; } while (0)
#define BACK(n) case n: goto back_##n;
int matcher_with_its_own_stack(struct stream *s) { // not a coroutine
    int depth = 0, result = 0;
again:
    result = sample();
    if (result > 0)
        RECURSE(1);
    emit(result);
    if (depth-- == 0)
        return result;
    switch (s->opcode) {
        BACK(1)
    }
    return -1;
}
