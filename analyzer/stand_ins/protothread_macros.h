/*
 * The PT_ macros that two libraries share. In Dunkels's protothreads the first argument is the state; in
 * modm's the state is a member, and that argument is absent. The number of arguments picks the meaning.
 */
#pragma once

#define COROLINT_FIRST(first, ...) first
#define COROLINT_IF_ANY(some, none, ...) COROLINT_FIRST(__VA_OPT__(some, ) none, )
#define COROLINT_IF_SEVERAL(several, one, first, ...) COROLINT_IF_ANY(several, one, __VA_ARGS__)
/* For a macro that takes the state alone, and for one that takes more. */
#define COROLINT_PT_BARE(name, ...) \
    COROLINT_IF_ANY(COROLINT_PT_##name, COROLINT_MEMBER_##name, __VA_ARGS__)(__VA_ARGS__)
#define COROLINT_PT_WITH(name, ...) \
    COROLINT_IF_SEVERAL(COROLINT_PT_##name, COROLINT_MEMBER_##name, __VA_ARGS__)(__VA_ARGS__)

/* Macros that projects write on top of these use the flag too: it is 0 only in the call that cleared it. */
#define COROLINT_PT_BEGIN(pt) \
    { \
        char PT_YIELD_FLAG = 1; \
        (void)PT_YIELD_FLAG; \
        LC_RESUME((pt)->lc)
#define COROLINT_PT_END(pt) \
    ; \
    LC_END((pt)->lc); \
    PT_INIT(pt); \
    return PT_ENDED; \
    }
#define COROLINT_PT_YIELD(pt) \
    do { \
        PT_YIELD_FLAG = 0; \
        LC_SET((pt)->lc); \
        if (!PT_YIELD_FLAG) \
            return PT_YIELDED; \
    } while (0)
#define COROLINT_PT_WAIT_WHILE(pt, ...) \
    do { \
        LC_SET((pt)->lc); \
        if (__VA_ARGS__) \
            return PT_WAITING; \
    } while (0)
#define COROLINT_PT_WAIT_UNTIL(pt, ...) COROLINT_PT_WAIT_WHILE(pt, !(__VA_ARGS__))
#define COROLINT_PT_WAIT_THREAD(pt, call) COROLINT_PT_WAIT_WHILE(pt, PT_SCHEDULE(call))
#define COROLINT_PT_SPAWN(pt, child, call) \
    do { \
        PT_INIT(child); \
        COROLINT_PT_WAIT_THREAD(pt, call); \
    } while (0)
#define COROLINT_PT_RESTART(pt) \
    do { \
        PT_INIT(pt); \
        return PT_WAITING; \
    } while (0)
#define COROLINT_PT_EXIT(pt) \
    do { \
        PT_INIT(pt); \
        return PT_EXITED; \
    } while (0)

/* In C, a macro without the state is some other library's, and its coroutine stays unread. */
#ifdef __cplusplus
struct corolint_protothread {
    unsigned short ptState;
};

/* The cast keeps these working in a class whose base is out of sight. */
#define COROLINT_MEMBER_STATE ((corolint_protothread *)(void *)this)->ptState
#define COROLINT_MEMBER_BEGIN() \
    switch (COROLINT_MEMBER_STATE) { \
    case 0:
#define COROLINT_MEMBER_END() \
    ; \
    } \
    COROLINT_MEMBER_STATE = 0xffff; \
    return false;
#define COROLINT_MEMBER_YIELD() \
    do { \
        COROLINT_MEMBER_STATE = __LINE__; \
        return true; \
    case __LINE__:; \
    } while (0)
#define COROLINT_MEMBER_WAIT_WHILE(...) \
    do { \
        COROLINT_MEMBER_STATE = __LINE__; \
    case __LINE__: \
        if (__VA_ARGS__) \
            return true; \
    } while (0)
#define COROLINT_MEMBER_WAIT_UNTIL(...) COROLINT_MEMBER_WAIT_WHILE(!(__VA_ARGS__))
#define COROLINT_MEMBER_WAIT_THREAD(child) COROLINT_MEMBER_WAIT_WHILE((child).run())
#define COROLINT_MEMBER_SPAWN(child) \
    do { \
        (child).restart(); \
        COROLINT_MEMBER_WAIT_THREAD(child); \
    } while (0)
#define COROLINT_MEMBER_RESTART() \
    do { \
        COROLINT_MEMBER_STATE = 0; \
        return true; \
    } while (0)
#define COROLINT_MEMBER_EXIT() \
    do { \
        COROLINT_MEMBER_STATE = 0xffff; \
        return false; \
    } while (0)
#endif

#ifndef PT_BEGIN
#define PT_BEGIN(...) COROLINT_PT_BARE(BEGIN, __VA_ARGS__)
#endif
#ifndef PT_END
#define PT_END(...) COROLINT_PT_BARE(END, __VA_ARGS__)
#endif
#ifndef PT_YIELD
#define PT_YIELD(...) COROLINT_PT_BARE(YIELD, __VA_ARGS__)
#endif
#ifndef PT_RESTART
#define PT_RESTART(...) COROLINT_PT_BARE(RESTART, __VA_ARGS__)
#endif
#ifndef PT_EXIT
#define PT_EXIT(...) COROLINT_PT_BARE(EXIT, __VA_ARGS__)
#endif
#ifndef PT_WAIT_WHILE
#define PT_WAIT_WHILE(...) COROLINT_PT_WITH(WAIT_WHILE, __VA_ARGS__)
#endif
#ifndef PT_WAIT_UNTIL
#define PT_WAIT_UNTIL(...) COROLINT_PT_WITH(WAIT_UNTIL, __VA_ARGS__)
#endif
#ifndef PT_WAIT_THREAD
#define PT_WAIT_THREAD(...) COROLINT_PT_WITH(WAIT_THREAD, __VA_ARGS__)
#endif
#ifndef PT_SPAWN
#define PT_SPAWN(...) COROLINT_PT_WITH(SPAWN, __VA_ARGS__)
#endif
