/* Expressions other than calls. */
#include "front/clang/recovery.h"
#include "lex/words.h"

struct node *wrap_node(struct reader *reader, enum node_kind kind, struct node *child,
                       const struct type *type)
{
    struct node *node = node_wrap(reader->arena, kind, child);
    node->type = type;
    return node;
}

struct node *address_of(struct reader *reader, struct node *object)
{
    if (object->kind == NODE_DEREFERENCE)
        return object->children[0];
    return wrap_node(reader, NODE_ADDRESS, object, pointer_to(reader, object->type));
}

struct node *dereference(struct reader *reader, struct node *pointer)
{
    return wrap_node(reader, NODE_DEREFERENCE, pointer,
                     pointer->type->target ? pointer->type->target : &unknown_type);
}

bool evaluate_integer(struct reader *reader, CXCursor cursor, int64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int && !has_made_up_value(reader, cursor);
    if (is_integer)
        *value = clang_EvalResult_isUnsignedInt(result) ? (int64_t)clang_EvalResult_getAsUnsigned(result)
                                                        : clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

static struct node *typed_node(struct body *body, enum node_kind kind, CXCursor cursor)
{
    struct node *node = node_at(body->reader, kind, cursor);
    node->type = read_type(body->reader, clang_getCursorType(cursor));
    return node;
}

static struct node *make_constant(struct node *node, int64_t value)
{
    node->kind = NODE_CONSTANT;
    node->operation = OPERATION_NONE;
    node->flags |= FLAG_CONSTANT;
    node->value = value;
    node->count = 0;
    node->name = node->owner = NULL;
    node->variable = NULL;
    node->function = NULL;
    return node;
}

/* A macro may number its points from a constant that it declares, or from one outside the function. */
static bool may_be_constant(const struct node *node)
{
    if (node->kind == NODE_ADDRESS || node->kind == NODE_MEMBER || node->kind == NODE_CAST)
        return may_be_constant(node->children[0]);
    if (node->kind != NODE_VARIABLE)
        return node->kind == NODE_CONSTANT;
    const struct variable *variable = node->variable;
    bool is_lasting = variable->storage == STORAGE_GLOBAL || variable->storage == STORAGE_STATIC_LOCAL;
    return node->type->is_const && (variable->from_macro || (is_lasting && node->expansion.source));
}

struct node *folded(struct body *body, struct node *node, CXCursor cursor)
{
    for (uint32_t i = 0; i < node->count; i++) {
        if (node->children[i] && !may_be_constant(node->children[i]))
            return node;
    }
    int64_t value = 0;
    return evaluate_integer(body->reader, cursor, &value) ? make_constant(node, value) : node;
}

struct node *read_value(struct body *body, CXCursor cursor)
{
    struct node *node = read_expression(body, cursor);
    return node_is_object(node) && node->type->kind == TYPE_SCALAR && may_be_constant(node)
               ? folded(body, node, cursor)
               : node;
}

static struct node *with_operands(struct body *body, enum node_kind kind, CXCursor cursor)
{
    struct node *node = typed_node(body, kind, cursor);
    g_autoptr(GArray) children = child_cursors(cursor);
    g_autoptr(GPtrArray) operands = g_ptr_array_sized_new(children->len);
    for (guint i = 0; i < children->len; i++) {
        bool is_operator_name = cursor.kind == CXCursor_CallExpr && i == 1;
        bool is_stored = kind == NODE_ASSIGN && i > 0;
        if (clang_isExpression(CURSOR_AT(children, i).kind) && !is_operator_name)
            g_ptr_array_add(operands,
                            (is_stored ? read_value : read_expression)(body, CURSOR_AT(children, i)));
    }
    node_set_children(body->reader->arena, node, (struct node **)operands->pdata, operands->len);
    return node;
}

/* Later stages rely on a kind's operands, which a dependent or broken expression may lack. */
static struct node *with_exact_operands(struct body *body, enum node_kind kind, CXCursor cursor,
                                        uint32_t count)
{
    struct node *node = with_operands(body, kind, cursor);
    if (node->count != count)
        node->kind = NODE_OTHER;
    return node;
}

/* The expressions before the last belong to the type, as in typeof(x). */
static struct node *with_last_operand(struct body *body, enum node_kind kind, CXCursor cursor)
{
    CXCursor last = last_expression_child(cursor);
    if (clang_Cursor_isNull(last))
        return typed_node(body, NODE_LITERAL, cursor);
    struct node *node = typed_node(body, kind, cursor);
    struct node *operand = read_expression(body, last);
    node_set_children(body->reader->arena, node, &operand, 1);
    return node;
}

struct node *read_this(struct body *body, CXCursor cursor)
{
    struct node *node = node_at(body->reader, NODE_OTHER, cursor);
    if (body->function->is_method) {
        node->kind = NODE_VARIABLE;
        node->variable = body->function->parameters[0];
        node->type = node->variable->type;
    }
    return node;
}

static struct node *read_name(struct body *body, CXCursor cursor, CXCursor declaration)
{
    struct reader *reader = body->reader;
    struct node *node = typed_node(body, NODE_OTHER, cursor);
    bool is_enumerator = declaration.kind == CXCursor_EnumConstantDecl;
    if (reader->recovery &&
        (is_enumerator ? is_stand_in(reader, declaration)
                       : declaration.kind == CXCursor_VarDecl && clang_isInvalidDeclaration(declaration)))
        return read_absent_name(body, cursor, keep_string(reader, clang_getCursorSpelling(declaration)));
    if (is_enumerator && !has_made_up_value(reader, cursor))
        return make_constant(node, clang_getEnumConstantDeclValue(declaration));
    if (is_function_kind(declaration.kind)) {
        node->kind = NODE_FUNCTION;
        node->function = read_function(reader, declaration);
        node->name = node->function->name;
    } else if (declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl) {
        node->kind = NODE_VARIABLE;
        node->variable = read_variable(reader, declaration);
        node->type = node->variable->type;
        if (is_reference(clang_getCursorType(declaration)))
            return dereference(reader, node);
    } else if (clang_isInvalid(declaration.kind)) {
        node->name = read_dependent_name(reader, cursor).text;
        node->owner = ""; /* a class that a template leaves open */
    } else {
        node->name = keep_string(reader, clang_getCursorSpelling(declaration));
    }
    return node;
}

/* libclang leaves out the step through an anonymous union, whose members share their storage. */
static struct node *through_anonymous_union(struct reader *reader, struct node *record, CXCursor field)
{
    CXCursor parent = clang_getCursorSemanticParent(field);
    if (parent.kind != CXCursor_UnionDecl || !clang_Cursor_isAnonymousRecordDecl(parent))
        return record;
    struct node *node =
        wrap_node(reader, NODE_MEMBER, record, read_type(reader, clang_getCursorType(parent)));
    node->name = node->type->name;
    return node;
}

static struct node *read_member(struct body *body, CXCursor cursor)
{
    struct reader *reader = body->reader;
    CXCursor field = clang_getCursorReferenced(cursor);
    if (field.kind == CXCursor_VarDecl || field.kind == CXCursor_EnumConstantDecl)
        return read_name(body, cursor, field);
    CXCursor base = member_base(cursor);
    struct node *record = clang_Cursor_isNull(base) ? read_this(body, cursor) : read_expression(body, base);
    struct dependent_name name = {
        .text = keep_string(
            reader, clang_getCursorSpelling(clang_Cursor_isNull(overload_set(cursor)) ? cursor : field))};
    if (!*name.text && field.kind != CXCursor_FieldDecl)
        name = read_dependent_name(reader, cursor);
    if (record->type->kind == TYPE_POINTER || record->type->kind == TYPE_ARRAY ||
        (name.is_arrow && record->type->kind == TYPE_UNKNOWN))
        record = dereference(reader, record);
    record = through_anonymous_union(reader, record, field);

    struct node *node = typed_node(body, NODE_MEMBER, cursor);
    node->name = name.text;
    node->type = type_of_field(reader, field, node->type);
    node_set_children(reader->arena, node, &record, 1);
    return node;
}

static struct node *read_index(struct body *body, CXCursor cursor)
{
    struct node *node = with_exact_operands(body, NODE_INDEX, cursor, 2);
    if (node->kind == NODE_INDEX && node->children[0]->type->kind == TYPE_SCALAR)
        node_set_children(body->reader->arena, node, (struct node *[]){node->children[1], node->children[0]},
                          2);
    return node;
}

static struct node *read_increment(struct body *body, CXCursor cursor, struct node *node,
                                   enum operation operation)
{
    node->kind = NODE_ASSIGN;
    node->operation = operation;
    struct node *one = make_constant(typed_node(body, NODE_CONSTANT, cursor), 1);
    node_set_children(body->reader->arena, node, (struct node *[]){node->children[0], one}, 2);
    return node;
}

static struct node *read_unary(struct body *body, CXCursor cursor, enum CXUnaryOperatorKind kind)
{
    struct node *node = with_exact_operands(body, NODE_UNARY, cursor, 1);
    if (node->kind != NODE_UNARY)
        return node;
    if (kind == CXUnaryOperator_PostInc || kind == CXUnaryOperator_PostDec)
        node->flags |= FLAG_POSTFIX;
    switch (kind) {
    case CXUnaryOperator_PostInc:
    case CXUnaryOperator_PreInc:
        return read_increment(body, cursor, node, OPERATION_ADD);
    case CXUnaryOperator_PostDec:
    case CXUnaryOperator_PreDec:
        return read_increment(body, cursor, node, OPERATION_SUBTRACT);
    case CXUnaryOperator_AddrOf:
        node->kind = NODE_ADDRESS;
        return node;
    case CXUnaryOperator_Deref:
        node->kind = NODE_DEREFERENCE;
        return node;
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Extension:
        return node->children[0];
    case CXUnaryOperator_Minus:
        node->operation = OPERATION_NEGATE;
        break;
    case CXUnaryOperator_LNot:
        node->operation = OPERATION_NOT;
        break;
    default:
        node->operation = OPERATION_OTHER;
        node->name = keep_string(body->reader, clang_getUnaryOperatorKindSpelling(kind));
    }
    return folded(body, node, cursor);
}

static enum operation binary_operation(enum CXBinaryOperatorKind kind)
{
    static const enum operation operations[CXBinaryOperator_Comma + 1] = {
        [CXBinaryOperator_Add] = OPERATION_ADD,      [CXBinaryOperator_AddAssign] = OPERATION_ADD,
        [CXBinaryOperator_Sub] = OPERATION_SUBTRACT, [CXBinaryOperator_SubAssign] = OPERATION_SUBTRACT,
        [CXBinaryOperator_Mul] = OPERATION_MULTIPLY, [CXBinaryOperator_MulAssign] = OPERATION_MULTIPLY,
        [CXBinaryOperator_EQ] = OPERATION_EQUAL,     [CXBinaryOperator_NE] = OPERATION_NOT_EQUAL,
        [CXBinaryOperator_LT] = OPERATION_LESS,      [CXBinaryOperator_LE] = OPERATION_LESS_EQUAL,
        [CXBinaryOperator_GT] = OPERATION_GREATER,   [CXBinaryOperator_GE] = OPERATION_GREATER_EQUAL,
        [CXBinaryOperator_LAnd] = OPERATION_AND,     [CXBinaryOperator_LOr] = OPERATION_OR,
        [CXBinaryOperator_Comma] = OPERATION_COMMA,
    };
    return operations[kind] || kind == CXBinaryOperator_Assign ? operations[kind] : OPERATION_OTHER;
}

/* `input >> n` for an open type of `input`. */
static bool may_be_extraction(const struct body *body, const struct node *shift)
{
    enum type_kind left = shift->children[0]->type->kind;
    const struct node *right = shift->children[1];
    return body->reader->unit->language == LANGUAGE_CXX && shift->type->kind == TYPE_UNKNOWN &&
           left != TYPE_SCALAR && node_is_object(right) && right->type->kind != TYPE_ARRAY;
}

static struct node *as_extraction(struct body *body, struct node *shift)
{
    struct node *parts[] = {NULL, shift->children[0], open_argument(body, shift->children[1])};
    shift->kind = NODE_CALL;
    shift->operation = OPERATION_NONE;
    shift->name = "operator>>";
    node_set_children(body->reader->arena, shift, parts, G_N_ELEMENTS(parts));
    return shift;
}

static struct node *read_binary(struct body *body, CXCursor cursor, enum CXBinaryOperatorKind kind)
{
    bool assigns = kind >= CXBinaryOperator_Assign && kind <= CXBinaryOperator_OrAssign;
    struct node *node = with_exact_operands(body, assigns ? NODE_ASSIGN : NODE_BINARY, cursor, 2);
    node->operation = binary_operation(kind);
    if (node->operation == OPERATION_OTHER)
        node->name = keep_string(body->reader, clang_getBinaryOperatorKindSpelling(kind));
    if (kind == CXBinaryOperator_Shr && node->kind == NODE_BINARY && may_be_extraction(body, node))
        return as_extraction(body, node);
    return assigns ? node : folded(body, node, cursor);
}

static bool is_spelled(CXString spelling, const char *sign)
{
    bool is_same = g_str_equal(clang_getCString(spelling), sign);
    clang_disposeString(spelling);
    return is_same;
}

/* An operator on an open type is taken to mean what the built-in one does. */
static struct node *read_call_or_operator(struct body *body, CXCursor cursor)
{
    const char *sign = open_operator(body->reader, cursor);
    if (!sign)
        return read_call(body, cursor);
    bool has_two = clang_Cursor_getNumArguments(cursor) == 2;
    for (enum CXBinaryOperatorKind kind = CXBinaryOperator_PtrMemD; has_two && kind <= CXBinaryOperator_Comma;
         kind++) {
        if (is_spelled(clang_getBinaryOperatorKindSpelling(kind), sign))
            return read_binary(body, cursor, kind);
    }
    /* x++ is a call with a second argument, and comes first among the kinds. */
    for (enum CXUnaryOperatorKind kind = has_two ? CXUnaryOperator_PostInc : CXUnaryOperator_PreInc;
         kind <= CXUnaryOperator_LNot; kind++) {
        if (is_spelled(clang_getUnaryOperatorKindSpelling(kind), sign))
            return read_unary(body, cursor, kind);
    }
    return with_operands(body, NODE_OTHER, cursor);
}

/* Only the chosen association is evaluated, and only its type tells which that is. */
static struct node *read_generic(struct body *body, CXCursor cursor)
{
    g_autoptr(GArray) children = child_cursors(cursor);
    for (guint i = 1; i < children->len; i++) {
        CXCursor choice = CURSOR_AT(children, i);
        if (clang_isExpression(choice.kind) &&
            clang_equalTypes(clang_getCursorType(choice), clang_getCursorType(cursor)))
            return read_expression(body, choice);
    }
    return typed_node(body, NODE_OTHER, cursor);
}

static struct node *read_delete(struct body *body, CXCursor cursor)
{
    struct node *node = with_last_operand(body, NODE_CALL, cursor);
    node->name = "operator delete";
    CXType pointer = clang_getCanonicalType(clang_getCursorType(last_expression_child(cursor)));
    node->destructors = read_destructors(body->reader, clang_getPointeeType(pointer));
    node_set_children(body->reader->arena, node, (struct node *[]){NULL, node_child(node, 0)},
                      node->count + 1);
    return node;
}

/* A conversion of its result begins at the same word, as its operand does. */
static bool is_va_arg(struct reader *reader, CXCursor cursor, CXCursor operand)
{
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    return !clang_Cursor_isNull(operand) &&
           !clang_equalLocations(start, clang_getRangeStart(clang_getCursorExtent(operand))) &&
           word_is(peek_word(spelled_text(reader, start)), "__builtin_va_arg");
}

/* An atomic operation is a keyword to clang, with no callee. It counts as a call, which has a model. */
static struct node *read_atomic(struct body *body, CXCursor cursor, const GArray *children)
{
    struct span word = peek_word(spelled_text(body->reader, clang_getCursorLocation(cursor)));
    g_autofree char *name = word.source ? span_text(word) : NULL;
    if (!name || !(g_str_has_prefix(name, "__c11_atomic_") || g_str_has_prefix(name, "__atomic_")))
        return NULL;
    struct node *call = typed_node(body, NODE_CALL, cursor);
    call->name = arena_string(body->reader->arena, name);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_ptr_array_add(operands, NULL);
    for (guint i = 0; i < children->len; i++)
        g_ptr_array_add(operands, read_expression(body, CURSOR_AT(children, i)));
    node_set_children(body->reader->arena, call, (struct node **)operands->pdata, operands->len);
    return call;
}

/* Implicit conversions, designators, `a ?: b`, atomics, and what clang made of a broken expression. */
static struct node *read_unexposed(struct body *body, CXCursor cursor)
{
    struct reader *reader = body->reader;
    CXType type = clang_getCursorType(cursor);
    g_autoptr(GArray) children = child_cursors(cursor);
    struct node *failed = read_failed_expression(body, cursor, children);
    if (failed)
        return failed;
    if (children->len == 0)
        return folded(body, typed_node(body, NODE_OTHER, cursor), cursor);
    CXCursor first = CURSOR_AT(children, 0);
    if (body->function->is_variadic && is_va_arg(reader, cursor, last_expression_child(cursor)))
        return with_last_operand(body, NODE_VA_ARG, cursor);
    if (children->len == 1 && clang_isExpression(first.kind))
        return read_expression(body, first);
    if (first.kind == CXCursor_MemberRef && type.kind == CXType_Void) {
        struct node *node = with_last_operand(body, NODE_DESIGNATED, cursor);
        node->name = keep_string(reader, clang_getCursorSpelling(first));
        return node;
    }
    struct node *atomic = read_atomic(body, cursor, children);
    if (atomic)
        return atomic;
    struct node *node = with_operands(body, NODE_OTHER, cursor);
    if (node->count == 4 && span_equal(node->children[0]->span, node->children[1]->span)) {
        node->kind = NODE_CONDITIONAL;
        node_set_children(reader->arena, node, (struct node *[]){node->children[0], NULL, node->children[3]},
                          3);
    }
    return node;
}

static struct node *read_statement_expression(struct body *body, CXCursor cursor)
{
    g_autoptr(GArray) children = child_cursors(cursor);
    struct node *block = read_statement(body, CURSOR_AT(children, 0));
    block->type = read_type(body->reader, clang_getCursorType(cursor));
    return block;
}

static struct node *read_string(struct body *body, CXCursor cursor)
{
    struct node *node = typed_node(body, NODE_LITERAL, cursor);
    if (node->flags & FLAG_FROM_MACRO)
        node->name = keep_string(body->reader, clang_getCursorSpelling(cursor));
    return node;
}

static struct node *read_by_kind(struct body *body, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_ParenExpr:
        return read_expression(body, last_expression_child(cursor));
    case CXCursor_UnexposedExpr:
        return read_unexposed(body, cursor);
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_UnaryExpr:
        return folded(body, typed_node(body, NODE_LITERAL, cursor), cursor);
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
        return make_constant(typed_node(body, NODE_CONSTANT, cursor), 0);
    case CXCursor_StringLiteral:
        return read_string(body, cursor);
    case CXCursor_FloatingLiteral:
    case CXCursor_CXXTypeidExpr:
        return typed_node(body, NODE_LITERAL, cursor);
    case CXCursor_DeclRefExpr:
        return read_name(body, cursor, clang_getCursorReferenced(cursor));
    case CXCursor_CXXThisExpr:
        return read_this(body, cursor);
    case CXCursor_MemberRefExpr:
        return read_member(body, cursor);
    case CXCursor_ArraySubscriptExpr:
        return read_index(body, cursor);
    case CXCursor_UnaryOperator:
        return read_unary(body, cursor, clang_getCursorUnaryOperatorKind(cursor));
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return read_binary(body, cursor, clang_getCursorBinaryOperatorKind(cursor));
    case CXCursor_ConditionalOperator:
        return folded(body, with_exact_operands(body, NODE_CONDITIONAL, cursor, 3), cursor);
    case CXCursor_CallExpr:
        return read_call_or_operator(body, cursor);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        return folded(body, with_last_operand(body, NODE_CAST, cursor), cursor);
    case CXCursor_CompoundLiteralExpr:
        return with_last_operand(body, NODE_TEMPORARY, cursor);
    case CXCursor_InitListExpr:
        return with_operands(body, NODE_LIST, cursor);
    case CXCursor_AddrLabelExpr: {
        struct node *node = typed_node(body, NODE_LABEL_ADDRESS, cursor);
        node->name = read_label_use(body, cursor);
        return node;
    }
    case CXCursor_StmtExpr:
        return read_statement_expression(body, cursor);
    case CXCursor_GenericSelectionExpr:
        return read_generic(body, cursor);
    case CXCursor_CXXThrowExpr: {
        struct node *node = with_operands(body, NODE_THROW, cursor);
        node->name = exception_names(body->reader, clang_getCursorType(last_expression_child(cursor)), true);
        return node;
    }
    case CXCursor_CXXNewExpr:
        return with_operands(body, NODE_NEW, cursor);
    case CXCursor_CXXDeleteExpr:
        return read_delete(body, cursor);
    case CXCursor_LambdaExpr:
        return read_lambda(body, cursor);
    default:
        return with_operands(body, NODE_OTHER, cursor);
    }
}

struct node *read_expression(struct body *body, CXCursor cursor)
{
    if (!descend(body, cursor))
        return node_at(body->reader, NODE_OTHER, cursor);
    struct node *node = read_by_kind(body, cursor);
    body->depth--;
    return node;
}
