// rules: all
// Decoders that load their locals on entry and save them at one shared exit.
#include "../libraries/lib/world.h"

struct decoder { unsigned state, bits, count, length; };
enum { DONE, NEEDS_INPUT, FAILED = -1 };

// The numbers are picked by hand, and the failed state suspends for ever.
#define D_BEGIN switch (d->state) { case 0:
#define D_RETURN(n, result) do { status = result; d->state = n; goto common_exit; case n:; } while (0)
#define D_FOREVER(n, result) do { for (;;) { D_RETURN(n, result); } } while (0)
#define D_BYTE(n, c) do { while (cursor >= end) { D_RETURN(n, NEEDS_INPUT); } c = *cursor++; } while (0)
#define D_BITS(n, b, wanted) \
    do { \
        while (count < (wanted)) { unsigned byte; D_BYTE(n, byte); bits |= byte << count; count += 8; } \
        b = bits & ((1U << (wanted)) - 1); bits >>= (wanted); count -= (wanted); \
    } while (0)
#define D_FINISH }

int all_saved(struct decoder *d, const unsigned char *input, size_t *size) { // points: 4
    int status = FAILED;
    unsigned bits, count, length;
    const unsigned char *cursor = input, *const end = input + *size;
    bits = d->bits;
    count = d->count;
    length = d->length;
    D_BEGIN
    bits = count = 0;
    D_BITS(1, length, 5);
    if (length == 0)
        D_FOREVER(36, FAILED);
    while (length--) {
        unsigned symbol;
        D_BITS(2, symbol, 3);
        emit((int)symbol);
    }
    D_FOREVER(34, DONE);
    D_FINISH
common_exit:
    d->bits = bits;
    d->count = count;
    d->length = length;
    *size = (size_t)(cursor - input);
    return status;
}

int one_is_not_saved(struct decoder *d, const unsigned char *input, size_t *size) { // points: 2
    int status = FAILED;
    unsigned bits = d->bits, count = d->count;
    unsigned length = d->length; // expect: local-across-await
    const unsigned char *cursor = input, *const end = input + *size;
    D_BEGIN
    D_BITS(1, length, 5);
    while (length--)
        D_BITS(2, d->length, 3);
    status = DONE;
    D_FINISH
common_exit:
    d->bits = bits;
    d->count = count;
    *size = (size_t)(cursor - input);
    return status;
}

int one_is_not_loaded(struct decoder *d, const unsigned char *cursor, const unsigned char *end) { // points: 2
    int status = FAILED;
    unsigned length = 0; // expect: local-across-await
    unsigned byte;
    D_BEGIN
    D_BYTE(1, length);
    D_BYTE(2, byte);
    emit((int)(length + byte));
    D_FINISH
common_exit:
    d->length = length;
    return status;
}

int number_picked_twice(struct decoder *d) {
    int status = FAILED;
    D_BEGIN
    D_RETURN(1, NEEDS_INPUT);
    D_RETURN(1, NEEDS_INPUT); // expect: duplicate-point
    D_FINISH
common_exit:
    return status;
}

// The label comes before the store, the switch is written out, and the departure is in a refill loop.
enum { AT_MAGIC = 10, AT_LENGTH, AT_BODY, AT_IDLE };
#define LEAVE(result) { status = result; goto save_and_leave; }
#define TAKE(label, target) \
    case label: d->state = label; \
    while (1) { \
        if (d->count >= 8) { target = d->bits & 255; d->count -= 8; break; } \
        if (!ready()) LEAVE(NEEDS_INPUT); \
        d->bits = (unsigned)sample(); d->count = 8; \
    }

int label_before_store(struct decoder *d) { // points: 3
    int status;
    unsigned byte, length;
    unsigned sum = 0; // expect: local-across-await
    if (d->state == AT_MAGIC)
        d->length = 0;
    length = d->length;
    switch (d->state) {
        TAKE(AT_MAGIC, byte);
        if (byte != 'B')
            LEAVE(FAILED);
        TAKE(AT_LENGTH, length);
        for (; length > 0; length--) {
            TAKE(AT_BODY, byte);
            sum += byte;
        }
        d->state = AT_IDLE;
        emit((int)sum);
        LEAVE(DONE);
    default:
        abort();
    }
save_and_leave:
    d->length = length;
    return status;
}

// The dispatch reads a local copy, and the mark only stores and labels: the code after it leaves.
#define POINT_0 case 0:;
#define POINT(n) point = n; __attribute__((fallthrough)); case n:;
#define POINT_MAYBE_SUSPEND(n) if (!status) { goto ok; } else if (status < 0) { goto leave; } point = n; goto suspend; case n:;

int copy_of_the_state(struct decoder *d, const unsigned char **input, const unsigned char *end) { // points: 3
    int status = DONE;
    unsigned length = 0;
    unsigned sum = 0; // expect: local-across-await
    const unsigned char *cursor = NULL;
    if (input)
        cursor = *input;
    unsigned point = d->state;
    if (point)
        length = d->length;
    switch (point) {
        POINT_0;
        {
            POINT(1);
            if (cursor == end) {
                status = NEEDS_INPUT;
                goto suspend;
            }
            unsigned first = *cursor++;
            length = first;
        }
        while (length > 0) {
            POINT(2);
            if (cursor == end) {
                status = NEEDS_INPUT;
                goto suspend;
            }
            sum += *cursor++;
            length--;
        }
        emit((int)sum);
        status = sample();
        POINT_MAYBE_SUSPEND(3);
        goto ok;
    ok:
        d->state = 0;
        goto leave;
    }
    goto suspend;
suspend:
    d->state = status > 0 ? point : 0;
    d->length = length;
    goto leave;
leave:
    if (input)
        *input = cursor;
    return status;
}
