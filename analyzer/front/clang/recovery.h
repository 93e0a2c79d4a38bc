/*
 * Reading a parse that has errors. clang keeps most failed expressions, with their operands, and drops the
 * rest. What it keeps is turned back into members, calls and operators; what it drops becomes a NODE_OPAQUE.
 * A function is damaged only by a syntax error, or if what was dropped could jump or suspend.
 */
#pragma once

#include "front/clang/reader.h"
#include "front/clang/stand_in_set.h"

#define OPAQUE_NAME "code that was not read"

struct compile_error {
    CXDiagnostic diagnostic;
    const char *message;
    struct span span;
    struct function *function; /* the innermost around it, or NULL */
    bool is_syntax;
    bool is_about_types;  /* or names, so that a stand-in may be its cause */
    bool is_about_member; /* clang keeps such an expression */
    bool costs_jump;      /* clang dropped a jump with it */
};

struct recovery {
    const struct stand_ins *stand_ins; /* NULL in a parse that has none */
    CXFile header;                     /* theirs */
    GPtrArray *errors;
    GHashTable *undeclared_calls; /* names that C declared by itself */
    GHashTable *absent_variables; /* name -> variable */
    GHashTable *incomplete;       /* the functions of which better stand-ins could show more */
    GPtrArray *lost_texts;        /* the spans of dropped code */
    GHashTable *macros;           /* see known_names.c */
    GHashTable *skipped;          /* source -> the spans that directives turn off */
};

/* diagnostics.c */
/* NULL if the parse has no errors. */
struct recovery *recovery_of(struct reader *reader, const struct stand_ins *stand_ins);
bool has_error_within(struct reader *reader, CXCursor declaration);
/* Of several causes, the first is kept. */
void add_damage(struct reader *reader, struct function *function, struct span span, const char *cause);

/* made_up.c. These accept a reader that has no recovery. */
bool is_stand_in(const struct reader *reader, CXCursor declaration);
/* Whether the type is a stand-in. If so it is described as unknown. */
bool describe_stand_in(struct reader *reader, CXType canonical, struct type *type);
/* Whether the value that clang gives an expression or an enumerator rests on a stand-in or on an error. */
bool has_made_up_value(struct reader *reader, CXCursor cursor);
/* The part of a stand-in's name after any scopes. */
const char *unqualified(const char *name);

/* lost_code.c */
bool is_jump_word(const char *word);
/* Whether a coroutine, or code that runs one, needs such a word. */
bool is_dispatch_word(const char *word);
/* May write each variable that the text names. */
struct node *opaque_node(struct body *body, struct span text);
/* Appends what clang dropped from a block between two statements, either of which may be the null cursor. */
void append_lost_code(struct body *body, CXCursor block, CXCursor before, CXCursor after,
                      GPtrArray *statements);
/* clang leaves an empty statement for a branch that it drops. NULL if this one was written. */
struct node *read_lost_branch(struct body *body, CXCursor empty);
/* The initialiser that clang dropped from a declaration, or NULL. */
struct node *read_lost_initialiser(struct body *body, const struct variable *variable, struct span statement);
/* Once the body is read: deals with each error that nothing above accounted for. */
void account_for_errors(struct body *body);

/* failed_expressions.c */
extern const struct type absent_type;
/* NULL unless the cursor is what clang made of a failed expression. */
struct node *read_failed_expression(struct body *body, CXCursor cursor, const GArray *children);
/* A name with no valid declaration, as a variable of unknown type. */
struct node *read_absent_name(struct body *body, CXCursor cursor, const char *name);

/* absent_callees.c: once the body is read */
void settle_absent_names(struct body *body);
/* After settle_open_arguments(). */
void doubt_absent_callees(struct body *body);

/* absent_macros.c: for any node, of which it picks the statements that have no declaration */
void settle_absent_statement(struct body *body, struct node *statement);
