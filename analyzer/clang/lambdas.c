/* A lambda's body is a function of its own. Where the lambda is made, it only copies what it captures by
 * value. */
#include "clang/reader.h"

#include "lex/words.h"

struct captures {
    struct body *body;
    struct span lambda;
    GPtrArray *values;
    GHashTable *listed; /* the variables that the brackets name, or that are among the values */
};

static bool is_outer_local(const struct captures *captures, const struct variable *variable)
{
    return (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_PARAMETER) &&
           variable->span.source && !span_contains(captures->lambda, variable->span);
}

static struct variable *variable_named(const struct captures *captures, CXCursor name)
{
    CXCursor declaration = clang_getCursorReferenced(name);
    bool is_variable = declaration.kind == CXCursor_VarDecl || declaration.kind == CXCursor_ParmDecl;
    return is_variable ? read_variable(captures->body->reader, declaration) : NULL;
}

static void copy_variable(struct captures *captures, CXCursor name)
{
    struct variable *variable = variable_named(captures, name);
    if (!variable || !is_outer_local(captures, variable) || !g_hash_table_add(captures->listed, variable))
        return;
    struct node *node = node_at(captures->body->reader, NODE_VARIABLE, name);
    node->variable = variable;
    node->type = variable->type;
    g_ptr_array_add(captures->values, node);
}

static enum CXChildVisitResult copy_each_variable(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                                  CXClientData captures)
{
    if (cursor.kind == CXCursor_DeclRefExpr)
        copy_variable(captures, cursor);
    return cursor.kind == CXCursor_UnaryExpr ? CXChildVisit_Continue : CXChildVisit_Recurse;
}

static bool is_by_reference(struct reader *reader, CXCursor capture)
{
    struct span name = spelled_text(reader, clang_getCursorLocation(capture));
    while (name.source && name.begin > 0 && g_ascii_isspace(name.source->text[name.begin - 1]))
        name.begin--;
    return !name.source || (name.begin > 0 && name.source->text[name.begin - 1] == '&');
}

static bool copies_by_default(struct reader *reader, CXCursor lambda)
{
    struct span rest = spelled_text(reader, clang_getRangeStart(clang_getCursorExtent(lambda)));
    struct span bracket;
    return rest.source && next_word(&rest, &bracket) && word_is(peek_word(rest), "=");
}

/* In a template, libclang lists no expression for a capture. */
struct node *read_lambda(struct body *body, CXCursor cursor)
{
    struct reader *reader = body->reader;
    struct node *node = node_at(reader, NODE_CALL, cursor);
    node->type = read_type(reader, clang_getCursorType(cursor));
    node->name = "lambda";
    g_autoptr(GArray) children = child_cursors(cursor);
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    struct captures captures = {body, node->span, values, listed};
    g_ptr_array_add(values, NULL);
    for (guint i = 0; i < children->len; i++) {
        CXCursor child = CURSOR_AT(children, i);
        if (clang_isExpression(child.kind))
            g_ptr_array_add(values, read_expression(body, child));
        else if (child.kind == CXCursor_VariableRef && is_by_reference(reader, child))
            g_hash_table_add(listed, variable_named(&captures, child));
        else if (child.kind == CXCursor_VariableRef)
            copy_variable(&captures, child);
        else if (child.kind == CXCursor_CompoundStmt && copies_by_default(reader, cursor))
            clang_visitChildren(child, copy_each_variable, &captures);
    }
    node_set_children(reader->arena, node, (struct node **)values->pdata, values->len);
    return node;
}
