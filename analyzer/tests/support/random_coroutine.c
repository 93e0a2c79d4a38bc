/* The control flow of a random coroutine, and its marks. */
#include "support/random_coroutine.h"

#include "support/random_writer.h"
#include "support/seed.h"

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
    add_op(writer, OP_LABEL, label->id);
}

static const struct label *pick_label(struct writer *writer)
{
    int index = random_below(writer, writer->label_count + 1);
    if (index == writer->label_count)
        return new_label(writer);
    return can_jump(writer->nest.scope, writer->labels[index].scope) ? &writer->labels[index] : NULL;
}

static void write_jump(struct writer *writer)
{
    int choice = random_below(writer, 6);
    if (choice < 2 && writer->nest.on_break != NONE) {
        START_LINE(writer, "break;");
        add_op(writer, OP_JUMP, writer->nest.on_break);
    } else if (choice < 4 && writer->nest.on_continue != NONE) {
        START_LINE(writer, "continue;");
        add_op(writer, OP_JUMP, writer->nest.on_continue);
    } else if (choice % 2) {
        START_LINE(writer, "%s", writer->dialect->exit);
        add_op(writer, OP_STOP, 0);
    } else {
        const struct label *label = pick_label(writer);
        if (label) {
            START_LINE(writer, "goto l%d;", label->id);
            add_op(writer, OP_JUMP, label->id);
        }
    }
}

static void write_statement(struct writer *writer);

static void put_block(struct writer *writer, struct nest inner)
{
    struct nest outer = writer->nest;
    writer->nest = inner;
    writer->nest.depth++;
    for (int left = 1 + random_below(writer, 3); left > 0; left--)
        write_statement(writer);
    if (random_below(writer, 3) == 0)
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
    add_op(writer, OP_JUMP, end);
    add_op(writer, OP_LABEL, otherwise);
    if (random_below(writer, 2)) {
        PUT(writer, " else {");
        put_block(writer, writer->nest);
    }
    add_op(writer, OP_LABEL, end);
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
    add_op(writer, OP_LABEL, inner.on_continue);
    START_LINE(writer, "while (");
    if (random_below(writer, 4) == 0)
        PUT(writer, "1");
    else
        put_condition(writer, inner.on_break);
    PUT(writer, ") {");
    put_block(writer, inner);
    add_op(writer, OP_JUMP, inner.on_continue);
    add_op(writer, OP_LABEL, inner.on_break);
}

static void write_do(struct writer *writer)
{
    struct nest inner = loop_nest(writer);
    int top = writer->next_id++;
    add_op(writer, OP_LABEL, top);
    START_LINE(writer, "do {");
    put_block(writer, inner);
    add_op(writer, OP_LABEL, inner.on_continue);
    PUT(writer, " while (");
    put_condition(writer, inner.on_break);
    PUT(writer, ");");
    add_op(writer, OP_JUMP, top);
    add_op(writer, OP_LABEL, inner.on_break);
}

static void write_for(struct writer *writer)
{
    struct nest inner = loop_nest(writer);
    int top = writer->next_id++;
    bool declares = writer->variable_count < MOST_VARIABLES && random_below(writer, 2);
    struct operand counter =
        declares ? operand_of(writer, writer->variable_count++, PART_X) : pick_scalar(writer);
    inner.scope |= 1U << counter.variable;
    START_LINE(writer, "for (%s%s = sample(); sample(); %s += sample()) {", declares ? "int " : "",
               counter.name, counter.name);
    if (declares)
        put_mark(writer, counter.variable);
    add_access(writer, OP_WRITE, counter);
    add_op(writer, OP_LABEL, top);
    add_op(writer, OP_FORK, inner.on_break);
    put_block(writer, inner);
    add_op(writer, OP_LABEL, inner.on_continue);
    add_access(writer, OP_READ, counter);
    add_access(writer, OP_WRITE, counter);
    add_op(writer, OP_JUMP, top);
    add_op(writer, OP_LABEL, inner.on_break);
}

/* The first arm falls through, unless it ends in a jump. */
static void write_switch(struct writer *writer)
{
    struct nest inner = writer->nest;
    inner.on_break = writer->next_id++;
    inner.bars_suspension |= !writer->dialect->suspends_in_switch;
    int second = writer->next_id++;
    bool has_default = random_below(writer, 2);
    START_LINE(writer, "switch (");
    put_value(writer);
    PUT(writer, ") { case 1: {");
    add_op(writer, OP_FORK, second);
    if (!has_default)
        add_op(writer, OP_FORK, inner.on_break);
    put_block(writer, inner);
    PUT(writer, has_default ? " default: {" : " case 2: {");
    add_op(writer, OP_LABEL, second);
    put_block(writer, inner);
    PUT(writer, " }");
    add_op(writer, OP_LABEL, inner.on_break);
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
    if ((writer->features & (FEATURE_POINTERS | FEATURE_CALLEES)) && random_below(writer, 4) == 0) {
        write_indirect_access(writer);
        return;
    }
    int first = writer->nest.depth < DEEPEST ? 0 : NESTING_KINDS;
    kinds[first + random_below(writer, (int)G_N_ELEMENTS(kinds) - first)](writer);
}

static void write_function(struct writer *writer)
{
    for (int left = 1 + random_below(writer, 4); left > 0; left--)
        write_declaration(writer);
    writer->in_prologue = writer->nest.scope;
    if (writer->features & FEATURE_POINTERS)
        write_aliases(writer);
    /* Every poll runs the prologue, so nothing that it writes is the body's to lose. */
    for (guint at = writer->code->len; at-- > 0;) {
        if (g_array_index(writer->code, struct instruction, at).opcode == OP_WRITE)
            g_array_remove_index(writer->code, at);
    }
    START_LINE(writer, "%s", writer->dialect->begin);
    for (int left = 3 + random_below(writer, 5); left > 0; left--)
        write_statement(writer);
    while (awaited_label(writer))
        write_label(writer);
    if (writer->point_count == 0)
        write_yield(writer);
    write_use(writer);
    START_LINE(writer, "%s\n}\n", writer->dialect->end);
    add_op(writer, OP_STOP, 0);
}

static bool is_lost(const struct writer *writer, int variable)
{
    return cell_is_lost(writer->code, 2 * variable) || cell_is_lost(writer->code, (2 * variable) + 1) ||
           (!set_has(writer->pairs, variable) && cell_is_read_unwritten(writer->code, 2 * variable)) ||
           (writer->dialect->has_scope_test &&
            set_has(writer->in_scope_at_await & ~writer->in_prologue, variable));
}

static void append_coroutine(GString *out, GRand *random, const struct dialect *dialect, unsigned features,
                             int number)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) code = g_array_new(FALSE, FALSE, sizeof(struct instruction));
    struct writer writer = {.random = random,
                            .dialect = dialect,
                            .features = features,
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

char *random_case(const struct dialect *dialect, unsigned features, int coroutine_count)
{
    g_autoptr(GRand) random = seeded_random((int)(dialect - dialects) + ((int)features * DIALECT_COUNT));
    GString *text = g_string_new("// rules: local-across-await\n");
    g_string_append_printf(text, "%s%s", dialect->preamble, features & FEATURE_CALLEES ? VISIBLE_WORLD : "");
    for (int number = 0; number < coroutine_count; number++)
        append_coroutine(text, random, dialect, features, number);
    return g_string_free(text, FALSE);
}
