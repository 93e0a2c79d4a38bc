/* Structs, unions and enums. */
#include "front/safec/parser.h"

#include "base/each.h"

const struct field *sc_find_field(const struct parser *parser, const struct type *record, const char *name)
{
    const struct record *known =
        record->kind == TYPE_RECORD ? unit_record(parser->reading->unit, record->name) : NULL;
    GHashTable *fields = known ? g_hash_table_lookup(parser->reading->fields, known) : NULL;
    return fields ? g_hash_table_lookup(fields, name) : NULL;
}

bool sc_has_declarator(const struct parser *parser, const struct specifiers *specifiers)
{
    if (!specifiers->has_braces)
        return next_kind(parser) != ';';
    int then = ahead(parser, 1)->kind;
    bool follows_name = then == ';' || then == '=' || then == ',' || then == '[' || then == TOKEN_ATTRIBUTE;
    return next_kind(parser) == '*' || (is_name_token(ahead(parser, 0)) && follows_name);
}

static void add_field(struct parser *parser, struct record *record, struct field field)
{
    struct field *kept = ARENA_NEW(parser->arena, struct field);
    *kept = field;
    g_ptr_array_add(record->fields, kept);
    g_hash_table_insert(g_hash_table_lookup(parser->reading->fields, record), (void *)kept->name, kept);
}

static void parse_fields(struct parser *parser, struct record *record, const struct type *type)
{
    do {
        struct declarator declarator = sc_parse_declarator(parser, type);
        if (declarator.name)
            add_field(
                parser, record,
                (struct field){declarator.name->word->text, declarator.type, declarator.name->span, NULL});
        else if (next_kind(parser) != ':')
            sc_fail(parser, "a name");
        if (accept_kind(parser, ':') || accept_kind(parser, '='))
            sc_parse_value(parser);
    } while (accept_kind(parser, ','));
    sc_expect(parser, ';');
}

/* The fields of a member without a name are reached as the outer struct's own. */
static void adopt_fields(struct parser *parser, struct record *record, const struct type *member)
{
    const struct record *inner = unit_record(parser->reading->unit, member->name);
    if (!inner || inner == record || inner->name[0] != '(')
        return;
    FOR_EACH(const struct field *, field, inner->fields)
        add_field(parser, record, *field);
}

static bool skip_marker(struct parser *parser)
{
    bool is_marker = next_kind(parser) == TOKEN_UNSAFE || next_kind(parser) == TOKEN_STATIC_ASSERT ||
                     (token_is(ahead(parser, 0), "impl") && !sc_names_type(parser, ahead(parser, 0)));
    while (is_marker && next_kind(parser) != ';' && next_kind(parser) != '}' &&
           next_kind(parser) != TOKEN_END)
        advance(parser);
    return is_marker;
}

/* False at the definition of some struct's method, which shows that a `}` is missing. */
static bool parse_member(struct parser *parser, struct record *record)
{
    if (accept_kind(parser, ';') || skip_marker(parser))
        return true;
    const struct token *first = ahead(parser, 0);
    if (first->kind == TOKEN_GENERIC)
        sc_parse_generics(parser);
    struct specifiers specifiers = sc_parse_specifiers(parser);
    if (ahead(parser, 1)->kind == TOKEN_SCOPE) {
        parser->at = first;
        return false;
    }
    if (sc_starts_function(parser))
        sc_parse_function(parser, first, &specifiers, record);
    else if (sc_has_declarator(parser, &specifiers))
        parse_fields(parser, record, specifiers.type);
    else
        adopt_fields(parser, record, specifiers.type);
    return true;
}

/* Goes on after the next `;`, or at the struct's `}`. */
static void recover(struct parser *parser, const struct record *record)
{
    struct problem *problem =
        sc_file_problem(parser->reading, parser->error_span, record->name, parser->error);
    parser->error = NULL;
    for (int depth = 0; next_kind(parser) != TOKEN_END && (depth > 0 || next_kind(parser) != '}');) {
        const struct token *token = advance(parser);
        depth += (token->kind == '{') - (token->kind == '}');
        if (problem && sc_is_coroutine_sign(token))
            problem->in_coroutine = true;
        if (depth == 0 && (token->kind == ';' || token->kind == '}'))
            return;
    }
}

static void parse_members(struct parser *parser, struct record *record)
{
    const struct token *open = advance(parser);
    const struct token *generics = parser->generics;
    bool is_damaged = false;
    for (bool goes_on = true; goes_on && next_kind(parser) != '}' && next_kind(parser) != TOKEN_END;) {
        guint scope = parser->bindings->len;
        goes_on = parse_member(parser, record);
        sc_close_scope(parser, scope);
        parser->generics = generics;
        is_damaged |= parser->error != NULL;
        if (parser->error && !parser->function && parser->at < parser->end)
            recover(parser, record);
    }
    const struct token *close = ahead(parser, 0);
    if (!accept_kind(parser, '}')) {
        sc_fail_with(parser, open->span, "syntax error: this '{' is not closed; add its '}'");
        parser->failed_record = record->name;
        return;
    }
    record->braces = span_join(open->span, close->span);
    const struct file *file = g_hash_table_lookup(parser->reading->files, open->span.source->path);
    record->is_editable = !is_damaged && !open->expansion && !close->expansion &&
                          open->span.source == close->span.source && file && !file->is_external;
}

/* The tree knows a struct by one name, so a namesake from another namespace or program gets a longer one. */
static const char *unique_name(struct parser *parser, const char *name)
{
    GHashTable *records = parser->reading->unit->records;
    if (!g_hash_table_contains(records, name))
        return name;
    const char *longer = arena_printf(parser->arena, "%s%s", parser->space, name);
    return g_hash_table_contains(records, longer)
               ? arena_printf(parser->arena, "%s#%u", name, g_hash_table_size(records))
               : longer;
}

static void name_record(struct parser *parser, struct record *record, struct type *type,
                        const struct token *name)
{
    record->name = type->name = unique_name(parser, name->word->text);
    record->span = name->span;
    g_hash_table_insert(parser->reading->unit->records, (void *)record->name, record);
    if (parser->function)
        sc_bind(parser, name->word)->type = type;
    else
        sc_add_symbol(parser, name->word, SYMBOL_RECORD, name->span)->type = type;
}

static const struct type *define_record(struct parser *parser, const struct token *keyword,
                                        const struct token *tag, bool is_typedef)
{
    struct reading *reading = parser->reading;
    struct record *record = ARENA_NEW(parser->arena, struct record);
    record->span = keyword->span;
    record->fields = arena_list(parser->arena);
    record->method_names = arena_list(parser->arena);
    g_hash_table_insert(reading->fields, record, arena_table(parser->arena, g_str_hash, g_str_equal));
    struct type *type = ARENA_NEW(parser->arena, struct type);
    *type = (struct type){.kind = TYPE_RECORD, .is_union = keyword->kind == TOKEN_UNION};
    if (tag) {
        name_record(parser, record, type, tag);
    } else {
        record->name = type->name =
            arena_printf(parser->arena, "(unnamed %u)", g_hash_table_size(reading->fields));
        g_hash_table_insert(reading->unit->records, (void *)record->name, record);
    }
    parse_members(parser, record);
    if (!tag && is_typedef && is_name_token(ahead(parser, 0)))
        name_record(parser, record, type, ahead(parser, 0));
    return type;
}

static void parse_enumerators(struct parser *parser)
{
    uint32_t *count = ARENA_NEW(parser->arena, uint32_t);
    advance(parser);
    uint64_t value = 0;
    bool is_known = true;
    while (is_name_token(ahead(parser, 0))) {
        const struct token *name = advance(parser);
        if (accept_kind(parser, '=')) {
            const struct node *given = sc_parse_value(parser);
            is_known = given->kind == NODE_CONSTANT;
            value = (uint64_t)given->value;
        }
        struct symbol *symbol = sc_add_symbol(parser, name->word, SYMBOL_ENUMERATOR, name->span);
        symbol->value = (int64_t)value++;
        symbol->has_value = is_known;
        symbol->enumerator_count = count;
        ++*count;
        if (!accept_kind(parser, ','))
            break;
    }
    sc_expect(parser, '}');
}

static void skip_attributes(struct parser *parser)
{
    while (accept_kind(parser, TOKEN_ATTRIBUTE))
        sc_skip_brackets(parser, '(');
}

static const struct type *parse_enum(struct parser *parser, const struct token *tag,
                                     struct specifiers *specifiers)
{
    const struct type *type = &sc_int_type;
    if (next_kind(parser) == ':' &&
        (ahead(parser, 1)->kind == TOKEN_SCALAR || ahead(parser, 2)->kind == '{')) {
        advance(parser);
        type = sc_parse_type(parser);
    }
    if (next_kind(parser) == '{') {
        specifiers->has_braces = true;
        if (tag)
            sc_add_symbol(parser, tag->word, SYMBOL_TYPE, tag->span)->type = type;
        parse_enumerators(parser);
        skip_attributes(parser);
    }
    return type;
}

const struct type *sc_parse_tagged_type(struct parser *parser, struct specifiers *specifiers)
{
    const struct token *keyword = advance(parser);
    skip_attributes(parser);
    bool has_tag = next_kind(parser) != '{' && next_kind(parser) != ':';
    struct path tag = has_tag ? sc_parse_path(parser) : (struct path){0};
    if (keyword->kind == TOKEN_ENUM)
        return parse_enum(parser, tag.name, specifiers);
    if (next_kind(parser) == '<')
        sc_skip_brackets(parser, '<');
    if (next_kind(parser) == '{') {
        specifiers->has_braces = true;
        const struct type *type = define_record(parser, keyword, tag.name, specifiers->is_typedef);
        skip_attributes(parser);
        return type;
    }
    if (!tag.name)
        return &unknown_type;
    const struct binding *binding = sc_find_binding(tag.name);
    if (binding && binding->type)
        return binding->type;
    const struct symbol *symbol = sc_find_symbol(parser, tag.name->word, SYMBOL_RECORD, tag.qualifier);
    return symbol ? symbol->type : sc_record_type(parser, tag.name->word->text);
}
