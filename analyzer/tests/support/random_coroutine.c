/* Each construct is written twice in step: as source text, and as code for the machine. */
#include "support/random_coroutine.h"

#include "support/machine.h"

enum { MOST_VARIABLES = 12, MOST_POINTS = 8, MOST_LABELS = 4, DEEPEST = 4, NAME_SIZE = 16, NONE = -1 };

/* A variable has the cells 2v and 2v + 1. A scalar uses only the first. */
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
    unsigned pairs, in_prologue, in_scope_at_await;
    int variable_count, point_count, label_count, next_id;
    struct label labels[MOST_LABELS];
};

static int below(const struct writer *writer, int bound)
{
    return g_rand_int_range(writer->random, 0, bound);
}

static bool has(unsigned set, int variable)
{
    return (set >> variable & 1U) != 0;
}

static void op(const struct writer *writer, enum opcode opcode, int operand)
{
    struct instruction instruction = {opcode, operand};
    g_array_append_val(writer->code, instruction);
}

#define PUT(writer, ...) g_string_append_printf((writer)->text, __VA_ARGS__)
#define START_LINE(writer, ...) \
    (PUT(writer, "\n%*s", 4 * ((writer)->nest.depth + 1), ""), PUT(writer, __VA_ARGS__))

static void append_filled(GString *out, const char *template, int number, const char *value)
{
    g_autoptr(GString) text = g_string_new(template);
    g_autofree char *digits = g_strdup_printf("%d", number);
    g_string_replace(text, "$N", digits, 0);
    g_string_replace(text, "$V", value, 0);
    g_string_append(out, text->str);
}

struct operand {
    int variable;
    enum part part;
    char name[NAME_SIZE];
};

static struct operand operand_of(const struct writer *writer, int variable, enum part part)
{
    static const char *const members[] = {".x", ".y", ""};
    bool is_pair = has(writer->pairs, variable);
    struct operand operand = {variable, is_pair ? part : PART_X, ""};
    g_snprintf(operand.name, sizeof operand.name, "v%d%s", variable, is_pair ? members[part] : "");
    return operand;
}

/* Variable 0 is always in scope. */
static int pick_variable(const struct writer *writer)
{
    int variable = below(writer, writer->variable_count);
    while (!has(writer->nest.scope, variable))
        variable = below(writer, writer->variable_count);
    return variable;
}

static struct operand pick_scalar(const struct writer *writer)
{
    int variable = pick_variable(writer);
    return operand_of(writer, variable, below(writer, 2) ? PART_X : PART_Y);
}

static void touch(const struct writer *writer, enum opcode opcode, struct operand operand)
{
    if (operand.part != PART_Y)
        op(writer, opcode, 2 * operand.variable);
    if (operand.part != PART_X)
        op(writer, opcode, (2 * operand.variable) + 1);
}

static void put_value(struct writer *writer)
{
    if (below(writer, 5) > 0) {
        PUT(writer, "sample()");
        return;
    }
    struct operand operand = pick_scalar(writer);
    PUT(writer, "test(%s)", operand.name);
    touch(writer, OP_READ, operand);
}

/* Goes on if it is true. */
static void put_condition(struct writer *writer, int if_false)
{
    int if_true = writer->next_id++;
    put_value(writer);
    if (below(writer, 5) == 0) {
        bool is_and = below(writer, 2);
        struct operand operand = pick_scalar(writer);
        op(writer, OP_FORK, is_and ? if_false : if_true);
        PUT(writer, " %s test(%s = sample())", is_and ? "&&" : "||", operand.name);
        touch(writer, OP_WRITE, operand);
    }
    op(writer, OP_FORK, if_false);
    op(writer, OP_LABEL, if_true);
}

/* The placeholder for the variable's mark. */
static void put_mark(const struct writer *writer, int variable)
{
    PUT(writer, "@%d@", variable);
}

static void write_declaration(struct writer *writer)
{
    int variable = writer->variable_count++;
    bool is_pair = below(writer, 3) == 0;
    bool has_value = below(writer, 2);
    const char *value = is_pair ? " = make_pair()" : " = sample()";
    writer->pairs |= (unsigned)is_pair << variable;
    writer->nest.scope |= 1U << variable;
    START_LINE(writer, "%s v%d%s;", is_pair ? "struct pair" : "int", variable, has_value ? value : "");
    put_mark(writer, variable);
    touch(writer, has_value ? OP_WRITE : OP_DECLARE, operand_of(writer, variable, PART_WHOLE));
}

static void write_assignment(struct writer *writer)
{
    struct operand target = pick_scalar(writer);
    bool adds = below(writer, 5) == 0;
    START_LINE(writer, "%s %s ", target.name, adds ? "+=" : "=");
    put_value(writer);
    PUT(writer, ";");
    if (adds)
        touch(writer, OP_READ, target);
    touch(writer, OP_WRITE, target);
}

static void write_use(struct writer *writer)
{
    struct operand operand = pick_scalar(writer);
    START_LINE(writer, "emit(%s);", operand.name);
    touch(writer, OP_READ, operand);
}

static void write_whole_access(struct writer *writer)
{
    struct operand operand = operand_of(writer, pick_variable(writer), PART_WHOLE);
    bool reads = below(writer, 2);
    if (operand.part == PART_WHOLE)
        START_LINE(writer, reads ? "emit_pair(%s);" : "%s = make_pair();", operand.name);
    else
        START_LINE(writer, reads ? "emit(-%s);" : "%s = sample();", operand.name);
    touch(writer, reads ? OP_READ : OP_WRITE, operand);
}

static void put_point(struct writer *writer, const char *template, const char *value)
{
    START_LINE(writer, "%s", "");
    append_filled(writer->text, template, ++writer->point_count, value);
    writer->in_scope_at_await |= writer->nest.scope;
}

static void write_yield(struct writer *writer)
{
    put_point(writer, writer->dialect->yield, "");
    op(writer, OP_SUSPEND, 0);
}

static void write_wait(struct writer *writer)
{
    struct operand operand = pick_scalar(writer);
    bool receives = below(writer, 3) == 0;
    bool reads = !receives && below(writer, 2);
    int again = writer->next_id++;
    int done = writer->next_id++;
    put_point(writer, receives ? writer->dialect->receive : writer->dialect->wait,
              receives || reads ? operand.name : "0");
    op(writer, OP_LABEL, again);
    if (reads)
        touch(writer, OP_READ, operand);
    op(writer, OP_FORK, done);
    op(writer, OP_SUSPEND, 0);
    op(writer, OP_JUMP, again);
    op(writer, OP_LABEL, done);
    if (receives)
        touch(writer, OP_WRITE, operand);
}

static void write_suspension(struct writer *writer)
{
    if (!writer->nest.bars_suspension && writer->point_count < MOST_POINTS)
        (below(writer, 2) ? write_yield : write_wait)(writer);
}

/* SafeC lets no jump enter a variable's scope. */
static bool can_jump(unsigned from_scope, unsigned to_scope)
{
    return (to_scope & ~from_scope) == 0;
}

static struct label *new_label(struct writer *writer)
{
    if (writer->label_count == MOST_LABELS)
        return NULL;
    writer->labels[writer->label_count] = (struct label){writer->next_id++, writer->nest.scope, false};
    return &writer->labels[writer->label_count++];
}

static struct label *awaited_label(struct writer *writer)
{
    for (int i = 0; i < writer->label_count; i++) {
        if (!writer->labels[i].is_placed)
            return &writer->labels[i];
    }
    return NULL;
}

static void write_label(struct writer *writer)
{
    struct label *label = awaited_label(writer);
    label = label ? label : new_label(writer);
    if (!label || !can_jump(label->scope, writer->nest.scope))
        return;
    *label = (struct label){label->id, writer->nest.scope, true};
    START_LINE(writer, "l%d: emit(0);", label->id);
    op(writer, OP_LABEL, label->id);
}

static const struct label *pick_label(struct writer *writer)
{
    int index = below(writer, writer->label_count + 1);
    if (index == writer->label_count)
        return new_label(writer);
    return can_jump(writer->nest.scope, writer->labels[index].scope) ? &writer->labels[index] : NULL;
}

static void write_jump(struct writer *writer)
{
    int choice = below(writer, 6);
    if (choice < 2 && writer->nest.on_break != NONE) {
        START_LINE(writer, "break;");
        op(writer, OP_JUMP, writer->nest.on_break);
    } else if (choice < 4 && writer->nest.on_continue != NONE) {
        START_LINE(writer, "continue;");
        op(writer, OP_JUMP, writer->nest.on_continue);
    } else if (choice % 2) {
        START_LINE(writer, "%s", writer->dialect->exit);
        op(writer, OP_STOP, 0);
    } else {
        const struct label *label = pick_label(writer);
        if (label) {
            START_LINE(writer, "goto l%d;", label->id);
            op(writer, OP_JUMP, label->id);
        }
    }
}

static void write_statement(struct writer *writer);

static void put_block(struct writer *writer, struct nest inner)
{
    struct nest outer = writer->nest;
    writer->nest = inner;
    writer->nest.depth++;
    for (int left = 1 + below(writer, 3); left > 0; left--)
        write_statement(writer);
    if (below(writer, 3) == 0)
        write_jump(writer);
    writer->nest = outer;
    START_LINE(writer, "}");
}

static void write_if(struct writer *writer)
{
    int otherwise = writer->next_id++;
    int end = writer->next_id++;
    START_LINE(writer, "if (");
    put_condition(writer, otherwise);
    PUT(writer, ") {");
    put_block(writer, writer->nest);
    op(writer, OP_JUMP, end);
    op(writer, OP_LABEL, otherwise);
    if (below(writer, 2)) {
        PUT(writer, " else {");
        put_block(writer, writer->nest);
    }
    op(writer, OP_LABEL, end);
}

static struct nest loop_nest(struct writer *writer)
{
    struct nest inner = writer->nest;
    inner.on_break = writer->next_id++;
    inner.on_continue = writer->next_id++;
    return inner;
}

static void write_while(struct writer *writer)
{
    struct nest inner = loop_nest(writer);
    op(writer, OP_LABEL, inner.on_continue);
    START_LINE(writer, "while (");
    if (below(writer, 4) == 0)
        PUT(writer, "1");
    else
        put_condition(writer, inner.on_break);
    PUT(writer, ") {");
    put_block(writer, inner);
    op(writer, OP_JUMP, inner.on_continue);
    op(writer, OP_LABEL, inner.on_break);
}

static void write_do(struct writer *writer)
{
    struct nest inner = loop_nest(writer);
    int top = writer->next_id++;
    op(writer, OP_LABEL, top);
    START_LINE(writer, "do {");
    put_block(writer, inner);
    op(writer, OP_LABEL, inner.on_continue);
    PUT(writer, " while (");
    put_condition(writer, inner.on_break);
    PUT(writer, ");");
    op(writer, OP_JUMP, top);
    op(writer, OP_LABEL, inner.on_break);
}

static void write_for(struct writer *writer)
{
    struct nest inner = loop_nest(writer);
    int top = writer->next_id++;
    bool declares = writer->variable_count < MOST_VARIABLES && below(writer, 2);
    struct operand counter =
        declares ? operand_of(writer, writer->variable_count++, PART_X) : pick_scalar(writer);
    inner.scope |= 1U << counter.variable;
    START_LINE(writer, "for (%s%s = sample(); sample(); %s += sample()) {", declares ? "int " : "",
               counter.name, counter.name);
    if (declares)
        put_mark(writer, counter.variable);
    touch(writer, OP_WRITE, counter);
    op(writer, OP_LABEL, top);
    op(writer, OP_FORK, inner.on_break);
    put_block(writer, inner);
    op(writer, OP_LABEL, inner.on_continue);
    touch(writer, OP_READ, counter);
    touch(writer, OP_WRITE, counter);
    op(writer, OP_JUMP, top);
    op(writer, OP_LABEL, inner.on_break);
}

/* The first arm falls through, unless it ends in a jump. */
static void write_switch(struct writer *writer)
{
    struct nest inner = writer->nest;
    inner.on_break = writer->next_id++;
    inner.bars_suspension |= !writer->dialect->suspends_in_switch;
    int second = writer->next_id++;
    bool has_default = below(writer, 2);
    START_LINE(writer, "switch (");
    put_value(writer);
    PUT(writer, ") { case 1: {");
    op(writer, OP_FORK, second);
    if (!has_default)
        op(writer, OP_FORK, inner.on_break);
    put_block(writer, inner);
    PUT(writer, has_default ? " default: {" : " case 2: {");
    op(writer, OP_LABEL, second);
    put_block(writer, inner);
    PUT(writer, " }");
    op(writer, OP_LABEL, inner.on_break);
}

/* None at the top level while a goto waits for its label, which may have to go at the very end. */
static void write_declaration_if_allowed(struct writer *writer)
{
    if (writer->variable_count < MOST_VARIABLES && (writer->nest.depth > 0 || !awaited_label(writer)))
        write_declaration(writer);
}

static void write_statement(struct writer *writer)
{
    enum { NESTING_KINDS = 6 };
    static void (*const kinds[])(struct writer *) = {write_if,
                                                     write_if,
                                                     write_while,
                                                     write_do,
                                                     write_for,
                                                     write_switch,
                                                     write_assignment,
                                                     write_assignment,
                                                     write_assignment,
                                                     write_assignment,
                                                     write_use,
                                                     write_use,
                                                     write_label,
                                                     write_whole_access,
                                                     write_declaration_if_allowed,
                                                     write_suspension,
                                                     write_suspension,
                                                     write_suspension,
                                                     write_declaration_if_allowed};
    int first = writer->nest.depth < DEEPEST ? 0 : NESTING_KINDS;
    kinds[first + below(writer, (int)G_N_ELEMENTS(kinds) - first)](writer);
}

static void write_function(struct writer *writer)
{
    for (int left = 1 + below(writer, 4); left > 0; left--)
        write_declaration(writer);
    writer->in_prologue = writer->nest.scope;
    /* Every poll runs the prologue, so nothing that it writes is the body's to lose. */
    g_array_set_size(writer->code, 0);
    START_LINE(writer, "%s", writer->dialect->begin);
    for (int left = 3 + below(writer, 5); left > 0; left--)
        write_statement(writer);
    while (awaited_label(writer))
        write_label(writer);
    if (writer->point_count == 0)
        write_yield(writer);
    write_use(writer);
    START_LINE(writer, "%s\n}\n", writer->dialect->end);
    op(writer, OP_STOP, 0);
}

static bool is_lost(const struct writer *writer, int variable)
{
    return cell_is_lost(writer->code, 2 * variable) || cell_is_lost(writer->code, (2 * variable) + 1) ||
           (writer->dialect->has_scope_test &&
            has(writer->in_scope_at_await & ~writer->in_prologue, variable));
}

void append_random_coroutine(GString *out, GRand *random, const struct dialect *dialect, int number)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    struct writer writer = {.random = random,
                            .dialect = dialect,
                            .text = text,
                            .code = code,
                            .nest = {.on_break = NONE, .on_continue = NONE}};
    write_function(&writer);
    for (int variable = 0; variable < writer.variable_count; variable++) {
        g_autofree char *placeholder = g_strdup_printf("@%d@", variable);
        g_string_replace(text, placeholder,
                         is_lost(&writer, variable) ? " // expect: local-across-await" : "", 1);
    }
    append_filled(out, dialect->heading, number, "");
    g_string_append_printf(out, " { // points: %d", writer.point_count);
    append_filled(out, text->str, writer.point_count, "");
}
