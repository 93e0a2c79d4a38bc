/* A macro of an absent header reads as a call. Its name and its arguments tell whether it may jump or
 * suspend. */
#include "front/clang/recovery.h"

#include "front/clang/stand_in_scan.h"
#include "lex/words.h"

#include <string.h>

static const char *const waiting[] = {"yield",   "wait",  "sleep", "pause", "delay",
                                      "suspend", "spawn", "until", NULL};
static const char *const dying[] = {"unreachable", "fatal", "panic", "error_handler", "throw", NULL};
/* With an argument these stop a timer or a connection, and not the program. */
static const char *const stopping[] = {"abort", "halt", "reboot", "restart", "systemreset", NULL};

static bool speaks_of(const char *name, const char *const *words)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    while (*words && !strstr(lower, *words))
        words++;
    return *words != NULL;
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
    if (!speaks_of(name, waiting))
        return false;
    FOR_EACH_NODE(node, root) {
        struct span opening = node->expansion.source ? node->expansion : node->span;
        if (node == statement)
            break;
        if (is_dispatch(node) &&
            (is_of_family(name, opening) || (looks_like_macro(name) && !node_is_from_macro(statement) &&
                                             shares_state(statement->span, opening))))
            return true;
    }
    return false;
}

static bool ends_branch(const struct node *statement)
{
    const struct node *next = statement->parent->kind == NODE_BLOCK ? node_next_sibling(statement) : NULL;
    if (next)
        return next->kind == NODE_BREAK || next->kind == NODE_CASE || next->kind == NODE_DEFAULT;
    const struct node *control =
        statement->parent->kind == NODE_BLOCK ? statement->parent->parent : statement->parent;
    return control && (control->kind == NODE_IF || control->kind == NODE_SWITCH) &&
           !node_is_from_macro(control);
}

/* Only its declaration would say that `else panic("...");` does not come back. Elsewhere too much would hang
 * on a name. */
static bool seems_fatal(const struct node *call)
{
    int64_t condition = 1;
    if (call->kind != NODE_CALL || !ends_branch(call) || (call->function && call->function->never_returns))
        return false;
    if (speaks_of(call->name, (const char *const[]){"assert", NULL}))
        return constant_value(call_argument(call, 0), &condition) && condition == 0;
    return speaks_of(call->name, dying) ||
           (call_argument_count(call) == 0 && speaks_of(call->name, stopping));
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
    if (seems_fatal(statement)) {
        statement->function = ARENA_NEW(body->reader->arena, struct function);
        *statement->function =
            (struct function){.name = name, .title = name, .result = &unknown_type, .never_returns = true};
    }
    if (body->function->is_damaged || !may_suspend(body->function->body, statement, name))
        return;
    struct problem *problem = unit_add_problem(
        body->reader->unit, peek_word(statement->span), true,
        "'%s' may suspend in '%s', which is not defined; give the folder of its header with -p or `-- -I DIR`",
        body->function->title, name);
    problem->function = body->function;
    body->function->is_damaged = true;
}
