/* What the parts of the C front end share. */
#pragma once

#include "front/clang/macros.h"
#include "front/clang/read.h"
#include "syntax/unit.h"

struct reader {
    CXTranslationUnit parsed;
    const struct parse *parse;
    CXFile own_file; /* the unit's, which may be a header that the main file includes */
    struct unit *unit;
    struct arena *arena;
    GHashTable *sources;         /* CXFile -> source */
    GHashTable *sources_by_path; /* one file may have several CXFiles */
    GHashTable *types;           /* canonical type -> type */
    GHashTable *variables;       /* cursor -> variable */
    GHashTable *functions;       /* cursor -> function */
    GHashTable *record_cursors;  /* name -> cursor */
    GHashTable *methods;         /* name -> the cursors of the project's methods; filled on first use */
    struct project_view project;
    struct parse_macros *macros;
    struct span last_macro_call;
    struct recovery *recovery; /* NULL if the parse has no errors */
    bool may_lack_code;        /* there are errors, or calls that may be macros which were never defined */
};

/* The origin of a function. */
struct definition {
    struct reader *reader;
    CXCursor cursor;
};

/* The state of reading one function's body. */
struct body {
    struct reader *reader;
    struct function *function;
    GArray *labels;
    unsigned depth;
    bool was_damaged; /* before its body was read */
    GPtrArray *locals;
    GArray *recovered;         /* the spans whose errors the tree makes up for */
    GPtrArray *open_arguments; /* see open_arguments.c */
};

/* read.c */
/* Whether a function that makes this call is worth reading. */
bool is_telling_call(const char *name);

/* constructors.c */
/* Puts the making of the bases and members at the start of the constructor's block. */
void add_construction(struct body *body, CXCursor constructor, struct node *block);
/* What a member's declaration gives it, or the null cursor. */
CXCursor default_value_of(struct reader *reader, CXCursor field);

/* cursors.c */
guint cursor_hash(const void *cursor);
gboolean cursor_equal(const void *a, const void *b);
CXCursor *keep_cursor(struct reader *reader, CXCursor cursor);
const char *keep_string(struct reader *reader, CXString string);
GArray *child_cursors(CXCursor parent);
/* The null cursor if there is none. */
CXCursor last_expression_child(CXCursor parent);
/* Cursors for one expression differ with the way that led to them. */
bool same_expression_cursor(CXCursor a, CXCursor b);
bool is_record_kind(enum CXCursorKind kind);
#define CURSOR_AT(array, index) g_array_index(array, CXCursor, index)

/* spans.c */
const struct source *source_of(struct reader *reader, CXFile file);
/* The word at a location, or the macro call that yields it. */
struct span word_span(struct reader *reader, CXSourceLocation location);
struct span cursor_span(struct reader *reader, CXCursor cursor);
/* The text from where a token is really written, which may be a macro's definition. */
struct span spelled_text(struct reader *reader, CXSourceLocation location);
bool is_from_macro(CXSourceLocation location);
/* In a system header other than the unit's own file. */
bool is_foreign(const struct reader *reader, CXSourceLocation location);
struct node *node_at(struct reader *reader, enum node_kind kind, CXCursor cursor);

/* types.c */
const struct type *read_type(struct reader *reader, CXType written);
const struct type *pointer_to(struct reader *reader, const struct type *target);
bool is_reference(CXType type);
bool has_destructor(CXType written);
/* A bit-field holds fewer values than its declared type. */
const struct type *type_of_field(struct reader *reader, CXCursor field, const struct type *declared);
/* The name by which a handler catches the type, and with `has_bases` those of its bases, each between spaces.
 * NULL if that cannot be told. */
const char *exception_names(struct reader *reader, CXType written, bool has_bases);
/* How many values an enumeration or a bool has; 0 for any other type. */
uint32_t count_values(CXType canonical);
/* Those of the project that run when an object of the type ends; NULL if there are none. */
GPtrArray *read_destructors(struct reader *reader, CXType written);
struct record *read_record(struct unit *unit, const char *name);

/* declarations.c */
struct variable *read_variable(struct reader *reader, CXCursor declaration);
struct function *read_function(struct reader *reader, CXCursor declaration);
bool is_function_kind(enum CXCursorKind kind);

/* initialisers.c */
bool add_initial_functions(const struct variable *variable, const char *record, const char *member,
                           GPtrArray *functions);
/* NULL for the null cursor. */
GPtrArray *functions_named_in(struct reader *reader, CXCursor value);
void read_globals(struct unit *unit);

/* statements.c */
void read_body(struct function *function);
struct node *read_statement(struct body *body, CXCursor cursor);
/* The unique name of the label that a goto or && refers to; NULL if it does not exist. */
const char *read_label_use(struct body *body, CXCursor user);
/* Counts a level of nesting. Past the limit it marks the function as damaged and returns false. */
bool descend(struct body *body, CXCursor cursor);

/* control.c: if, switch and the loops */
struct node *read_control(struct body *body, CXCursor cursor);

/* expressions.c */
struct node *read_expression(struct body *body, CXCursor cursor);
/* A node that stands where `child` does, with that one child. */
struct node *wrap_node(struct reader *reader, enum node_kind kind, struct node *child,
                       const struct type *type);
struct node *address_of(struct reader *reader, struct node *object);
struct node *dereference(struct reader *reader, struct node *pointer);
struct node *read_this(struct body *body, CXCursor cursor);
bool evaluate_integer(struct reader *reader, CXCursor cursor, int64_t *value);
/* Replaces an operation on constants with its value. */
struct node *folded(struct body *body, struct node *node, CXCursor cursor);
/* An expression of which only the value matters, so that a constant's name can give way to it. */
struct node *read_value(struct body *body, CXCursor cursor);

/* calls.c */
struct node *read_call(struct body *body, CXCursor cursor);

/* lambdas.c */
struct node *read_lambda(struct body *body, CXCursor cursor);

/* dependent_names.c */
struct dependent_name {
    const char *text; /* empty if it could not be found */
    struct span word;
    bool is_arrow; /* it follows `->`, or may */
};
struct dependent_name read_dependent_name(struct reader *reader, CXCursor cursor);
/* The expression before `.` or `->`; the null cursor if that is an implicit `this`. */
CXCursor member_base(CXCursor member);

/* overloads.c */
enum passing {
    PASSING_VALUE,
    PASSING_CONST_POINTER,
    PASSING_CONST_REFERENCE,
    PASSING_REFERENCE,
    PASSING_OPEN
};
bool ends_in_pack(CXType function);
enum passing passing_of(CXType function, unsigned index);
/* PASSING_OPEN if there are no functions, or if they disagree. */
enum passing common_passing(const GArray *functions, unsigned index);
/* The null cursor unless the expression is a name that waits for overload resolution. */
CXCursor overload_set(CXCursor name);
GArray *viable_overloads(CXCursor set, int argument_count);
/* The methods of that name in any class of the project, one of which an open type may turn out to be. */
GArray *viable_methods(struct body *body, const char *name, int argument_count);
/* Marks the call as one that may run an override of the method. */
void note_overriders(struct body *body, struct node *call, CXCursor method);
/* With an overload in scope, clang makes a call of an operator on an open type. Gives its sign, or NULL. */
const char *open_operator(struct reader *reader, CXCursor call);

/* open_arguments.c */
/* An object that a callee may take by value or by reference. It is an address until the body has been read.
 */
struct node *open_argument(struct body *body, struct node *object);
void settle_open_arguments(struct body *body);
/* Whether an initial value, which may be NULL, says nothing: zero, -1, empty braces and the like. */
bool is_placeholder(const struct node *value);

/* markers.c */
bool is_marker_name(const char *name);
/* The ASYNC_* statement that a marker call of the reference header stands for, or else the call itself. */
struct node *read_marker(struct reader *reader, struct node *call, CXCursor cursor);

/* audit.c */
/* Whether the macro called at `call` makes a resume label and stores its value. */
bool is_suspension_macro(struct reader *reader, struct span call);
bool text_shows_coroutine(struct reader *reader, struct span text);
/* Lists the unit's headers and skipped ranges, and adds a problem for each coroutine that the tree lacks. */
void audit_coroutines(struct reader *reader, struct parse_memory *memory);

/* diagnostics.c */
void read_diagnostics(struct reader *reader);
