#include "refactor/declaration.h"

#include "refactor/include.h"
#include "refactor/uses.h"

#include <string.h>

enum { MOST_ELEMENT_ASSIGNMENTS = 16 };

static bool find_parts(const struct variable *variable, struct declaration *declaration)
{
    const struct node *node = variable->declaration;
    if (!node || variable->from_macro || node->expansion.source || !variable->specifiers.source ||
        !span_contains(variable->declarator, variable->span) || !node->parent ||
        node->parent->kind != NODE_BLOCK)
        return false;
    struct span rest = text_from(node->span.source, variable->declarator.end);
    struct span equals = peek_word(rest);
    *declaration = (struct declaration){.variable = variable, .own = variable->declarator};
    declaration->sign_after = find_sign(rest, ", ;");
    declaration->statement = span_join(variable->specifiers, find_sign(rest, ";"));
    if (word_is(equals, "=")) {
        declaration->value = trimmed(span_between(equals, declaration->sign_after));
        declaration->own = span_join(declaration->own, declaration->value);
    }
    struct span before = word_before(declaration->statement, variable->declarator);
    if (word_is(before, ","))
        declaration->comma_before = before;
    const struct node *last = node->parent->children[node->parent->count - 1];
    if (last->span.begin < node->span.begin)
        declaration->loop = last;
    return word_is_among(equals, "= , ;") && word_is(find_sign(rest, ";"), ";") &&
           !has_comment(span_between(declaration->own, declaration->sign_after)) &&
           (!declaration->loop || last->kind == NODE_FOR) && !has_word(declaration->statement, "#") &&
           (!declaration->value.source ||
            !has_comment(span_between(variable->declarator, declaration->value)));
}

/* Where a `const` begins to apply to the variable itself, and no longer to what it points to. */
static uint32_t own_qualifiers_begin(const struct variable *variable, const struct span *parts)
{
    uint32_t begin = 0;
    for (int i = 0; i < 2; i++) {
        FOR_EACH_WORD(word, parts[i]) {
            if (word_is(word, "*"))
                begin = word.end;
            else if (word_is_among(word, "& <") || (word_is(word, "[") && word.begin < variable->span.begin))
                begin = UINT32_MAX;
        }
    }
    return begin;
}

static const char *type_before_name(struct draft *draft, const struct variable *variable)
{
    const struct span parts[] = {variable->specifiers,
                                 span_between(start_of(variable->declarator), variable->span)};
    uint32_t own_begin = own_qualifiers_begin(variable, parts);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 2; i++) {
        const char *source = parts[i].source->text;
        uint32_t copied = parts[i].begin;
        FOR_EACH_WORD(word, parts[i]) {
            if (!word_is_among(word, "register auto") && !(word_is(word, "const") && word.begin >= own_begin))
                continue;
            g_string_append_len(text, source + copied, word.begin - copied);
            copied = MIN(parts[i].end, word.end + (uint32_t)strspn(source + word.end, " \t"));
        }
        g_string_append_len(text, source + copied, parts[i].end - copied);
    }
    bool ends_in_blank = text->len > 0 && g_ascii_isspace(text->str[text->len - 1]);
    bool ends_in_comment = has_comment(parts[0]) && strstr(text->str, "//");
    return ends_in_comment
               ? NULL
               : arena_printf(draft->arena, "%s%s", g_strchomp(text->str), ends_in_blank ? " " : "");
}

static bool is_deduced(const struct variable *variable)
{
    bool has_auto = false;
    FOR_EACH_WORD(word, variable->specifiers) {
        if (!word_is_among(word, "auto __auto_type const"))
            return false;
        has_auto |= !word_is(word, "const");
    }
    return has_auto;
}

static bool is_string(struct span word)
{
    return word.source && word.source->text[word.begin] == '"';
}

static struct span inside(struct span braces)
{
    return (struct span){braces.source, braces.begin + 1, braces.end - 1};
}

/* The elements of a braced list, or NULL if one is designated. */
static GPtrArray *elements_of(struct draft *draft, struct span list)
{
    GPtrArray *elements = arena_list(draft->arena);
    for (struct span rest = inside(list); peek_word(rest).source;) {
        struct span comma = find_sign(rest, ",");
        struct span element = trimmed(span_between(start_of(rest), comma.source ? comma : end_of(rest)));
        if (word_is_among(peek_word(element), "[ ."))
            return NULL;
        g_ptr_array_add(elements, (void *)text_of(draft->arena, element));
        rest.begin = comma.source ? comma.end : rest.end;
    }
    return elements;
}

/* The length of an array that leaves it to its initialiser, or NULL. */
static const char *implied_length(struct draft *draft, const struct declaration *declaration)
{
    struct span first = peek_word(declaration->value);
    if (is_string(first))
        return arena_printf(draft->arena, draft->language == LANGUAGE_SAFEC ? "sizeof(%s)" : "sizeof %s",
                            text_of(draft->arena, declaration->value));
    const struct node *list = node_child(declaration->variable->declaration, 0);
    const GPtrArray *elements = word_is(first, "{") ? elements_of(draft, declaration->value) : NULL;
    if (!elements || !list || list->kind != NODE_LIST || list->count != elements->len)
        return NULL;
    enum type_kind kind = declaration->variable->type->target->kind;
    FOR_EACH(const char *, element, elements) {
        bool is_one_element =
            kind == TYPE_POINTER || (kind == TYPE_SCALAR && *element != '"') ||
            (kind != TYPE_SCALAR && (*element == '{' || (kind == TYPE_ARRAY && *element == '"')));
        if (!is_one_element)
            return NULL;
    }
    return arena_printf(draft->arena, "%u", elements->len);
}

static const char *type_after_name(struct draft *draft, const struct declaration *declaration)
{
    const struct variable *variable = declaration->variable;
    struct span after = span_between(variable->span, end_of(variable->declarator));
    struct span first = peek_word(after);
    /* An initialiser of C++ that has no `=`. */
    if (word_is_among(first, "( {"))
        return NULL;
    if (!word_is(first, "[") || !word_is(word_after(first), "]") || variable->type->kind != TYPE_ARRAY)
        return text_of(draft->arena, after);
    const char *length = implied_length(draft, declaration);
    after.begin = first.end;
    return length ? arena_printf(draft->arena, "[%s%s", length, text_of(draft->arena, after)) : NULL;
}

/* As in an array of variable length, typeof(local), or a type that the statement itself defines. */
static bool depends_on_frame(struct draft *draft, struct function *function, const struct variable *variable,
                             struct span text)
{
    struct span previous = {0};
    FOR_EACH_WORD(word, text) {
        if (word_is(word, "{") || (word_is(previous, "&") && word_is(word, "stack")))
            return true;
        bool is_tag = word_is_among(previous, "struct union enum");
        previous = word;
        if (!word_is_name(word) || is_tag || span_equal(word, variable->span))
            continue;
        const char *name = text_of(draft->arena, word);
        for (uint32_t i = 0; i < function->parameter_count; i++) {
            if (g_strcmp0(function->parameters[i]->name, name) == 0)
                return true;
        }
        if (local_named(draft, function, name, word))
            return true;
    }
    return false;
}

/* The flags of the real build may be out of sight, so new code uses C99 only where the function does. */
static bool allows_c99(struct draft *draft, struct function *function)
{
    if (draft->language != LANGUAGE_C || draft->unit->is_c89)
        return draft->language != LANGUAGE_C;
    void **sign = draft_memo(draft, function, "C99");
    const struct node *body = function_body(function);
    for (const struct node *node = body; node && !*sign; node = node_next(node, body)) {
        const struct node *before = node->index > 0 ? node->parent->children[node->index - 1] : NULL;
        bool is_late = node->kind == NODE_DECLARE && !node->expansion.source &&
                       (before ? before->kind != NODE_DECLARE : node->parent->flags & FLAG_IMPLICIT);
        *sign =
            is_late || node->kind == NODE_TEMPORARY || node->kind == NODE_DESIGNATED ? (void *)node : NULL;
    }
    *sign = *sign ? *sign : (void *)body;
    return *sign != body;
}

bool read_declaration_parts(struct draft *draft, struct function *function, const struct variable *variable,
                            struct declaration *declaration)
{
    const struct type *element = variable->type;
    while (element->kind == TYPE_ARRAY)
        element = element->target;
    if (draft->language == LANGUAGE_CXX && element->kind == TYPE_UNKNOWN)
        draft_doubt(draft, "the type of '%s' may have a constructor or a destructor", variable->name);
    if (!find_parts(variable, declaration) || variable->has_cleanup || element->is_class ||
        has_word(declaration->value, "malloc_defer") ||
        (draft->language == LANGUAGE_CXX && has_word(variable->declarator, "&")) ||
        depends_on_frame(draft, function, variable, variable->specifiers) ||
        depends_on_frame(draft, function, variable, variable->declarator))
        return false;
    FOR_EACH_WORD(word, span_join(variable->specifiers, variable->declarator)) {
        if (word_is_among(word, "_Alignas alignas __attribute__ __declspec"))
            draft_doubt(draft, "the attributes of '%s' may mean something else on a field", variable->name);
    }
    declaration->is_modern = allows_c99(draft, function);
    declaration->before_name = is_deduced(variable)
                                   ? deduced_type(draft, node_child(variable->declaration, 0))
                                   : type_before_name(draft, variable);
    declaration->after_name = type_after_name(draft, declaration);
    return declaration->before_name && declaration->after_name;
}

const char *declared_as(struct draft *draft, const struct declaration *declaration, const char *name)
{
    g_autofree char *before = g_strdup(declaration->before_name);
    return arena_printf(draft->arena, "%s%s%s", *name ? before : g_strchomp(before), name,
                        declaration->after_name);
}

static bool is_all_zeros(struct span value)
{
    FOR_EACH_WORD(word, value) {
        if (!word_is_among(word, "{ } , 0 NULL false \"\" '\\0'"))
            return false;
    }
    return !has_comment(value);
}

/* SafeC has no memset for arrays outside `unsafe`. */
static const char *element_assignments(struct draft *draft, const struct declaration *declaration,
                                       const char *target)
{
    const char *bounds = declaration->after_name;
    const GPtrArray *elements =
        word_is(peek_word(declaration->value), "{") ? elements_of(draft, declaration->value) : NULL;
    if (!elements || has_comment(declaration->value) ||
        declaration->variable->type->target->kind != TYPE_SCALAR ||
        has_word(declaration->value, declaration->variable->name) || *bounds != '[')
        return NULL;
    const char *length = arena_printf(draft->arena, "%.*s", (int)strlen(bounds) - 2, bounds + 1);
    if (is_all_zeros(declaration->value)) {
        const char *index = g_str_equal(target, "i") ? "k" : "i";
        return arena_printf(draft->arena, "for (int %s = 0; %s < %s; %s++)" BREAK DEEPER "%s[%s] = 0;", index,
                            index, length, index, target, index);
    }
    guint64 count = 0;
    if (!g_ascii_string_to_unsigned(length, 10, elements->len, MAX(elements->len, MOST_ELEMENT_ASSIGNMENTS),
                                    &count, NULL))
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s[%u] = %s;", i > 0 ? BREAK : "", target, i,
                               i < elements->len ? (const char *)elements->pdata[i] : "0");
    return arena_string(draft->arena, text->str);
}

/* An initialiser that stays one keeps its meaning in every dialect, whatever a macro makes of it. */
static const char *copy_of_temporary(struct draft *draft, const struct declaration *declaration,
                                     const char *target, const char *value)
{
    const char *name = arena_printf(draft->arena, "%s_initial", declaration->variable->name);
    const char *copy = declaration->variable->type->kind == TYPE_ARRAY
                           ? arena_printf(draft->arena, "memcpy(%s, %s, sizeof %s);", target, name, target)
                           : arena_printf(draft->arena, "%s = %s;", target, name);
    const struct node *list = node_child(declaration->variable->declaration, 0);
    FOR_EACH_NODE(node, list) {
        if (node->kind == NODE_TEMPORARY)
            return NULL; /* it would end with the block */
    }
    return declaration->loop || strstr(value, name) || strstr(target, name)
               ? NULL
               : arena_printf(draft->arena, "{" BREAK DEEPER "%s = %s;" BREAK DEEPER "%s" BREAK "}",
                              declared_as(draft, declaration, name), value, copy);
}

static const char *array_assignment(struct draft *draft, const struct declaration *declaration,
                                    const char *target, const char *value)
{
    const struct type *element = declaration->variable->type->target;
    if (draft->language == LANGUAGE_SAFEC || has_word(declaration->variable->specifiers, "volatile"))
        return declaration->loop ? NULL : element_assignments(draft, declaration, target);
    draft_include(draft, draft->function->extent, "<string.h>");
    if (is_all_zeros(declaration->value) &&
        (element->kind == TYPE_SCALAR || !has_word(declaration->value, "\"\"")))
        return arena_printf(draft->arena, "memset(%s, 0, sizeof %s);", target, target);
    if (g_str_has_prefix(declaration->after_name, "[sizeof \""))
        return arena_printf(draft->arena, "memcpy(%s, %s, sizeof %s);", target, value, target);
    if (draft->language != LANGUAGE_C || !declaration->is_modern || (*value != '{' && *value != '"'))
        return copy_of_temporary(draft, declaration, target, value);
    return arena_printf(draft->arena,
                        *value == '{' ? "memcpy(%s, (%s)%s, sizeof %s);" : "memcpy(%s, (%s){%s}, sizeof %s);",
                        target, declared_as(draft, declaration, ""), value, target);
}

/* Moves the further lines of a value that were lined up under its beginning, now that `head` precedes it. */
static const char *realigned(struct draft *draft, const struct declaration *declaration, const char *head,
                             const char *value)
{
    struct span indentation = indentation_of(declaration->value);
    const char *indent = text_of(draft->arena, indentation);
    g_autoptr(GString) text = g_string_new(value);
    int old_width = (int)(declaration->value.begin - indentation.end);
    if (!starts_line(declaration->value))
        g_string_replace(text, arena_printf(draft->arena, "\n%s%*s", indent, old_width, ""),
                         arena_printf(draft->arena, "\n%s%*s", indent, (int)strlen(head), ""), 0);
    return arena_printf(draft->arena, "%s%s;", head, text->str);
}

const char *assignment_of(struct draft *draft, const struct declaration *declaration, const char *target,
                          const char *value)
{
    if (declaration->variable->type->kind == TYPE_ARRAY)
        return array_assignment(draft, declaration, target, value);
    const struct node *list = node_child(declaration->variable->declaration, 0);
    if (draft->language == LANGUAGE_C && list && list->kind == NODE_LIST &&
        (*value != '{' || !declaration->is_modern))
        return copy_of_temporary(draft, declaration, target, value);
    struct span equals = span_between(declaration->variable->declarator, declaration->value);
    g_autoptr(GString) head = g_string_new(target);
    g_string_append(head, starts_line(declaration->value) ? text_of(draft->arena, equals) : " = ");
    if (*value == '{' && draft->language != LANGUAGE_CXX)
        g_string_append_printf(head, "(%s)", declared_as(draft, declaration, ""));
    return realigned(draft, declaration, head->str, value);
}

static struct span blanks_before(struct span word)
{
    struct span blanks = start_of(word);
    while (g_ascii_isspace(word.source->text[blanks.begin - 1]))
        blanks.begin--;
    return blanks;
}

/* Ends the statement at a comma, and begins another with `opening` at the declarator after it. */
static void split_at(struct draft *draft, struct span model, struct span comma, const char *end,
                     const char *opening)
{
    struct span next = word_after(comma);
    if (!model.source && starts_line(next))
        model = next;
    draft_replace(draft, comma, end);
    draft_replace(draft, blanks_before(next),
                  laid_out(draft, model, arena_printf(draft->arena, BREAK "%s", opening)));
}

static void remove_declarator(struct draft *draft, const struct declaration *declaration)
{
    struct span before = declaration->comma_before;
    if (word_is(declaration->sign_after, ",")) {
        struct span removed = span_join(declaration->own, declaration->sign_after);
        removed.end += (uint32_t)strspn(removed.source->text + removed.end, " \t\r\n");
        draft_replace(draft, removed, "");
    } else if (!before.source) {
        draft_remove(draft, declaration->statement);
    } else if (has_comment(span_between(before, declaration->own))) {
        draft_replace(draft, before, ";");
        draft_remove(draft, span_join(declaration->own, declaration->sign_after));
    } else {
        draft_replace(draft, span_join(before, declaration->own), "");
    }
}

void replace_declarator(struct draft *draft, const struct declaration *declaration, const char *statements)
{
    if (!statements) {
        remove_declarator(draft, declaration);
        return;
    }
    struct span specifiers = declaration->variable->specifiers;
    struct span model = starts_line(specifiers) ? specifiers : (struct span){0};
    if (declaration->comma_before.source)
        split_at(draft, model, declaration->comma_before, ";", "");
    draft_replace(
        draft, declaration->comma_before.source ? declaration->own : span_join(specifiers, declaration->own),
        laid_out(draft, model, statements));
    if (word_is(declaration->sign_after, ","))
        split_at(draft, model, declaration->sign_after, "", text_of(draft->arena, specifiers));
    else
        draft_replace(draft, declaration->sign_after, "");
}
