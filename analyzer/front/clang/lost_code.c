/* Finds the code that clang dropped, with an error or without one, by the text that no statement covers. */
#include "front/clang/recovery.h"

#include "base/each.h"
#include "front/clang/known_names.h"
#include "lex/words.h"
#include "model/libraries.h"

#include <string.h>

bool is_jump_word(const char *word)
{
    static const char *const keywords[] = {"return", "goto",    "break",     "continue",
                                           "case",   "default", "co_return", NULL};
    return g_strv_contains(keywords, word) || is_marker_name(word) || is_library_opening_macro(word) ||
           is_library_suspending_macro(word);
}

bool is_dispatch_word(const char *word)
{
    return g_str_equal(word, "case") || g_str_equal(word, "goto") || is_telling_call(word);
}

static struct node *mention(struct reader *reader, struct variable *variable, struct span text)
{
    struct node *object = node_new(reader->arena, NODE_VARIABLE, text);
    object->variable = variable;
    object->type = variable->type;
    return object;
}

/* What a parameter points to is the caller's, who must know that it may be written. */
static void add_variable(struct body *body, struct variable *variable, struct span text, GPtrArray *operands)
{
    g_ptr_array_add(operands, address_of(body->reader, mention(body->reader, variable, text)));
    if (variable->storage == STORAGE_PARAMETER && variable->type->kind != TYPE_SCALAR &&
        body->function->is_plain)
        g_ptr_array_add(operands, mention(body->reader, variable, text));
}

struct naming {
    struct body *body;
    struct span text;
    GHashTable *seen;
    GPtrArray *operands;
    GPtrArray *texts; /* the bodies of the macros that it uses */
};

/* Scopes are not known here, so it is all of that name, the latest first. */
static void add_variables_named(struct naming *naming, const char *name)
{
    const struct function *function = naming->body->function;
    for (guint i = naming->body->locals->len; i-- > 0;) {
        struct variable *local = naming->body->locals->pdata[i];
        if (g_str_equal(local->name, name))
            add_variable(naming->body, local, naming->text, naming->operands);
    }
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        if (g_str_equal(function->parameters[i]->name, name))
            add_variable(naming->body, function->parameters[i], naming->text, naming->operands);
    }
}

static void add_names(struct naming *naming, struct span text)
{
    struct reader *reader = naming->body->reader;
    for (struct raw_token token; next_live_token(reader, &text, &token);) {
        g_autofree char *word = token.kind == RAW_NAME ? span_text(token.span) : NULL;
        const char *name = arena_string(reader->arena, word);
        if (!name || !g_hash_table_add(naming->seen, (void *)name))
            continue;
        add_variables_named(naming, name);
        const struct macro_definition *macro = macro_named(reader, name);
        if (macro)
            g_ptr_array_add(naming->texts, (void *)&macro->body);
    }
}

struct node *opaque_node(struct body *body, struct span text)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    struct naming naming = {body, text, seen, operands, texts};
    g_ptr_array_add(operands, NULL);
    g_ptr_array_add(texts, &text);
    FOR_EACH(const struct span *, next, texts)
        add_names(&naming, *next);
    struct node *node = node_new(body->reader->arena, NODE_OPAQUE, text);
    node->name = OPAQUE_NAME;
    node->flags = FLAG_MAY_JUMP;
    node_set_children(body->reader->arena, node, (struct node **)operands->pdata, operands->len);
    g_array_append_val(body->recovered, text);
    body->function->has_stand_ins |= !body->was_damaged;
    return node;
}

static bool holds_error(struct span text, const struct compile_error *error)
{
    return text.source == error->span.source && text.begin <= error->span.begin &&
           error->span.begin <= text.end;
}

/* The error in the text, or else the first of all, which may have made something that the text uses invalid.
 */
static const struct compile_error *cause_of_loss(const struct recovery *recovery, struct span text)
{
    const struct compile_error *cause = NULL;
    for (guint i = recovery->errors->len; i-- > 0;) {
        struct compile_error *error = recovery->errors->pdata[i];
        error->costs_jump |= holds_error(text, error);
        if (holds_error(text, error) || !cause || !holds_error(text, cause))
            cause = error;
    }
    return cause;
}

static struct node *read_lost_text(struct body *body, struct span text)
{
    struct reader *reader = body->reader;
    struct span overwritten = stand_ins_overwritten_at(reader->recovery->stand_ins, text);
    if (!span_contains(overwritten, text))
        g_hash_table_add(reader->recovery->incomplete, body->function);
    struct span *kept = ARENA_NEW(reader->arena, struct span);
    *kept = text;
    g_ptr_array_add(reader->recovery->lost_texts, kept);
    if (!body->was_damaged && expansion_has(reader, text, is_jump_word)) {
        const struct compile_error *cause = cause_of_loss(reader->recovery, text);
        add_damage(reader, body->function, cause && holds_error(text, cause) ? cause->span : peek_word(text),
                   cause ? cause->message : "a jump lies in code that the compiler left out");
    }
    return opaque_node(body, text);
}

static struct span up_to_any(struct span rest, const char *signs)
{
    struct span text = {rest.source, rest.begin, rest.begin};
    int depth = 0;
    for (struct span word; next_word(&rest, &word); text.end = word.end) {
        char sign = word.source->text[word.begin];
        if (depth == 0 && strchr(signs, sign))
            break;
        depth += (strchr("([{", sign) != NULL) - (strchr(")]}", sign) != NULL);
    }
    return text;
}

/* NULL unless the text is one `return`. */
static struct node *read_lost_return(struct body *body, struct span text)
{
    struct span value = text;
    struct span keyword = {0};
    if (!next_word(&value, &keyword) || !word_is(keyword, "return") || up_to_any(value, ";").end < text.end ||
        expansion_has(body->reader, value, is_jump_word))
        return NULL;
    g_array_append_val(body->recovered, text);
    struct node *node = node_new(body->reader->arena, NODE_RETURN, text);
    node_set_children(body->reader->arena, node, (struct node *[]){read_lost_text(body, value)}, 1);
    return node;
}

/* In `total = ...` the target is written, whatever else happens. */
static struct node *read_lost_statement(struct body *body, struct span text)
{
    struct node *departure = read_lost_return(body, text);
    if (departure)
        return departure;
    struct node *opaque = read_lost_text(body, text);
    struct span value = text;
    struct span name = {0};
    struct span sign = {0};
    if (!next_word(&value, &name) || !next_word(&value, &sign) || !word_is(sign, "=") ||
        word_is(peek_word(value), "=") || opaque->count < 2 ||
        !word_is(name, opaque->children[1]->children[0]->variable->name))
        return opaque;
    struct node *target = opaque->children[1]->children[0];
    struct node *assignment = node_new(body->reader->arena, NODE_ASSIGN, text);
    target->span = name;
    node_set_children(body->reader->arena, assignment, (struct node *[]){target, opaque_node(body, value)},
                      2);
    return assignment;
}

static bool is_code_word(const char *word)
{
    return !g_str_equal(word, "_Pragma");
}

/* A macro that expands to nothing leaves no statement either, and one that ends the block is part of that. */
static struct span code_within(struct reader *reader, struct span gap, bool ends_block)
{
    struct span code = {0};
    bool has_name = false;
    for (struct raw_token token; next_live_token(reader, &gap, &token);) {
        g_autofree char *name = token.kind == RAW_NAME ? span_text(token.span) : NULL;
        const struct macro_definition *macro = name ? macro_named(reader, name) : NULL;
        struct span word =
            macro && macro->parameters.source ? macro_call_at(gap.source, token.span.begin) : token.span;
        gap.begin = MIN(word.end, gap.end);
        if (ends_block && word.end >= gap.end)
            break;
        bool is_code = macro ? expansion_has(reader, macro->body, is_code_word) : !word_is(word, ";");
        has_name |= is_code && name;
        if (is_code)
            code = code.source ? span_join(code, word) : word;
    }
    return has_name ? code : (struct span){0};
}

static struct span outermost_at(struct reader *reader, CXSourceLocation location, bool *is_in_macro)
{
    CXFile file = NULL;
    unsigned offset = 0;
    unsigned typed = 0;
    clang_getExpansionLocation(location, &file, NULL, NULL, &offset);
    clang_getFileLocation(location, NULL, NULL, NULL, &typed);
    *is_in_macro = typed != offset || is_from_macro(location);
    return (struct span){source_of(reader, file), offset, offset};
}

/* The text of a cursor, with the whole of each macro call that it begins or ends in. */
static struct span outermost_span(struct reader *reader, CXCursor cursor)
{
    CXSourceRange range = clang_getCursorExtent(cursor);
    bool is_in_macro = false;
    struct span begin = outermost_at(reader, clang_getRangeStart(range), &is_in_macro);
    struct span end = outermost_at(reader, clang_getRangeEnd(range), &is_in_macro);
    if (!begin.source || begin.source != end.source)
        return (struct span){0};
    begin.end = is_in_macro ? macro_call_at(end.source, end.begin).end : end.end;
    return begin;
}

void append_lost_code(struct body *body, CXCursor block, CXCursor before, CXCursor after,
                      GPtrArray *statements)
{
    struct reader *reader = body->reader;
    if (!reader->recovery || block.kind != CXCursor_CompoundStmt)
        return;
    bool is_first = clang_Cursor_isNull(before);
    bool is_last = clang_Cursor_isNull(after);
    struct span left = outermost_span(reader, is_first ? block : before);
    struct span right = outermost_span(reader, is_last ? block : after);
    if (!left.source || left.source != right.source)
        return;
    if (is_first)
        left.end = left.source->text[left.begin] == '{' ? left.begin + 1
                                                        : macro_call_at(left.source, left.begin).end;
    struct span gap = {left.source, left.end, is_last ? right.end : right.begin};
    struct span code = gap.begin < gap.end ? code_within(reader, gap, is_last) : (struct span){0};
    if (code.source)
        g_ptr_array_add(statements, read_lost_statement(body, code));
}

struct node *read_lost_branch(struct body *body, CXCursor empty)
{
    CXSourceLocation location = clang_getCursorLocation(empty);
    if (!body->reader->recovery || !word_is_name(peek_word(spelled_text(body->reader, location))))
        return NULL;
    struct span start = word_span(body->reader, location);
    if (!start.source || is_from_macro(location))
        return start.source ? read_lost_text(body, start) : NULL;
    return read_lost_statement(
        body, up_to_any((struct span){start.source, start.begin, body->function->extent.end}, ";)}"));
}

struct node *read_lost_initialiser(struct body *body, const struct variable *variable, struct span statement)
{
    if (!body->reader->recovery || variable->from_macro || !span_contains(statement, variable->span))
        return NULL;
    struct span declarator =
        up_to_any((struct span){statement.source, variable->span.end, statement.end}, "=,;:)");
    struct span rest = {statement.source, declarator.end, statement.end};
    struct span sign = {0};
    if (!next_word(&rest, &sign) || !word_is(sign, "="))
        return NULL;
    return read_lost_text(body, up_to_any(rest, ",;)"));
}

static bool is_accounted_for(const struct body *body, const struct compile_error *error)
{
    for (guint i = 0; i < body->recovered->len; i++) {
        if (holds_error(g_array_index(body->recovered, struct span, i), error))
            return true;
    }
    /* An operand of sizeof is not read. */
    FOR_EACH_NODE(node, body->function->body) {
        if (node->kind == NODE_LITERAL && !node_is_from_macro(node) && holds_error(node->span, error))
            return true;
    }
    return false;
}

/* The smallest statement of a block around the error. Of those that one macro call yields, it is the first.
 */
static struct node *statement_around(struct node *root, const struct compile_error *error)
{
    const struct node *smallest = NULL;
    FOR_EACH_NODE(node, root) {
        if (node != root && node->parent->kind == NODE_BLOCK && !node_is_label(node) &&
            holds_error(node->span, error) &&
            (!smallest || node->span.end - node->span.begin < smallest->span.end - smallest->span.begin))
            smallest = node;
    }
    return (struct node *)smallest;
}

static void insert_before(struct reader *reader, struct node *statement, struct node *node)
{
    struct node *block = statement->parent;
    g_autoptr(GPtrArray) children = g_ptr_array_new();
    for (uint32_t i = 0; i < block->count; i++)
        g_ptr_array_add(children, block->children[i]);
    g_ptr_array_insert(children, (gint)statement->index + (statement->kind == NODE_DECLARE), node);
    node_set_children(reader->arena, block, (struct node **)children->pdata, children->len);
}

void account_for_errors(struct body *body)
{
    struct function *function = body->function;
    struct recovery *recovery = body->reader->recovery;
    FOR_EACH(const struct compile_error *, error, recovery->errors) {
        if (error->function != function || body->was_damaged || error->is_about_member ||
            is_accounted_for(body, error))
            continue;
        struct node *statement = statement_around(function->body, error);
        if (statement)
            insert_before(body->reader, statement, read_lost_text(body, statement->span));
        else
            g_hash_table_add(recovery->incomplete, function);
    }
}
