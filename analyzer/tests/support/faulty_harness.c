#include "support/faulty_program.h"

#define WORLD \
    "#include <stdio.h>\n" \
    "struct pair { unsigned x, y; };\n" \
    "static unsigned clock_value, is_quiet;\n" \
    "static unsigned next(void) { return (clock_value = clock_value * 1103515245u + 12345u) >> 16; }\n" \
    "static unsigned other(void) { return next() + 1; }\n" \
    "static void emit(unsigned value) { if (!is_quiet) printf(\" %u\", value); }\n" \
    "/* Whatever a dead frame held must not survive by luck. */\n" \
    "static void scrub(void) { volatile char junk[2048]; for (int i = 0; i < 2048; i++) junk[i] = 0x5A; }\n"

#define SWITCH_LIBRARY \
    "struct thread { int at; };\n" \
    "#ifdef STRAIGHT\n" \
    "#define BEGIN(t) {\n" \
    "#define YIELD(t) (void)0\n" \
    "#else\n" \
    "#define BEGIN(t) switch ((t)->at) { case 0:\n" \
    "#define YIELD(t) (t)->at = __LINE__; return 0; case __LINE__:\n" \
    "#endif\n" \
    "#define END(t) } return 1\n" \
    "#define RUN(name, ...) { __VA_ARGS__; while (!name(&state)) scrub(); puts(\"\"); }\n"

/* A child is pending from its first poll until it is ready or dropped. Only then may it be dropped. */
#define REFERENCE \
    "#include <std/async/coro.h>\n" \
    "struct child { ASYNC_FUTURE(unsigned); unsigned polls; };\n" \
    "static struct child *pending;\n" \
    "static enum async_poll child_poll(struct child *self, struct async_context *cx)\n" \
    "/* corolint: ignore[pending-without-wake] the driver polls without waiting */\n" \
    "{ pending = self->polls-- > 0 ? self : NULL; return pending ? ASYNC_PENDING : ASYNC_READY; }\n" \
    "static void child_drop(struct child *self) { if (pending != self) puts(\"stray drop\"); pending = NULL; }\n" \
    "ASYNC_IMPLEMENT(child);\n" \
    "static struct child child(unsigned value) { return (struct child){ASYNC_METHODS(child), value, value % 3}; }\n" \
    "#define START(name) struct name state = {.input = 7}; struct async_context cx = {0}; clock_value = 1\n" \
    "#ifdef STRAIGHT\n" \
    "#undef ASYNC_BEGIN\n#undef AWAIT\n#undef AWAIT_INTO\n#undef ASYNC_YIELD\n#undef ASYNC_RETURN\n" \
    "#define ASYNC_BEGIN(state, n) (void)0\n" \
    "#define AWAIT(k, future) (void)0\n" \
    "#define AWAIT_INTO(k, destination, future) (destination) = (future).output\n" \
    "#define ASYNC_YIELD(k) (void)0\n" \
    "#define ASYNC_RETURN(value) return ASYNC_READY\n" \
    "#endif\n" \
    "#define RUN_FUTURE(name) { START(name); while (!name##_poll(&state, &cx)) scrub(); puts(\"\"); }\n" \
    "#define CANCEL_AT_EACH_POLL(name) \\\n" \
    "    for (int polls = 1, is_ready = 0; !is_ready; polls++, is_quiet = 0) { \\\n" \
    "        START(name); is_quiet = 1; \\\n" \
    "        for (int i = 0; i < polls && !is_ready; i++) is_ready = name##_poll(&state, &cx); \\\n" \
    "        if (!is_ready) name##_drop(&state); \\\n" \
    "        if (pending || (!is_ready && state.state != ASYNC_DONE)) puts(#name \" is not dropped in full\"); \\\n" \
    "    }\n"

const char faulty_program_harness[] = WORLD SWITCH_LIBRARY REFERENCE;
