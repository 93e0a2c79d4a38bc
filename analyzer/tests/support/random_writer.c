/* The values, plain statements and suspensions of a random coroutine. */
#include "support/random_writer.h"

int random_below(const struct writer *writer, int bound)
{
    return g_rand_int_range(writer->random, 0, bound);
}

bool set_has(unsigned set, int variable)
{
    return (set >> variable & 1U) != 0;
}

void add_op(const struct writer *writer, enum opcode opcode, int operand)
{
    struct instruction instruction = {opcode, operand};
    g_array_append_val(writer->code, instruction);
}

void append_filled(GString *out, const char *template, int number, const char *value)
{
    g_autoptr(GString) text = g_string_new(template);
    g_autofree char *digits = g_strdup_printf("%d", number);
    g_string_replace(text, "$N", digits, 0);
    g_string_replace(text, "$V", value, 0);
    g_string_append(out, text->str);
}

struct operand operand_of(const struct writer *writer, int variable, enum part part)
{
    static const char *const members[] = {".x", ".y", ""};
    static const char *const elements[] = {"[0]", "[1]", ""};
    bool is_pair = set_has(writer->pairs, variable);
    struct operand operand = {variable, is_pair ? part : PART_X, ""};
    const char *selector =
        set_has(writer->arrays, variable) ? elements[part] : members[is_pair ? part : PART_WHOLE];
    if (set_has(writer->aliased, variable) && random_below(writer, 2))
        g_snprintf(operand.name, sizeof operand.name,
                   set_has(writer->arrays, variable) ? "p%d%s" : "(*p%d)%s", variable, selector);
    else
        g_snprintf(operand.name, sizeof operand.name, "v%d%s", variable, selector);
    return operand;
}

/* Variable 0 is always in scope. */
static int pick_variable(const struct writer *writer)
{
    int variable = random_below(writer, writer->variable_count);
    while (!set_has(writer->nest.scope, variable))
        variable = random_below(writer, writer->variable_count);
    return variable;
}

struct operand pick_scalar(const struct writer *writer)
{
    int variable = pick_variable(writer);
    return operand_of(writer, variable, random_below(writer, 2) ? PART_X : PART_Y);
}

void add_access(const struct writer *writer, enum opcode opcode, struct operand operand)
{
    if (operand.part != PART_Y)
        add_op(writer, opcode, 2 * operand.variable);
    if (operand.part != PART_X)
        add_op(writer, opcode, (2 * operand.variable) + 1);
}

void put_value(struct writer *writer)
{
    if (random_below(writer, 5) > 0) {
        PUT(writer, "sample()");
        return;
    }
    struct operand operand = pick_scalar(writer);
    PUT(writer, "test(%s)", operand.name);
    add_access(writer, OP_READ, operand);
}

void put_condition(struct writer *writer, int if_false)
{
    int if_true = writer->next_id++;
    put_value(writer);
    if (random_below(writer, 5) == 0) {
        bool is_and = random_below(writer, 2);
        struct operand operand = pick_scalar(writer);
        add_op(writer, OP_FORK, is_and ? if_false : if_true);
        PUT(writer, " %s test(%s = sample())", is_and ? "&&" : "||", operand.name);
        add_access(writer, OP_WRITE, operand);
    }
    add_op(writer, OP_FORK, if_false);
    add_op(writer, OP_LABEL, if_true);
}

void put_mark(const struct writer *writer, int variable)
{
    PUT(writer, "@%d@", variable);
}

void write_declaration(struct writer *writer)
{
    int variable = writer->variable_count++;
    bool is_pair = random_below(writer, 3) == 0;
    bool has_value = random_below(writer, 2);
    const char *value = is_pair ? " = make_pair()" : " = sample()";
    bool is_array = is_pair && (writer->features & FEATURE_ARRAYS) && random_below(writer, 3) > 0;
    writer->arrays |= (unsigned)is_array << variable;
    writer->pairs |= (unsigned)is_pair << variable;
    writer->nest.scope |= 1U << variable;
    if (is_array)
        START_LINE(writer, "int v%d[2]%s;", variable, has_value ? " = {sample(), sample()}" : "");
    else
        START_LINE(writer, "%s v%d%s;", is_pair ? "struct pair" : "int", variable, has_value ? value : "");
    put_mark(writer, variable);
    add_access(writer, has_value ? OP_WRITE : OP_DECLARE, operand_of(writer, variable, PART_WHOLE));
}

void write_assignment(struct writer *writer)
{
    struct operand target = pick_scalar(writer);
    bool adds = random_below(writer, 5) == 0;
    START_LINE(writer, "%s %s ", target.name, adds ? "+=" : "=");
    put_value(writer);
    PUT(writer, ";");
    if (adds)
        add_access(writer, OP_READ, target);
    add_access(writer, OP_WRITE, target);
}

void write_use(struct writer *writer)
{
    struct operand operand = pick_scalar(writer);
    START_LINE(writer, "emit(%s);", operand.name);
    add_access(writer, OP_READ, operand);
}

void write_whole_access(struct writer *writer)
{
    struct operand operand = operand_of(writer, pick_variable(writer), PART_WHOLE);
    bool reads = random_below(writer, 2);
    if (set_has(writer->arrays, operand.variable) && reads)
        START_LINE(writer, "emit(%s[sample() & 1]);", operand.name);
    else if (set_has(writer->arrays, operand.variable))
        START_LINE(writer, "for (int i = 0; i < 2; i++) %s[i] = sample();", operand.name);
    else if (operand.part == PART_WHOLE)
        START_LINE(writer, reads ? "emit_pair(%s);" : "%s = make_pair();", operand.name);
    else
        START_LINE(writer, reads ? "emit(-%s);" : "%s = sample();", operand.name);
    add_access(writer, reads ? OP_READ : OP_WRITE, operand);
}

static void put_point(struct writer *writer, const char *template, const char *value)
{
    START_LINE(writer, "%s", "");
    append_filled(writer->text, template, ++writer->point_count, value);
    writer->in_scope_at_await |= writer->nest.scope;
}

void write_yield(struct writer *writer)
{
    put_point(writer, writer->dialect->yield, "");
    add_op(writer, OP_SUSPEND, 0);
}

static void write_wait(struct writer *writer)
{
    struct operand operand = pick_scalar(writer);
    bool receives = random_below(writer, 3) == 0;
    bool reads = !receives && random_below(writer, 2);
    int again = writer->next_id++;
    int done = writer->next_id++;
    put_point(writer, receives ? writer->dialect->receive : writer->dialect->wait,
              receives || reads ? operand.name : "0");
    add_op(writer, OP_LABEL, again);
    if (reads)
        add_access(writer, OP_READ, operand);
    add_op(writer, OP_FORK, done);
    add_op(writer, OP_SUSPEND, 0);
    add_op(writer, OP_JUMP, again);
    add_op(writer, OP_LABEL, done);
    if (receives)
        add_access(writer, OP_WRITE, operand);
}

void write_suspension(struct writer *writer)
{
    if (!writer->nest.bars_suspension && writer->point_count < MOST_POINTS)
        (random_below(writer, 2) ? write_yield : write_wait)(writer);
}
