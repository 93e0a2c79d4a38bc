/*
 * A machine that runs a coroutine along every path, to see which of its locals are lost.
 * It shares no code with the analyzer, so that it can be its judge.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum opcode {
    OP_READ,    /* a cell */
    OP_WRITE,   /* a cell */
    OP_DECLARE, /* a cell, which then holds nothing */
    OP_LABEL,   /* a label */
    OP_JUMP,    /* to a label */
    OP_FORK,    /* to a label, or straight on */
    OP_SUSPEND, /* the frame dies, and the next poll goes on from here */
    OP_STOP,
};

struct instruction {
    enum opcode opcode;
    int operand;
};

/* Whether some run reads the cell when the value last written to it has died with a frame. */
bool cell_is_lost(const GArray *code, int cell);
/* Whether some run reads the cell after a suspension, at a place that no run reaches by way of a write. */
bool cell_is_read_unwritten(const GArray *code, int cell);
