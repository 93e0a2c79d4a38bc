/*
 * A lambda's body is a function of its own. Where the lambda is made, it copies what it captures by value,
 * and holds the addresses of the variables that it captures by reference.
 */
#include "front/clang/reader.h"

#include "lex/words.h"

struct captures {
    struct body *body;
    struct span lambda;
    GPtrArray *values;
    GHashTable *listed;    /* the variables that the brackets name, or that are among the values */
    GHashTable *mentioned; /* those that are copied, or that the body has named so far */
    GPtrArray *addresses;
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

static struct node *variable_node(const struct captures *captures, struct variable *variable, CXCursor name)
{
    struct node *node = node_at(captures->body->reader, NODE_VARIABLE, name);
    node->variable = variable;
    node->type = variable->type;
    return node;
}

static void copy_variable(struct captures *captures, CXCursor name)
{
    struct variable *variable = variable_named(captures, name);
    if (!variable || !is_outer_local(captures, variable) || !g_hash_table_add(captures->listed, variable))
        return;
    g_hash_table_add(captures->mentioned, variable);
    g_ptr_array_add(captures->values, variable_node(captures, variable, name));
}

static enum CXChildVisitResult note_each_reference(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                                   CXClientData data)
{
    struct captures *captures = data;
    struct variable *variable = cursor.kind == CXCursor_DeclRefExpr ? variable_named(captures, cursor) : NULL;
    if (variable && is_outer_local(captures, variable) && g_hash_table_add(captures->mentioned, variable))
        g_ptr_array_add(captures->addresses, node_wrap(captures->body->reader->arena, NODE_ADDRESS,
                                                       variable_node(captures, variable, cursor)));
    return CXChildVisit_Recurse;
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
    g_autoptr(GHashTable) mentioned = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) addresses = g_ptr_array_new();
    struct captures captures = {body, node->span, values, listed, mentioned, addresses};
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
        if (child.kind == CXCursor_CompoundStmt)
            clang_visitChildren(child, note_each_reference, &captures);
    }
    node_set_children(reader->arena, node, (struct node **)values->pdata, values->len);
    struct node *closure = node_at(reader, NODE_LIST, cursor);
    closure->type = node->type;
    closure->function = read_function(reader, cursor);
    g_ptr_array_add(addresses, node);
    node_set_children(reader->arena, closure, (struct node **)addresses->pdata, addresses->len);
    return closure;
}
