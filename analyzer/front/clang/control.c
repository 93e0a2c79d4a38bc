/* if, switch and the loops. libclang lists only the parts that are present, so each must be told from the
 * rest. */
#include "front/clang/reader.h"

#include "lex/words.h"

enum { PART_INITIALISER, PART_CONDITION, PART_STEP, PART_COUNT };

struct control {
    struct body *body;
    CXCursor cursor;
    GArray *children;
    guint next;
    GPtrArray *preamble; /* what runs once, ahead of the statement and in its scope */
};

static guint remaining(const struct control *control)
{
    return control->children->len - control->next;
}

static CXCursor upcoming(const struct control *control, guint ahead)
{
    return ahead < remaining(control) ? CURSOR_AT(control->children, control->next + ahead)
                                      : clang_getNullCursor();
}

static struct node *take(struct control *control)
{
    if (remaining(control) == 0)
        return node_at(control->body->reader, NODE_EMPTY, control->cursor);
    return read_statement(control->body, CURSOR_AT(control->children, control->next++));
}

static void take_preamble(struct control *control)
{
    struct node *node = take(control);
    if (node->kind == NODE_BLOCK && (node->flags & FLAG_IMPLICIT)) {
        for (uint32_t i = 0; i < node->count; i++)
            g_ptr_array_add(control->preamble, node->children[i]);
    } else {
        g_ptr_array_add(control->preamble, node);
    }
}

static void take_declarations(struct control *control)
{
    while (upcoming(control, 0).kind == CXCursor_VarDecl || upcoming(control, 0).kind == CXCursor_DeclStmt)
        take_preamble(control);
}

static struct node *finish(struct control *control, enum node_kind kind, struct node *const *children,
                           uint32_t count)
{
    struct reader *reader = control->body->reader;
    struct node *node = node_at(reader, kind, control->cursor);
    node_set_children(reader->arena, node, children, count);
    if (control->preamble->len == 0)
        return node;
    struct node *scope = node_at(reader, NODE_BLOCK, control->cursor);
    scope->flags |= FLAG_IMPLICIT;
    g_ptr_array_add(control->preamble, node);
    node_set_children(reader->arena, scope, (struct node **)control->preamble->pdata, control->preamble->len);
    return scope;
}

/* Which parts of `keyword (a; b; c)` hold any text, read where the keyword is spelled. Returns the semicolons
 * seen. */
static unsigned scan_header(const struct control *control, bool present[PART_COUNT])
{
    struct span rest = spelled_text(control->body->reader, clang_getCursorLocation(control->cursor));
    unsigned part = 0;
    int depth = 0;
    for (struct span word; part < PART_COUNT && next_word(&rest, &word);) {
        bool closes = word_is(word, ")") || word_is(word, "}");
        if (closes && --depth <= 0)
            break;
        if (depth == 1 && word_is(word, ";"))
            part++;
        else if (depth > 0)
            present[part] = true;
        depth += word_is(word, "(") || word_is(word, "{");
    }
    return part;
}

static bool has_side_effect(CXCursor cursor)
{
    enum CXUnaryOperatorKind unary = clang_getCursorUnaryOperatorKind(cursor);
    return cursor.kind == CXCursor_CompoundAssignOperator ||
           clang_getCursorBinaryOperatorKind(cursor) >= CXBinaryOperator_Assign ||
           (unary >= CXUnaryOperator_PostInc && unary <= CXUnaryOperator_PreDec);
}

/* For a header whose parts are macros that may be empty. */
static void guess_parts(const struct control *control, guint count, bool present[PART_COUNT])
{
    CXCursor first = upcoming(control, 0);
    present[PART_INITIALISER] = first.kind == CXCursor_DeclStmt ||
                                (present[PART_INITIALISER] && first.kind == CXCursor_BinaryOperator &&
                                 clang_getCursorBinaryOperatorKind(first) >= CXBinaryOperator_Assign);
    guint others = count - present[PART_INITIALISER];
    present[PART_STEP] = others == 2 || (others == 1 && has_side_effect(upcoming(control, count - 1)));
    present[PART_CONDITION] = others - present[PART_STEP] > 0;
}

static struct node *read_for(struct control *control)
{
    guint count = 0;
    for (guint i = 0; i + 1 < remaining(control); i++)
        count += upcoming(control, i).kind != CXCursor_VarDecl;
    bool present[PART_COUNT] = {count == PART_COUNT, count == PART_COUNT, count == PART_COUNT};
    if (count > 0 && count < PART_COUNT) {
        scan_header(control, present);
        if ((guint)(present[PART_INITIALISER] + present[PART_CONDITION] + present[PART_STEP]) != count)
            guess_parts(control, count, present);
    }
    if (present[PART_INITIALISER])
        take_preamble(control);
    if (upcoming(control, 0).kind == CXCursor_VarDecl)
        take_preamble(control);
    struct node *condition = present[PART_CONDITION] ? take(control) : NULL;
    struct node *step = present[PART_STEP] ? take(control) : NULL;
    return finish(control, NODE_FOR, (struct node *[]){condition, take(control), step}, 3);
}

/* The variable stands for the hidden iterator too, so the step to the next lap reads it. */
static struct node *read_range_for(struct control *control)
{
    struct reader *reader = control->body->reader;
    struct node *lap[2] = {take(control), NULL};
    struct node *range = wrap_node(reader, NODE_OTHER, take(control), &unknown_type);
    struct node *element = node_at(reader, NODE_OTHER, control->cursor);
    node_set_children(reader->arena, lap[0], &element, 1);
    lap[1] = take(control);
    struct node *block = node_at(reader, NODE_BLOCK, control->cursor);
    node_set_children(reader->arena, block, lap, 2);
    struct node *step = lap[0]->variable ? node_at(reader, NODE_VARIABLE, control->cursor) : NULL;
    if (step) {
        step->variable = lap[0]->variable;
        step->span = step->variable->span;
    }
    return finish(control, NODE_FOR, (struct node *[]){range, block, step}, 3);
}

static bool is_in_one_macro(const struct control *control, CXCursor body)
{
    struct reader *reader = control->body->reader;
    CXSourceLocation keyword = clang_getCursorLocation(control->cursor);
    if (clang_Cursor_isNull(body) || body.kind == CXCursor_CompoundStmt || !is_from_macro(keyword))
        return false;
    struct span start = spelled_text(reader, keyword);
    struct span end = spelled_text(reader, clang_getRangeStart(clang_getCursorExtent(body)));
    if (!start.source || start.source != end.source || end.begin < start.begin)
        return false;
    for (const char *at = start.source->text + start.begin; at < end.source->text + end.begin; at++) {
        if (*at == '\n' && at[at[-1] == '\r' ? -2 : -1] != '\\')
            return false;
    }
    return true;
}

static struct node *read_if(struct control *control)
{
    bool starts_with_initialiser = upcoming(control, 0).kind == CXCursor_DeclStmt;
    take_declarations(control);
    bool present[PART_COUNT] = {0};
    if (!starts_with_initialiser && control->body->reader->unit->language == LANGUAGE_CXX &&
        remaining(control) >= 3 && scan_header(control, present) == 1 && control->preamble->len == 0)
        take_preamble(control);
    struct node *parts[3] = {take(control), NULL, NULL};
    bool is_whole = is_in_one_macro(control, upcoming(control, 0));
    parts[1] = take(control);
    parts[2] = remaining(control) > 0 ? take(control) : NULL;
    struct node *node = finish(control, NODE_IF, parts, 3);
    parts[1]->parent->flags |= is_whole ? FLAG_IN_ONE_MACRO : 0;
    return node;
}

static guint count_enumerators(CXCursor operand)
{
    while (operand.kind == CXCursor_UnexposedExpr || operand.kind == CXCursor_ParenExpr)
        operand = last_expression_child(operand);
    return count_values(clang_getCanonicalType(clang_getCursorType(operand)));
}

static bool names_every_enumerator(CXCursor operand, const struct node *body)
{
    guint cases = 0;
    for (uint32_t i = 0; i < body->count; i++)
        cases += body->children[i] && body->children[i]->kind == NODE_CASE;
    return cases > 0 && cases == count_enumerators(operand);
}

static struct node *read_test_and_body(struct control *control, enum node_kind kind)
{
    while (remaining(control) > 2)
        take_preamble(control);
    CXCursor operand = upcoming(control, 0);
    struct node *parts[2] = {take(control), NULL};
    parts[1] = take(control);
    struct node *node = finish(control, kind, parts, 2);
    if (kind == NODE_SWITCH && names_every_enumerator(operand, parts[1]))
        parts[1]->parent->flags |= FLAG_EXHAUSTIVE;
    return node;
}

struct node *read_control(struct body *body, CXCursor cursor)
{
    g_autoptr(GArray) children = child_cursors(cursor);
    g_autoptr(GPtrArray) preamble = g_ptr_array_new();
    struct control control = {body, cursor, children, 0, preamble};
    switch (cursor.kind) {
    case CXCursor_IfStmt:
        return read_if(&control);
    case CXCursor_ForStmt:
        return read_for(&control);
    case CXCursor_CXXForRangeStmt:
        return read_range_for(&control);
    case CXCursor_SwitchStmt:
        return read_test_and_body(&control, NODE_SWITCH);
    case CXCursor_WhileStmt:
        return read_test_and_body(&control, NODE_WHILE);
    default: {
        struct node *loop_body = take(&control);
        return finish(&control, NODE_DO, (struct node *[]){take(&control), loop_body}, 2);
    }
    }
}
