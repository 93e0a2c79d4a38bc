/*
 * What the stages of the SafeC front end share while they read one unit.
 *
 * A *root* is a file that is preprocessed from a clean slate: first the unit's own file, then the other files
 * of its package. A file's declarations are parsed once, under the first root that includes it.
 */
#pragma once

#include "front/safec/safec.h"
#include "front/safec/token.h"

struct directive {
    uint32_t first, end;   /* its tokens, from the # on */
    bool is_resolved;      /* an #include that was looked up */
    struct file *included; /* NULL if it was not found */
};

struct file {
    const struct source *source;
    GArray *tokens;
    GArray *directives;
    unsigned first_root; /* the roots that entered it first and last; 0 for none */
    unsigned last_root;
    bool is_once;     /* #pragma once */
    bool is_external; /* a dependency's or the system's */
};

struct manifest {
    const struct source *source;
    const char *folder;
    bool has_compat;
    struct span compat_place;    /* where compat_preprocessor is set, or would be */
    GPtrArray *features;         /* the names of those that are on by default */
    GPtrArray *dependency_paths; /* absolute */
};

struct search_folder {
    const char *path;
    bool is_external;
};

/* An error outside any function, whose bearing on coroutines is known only once all is read. */
struct pending_problem {
    struct problem *problem;
    const char *record; /* the struct that it lies in; "" for none; NULL if it may affect any function */
};

struct reading {
    struct unit *unit;
    struct arena *arena;
    const struct safec_request *request;
    struct lexicon *lexicon;
    const struct manifest *manifest; /* NULL outside a package */
    const char *library_parent;      /* the folder that holds std/, if the file is a coroutine inside it */

    struct file *prelude; /* the predefined macros */
    GHashTable *files;    /* real path -> struct file */
    GHashTable *noted;    /* the paths in the unit's absent_inputs */
    GPtrArray *folders;   /* struct search_folder; filled on first use */
    unsigned root;        /* the unit's own file is root 1 */
    const struct source *root_source;
    uint32_t expansions; /* how many macro calls were expanded */

    GHashTable *coroutine_owners; /* the names of structs that have a coroutine among their methods */
    GHashTable *checked_owners;   /* and of those with a method to check in this unit */
    GHashTable *fields;           /* struct record -> name -> struct field */
    GPtrArray *pending_problems;
    struct pending_problem *last_file_problem;
    unsigned file_problem_count;
    bool has_coroutine;   /* the first root uses an ASYNC_* macro, or defines a poll function */
    bool has_unread_part; /* of the package, outside function bodies */
};

/* files.c */
/* Reads and lexes a file, once per unit. */
struct file *sc_load_file(struct reading *reading, const char *path, GError **error);
struct file *sc_file_from_source(struct reading *reading, struct source *source);
/* Whether there is such a file. If not, the unit notes that its result depends on that. */
bool sc_file_exists(struct reading *reading, const char *path);
bool sc_is_checked(const struct reading *reading, const struct source *source);

/* includes.c */
/* NULL if the header is not to be read; that is a problem unless it is the standard library's. */
struct file *sc_find_header(struct reading *reading, const struct file *includer, const char *name,
                            bool is_quoted, struct span directive);
/* The folder that holds the std/ in which `path` lies, or NULL. */
const char *sc_library_parent(struct reading *reading, const char *path);

/* manifest.c */
const struct manifest *sc_find_manifest(struct reading *reading);

/* companions.c */
/* `tokens` are those of the first root. */
void sc_read_companions(struct reading *reading, const GArray *tokens);

/* preprocessor.c */
/* Starts a new root. Gives the tokens that no earlier root gave, and a final TOKEN_END. */
const GArray *sc_preprocess(struct reading *reading, struct file *file);

/* problems.c */
/* A coroutine macro, what looks like a wrapper of one, or unreadable text that mentions one. */
bool sc_is_coroutine_sign(const struct token *token);
/* Reports an error that lies outside function bodies. `record` is as in struct pending_problem. */
struct problem *sc_file_problem(struct reading *reading, struct span span, const char *record,
                                const char *reason);
void sc_function_problem(struct reading *reading, struct function *function, struct span span,
                         const char *reason);
void sc_settle_problems(struct reading *reading);

/* toplevel.c */
void sc_parse_declarations(struct reading *reading, const GArray *tokens);

/* constants.c */
/* Evaluates the tokens of an #if, which hold no names and end in TOKEN_END. False if they make no sense. */
bool sc_evaluate_condition(struct reading *reading, const GArray *tokens, bool *value);

/* safec.c */
struct reading *sc_reading_new(const struct safec_request *request);
