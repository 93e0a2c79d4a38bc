/* Blocks, declarations, labels and jumps. */
#include "front/clang/recovery.h"

#include "base/limits.h"
#include "lex/words.h"

struct label {
    CXSourceLocation location;
    const char *spelling;
    const char *name;
};

/* Block-local labels (__label__) share a spelling, so later ones get a suffix. */
static const char *label_name(struct body *body, CXCursor statement)
{
    struct label label = {clang_getCursorLocation(statement), NULL, NULL};
    label.spelling = label.name = keep_string(body->reader, clang_getCursorSpelling(statement));
    for (guint i = body->labels->len; i-- > 0;) {
        const struct label *known = &g_array_index(body->labels, struct label, i);
        if (known->spelling != label.spelling)
            continue;
        if (clang_equalLocations(known->location, label.location))
            return known->name;
        if (label.name == label.spelling)
            label.name = arena_printf(body->reader->arena, "%s#%u", label.spelling, body->labels->len);
    }
    g_array_append_val(body->labels, label);
    return label.name;
}

const char *read_label_use(struct body *body, CXCursor user)
{
    g_autoptr(GArray) children = child_cursors(user);
    return children->len > 0 ? label_name(body, clang_getCursorReferenced(CURSOR_AT(children, 0))) : NULL;
}

bool descend(struct body *body, CXCursor cursor)
{
    if (body->depth < LIMIT_NESTING) {
        body->depth++;
        return true;
    }
    struct function *function = body->function;
    if (!function->is_damaged) {
        struct problem *problem =
            unit_add_problem(body->reader->unit, cursor_span(body->reader, cursor),
                             text_shows_coroutine(body->reader, function->extent),
                             "the code is nested more than %d levels deep, which is the limit; split '%s'",
                             LIMIT_NESTING, function->title);
        problem->function = function;
    }
    function->is_damaged = true;
    return false;
}

/* Splits `const int *a[2] = ..., b` at the names, for the fixes that move a declaration. */
static void find_declarator(struct variable *variable, struct span statement)
{
    if (variable->from_macro || !span_contains(statement, variable->span))
        return;
    struct span rest = statement;
    struct span word;
    uint32_t begin = 0;
    int depth = 0;
    while (next_word(&rest, &word)) {
        bool opens_declarator = word_is(word, "*") || word_is(word, "&") ||
                                (word_is(word, "(") && word_is(peek_word(rest), "*")) ||
                                word.begin == variable->span.begin;
        if (depth == 0 && !begin && opens_declarator)
            begin = word.begin;
        bool ends = depth == 0 && (word_is(word, ",") || word_is(word, "=") || word_is(word, ";"));
        if (ends && word.begin > variable->span.begin)
            break;
        if (ends && word_is(word, ","))
            begin = peek_word(rest).begin;
        depth += word_is(word, "(") + word_is(word, "[") + word_is(word, "{");
        depth -= word_is(word, ")") + word_is(word, "]") + word_is(word, "}");
        variable->declarator = (struct span){statement.source, begin, word.end};
    }
    if (!begin)
        variable->declarator = (struct span){0};
}

static struct node *read_declaration(struct body *body, CXCursor cursor, CXCursor statement)
{
    struct reader *reader = body->reader;
    struct node *node = node_at(reader, NODE_DECLARE, statement);
    node->variable = read_variable(reader, cursor);
    node->variable->declaration = node;
    find_declarator(node->variable, node->span);
    g_ptr_array_add(body->locals, node->variable);

    CXCursor initialiser = clang_Cursor_getVarDeclInitializer(cursor);
    struct node *value = clang_Cursor_isNull(initialiser)
                             ? read_lost_initialiser(body, node->variable, node->span)
                             : read_expression(body, initialiser);
    if (value && is_reference(clang_getCursorType(cursor)))
        value = address_of(reader, value);
    node_set_children(reader->arena, node, &value, 1);
    return node;
}

/* An aggregate has no call of a constructor that could stand for its destructors. */
static void append_ending(struct body *body, const struct node *declaration, CXCursor cursor,
                          GPtrArray *statements)
{
    const struct node *value = strip_casts(node_child(declaration, 0));
    GPtrArray *destructors =
        declaration->variable->has_destructor && value && value->kind == NODE_LIST && !value->function
            ? read_destructors(body->reader, clang_getCursorType(cursor))
            : NULL;
    if (!destructors)
        return;
    struct node *call = node_at(body->reader, NODE_CALL, cursor);
    call->name =
        declaration->variable->type->name ? declaration->variable->type->name : declaration->variable->name;
    call->destructors = destructors;
    node_set_children(body->reader->arena, call, (struct node *[]){NULL}, 1);
    g_ptr_array_add(statements, call);
}

static void append_declarations(struct body *body, CXCursor statement, GPtrArray *statements)
{
    g_autoptr(GArray) declarations = child_cursors(statement);
    struct span specifiers = {0};
    for (guint i = 0; i < declarations->len; i++) {
        CXCursor cursor = CURSOR_AT(declarations, i);
        /* The length of an array, or what a structured binding takes apart. */
        CXCursor operand = last_expression_child(cursor);
        bool is_evaluated =
            cursor.kind == CXCursor_UnexposedDecl ||
            (cursor.kind == CXCursor_VarDecl && clang_getCursorType(cursor).kind == CXType_VariableArray);
        if (is_evaluated && !clang_Cursor_isNull(operand))
            g_ptr_array_add(statements, read_expression(body, operand));
        if (cursor.kind != CXCursor_VarDecl)
            continue;
        struct node *node = read_declaration(body, cursor, statement);
        if (!specifiers.source && node->variable->declarator.source)
            specifiers = (struct span){node->span.source, node->span.begin, node->variable->declarator.begin};
        node->variable->specifiers = specifiers;
        g_ptr_array_add(statements, node);
        append_ending(body, node, cursor, statements);
    }
}

static bool is_label(CXCursor cursor)
{
    return cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt ||
           cursor.kind == CXCursor_LabelStmt;
}

static struct node *read_label(struct body *body, CXCursor cursor, const GArray *children)
{
    struct node *node = node_at(body->reader, NODE_DEFAULT, cursor);
    node->span = word_span(body->reader, clang_getCursorLocation(cursor));
    if (cursor.kind == CXCursor_LabelStmt) {
        node->kind = NODE_LABEL;
        node->name = label_name(body, cursor);
    } else if (cursor.kind == CXCursor_CaseStmt) {
        node->kind = NODE_CASE;
        bool is_range = children->len > 2;
        if (!is_range && evaluate_integer(body->reader, CURSOR_AT(children, 0), &node->value))
            node->flags |= FLAG_CONSTANT;
    }
    return node;
}

/* In clang's tree a label owns the statement after it; in ours it is a leaf beside that statement. */
static void append_statement(struct body *body, CXCursor cursor, GPtrArray *statements)
{
    while (is_label(cursor)) {
        g_autoptr(GArray) children = child_cursors(cursor);
        if (children->len == 0)
            return;
        g_ptr_array_add(statements, read_label(body, cursor, children));
        cursor = CURSOR_AT(children, children->len - 1);
    }
    if (cursor.kind == CXCursor_DeclStmt)
        append_declarations(body, cursor, statements);
    else
        g_ptr_array_add(statements, read_statement(body, cursor));
}

static struct node *with_children(struct body *body, struct node *node, const GPtrArray *children)
{
    node_set_children(body->reader->arena, node, (struct node **)children->pdata, children->len);
    return node;
}

static struct node *read_sequence(struct body *body, enum node_kind kind, CXCursor cursor)
{
    struct node *node = node_at(body->reader, kind, cursor);
    g_autoptr(GArray) children = child_cursors(cursor);
    g_autoptr(GPtrArray) statements = g_ptr_array_sized_new(children->len);
    CXCursor previous = clang_getNullCursor();
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        append_lost_code(body, cursor, previous, child, statements);
        if (clang_isStatement(child.kind) || clang_isExpression(child.kind))
            append_statement(body, child, statements);
        previous = child;
    }
    append_lost_code(body, cursor, previous, clang_getNullCursor(), statements);
    return with_children(body, node, statements);
}

static struct node *read_implicit_block(struct body *body, CXCursor cursor)
{
    struct node *node = node_at(body->reader, NODE_BLOCK, cursor);
    node->flags |= FLAG_IMPLICIT;
    g_autoptr(GPtrArray) statements = g_ptr_array_new();
    append_statement(body, cursor, statements);
    return with_children(body, node, statements);
}

static struct node *read_handler(struct body *body, CXCursor cursor)
{
    struct node *node = read_sequence(body, NODE_BLOCK, cursor);
    g_autoptr(GArray) children = child_cursors(cursor);
    if (children->len > 1)
        node->name = exception_names(body->reader, clang_getCursorType(CURSOR_AT(children, 0)), false);
    return node;
}

static struct node *read_return(struct body *body, CXCursor cursor)
{
    CXCursor operand = last_expression_child(cursor);
    struct node *value = clang_Cursor_isNull(operand) ? NULL : read_expression(body, operand);
    if (value && (value->kind == NODE_ASYNC_RETURN || value->kind == NODE_ASYNC_END))
        return value;
    struct node *node = node_at(body->reader, NODE_RETURN, cursor);
    node_set_children(body->reader->arena, node, &value, 1);
    return node;
}

/* Inline assembly may read or write any variable that it names. */
static struct node *read_assembly(struct body *body, CXCursor cursor)
{
    struct node *node = read_sequence(body, NODE_OTHER, cursor);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_ptr_array_add(operands, NULL);
    for (uint32_t i = 0; i < node->count; i++) {
        struct node *operand = node->children[i];
        g_ptr_array_add(operands,
                        operand->kind == NODE_VARIABLE ? address_of(body->reader, operand) : operand);
    }
    node->kind = NODE_CALL;
    node->name = "asm";
    return with_children(body, node, operands);
}

static struct node *read_other_statement(struct body *body, CXCursor cursor)
{
    CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(cursor));
    if (word_is(peek_word(spelled_text(body->reader, start)), "_Defer"))
        return read_sequence(body, NODE_DEFER, cursor);
    struct node *node = read_sequence(body, NODE_BLOCK, cursor);
    node->flags |= FLAG_IMPLICIT;
    return node;
}

static struct node *read_by_kind(struct body *body, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        return read_sequence(body, NODE_BLOCK, cursor);
    case CXCursor_CXXCatchStmt:
        return read_handler(body, cursor);
    case CXCursor_CXXTryStmt:
        return read_sequence(body, NODE_TRY_BLOCK, cursor);
    case CXCursor_IndirectGotoStmt:
        return read_sequence(body, NODE_GOTO_INDIRECT, cursor);
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
    case CXCursor_DeclStmt:
        return read_implicit_block(body, cursor);
    case CXCursor_VarDecl:
        return read_declaration(body, cursor, cursor);
    case CXCursor_IfStmt:
    case CXCursor_SwitchStmt:
    case CXCursor_WhileStmt:
    case CXCursor_DoStmt:
    case CXCursor_ForStmt:
    case CXCursor_CXXForRangeStmt:
        return read_control(body, cursor);
    case CXCursor_GotoStmt: {
        struct node *node = node_at(body->reader, NODE_GOTO, cursor);
        node->name = read_label_use(body, cursor);
        return node;
    }
    case CXCursor_BreakStmt:
        return node_at(body->reader, NODE_BREAK, cursor);
    case CXCursor_ContinueStmt:
        return node_at(body->reader, NODE_CONTINUE, cursor);
    case CXCursor_NullStmt: {
        struct node *lost = read_lost_branch(body, cursor);
        return lost ? lost : node_at(body->reader, NODE_EMPTY, cursor);
    }
    case CXCursor_ReturnStmt:
        return read_return(body, cursor);
    case CXCursor_GCCAsmStmt:
        return read_assembly(body, cursor);
    default:
        return read_other_statement(body, cursor);
    }
}

struct node *read_statement(struct body *body, CXCursor cursor)
{
    if (clang_isExpression(cursor.kind))
        return read_expression(body, cursor);
    if (!descend(body, cursor))
        return node_at(body->reader, NODE_EMPTY, cursor);
    struct node *node = read_by_kind(body, cursor);
    body->depth--;
    return node;
}

void read_body(struct function *function)
{
    const struct definition *definition = function->origin;
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(struct label));
    g_autoptr(GArray) children = child_cursors(definition->cursor);
    g_autoptr(GPtrArray) open_arguments = g_ptr_array_new();
    g_autoptr(GPtrArray) locals = g_ptr_array_new();
    g_autoptr(GArray) recovered = g_array_new(FALSE, FALSE, sizeof(struct span));
    struct body body = {.reader = definition->reader,
                        .function = function,
                        .labels = labels,
                        .was_damaged = function->is_damaged,
                        .locals = locals,
                        .recovered = recovered,
                        .open_arguments = open_arguments};
    if (children->len > 0 && clang_isStatement(CURSOR_AT(children, children->len - 1).kind))
        function->body = read_statement(&body, CURSOR_AT(children, children->len - 1));
    if (definition->cursor.kind == CXCursor_Constructor && function->body &&
        function->body->kind == NODE_BLOCK)
        add_construction(&body, definition->cursor, function->body);
    if (body.reader->recovery && function->body) {
        account_for_errors(&body);
        settle_absent_names(&body);
    }
    settle_open_arguments(&body);
    if (body.reader->recovery)
        doubt_absent_callees(&body);
}
