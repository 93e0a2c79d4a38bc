/*
 * Stackless coroutines for C and C++, with the macros of SafeC's header of the same name.
 *
 *     struct twice {
 *         ASYNC_FUTURE(int);
 *         int state, input;
 *     };
 *
 *     enum async_poll twice_poll(struct twice *self, struct async_context *cx)
 *     {
 *         ASYNC_BEGIN(self->state, 1);
 *         ASYNC_YIELD(1);
 *         ASYNC_RETURN(2 * self->input);
 *         ASYNC_END;
 *     }
 *
 *     void twice_drop(struct twice *self) { self->state = ASYNC_DONE; }
 *
 *     ASYNC_IMPLEMENT(twice);
 *
 *     struct twice future = {.future = ASYNC_METHODS(twice), .input = 21};
 *
 * A poll function's parameters must be named `self` and `cx`. Names that end in `_` are private.
 */
#ifndef STD_ASYNC_CORO_H
#define STD_ASYNC_CORO_H

#include <stddef.h>

/* Define ASYNC_PANIC(message) first where there is no stdio. It must not return. */
#ifndef ASYNC_PANIC
#include <stdio.h>
#include <stdlib.h>
#define ASYNC_PANIC(message) (fprintf(stderr, "%s:%d: std/async: %s\n", __FILE__, __LINE__, message), abort())
#endif

#ifdef __GNUC__
#define ASYNC_MAYBE_UNUSED_ __attribute__((unused))
#else
#define ASYNC_MAYBE_UNUSED_
#endif

#define ASYNC_INIT 0
#define ASYNC_DONE (-1)
#define ASYNC_MAX_POINTS 32

#ifdef __cplusplus
extern "C" {
#endif

enum async_poll { ASYNC_PENDING, ASYNC_READY };

/* Asks for another poll. A future that returns ASYNC_PENDING keeps a copy, and wakes it when it can go on. */
struct async_waker {
    void (*wake)(void *data);
    void *data;
};

/* Valid for one poll. All zeros will do for polling by hand. */
struct async_context {
    struct async_waker waker;
    struct async_executor *executor; /* set by <std/async/task.h> */
};

/* The `future` member of a future struct. Its address stands for the whole struct, whatever the type. */
typedef const struct async_methods *async_future;

struct async_methods {
    enum async_poll (*poll)(async_future *future, struct async_context *cx);
    void (*drop)(async_future *future);
};

static inline void async_wake(struct async_waker waker)
{
    if (waker.wake)
        waker.wake(waker.data);
}

static inline enum async_poll async_poll(async_future *future, struct async_context *cx)
{
    if (!*future)
        ASYNC_PANIC("a future was polled before it was made");
    return (*future)->poll(future, cx);
}

static inline void async_drop(async_future *future)
{
    if (!*future)
        ASYNC_PANIC("a future was dropped before it was made");
    (*future)->drop(future);
}

#ifdef __cplusplus
}
#endif

/* Declares the members `future` and `output`. The latter holds the result once the future is ready. */
#define ASYNC_FUTURE(type) \
    async_future future; \
    type output

/* Makes the method table of `struct name` from name_poll() and name_drop(). */
#define ASYNC_IMPLEMENT(name) \
    static inline enum async_poll name##_poll_any_(async_future *async_any_, \
                                                   struct async_context *async_cx_) \
    { \
        return name##_poll(ASYNC_OWNER_(name, async_any_), async_cx_); \
    } \
    static inline void name##_drop_any_(async_future *async_any_) \
    { \
        name##_drop(ASYNC_OWNER_(name, async_any_)); \
    } \
    ASYNC_MAYBE_UNUSED_ static const struct async_methods name##_methods_ = {name##_poll_any_, \
                                                                             name##_drop_any_}

/* The value for the `future` member of a `struct name`. */
#define ASYNC_METHODS(name) (&name##_methods_)

#define ASYNC_OWNER_(name, member) ((struct name *)(void *)((char *)(member) - offsetof(struct name, future)))

/* The extra step expands a number that is itself a macro. */
#define ASYNC_BEGIN(state, n) ASYNC_BEGIN_(state, n)
#define AWAIT(k, child) ASYNC_AWAIT_(k, child)
#define AWAIT_INTO(k, destination, child) ASYNC_AWAIT_INTO_(k, destination, child)
#define AWAIT_POINTER(k, pointer) ASYNC_AWAIT_POINTER_(k, pointer)
#define ASYNC_YIELD(k) ASYNC_YIELD_(k)

#ifdef __COROLINT__

/* The linter reads these calls in place of the jumps, so that a file with wrong numbers still parses. */
void corolint_async_begin(const char *n, ...);
void corolint_async_await(const char *k, ...);
void corolint_async_await_pointer(const char *k, async_future *pointer);
enum async_poll corolint_async_end(void);
#ifdef __cplusplus
extern "C++" {
template <class T> enum async_poll corolint_async_return(int unused, T value);
}
/* A class cannot pass through `...`. In C the destination stands bare, since it may be a bit-field. */
#define ASYNC_DESTINATION_(destination) &(destination)
#else
enum async_poll corolint_async_return(int unused, ...);
#define ASYNC_DESTINATION_(destination) (destination)
#endif

#define ASYNC_BEGIN_(state, n) corolint_async_begin(#n, &(state))
#define ASYNC_AWAIT_(k, child) corolint_async_await(#k, &(child))
#define ASYNC_AWAIT_INTO_(k, destination, child) \
    corolint_async_await(#k, &(child), ASYNC_DESTINATION_(destination))
#define ASYNC_AWAIT_POINTER_(k, pointer) corolint_async_await_pointer(#k, pointer)
#define ASYNC_YIELD_(k) corolint_async_await(#k)
#define ASYNC_RETURN(...) return corolint_async_return(0, (__VA_ARGS__))
#define ASYNC_END return corolint_async_end()

#else

/* clang-format takes a pasted label for part of an expression. */
/* clang-format off */

/* A point above n has no constant, an unused one no label, and a repeated one two: none of them compiles. */
#define ASYNC_BEGIN_(state, n) \
    enum { async_start_ = ASYNC_INIT ASYNC_EACH_##n##_(ASYNC_DECLARE_POINT_) }; \
    int *const async_state_ = &(state); \
    switch ((void)self, (void)cx, *async_state_) { \
        ASYNC_EACH_##n##_(ASYNC_RESUME_POINT_) \
    case async_start_: \
        break; \
    default: \
        ASYNC_PANIC(*async_state_ == ASYNC_DONE ? "a coroutine was polled after it completed or was dropped" \
                                                : "a coroutine's state is not one of its points"); \
    } \
    (void)0

#define ASYNC_AWAIT_(k, child) ASYNC_AWAIT_POINTER_(k, &(child).future)

#define ASYNC_AWAIT_POINTER_(k, pointer) \
    do { \
        *async_state_ = async_point_##k; \
    async_resume_##k: \
        if (async_poll((pointer), cx) == ASYNC_PENDING) \
            return ASYNC_PENDING; \
    } while (0)

#define ASYNC_AWAIT_INTO_(k, destination, child) \
    do { \
        ASYNC_AWAIT_(k, child); \
        (destination) = (child).output; \
    } while (0)

#define ASYNC_YIELD_(k) \
    do { \
        *async_state_ = async_point_##k; \
        async_wake(cx->waker); \
        return ASYNC_PENDING; \
    async_resume_##k:; \
    } while (0)

/* clang-format on */

#define ASYNC_RETURN(...) \
    do { \
        self->output = (__VA_ARGS__); \
        *async_state_ = ASYNC_DONE; \
        return ASYNC_READY; \
    } while (0)

#define ASYNC_END \
    do { \
        ASYNC_PANIC("a coroutine reached ASYNC_END without ASYNC_RETURN"); \
        return ASYNC_PENDING; \
    } while (0)

#define ASYNC_DECLARE_POINT_(k) , async_point_##k
#define ASYNC_RESUME_POINT_(k) \
    case k: \
        goto async_resume_##k;

#define ASYNC_EACH_0_(F)
#define ASYNC_EACH_1_(F) F(1)
#define ASYNC_EACH_2_(F) ASYNC_EACH_1_(F) F(2)
#define ASYNC_EACH_3_(F) ASYNC_EACH_2_(F) F(3)
#define ASYNC_EACH_4_(F) ASYNC_EACH_3_(F) F(4)
#define ASYNC_EACH_5_(F) ASYNC_EACH_4_(F) F(5)
#define ASYNC_EACH_6_(F) ASYNC_EACH_5_(F) F(6)
#define ASYNC_EACH_7_(F) ASYNC_EACH_6_(F) F(7)
#define ASYNC_EACH_8_(F) ASYNC_EACH_7_(F) F(8)
#define ASYNC_EACH_9_(F) ASYNC_EACH_8_(F) F(9)
#define ASYNC_EACH_10_(F) ASYNC_EACH_9_(F) F(10)
#define ASYNC_EACH_11_(F) ASYNC_EACH_10_(F) F(11)
#define ASYNC_EACH_12_(F) ASYNC_EACH_11_(F) F(12)
#define ASYNC_EACH_13_(F) ASYNC_EACH_12_(F) F(13)
#define ASYNC_EACH_14_(F) ASYNC_EACH_13_(F) F(14)
#define ASYNC_EACH_15_(F) ASYNC_EACH_14_(F) F(15)
#define ASYNC_EACH_16_(F) ASYNC_EACH_15_(F) F(16)
#define ASYNC_EACH_17_(F) ASYNC_EACH_16_(F) F(17)
#define ASYNC_EACH_18_(F) ASYNC_EACH_17_(F) F(18)
#define ASYNC_EACH_19_(F) ASYNC_EACH_18_(F) F(19)
#define ASYNC_EACH_20_(F) ASYNC_EACH_19_(F) F(20)
#define ASYNC_EACH_21_(F) ASYNC_EACH_20_(F) F(21)
#define ASYNC_EACH_22_(F) ASYNC_EACH_21_(F) F(22)
#define ASYNC_EACH_23_(F) ASYNC_EACH_22_(F) F(23)
#define ASYNC_EACH_24_(F) ASYNC_EACH_23_(F) F(24)
#define ASYNC_EACH_25_(F) ASYNC_EACH_24_(F) F(25)
#define ASYNC_EACH_26_(F) ASYNC_EACH_25_(F) F(26)
#define ASYNC_EACH_27_(F) ASYNC_EACH_26_(F) F(27)
#define ASYNC_EACH_28_(F) ASYNC_EACH_27_(F) F(28)
#define ASYNC_EACH_29_(F) ASYNC_EACH_28_(F) F(29)
#define ASYNC_EACH_30_(F) ASYNC_EACH_29_(F) F(30)
#define ASYNC_EACH_31_(F) ASYNC_EACH_30_(F) F(31)
#define ASYNC_EACH_32_(F) ASYNC_EACH_31_(F) F(32)

#endif /* __COROLINT__ */
#endif /* STD_ASYNC_CORO_H */
