/* Declarations inside a function. */
#include "front/safec/parser.h"

void sc_place_variable(const struct parser *parser, struct variable *variable, const struct token *name,
                       struct declaration_parts parts)
{
    variable->from_macro = name->body != 0;
    if (name->expansion || parts.type->span.source != name->span.source ||
        parts.type->span.begin > parts.first_declarator->span.begin)
        return;
    variable->specifiers =
        (struct span){name->span.source, parts.type->span.begin, parts.first_declarator->span.begin};
    variable->declarator = sc_span_from(parser, parts.declarator);
}

struct node *sc_declare_local(struct parser *parser, const struct token *name, const struct type *type)
{
    struct node *node = sc_leaf(parser, NODE_DECLARE, name);
    node->variable = ARENA_NEW(parser->arena, struct variable);
    *node->variable = (struct variable){.name = name->word->text,
                                        .span = name->span,
                                        .type = type,
                                        .declaration = node,
                                        .from_macro = name->body != 0};
    sc_bind(parser, name->word)->variable = node->variable;
    return node;
}

/* SafeC renames what a macro's body declares after a built-in type word, so other code cannot see it. */
static bool is_hidden_by_macro(const struct token *name, struct declaration_parts parts)
{
    for (const struct token *at = parts.type; name->body && at < parts.first_declarator; at++) {
        if (at->body == name->body && at->kind >= TOKEN_VOID && at->kind <= TOKEN_ENUM)
            return true;
    }
    return false;
}

/* `T p = malloc_defer(n);` hides a `defer` that frees it. Its body is left empty: the user wrote no read of
 * p. */
static void push_hidden_defer(struct parser *parser, const struct node *value)
{
    value = strip_casts(value);
    if (!value || value->kind != NODE_CALL || value->owner || g_strcmp0(value->name, "malloc_defer") != 0)
        return;
    struct node *body = node_new(parser->arena, NODE_EMPTY, value->span);
    body->expansion = value->expansion;
    body->flags = value->flags & FLAG_FROM_MACRO;
    struct node *defer = sc_wrap(parser, NODE_DEFER, body, &unknown_type);
    defer->flags |= FLAG_IMPLICIT;
    sc_push(parser, defer);
}

static enum storage storage_of(const struct specifiers *specifiers)
{
    if (specifiers->is_extern)
        return STORAGE_GLOBAL;
    return specifiers->is_static ? STORAGE_STATIC_LOCAL : STORAGE_LOCAL;
}

static void push_declarator(struct parser *parser, const struct specifiers *specifiers,
                            struct declaration_parts parts)
{
    struct declarator declarator = sc_parse_declarator(parser, specifiers->type);
    const struct token *name = declarator.name;
    if (!name) {
        sc_fail(parser, "a name");
        return;
    }
    if (specifiers->is_typedef) {
        sc_bind(parser, name->word)->type = declarator.type;
        return;
    }
    struct node *node = sc_declare_local(parser, name, declarator.type);
    struct variable *variable = node->variable;
    variable->storage = storage_of(specifiers);
    sc_place_variable(parser, variable, name, parts);
    name->word->binding->body = is_hidden_by_macro(name, parts) ? name->body : 0;
    struct node *value = accept_kind(parser, '=') ? sc_parse_value(parser) : NULL;
    if (value && parts.first_declarator[-1].kind == TOKEN_AUTO && variable->type->kind == TYPE_UNKNOWN)
        variable->type = value->type->kind == TYPE_ARRAY
                             ? sc_derived_type(parser, TYPE_POINTER, value->type->target)
                             : value->type;
    sc_type_list(parser, value, variable->type);
    node_set_children(parser->arena, node, &value, 1);
    sc_push(parser, node);
    push_hidden_defer(parser, value);
}

void sc_push_declaration(struct parser *parser)
{
    struct declaration_parts parts = {.type = ahead(parser, 0)};
    guint base = parser->nodes->len;
    struct specifiers specifiers = sc_parse_specifiers(parser);
    if (specifiers.has_braces && !sc_has_declarator(parser, &specifiers))
        return;
    if (specifiers.is_extern && sc_starts_function(parser)) {
        sc_parse_function(parser, parts.type, &specifiers, NULL);
        return;
    }
    parts.first_declarator = ahead(parser, 0);
    do {
        parts.declarator = ahead(parser, 0);
        push_declarator(parser, &specifiers, parts);
    } while (accept_kind(parser, ','));
    sc_expect(parser, ';');

    const struct node *whole = sc_leaf(parser, NODE_EMPTY, parts.type);
    for (guint i = base; i < parser->nodes->len; i++) {
        struct node *node = parser->nodes->pdata[i];
        if (node->kind != NODE_DECLARE)
            continue;
        node->span = whole->span;
        node->expansion = whole->expansion;
        node->flags = whole->flags;
    }
}
