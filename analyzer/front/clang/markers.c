/*
 * Under __COROLINT__ the reference header's macros expand to marker calls. A wrong point number is a compile
 * error in their real expansion, and clang would drop the statements around it.
 */
#include "front/clang/reader.h"

#include "lex/words.h"

#include <string.h>

static const char prefix[] = "corolint_async_";

bool is_marker_name(const char *name)
{
    return name && g_str_has_prefix(name, prefix);
}

static void read_number(struct reader *reader, struct node *node, const struct node *call)
{
    /* A call with an operand of unknown type cannot be evaluated, so the literal is read as it is spelled. */
    const struct node *literal = strip_casts(call_argument(call, 0));
    const char *quoted = literal && literal->name ? literal->name : "\"\"";
    g_autofree char *inside = g_strndup(quoted + 1, strlen(quoted) - 2);
    g_autofree char *text = g_strcompress(inside);
    node->name = arena_string(reader->arena, text);
    bool is_plain = g_ascii_isdigit(node->name[0]) && (node->name[0] != '0' || node->name[1] == '\0');
    gint64 number = 0;
    if (is_plain && g_ascii_string_to_signed(node->name, 10, 0, G_MAXINT32, &number, NULL)) {
        node->value = number;
        node->flags |= FLAG_CONSTANT;
    }
}

static struct node *object_argument(const struct node *call, uint32_t index)
{
    struct node *address = call_argument(call, index);
    return address && address->kind == NODE_ADDRESS ? address->children[0] : address;
}

static const char *await_macro(const struct node *future, const struct node *destination)
{
    if (destination)
        return "AWAIT_INTO";
    return future ? "AWAIT" : "ASYNC_YIELD";
}

struct node *read_marker(struct reader *reader, struct node *call, CXCursor cursor)
{
    const char *which = call->name + strlen(prefix);
    struct node *operands[2] = {object_argument(call, 1), object_argument(call, 2)};
    struct node *node = node_at(reader, NODE_ASYNC_END, cursor);
    node->owner = "ASYNC_END";
    if (g_str_equal(which, "begin") && operands[0]) {
        node->kind = NODE_ASYNC_BEGIN;
        node->owner = "ASYNC_BEGIN";
        node_set_children(reader->arena, node, operands, 1);
        read_number(reader, node, call);
    } else if (g_str_equal(which, "await")) {
        node->kind = NODE_ASYNC_AWAIT;
        node->owner = await_macro(operands[0], operands[1]);
        node_set_children(reader->arena, node, operands, 2);
        read_number(reader, node, call);
    } else if (g_str_equal(which, "await_pointer") && operands[0]) {
        node->kind = NODE_ASYNC_AWAIT;
        node->owner = "AWAIT_POINTER";
        node_set_children(reader->arena, node, (struct node *[]){call_argument(call, 1), NULL}, 2);
        read_number(reader, node, call);
    } else if (g_str_equal(which, "return")) {
        node->kind = NODE_ASYNC_RETURN;
        node->owner = "ASYNC_RETURN";
        node_set_children(reader->arena, node, (struct node *[]){call_argument(call, 1)}, 1);
    } else if (!g_str_equal(which, "end")) {
        return call;
    }
    /* As in SafeC, these are statements of the language, and only a user's macro around them is an expansion.
     */
    if (word_is(peek_word(node->span), node->owner)) {
        node->flags &= ~(unsigned)FLAG_FROM_MACRO;
        node->expansion = (struct span){0};
    }
    return node;
}
