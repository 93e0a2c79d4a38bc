#include "support/machine.h"

enum content { CONTENT_NOTHING, CONTENT_VALUE, CONTENT_DEAD_VALUE, CONTENT_COUNT };

struct run {
    guint at;
    enum content content;
};

static guint address_of(const GArray *code, int label)
{
    for (guint at = 0; at < code->len; at++) {
        struct instruction instruction = g_array_index(code, struct instruction, at);
        if (instruction.opcode == OP_LABEL && instruction.operand == label)
            return at;
    }
    g_error("label %d is not placed", label);
}

static enum content content_after(struct instruction instruction, int cell, enum content content)
{
    if (instruction.opcode == OP_WRITE && instruction.operand == cell)
        return CONTENT_VALUE;
    if (instruction.opcode == OP_DECLARE && instruction.operand == cell)
        return CONTENT_NOTHING;
    return instruction.opcode == OP_SUSPEND && content == CONTENT_VALUE ? CONTENT_DEAD_VALUE : content;
}

bool cell_is_lost(const GArray *code, int cell)
{
    g_autofree bool *seen = g_new0(bool, (gsize)code->len *CONTENT_COUNT);
    g_autoptr(GArray) runs = g_array_new(FALSE, TRUE, sizeof(struct run));
    g_array_set_size(runs, 1);
    for (guint i = 0; i < runs->len; i++) {
        struct run run = g_array_index(runs, struct run, i);
        bool *was_seen = &seen[(run.at * CONTENT_COUNT) + run.content];
        if (*was_seen)
            continue;
        *was_seen = true;
        struct instruction instruction = g_array_index(code, struct instruction, run.at);
        if (instruction.opcode == OP_READ && instruction.operand == cell && run.content == CONTENT_DEAD_VALUE)
            return true;
        struct run next = {run.at + 1, content_after(instruction, cell, run.content)};
        if (instruction.opcode != OP_JUMP && instruction.opcode != OP_STOP)
            g_array_append_val(runs, next);
        if (instruction.opcode == OP_JUMP || instruction.opcode == OP_FORK) {
            next.at = address_of(code, instruction.operand);
            g_array_append_val(runs, next);
        }
    }
    return false;
}
