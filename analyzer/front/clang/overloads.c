/* The functions that a call in a template may turn out to name, and how they take their arguments. */
#include "front/clang/reader.h"

#include <string.h>

CXCursor overload_set(CXCursor name)
{
    CXCursor set = clang_getCursorReferenced(name);
    bool is_name = name.kind == CXCursor_DeclRefExpr || name.kind == CXCursor_MemberRefExpr;
    return is_name && set.kind == CXCursor_OverloadedDeclRef ? set : clang_getNullCursor();
}

const char *open_operator(struct reader *reader, CXCursor call)
{
    if (call.kind != CXCursor_CallExpr || clang_getCursorType(call).kind != CXType_Dependent)
        return NULL;
    g_autoptr(GArray) children = child_cursors(call);
    CXCursor set = children->len > 1 ? overload_set(CURSOR_AT(children, 1)) : clang_getNullCursor();
    if (clang_Cursor_isNull(set) ||
        !same_expression_cursor(CURSOR_AT(children, 0), clang_Cursor_getArgument(call, 0)))
        return NULL;
    const char *name = keep_string(reader, clang_getCursorSpelling(set));
    return g_str_has_prefix(name, "operator") ? name + strlen("operator") : NULL;
}

static bool is_pack(CXType parameter)
{
    CXString spelling = clang_getTypeSpelling(parameter);
    bool has_ellipsis = g_str_has_suffix(clang_getCString(spelling), "...");
    clang_disposeString(spelling);
    return has_ellipsis;
}

static CXType last_parameter(CXType function)
{
    return clang_getArgType(function, (unsigned)MAX(clang_getNumArgTypes(function), 1) - 1);
}

bool ends_in_pack(CXType function)
{
    CXType last = last_parameter(function);
    return last.kind == CXType_Unexposed && is_pack(last);
}

/* libclang does not show the type that a pack repeats. */
static enum passing passing_of_pack(CXType pack)
{
    CXString spelling = clang_getTypeSpelling(pack);
    const char *text = clang_getCString(spelling);
    bool may_write = strchr(text, '&') && !g_str_has_prefix(text, "const ");
    clang_disposeString(spelling);
    return may_write ? PASSING_OPEN : PASSING_VALUE;
}

enum passing passing_of(CXType function, unsigned index)
{
    if ((int)index >= clang_getNumArgTypes(function) - 1 && ends_in_pack(function))
        return passing_of_pack(last_parameter(function));
    CXType parameter = clang_getCanonicalType(clang_getArgType(function, index));
    if (parameter.kind == CXType_Pointer && clang_isConstQualifiedType(clang_getPointeeType(parameter)))
        return PASSING_CONST_POINTER;
    if (!is_reference(parameter))
        return PASSING_VALUE;
    if (clang_isConstQualifiedType(clang_getPointeeType(parameter)))
        return PASSING_CONST_REFERENCE;
    return parameter.kind == CXType_LValueReference ? PASSING_REFERENCE : PASSING_OPEN;
}

static bool only_reads(enum passing passing)
{
    return passing != PASSING_REFERENCE && passing != PASSING_OPEN;
}

enum passing common_passing(const GArray *functions, unsigned index)
{
    enum passing common = PASSING_OPEN;
    for (guint i = 0; i < functions->len; i++) {
        enum passing passing = passing_of(clang_getCursorType(CURSOR_AT(functions, i)), index);
        if (i == 0 || passing == common)
            common = passing;
        else if (only_reads(passing) && only_reads(common))
            common = PASSING_VALUE;
        else
            return PASSING_OPEN;
    }
    return common;
}

static void add_if_viable(GArray *functions, CXCursor function, int argument_count)
{
    CXType type = clang_getCursorType(function);
    if (is_function_kind(function.kind) &&
        (argument_count <= clang_getNumArgTypes(type) || clang_isFunctionTypeVariadic(type) ||
         is_pack(last_parameter(type))))
        g_array_append_val(functions, function);
}

GArray *viable_overloads(CXCursor set, int argument_count)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    for (unsigned i = 0; i < clang_getNumOverloadedDecls(set); i++)
        add_if_viable(functions, clang_getOverloadedDecl(set, i), argument_count);
    return functions;
}

static enum CXChildVisitResult list_method(CXCursor cursor, CXCursor parent, CXClientData data)
{
    struct reader *reader = data;
    bool is_scope = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                    is_record_kind(cursor.kind);
    if (is_scope)
        return is_foreign(reader, clang_getCursorLocation(cursor)) ? CXChildVisit_Continue
                                                                   : CXChildVisit_Recurse;
    if (!is_function_kind(cursor.kind) || !is_record_kind(parent.kind))
        return CXChildVisit_Continue;
    const char *name = keep_string(reader, clang_getCursorSpelling(cursor));
    GPtrArray *methods = g_hash_table_lookup(reader->methods, name);
    if (!methods) {
        methods = arena_list(reader->arena);
        g_hash_table_insert(reader->methods, (void *)name, methods);
    }
    g_ptr_array_add(methods, keep_cursor(reader, cursor));
    return CXChildVisit_Continue;
}

static const GPtrArray *methods_named(struct reader *reader, const char *name)
{
    if (!reader->methods) {
        reader->methods = arena_table(reader->arena, g_str_hash, g_str_equal);
        clang_visitChildren(clang_getTranslationUnitCursor(reader->parsed), list_method, reader);
    }
    return g_hash_table_lookup(reader->methods, name);
}

GArray *viable_methods(struct body *body, const char *name, int argument_count)
{
    GArray *functions = g_array_new(FALSE, FALSE, sizeof(CXCursor));
    const GPtrArray *methods = methods_named(body->reader, name);
    CXCursor own_class =
        clang_getCursorSemanticParent(((const struct definition *)body->function->origin)->cursor);
    for (guint i = 0; methods && i < methods->len; i++) {
        CXCursor method = *(const CXCursor *)methods->pdata[i];
        /* A wrapper often bears the name of what it wraps, and says nothing of how that takes its arguments.
         */
        if (!clang_equalCursors(clang_getCursorSemanticParent(method), own_class))
            add_if_viable(functions, method, argument_count);
    }
    return functions;
}

static bool overrides(CXCursor method, CXCursor base)
{
    CXCursor *overridden = NULL;
    unsigned count = 0;
    clang_getOverriddenCursors(method, &overridden, &count);
    bool is_found = false;
    for (unsigned i = 0; !is_found && i < count; i++)
        is_found = clang_equalCursors(clang_getCanonicalCursor(overridden[i]), base) ||
                   overrides(overridden[i], base);
    clang_disposeOverriddenCursors(overridden);
    return is_found;
}

void note_overriders(struct body *body, struct node *call, CXCursor method)
{
    struct reader *reader = body->reader;
    struct function *function = call->function;
    call->flags |= FLAG_VIRTUAL;
    if (function->overriders)
        return;
    function->overriders = arena_list(reader->arena);
    if (!clang_CXXMethod_isPureVirtual(method))
        g_ptr_array_add(function->overriders, function);
    const GPtrArray *methods = methods_named(reader, function->name);
    for (guint i = 0; methods && i < methods->len; i++) {
        CXCursor other = *(const CXCursor *)methods->pdata[i];
        if (!clang_CXXMethod_isPureVirtual(other) && overrides(other, clang_getCanonicalCursor(method)))
            g_ptr_array_add(function->overriders, read_function(reader, other));
    }
}
