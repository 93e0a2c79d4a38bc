/* Calls. C++'s references, methods and operators are spelled out as the pointers and assignments of C. */
#include "clang/reader.h"

/* A callee that a template leaves open may take any object by reference. */
static bool takes_reference(const struct reader *reader, CXCursor callee, unsigned index)
{
    if (reader->unit->language != LANGUAGE_CXX)
        return false;
    if (!is_function_kind(callee.kind))
        return true;
    return is_reference(clang_getArgType(clang_getCursorType(callee), index));
}

static bool is_operator_call(const struct function *function, CXCursor first_child, CXCursor first_argument)
{
    return function && g_str_has_prefix(function->name, "operator") && !clang_Cursor_isNull(first_argument) &&
           clang_equalRanges(clang_getCursorExtent(first_child), clang_getCursorExtent(first_argument)) &&
           first_child.kind == first_argument.kind;
}

static void append_arguments(struct body *body, CXCursor cursor, CXCursor callee, bool has_operand_receiver,
                             GPtrArray *parts)
{
    int count = clang_Cursor_getNumArguments(cursor);
    for (unsigned i = 0; (int)i < count; i++) {
        struct node *argument = read_expression(body, clang_Cursor_getArgument(cursor, i));
        bool by_reference = has_operand_receiver ? i == 0 || takes_reference(body->reader, callee, i - 1)
                                                 : takes_reference(body->reader, callee, i);
        bool decays = argument->type->kind == TYPE_ARRAY;
        g_ptr_array_add(parts, by_reference && node_is_object(argument) && !decays
                                   ? address_of(body->reader, argument)
                                   : argument);
    }
}

/* Appends the callee, which is NULL for a call by name, and the receiver of a method. */
static void append_callee(struct body *body, struct node *call, CXCursor cursor, GPtrArray *parts)
{
    struct node *callee = read_expression(body, cursor);
    bool is_method = callee->kind == NODE_MEMBER && body->reader->unit->language == LANGUAGE_CXX &&
                     callee->type->kind != TYPE_POINTER;
    if (callee->kind != NODE_FUNCTION && !is_method) {
        g_ptr_array_add(parts, callee);
        return;
    }
    g_ptr_array_add(parts, NULL);
    call->name = callee->name;
    if (callee->function)
        call->function = callee->function;
    if (is_method && (!call->function || call->function->is_method)) {
        struct node *receiver = callee->children[0];
        call->flags |= FLAG_METHOD;
        call->owner = receiver->type->name;
        g_ptr_array_add(parts, node_is_object(receiver) ? address_of(body->reader, receiver) : receiver);
    }
}

static struct node *object_behind(struct reader *reader, struct node *pointer)
{
    if (pointer->kind == NODE_ADDRESS)
        return pointer->children[0];
    return pointer->type->kind == TYPE_POINTER ? dereference(reader, pointer) : pointer;
}

static struct node *as_plain_operation(struct reader *reader, struct node *call, CXCursor callee)
{
    uint32_t count = call_argument_count(call);
    bool copies =
        clang_CXXConstructor_isCopyConstructor(callee) || clang_CXXConstructor_isMoveConstructor(callee);
    if ((callee.kind == CXCursor_ConversionFunction || copies) && count == 1)
        return wrap_node(reader, NODE_CAST, object_behind(reader, call_argument(call, 0)), call->type);
    /* A string copies the text that it is assigned, so it must not seem to keep the pointer. */
    if (g_strcmp0(call->name, "operator=") == 0 && count == 2 &&
        g_strcmp0(call->owner, "basic_string") != 0) {
        struct node *value = call_argument(call, 1);
        struct node *sides[] = {object_behind(reader, call_argument(call, 0)),
                                takes_reference(reader, callee, 0) ? object_behind(reader, value) : value};
        call->kind = NODE_ASSIGN;
        node_set_children(reader->arena, call, sides, 2);
    }
    return call;
}

struct node *read_call(struct body *body, CXCursor cursor)
{
    struct reader *reader = body->reader;
    struct node *call = node_at(reader, NODE_CALL, cursor);
    call->type = read_type(reader, clang_getCursorType(cursor));
    g_autoptr(GArray) children = child_cursors(cursor);
    CXCursor first = children->len > 0 ? CURSOR_AT(children, 0) : clang_getNullCursor();
    CXCursor callee = clang_getCursorReferenced(cursor);
    /* For f()(), libclang names f as the callee of both calls. */
    if (is_function_kind(callee.kind) &&
        (first.kind != CXCursor_CallExpr || callee.kind != CXCursor_FunctionDecl)) {
        call->function = read_function(reader, callee);
        call->name = call->function->name;
        call->owner = call->function->owner;
    }

    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    bool is_operator = is_operator_call(call->function, first, clang_Cursor_getArgument(cursor, 0));
    if (callee.kind == CXCursor_Constructor) {
        call->function = NULL; /* its parameters begin with a `this` that the call does not show */
        g_ptr_array_add(parts, NULL);
    } else if (is_operator || !clang_isExpression(first.kind)) {
        g_ptr_array_add(parts, NULL);
    } else {
        append_callee(body, call, first, parts);
    }
    bool has_operand_receiver = is_operator && call->function && call->function->is_method;
    if (has_operand_receiver)
        call->flags |= FLAG_METHOD;
    append_arguments(body, cursor, callee, has_operand_receiver, parts);
    node_set_children(reader->arena, call, (struct node **)parts->pdata, parts->len);
    if (is_marker_name(call->name))
        return read_marker(reader, call, cursor);
    return reader->unit->language == LANGUAGE_CXX ? as_plain_operation(reader, call, callee) : call;
}
