#include "refactor/uses.h"

#include <string.h>

struct span scope_of(const struct variable *variable)
{
    struct span block = variable->declaration->parent->span;
    return (struct span){variable->span.source, variable->span.begin, MAX(block.end, variable->span.end)};
}

const struct variable *local_named(struct function *function, const char *name, struct span place)
{
    const struct variable *innermost = NULL;
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_DECLARE && g_str_equal(node->variable->name, name) &&
            span_contains(scope_of(node->variable), place))
            innermost = node->variable;
    }
    return innermost;
}

enum reading { READING_UNKNOWN, READING_USE, READING_OTHER, READING_UNSURE };

static void note_reading(GHashTable *readings, struct span word, enum reading reading)
{
    void *key = GUINT_TO_POINTER(word.begin);
    enum reading known = GPOINTER_TO_UINT(g_hash_table_lookup(readings, key));
    g_hash_table_insert(readings, key,
                        GUINT_TO_POINTER(known && known != reading ? READING_UNSURE : reading));
}

/* A macro may use its argument as a member's name or a string too. */
static void doubt_words(GHashTable *readings, struct span text, const char *name)
{
    FOR_EACH_WORD(word, text) {
        if (word_is(word, name))
            note_reading(readings, word, READING_OTHER);
    }
}

/* It may have taken a copy of the local. */
static bool is_lambda(const struct node *node)
{
    return node->kind == NODE_CALL && !node->function && g_strcmp0(node->name, "lambda") == 0;
}

/* A macro that turns its argument into a string would print something else. Only assert is welcome to. */
static bool may_quote_name(const struct node *node, const char *name)
{
    if (node->kind != NODE_LITERAL || !node->name || !*node->name || word_is(peek_word(node->span), "assert"))
        return false;
    for (const char *at = node->name + 1; (at = strstr(at, name)); at++) {
        char after = at[strlen(name)];
        if (!g_ascii_isalnum(at[-1]) && !strchr("_%\\", at[-1]) && !g_ascii_isalnum(after) && after != '_')
            return true;
    }
    return false;
}

/* Notes what the tree makes of each word that spells the name. False if a macro's body holds a use. */
static bool read_tree(GHashTable *readings, struct function *function, const struct variable *variable)
{
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        const char *name = node->variable ? node->variable->name : node->name;
        if (is_lambda(node) && has_word(node->span, variable->name))
            return false;
        if (may_quote_name(node, variable->name))
            doubt_words(readings, node->span, variable->name);
        if (g_strcmp0(name, variable->name) != 0)
            continue;
        if (node->kind == NODE_VARIABLE && node->variable == variable) {
            if ((node->flags & FLAG_FROM_MACRO) || !word_is(node->span, name) ||
                !span_contains(function->extent, node->span))
                return false;
            note_reading(readings, node->span, READING_USE);
        } else if (node->kind == NODE_DECLARE && node->variable) {
            note_reading(readings, node->variable->span, READING_OTHER);
        } else if (node->kind == NODE_MEMBER && (node->flags & FLAG_FROM_MACRO) &&
                   find_sign(node->span, ". >").source == NULL) {
            doubt_words(readings, node->span, name);
        } else if (node->kind == NODE_VARIABLE || node->kind == NODE_LABEL) {
            note_reading(readings, peek_word(node->span), READING_OTHER);
        }
    }
    return true;
}

static bool follows_sign(struct span previous, const char *sign)
{
    const char *text = previous.source ? previous.source->text + previous.begin : NULL;
    return text && previous.begin > 1 && text[-1] == sign[0] && text[0] == sign[1] && text[-2] != sign[0];
}

static bool is_member_name(struct span previous)
{
    bool is_dot =
        previous.source && word_is(previous, ".") && previous.source->text[previous.begin - 1] != '.';
    return is_dot || follows_sign(previous, "->") || follows_sign(previous, "::");
}

/* For a word that the tree does not hold. */
static enum reading guess_reading(struct function *function, const struct variable *variable,
                                  struct span previous, struct span word)
{
    if (is_member_name(previous) || word_is_among(previous, "struct union enum goto break continue") ||
        local_named(function, variable->name, word) != variable)
        return READING_OTHER;
    if (word_is(word_after(word), ":") && word_is_among(previous, "; { }"))
        return READING_OTHER;
    bool may_declare = word_is_name(previous) && !is_in_directive(previous) &&
                       !word_is_among(previous, "sizeof return else do typeof __typeof__ try defer");
    return may_declare || is_in_directive(word) ? READING_UNSURE : READING_USE;
}

GArray *uses_of(struct draft *draft, struct function *function, const struct variable *variable)
{
    g_autoptr(GHashTable) readings = g_hash_table_new(NULL, NULL);
    if (!read_tree(readings, function, variable))
        return NULL;
    GArray *uses = array_in(draft->arena, sizeof(struct span));
    struct span previous = {0};
    struct span offset_of = {0};
    FOR_EACH_WORD(word, function->extent) {
        if (word_is(word, "offsetof"))
            offset_of = macro_call_at(word.source, word.begin);
        if (word_is(word, variable->name) && !span_contains(offset_of, word)) {
            enum reading reading =
                GPOINTER_TO_UINT(g_hash_table_lookup(readings, GUINT_TO_POINTER(word.begin)));
            if (reading == READING_UNKNOWN)
                reading = guess_reading(function, variable, previous, word);
            if (reading == READING_UNSURE)
                return NULL;
            if (reading == READING_USE)
                g_array_append_val(uses, word);
        }
        previous = word;
    }
    return uses;
}
