/* Writes random coroutines as annotated cases, marking the locals that are lost when they run. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What the coroutines call. No body is visible, so every condition can go either way. */
#define OPAQUE_WORLD \
    "struct pair { int x; int y; };\n" \
    "extern int sample();\n" \
    "extern int test(int value);\n" \
    "extern void emit(int value);\n" \
    "extern struct pair make_pair();\n" \
    "extern void emit_pair(struct pair value);\n"

/* How a library spells things. $N stands for a number, and $V for a variable or value. */
struct dialect {
    const char *file_name;
    const char *preamble;
    const char *heading; /* $N tells the functions apart */
    const char *begin;   /* $N is the count of points */
    const char *yield;   /* always suspends */
    const char *wait;    /* reads $V at each poll, and may suspend */
    const char *receive; /* may suspend, and ends with a value in $V */
    const char *exit;
    const char *end;
    bool suspends_in_switch;
    bool has_scope_test; /* SafeC's: declared after the dispatch and in scope at an await */
};

void append_random_coroutine(GString *out, GRand *random, const struct dialect *dialect, int number);
