#include "refactor/uses.h"

#include "lex/directives.h"

#include <string.h>

/* The key of the nodes that may involve any name: lambdas, and the strings that macros make. */
static const char any_name[] = "*";

static struct mentions *entry_for(struct draft *draft, GHashTable *index, const char *name)
{
    struct mentions *entry = g_hash_table_lookup(index, name);
    if (!entry) {
        entry = ARENA_NEW(draft->arena, struct mentions);
        *entry = (struct mentions){arena_list(draft->arena), arena_list(draft->arena),
                                   array_in(draft->arena, sizeof(struct span)), false, false};
        g_hash_table_insert(index, (void *)name, entry);
    }
    return entry;
}

/* It may have taken a copy of the local. */
static bool is_lambda(const struct node *node)
{
    return node->kind == NODE_CALL && !node->function && g_strcmp0(node->name, "lambda") == 0;
}

/* Name -> the list of its definitions, as spans after `define`, in all files and all #if branches. */
static GHashTable *macros_of(struct draft *draft)
{
    void **macros = draft_memo(draft, draft->unit, "macros");
    if (*macros)
        return *macros;
    *macros = arena_table(draft->arena, g_str_hash, g_str_equal);
    FOR_EACH(const char *, path, draft->unit->inputs) {
        const struct source *source =
            g_str_equal(path, draft->unit->path) ? draft->unit->source : source_read_real(path, NULL, NULL);
        if (source && source != draft->unit->source)
            unit_adopt_source(draft->unit, (struct source *)source);
        struct span text = text_from(source, 0);
        for (struct directive directive; source && next_directive(&text, &directive);) {
            const char *name = word_is(directive.name, "define") && peek_word(directive.rest).source
                                   ? text_of(draft->arena, peek_word(directive.rest))
                                   : NULL;
            if (name && !g_hash_table_contains(*macros, name))
                g_hash_table_insert(*macros, (void *)name, array_in(draft->arena, sizeof(struct span)));
            if (name)
                g_array_append_val(g_hash_table_lookup(*macros, name), directive.rest);
        }
    }
    return *macros;
}

/* Marks the names that the macro, if it is one, takes from the place where it is used. */
static void index_macro(struct draft *draft, GHashTable *index, const char *macro)
{
    const GArray *definitions = g_hash_table_lookup(macros_of(draft), macro);
    struct mentions *entry = entry_for(draft, index, macro);
    if (!definitions || entry->is_macro)
        return;
    entry->is_macro = true;
    for (guint i = 0; i < definitions->len; i++) {
        struct span name = peek_word(SPAN_AT(definitions, i));
        struct span head = name.source->text[name.end] == '(' ? macro_call_at(name.source, name.begin) : name;
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        struct span previous = {0};
        FOR_EACH_WORD(word, span_between(head, end_of(SPAN_AT(definitions, i)))) {
            const char *spelling =
                word_is_name(word) && !word_is_among(previous, ". >") ? text_of(draft->arena, word) : NULL;
            bool is_own = word_is_name(previous) && !word_is_among(previous, "sizeof return else do case");
            if (spelling && g_hash_table_add(seen, (void *)spelling) && !has_word(head, spelling)) {
                entry_for(draft, index, spelling)->is_in_macro |= !is_own;
                index_macro(draft, index, spelling);
            }
            previous = word;
        }
    }
}

static GHashTable *index_names(struct draft *draft, struct function *function)
{
    GHashTable *index = arena_table(draft->arena, g_str_hash, g_str_equal);
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        const char *name = node->variable ? node->variable->name : node->name;
        if (name)
            g_ptr_array_add(
                entry_for(draft, index, is_lambda(node) || node->kind == NODE_LITERAL ? any_name : name)
                    ->nodes,
                (void *)node);
        if (node->kind == NODE_DECLARE && node->variable)
            g_ptr_array_add(entry_for(draft, index, name)->declared, node->variable);
    }
    struct span previous = {0};
    struct span offset_of = {0};
    FOR_EACH_WORD(word, function->extent) {
        if (word_is(word, "offsetof"))
            offset_of = macro_call_at(word.source, word.begin);
        if (word_is_name(word) && !span_contains(offset_of, word)) {
            const char *name = text_of(draft->arena, word);
            const struct span pair[] = {previous, word};
            g_array_append_vals(entry_for(draft, index, name)->words, pair, G_N_ELEMENTS(pair));
            index_macro(draft, index, name);
        }
        previous = word;
    }
    return index;
}

const struct mentions *mentions_of(struct draft *draft, struct function *function, const char *name)
{
    void **index = draft_memo(draft, function, "names");
    *index = *index ? *index : index_names(draft, function);
    return entry_for(draft, *index, name);
}

const struct variable *local_named(struct draft *draft, struct function *function, const char *name,
                                   struct span place)
{
    const struct variable *innermost = NULL;
    const GPtrArray *declared = mentions_of(draft, function, name)->declared;
    FOR_EACH(const struct variable *, variable, declared) {
        if (span_contains(span_join(variable->span, end_of(variable->declaration->parent->span)), place))
            innermost = variable;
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
static bool read_tree(struct draft *draft, GHashTable *readings, struct function *function,
                      const struct variable *variable)
{
    const char *name = variable->name;
    const GPtrArray *nodes = mentions_of(draft, function, any_name)->nodes;
    FOR_EACH(const struct node *, node, nodes) {
        if (is_lambda(node) && has_word(node->span, name))
            return false;
        if (may_quote_name(node, name))
            doubt_words(readings, node->span, name);
    }
    nodes = mentions_of(draft, function, name)->nodes;
    FOR_EACH(const struct node *, node, nodes) {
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
static enum reading guess_reading(struct draft *draft, struct function *function,
                                  const struct variable *variable, struct span previous, struct span word)
{
    if (is_member_name(previous) || word_is_among(previous, "struct union enum goto break continue"))
        return READING_OTHER;
    if (word_is(word_after(word), ":") && word_is_among(previous, "; { }"))
        return READING_OTHER;
    bool may_declare = word_is_name(previous) && !is_in_directive(previous) &&
                       !word_is_among(previous, "sizeof return else do typeof __typeof__ try defer");
    /* Another #if branch may declare it too, and then the uses that follow are that one's as well. */
    if (!may_declare && local_named(draft, function, variable->name, word) != variable)
        return READING_OTHER;
    return may_declare || is_in_directive(word) ? READING_UNSURE : READING_USE;
}

GArray *uses_of(struct draft *draft, struct function *function, const struct variable *variable)
{
    g_autoptr(GHashTable) readings = g_hash_table_new(NULL, NULL);
    const struct mentions *mentions = mentions_of(draft, function, variable->name);
    if (!read_tree(draft, readings, function, variable))
        return NULL;
    if (mentions->is_in_macro)
        draft_doubt(draft, "the body of a macro names '%s'", variable->name);
    GArray *uses = array_in(draft->arena, sizeof(struct span));
    for (guint i = 0; i < mentions->words->len; i += 2) {
        struct span word = SPAN_AT(mentions->words, i + 1);
        enum reading reading = GPOINTER_TO_UINT(g_hash_table_lookup(readings, GUINT_TO_POINTER(word.begin)));
        if (reading == READING_UNKNOWN)
            reading = guess_reading(draft, function, variable, SPAN_AT(mentions->words, i), word);
        if (reading == READING_UNSURE)
            return NULL;
        if (reading == READING_USE)
            g_array_append_val(uses, word);
    }
    return uses;
}

bool can_be_copied(struct draft *draft, struct function *function, const struct node *expression)
{
    FOR_EACH_NODE(node, expression) {
        if (node->kind < NODE_CONSTANT || node->kind == NODE_ASSIGN || node->kind > NODE_CAST)
            return false;
        /* A method may name a member without `this`. */
        bool is_looked_up = node->kind == NODE_MEMBER ? node->name && word_is(node->span, node->name)
                                                      : node->kind == NODE_CALL;
        const char *name = node->variable ? node->variable->name : is_looked_up ? node->name : NULL;
        const GPtrArray *namesakes = name ? mentions_of(draft, function, name)->declared : NULL;
        for (guint i = 0; namesakes && i < namesakes->len; i++) {
            if (namesakes->pdata[i] != node->variable)
                return false;
        }
    }
    return on_same_line(start_of(expression->span), end_of(expression->span));
}
