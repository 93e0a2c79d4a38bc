/* Comes ahead of the target's stdatomic.h, and lets clang accept what GCC does. */
#pragma once

/* Newlib's relies on these, since GCC never reads it. */
#include <stddef.h>
#include <stdint.h>

#include_next <stdatomic.h>

#ifndef __cplusplus

/* GCC also takes an object that is not _Atomic, such as a `volatile bool`. The comma drops the qualifiers. */
#define COROLINT_ATOMIC(object) ((volatile _Atomic(__typeof__((void)0, *(object))) *)(object))

#undef atomic_init
#define atomic_init(object, ...) __c11_atomic_init(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_load_explicit
#define atomic_load_explicit(object, order) __c11_atomic_load(COROLINT_ATOMIC(object), order)
#undef atomic_load
#define atomic_load(object) atomic_load_explicit(object, __ATOMIC_SEQ_CST)
#undef atomic_store_explicit
#define atomic_store_explicit(object, ...) __c11_atomic_store(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_store
#define atomic_store(object, ...) atomic_store_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST)
#undef atomic_exchange_explicit
#define atomic_exchange_explicit(object, ...) __c11_atomic_exchange(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_exchange
#define atomic_exchange(object, ...) atomic_exchange_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST)
#undef atomic_fetch_add_explicit
#define atomic_fetch_add_explicit(object, ...) __c11_atomic_fetch_add(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_fetch_add
#define atomic_fetch_add(object, ...) atomic_fetch_add_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST)
#undef atomic_fetch_sub_explicit
#define atomic_fetch_sub_explicit(object, ...) __c11_atomic_fetch_sub(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_fetch_sub
#define atomic_fetch_sub(object, ...) atomic_fetch_sub_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST)
#undef atomic_fetch_or_explicit
#define atomic_fetch_or_explicit(object, ...) __c11_atomic_fetch_or(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_fetch_or
#define atomic_fetch_or(object, ...) atomic_fetch_or_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST)
#undef atomic_fetch_xor_explicit
#define atomic_fetch_xor_explicit(object, ...) __c11_atomic_fetch_xor(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_fetch_xor
#define atomic_fetch_xor(object, ...) atomic_fetch_xor_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST)
#undef atomic_fetch_and_explicit
#define atomic_fetch_and_explicit(object, ...) __c11_atomic_fetch_and(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_fetch_and
#define atomic_fetch_and(object, ...) atomic_fetch_and_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST)
#undef atomic_compare_exchange_strong_explicit
#define atomic_compare_exchange_strong_explicit(object, ...) \
    __c11_atomic_compare_exchange_strong(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_compare_exchange_strong
#define atomic_compare_exchange_strong(object, ...) \
    atomic_compare_exchange_strong_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#undef atomic_compare_exchange_weak_explicit
#define atomic_compare_exchange_weak_explicit(object, ...) \
    __c11_atomic_compare_exchange_weak(COROLINT_ATOMIC(object), __VA_ARGS__)
#undef atomic_compare_exchange_weak
#define atomic_compare_exchange_weak(object, ...) \
    atomic_compare_exchange_weak_explicit(object, __VA_ARGS__, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)

#endif
