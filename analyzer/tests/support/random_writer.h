/* Writes each construct twice in step: as source text, and as code for the machine. */
#pragma once

#include "support/machine.h"
#include "support/random_coroutine.h"

enum { MOST_VARIABLES = 12, MOST_POINTS = 8, MOST_LABELS = 4, DEEPEST = 4, NAME_SIZE = 16, NONE = -1 };

/* A variable has the cells 2v and 2v + 1. A scalar uses only the first, and an array is a pair. */
enum part { PART_X, PART_Y, PART_WHOLE };

struct label {
    int id;
    unsigned scope;
    bool is_placed;
};

/* What changes on the way into a block. A set of variables has a bit for each. */
struct nest {
    unsigned scope;
    int depth, on_break, on_continue;
    bool bars_suspension;
};

struct writer {
    GRand *random;
    const struct dialect *dialect;
    GString *text;
    GArray *code;
    struct nest nest;
    unsigned features;
    unsigned pairs, arrays, aliased, in_prologue, in_scope_at_await;
    int variable_count, point_count, label_count, next_id;
    struct label labels[MOST_LABELS];
};

struct operand {
    int variable;
    enum part part;
    char name[NAME_SIZE];
};

#define PUT(writer, ...) g_string_append_printf((writer)->text, __VA_ARGS__)
#define START_LINE(writer, ...) \
    (PUT(writer, "\n%*s", 4 * ((writer)->nest.depth + 1), ""), PUT(writer, __VA_ARGS__))

int random_below(const struct writer *writer, int bound);
bool set_has(unsigned set, int variable);
void add_op(const struct writer *writer, enum opcode opcode, int operand);
void append_filled(GString *out, const char *template, int number, const char *value);
struct operand operand_of(const struct writer *writer, int variable, enum part part);
struct operand pick_scalar(const struct writer *writer);
void add_access(const struct writer *writer, enum opcode opcode, struct operand operand);
void put_value(struct writer *writer);
/* Goes on if it is true. */
void put_condition(struct writer *writer, int if_false);
/* The placeholder for the variable's mark. */
void put_mark(const struct writer *writer, int variable);
void write_declaration(struct writer *writer);
void write_assignment(struct writer *writer);
void write_use(struct writer *writer);
void write_whole_access(struct writer *writer);
/* Pointers that the prologue sets in every poll, and through which the body may reach its variables. */
void write_aliases(struct writer *writer);
/* Through a pointer of a block's own, or a callee. */
void write_indirect_access(struct writer *writer);
void write_yield(struct writer *writer);
void write_suspension(struct writer *writer);
