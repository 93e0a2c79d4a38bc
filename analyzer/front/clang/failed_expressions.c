/* Of an expression that failed, clang keeps the operands and no more. The text between them tells the rest.
 */
#include "front/clang/recovery.h"

#include "base/each.h"
#include "lex/words.h"

#include <string.h>

const struct type absent_type = {.kind = TYPE_UNKNOWN, .is_stand_in = true};

static struct node *failed_node(struct body *body, enum node_kind kind, CXCursor cursor,
                                struct node *const *children, uint32_t count)
{
    struct node *node = node_at(body->reader, kind, cursor);
    node->type = &absent_type;
    node_set_children(body->reader->arena, node, children, count);
    return node;
}

/* A use of an invalid declaration does not say which that is. */
static struct variable *own_variable(const struct body *body, const char *name)
{
    for (guint i = body->locals->len; i-- > 0;) {
        struct variable *local = body->locals->pdata[i];
        if (local->is_invalid && g_str_equal(local->name, name))
            return local;
    }
    for (uint32_t i = 0; i < body->function->parameter_count; i++) {
        struct variable *parameter = body->function->parameters[i];
        if (parameter->is_invalid && g_str_equal(parameter->name, name))
            return parameter;
    }
    return NULL;
}

static struct variable *absent_variable(struct reader *reader, const char *name)
{
    struct variable *variable = g_hash_table_lookup(reader->recovery->absent_variables, name);
    if (!variable) {
        variable = ARENA_NEW(reader->arena, struct variable);
        *variable = (struct variable){
            .name = name, .type = &absent_type, .storage = STORAGE_GLOBAL, .is_invalid = true};
        g_hash_table_insert(reader->recovery->absent_variables, (void *)name, variable);
    }
    return variable;
}

struct node *read_absent_name(struct body *body, CXCursor cursor, const char *name)
{
    struct reader *reader = body->reader;
    struct node *node = failed_node(body, NODE_VARIABLE, cursor, NULL, 0);
    if (g_str_equal(name, STAND_IN_EXPRESSION)) {
        struct span spelled = spelled_text(reader, clang_getCursorLocation(cursor));
        spelled.end = spelled.begin;
        struct span text = stand_ins_overwritten_at(reader->recovery->stand_ins, spelled);
        struct node *opaque = opaque_node(body, node_is_from_macro(node) || !text.source ? node->span : text);
        opaque->expansion = node->expansion;
        return opaque;
    }
    node->variable = own_variable(body, name);
    if (node->variable || stand_ins_kind(reader->recovery->stand_ins, name) == STAND_IN_NONE)
        g_hash_table_add(reader->recovery->incomplete, body->function);
    if (!node->variable)
        node->variable = absent_variable(reader, name);
    node->type = node->variable->type;
    return node;
}

/* The name that the compiler saw at a place, which may be pasted or overwritten; NULL if it is no name. */
static const char *name_at(struct reader *reader, CXSourceLocation location)
{
    CXToken *tokens = NULL;
    unsigned count = 0;
    clang_tokenize(reader->parsed, clang_getRange(location, location), &tokens, &count);
    const char *name = count > 0 && clang_getTokenKind(tokens[0]) == CXToken_Identifier
                           ? keep_string(reader, clang_getTokenSpelling(reader->parsed, tokens[0]))
                           : NULL;
    clang_disposeTokens(reader->parsed, tokens, count);
    return name;
}

static struct node *read_whole_as_opaque(struct body *body, CXCursor cursor)
{
    struct node *place = node_at(body->reader, NODE_OTHER, cursor);
    struct node *opaque = opaque_node(body, place->span);
    opaque->expansion = place->expansion;
    g_hash_table_add(body->reader->recovery->incomplete, body->function);
    return opaque;
}

/* A name with an invalid declaration, or a condition that was dropped. */
static struct node *read_without_operands(struct body *body, CXCursor cursor)
{
    struct reader *reader = body->reader;
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    enum CXTypeKind type = clang_getCursorType(cursor).kind;
    int64_t value = 0;
    if (type != CXType_Dependent) {
        bool is_condition =
            (type == CXType_Bool || type == CXType_Int) && !evaluate_integer(reader, cursor, &value);
        return is_condition && cursor_span(reader, cursor).source ? read_whole_as_opaque(body, cursor) : NULL;
    }
    const char *name = name_at(reader, start);
    struct span text = cursor_span(reader, cursor);
    bool is_name = name && (is_from_macro(start) || text.end - text.begin == strlen(name));
    return is_name ? read_absent_name(body, cursor, name) : read_whole_as_opaque(body, cursor);
}

/* In a macro's body a cursor has no end, but the error that made it fail points at the operator or the
 * member. */
static struct span operator_by_error(struct reader *reader, CXCursor operand)
{
    CXSourceRange extent = clang_getCursorExtent(operand);
    FOR_EACH(const struct compile_error *, error, reader->recovery->errors) {
        for (unsigned i = 0; i < clang_getDiagnosticNumRanges(error->diagnostic); i++) {
            if (!clang_equalRanges(clang_getDiagnosticRange(error->diagnostic, i), extent))
                continue;
            struct span text = spelled_text(reader, clang_getDiagnosticLocation(error->diagnostic));
            while (text.source && word_is_name(peek_word(text)) && text.begin > 0)
                text.begin--;
            if (text.source && text.begin > 0 && g_str_has_prefix(text.source->text + text.begin - 1, "->"))
                text.begin--;
            return text;
        }
    }
    return (struct span){0};
}

/* The text from the operator after the first operand on. It is empty if nothing follows that operand. */
static struct span text_after_operand(struct reader *reader, CXCursor cursor, CXCursor operand)
{
    struct span whole = cursor_span(reader, cursor);
    struct span first = cursor_span(reader, operand);
    if (whole.source && whole.source == first.source && whole.begin == first.begin && first.end < whole.end)
        return (struct span){whole.source, first.end, whole.end};
    return operator_by_error(reader, operand);
}

static bool take_sign(struct span *text, const char *sign)
{
    struct span word = peek_word(*text);
    bool is_there = word.source && g_str_has_prefix(word.source->text + word.begin, sign);
    if (is_there)
        text->begin = word.begin + (uint32_t)strlen(sign);
    return is_there;
}

static struct node *read_failed_member(struct body *body, CXCursor cursor, CXCursor operand, struct span text)
{
    bool is_arrow = take_sign(&text, "->");
    struct span name = is_arrow || take_sign(&text, ".") ? peek_word(text) : (struct span){0};
    if (!name.source)
        return NULL;
    CXType type = clang_getCanonicalType(clang_getCursorType(operand));
    if (clang_isInvalidDeclaration(clang_getTypeDeclaration(is_arrow ? clang_getPointeeType(type) : type)))
        g_hash_table_add(body->reader->recovery->incomplete, body->function);
    struct node *record = read_expression(body, operand);
    if (is_arrow)
        record = dereference(body->reader, record);
    struct node *member = failed_node(body, NODE_MEMBER, cursor, &record, 1);
    g_autofree char *spelling = span_text(name);
    member->name = arena_string(body->reader->arena, spelling);
    return member;
}

/* Overloads and defaults hide how many arguments there should be, but a lost one takes its error along. */
static bool has_name_outside_operands(struct reader *reader, CXCursor call, const GArray *operands)
{
    struct span whole = cursor_span(reader, call);
    FOR_EACH(const struct compile_error *, error, reader->recovery->errors) {
        bool is_outside = whole.source && span_contains(whole, error->span) &&
                          g_str_has_prefix(error->message, "use of undeclared identifier");
        for (guint i = 0; is_outside && i < operands->len; i++)
            is_outside = !span_contains(cursor_span(reader, CURSOR_AT(operands, i)), error->span);
        if (is_outside)
            return true;
    }
    return false;
}

/* The callee is left as it is, for settle_absent_names(). */
static struct node *read_failed_call(struct body *body, CXCursor cursor, const GArray *operands)
{
    /* libclang 22 drops an argument that fails, so the others are no longer where they belong. */
    int parameters = clang_getNumArgTypes(clang_getCursorType(CURSOR_AT(operands, 0)));
    if (body->reader->unit->language == LANGUAGE_C
            ? (int)operands->len - 1 < parameters
            : has_name_outside_operands(body->reader, cursor, operands))
        return read_whole_as_opaque(body, cursor);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < operands->len; i++) {
        struct node *part = read_expression(body, CURSOR_AT(operands, i));
        bool is_open = i > 0 && body->reader->unit->language == LANGUAGE_CXX && node_is_object(part) &&
                       part->type->kind != TYPE_ARRAY &&
                       !is_marker_name(((struct node *)parts->pdata[0])->name);
        g_ptr_array_add(parts, is_open ? open_argument(body, part) : part);
    }
    struct node *call = failed_node(body, NODE_CALL, cursor, (struct node **)parts->pdata, parts->len);
    if (is_marker_name(call->children[0]->name)) {
        call->name = call->children[0]->name;
        return read_marker(body->reader, call, cursor);
    }
    call->flags |= FLAG_STAND_IN;
    return call;
}

static const struct {
    const char *sign;
    enum node_kind kind;
    enum operation operation;
} infixes[] = {
    {"==", NODE_BINARY, OPERATION_EQUAL},      {"!=", NODE_BINARY, OPERATION_NOT_EQUAL},
    {"<<=", NODE_ASSIGN, OPERATION_OTHER},     {">>=", NODE_ASSIGN, OPERATION_OTHER},
    {"<=", NODE_BINARY, OPERATION_LESS_EQUAL}, {">=", NODE_BINARY, OPERATION_GREATER_EQUAL},
    {"+=", NODE_ASSIGN, OPERATION_ADD},        {"-=", NODE_ASSIGN, OPERATION_SUBTRACT},
    {"*=", NODE_ASSIGN, OPERATION_MULTIPLY},   {"/=", NODE_ASSIGN, OPERATION_OTHER},
    {"%=", NODE_ASSIGN, OPERATION_OTHER},      {"&=", NODE_ASSIGN, OPERATION_OTHER},
    {"|=", NODE_ASSIGN, OPERATION_OTHER},      {"^=", NODE_ASSIGN, OPERATION_OTHER},
    {"&&", NODE_BINARY, OPERATION_AND},        {"||", NODE_BINARY, OPERATION_OR},
    {"<<", NODE_BINARY, OPERATION_OTHER},      {">>", NODE_OPAQUE, OPERATION_NONE},
    {"=", NODE_ASSIGN, OPERATION_NONE},        {"<", NODE_BINARY, OPERATION_LESS},
    {">", NODE_BINARY, OPERATION_GREATER},     {"+", NODE_BINARY, OPERATION_ADD},
    {"-", NODE_BINARY, OPERATION_SUBTRACT},    {"*", NODE_BINARY, OPERATION_MULTIPLY},
    {"/", NODE_BINARY, OPERATION_OTHER},       {"%", NODE_BINARY, OPERATION_OTHER},
    {"&", NODE_BINARY, OPERATION_OTHER},       {"|", NODE_BINARY, OPERATION_OTHER},
    {"^", NODE_BINARY, OPERATION_OTHER},       {"[", NODE_INDEX, OPERATION_NONE},
};

static struct node *read_failed_infix(struct body *body, CXCursor cursor, const GArray *operands,
                                      struct span text)
{
    size_t i = 0;
    while (i < G_N_ELEMENTS(infixes) && !take_sign(&text, infixes[i].sign))
        i++;
    if (i == G_N_ELEMENTS(infixes) || infixes[i].kind == NODE_OPAQUE)
        return NULL;
    struct node *sides[2] = {read_expression(body, CURSOR_AT(operands, 0)), NULL};
    sides[1] = read_expression(body, CURSOR_AT(operands, 1));
    struct node *node = failed_node(body, infixes[i].kind, cursor, sides, 2);
    node->operation = infixes[i].operation;
    node->name = node->operation == OPERATION_OTHER ? infixes[i].sign : NULL;
    return node;
}

static struct node *read_failed_step(struct body *body, CXCursor cursor, CXCursor operand, struct span text)
{
    bool adds = take_sign(&text, "++");
    if (!adds && !take_sign(&text, "--"))
        return NULL;
    struct node *sides[] = {read_expression(body, operand), failed_node(body, NODE_LITERAL, cursor, NULL, 0)};
    struct node *node = failed_node(body, NODE_ASSIGN, cursor, sides, 2);
    node->operation = adds ? OPERATION_ADD : OPERATION_SUBTRACT;
    return node;
}

static struct node *read_failed_prefix(struct body *body, CXCursor cursor, CXCursor operand, struct span text)
{
    struct node *step = read_failed_step(body, cursor, operand, text);
    enum node_kind kind = NODE_UNARY;
    bool negates = take_sign(&text, "!");
    if (!negates && take_sign(&text, "*"))
        kind = NODE_DEREFERENCE;
    else if (!negates && take_sign(&text, "&"))
        kind = NODE_ADDRESS;
    else if (!negates)
        kind = NODE_OTHER;
    if (step)
        return step;
    struct node *inner = read_expression(body, operand);
    struct node *node = failed_node(body, kind, cursor, &inner, 1);
    node->operation = negates ? OPERATION_NOT : OPERATION_NONE;
    return node;
}

static bool is_record_or_pointer(CXCursor operand)
{
    CXType type = clang_getCanonicalType(clang_getCursorType(operand));
    return type.kind == CXType_Record ||
           (type.kind == CXType_Pointer && clang_getPointeeType(type).kind == CXType_Record);
}

static struct node *read_one_operand(struct body *body, CXCursor cursor, CXCursor operand, struct span after)
{
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    if (!clang_equalLocations(start, clang_getRangeStart(clang_getCursorExtent(operand))))
        return read_failed_prefix(body, cursor, operand, spelled_text(body->reader, start));
    struct node *node = read_failed_member(body, cursor, operand, after);
    if (!node)
        node = read_failed_step(body, cursor, operand, after);
    if (node)
        return node;
    /* In a macro's body, with no error to go by, a failed conversion looks like a member of an invalid
     * record. */
    bool may_be_member = !after.source && node_at(body->reader, NODE_EMPTY, cursor)->expansion.source &&
                         is_record_or_pointer(operand);
    return may_be_member ? read_whole_as_opaque(body, cursor) : read_expression(body, operand);
}

static bool names_function(CXCursor operand)
{
    enum CXTypeKind type = clang_getCursorType(operand).kind;
    return type == CXType_FunctionProto || type == CXType_FunctionNoProto || type == CXType_Overload;
}

static struct node *read_with_operands(struct body *body, CXCursor cursor, const GArray *operands)
{
    CXCursor first = CURSOR_AT(operands, 0);
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    bool starts_with_operand = clang_equalLocations(start, clang_getRangeStart(clang_getCursorExtent(first)));
    struct span after =
        starts_with_operand ? text_after_operand(body->reader, cursor, first) : (struct span){0};
    if (starts_with_operand && word_is(peek_word(after), "("))
        return read_failed_call(body, cursor, operands);
    if (operands->len == 1)
        return read_one_operand(body, cursor, first, after);
    struct node *node = operands->len == 2 ? read_failed_infix(body, cursor, operands, after) : NULL;
    if (node || starts_with_operand)
        return node ? node : read_whole_as_opaque(body, cursor);
    /* The arguments of a constructor. */
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (guint i = 0; i < operands->len; i++)
        g_ptr_array_add(parts, read_expression(body, CURSOR_AT(operands, i)));
    return failed_node(body, NODE_OTHER, cursor, (struct node **)parts->pdata, parts->len);
}

/* Where the overloads of a function agree on its result, a failed call of it has that type. */
static bool is_failed_call(struct reader *reader, CXCursor cursor, const GArray *children)
{
    CXCursor first = CURSOR_AT(children, 0);
    bool is_callee = names_function(first) || (first.kind == CXCursor_MemberRefExpr &&
                                               clang_getCursorType(first).kind == CXType_Unexposed);
    return is_callee &&
           (children->len > 1 || word_is(peek_word(text_after_operand(reader, cursor, first)), "("));
}

struct node *read_failed_expression(struct body *body, CXCursor cursor, const GArray *children)
{
    struct reader *reader = body->reader;
    if (!reader->recovery)
        return NULL;
    if (children->len == 0)
        return read_without_operands(body, cursor);
    for (guint i = 0; i < children->len; i++) {
        if (!clang_isExpression(CURSOR_AT(children, i).kind))
            return NULL;
    }
    struct node *node = NULL;
    if (is_failed_call(reader, cursor, children))
        node = read_failed_call(body, cursor, children);
    else if (clang_getCursorType(cursor).kind == CXType_Dependent)
        node = read_with_operands(body, cursor, children);
    if (node) {
        struct span span = cursor_span(reader, cursor);
        g_array_append_val(body->recovered, span);
    }
    return node;
}
