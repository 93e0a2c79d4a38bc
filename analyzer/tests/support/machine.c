#include "support/machine.h"

/* A blank is what a declaration leaves. Both kinds die with the frame. */
enum content {
    CONTENT_NOTHING,
    CONTENT_BLANK,
    CONTENT_DEAD_BLANK,
    CONTENT_VALUE,
    CONTENT_DEAD_VALUE,
    CONTENT_COUNT
};

/* A set of contents has a bit for each, and the next ones for the same after any write. */
#define BIT_OF(content, was_written) (1U << ((content) + ((was_written) ? CONTENT_COUNT : 0)))

struct run {
    guint at;
    enum content content;
    bool was_written;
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
        return CONTENT_BLANK;
    bool dies = instruction.opcode == OP_SUSPEND && (content == CONTENT_VALUE || content == CONTENT_BLANK);
    return dies ? content + 1 : content;
}

/* For each instruction, the set of what the cell can hold when a run comes to it. */
static unsigned *contents_of(const GArray *code, int cell)
{
    unsigned *seen = g_new0(unsigned, code->len);
    g_autoptr(GArray) runs = g_array_new(FALSE, TRUE, sizeof(struct run));
    g_array_set_size(runs, 1);
    for (guint i = 0; i < runs->len; i++) {
        struct run run = g_array_index(runs, struct run, i);
        if (seen[run.at] & BIT_OF(run.content, run.was_written))
            continue;
        seen[run.at] |= BIT_OF(run.content, run.was_written);
        struct instruction instruction = g_array_index(code, struct instruction, run.at);
        struct run next = {run.at + 1, content_after(instruction, cell, run.content), run.was_written};
        next.was_written |= next.content == CONTENT_VALUE;
        if (instruction.opcode != OP_JUMP && instruction.opcode != OP_STOP)
            g_array_append_val(runs, next);
        if (instruction.opcode == OP_JUMP || instruction.opcode == OP_FORK) {
            next.at = address_of(code, instruction.operand);
            g_array_append_val(runs, next);
        }
    }
    return seen;
}

/* Whether some read of the cell can meet one of `wanted`, and none of `barred`. */
static bool has_read(const GArray *code, int cell, unsigned wanted, unsigned barred)
{
    g_autofree unsigned *contents = contents_of(code, cell);
    for (guint at = 0; at < code->len; at++) {
        struct instruction instruction = g_array_index(code, struct instruction, at);
        if (instruction.opcode == OP_READ && instruction.operand == cell && (contents[at] & wanted) &&
            !(contents[at] & barred))
            return true;
    }
    return false;
}

bool cell_is_lost(const GArray *code, int cell)
{
    return has_read(code, cell, BIT_OF(CONTENT_DEAD_VALUE, true), 0);
}

bool cell_is_read_unwritten(const GArray *code, int cell)
{
    return has_read(code, cell, BIT_OF(CONTENT_DEAD_BLANK, false), ~0U << CONTENT_COUNT);
}
