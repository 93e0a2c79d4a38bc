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

/* What coroutines with FEATURE_CALLEES call too. Only a body tells what it does with its pointer. */
#define VISIBLE_WORLD \
    "static void first(int *value) { *value = sample(); }\n" \
    "static void second(int *value) { emit(*value); }\n" \
    "static void third(int *value) { *value += sample(); }\n" \
    "static void fourth(int *value) { emit(value != 0); }\n" \
    "static void fifth(int *value) { first(value); second(value); }\n" \
    "static void sixth(int *to, int *from) { *to = test(*from); }\n" \
    "static void seventh(struct pair *both) { emit(both->x); first(&both->y); }\n" \
    "static void eighth(int *value) { if (sample()) *value = sample(); }\n"

/* Ways to reach a local other than by its name. They are for C only. */
enum feature {
    FEATURE_POINTERS = 1,
    FEATURE_ARRAYS = 2,
    FEATURE_CALLEES = 4,
    FEATURE_OPTIONAL_WRITES =
        8, /* a callee that writes on only some of its paths; it needs FEATURE_CALLEES */
    USUAL_FEATURES = FEATURE_POINTERS | FEATURE_ARRAYS | FEATURE_CALLEES,
};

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

/* The first C_DIALECT_COUNT are of C. */
enum { C_DIALECT_COUNT = 5, DIALECT_COUNT = 6 };
extern const struct dialect dialects[DIALECT_COUNT];

/* A whole file. COROLINT_SEED in the environment picks other coroutines. */
char *random_case(const struct dialect *dialect, unsigned features, int coroutine_count);
