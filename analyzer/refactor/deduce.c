/* Spells the type of an `auto` local, from the declarations of what its initialiser names. */
#include "refactor/declaration.h"

#include <string.h>

enum { INT_SIZE = 4 };

static const char *before_name(struct draft *draft, struct span type)
{
    struct span first = peek_word(type);
    while (
        word_is_among(first, "static extern inline pure must_use register") ||
        (word_is(first, "const") && !has_word(type, "*") && !has_word(type, "&") && !has_word(type, "["))) {
        type.begin = first.end;
        first = peek_word(type);
    }
    if (!first.source || has_word(type, "auto") || has_word(type, "generic") || has_word(type, "template") ||
        has_word(type, "#") || (draft->language == LANGUAGE_CXX && has_word(type, "&")))
        return NULL;
    g_autofree char *words = words_text(type);
    return arena_printf(draft->arena, g_str_has_suffix(words, " *") ? "%s" : "%s ", words);
}

static const char *literal_type(const struct draft *draft, struct span literal)
{
    g_autofree char *typed = span_text(literal);
    g_autofree char *text = g_ascii_strdown(typed + (*typed == '-'), -1);
    if (word_is_among(literal, "true false"))
        return "bool ";
    if (*text == '\'' && span_equal(peek_word(literal), literal))
        return draft->language == LANGUAGE_C ? "int " : "char ";
    if (!g_ascii_isdigit(*text))
        return NULL;
    char *suffix = NULL;
    if (strchr(text, '.')) {
        g_ascii_strtod(text, &suffix);
        if (g_str_equal(suffix, "f"))
            return "float ";
        return *suffix ? NULL : "double ";
    }
    static const char *const types[][2] = {{"", "int "},         {"u", "unsigned int "},
                                           {"l", "long "},       {"ul", "unsigned long "},
                                           {"ll", "long long "}, {"ull", "unsigned long long "}};
    bool is_small = g_ascii_strtoull(text, &suffix, 0) <= INT32_MAX;
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_equal(suffix, types[i][0]) && (is_small || strstr(suffix, "ll")))
            return types[i][1];
    }
    return NULL;
}

/* The type ahead of a name that stands alone in its declaration, within `around`. */
static struct span type_ahead_of(struct span around, struct span name, const char *separators)
{
    struct span type = span_between(start_of(around), name);
    for (struct span sign; (sign = find_sign(type, separators)).source;)
        type.begin = sign.end;
    bool is_plain = span_contains(around, name) && word_is_among(word_after(name), "; , ) =") &&
                    (!find_sign(type, ",").source || has_word(type, "<"));
    return is_plain ? type : (struct span){0};
}

static const char *variable_type(struct draft *draft, const struct variable *variable)
{
    struct span function = draft->function->span;
    if (variable->storage == STORAGE_PARAMETER)
        return before_name(
            draft, type_ahead_of(text_from(function.source, word_after(function).end), variable->span, ","));
    if (!variable->declaration || !variable->specifiers.source || variable->from_macro)
        return NULL;
    return before_name(draft, type_ahead_of(variable->declaration->span, variable->span, ";"));
}

static struct span field_type(struct draft *draft, const struct node *member)
{
    const char *owner = member->kind == NODE_MEMBER ? member->children[0]->type->name : NULL;
    const struct record *record = owner ? unit_record(draft->unit, owner) : NULL;
    const struct field *field = record ? record_field(record, member->name) : NULL;
    if (!field || !record->braces.source)
        return (struct span){0};
    struct span inside = {record->braces.source, record->braces.begin + 1, record->braces.end};
    return type_ahead_of(inside, field->span, "; :");
}

static const char *tuple_element_type(struct draft *draft, const struct node *member)
{
    const struct node *tuple = member->children[0];
    struct span type = tuple->kind == NODE_VARIABLE ? tuple->variable->specifiers : field_type(draft, tuple);
    if (!word_is(peek_word(type), "tuple"))
        return NULL;
    struct span sign = word_after(peek_word(type));
    for (guint64 index = g_ascii_strtoull(member->name, NULL, 10); index > 0 && sign.source; index--)
        sign = find_sign(span_between(sign, end_of(type)), ",");
    return before_name(draft, span_between(sign, find_sign(span_between(sign, end_of(type)), ",")));
}

static const char *result_type(struct draft *draft, const struct node *call)
{
    const struct function *callee = call->function;
    if (!callee || !span_contains(callee->extent, callee->span))
        return NULL;
    struct span type = span_between(start_of(callee->extent), callee->span);
    if (callee->owner && word_is(word_before(type, end_of(type)), ":")) {
        for (int words = 0; words < 3; words++)
            type.end = word_before(type, end_of(type)).begin;
    }
    return has_word(type, ":") ? NULL : before_name(draft, type);
}

/* Only where no conversion can come into it. */
static const char *arithmetic_type(struct draft *draft, const struct node *value)
{
    if (value->operation >= OPERATION_EQUAL && value->operation <= OPERATION_OR)
        return draft->language == LANGUAGE_C ? "int " : "bool ";
    const struct node *left = value->children[0];
    const char *type = deduced_type(draft, left);
    const char *other = deduced_type(draft, value->children[1]);
    bool is_wide = left->type->kind == TYPE_SCALAR && left->type->size >= INT_SIZE;
    return type && other && is_wide && value->operation != OPERATION_COMMA &&
                   (g_str_equal(type, other) || g_str_equal(other, "int "))
               ? type
               : NULL;
}

const char *deduced_type(struct draft *draft, const struct node *value)
{
    if (!value || (value->flags & FLAG_FROM_MACRO) || value->type->kind == TYPE_ARRAY)
        return NULL;
    struct span first = peek_word(value->span);
    switch (value->kind) {
    case NODE_CONSTANT:
    case NODE_LITERAL:
        return literal_type(draft, value->span);
    case NODE_VARIABLE:
        return variable_type(draft, value->variable);
    case NODE_MEMBER:
        return g_ascii_isdigit(value->name[0]) ? tuple_element_type(draft, value)
                                               : before_name(draft, field_type(draft, value));
    case NODE_CALL:
        return result_type(draft, value);
    case NODE_BINARY:
        return arithmetic_type(draft, value);
    case NODE_CAST:
    case NODE_TEMPORARY:
        return word_is(first, "(")
                   ? before_name(draft,
                                 span_between(first, find_sign(text_from(first.source, first.end), ")")))
                   : NULL;
    default:
        return NULL;
    }
}
