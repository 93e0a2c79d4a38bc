/* Statements of a random coroutine that reach its locals through pointers and callees. */
#include "support/random_writer.h"

#include <string.h>

/* `effects` are in order: r reads $V, w writes it, m may write it, and o reads another operand, $O. */
static const struct indirection {
    enum feature feature;
    const char *code, *effects;
} indirections[] = {
    {FEATURE_POINTERS, "{ int *q = &$V; *q = sample(); }", "w"},
    {FEATURE_POINTERS, "{ int *q = &$V; emit(*q); }", "r"},
    {FEATURE_POINTERS, "{ int *q = &$V; int *r = q; *r += sample(); }", "rw"},
    {FEATURE_POINTERS, "{ void *q = &$V; *(int *)q = sample(); }", "w"},
    {FEATURE_POINTERS, "{ int *q = &$V; emit(q != 0); }", ""},
    {FEATURE_CALLEES, "first(&$V);", "w"},
    {FEATURE_CALLEES, "second(&$V);", "r"},
    {FEATURE_CALLEES, "third(&$V);", "rw"},
    {FEATURE_CALLEES, "fourth(&$V);", ""},
    {FEATURE_CALLEES, "fifth(&$V);", "wr"},
    {FEATURE_CALLEES, "sixth(&$V, &$O);", "ow"},
    {FEATURE_OPTIONAL_WRITES, "eighth(&$V);", "m"},
};

void write_aliases(struct writer *writer)
{
    for (int variable = 0; variable < writer->variable_count; variable++) {
        if (random_below(writer, 2))
            continue;
        bool is_array = set_has(writer->arrays, variable);
        START_LINE(writer, "%s *p%d = %sv%d;",
                   set_has(writer->pairs, variable) && !is_array ? "struct pair" : "int", variable,
                   is_array ? "" : "&", variable);
        writer->aliased |= 1U << variable;
    }
}

static void add_effects(struct writer *writer, const char *effects, struct operand operand,
                        struct operand other)
{
    int end = writer->next_id++;
    for (const char *effect = effects; *effect; effect++) {
        if (*effect == 'm')
            add_op(writer, OP_FORK, end);
        add_access(writer, strchr("ro", *effect) ? OP_READ : OP_WRITE, *effect == 'o' ? other : operand);
    }
    add_op(writer, OP_LABEL, end);
}

void write_indirect_access(struct writer *writer)
{
    struct operand operand = pick_scalar(writer);
    if ((writer->features & FEATURE_CALLEES) && set_has(writer->pairs & ~writer->arrays, operand.variable) &&
        random_below(writer, 3) == 0) {
        START_LINE(writer, "seventh(&%s);", operand_of(writer, operand.variable, PART_WHOLE).name);
        add_effects(writer, "ow", operand_of(writer, operand.variable, PART_Y),
                    operand_of(writer, operand.variable, PART_X));
        return;
    }
    const struct indirection *way = NULL;
    while (!way || !(way->feature & writer->features))
        way = &indirections[random_below(writer, G_N_ELEMENTS(indirections))];
    struct operand other = pick_scalar(writer);
    g_autoptr(GString) code = g_string_new(way->code);
    g_string_replace(code, "$V", operand.name, 0);
    g_string_replace(code, "$O", other.name, 0);
    START_LINE(writer, "%s", code->str);
    add_effects(writer, way->effects, operand, other);
}
