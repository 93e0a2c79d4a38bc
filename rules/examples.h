/* The pieces that the rules' examples share. */
#pragma once

/* The opening of a C example: the reference header, and a future with the given members. */
#define C_JOB(members) \
    "#include <std/async/task.h>\n" \
    "\n" \
    "struct job {\n" \
    "    ASYNC_FUTURE(int);\n" \
    "    int state;\n" members "};\n" \
    "\n"

#define C_POLL(body) "enum async_poll job_poll(struct job *self, struct async_context *cx)\n{\n" body "}\n"
#define C_DROP(body) "\nvoid job_drop(struct job *self)\n{\n" body "}\n"

#define SAFEC_POLL(members, body) \
    "#include <std/async/async.h>\n" \
    "\n" \
    "struct Job { int state; " members " };\n" \
    "\n" \
    "struct Poll<int> Job::poll(&Context cx) {\n" body "}\n"

/* The opening of an example with a small library of the switch kind. */
#define SWITCH_LIBRARY \
    "#define BEGIN(at) switch (at) { case 0:\n" \
    "#define YIELD(at) do { at = __LINE__; return 0; case __LINE__:; } while (0)\n" \
    "#define END(at) } at = 0; return 1\n" \
    "\n"
