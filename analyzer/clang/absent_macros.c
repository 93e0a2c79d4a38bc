/* A macro of an absent header reads as a call. Its name and its arguments tell whether it may jump or
 * suspend. */
#include "clang/recovery.h"

#include "lex/words.h"
#include "clang/stand_in_scan.h"

#include <string.h>

static bool speaks_of_waiting(const char *name)
{
    static const char *const verbs[] = {"yield",   "wait",  "sleep", "pause", "delay",
                                        "suspend", "spawn", "until", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (const char *const *verb = verbs; *verb; verb++) {
        if (strstr(lower, *verb))
            return true;
    }
    return false;
}

/* As PT_BEGIN and PT_YIELD_TIME are. */
static bool is_of_family(const char *name, struct span macro_call)
{
    g_autofree char *macro = span_text(peek_word(macro_call));
    size_t length = strcspn(macro, "_");
    return length > 0 && macro[length] == '_' && strncmp(name, macro, length + 1) == 0;
}

static char *first_argument(struct span call)
{
    struct span name = {0};
    struct span word = {0};
    if (!next_word(&call, &name) || !next_word(&call, &word) || !word_is(word, "("))
        return NULL;
    GString *text = g_string_new(NULL);
    while (next_word(&call, &word) && !word_is(word, ",") && call.begin < call.end)
        g_string_append_len(text, word.source->text + word.begin, word.end - word.begin);
    return g_string_free(text, text->len == 0);
}

static bool shares_state(struct span call, struct span opening)
{
    g_autofree char *own = first_argument(call);
    g_autofree char *state = first_argument(opening);
    return own && g_strcmp0(own, state) == 0;
}

static bool is_dispatch(const struct node *node)
{
    return node->kind == NODE_ASYNC_BEGIN ||
           ((node->kind == NODE_SWITCH || node->kind == NODE_GOTO_INDIRECT) && node_is_from_macro(node));
}

/* A name that speaks of waiting is not enough: an SDK has many, and they block. */
static bool may_suspend(const struct node *root, const struct node *statement, const char *name)
{
    if (!speaks_of_waiting(name))
        return false;
    FOR_EACH_NODE(node, root) {
        struct span opening = node->expansion.source ? node->expansion : node->span;
        if (node == statement)
            break;
        if (is_dispatch(node) && (is_of_family(name, opening) ||
                                  (looks_like_macro(name) && shares_state(statement->span, opening))))
            return true;
    }
    return false;
}

void settle_absent_statement(struct body *body, struct node *statement)
{
    bool is_word = statement->kind == NODE_VARIABLE && statement->variable->is_invalid &&
                   statement->variable->storage == STORAGE_GLOBAL;
    const char *name = is_word ? statement->variable->name : statement->name;
    if (!(is_word || (statement->flags & FLAG_STAND_IN)) || !name || (statement->flags & FLAG_METHOD) ||
        statement_of(statement) != statement)
        return;
    if (is_word || looks_like_macro(name))
        statement->flags |= FLAG_MAY_JUMP;
    if (body->function->is_damaged || !may_suspend(body->function->body, statement, name))
        return;
    struct problem *problem = unit_add_problem(
        body->reader->unit, peek_word(statement->span), true,
        "'%s' may suspend in '%s', which is not defined; give the folder of its header with -p or `-- -I DIR`",
        body->function->title, name);
    problem->function = body->function;
    body->function->is_damaged = true;
}
