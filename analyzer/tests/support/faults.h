/* Small faulty projects, and what the program says about them. */
#pragma once

#include "support/scratch.h"

#include <jansson.h>

/* A protothread library in the five lines that start each file, so that no test depends on finding a header.
 */
#define THREAD_MACROS \
    "#ifndef BEGIN\n" \
    "#define BEGIN(at) switch (*(at)) { case 0:\n" \
    "#define YIELD(at) do { *(at) = __LINE__; return 0; case __LINE__:; } while (0)\n" \
    "#define END(at) } return 1\n" \
    "#endif\n"

/* A coroutine that loses the local `name`, which is declared on its fourth line. */
#define LOSING(function, name) COMMENTED(function, name, "", "")
#define COMMENTED(function, name, above, beside) \
    "static int " function "(int *at, int *out)\n" \
    "{\n" \
    "    BEGIN(at);\n" above "    int " name " = *out;" beside "\n" \
    "    YIELD(at);\n" \
    "    *out += " name ";\n" \
    "    END(at);\n" \
    "}\n"

/* The same without its fault: the suspension comes after the last read. */
#define KEEPING(function, name) \
    "static int " function "(int *at, int *out)\n" \
    "{\n" \
    "    BEGIN(at);\n" \
    "    int " name " = *out;\n" \
    "    *out += " name ";\n" \
    "    YIELD(at);\n" \
    "    END(at);\n" \
    "}\n"

/* Whole files, with the local on line 9. */
#define FAULTY_FILE THREAD_MACROS LOSING("sum", "total")
#define SOUND_FILE THREAD_MACROS KEEPING("sum", "total")

/* The compiler rejects line 9, and duplicate-point says why. */
#define DUPLICATE_FILE(beside) \
    THREAD_MACROS "static int twice(int *at)\n{\n    BEGIN(at);\n    YIELD(at); YIELD(at);" beside \
                  "\n    END(at);\n}\n"

/* A file that loses the local on line 9 if `pause` suspends. */
#define PAUSING(pause) \
    THREAD_MACROS "static int sum(int *at, int *out)\n{\n    BEGIN(at);\n    int total = *out;\n" pause \
                  "\n    *out += total;\n    YIELD(at);\n    END(at);\n}\n"

/* A coroutine that no analysis can read, since it resumes through longjmp. It needs JUMP_MACROS. */
#define JUMP_MACROS \
    "#include <setjmp.h>\n" \
    "struct task { jmp_buf at; int started, count; };\n" \
    "#define TASK_BEGIN(t) if ((t)->started) longjmp((t)->at, 1)\n" \
    "#define TASK_YIELD(t) do { (t)->started = 1; if (!setjmp((t)->at)) return 0; } while (0)\n"
#define JUMPING(function, step) \
    "int " function "(struct task *t)\n{\n    TASK_BEGIN(t);\n    TASK_YIELD(t);\n    t->count += " step \
    ";\n    return 1;\n}\n"

json_t *parse_json(const char *text);

/* Runs the program with --format json. `findings` is the expected list, as "FILE:LINE:RULE" with spaces
 * between. */
void expect_findings(int status, const char *findings, const char *const *arguments);
#define EXPECT_FINDINGS(status, findings, ...) \
    expect_findings(status, findings, (const char *const[]){__VA_ARGS__, NULL})

/* Expects exit 2, nothing on stdout, and `complaint` on stderr. */
void expect_refusal(const char *complaint, const char *const *arguments);
#define EXPECT_REFUSAL(complaint, ...) expect_refusal(complaint, (const char *const[]){__VA_ARGS__, NULL})

/* Runs a shell command that must succeed. "$0" in it is the program. */
void shell(const char *command);

/* Makes the current folder a repository that is deaf to the user's git settings. */
void start_repository(void);
void commit_all(void);
/* The same, with this file in its first commit. */
void start_with(const char *path, const char *text);
