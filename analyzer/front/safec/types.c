/* Types and declarators. Sigils stand in front, and `*` and `[n]` behind. */
#include "front/safec/parser.h"

#include <string.h>

static const struct type void_type = {.kind = TYPE_VOID};
static const struct type char_type = {.kind = TYPE_SCALAR, .size = 1};
static const struct type short_type = {.kind = TYPE_SCALAR, .size = 2};
static const struct type text_type = {.kind = TYPE_SCALAR, .size = 1, .is_const = true};
static const struct type function_type = {.kind = TYPE_POINTER, .target = &unknown_type};
const struct type sc_int_type = {.kind = TYPE_SCALAR, .size = 4};
const struct type sc_long_type = {.kind = TYPE_SCALAR, .size = 8};
const struct type sc_float_type = {.kind = TYPE_SCALAR};
const struct type sc_string_type = {.kind = TYPE_POINTER, .target = &text_type};

struct qualifiers {
    bool is_const, is_volatile;
};

static struct type *copy_type(struct parser *parser, struct type type)
{
    struct type *copy = ARENA_NEW(parser->arena, struct type);
    *copy = type;
    return copy;
}

const struct type *sc_derived_type(struct parser *parser, enum type_kind kind, const struct type *target)
{
    return copy_type(parser, (struct type){.kind = kind, .target = target});
}

const struct type *sc_record_type(struct parser *parser, const char *name)
{
    return copy_type(parser, (struct type){.kind = TYPE_RECORD, .name = name});
}

const struct type *sc_target_type(const struct type *type)
{
    return type->target ? type->target : &unknown_type;
}

static const struct type *qualified(struct parser *parser, const struct type *type,
                                    struct qualifiers qualifiers)
{
    if (!qualifiers.is_const && !qualifiers.is_volatile)
        return type;
    struct type *copy = copy_type(parser, *type);
    copy->is_const |= qualifiers.is_const;
    copy->is_volatile |= qualifiers.is_volatile;
    return copy;
}

bool sc_mentions_noreturn(const struct token *at, const struct token *end)
{
    while (at < end && at->kind != TOKEN_NORETURN && !token_is(at, "__noreturn__"))
        at++;
    return at < end;
}

static void parse_prefixes(struct parser *parser, struct specifiers *specifiers,
                           struct qualifiers *qualifiers)
{
    for (;;) {
        const struct token *token = ahead(parser, 0);
        int kind = token->kind;
        bool is_soft =
            (kind == TOKEN_SOFT_PREFIX || kind == TOKEN_PREFIX_CALL) && sc_is_type_word(parser, token);
        if (!is_soft && (kind < TOKEN_ATTRIBUTE || kind > TOKEN_PREFIX))
            return;
        advance(parser);
        if (kind == TOKEN_ATTRIBUTE || kind == TOKEN_PREFIX_CALL)
            sc_skip_brackets(parser, '(');
        else if (kind == TOKEN_EXTERN)
            accept_kind(parser, TOKEN_STRING);
        specifiers->is_typedef |= kind == TOKEN_TYPEDEF;
        specifiers->is_static |= kind == TOKEN_STATIC;
        specifiers->is_extern |= kind == TOKEN_EXTERN;
        specifiers->never_returns |= sc_mentions_noreturn(token, parser->at);
        qualifiers->is_const |= kind == TOKEN_CONST;
        qualifiers->is_volatile |= kind == TOKEN_VOLATILE;
    }
}

static const struct type *parse_scalar(struct parser *parser)
{
    const struct type *type = &sc_int_type;
    while (next_kind(parser) == TOKEN_SCALAR) {
        const char *word = advance(parser)->word->text;
        if (g_str_equal(word, "char") || g_str_has_suffix(word, "ool"))
            type = &char_type;
        else if (g_str_equal(word, "short"))
            type = &short_type;
        else if (g_str_equal(word, "long"))
            type = &sc_long_type;
        else if (g_str_equal(word, "float") || g_str_equal(word, "double"))
            type = &sc_float_type;
    }
    return type;
}

static bool is_capitalised(const char *name)
{
    return g_ascii_isupper(name[0]) && strpbrk(name, G_CSET_a_2_z);
}

static const struct type *parse_named_type(struct parser *parser)
{
    struct path path = sc_parse_path(parser);
    if (!path.name)
        return &unknown_type;
    bool has_arguments = next_kind(parser) == '<';
    if (has_arguments)
        sc_skip_brackets(parser, '<');
    const struct binding *binding = sc_find_binding(path.name);
    if (binding && binding->type)
        return binding->type;
    const struct symbol *symbol = sc_find_symbol(parser, path.name->word, SYMBOL_TYPES, path.qualifier);
    if (symbol)
        return symbol->type;
    const char *name = path.name->word->text;
    const struct type *known = sc_library_type(name);
    if (known)
        return known;
    /* The library's structs are written without `struct` too, as in `&Context cx`. */
    return has_arguments || is_capitalised(name) ? sc_record_type(parser, name) : &unknown_type;
}

static const struct type *parse_typeof(struct parser *parser)
{
    advance(parser);
    bool is_type = next_kind(parser) == '(' && sc_starts_cast(parser);
    sc_expect(parser, '(');
    const struct type *type = is_type ? sc_parse_type(parser) : sc_parse_expression(parser)->type;
    sc_expect(parser, ')');
    return type;
}

static const struct type *parse_base(struct parser *parser, struct specifiers *specifiers)
{
    const struct token *token = ahead(parser, 0);
    switch (token->kind) {
    case TOKEN_VOID:
    case TOKEN_AUTO:
        return advance(parser)->kind == TOKEN_VOID ? &void_type : &unknown_type;
    case TOKEN_SCALAR:
        return parse_scalar(parser);
    case TOKEN_STRUCT:
    case TOKEN_UNION:
    case TOKEN_ENUM:
        return sc_parse_tagged_type(parser, specifiers);
    case TOKEN_TYPEOF:
        return parse_typeof(parser);
    case TOKEN_FN:
    case TOKEN_TUPLE:
        advance(parser);
        if (token->kind == TOKEN_FN)
            sc_parse_type(parser);
        sc_skip_brackets(parser, '(');
        return token->kind == TOKEN_FN ? &function_type : sc_record_type(parser, "tuple");
    default:
        if (!is_name_token(token))
            sc_fail(parser, "a type");
        return parse_named_type(parser);
    }
}

static const struct type *parse_stars(struct parser *parser, struct specifiers *specifiers,
                                      const struct type *type)
{
    int depth = parser->depth;
    while (next_kind(parser) == '*' && sc_descend(parser)) {
        advance(parser);
        struct qualifiers qualifiers = {0};
        parse_prefixes(parser, specifiers, &qualifiers);
        type = qualified(parser, sc_derived_type(parser, TYPE_POINTER, type), qualifiers);
    }
    parser->depth = depth;
    return type;
}

static const struct type *parse_dimensions(struct parser *parser, const struct type *type)
{
    int depth = parser->depth;
    while (next_kind(parser) == '[' && sc_descend(parser)) {
        sc_skip_brackets(parser, '[');
        type = sc_derived_type(parser, TYPE_ARRAY, type);
    }
    parser->depth = depth;
    return type;
}

static const struct type *parse_full_type(struct parser *parser, struct specifiers *specifiers,
                                          struct qualifiers qualifiers);

const char *sc_parse_region(struct parser *parser)
{
    sc_expect(parser, '<');
    const struct token *name = sc_parse_path(parser).name;
    sc_expect(parser, '>');
    return name ? name->word->text : NULL;
}

/* The `const` of `const &T` belongs to the T. */
static const struct type *parse_reference(struct parser *parser, struct specifiers *specifiers,
                                          struct qualifiers qualifiers)
{
    bool is_double = advance(parser)->kind == TOKEN_AND;
    const char *region = NULL;
    if (next_kind(parser) == TOKEN_ARENA && ahead(parser, 1)->kind == '<') {
        advance(parser);
        region = sc_parse_region(parser);
    } else if (next_kind(parser) == TOKEN_STATIC || next_kind(parser) == TOKEN_LIFETIME) {
        advance(parser);
    }
    const struct type *target = parse_full_type(parser, specifiers, qualifiers);
    const struct type *type =
        copy_type(parser, (struct type){.kind = TYPE_POINTER, .target = target, .region = region});
    return is_double ? sc_derived_type(parser, TYPE_POINTER, type) : type;
}

static const struct type *parse_after_prefixes(struct parser *parser, struct specifiers *specifiers,
                                               struct qualifiers qualifiers)
{
    if (next_kind(parser) == '&' || next_kind(parser) == TOKEN_AND)
        return parse_reference(parser, specifiers, qualifiers);
    if (accept_kind(parser, '?'))
        return parse_full_type(parser, specifiers, qualifiers);
    if (accept_kind(parser, '[')) {
        sc_expect(parser, ']');
        return sc_derived_type(parser, TYPE_SLICE, parse_full_type(parser, specifiers, qualifiers));
    }
    const struct type *type = parse_base(parser, specifiers);
    /* A struct's `;` is optional, so what follows its `}` may open the next declaration. */
    if (specifiers->has_braces)
        return qualified(parser, type, qualifiers);
    parse_prefixes(parser, specifiers, &qualifiers);
    return parse_dimensions(parser, parse_stars(parser, specifiers, qualified(parser, type, qualifiers)));
}

static const struct type *parse_full_type(struct parser *parser, struct specifiers *specifiers,
                                          struct qualifiers qualifiers)
{
    if (!sc_descend(parser))
        return &unknown_type;
    parse_prefixes(parser, specifiers, &qualifiers);
    const struct type *type = parse_after_prefixes(parser, specifiers, qualifiers);
    parser->depth--;
    return type;
}

struct specifiers sc_parse_specifiers(struct parser *parser)
{
    struct specifiers specifiers = {0};
    specifiers.type = parse_full_type(parser, &specifiers, (struct qualifiers){0});
    return specifiers;
}

const struct type *sc_parse_type(struct parser *parser)
{
    return sc_parse_specifiers(parser).type;
}

/* The `(*name)(int)` of a pointer to a function, or the `(*name)[4]` of one to an array. */
static struct declarator parse_bracketed_declarator(struct parser *parser, const struct type *type)
{
    advance(parser);
    struct specifiers ignored = {0};
    parse_prefixes(parser, &ignored, &(struct qualifiers){0});
    parse_stars(parser, &ignored, type);
    const struct token *name = is_name_token(ahead(parser, 0)) ? advance(parser) : NULL;
    bool is_array = parse_dimensions(parser, &unknown_type) != &unknown_type;
    sc_expect(parser, ')');
    if (next_kind(parser) == '(') {
        sc_skip_brackets(parser, '(');
        type = &function_type;
    } else {
        type = sc_derived_type(parser, TYPE_POINTER, parse_dimensions(parser, type));
    }
    return (struct declarator){name, is_array ? sc_derived_type(parser, TYPE_ARRAY, type) : type};
}

struct declarator sc_parse_declarator(struct parser *parser, const struct type *type)
{
    struct declarator declarator = {.type = parse_stars(parser, &(struct specifiers){0}, type)};
    if (next_kind(parser) == '(' &&
        (ahead(parser, 1)->kind == '*' || ahead(parser, 1)->kind == TOKEN_PREFIX)) {
        declarator = parse_bracketed_declarator(parser, declarator.type);
    } else {
        declarator.name = is_name_token(ahead(parser, 0)) ? advance(parser) : NULL;
        declarator.type = parse_dimensions(parser, declarator.type);
    }
    while (accept_kind(parser, TOKEN_ATTRIBUTE) || accept_kind(parser, TOKEN_ASM))
        sc_skip_brackets(parser, '(');
    return declarator;
}

void sc_parse_generics(struct parser *parser)
{
    parser->generics = advance(parser);
    const struct token *open = ahead(parser, 0);
    sc_skip_brackets(parser, '<');
    for (const struct token *at = open; !parser->error && at + 1 < parser->at; at++) {
        if ((at == open || at->kind == ',') && is_name_token(at + 1))
            sc_bind(parser, at[1].word)->type = &unknown_type;
    }
}
