/* Adds a field to a struct. */
#include "refactor/state_struct.h"

#include "refactor/include.h"

#include <string.h>

enum { DEEPEST_NESTING = 8 };

static const char keywords[] =
    "void _Bool char short int long signed unsigned float double struct union enum "
    "const volatile restrict _Atomic sizeof";

bool has_member(const struct record *record, const char *name)
{
    if (record_field(record, name) ||
        g_ptr_array_find_with_equal_func(record->method_names, name, g_str_equal, NULL))
        return true;
    /* The members of unnamed unions, and of skipped #if branches. */
    struct span previous = {0};
    int parentheses = 0;
    FOR_EACH_WORD(word, record->braces) {
        parentheses += word_is(word, "(") - word_is(word, ")");
        if (word_is(word, name) && parentheses == 0 && !word_is_among(previous, "struct union enum"))
            return true;
        previous = word;
    }
    return false;
}

/* Whether the text defines a macro, a type or an enumerator of that name. */
static bool defines(struct span text, struct span name, bool needs_body)
{
    struct span previous = {0};
    struct span type_definition = {0};
    struct span enumeration = {0};
    FOR_EACH_WORD(word, text) {
        if (word_is(word, "typedef"))
            type_definition = span_join(word, find_sign(span_between(word, end_of(text)), ";"));
        if (word_is(word, "enum") && !word_is(find_sign(span_between(word, end_of(text)), "{ ; , ( ="), "{"))
            enumeration = (struct span){0};
        else if (word_is(word, "enum"))
            enumeration = span_join(word, find_sign(span_between(word, end_of(text)), ";"));
        struct span next = words_match(word, name) ? word_after(word) : (struct span){0};
        bool is_tag = word_is_among(previous, "struct union enum");
        if (next.source &&
            (word_is_among(previous, "define newtype") ||
             (is_tag && word_is(next, "{") && (needs_body || word_is(previous, "enum"))) ||
             (!is_tag && span_contains(type_definition, word) && word_is_among(next, "; [ )")) ||
             (span_contains(enumeration, word) && word_is_among(previous, "{ ,"))))
            return true;
        previous = word;
    }
    return false;
}

/* False if a name in the type is defined only after the struct, or out of its header's reach. */
static bool make_type_known(struct draft *draft, const struct record *record, const struct variable *variable,
                            struct span type)
{
    struct span braces = record->braces;
    bool is_same_file = braces.source == type.source;
    struct span later = {type.source, is_same_file ? braces.end : 0, draft->function->extent.end};
    bool needs_body = variable->type->kind != TYPE_POINTER;
    FOR_EACH_WORD(word, type) {
        if (!word_is_name(word) || span_equal(word, variable->span) || word_is_among(word, keywords))
            continue;
        void **is_later = draft_memo(draft, draft->function,
                                     arena_printf(draft->arena, "%s defined after %s %d",
                                                  text_of(draft->arena, word), record->name, needs_body));
        *is_later = *is_later ? *is_later : GINT_TO_POINTER(defines(later, word, needs_body) ? 1 : -1);
        if (GPOINTER_TO_INT(*is_later) > 0)
            return false;
        bool is_mere_tag = !needs_body && word_is_among(word_before(type, word), "struct union");
        if (!is_same_file && !is_mere_tag && draft->language != LANGUAGE_SAFEC &&
            !(draft->language == LANGUAGE_CXX && word_is(word, "bool")) &&
            !draft_include_for(draft, braces, word))
            return false;
    }
    return true;
}

static const struct field *last_field(const struct record *record)
{
    return record && record->fields->len > 0 ? record->fields->pdata[record->fields->len - 1] : NULL;
}

/* An array of one may be an old-style flexible member, or what a positional initialiser fills. */
static bool may_end_in_open_array(struct unit *unit, const struct record *record)
{
    const struct field *last = last_field(record);
    for (unsigned depth = 0; last && last->type->kind == TYPE_RECORD && depth < DEEPEST_NESTING; depth++)
        last = last_field(unit_record(unit, last->type->name));
    return last && last->type->kind == TYPE_ARRAY && last->type->is_open;
}

/* The `;` or `{` ahead of the declaration that holds the field. */
static struct span sign_before(const struct record *record, const struct field *field)
{
    struct span sign = {record->braces.source, record->braces.begin, record->braces.begin + 1};
    for (struct span next; (next = find_sign(span_between(sign, field->span), ";")).source;)
        sign = next;
    return sign;
}

/* The column, in bytes, in which padding has lined up the last two names; or 0. */
static uint32_t name_column(const struct record *record)
{
    if (record->fields->len < 2)
        return 0;
    uint32_t columns[2];
    bool is_padded = false;
    for (guint i = 0; i < 2; i++) {
        const struct field *field = record->fields->pdata[record->fields->len - 1 - i];
        if (!word_is(field->span, field->name))
            return 0;
        struct span type = span_between(indentation_of(field->span), field->span);
        columns[i] = type.end - type.begin;
        is_padded |= g_strstr_len(type.source->text + type.begin, columns[i], "  ") != NULL;
    }
    return is_padded && columns[0] == columns[1] ? columns[0] : 0;
}

static const char *field_text(struct draft *draft, const struct record *record,
                              const struct declaration *declaration, const char *name, const char *comment)
{
    g_autoptr(GString) text = g_string_new(declared_as(draft, declaration, name));
    const char *space = strrchr(declaration->before_name, ' ');
    size_t column = name_column(record);
    for (size_t width = strlen(declaration->before_name); space && width < column; width++)
        g_string_insert_c(text, space - declaration->before_name, ' ');
    return arena_printf(draft->arena, "%s;%s", text->str, comment);
}

bool add_field(struct draft *draft, const struct record *record, const struct declaration *declaration,
               const char *name, const char *comment)
{
    const struct variable *variable = declaration->variable;
    const struct field *last = last_field(record);
    struct span bracket = last ? word_after(last->span) : (struct span){0};
    bool is_flexible = word_is(bracket, "[") && word_is_among(word_after(bracket), "] 0");
    if (!last || !span_contains(record->braces, last->span) ||
        (!is_flexible && may_end_in_open_array(draft->unit, record)) ||
        g_strcmp0(variable->type->name, record->name) == 0 ||
        !make_type_known(draft, record, variable, variable->specifiers) ||
        !make_type_known(draft, record, variable, variable->declarator))
        return false;
    if (is_flexible)
        draft_doubt(draft, "it moves the flexible array '%s'", last->name);
    const char *text = field_text(draft, record, declaration, name, comment);
    struct span before = sign_before(record, last);
    struct span after = find_sign(span_between(before, end_of(record->braces)), ";");
    if (is_flexible)
        draft_insert_after(draft, before, last->span, text);
    else if (record->method_names->len > 0 && word_is(after, ";") &&
             stays_in_branch(span_between(start_of(record->braces), after)))
        draft_insert_after(draft, after, after, text);
    else
        draft_append(draft, record->braces, text);
    return true;
}
