#include "support/safec_text.h"

#include "base/each.h"

#include <check.h>

static const char *const kind_names[NODE_OTHER + 1] = {
    [NODE_EMPTY] = "empty",
    [NODE_BLOCK] = "block",
    [NODE_DECLARE] = "declare",
    [NODE_IF] = "if",
    [NODE_WHILE] = "while",
    [NODE_DO] = "do",
    [NODE_FOR] = "for",
    [NODE_SWITCH] = "switch",
    [NODE_CASE] = "case",
    [NODE_DEFAULT] = "default",
    [NODE_LABEL] = "label",
    [NODE_GOTO] = "goto",
    [NODE_BREAK] = "break",
    [NODE_CONTINUE] = "continue",
    [NODE_RETURN] = "return",
    [NODE_MATCH] = "match",
    [NODE_DEFER] = "defer",
    [NODE_ASYNC_BEGIN] = "async",
    [NODE_ASYNC_AWAIT] = "async",
    [NODE_ASYNC_RETURN] = "async",
    [NODE_ASYNC_END] = "async",
    [NODE_LITERAL] = "literal",
    [NODE_FUNCTION] = "function",
    [NODE_MEMBER] = "member",
    [NODE_INDEX] = "index",
    [NODE_SLICE] = "slice",
    [NODE_DEREFERENCE] = "*",
    [NODE_ADDRESS] = "&",
    [NODE_UNARY] = "unary",
    [NODE_BINARY] = "binary",
    [NODE_ASSIGN] = "assign",
    [NODE_CONDITIONAL] = "?",
    [NODE_CALL] = "call",
    [NODE_CAST] = "cast",
    [NODE_LIST] = "list",
    [NODE_DESIGNATED] = "field",
    [NODE_TEMPORARY] = "temporary",
    [NODE_NEW] = "new",
    [NODE_TRY] = "try",
    [NODE_OPAQUE] = "opaque",
    [NODE_OTHER] = "other",
};

static const char *const operation_names[OPERATION_OTHER + 1] = {
    [OPERATION_NOT] = "!",        [OPERATION_NEGATE] = "-",         [OPERATION_ADD] = "+",
    [OPERATION_SUBTRACT] = "-",   [OPERATION_MULTIPLY] = "*",       [OPERATION_EQUAL] = "==",
    [OPERATION_NOT_EQUAL] = "!=", [OPERATION_LESS] = "<",           [OPERATION_LESS_EQUAL] = "<=",
    [OPERATION_GREATER] = ">",    [OPERATION_GREATER_EQUAL] = ">=", [OPERATION_AND] = "&&",
    [OPERATION_OR] = "||",        [OPERATION_COMMA] = ",",
};

static const struct {
    unsigned flag;
    const char *name;
} flag_names[] = {
    {FLAG_IMPLICIT, ":implicit"}, {FLAG_COMPILE_TIME, ":const"}, {FLAG_ON_ERROR, ":error"},
    {FLAG_EXHAUSTIVE, ":all"},    {FLAG_METHOD, ":method"},      {FLAG_POSTFIX, ":postfix"},
    {FLAG_ARENA_MARK, ":arena"},
};

struct unit *read_safec(const char *text, const char *const *flags)
{
    g_autofree char *path = real_path("main.sc");
    g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(overlays, path, (void *)text);
    return safec_read_unit(&(struct safec_request){.path = path, .flags = flags, .overlays = overlays});
}

struct unit *read_safec_file(const char *path)
{
    return safec_read_unit(&(struct safec_request){.path = path});
}

struct function *function_titled(const struct unit *unit, const char *title)
{
    FOR_EACH(struct function *, function, unit->functions) {
        if (g_str_equal(function->title, title))
            return function;
    }
    ck_abort_msg("no function '%s'", title);
    abort();
}

const struct node *first_node(struct function *function, enum node_kind kind)
{
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        if (node->kind == kind)
            return node;
    }
    ck_abort_msg("no '%s' in '%s'", kind_names[kind], function->title);
    abort();
}

void assert_no_problem(const struct unit *unit)
{
    FOR_EACH(const struct problem *, problem, unit->problems)
        ck_abort_msg("%s", problem->reason);
}

static void append_head(GString *text, const struct node *node)
{
    g_string_append(text, kind_names[node->kind]);
    for (size_t i = 0; i < G_N_ELEMENTS(flag_names); i++)
        g_string_append(text, node->flags & flag_names[i].flag ? flag_names[i].name : "");
    const char *words[] = {operation_names[node->operation], node->owner, node->name,
                           node->variable ? node->variable->name : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (words[i])
            g_string_append_printf(text, " %s", words[i]);
    }
    if (node->flags & FLAG_CONSTANT)
        g_string_append_printf(text, " =%" G_GINT64_FORMAT, node->value);
}

static void append_node(GString *text, const struct node *node)
{
    if (!node || node->kind == NODE_VARIABLE) {
        g_string_append(text, node ? node->variable->name : "_");
    } else if (node->kind == NODE_CONSTANT) {
        g_string_append_printf(text, "%" G_GINT64_FORMAT, node->value);
    } else {
        append_head(g_string_append_c(text, '('), node);
        for (uint32_t i = node->kind == NODE_CALL && node->name; i < node->count; i++)
            append_node(g_string_append_c(text, ' '), node->children[i]);
        g_string_append_c(text, ')');
    }
}

const char *statements_text(struct unit *unit, const struct node *block)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (uint32_t i = 0; i < block->count; i++)
        append_node(g_string_append(text, i > 0 ? " " : ""), block->children[i]);
    return arena_string(unit->arena, text->str);
}

const char *type_text(struct unit *unit, const struct type *type)
{
    static const char *const names[] = {
        [TYPE_UNKNOWN] = "?", [TYPE_VOID] = "void", [TYPE_SCALAR] = "scalar", [TYPE_POINTER] = "*",
        [TYPE_ARRAY] = "[n]", [TYPE_SLICE] = "[]",  [TYPE_RECORD] = "",
    };
    const char *rest = type->target ? type_text(unit, type->target) : type->name;
    const char *region = type->region ? arena_printf(unit->arena, "<%s>", type->region) : "";
    return arena_printf(unit->arena, "%s%s%s%s", type->is_const ? "const " : "", names[type->kind], region,
                        rest ? rest : "");
}

const char *text_at(struct unit *unit, struct span span)
{
    return arena_own(unit->arena, span_text(span), g_free);
}
