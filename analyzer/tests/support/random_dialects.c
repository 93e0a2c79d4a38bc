/* The libraries that random coroutines are written for. */
#include "support/random_coroutine.h"

/* A library that defines BEGIN, YIELD, UNTIL, EXIT and END. */
#define LIBRARY(name, macros) \
    .file_name = (name), .preamble = OPAQUE_WORLD macros, .heading = "int step$N(struct task *t)", \
    .begin = "BEGIN(t);", .yield = "YIELD(t);", .wait = "UNTIL(t, test($V));", \
    .receive = "UNTIL(t, test($V = sample()));", .exit = "EXIT(t);", .end = "END(t);"

const struct dialect dialects[DIALECT_COUNT] = {
    {LIBRARY("store-leave-label.c",
             "struct task { int at; };\n"
             "#define BEGIN(t) int *line = &(t)->at; do { switch (*line) { case 0:\n"
             "#define YIELD(t) do { *line = __LINE__; return 0; case __LINE__:; } while (0)\n"
             "#define UNTIL(t, ready) while (!(ready)) YIELD(t)\n"
             "#define EXIT(t) do { *line = 0; return 1; } while (0)\n"
             "#define END(t) } } while (0); EXIT(t)\n")},
    {LIBRARY(
        "store-label-leave.c",
        "struct task { unsigned short at; };\n"
        "#define BEGIN(t) { char resumed = 1; switch ((t)->at) { case 0:\n"
        "#define UNTIL(t, ready) do { (t)->at = __LINE__; case __LINE__: if (!(ready)) return 0; } while (0)\n"
        "#define YIELD(t) do { resumed = 0; UNTIL(t, resumed != 0); } while (0)\n"
        "#define EXIT(t) do { (t)->at = 0; return 1; } while (0)\n"
        "#define END(t) } resumed = 0; EXIT(t); }\n")},
    {LIBRARY(
        "shared-exit.c",
        "struct task { int at; };\n"
        "#define BEGIN(t) int status = 0; switch ((t)->at) { case 0:\n"
        "#define YIELD(t) do { (t)->at = __LINE__; goto leave; case __LINE__:; } while (0)\n"
        "#define UNTIL(t, ready) do { case __LINE__: (t)->at = __LINE__; if (!(ready)) goto leave; } while (0)\n"
        "#define EXIT(t) goto finish\n"
        "#define END(t) } finish: (t)->at = 0; status = 1; leave: return status\n")},
    {LIBRARY(
         "label-address.c",
         "struct task { void *at; };\n"
         "#define BEGIN(t) if ((t)->at) goto *(t)->at\n"
         "#define YIELD(t) do { __label__ here; (t)->at = &&here; return 0; here:; } while (0)\n"
         "#define UNTIL(t, ready) do { __label__ here; here: (t)->at = &&here; if (!(ready)) return 0; } while (0)\n"
         "#define EXIT(t) return 1\n"
         "#define END(t) return 1\n"),
     .suspends_in_switch = true},
    {.file_name = "reference.c",
     .preamble = "#include <std/async/task.h>\n" OPAQUE_WORLD
                 "struct job { ASYNC_FUTURE(int); int state; struct async_sleep children[4]; };\n",
     .heading = "enum async_poll step$N(struct job *self, struct async_context *cx)",
     .begin = "ASYNC_BEGIN(self->state, $N);",
     .yield = "ASYNC_YIELD($N);",
     .wait = "AWAIT($N, self->children[$V]);",
     .receive = "AWAIT_INTO($N, $V, self->children[0]);",
     .exit = "ASYNC_RETURN(0);",
     .end = "ASYNC_RETURN(0); ASYNC_END;",
     .suspends_in_switch = true},
    {.file_name = "safec.sc",
     .preamble = "#include <std/async/async.h>\n" OPAQUE_WORLD
                 "struct Job { int state; struct Ready<int> children[4]; };\n",
     .heading = "struct Poll<int> Job::step$N(&Context cx)",
     .begin = "ASYNC_BEGIN(self.state, $N);",
     .yield = "ASYNC_YIELD($N);",
     .wait = "AWAIT($N, self.children[$V]);",
     .receive = "AWAIT_INTO($N, $V, self.children[0]);",
     .exit = "ASYNC_RETURN(0);",
     .end = "ASYNC_RETURN(0); ASYNC_END;",
     .suspends_in_switch = true,
     .has_scope_test = true},
};
