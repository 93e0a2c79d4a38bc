#include "support/faulty_program.h"

#include "base/arena.h"

#include <stdbool.h>

enum { MOST_LOCALS = 64, MOST_POINTS = 8, DEEPEST = 3, CHILD_COUNT = 3, NO_CHILD = -1 };

/* Few, so that they shadow each other and clash with the struct's fields. */
static const char *const names[] = {"a", "b", "n", "input", "total", "x"};

enum shape { SHAPE_SCALAR, SHAPE_CONSTANT, SHAPE_ARRAY, SHAPE_PAIR };

struct local {
    const char *name;
    enum shape shape;
};

struct await {
    int number, child;
};

struct writer {
    struct arena *arena;
    GRand *random;
    enum flavour flavour;
    GString *out;
    int depth;
    struct local locals[MOST_LOCALS]; /* those in scope, innermost last */
    int local_count, scope_start;
    struct await awaits[MOST_POINTS];
    int await_count;
};

static int pick(struct writer *writer, int count)
{
    return g_rand_int_range(writer->random, 0, count);
}

static void line(struct writer *writer, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void line(struct writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_string_append_printf(writer->out, "%*s%s\n", 4 * writer->depth, "", text);
}

static int innermost(const struct writer *writer, const char *name)
{
    int index = writer->local_count - 1;
    while (index >= 0 && writer->locals[index].name != name)
        index--;
    return index;
}

/* A local that can be read, other than the one named `avoided`; or NULL. */
static const struct local *any_local(struct writer *writer, const char *avoided)
{
    const char *name =
        writer->local_count > 0 ? writer->locals[pick(writer, writer->local_count)].name : avoided;
    return name == avoided ? NULL : &writer->locals[innermost(writer, name)];
}

static const char *part_of(struct writer *writer, const struct local *local)
{
    if (local->shape == SHAPE_ARRAY)
        return arena_printf(writer->arena, "%s[%d]", local->name, pick(writer, 2));
    return local->shape == SHAPE_PAIR
               ? arena_printf(writer->arena, "%s.%c", local->name, "xy"[pick(writer, 2)])
               : local->name;
}

static const char *operand(struct writer *writer, const char *avoided)
{
    const struct local *local = pick(writer, 5) > 0 ? any_local(writer, avoided) : NULL;
    if (!local)
        return arena_printf(writer->arena, "%du", pick(writer, 100));
    return pick(writer, 8) == 0 ? arena_printf(writer->arena, "(unsigned)sizeof %s", local->name)
                                : part_of(writer, local);
}

static const char *value(struct writer *writer, const char *avoided)
{
    const char *left = pick(writer, 3) == 0 ? "next()" : operand(writer, avoided);
    return arena_printf(writer->arena, "%s + %s", left, operand(writer, avoided));
}

/* A name that the scope does not have yet, or NULL. */
static const char *new_name(struct writer *writer)
{
    const char *name = names[pick(writer, G_N_ELEMENTS(names))];
    return writer->local_count < MOST_LOCALS && innermost(writer, name) < writer->scope_start ? name : NULL;
}

static void declare(struct writer *writer, const char *name, enum shape shape)
{
    writer->locals[writer->local_count++] = (struct local){name, shape};
}

static void write_scalars(struct writer *writer, const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (; name; name = pick(writer, 2) ? new_name(writer) : NULL) {
        g_string_append_printf(text, "%s%s = %s", text->len > 0 ? ", " : "", name, value(writer, name));
        declare(writer, name, SHAPE_SCALAR);
    }
    line(writer, "unsigned %s;", text->str);
}

static void write_declaration(struct writer *writer)
{
    const char *name = new_name(writer);
    if (!name)
        return;
    const char *first = operand(writer, name);
    const char *second = operand(writer, name);
    enum shape shape = (enum shape)pick(writer, SHAPE_PAIR + 1);
    bool is_other_form = pick(writer, 2);
    if (shape == SHAPE_SCALAR && is_other_form) {
        write_scalars(writer, name);
        return;
    }
    if (shape == SHAPE_SCALAR) {
        line(writer, "unsigned %s; /* set below */", name);
        line(writer, "%s = %s;", name, first);
    } else if (shape == SHAPE_CONSTANT) {
        line(writer, "const unsigned %s = %s;", name, value(writer, name));
    } else if (shape == SHAPE_ARRAY) {
        line(writer, is_other_form ? "unsigned %s[] = {%s, %s};" : "unsigned %s[3] = {%s};%.0s", name, first,
             second);
    } else {
        line(writer, is_other_form ? "struct pair %s = {%s, %s};" : "struct pair %s = {.y = %s};%.0s", name,
             first, second);
    }
    declare(writer, name, shape);
}

/* The linter takes a store to one element for a store to the whole array, so elements are only updated. */
static void write_update(struct writer *writer)
{
    const struct local *local = any_local(writer, NULL);
    if (!local || local->shape == SHAPE_CONSTANT)
        return;
    const char *target = part_of(writer, local);
    const char *sign = local->shape == SHAPE_ARRAY || pick(writer, 2) ? "+=" : "=";
    line(writer, "%s %s %s;", target, sign, value(writer, NULL));
}

static void write_await(struct writer *writer)
{
    if (writer->await_count == MOST_POINTS)
        return;
    struct await *await = &writer->awaits[writer->await_count++];
    await->number = pick(writer, 3) > 0 ? writer->await_count : 1 + pick(writer, MOST_POINTS + 2);
    await->child = pick(writer, CHILD_COUNT + 1) - 1;
    if (await->child == NO_CHILD) {
        line(writer, "ASYNC_YIELD(%d);", await->number);
        return;
    }
    line(writer, "self->child%d = child(next());", await->child);
    const struct local *local = any_local(writer, NULL);
    /* At the first await it would save a local of the prologue from being lost. */
    if (local && local->shape == SHAPE_SCALAR && writer->await_count > 1)
        line(writer, "AWAIT_INTO(%d, %s, self->child%d);", await->number, local->name, await->child);
    else
        line(writer, "AWAIT(%d, self->child%d);", await->number, await->child);
}

static const char *thread(const struct writer *writer)
{
    return writer->flavour == FLAVOUR_OWN_STRUCT ? "&self->thread" : "self";
}

static void write_suspension(struct writer *writer)
{
    if (writer->flavour == FLAVOUR_REFERENCE)
        write_await(writer);
    else
        line(writer, "%sYIELD(%s);", pick(writer, 4) == 0 ? "if (next() % 2) " : "", thread(writer));
}

static void write_statements(struct writer *writer, int count);

static void write_block(struct writer *writer)
{
    int outer_count = writer->local_count;
    int outer_start = writer->scope_start;
    const char *counter = names[pick(writer, G_N_ELEMENTS(names))];
    int kind = outer_count + 2 > MOST_LOCALS ? 0 : pick(writer, 3);
    if (kind == 0)
        line(writer, "if (next() %% 3) {");
    else if (kind == 1)
        line(writer, "for (unsigned %s = 0; %s < 2; %s++) {", counter, counter, counter);
    else
        line(writer, "for (unsigned %s = 0, end = 1 + next() %% 2; %s < end; %s++) {", counter, counter,
             counter);
    if (kind > 0)
        declare(writer, counter, SHAPE_CONSTANT);
    writer->scope_start = writer->local_count;
    writer->depth++;
    write_statements(writer, 2 + pick(writer, 4));
    writer->depth--;
    line(writer, "}");
    writer->local_count = outer_count;
    writer->scope_start = outer_start;
}

static void write_statements(struct writer *writer, int count)
{
    for (int i = 0; i < count; i++) {
        int kind = pick(writer, writer->depth < DEEPEST ? 5 : 4);
        if (kind == 0)
            write_declaration(writer);
        else if (kind == 1)
            write_update(writer);
        else if (kind == 2)
            write_suspension(writer);
        else if (kind == 3)
            line(writer, "emit(%s);", value(writer, NULL));
        else
            write_block(writer);
    }
    const struct local *local = any_local(writer, NULL);
    line(writer, "emit(%s);", local ? part_of(writer, local) : "0");
}

/* Its initialisers have effects, so the body makes sure that each local is lost, and hence moved. */
static void write_prologue(struct writer *writer)
{
    const char *const values[] = {"0", "next()", "other()",
                                  writer->flavour == FLAVOUR_LIBRARY_STRUCT ? "7" : "self->input"};
    for (const char *name; pick(writer, 4) > 0 && (name = new_name(writer));) {
        const char *first = writer->local_count > 0 && pick(writer, 3) == 0 ? writer->locals[0].name : "1";
        const char *second = values[pick(writer, G_N_ELEMENTS(values))];
        if (pick(writer, 3) == 0)
            line(writer, "unsigned %s; %s = %s + %s;", name, name, first, second);
        else
            line(writer, "unsigned %s = %s + %s;", name, first, second);
        declare(writer, name, SHAPE_SCALAR);
    }
}

static void write_body(struct writer *writer)
{
    int prologue_count = writer->local_count;
    for (int i = 0; i < prologue_count; i++)
        line(writer, "%s += next();", writer->locals[i].name);
    write_suspension(writer);
    for (int i = 0; i < prologue_count; i++)
        line(writer, "emit(%s);", writer->locals[i].name);
    write_declaration(writer);
    write_statements(writer, 4 + pick(writer, 6));
}

static bool is_first_with_its_number(const struct writer *writer, int index)
{
    for (int i = 0; i < index; i++) {
        if (writer->awaits[i].number == writer->awaits[index].number)
            return false;
    }
    return true;
}

static void write_drop(struct writer *writer, int number)
{
    g_string_append_printf(writer->out, "static void job%d_drop(struct job%d *self)\n{\n", number, number);
    bool is_switch = pick(writer, 2);
    if (is_switch)
        line(writer, "switch (self->state) {");
    for (int i = 0; i < writer->await_count; i++) {
        struct await await = writer->awaits[i];
        if (await.child != NO_CHILD && is_first_with_its_number(writer, i) && pick(writer, 4) > 0)
            line(writer,
                 is_switch ? "case %d: async_drop(&self->child%d.future); break;"
                           : "if (self->state == %d) async_drop(&self->child%d.future);",
                 await.number, await.child);
    }
    if (is_switch)
        line(writer, "}");
    if (pick(writer, 4) == 0)
        line(writer, "if (next() %% 2) return;");
    if (pick(writer, 2))
        line(writer, "self->state = ASYNC_DONE;");
    g_string_append(writer->out, "}\n\n");
}

static void write_future(struct writer *writer, int number, GString *runs)
{
    g_string_append_printf(
        writer->out,
        "struct job%d {\n    ASYNC_FUTURE(int);\n    int state;\n    unsigned input;\n"
        "    struct child child0, child1, child2;\n};\n\n"
        "static enum async_poll job%d_poll(struct job%d *self, struct async_context *cx)\n{\n",
        number, number, number);
    write_prologue(writer);
    line(writer, "ASYNC_BEGIN(self->state, %d);", pick(writer, MOST_POINTS));
    write_body(writer);
    g_string_append(writer->out, "    ASYNC_RETURN(0);\n    ASYNC_END;\n}\n\n");
    write_drop(writer, number);
    g_string_append_printf(runs, "    RUN_FUTURE(job%d)\n    CANCEL_AT_EACH_POLL(job%d)\n", number, number);
}

static void write_thread(struct writer *writer, int number, GString *runs)
{
    bool has_struct = writer->flavour == FLAVOUR_OWN_STRUCT;
    const char *type = has_struct ? arena_printf(writer->arena, "job%d", number) : "thread";
    if (has_struct)
        g_string_append_printf(writer->out,
                               "struct %s {\n    struct thread thread;\n    unsigned input;\n};\n\n", type);
    g_string_append_printf(writer->out, "static int step%d(struct %s *self)\n{\n", number, type);
    write_prologue(writer);
    line(writer, "BEGIN(%s);", thread(writer));
    write_body(writer);
    g_string_append_printf(writer->out, "    END(%s);\n}\n\n", thread(writer));
    g_string_append_printf(runs, "    RUN(step%d, struct %s state = %s)\n", number, type,
                           has_struct ? "{{0}, 7}" : "{0}");
}

char *faulty_program(GRand *random, enum flavour flavour, int coroutine_count)
{
    struct arena *arena = arena_new();
    GString *out = g_string_new("#include \"harness.h\"\n\n");
    g_autoptr(GString) runs = g_string_new(NULL);
    for (int number = 0; number < coroutine_count; number++) {
        struct writer writer = {.arena = arena, .random = random, .flavour = flavour, .out = out, .depth = 1};
        (flavour == FLAVOUR_REFERENCE ? write_future : write_thread)(&writer, number, runs);
    }
    g_string_append_printf(out, "int main(void)\n{\n%s    return 0;\n}\n", runs->str);
    arena_free(arena);
    return g_string_free(out, FALSE);
}
