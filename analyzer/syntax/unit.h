/* What a front end makes of one file: its functions and records, and what could not be read. */
#pragma once

#include "syntax/tree.h"

enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_SAFEC };

struct function {
    const char *name;  /* without owner or namespace */
    const char *owner; /* a method's struct */
    const char *title; /* what users call it: Job::poll, or the name that they gave to a macro */
    struct span span;  /* its name */
    struct span extent;
    const struct type *result;
    struct variable **parameters; /* a method's `self` comes first */
    uint32_t parameter_count;
    struct function *pattern; /* the template that it is, or is an instance of; or NULL */
    GPtrArray *
        overriders; /* for a virtual method that is called: itself unless it is pure, and those in the unit */
    bool is_method; /* it has `self` */
    bool is_call_operator;
    bool is_variadic;
    bool has_pack; /* its last parameter stands for any number */
    bool never_returns;
    bool is_library; /* defined in a system header */
    bool is_static;  /* no other unit can call it by name */
    bool is_checked; /* defined in the file or a project header that it includes, so findings may lie in it */
    bool is_plain;   /* the front end saw nothing in it that a coroutine needs, so its body can stay unread */
    bool is_damaged; /* an error may have removed statements from its body */
    bool has_stand_ins;   /* its body was read with stand-ins for absent declarations, or has opaque steps */
    bool shows_coroutine; /* its text opens or suspends a coroutine, so to leave it unread fails the run */

    /* Read `body` through function_body(), which calls `read_body` once if it is set. */
    struct node *body;
    void (*read_body)(struct function *function);
    void *origin; /* the front end's own */
};

struct field {
    const char *name;
    const struct type *type;
    struct span span;             /* its name */
    GPtrArray *initial_functions; /* those that its declaration gives it; may be NULL */
};

struct record {
    const char *name;
    struct span span;   /* its name */
    struct span braces; /* from { to } */
    GPtrArray *fields;
    GPtrArray *method_names; /* SafeC: the signatures that it lists */
    bool is_editable;        /* typed by hand in a file of the project */
};

enum problem_kind {
    PROBLEM_OTHER,
    PROBLEM_SETUP,           /* the fault is not in the code, so no baseline excuses it */
    PROBLEM_MISSING_HEADER,  /* it may define a macro that any coroutine of the file uses */
    PROBLEM_DUPLICATE_POINT, /* the compiler met one resume label twice; `related` is the first */
    PROBLEM_MISSING_LABEL,   /* a goto to `subject`, which no label bears */
    PROBLEM_STRAY_POINT,     /* a resume label that is a case stands in no switch */
};

/* Code that could not be read. */
struct problem {
    enum problem_kind kind;
    struct span span;   /* empty: the file as a whole */
    const char *reason; /* the cause, then the remedy */
    struct function *function;
    bool in_coroutine; /* it is, or shows signs of being, part of a coroutine */
    struct span related;
    const char *subject;
    const struct coroutine_text *text; /* the coroutine that it costs, if no function need hold that */
};

typedef struct unit {
    struct arena *arena; /* owns all below */
    const char *path;
    const struct source *source; /* the file's own text; NULL if it could not be read */
    enum language language;
    bool is_c89;          /* its flags ask for that standard */
    bool is_altered;      /* by an analysis, so it may point into other units and serves no second one */
    GPtrArray *functions; /* every definition seen, the rest of a SafeC package included */
    GPtrArray *problems;
    GHashTable *records; /* name -> struct record; read through unit_record() */
    struct record *(*read_record)(struct unit *unit, const char *name);
    GPtrArray *globals; /* read through unit_globals() */
    void (*read_globals)(struct unit *unit);
    void *origin; /* the front end's own */

    /* What choosing other configurations starts from. */
    GArray *skipped;        /* struct span: what the preprocessor passed over in the file's own text */
    GPtrArray *headers;     /* the paths of the project's files that were read, in order */
    GPtrArray *flags;       /* those of the parse */
    GPtrArray *build_names; /* of the databases' entries for the file */
    const void *start;      /* the loader's own */
    /* Both are NULL in SafeC. The second gives the body of a macro from outside the project, or NULL. */
    unsigned (*macro_traits)(const struct unit *unit, const char *name);
    const char *(*outside_macro)(const struct unit *unit, const char *name);

    /* What the result depends on, as real paths. */
    GPtrArray *inputs;        /* files read */
    GPtrArray *absent_inputs; /* files looked for and not found */
    GPtrArray *listed_folders;
    GPtrArray *answers;        /* of the project's index */
    const char *database_root; /* the folder that was searched for compilation databases, or NULL */

    /* SafeC: a manifest that governs the file and leaves `compat_preprocessor` off, or empty. */
    struct span manifest_without_compat;
    /* SafeC: the file belongs to a package, all of whose files were read. */
    bool has_whole_package;
} Unit;

struct unit *unit_new(const char *path, enum language language);
void unit_free(struct unit *unit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Unit, unit_free)

/* Makes the unit depend on all that the other does. */
void unit_depend_on(struct unit *unit, const struct unit *other);
bool offset_is_skipped(const GArray *skipped, uint32_t offset);

/* Hands the source to the unit, which frees it. */
const struct source *unit_adopt_source(struct unit *unit, struct source *source);
struct problem *unit_add_problem(struct unit *unit, struct span span, bool in_coroutine, const char *format,
                                 ...) G_GNUC_PRINTF(4, 5);

/* NULL for a function that is only declared. */
const struct node *function_body(struct function *function);
/* Nova's: a state pointer and a context pointer give a 64-bit status. */
bool has_poll_signature(const struct function *function);
/* That of the reference header or SafeC: a future and a context give a status. */
bool has_future_poll_signature(const struct function *function);
const struct record *unit_record(struct unit *unit, const char *name);
/* A NODE_DECLARE with no children for each global that a file of the project defines. Empty in SafeC. */
const GPtrArray *unit_globals(struct unit *unit);
/* Whether a global of the unit starts out with its address, as a table of settings does. */
bool is_named_by_initialiser(struct unit *unit, const struct variable *global);
const struct field *record_field(const struct record *record, const char *name);
