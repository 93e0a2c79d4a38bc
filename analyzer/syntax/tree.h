/*
 * The statement tree that both front ends produce.
 *
 * It has no parentheses, no implicit conversions and no `->`: p->f is MEMBER(DEREFERENCE(p)), and so is
 * SafeC's p.f on a reference. An array used as a value stands for its address. A child in [brackets] may be
 * NULL.
 */
#pragma once

#include "base/arena.h"
#include "base/source.h"

enum type_kind { TYPE_UNKNOWN, TYPE_VOID, TYPE_SCALAR, TYPE_POINTER, TYPE_ARRAY, TYPE_SLICE, TYPE_RECORD };

/* Typedefs are resolved, references are pointers, and SafeC's ?T is T. */
struct type {
    enum type_kind kind;
    const char *name;          /* a record's, without `struct`, namespace or type arguments */
    const struct type *target; /* what is pointed to, or the element; never NULL for those kinds */
    const char *region;        /* the R of &arena<R> T */
    uint32_t size;             /* a scalar's, in bytes; 0 if unknown */
    uint32_t value_count;      /* of an enumeration, a bool or a short bit-field; else 0 */
    int64_t lowest, highest;   /* of an integer; both 0 if they depend on the target */
    bool is_const;
    bool is_volatile;
    bool is_unsigned;
    bool is_float;
    bool is_union;
    bool is_stand_in; /* its declaration is absent, so its kind is TYPE_UNKNOWN */
    bool is_class;    /* a C++ record, whose constructors and operators are calls */
    bool is_open;     /* an array of at most one element, or of no stated length */
};

enum storage { STORAGE_LOCAL, STORAGE_PARAMETER, STORAGE_STATIC_LOCAL, STORAGE_GLOBAL };

/* One object per declaration, so shadowing needs no further thought. */
struct variable {
    const char *name;
    struct span span; /* its name, or the macro call that declares it */
    const struct type *type;
    enum storage storage;
    struct node *declaration; /* a local's NODE_DECLARE */
    struct span specifiers;   /* the text before the statement's first declarator, such as `const int` */
    struct span declarator;   /* such as `*name[4]`, without the initialiser */
    const char *file;         /* the unit of a static, and the place of a local one; else NULL */
    bool from_macro;          /* its name is spelled in a macro's body */
    bool is_invalid;          /* its declaration is absent or did not compile */
    bool is_accessor;         /* it stands for what a function always gives, so no code names it */
    bool is_in_initialiser;   /* see is_named_by_initialiser() */
    bool has_cleanup;         /* the cleanup attribute */
    bool has_destructor;      /* a C++ local whose end runs code */

    /* For a global or static; may be NULL. Adds the functions that it starts out pointing to: all, those in a
     * member of that name, or in that member of such a record. False if its definition is out of sight. */
    bool (*add_initial_functions)(const struct variable *variable, const char *record, const char *member,
                                  GPtrArray *functions);
    void *origin; /* the front end's own */
};

enum node_kind {
    /* Statements. An expression is a statement too. */
    NODE_EMPTY,
    NODE_BLOCK,         /* statements...; a scope. In an expression, its value is the last statement's */
    NODE_DECLARE,       /* [initialiser]; `variable`. One per declarator, spanning the whole statement */
    NODE_IF,            /* condition, then, [else] */
    NODE_WHILE,         /* condition, body; `name` labels the loop in SafeC */
    NODE_DO,            /* condition, body */
    NODE_FOR,           /* [condition], body, [step]; an initialiser precedes it in an implicit block */
    NODE_SWITCH,        /* operand, body */
    NODE_CASE,          /* `value` if FLAG_CONSTANT. Labels are leaves among a block's statements */
    NODE_DEFAULT,       /* a leaf */
    NODE_LABEL,         /* `name`, unique in its function; a leaf */
    NODE_GOTO,          /* `name` */
    NODE_GOTO_INDIRECT, /* address */
    NODE_BREAK,         /* `name` of a loop, or NULL */
    NODE_CONTINUE,      /* `name` of a loop, or NULL */
    NODE_RETURN,        /* [value] */
    NODE_MATCH,     /* subject, arms...: each a block that declares its bindings first. Also an expression */
    NODE_DEFER,     /* body */
    NODE_TRY_BLOCK, /* body, handlers...: C++. A handler's `name` is what it catches; NULL for anything */

    /* The ASYNC_* macros. `name` is the number as the macro receives it; `value` too if FLAG_CONSTANT. */
    NODE_ASYNC_BEGIN,  /* state */
    NODE_ASYNC_AWAIT,  /* [future], [destination]; ASYNC_YIELD has neither */
    NODE_ASYNC_RETURN, /* [value] */
    NODE_ASYNC_END,

    /* Expressions. */
    NODE_CONSTANT,      /* an integer, character, enumerator, boolean or null: `value` */
    NODE_LITERAL,       /* a string, float or unevaluated operand; `name` spells a C macro's string */
    NODE_VARIABLE,      /* `variable`; a name that nothing declares is a global of unknown type */
    NODE_FUNCTION,      /* `name`, `function`: a function used as a value */
    NODE_LABEL_ADDRESS, /* `name` */
    NODE_MEMBER,        /* record; `name` */
    NODE_INDEX,         /* array, slice or pointer; index */
    NODE_SLICE,         /* array, slice or pointer; [from], [to] */
    NODE_DEREFERENCE,   /* pointer */
    NODE_ADDRESS,       /* object */
    NODE_UNARY,         /* operand; `operation` */
    NODE_BINARY,        /* left, right; `operation` */
    NODE_ASSIGN,        /* target, value; `operation` is OPERATION_NONE for a plain `=`. x++ is x += 1 */
    NODE_CONDITIONAL,   /* condition, [then], else */
    NODE_CALL,          /* [callee], arguments...; see below */
    NODE_CAST,          /* operand; `type` */
    NODE_LIST, /* elements...: a braced initialiser, a tuple, or the captures of the lambda `function` */
    NODE_DESIGNATED, /* value; `name`: `.name = value` in a list */
    NODE_TEMPORARY,  /* list: a compound literal */
    NODE_NEW,        /* [count], or operands in C++; `name` is the arena's region, or NULL */
    NODE_VA_ARG,     /* list: the next extra argument */
    NODE_TRY,        /* operand: SafeC's hidden return */
    NODE_THROW,      /* [operand]; `name` holds that of each handler which catches it, or is NULL */
    NODE_OPAQUE,     /* NULL, addresses...: code that was not read, and may write what they point to */
    NODE_OTHER,      /* evaluates its children, and its value may hold any of them */
};

enum operation {
    OPERATION_NONE,
    OPERATION_NOT,
    OPERATION_NEGATE,
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_EQUAL,
    OPERATION_NOT_EQUAL,
    OPERATION_LESS,
    OPERATION_LESS_EQUAL,
    OPERATION_GREATER,
    OPERATION_GREATER_EQUAL,
    OPERATION_AND,
    OPERATION_OR,
    OPERATION_COMMA,
    OPERATION_OTHER, /* `name` spells it */
};

enum node_flag {
    FLAG_FROM_MACRO = 1 << 0,       /* its first token is spelled in a macro's body */
    FLAG_CONSTANT = 1 << 1,         /* `value` is known; for a point number, it is a plain decimal */
    FLAG_IMPLICIT = 1 << 2,         /* a block without braces, or a defer without the keyword */
    FLAG_COMPILE_TIME = 1 << 3,     /* `if const` */
    FLAG_ON_ERROR = 1 << 4,         /* `errdefer` */
    FLAG_EXHAUSTIVE = 1 << 5,       /* a match or switch that no value can pass by */
    FLAG_METHOD = 1 << 6,           /* a call whose first argument points to the receiver */
    FLAG_POSTFIX = 1 << 7,          /* x++ or x-- */
    FLAG_ARENA_MARK = 1 << 8,       /* a call such as arena_reset<R>(), whose `owner` is R */
    FLAG_STAND_IN = 1 << 9,         /* a call of what has no declaration, or one that failed */
    FLAG_MAY_JUMP = 1 << 10,        /* a statement that may be an absent macro, so a loop may end in it */
    FLAG_VIRTUAL = 1 << 11,         /* a call that may run one of its function's `overriders` */
    FLAG_MAY_BE_CONSTANT = 1 << 12, /* an absent macro, which is given no variable but an array */
    FLAG_IN_ONE_MACRO = 1 << 13,    /* an `if` that one macro's definition spells together with its body */
};

/*
 * A call by name has no callee child. Its `name` is the last component, and `owner` the struct before `::` or
 * the receiver's type, where known. `function` is set where a declaration was seen.
 *
 * A SafeC match arm holds its patterns' constants as NODE_CASE leaves ahead of the rest: none if any pattern
 * is not a single constant or a short range, and a NODE_DEFAULT for `default`.
 */
struct node {
    enum node_kind kind;
    enum operation operation;
    unsigned flags;
    uint32_t count;
    struct node **children;
    struct node *parent;
    struct span span;      /* where the user typed it; within a macro's body, the outermost macro call */
    struct span expansion; /* the outermost macro call around its first token, or empty */
    const char *name;
    const char *owner;
    const struct type *type; /* of an expression; never NULL */
    struct variable *variable;
    struct function *function;
    struct function *special_member; /* the constructor that a call runs */
    GPtrArray
        *destructors; /* of what a call makes or deletes, with those of its members and bases; or NULL */
    int64_t value;
    uint32_t index; /* its place among its parent's children */
};

extern const struct type unknown_type;

struct node *node_new(struct arena *arena, enum node_kind kind, struct span span);
/* A node that the text implies around `child`, and that stands in the same place. */
struct node *node_wrap(struct arena *arena, enum node_kind kind, struct node *child);
/* Copies the array, and makes `node` the parent of each child. */
void node_set_children(struct arena *arena, struct node *node, struct node *const *children, uint32_t count);

/* NULL if there is no such child. */
struct node *node_child(const struct node *node, uint32_t index);
struct node *node_next_sibling(const struct node *node);
uint32_t call_argument_count(const struct node *call);
struct node *call_argument(const struct node *call, uint32_t index);

/* The next node in text order below `root`, or NULL. The second form passes over the node's children. */
struct node *node_next(const struct node *node, const struct node *root);
struct node *node_after(const struct node *node, const struct node *root);
#define FOR_EACH_NODE(element, root) \
    for (const struct node *element = (root); element; element = node_next(element, root))

bool node_is_within(const struct node *node, const struct node *ancestor);
const struct node *node_ancestor(const struct node *node, enum node_kind kind);
bool node_is_loop(const struct node *node);
bool node_is_label(const struct node *node);
bool node_is_from_macro(const struct node *node);
const struct node *strip_casts(const struct node *node);
/* Whether both begin in the same macro call. */
bool same_expansion(const struct node *a, const struct node *b);
/* An integer constant, through casts and a minus sign. `node` may be NULL. */
bool constant_value(const struct node *node, int64_t *value);
bool node_is_object(const struct node *node);
bool node_mentions(const struct node *root, const struct variable *variable);
/* The statement of a block, or the whole body of a control, that holds the node. */
const struct node *statement_of(const struct node *node);
/* Whether the two are written alike, casts aside. */
bool same_expression(const struct node *a, const struct node *b);
