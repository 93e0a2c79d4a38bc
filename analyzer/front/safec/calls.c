/* Calls: of functions, of methods, and of what only looks like a function. */
#include "front/safec/parser.h"

/* A macro of the unread library may take a type, as va_arg does. */
static struct node *parse_argument(struct parser *parser)
{
    const struct token *first = ahead(parser, 0);
    if (is_name_token(first) || !sc_is_type_word(parser, first))
        return sc_parse_value(parser);
    sc_parse_type(parser);
    return sc_leaf(parser, NODE_LITERAL, first);
}

/* `receiver` is the first argument, if any. */
static struct node *parse_arguments(struct parser *parser, const struct token *first, struct node *callee,
                                    struct node *receiver)
{
    guint base = parser->nodes->len;
    sc_push(parser, callee);
    if (receiver)
        sc_push(parser, receiver);
    sc_expect(parser, '(');
    if (next_kind(parser) != ')') {
        do
            sc_push(parser, parse_argument(parser));
        while (accept_kind(parser, ','));
    }
    sc_expect(parser, ')');
    return sc_gather(parser, NODE_CALL, first, base);
}

static struct node *with_result(struct parser *parser, struct node *call)
{
    if (call->function && call->function->result->kind != TYPE_UNKNOWN)
        return sc_typed(call, call->function->result);
    const struct type *known = sc_library_result(parser, call);
    return known ? sc_typed(call, known) : call;
}

/* A union's variant is not a function: the value goes into the union. */
static struct node *as_variant(struct parser *parser, struct node *call, const struct type *owner)
{
    call->kind = NODE_LIST;
    call->name = call->owner = NULL;
    node_set_children(parser->arena, call, call->children + 1, call->count - 1);
    return sc_typed(call, owner);
}

struct node *sc_parse_named_call(struct parser *parser, struct path path)
{
    const struct type *owner = sc_owner_type(parser, path);
    struct node *call = parse_arguments(parser, path.first, NULL, NULL);
    call->name = path.name->word->text;
    if (!owner) {
        const struct symbol *symbol =
            sc_find_symbol(parser, path.name->word, SYMBOL_FUNCTION, path.qualifier);
        call->function = symbol ? symbol->function : NULL;
        /* The keyword `join` waits for a thread, unlike methods and C functions of that name. */
        if (!symbol && !path.qualifier && token_is(path.name, "join"))
            call->owner = "thread";
        return with_result(parser, call);
    }
    call->owner = owner->name;
    call->function = sc_find_method(parser, owner->name, call->name);
    if (!call->function && sc_find_field(parser, owner, call->name))
        return as_variant(parser, call, owner);
    /* A method may be called with its receiver as the first argument. */
    if (call->function && call->function->is_method) {
        if (call_argument_count(call) == call->function->parameter_count)
            call->flags |= FLAG_METHOD;
        else
            return sc_typed(call, g_steal_pointer(&call->function)->result);
    }
    return with_result(parser, call);
}

static struct node *pointer_to_receiver(struct parser *parser, struct node *receiver)
{
    if (receiver->kind == NODE_DEREFERENCE)
        return receiver->children[0];
    bool is_object =
        receiver->kind == NODE_VARIABLE || receiver->kind == NODE_MEMBER || receiver->kind == NODE_INDEX;
    return is_object ? sc_wrap(parser, NODE_ADDRESS, receiver,
                               sc_derived_type(parser, TYPE_POINTER, receiver->type))
                     : receiver;
}

struct node *sc_parse_method_call(struct parser *parser, const struct token *first, struct node *receiver,
                                  const char *name)
{
    const char *owner = receiver->type->name;
    struct function *function = sc_find_method(parser, owner, name);
    bool is_static = function && !function->is_method;
    struct node *call =
        parse_arguments(parser, first, NULL, is_static ? NULL : pointer_to_receiver(parser, receiver));
    call->flags |= is_static ? 0 : FLAG_METHOD;
    call->name = name;
    call->owner = owner;
    call->function = function;
    return with_result(parser, call);
}

/* These are built in, and only read the optional. `x.default(v)` gives one of the two. */
struct node *sc_parse_optional_call(struct parser *parser, const struct token *first, struct node *optional,
                                    const char *name)
{
    struct node *node = parse_arguments(parser, first, optional, NULL);
    if (g_str_equal(name, "default") || node->count != 1) {
        node->kind = NODE_OTHER;
        return sc_typed(node, optional->type);
    }
    node->kind = NODE_UNARY;
    node->operation = OPERATION_OTHER;
    node->name = name;
    return sc_typed(node, &sc_int_type);
}

struct node *sc_parse_indirect_call(struct parser *parser, const struct token *first, struct node *callee)
{
    if (callee->kind != NODE_FUNCTION)
        return parse_arguments(parser, first, callee, NULL);
    struct node *call = parse_arguments(parser, first, NULL, NULL);
    call->name = callee->name;
    call->function = callee->function;
    call->owner = callee->function->owner;
    return with_result(parser, call);
}

struct node *sc_parse_arena_call(struct parser *parser)
{
    const struct token *first = advance(parser);
    const char *region = sc_parse_region(parser);
    struct node *call = parse_arguments(parser, first, NULL, NULL);
    call->flags |= FLAG_ARENA_MARK;
    call->name = first->word->text;
    call->owner = region;
    return sc_typed(call, &sc_long_type);
}

/* Inline assembly may read or write any variable that it names. */
struct node *sc_parse_assembly(struct parser *parser)
{
    const struct token *first = advance(parser);
    guint base = parser->nodes->len;
    sc_push(parser, NULL);
    while (is_word_token(ahead(parser, 0)))
        advance(parser);
    sc_expect(parser, '(');
    for (int kind;
         (kind = next_kind(parser)) != ')' && kind != ';' && kind != TOKEN_END && kind != TOKEN_INVALID;) {
        if (kind != '(') {
            advance(parser);
            continue;
        }
        struct node *operand = sc_parse_condition(parser);
        sc_push(parser, operand->kind == NODE_VARIABLE ? pointer_to_receiver(parser, operand) : operand);
    }
    sc_expect(parser, ')');
    struct node *call = sc_gather(parser, NODE_CALL, first, base);
    call->name = "asm";
    return call;
}
