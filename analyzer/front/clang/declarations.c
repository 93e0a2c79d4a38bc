/* Variables and functions: one object for each declaration, made when it is first mentioned. */
#include "front/clang/recovery.h"

#include "lex/words.h"

#include <string.h>

/* libclang names few attributes, but prints them all. */
static const char *printed_attributes(struct reader *reader, CXCursor declaration)
{
    if (!clang_Cursor_hasAttrs(declaration))
        return "";
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(declaration);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, 1);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
    const char *text = keep_string(reader, clang_getCursorPrettyPrinted(declaration, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

static enum storage storage_of(CXCursor declaration)
{
    if (declaration.kind == CXCursor_ParmDecl)
        return STORAGE_PARAMETER;
    if (declaration.kind != CXCursor_VarDecl)
        return STORAGE_GLOBAL;
    if (clang_Cursor_hasVarDeclGlobalStorage(declaration) != 1)
        return STORAGE_LOCAL;
    return clang_getCursorLinkage(declaration) == CXLinkage_NoLinkage ? STORAGE_STATIC_LOCAL : STORAGE_GLOBAL;
}

struct variable *read_variable(struct reader *reader, CXCursor declaration)
{
    CXCursor canonical = clang_getCanonicalCursor(declaration);
    struct variable *variable = g_hash_table_lookup(reader->variables, &canonical);
    if (variable)
        return variable;
    variable = ARENA_NEW(reader->arena, struct variable);
    g_hash_table_insert(reader->variables, keep_cursor(reader, canonical), variable);
    variable->name = keep_string(reader, clang_getCursorSpelling(declaration));
    variable->storage = storage_of(declaration);
    variable->type = read_type(reader, clang_getCursorType(declaration));
    /* clang takes a type that it does not know for int. */
    variable->is_invalid = clang_isInvalidDeclaration(declaration);
    if (variable->is_invalid && variable->type->kind == TYPE_SCALAR)
        variable->type = &absent_type;
    if (clang_getCursorLinkage(declaration) == CXLinkage_Internal)
        variable->file = reader->unit->path;
    /* Each function's is its own, whatever its name. */
    if (variable->storage == STORAGE_STATIC_LOCAL)
        variable->file = arena_printf(reader->arena, "%s %s", reader->unit->path,
                                      keep_string(reader, clang_getCursorUSR(declaration)));
    if (variable->storage == STORAGE_PARAMETER && variable->type->kind == TYPE_ARRAY)
        variable->type = pointer_to(reader, variable->type->target);

    /* Asking for a position copies the file's text, which system headers are not worth. */
    CXSourceLocation location = clang_getCursorLocation(declaration);
    if (variable->storage != STORAGE_GLOBAL && !is_foreign(reader, location)) {
        variable->span = word_span(reader, location);
        variable->from_macro = is_from_macro(location);
    }
    if (variable->storage >= STORAGE_STATIC_LOCAL) {
        struct definition *origin = ARENA_NEW(reader->arena, struct definition);
        *origin = (struct definition){reader, declaration};
        variable->origin = origin;
        variable->add_initial_functions = add_initial_functions;
    }
    if (variable->storage == STORAGE_LOCAL) {
        variable->has_cleanup = strstr(printed_attributes(reader, declaration), "cleanup(") != NULL;
        variable->has_destructor = has_destructor(clang_getCursorType(declaration));
    }
    return variable;
}

bool is_function_kind(enum CXCursorKind kind)
{
    return kind == CXCursor_FunctionDecl || kind == CXCursor_CXXMethod || kind == CXCursor_FunctionTemplate ||
           kind == CXCursor_Constructor || kind == CXCursor_Destructor || kind == CXCursor_ConversionFunction;
}

static bool never_returns(struct reader *reader, CXCursor declaration)
{
    const char *type = keep_string(reader, clang_getTypeSpelling(clang_getCursorType(declaration)));
    const char *attributes = printed_attributes(reader, clang_getCanonicalCursor(declaration));
    return g_str_has_suffix(type, "((noreturn))") || strstr(type, "((noreturn)) noexcept") ||
           strstr(type, "((noreturn)) throw") || strstr(attributes, "_Noreturn") ||
           strstr(attributes, "[[noreturn]]");
}

static const char *owner_of(struct reader *reader, CXCursor declaration)
{
    CXCursor parent = clang_getCursorSemanticParent(declaration);
    bool is_record = parent.kind == CXCursor_StructDecl || parent.kind == CXCursor_ClassDecl ||
                     parent.kind == CXCursor_UnionDecl || parent.kind == CXCursor_ClassTemplate ||
                     parent.kind == CXCursor_ClassTemplatePartialSpecialization;
    if (!is_record)
        return NULL;
    const char *name = keep_string(reader, clang_getCursorSpelling(parent));
    g_hash_table_insert(reader->record_cursors, (void *)name, keep_cursor(reader, parent));
    return name;
}

static struct variable *make_this(struct reader *reader, const struct function *function, CXCursor method)
{
    struct type *record = ARENA_NEW(reader->arena, struct type);
    *record = (struct type){.kind = TYPE_RECORD, .name = function->owner, .is_class = true};
    record->is_const = clang_CXXMethod_isConst(method);
    struct variable *variable = ARENA_NEW(reader->arena, struct variable);
    *variable = (struct variable){.name = "this", .storage = STORAGE_PARAMETER, .span = function->span};
    variable->type = pointer_to(reader, record);
    return variable;
}

static void read_parameters(struct reader *reader, struct function *function, CXCursor cursor)
{
    GPtrArray *parameters = arena_list(reader->arena);
    if (function->is_method)
        g_ptr_array_add(parameters, make_this(reader, function, cursor));
    int count = cursor.kind == CXCursor_LambdaExpr ? -1 : clang_Cursor_getNumArguments(cursor);
    for (int i = 0; i < count; i++)
        g_ptr_array_add(parameters, read_variable(reader, clang_Cursor_getArgument(cursor, (unsigned)i)));
    if (count < 0) {
        /* Templates and lambdas list their parameters only as children. */
        g_autoptr(GArray) children = child_cursors(cursor);
        for (guint i = 0; i < children->len; i++) {
            if (CURSOR_AT(children, i).kind == CXCursor_ParmDecl)
                g_ptr_array_add(parameters, read_variable(reader, CURSOR_AT(children, i)));
        }
    }
    function->parameters = (struct variable **)parameters->pdata;
    function->parameter_count = parameters->len;
}

/* A macro that pastes the name together, as in PROCESS_THREAD(blink, ...), makes the user's word the title.
 */
static const char *title_of(struct reader *reader, const struct function *function, bool from_macro)
{
    const char *plain = function->owner
                            ? arena_printf(reader->arena, "%s::%s", function->owner, function->name)
                            : function->name;
    struct span rest = function->span;
    struct span word;
    if (!from_macro || !next_word(&rest, &word))
        return plain;
    while (next_word(&rest, &word)) {
        g_autofree char *text = span_text(word);
        if (word_is_name(word) && strstr(plain, text))
            return arena_string(reader->arena, text);
    }
    return plain;
}

struct function *read_function(struct reader *reader, CXCursor declaration)
{
    bool is_lambda = declaration.kind == CXCursor_LambdaExpr;
    CXCursor cursor = is_lambda ? declaration : clang_getCursorDefinition(declaration);
    bool is_defined = !clang_Cursor_isNull(cursor);
    if (!is_defined)
        cursor = declaration;
    struct function *function = g_hash_table_lookup(reader->functions, &cursor);
    if (function)
        return function;

    function = ARENA_NEW(reader->arena, struct function);
    g_hash_table_insert(reader->functions, keep_cursor(reader, cursor), function);
    function->name = is_lambda ? "lambda" : keep_string(reader, clang_getCursorSpelling(cursor));
    function->owner = is_lambda ? NULL : owner_of(reader, cursor);
    function->title = function->name;
    function->is_method = function->owner && !clang_CXXMethod_isStatic(cursor);
    function->is_call_operator = g_str_equal(function->name, "operator()");
    function->result = read_type(reader, clang_getCursorResultType(cursor));
    function->is_variadic = clang_Cursor_isVariadic(cursor);
    function->has_pack = ends_in_pack(clang_getCursorType(cursor));
    function->is_static = is_lambda || clang_getCursorLinkage(cursor) != CXLinkage_External;
    function->never_returns = !is_lambda && never_returns(reader, cursor);
    if (is_defined) {
        CXSourceLocation location = clang_getCursorLocation(cursor);
        struct definition *definition = ARENA_NEW(reader->arena, struct definition);
        *definition = (struct definition){reader, cursor};
        function->origin = definition;
        function->read_body = read_body;
        function->is_library = is_foreign(reader, location);
        function->span = word_span(reader, location);
        function->extent = cursor_span(reader, cursor);
        function->title = title_of(reader, function, is_from_macro(location));
    }
    read_parameters(reader, function, cursor);
    CXCursor pattern =
        cursor.kind == CXCursor_FunctionTemplate ? cursor : clang_getSpecializedCursorTemplate(cursor);
    function->is_library |=
        is_function_kind(pattern.kind) && !is_defined && is_foreign(reader, clang_getCursorLocation(pattern));
    if (is_function_kind(pattern.kind) && !is_foreign(reader, clang_getCursorLocation(pattern)) &&
        (!is_defined || cursor.kind == CXCursor_FunctionTemplate))
        function->pattern = read_function(reader, pattern);
    return function;
}
