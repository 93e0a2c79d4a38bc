/* What names stand for: locals by scope, and the top level of every file that was read. */
#include "front/safec/parser.h"

#include <string.h>

/* Keeps a look-up quick, however often one name is declared or shadowed. */
enum { MOST_CANDIDATES = 256 };

struct symbol *sc_add_symbol(struct parser *parser, struct word *word, enum symbol_kind kind,
                             struct span place)
{
    struct symbol *symbol = ARENA_NEW(parser->arena, struct symbol);
    *symbol =
        (struct symbol){.kind = kind, .space = parser->space, .root = parser->root, .type = &unknown_type};
    symbol->is_in_header = place.source && g_str_has_suffix(place.source->path, ".h");
    struct symbol **last = &word->symbols;
    int count = 0;
    for (; *last; last = &(*last)->next)
        count++;
    if (count < MOST_CANDIDATES)
        *last = symbol;
    return symbol;
}

static bool lies_in(const struct symbol *symbol, const struct word *qualifier)
{
    size_t length = strlen(symbol->space);
    if (length < qualifier->length + 2)
        return false;
    const char *last = symbol->space + length - 2 - qualifier->length;
    return (last == symbol->space || last[-1] == ':') &&
           memcmp(last, qualifier->text, qualifier->length) == 0;
}

/* Prefers the nearest namespace, then a definition, then the same root, then what a header shares. */
static size_t score(const struct parser *parser, const struct symbol *symbol)
{
    size_t nearness = g_str_has_prefix(parser->space, symbol->space) ? 1 + strlen(symbol->space) : 0;
    bool is_defined = !symbol->function || symbol->function->origin;
    return nearness << 4 | (size_t)is_defined << 3 | (size_t)(symbol->root == parser->root) << 2 |
           (size_t)symbol->is_in_header << 1 | 1;
}

struct symbol *sc_find_symbol(const struct parser *parser, const struct word *word, unsigned kinds,
                              const struct word *qualifier)
{
    struct symbol *best = NULL;
    for (struct symbol *symbol = word->symbols; symbol; symbol = symbol->next) {
        bool is_visible = !symbol->is_private || symbol->root == parser->root;
        if (!(symbol->kind & kinds) || !is_visible || (qualifier && !lies_in(symbol, qualifier)))
            continue;
        if (!best || score(parser, symbol) > score(parser, best))
            best = symbol;
    }
    return best;
}

struct word *sc_method_word(const struct parser *parser, const char *owner, const char *name)
{
    g_autofree char *text = g_strconcat(owner, "::", name, NULL);
    return sc_word(parser->reading->lexicon, text);
}

struct function *sc_find_method(const struct parser *parser, const char *owner, const char *name)
{
    if (!owner)
        return NULL;
    const struct symbol *symbol =
        sc_find_symbol(parser, sc_method_word(parser, owner, name), SYMBOL_FUNCTION, NULL);
    return symbol ? symbol->function : NULL;
}

const struct type *sc_owner_type(struct parser *parser, struct path path)
{
    const struct word *qualifier = path.qualifier;
    if (!qualifier)
        return NULL;
    if (qualifier->binding && qualifier->binding->type)
        return qualifier->binding->type;
    bool is_nested = path.name - path.first >= 4 && path.name[-2].word == qualifier;
    const struct symbol *symbol = sc_find_symbol(parser, qualifier, SYMBOL_TYPES | SYMBOL_NAMESPACE,
                                                 is_nested ? path.name[-4].word : NULL);
    if (symbol)
        return symbol->type->kind == TYPE_RECORD ? symbol->type : NULL;
    /* Declared in a header that is not read: structs are capitalised, and namespaces are not. */
    bool is_struct = g_ascii_isupper(qualifier->text[0]) || path.name->kind == TOKEN_NEW;
    return is_struct ? sc_record_type(parser, qualifier->text) : NULL;
}

struct binding *sc_bind(struct parser *parser, struct word *word)
{
    struct binding *binding = ARENA_NEW(parser->arena, struct binding);
    binding->word = word;
    binding->shadowed = word->binding;
    word->binding = binding;
    g_ptr_array_add(parser->bindings, binding);
    return binding;
}

struct binding *sc_find_binding(const struct token *name)
{
    struct binding *binding = name->word->binding;
    for (int i = 0; i < MOST_CANDIDATES && binding && binding->body && binding->body != name->body; i++)
        binding = binding->shadowed;
    return binding;
}

void sc_close_scope(struct parser *parser, guint mark)
{
    while (parser->bindings->len > mark) {
        const struct binding *binding =
            g_ptr_array_steal_index_fast(parser->bindings, parser->bindings->len - 1);
        binding->word->binding = binding->shadowed;
    }
}

bool sc_is_private_place(const struct parser *parser, struct span span)
{
    return span.source == parser->reading->root_source && !g_str_has_suffix(span.source->path, ".h");
}

bool sc_names_value(const struct parser *parser, const struct token *name)
{
    const struct binding *binding = sc_find_binding(name);
    if (binding)
        return binding->variable != NULL;
    const struct symbol *symbol = sc_find_symbol(parser, name->word, SYMBOL_VALUES | SYMBOL_TYPES, NULL);
    return symbol && (symbol->kind & SYMBOL_VALUES);
}

bool sc_names_type(const struct parser *parser, const struct token *name)
{
    const struct binding *binding = sc_find_binding(name);
    if (binding)
        return binding->type != NULL;
    return sc_find_symbol(parser, name->word, SYMBOL_TYPES, NULL) || sc_library_type(name->word->text);
}
