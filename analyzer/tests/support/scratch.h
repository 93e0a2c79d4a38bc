/* A temporary folder for a test's files, and programs run inside it. */
#pragma once

#include <glib.h>

/* A Check fixture: makes the folder and enters it, then removes it. */
void scratch_enter(void);
void scratch_leave(void);

/* Writes a file below the folder, making its parents. */
void scratch_write(const char *path, const char *text);
char *scratch_read(const char *path);

typedef struct outcome {
    int status; /* the exit code, or 128 plus the signal */
    char *out;
    char *err;
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

Outcome run_program(const char *const *argv);
#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})
#define RUN_COROLINT(...) RUN(COROLINT_PROGRAM, __VA_ARGS__)

#define ASSERT_CONTAINS(text, part) ck_assert_msg(strstr(text, part), "no '%s' in:\n%.3000s", part, text)
