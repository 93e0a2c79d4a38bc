/* Calls. C++'s references, methods and operators are spelled out as the pointers and assignments of C. */
#include "front/clang/reader.h"

static bool is_operator_call(const struct function *function, CXCursor first_child, CXCursor first_argument)
{
    return function && g_str_has_prefix(function->name, "operator") &&
           same_expression_cursor(first_child, first_argument);
}

/* What is known of the function that a call runs. */
struct callee {
    CXType type;       /* CXType_FunctionProto if it is known */
    GArray *overloads; /* or else the functions that it may be; NULL if nothing is known */
    bool is_declared;  /* the call names one function, so later stages can tell what it does */
    bool has_operand_receiver;
};

static enum passing passing_at(const struct reader *reader, const struct callee *callee, unsigned index)
{
    if (reader->unit->language != LANGUAGE_CXX)
        return PASSING_VALUE;
    if (callee->has_operand_receiver && index-- == 0)
        return PASSING_REFERENCE;
    if (callee->type.kind != CXType_FunctionProto)
        return callee->overloads ? common_passing(callee->overloads, index) : PASSING_OPEN;
    /* Where the function is known, its body or its parameter's type tells the rest. */
    enum passing passing = passing_of(callee->type, index);
    if (passing == PASSING_OPEN && is_reference(clang_getArgType(callee->type, index)))
        return PASSING_REFERENCE;
    return passing;
}

static struct node *as_pointer_to_const(struct reader *reader, struct node *pointer)
{
    static const struct type const_unknown = {.kind = TYPE_UNKNOWN, .is_const = true};
    return wrap_node(reader, NODE_CAST, pointer, pointer_to(reader, &const_unknown));
}

static struct node *read_argument(struct body *body, CXCursor cursor, enum passing passing, bool is_declared)
{
    struct reader *reader = body->reader;
    struct node *argument = (passing == PASSING_VALUE ? read_value : read_expression)(body, cursor);
    bool decays = argument->type->kind == TYPE_ARRAY;
    if (!is_declared && (passing == PASSING_CONST_POINTER || (passing == PASSING_CONST_REFERENCE && decays)))
        return as_pointer_to_const(reader, argument);
    if (passing == PASSING_VALUE || passing == PASSING_CONST_POINTER || !node_is_object(argument) || decays ||
        (passing == PASSING_CONST_REFERENCE && !is_declared))
        return argument;
    return passing == PASSING_OPEN ? open_argument(body, argument) : address_of(reader, argument);
}

static void append_arguments(struct body *body, CXCursor cursor, const struct callee *callee,
                             GPtrArray *parts)
{
    int count = clang_Cursor_getNumArguments(cursor);
    for (unsigned i = 0; (int)i < count; i++)
        g_ptr_array_add(parts, read_argument(body, clang_Cursor_getArgument(cursor, i),
                                             passing_at(body->reader, callee, i), callee->is_declared));
}

/* Appends the callee, which is NULL for a call by name, and the receiver of a method. */
static void append_callee(struct body *body, struct node *call, CXCursor cursor, GPtrArray *parts)
{
    struct node *callee = read_expression(body, cursor);
    bool is_method = callee->kind == NODE_MEMBER && body->reader->unit->language == LANGUAGE_CXX &&
                     callee->type->kind != TYPE_POINTER;
    bool is_open_name = callee->kind == NODE_OTHER && callee->name && cursor.kind == CXCursor_DeclRefExpr;
    if (callee->kind != NODE_FUNCTION && !is_method && !is_open_name) {
        g_ptr_array_add(parts, callee);
        return;
    }
    g_ptr_array_add(parts, NULL);
    call->name = callee->name;
    if (callee->function)
        call->function = callee->function;
    if (callee->owner)
        call->owner = callee->owner;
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
                                is_reference(clang_getArgType(clang_getCursorType(callee), 0))
                                    ? object_behind(reader, value)
                                    : value};
        call->kind = NODE_ASSIGN;
        node_set_children(reader->arena, call, sides, 2);
    }
    return call;
}

/* `T(a, b)` for an open type has arguments only as children. */
static struct node *read_open_construction(struct body *body, struct node *call, const GArray *children)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, NULL);
    for (guint i = 0; i < children->len; i++) {
        if (clang_isExpression(CURSOR_AT(children, i).kind))
            g_ptr_array_add(parts, read_expression(body, CURSOR_AT(children, i)));
    }
    node_set_children(body->reader->arena, call, (struct node **)parts->pdata, parts->len);
    return call;
}

static CXType function_type(CXCursor declaration, CXCursor expression)
{
    if (is_function_kind(declaration.kind))
        return clang_getCanonicalType(clang_getCursorType(declaration));
    CXType type = clang_getCanonicalType(clang_getCursorType(expression));
    return type.kind == CXType_Pointer ? clang_getPointeeType(type) : type;
}

struct node *read_call(struct body *body, CXCursor cursor)
{
    struct reader *reader = body->reader;
    struct node *call = node_at(reader, NODE_CALL, cursor);
    call->type = read_type(reader, clang_getCursorType(cursor));
    g_autoptr(GArray) children = child_cursors(cursor);
    int count = clang_Cursor_getNumArguments(cursor);
    if (count < 0)
        return read_open_construction(body, call, children);
    CXCursor first = children->len > 0 ? CURSOR_AT(children, 0) : clang_getNullCursor();
    CXCursor declaration = clang_getCursorReferenced(cursor);
    CXCursor set = overload_set(first);
    g_autoptr(GArray) overloads = clang_Cursor_isNull(set) ? NULL : viable_overloads(set, count);
    if (overloads && overloads->len == 1)
        declaration = CURSOR_AT(overloads, 0);
    /* For f()(), libclang names f as the callee of both calls. */
    if (first.kind == CXCursor_CallExpr && declaration.kind == CXCursor_FunctionDecl)
        declaration = clang_getNullCursor();
    if (is_function_kind(declaration.kind)) {
        call->function = read_function(reader, declaration);
        call->name = call->function->name;
        call->owner = call->function->owner;
    }

    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    bool is_operator = is_operator_call(call->function, first, clang_Cursor_getArgument(cursor, 0));
    if (declaration.kind == CXCursor_Constructor) {
        call->special_member = g_steal_pointer(&call->function);
        call->destructors = read_destructors(reader, clang_getCursorType(cursor));
        g_ptr_array_add(parts, NULL);
    } else if (is_operator || !clang_isExpression(first.kind)) {
        g_ptr_array_add(parts, NULL);
    } else {
        append_callee(body, call, first, parts);
    }
    CXType type = function_type(declaration, first);
    if (!overloads && call->name && type.kind != CXType_FunctionProto &&
        reader->unit->language == LANGUAGE_CXX)
        overloads = viable_methods(body, call->name, count);
    struct callee callee = {type, overloads, is_function_kind(declaration.kind),
                            is_operator && call->function && call->function->is_method};
    if (callee.has_operand_receiver)
        call->flags |= FLAG_METHOD;
    append_arguments(body, cursor, &callee, parts);
    node_set_children(reader->arena, call, (struct node **)parts->pdata, parts->len);
    if (is_marker_name(call->name))
        return read_marker(reader, call, cursor);
    if (reader->unit->language != LANGUAGE_CXX)
        return call;
    const struct node *receiver = call->flags & FLAG_METHOD ? call_argument(call, 0) : NULL;
    bool is_of_known_type =
        receiver && receiver->kind == NODE_ADDRESS && receiver->children[0]->kind != NODE_DEREFERENCE;
    if (receiver && !is_of_known_type && call->function && clang_Cursor_isDynamicCall(cursor))
        note_overriders(body, call, declaration);
    call = as_plain_operation(reader, call, declaration);
    /* A macro may number its points with a constexpr function. */
    bool may_be_number =
        call->kind == NODE_CALL && node_is_from_macro(call) && call->type->kind == TYPE_SCALAR;
    return may_be_number ? folded(body, call, cursor) : call;
}
