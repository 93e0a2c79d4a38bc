/* Compiler errors, as code that could not be read. */
#include "front/clang/recovery.h"

#include "base/each.h"
#include "front/clang/known_names.h"
#include "lex/words.h"

#include <string.h>

/* clang reports these after it has built the whole function, so nothing is missing from the tree. */
static const char *const harmless_beginnings[] = {
    "cannot jump from",
    "indirect goto in function with no address-of-label",
    "non-void function",
    "void function",
    /* Its #if is then off, and another configuration turns it on. */
    "function-like macro",
    "invalid output constraint",
    "invalid input constraint",
    "unknown register name",
    NULL,
};

static const char stray_case[] = "'case' statement not in switch";

struct errors {
    struct reader *reader;
    GHashTable *blamed; /* the functions and files whose first error was seen */
};

static bool is_error(CXDiagnostic diagnostic)
{
    if (clang_getDiagnosticSeverity(diagnostic) < CXDiagnostic_Error)
        return false;
    /* An error with an option is a warning that was promoted. */
    CXString option = clang_getDiagnosticOption(diagnostic, NULL);
    CXString message = clang_getDiagnosticSpelling(diagnostic);
    bool is_harmless = g_str_has_prefix(clang_getCString(option), "-W");
    for (const char *const *beginning = harmless_beginnings; *beginning; beginning++)
        is_harmless |= g_str_has_prefix(clang_getCString(message), *beginning);
    /* GCC checks the operands of assembly only in code that it keeps, and avr-libc relies on that. */
    is_harmless |= strstr(clang_getCString(message), "out of range for constraint") &&
                   clang_Location_isInSystemHeader(clang_getDiagnosticLocation(diagnostic));
    clang_disposeString(option);
    clang_disposeString(message);
    return !is_harmless;
}

static bool has_errors(CXTranslationUnit parsed)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(parsed);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        if (is_error(clang_getDiagnosticInSet(all, i)))
            return true;
    }
    return false;
}

struct recovery *recovery_of(struct reader *reader, const struct stand_ins *stand_ins)
{
    if (!has_errors(reader->parsed))
        return NULL;
    struct recovery *recovery = ARENA_NEW(reader->arena, struct recovery);
    *recovery = (struct recovery){
        .stand_ins = stand_ins,
        .header = stand_ins ? clang_getFile(reader->parsed, STAND_IN_HEADER) : NULL,
        .errors = arena_list(reader->arena),
        .lost_texts = arena_list(reader->arena),
        .undeclared_calls = arena_table(reader->arena, g_str_hash, g_str_equal),
        .absent_variables = arena_table(reader->arena, g_str_hash, g_str_equal),
        .incomplete = arena_table(reader->arena, NULL, NULL),
        .skipped = arena_table(reader->arena, NULL, NULL),
    };
    return recovery;
}

bool has_error_within(struct reader *reader, CXCursor declaration)
{
    struct span extent = cursor_span(reader, declaration);
    FOR_EACH(const struct compile_error *, error, reader->recovery->errors) {
        if (extent.source && span_contains(extent, error->span))
            return true;
    }
    return false;
}

static struct function *function_around(const struct unit *unit, struct span span)
{
    struct function *innermost = NULL;
    struct span start = {span.source, span.begin, span.begin};
    FOR_EACH(struct function *, function, unit->functions) {
        if (span_contains(function->extent, start))
            innermost = function;
    }
    return innermost;
}

static const char *quoted_part(struct reader *reader, const char *message)
{
    const char *open = strchr(message, '\'');
    return open ? arena_printf(reader->arena, "%.*s", (int)strcspn(open + 1, "'"), open + 1) : "";
}

static struct span earlier_definition(struct reader *reader, CXDiagnostic diagnostic)
{
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        CXDiagnostic note = clang_getDiagnosticInSet(notes, i);
        if (g_str_has_prefix(keep_string(reader, clang_getDiagnosticSpelling(note)), "previous"))
            return word_span(reader, clang_getDiagnosticLocation(note));
    }
    return (struct span){0};
}

/* The macro call that yields a label. Its number may be an argument, which clang then points at. */
static struct span label_maker(struct reader *reader, CXSourceLocation location)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    return is_from_macro(location) ? word_span(reader, location)
                                   : macro_call_at(source_of(reader, file), offset);
}

static enum problem_kind point_problem_kind(struct reader *reader, const char *message, struct span call)
{
    if (g_str_has_prefix(message, "use of undeclared label"))
        return PROBLEM_MISSING_LABEL;
    bool is_duplicate = g_str_has_prefix(message, "duplicate case value") ||
                        g_str_has_prefix(message, "redefinition of label");
    bool is_stray = g_str_has_prefix(message, stray_case);
    if (!(is_duplicate || is_stray) || !is_suspension_macro(reader, call))
        return PROBLEM_OTHER;
    return is_duplicate ? PROBLEM_DUPLICATE_POINT : PROBLEM_STRAY_POINT;
}

/* Errors that a rule can explain. They do not hide the function's other errors. */
static bool add_point_problem(struct reader *reader, CXDiagnostic diagnostic, const char *message,
                              struct function *function)
{
    struct span call = label_maker(reader, clang_getDiagnosticLocation(diagnostic));
    enum problem_kind kind = point_problem_kind(reader, message, call);
    if (kind == PROBLEM_OTHER)
        return false;
    bool in_coroutine = kind != PROBLEM_MISSING_LABEL;
    struct problem *problem =
        unit_add_problem(reader->unit, call, in_coroutine,
                         "'%s' does not compile: %s; correct its resume points", function->title, message);
    problem->kind = kind;
    problem->function = function;
    problem->subject = quoted_part(reader, message);
    problem->related = earlier_definition(reader, diagnostic);
    return true;
}

static void add_function_problem(struct reader *reader, struct function *function, struct span span,
                                 const char *cause)
{
    g_autoptr(GString) plain = g_string_new(cause);
    g_string_replace(plain, (char[]){STAND_IN_SCOPE_SIGN, '\0'}, "::", 0);
    struct problem *problem = unit_add_problem(
        reader->unit, span, false,
        "'%s' does not compile: %s; correct the code, or give the file's compiler flags with -p or after --",
        function->title, plain->str);
    problem->function = function;
}

void add_damage(struct reader *reader, struct function *function, struct span span, const char *cause)
{
    function->is_damaged = true;
    FOR_EACH(const struct problem *, problem, reader->unit->problems) {
        if (problem->function == function && problem->kind == PROBLEM_OTHER)
            return;
    }
    add_function_problem(reader, function, span, cause);
}

/* The tree makes up for any other error when the body is read. */
static void add_function_error(struct errors *errors, const struct compile_error *error)
{
    struct reader *reader = errors->reader;
    struct function *function = error->function;
    if (add_point_problem(reader, error->diagnostic, error->message, function)) {
        function->is_damaged = true;
    } else if (error->is_syntax) {
        add_damage(reader, function, error->span, error->message);
    }
    if (!function->is_plain || !g_hash_table_add(errors->blamed, function))
        return;
    function->is_plain = !expansion_has(reader, function->extent, is_dispatch_word);
    /* Nothing was done about its errors, as it was not needed. */
    if (function->is_plain && !function->is_damaged && !reader->recovery->stand_ins)
        add_function_problem(reader, function, error->span, error->message);
}

static void add_missing_header(struct reader *reader, struct span span, const char *message)
{
    struct problem *problem = unit_add_problem(
        reader->unit, span, false,
        "the header '%s' was not found; install or generate it, or give its folder with -p or `-- -I DIR`",
        quoted_part(reader, message));
    problem->kind = PROBLEM_MISSING_HEADER;
    problem->subject = quoted_part(reader, message);
}

/* The comment takes the rest of the file, where no other search for signs looks. */
static void add_open_comment(struct reader *reader, struct span span)
{
    bool hides_coroutine = text_shows_coroutine(reader, text_from(span.source, span.begin + 2));
    unit_add_problem(reader->unit, span, hides_coroutine, "this comment is never closed; end it with */");
}

static void add_error(struct errors *errors, const struct compile_error *error)
{
    struct reader *reader = errors->reader;
    struct span span = error->span;
    bool is_missing_header = strstr(error->message, "' file not found");
    if (is_missing_header)
        add_missing_header(reader, span, error->message);
    if (span.source && g_str_has_prefix(error->message, "unterminated /* comment")) {
        add_open_comment(reader, span);
    } else if (error->function) {
        add_function_error(errors, error);
    } else if (!is_missing_header && !(error->is_about_types && reader->recovery->stand_ins) &&
               g_hash_table_add(errors->blamed, (void *)span.source)) {
        unit_add_problem(reader->unit, span, false,
                         "%s; correct the code, or give the file's compiler flags with -p or after --",
                         error->message);
    }
}

/* A template's own text, which is all that is read, is not at fault for what it is instantiated with. */
static bool is_from_instantiation(struct reader *reader, CXDiagnostic diagnostic)
{
    CXDiagnosticSet notes = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(notes); i++) {
        if (g_str_has_prefix(
                keep_string(reader, clang_getDiagnosticSpelling(clang_getDiagnosticInSet(notes, i))),
                "in instantiation of"))
            return true;
    }
    return false;
}

/* A failed #if counts as false, and an #error removes nothing. Only a failed #include takes code away. */
static bool lies_in_directive(struct span place)
{
    if (!place.source)
        return false;
    struct span line = source_line(place.source, source_position(place.source, place.begin).line);
    struct span word = {0};
    return next_word(&line, &word) && word_is(word, "#") && !word_is(peek_word(line), "include");
}

/* Whether `.` or `->` stands before a name, and not `::`. */
static bool follows_selection(struct span name)
{
    return name.source && name.begin > 0 && strchr(".>", name.source->text[name.begin - 1]);
}

static void list_diagnostic(struct reader *reader, CXDiagnostic diagnostic)
{
    struct recovery *recovery = reader->recovery;
    CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    CXFile file = NULL;
    clang_getExpansionLocation(location, &file, NULL, NULL, NULL);
    if (file && clang_File_isEqual(file, recovery->header))
        return;
    const char *message = keep_string(reader, clang_getDiagnosticSpelling(diagnostic));
    if (g_str_has_prefix(message, "call to undeclared function") ||
        g_str_has_prefix(message, "implicit declaration of"))
        g_hash_table_add(recovery->undeclared_calls, (void *)quoted_part(reader, message));
    if (!is_error(diagnostic) || is_from_instantiation(reader, diagnostic))
        return;
    const char *category = keep_string(reader, clang_getDiagnosticCategoryText(diagnostic));
    struct compile_error *error = ARENA_NEW(reader->arena, struct compile_error);
    *error = (struct compile_error){diagnostic, message, word_span(reader, location), .function = NULL};
    error->function = lies_in_directive(error->span) ? NULL : function_around(reader->unit, error->span);
    error->is_about_member =
        g_str_has_prefix(message, "member reference") ||
        g_str_has_prefix(message, "incomplete definition of type") ||
        (g_str_has_prefix(message, "no member named") && follows_selection(spelled_text(reader, location)));
    error->is_syntax = g_str_has_prefix(category, "Parse") || g_str_has_prefix(category, "Lexical");
    error->is_about_types = g_str_has_prefix(category, "Semantic");
    g_ptr_array_add(recovery->errors, error);
}

void read_diagnostics(struct reader *reader)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(reader->parsed);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++)
        list_diagnostic(reader, clang_getDiagnosticInSet(all, i));
    g_autoptr(GHashTable) blamed = g_hash_table_new(NULL, NULL);
    struct errors errors = {reader, blamed};
    FOR_EACH(const struct compile_error *, error, reader->recovery->errors)
        add_error(&errors, error);
}
