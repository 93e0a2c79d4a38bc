/* Lists a translation unit's functions, and sets aside those that cannot matter. */
#include "front/clang/read.h"

#include "front/clang/recovery.h"
#include "front/clang/top_level.h"
#include "model/models.h"

struct survey {
    struct reader *reader;
    struct function *function;
};

static void add_function(struct reader *reader, CXCursor cursor);
static enum CXChildVisitResult find_functions(CXCursor cursor, CXCursor parent, CXClientData data);

bool is_telling_call(const char *name)
{
    if (name_effects(NULL, name) & (EFFECT_SETJMP | EFFECT_RUN | EFFECT_SPAWN | EFFECT_TAKE))
        return true;
    return is_marker_name(name) || g_str_has_suffix(name, "_poll");
}

static void survey_call(const struct survey *survey, CXCursor call)
{
    CXString spelling = clang_getCursorSpelling(call);
    if (is_telling_call(clang_getCString(spelling)))
        survey->function->is_plain = false;
    clang_disposeString(spelling);
}

static enum CXChildVisitResult survey_body(CXCursor cursor, CXCursor parent G_GNUC_UNUSED, CXClientData data)
{
    const struct survey *survey = data;
    if (cursor.kind == CXCursor_SwitchStmt || cursor.kind == CXCursor_IndirectGotoStmt ||
        cursor.kind == CXCursor_LabelStmt) {
        survey->function->is_plain = false;
    } else if (cursor.kind == CXCursor_CallExpr) {
        survey_call(survey, cursor);
    } else if (cursor.kind == CXCursor_LambdaExpr) {
        add_function(survey->reader, cursor);
        return CXChildVisit_Continue;
    } else if (is_record_kind(cursor.kind)) {
        clang_visitChildren(cursor, find_functions, survey->reader);
        return CXChildVisit_Continue;
    }
    return CXChildVisit_Recurse;
}

static void add_function(struct reader *reader, CXCursor cursor)
{
    struct function *function = read_function(reader, cursor);
    if (function->is_checked || !function->span.source)
        return;
    function->is_checked = true;
    function->is_plain = !has_poll_signature(function) && !has_future_poll_signature(function);
    g_ptr_array_add(reader->unit->functions, function);
    clang_visitChildren(cursor, survey_body, &(struct survey){reader, function});
}

static enum CXChildVisitResult find_lambdas(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                            CXClientData reader)
{
    if (cursor.kind == CXCursor_LambdaExpr) {
        add_function(reader, cursor);
        return CXChildVisit_Continue;
    }
    return CXChildVisit_Recurse;
}

static enum CXChildVisitResult find_functions(CXCursor cursor, CXCursor parent G_GNUC_UNUSED,
                                              CXClientData data)
{
    struct reader *reader = data;
    bool is_cxx = reader->unit->language == LANGUAGE_CXX;
    bool is_container = cursor.kind == CXCursor_Namespace || cursor.kind == CXCursor_LinkageSpec ||
                        cursor.kind == CXCursor_FriendDecl || cursor.kind == CXCursor_VarDecl ||
                        cursor.kind == CXCursor_FieldDecl || is_record_kind(cursor.kind);
    bool is_definition = is_function_kind(cursor.kind) && clang_isCursorDefinition(cursor);
    if (!is_definition && !(is_cxx && is_container))
        return CXChildVisit_Continue;
    if (is_foreign(reader, clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    if (is_definition)
        add_function(reader, cursor);
    else if (cursor.kind == CXCursor_VarDecl || cursor.kind == CXCursor_FieldDecl)
        clang_visitChildren(cursor, find_lambdas, reader);
    else
        return CXChildVisit_Recurse;
    return CXChildVisit_Continue;
}

static unsigned macro_traits(const struct unit *unit, const char *name)
{
    return parse_macro_traits(name, ((const struct reader *)unit->origin)->macros);
}

static const char *outside_macro(const struct unit *unit, const char *name)
{
    const struct reader *reader = unit->origin;
    return outside_macro_value(reader->macros, name, reader->project.root);
}

void c_read_unit(const struct parse *parse, const struct project_view *project, struct unit *unit)
{
    CXTranslationUnit parsed = parse->parsed;
    struct arena *arena = unit->arena;
    unit->language = parse_language(parse);
    struct reader *reader = ARENA_NEW(arena, struct reader);
    *reader = (struct reader){
        .parsed = parsed,
        .parse = parse,
        .own_file = clang_getFile(parsed, unit->path),
        .unit = unit,
        .arena = arena,
        .sources = arena_table(arena, NULL, NULL),
        .sources_by_path = arena_table(arena, g_str_hash, g_str_equal),
        .types = arena_table(arena, NULL, NULL),
        .variables = arena_table(arena, cursor_hash, cursor_equal),
        .functions = arena_table(arena, cursor_hash, cursor_equal),
        .record_cursors = arena_table(arena, g_str_hash, g_str_equal),
        .project = *project,
        .may_lack_code = parse->stand_ins || parse->errors + parse->undeclared_calls > 0,
    };
    reader->recovery = recovery_of(reader, parse->stand_ins);
    reader->macros = parse_macros_new(arena, parse, reader->recovery ? reader->recovery->header : NULL,
                                      project->macro_traits, project->data);
    unit->origin = reader;
    unit->read_record = read_record;
    unit->read_globals = read_globals;
    unit->macro_traits = macro_traits;
    unit->outside_macro = outside_macro;
    visit_declarations(parsed, find_functions, reader);
    if (reader->recovery)
        read_diagnostics(reader);
    audit_coroutines(reader, parse->memory);
}

void c_clear_unit(struct unit *unit)
{
    unit->origin = NULL;
    g_ptr_array_set_size(unit->functions, 0);
    g_ptr_array_set_size(unit->problems, 0);
    g_ptr_array_set_size(unit->headers, 0);
    g_array_set_size(unit->skipped, 0);
    g_hash_table_remove_all(unit->records);
}
