#include "shapes/constructors.h"

#include "base/each.h"
#include "lex/words.h"
#include "shapes/future_types.h"

struct query {
    const struct program *program;
    struct unit *unit;
    const char *record;
    const char *member;
    guint position;
    bool zeros_will_do; /* a SafeC coroutine starts from a state of zero */
};

static bool is_of_record(const struct query *query, const struct type *type)
{
    while (type->target)
        type = type->target;
    return type->name ? g_str_equal(type->name, query->record) : type->kind != TYPE_SCALAR;
}

/* A designator such as `.inner.child` stands in the list of a struct around the record. */
static bool may_initialise(const struct query *query, const struct type *type)
{
    const struct record *other = is_of_record(query, type) ? NULL : unit_record(query->unit, type->name);
    return !other || !record_field(other, query->member);
}

static bool is_written(const struct query *query, const struct node *object)
{
    while (node_is_object(object->parent) && object->index == 0)
        object = object->parent;
    const struct node *user = object->parent;
    if (user->kind == NODE_ADDRESS)
        return user->parent->kind != NODE_ASYNC_AWAIT &&
               !call_has_model(query->program, user->parent, EFFECT_POLL | EFFECT_DROP | EFFECT_WRAPS);
    return (user->kind == NODE_ASSIGN && object->index == 0) ||
           (user->kind == NODE_ASYNC_AWAIT && object->index == 1) || object->type->kind == TYPE_ARRAY;
}

static bool makes_member(const struct query *query, const struct node *node)
{
    if (node->kind == NODE_MEMBER)
        return g_str_equal(node->name, query->member) && is_of_record(query, node->children[0]->type) &&
               is_written(query, node);
    if (node->kind == NODE_DESIGNATED)
        return g_strcmp0(node->name, query->member) == 0 && may_initialise(query, node->parent->type);
    if (node->kind == NODE_LIST && is_of_record(query, node->type))
        return query->zeros_will_do ||
               (node->count > query->position && node->children[0]->kind != NODE_DESIGNATED);
    return query->zeros_will_do && call_has_model(query->program, node, EFFECT_FILL);
}

static bool is_in_function(const struct unit *unit, struct span word)
{
    FOR_EACH(struct function *, function, unit->functions) {
        if (function->body && span_contains(function->body->span, word))
            return true;
    }
    return false;
}

/* Initialisers of globals are not in the tree. */
static bool is_designated(const struct source *source, const struct query *query)
{
    struct span rest = text_from(source, 0);
    struct span before[2] = {{0}, {0}};
    for (struct span word; next_word(&rest, &word); before[0] = before[1], before[1] = word) {
        if (word_is(word, query->member) && word_is(before[1], ".") &&
            (word_is(before[0], "{") || word_is(before[0], ",")) && !is_in_function(query->unit, word))
            return true;
        if (query->zeros_will_do && word_is(word, query->record) && word_is(before[0], "static") &&
            word_is(before[1], "struct")) {
            struct span after = rest;
            if (next_word(&after, &word) && !word_is(peek_word(after), "("))
                return true;
        }
    }
    return false;
}

static bool is_made_in(const struct query *query, struct function *function)
{
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        if (makes_member(query, node))
            return true;
    }
    return function->is_damaged;
}

/* A prototype that names the record shows that another file has the same struct. */
static bool is_made_elsewhere(struct program *program, const struct source *source, const struct query *query)
{
    struct span rest = text_from(source, 0);
    struct span name = {0};
    bool names_record = false;
    for (struct span word, before = {0}; next_word(&rest, &word); before = word) {
        names_record |= word_is(word, query->record);
        name = !name.source && word_is(word, "(") ? before : name;
        if (word_is(word, ";") && word_is(before, ")") && name.source && names_record &&
            !is_in_function(query->unit, word)) {
            g_autofree char *text = span_text(name);
            struct program *other = NULL;
            struct function *maker = function_elsewhere(program, text, &other);
            struct query there = *query;
            there.program = other;
            there.unit = maker ? other->unit : NULL;
            if (maker && is_made_in(&there, maker))
                return true;
        }
        /* A macro that defines a function ends with its bracket. */
        if (word_is(word, ";") || word_is(word, "}") ||
            (word_is(word, ")") && word_is_name(peek_word(rest)))) {
            name = (struct span){0};
            names_record = false;
        }
    }
    return false;
}

/* What the unit shows of one member. Every await asks, so it is worked out once. */
struct makers {
    GPtrArray *functions;
    bool has_read_text, is_made_outside; /* by a global's initialiser, or in another file */
};

static struct makers *makers_of(struct program *program, const struct query *query)
{
    g_autofree char *key = g_strdup_printf("makers %s %s", query->record, query->member);
    struct makers *makers = g_hash_table_lookup(program->answers, key);
    if (makers)
        return makers;
    makers = ARENA_NEW(program->arena, struct makers);
    makers->functions = arena_list(program->arena);
    g_hash_table_insert(program->answers, (void *)arena_string(program->arena, key), makers);
    FOR_EACH(struct function *, function, program->unit->functions) {
        /* A question leaves out one function at most. */
        if (makers->functions->len < 2 && is_made_in(query, function))
            g_ptr_array_add(makers->functions, function);
    }
    return makers;
}

bool may_be_made(struct program *program, const char *record, const struct place *member,
                 const struct function *except)
{
    struct unit *unit = program->unit;
    const struct record *definition = unit_record(unit, record);
    while (member->depth > 2)
        member = member->parent;
    const struct field *field = definition && member->name ? record_field(definition, member->name) : NULL;
    if (!field || !(unit->has_whole_package || is_private_record(unit, definition)))
        return true;
    struct query query = {
        program, unit,
        record,  member->name,
        0,       unit->language == LANGUAGE_SAFEC && find_method(program, field->type->name, "poll")};
    g_ptr_array_find(definition->fields, field, &query.position);
    struct makers *makers = makers_of(program, &query);
    FOR_EACH(const struct function *, function, makers->functions) {
        if (function != except || function->is_damaged)
            return true;
    }
    if (!makers->has_read_text)
        makers->is_made_outside =
            is_designated(definition->span.source, &query) ||
            (!unit->has_whole_package && is_made_elsewhere(program, definition->span.source, &query));
    makers->has_read_text = true;
    return makers->is_made_outside;
}
