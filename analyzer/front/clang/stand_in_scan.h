/*
 * Finds out from the text how each unknown name is used, and so what must stand in for it. The compiler's
 * errors would not do: the first in a statement hides the rest, and each further parse costs as much as the
 * first.
 */
#pragma once

#include "front/clang/known_names.h"
#include "front/clang/recovery.h"

/* Of brackets and macros within each other. What lies deeper gets no stand-ins. */
enum { DEEPEST_SCAN = 200 };

enum role {
    ROLE_END,
    ROLE_SIGN,
    ROLE_NUMBER,
    ROLE_LITERAL,
    ROLE_KEYWORD, /* none of those below */
    ROLE_TYPE_KEYWORD,
    ROLE_QUALIFIER,
    ROLE_TAG,
    ROLE_ATTRIBUTE, /* a keyword with arguments */
    ROLE_TYPEOF,
    /* The rest are names. */
    ROLE_TYPE,
    ROLE_NAME,
    ROLE_MACRO,
    ROLE_MACRO_PARAMETER, /* or a part of a pasted name: it may be anything */
    ROLE_UNKNOWN,
};

/* A token, or a whole qualified name with its template arguments. */
struct term {
    struct span span;
    const char *text;
    enum role role;
    guint inside; /* for an opening bracket, how many terms later its partner stands */
    bool starts_line;
    bool is_settled; /* its part in a declaration is known, so it is no value */
    bool is_scope;   /* it had template arguments or was qualified */
};

struct scanner {
    struct reader *reader;
    struct stand_ins *set;
    const struct known_names *known;
    bool is_cxx;
    GHashTable *undeclared;      /* names that the compiler missed, though some other scope may have them */
    GHashTable *missing_members; /* "path:offset" of each name that its namespace or class lacks */
    GHashTable *declared; /* names that the text declares at file scope, whether that compiled or not */
    GHashTable *defined_tags;
    GHashTable *handled;        /* unknown names whose use was understood */
    GHashTable *scanned_macros; /* definition -> the places for which its body was scanned */
    GPtrArray *wanted;          /* struct wanted */
    unsigned depth;
    unsigned macros, namespaces; /* how many are around the terms at hand */
};

enum place {
    PLACE_FILE, /* or a namespace */
    PLACE_RECORD,
    PLACE_STATEMENTS,
    PLACE_PARAMETERS,
    PLACE_TEMPLATE_ARGUMENTS,
    PLACE_EXPRESSION,
    PLACE_CONSTANT, /* an array's bound in a record, an enumerator's value and the like */
};

/* Some terms in a row. */
struct terms {
    struct term *at;
    guint count;
};

/* stand_in_scan.c */
void scan_file(struct scanner *scanner, const struct source *source);
void scan_terms(struct scanner *scanner, struct terms terms, enum place place);
/* Asks for a stand-in. declare_wanted() grants those that clash with nothing. */
void want(struct scanner *scanner, const char *name, enum stand_in_kind kind);
void want_type(struct scanner *scanner, const char *name);
void declare_wanted(struct scanner *scanner);

/* stand_in_terms.c */
/* `macro` is the definition whose body the text is, or NULL. */
struct terms terms_of(struct scanner *scanner, struct span text, const struct macro_definition *macro);
enum role role_of_word(struct scanner *scanner, const char *word);
void pair_brackets(struct terms terms);
/* Past either end there is a term of ROLE_END. */
const struct term *term_at(struct terms terms, guint index);
bool term_is(struct terms terms, guint index, const char *text);
/* Whether the term is one of these signs. */
bool term_is_any(struct terms terms, guint index, const char *signs);
/* The index after a term, or after the brackets that it opens. */
guint after_term(struct terms terms, guint index);
struct terms terms_between(struct terms terms, guint begin, guint end);
struct span span_of_terms(struct terms terms, guint begin, guint end);
/* A coroutine library's macro must stay undefined, so that its coroutine is reported as unread. */
bool is_coroutine_macro(const char *name);

/* stand_in_scopes.c: C++ */
/* Makes one term of each qualified name, and one word of each that is unknown. Gives the new count. */
guint join_qualified_names(struct scanner *scanner, struct terms terms);

/* stand_in_declarations.c */
/* Settles the names of a declaration that may begin at `index`. `has_type` after the body of a record. */
void scan_declaration(struct scanner *scanner, struct terms terms, guint index, enum place place,
                      bool has_type);
/* As `list_for_each` does. */
bool names_loop(const char *name);
/* For an unknown name, or a macro for one, that can only be a type. */
void settle_as_type(struct scanner *scanner, struct term *term);
/* The { of the record or enum whose keyword is at `index`, or 0 if it has no body there. */
guint scan_tag(struct scanner *scanner, struct terms terms, guint index);

/* stand_in_clashes.c */
void rename_clashes(struct scanner *scanner);

/* stand_in_expressions.c */
void overwrite_failing_expression(struct scanner *scanner, const struct compile_error *error);
/* Makes a plain loop of each `for (item : range)` in the text, which clang drops if the range has no type. */
void overwrite_ranges(struct scanner *scanner, struct span text);
