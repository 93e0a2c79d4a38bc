/*
 * The SafeC parser: recursive descent, straight to the shared tree.
 *
 * After sc_fail() the parser sees only TOKEN_END, so every function returns promptly with a well-formed node,
 * and none need check for errors. The loops over statements, members and declarations then recover.
 */
#pragma once

#include "front/safec/reading.h"

enum { LONGEST_TYPE_ARGUMENTS = 512 }; /* in tokens; bounds the look-ahead */

enum symbol_kind {
    SYMBOL_FUNCTION = 1 << 0,
    SYMBOL_VARIABLE = 1 << 1,
    SYMBOL_ENUMERATOR = 1 << 2,
    SYMBOL_TYPE = 1 << 3, /* a typedef, a newtype or an enum */
    SYMBOL_RECORD = 1 << 4,
    SYMBOL_NAMESPACE = 1 << 5,
    SYMBOL_UNDECLARED = 1 << 6, /* a variable that was only ever used */
    SYMBOL_VALUES = SYMBOL_FUNCTION | SYMBOL_VARIABLE | SYMBOL_ENUMERATOR,
    SYMBOL_TYPES = SYMBOL_TYPE | SYMBOL_RECORD,
};

/* What a top-level name stands for. Methods are filed under `Owner::name`. */
struct symbol {
    enum symbol_kind kind;
    const char *space; /* its namespace, as "a::b::" */
    unsigned root;
    bool is_private; /* static, in a file that no other root sees */
    bool is_in_header;
    const struct type *type;
    struct function *function;
    struct variable *variable;
    int64_t value;
    bool has_value;
    const uint32_t *enumerator_count; /* shared by the enumerators of one enum */
    struct symbol *next;
};

/* What a name stands for within a function or a generic declaration: a variable, or else a type. */
struct binding {
    struct word *word;
    struct variable *variable;
    const struct type *type;
    uint32_t body; /* if not 0, only tokens of this macro expansion see it */
    struct binding *shadowed;
};

/* A function's `origin`: where to take up parsing when its body is wanted. */
struct definition {
    struct reading *reading;
    const struct token *generics; /* the word `generic`, or NULL */
    const struct token *body, *end;
    const char *space;
    unsigned root;
    bool has_async_macro;
    bool uses_self;
};

struct parser {
    struct reading *reading;
    struct arena *arena;
    const struct token *at, *end;
    struct token end_token;
    const char *space;
    unsigned root;
    int depth;

    const char *error; /* NULL until sc_fail() */
    struct span error_span;
    const char *failed_record; /* the struct that the error cut short */

    GPtrArray *nodes;              /* a stack of the children of unfinished nodes */
    GPtrArray *bindings;           /* a stack; its length marks a scope */
    const struct token *generics;  /* of the declaration at hand */
    struct function *function;     /* whose body is being parsed */
    struct function *last_defined; /* a stray statement may belong to it */
    const struct token *after_await;
    bool has_labels;
};

struct specifiers {
    const struct type *type;
    bool is_static;
    bool is_extern;
    bool is_typedef;
    bool never_returns;
    bool has_braces; /* a struct, union or enum is defined in them */
};

struct declarator {
    const struct token *name; /* NULL if it is abstract */
    const struct type *type;
};

/* The first tokens of a declaration's parts. */
struct declaration_parts {
    const struct token *type, *first_declarator, *declarator;
};

/* A name with the qualifier just before it, as in `a::b::name`. */
struct path {
    const struct token *first, *name;
    struct word *qualifier;
};

static inline const struct token *peek_at(const struct parser *parser, const struct token *token)
{
    return parser->error || token >= parser->end ? &parser->end_token : token;
}

static inline const struct token *ahead(const struct parser *parser, int distance)
{
    return parser->error || parser->end - parser->at <= distance ? &parser->end_token : parser->at + distance;
}

static inline int next_kind(const struct parser *parser)
{
    return ahead(parser, 0)->kind;
}

static inline const struct token *advance(struct parser *parser)
{
    const struct token *token = ahead(parser, 0);
    parser->at += token->kind != TOKEN_END;
    return token;
}

static inline bool accept_kind(struct parser *parser, int kind)
{
    return next_kind(parser) == kind && advance(parser);
}

/* cursor.c */
/* Parses up to `end`, which must point to a token. */
void sc_parser_open(struct parser *parser, struct reading *reading, const struct token *at,
                    const struct token *end);
void sc_parser_close(struct parser *parser);
void sc_fail(struct parser *parser, const char *expected);
void sc_fail_with(struct parser *parser, struct span span, const char *reason);
const char *sc_invalid_token_reason(struct parser *parser, const struct token *token);
void sc_expect(struct parser *parser, int sign);
const struct token *sc_expect_name(struct parser *parser);
/* Enters a level of nesting, or fails at the limit. On success the caller decrements `depth` later. */
bool sc_descend(struct parser *parser);
const char *sc_nesting_reason(struct parser *parser);
/* The token after the bracket that pairs with `open`, or NULL. For '<', only what may be type arguments. */
const struct token *sc_after_brackets(const struct parser *parser, const struct token *open);
void sc_skip_brackets(struct parser *parser, int open);
struct path sc_parse_path(struct parser *parser);
bool sc_is_in_margin(const struct token *token);

/* nodes.c */
/* From `first` to the last token taken. */
struct span sc_span_from(const struct parser *parser, const struct token *first);
struct node *sc_leaf(struct parser *parser, enum node_kind kind, const struct token *first);
struct node *sc_node(struct parser *parser, enum node_kind kind, const struct token *first,
                     struct node *const *children, uint32_t count);
#define SC_NODE(parser, kind, first, ...) \
    sc_node(parser, kind, first, (struct node *[]){__VA_ARGS__}, \
            G_N_ELEMENTS(((struct node *[]){__VA_ARGS__})))
/* Takes as children the nodes pushed since the stack had the length `base`. */
struct node *sc_gather(struct parser *parser, enum node_kind kind, const struct token *first, guint base);
void sc_push(struct parser *parser, struct node *node);
struct node *sc_typed(struct node *node, const struct type *type);
/* A node that the text implies, with its child's position. */
struct node *sc_wrap(struct parser *parser, enum node_kind kind, struct node *child, const struct type *type);

/* symbols.c */
struct symbol *sc_add_symbol(struct parser *parser, struct word *word, enum symbol_kind kind,
                             struct span place);
/* `kinds` is a mask. `qualifier` is the namespace written before the name, or NULL. */
struct symbol *sc_find_symbol(const struct parser *parser, const struct word *word, unsigned kinds,
                              const struct word *qualifier);
struct word *sc_method_word(const struct parser *parser, const char *owner, const char *name);
struct function *sc_find_method(const struct parser *parser, const char *owner, const char *name);
/* The struct that a qualifier names, or NULL if it is a namespace or an enum. */
const struct type *sc_owner_type(struct parser *parser, struct path path);
struct binding *sc_bind(struct parser *parser, struct word *word);
struct binding *sc_find_binding(const struct token *name);
void sc_close_scope(struct parser *parser, guint mark);
/* Whether a `static` here is out of sight of the other roots. */
bool sc_is_private_place(const struct parser *parser, struct span span);
bool sc_names_value(const struct parser *parser, const struct token *name);
bool sc_names_type(const struct parser *parser, const struct token *name);

/* types.c */
extern const struct type sc_int_type, sc_long_type, sc_float_type, sc_string_type;
const struct type *sc_derived_type(struct parser *parser, enum type_kind kind, const struct type *target);
const struct type *sc_record_type(struct parser *parser, const char *name);
const struct type *sc_target_type(const struct type *type);
const struct type *sc_parse_type(struct parser *parser);
struct specifiers sc_parse_specifiers(struct parser *parser);
struct declarator sc_parse_declarator(struct parser *parser, const struct type *type);
/* The R of `<R>`. */
const char *sc_parse_region(struct parser *parser);
bool sc_mentions_noreturn(const struct token *at, const struct token *end);
/* Reads `generic<...>`, and binds its parameters in the current scope. */
void sc_parse_generics(struct parser *parser);

/* lookahead.c */
bool sc_starts_declaration(const struct parser *parser);
/* At a `(`. */
bool sc_starts_cast(const struct parser *parser);
/* Whether a word such as `packed`, `fn` or `stack` has its special meaning here. */
bool sc_is_type_word(const struct parser *parser, const struct token *token);
/* If `brace` opens the body of a function definition, the definition's first token; else NULL. */
const struct token *sc_definition_before(const struct token *brace, const struct token *limit);

/* records.c */
const struct type *sc_parse_tagged_type(struct parser *parser, struct specifiers *specifiers);
/* After a struct's `}`, where the `;` is optional: whether a declarator follows. */
bool sc_has_declarator(const struct parser *parser, const struct specifiers *specifiers);
const struct field *sc_find_field(const struct parser *parser, const struct type *record, const char *name);

/* functions.c */
bool sc_starts_function(const struct parser *parser);
/* After the specifiers. `record` is the struct being defined, if any. */
void sc_parse_function(struct parser *parser, const struct token *first, const struct specifiers *specifiers,
                       struct record *record);

/* bodies.c */
/* At a function's `{`: passes over the body, notes what is in it, and leaves it to be parsed on demand. */
void sc_skim_body(struct parser *parser, struct function *function);

/* statements.c */
/* Pushes the statements up to a `}`, a `case` label if `until_case`, or the end; recovers from errors. */
void sc_push_statements(struct parser *parser, bool until_case);
struct node *sc_parse_statement(struct parser *parser);

/* locals.c */
void sc_push_declaration(struct parser *parser);
/* Just after a declarator: notes where the variable's text lies, for the fixes that move it. */
void sc_place_variable(const struct parser *parser, struct variable *variable, const struct token *name,
                       struct declaration_parts parts);
struct node *sc_declare_local(struct parser *parser, const struct token *name, const struct type *type);

/* choices.c */
struct node *sc_parse_switch(struct parser *parser);
struct node *sc_parse_match(struct parser *parser, bool is_expression);

/* async.c */
struct node *sc_parse_async(struct parser *parser);

/* expressions.c */
struct node *sc_parse_expression(struct parser *parser);
/* An expression without a comma operator. */
struct node *sc_parse_value(struct parser *parser);
struct node *sc_parse_condition(struct parser *parser);
struct node *sc_parse_unary(struct parser *parser);

/* operands.c */
struct node *sc_parse_operand(struct parser *parser);
struct node *sc_parse_list(struct parser *parser);
/* If `value` is a braced list, gives it and the lists within it the types of what they fill. May be NULL. */
void sc_type_list(const struct parser *parser, struct node *value, const struct type *type);

/* postfix.c */
struct node *sc_parse_postfix(struct parser *parser, const struct token *first, struct node *operand);
struct node *sc_increment(struct parser *parser, const struct token *first, struct node *target, int sign);

/* calls.c */
struct node *sc_parse_named_call(struct parser *parser, struct path path);
struct node *sc_parse_method_call(struct parser *parser, const struct token *first, struct node *receiver,
                                  const char *name);
struct node *sc_parse_optional_call(struct parser *parser, const struct token *first, struct node *optional,
                                    const char *name);
struct node *sc_parse_indirect_call(struct parser *parser, const struct token *first, struct node *callee);
struct node *sc_parse_arena_call(struct parser *parser);
struct node *sc_parse_assembly(struct parser *parser);

/* constants.c */
struct node *sc_constant(struct node *node, int64_t value);
struct node *sc_parse_literal(struct parser *parser);
/* Replaces an operation on constants with its value. `sign` spells the operator. */
struct node *sc_fold(struct node *node, const char *sign);

/* library.c */
/* What the standard library is known to declare. Both give NULL for what it does not. */
const struct type *sc_library_type(const char *name);
const struct type *sc_library_result(struct parser *parser, const struct node *call);
