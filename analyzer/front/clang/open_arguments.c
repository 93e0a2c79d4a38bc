/*
 * In `port.send(n)` and `port.receive(n)`, with the type of `port` left open, no declaration says whether `n`
 * is an input or an out-parameter. Its uses do: a value that was just stored is there to be passed in, and a
 * result is there to be used. Where both fit, it stays an address that an unseen callee gets.
 */
#include "front/clang/reader.h"
#include "lex/words.h"
#include "model/models.h"

#include "base/each.h"

#include <string.h>

static const struct node *whole_variable(const struct node *object)
{
    while (object->kind == NODE_MEMBER ||
           (object->kind == NODE_INDEX && object->children[0]->type->kind == TYPE_ARRAY))
        object = object->children[0];
    bool is_own = object->kind == NODE_VARIABLE && object->variable->storage != STORAGE_GLOBAL;
    return is_own ? object : NULL;
}

struct node *open_argument(struct body *body, struct node *object)
{
    struct node *address = address_of(body->reader, object);
    if (whole_variable(object))
        g_ptr_array_add(body->open_arguments, address);
    return address;
}

/* The declaration or assignment that a mention of a variable is the target of, or NULL. */
static const struct node *store_into(const struct node *mention)
{
    if (mention->kind == NODE_DECLARE)
        return mention;
    return mention->parent->kind == NODE_ASSIGN && mention->index == 0 ? mention->parent : NULL;
}

bool is_placeholder(const struct node *value)
{
    int64_t number = 0;
    if (constant_value(value, &number))
        return number == 0 || number == -1;
    value = strip_casts(value);
    bool is_default_made = value && value->kind == NODE_CALL && call_argument_count(value) == 0 &&
                           !value->function && !value->children[0] &&
                           (!value->name || value->type->kind == TYPE_RECORD);
    return !value || value->kind == NODE_LITERAL || is_default_made ||
           (value->kind == NODE_LIST &&
            (value->count == 0 || (value->count == 1 && is_placeholder(value->children[0]))));
}

/* A variable's mentions in text order, and the place of an open argument among them. */
struct mentions {
    const GPtrArray *nodes;
    guint at;
};

static bool follows_unused_store(struct mentions mentions)
{
    const struct node *store = NULL;
    for (guint i = mentions.at; i-- > 0 && !store;) {
        const struct node *mention = mentions.nodes->pdata[i];
        store = store_into(mention);
        /* The second `n` of `n = n + 1` is no use of what is stored. */
        const struct node *statement = statement_of(mention);
        if (!store &&
            (statement->kind != NODE_ASSIGN || statement->children[0]->variable != mention->variable))
            return false;
    }
    if (!store || node_is_within(mentions.nodes->pdata[mentions.at], store))
        return false;
    return store->operation != OPERATION_NONE || !is_placeholder(store->children[store->count - 1]);
}

enum fate { FATE_OPEN, FATE_USED, FATE_REPLACED };

static enum fate fate_at(const struct node *mention, const struct node *argument)
{
    const struct node *store = store_into(mention);
    if (!store || store->operation != OPERATION_NONE)
        return FATE_USED;
    if (store->kind == NODE_ASSIGN && node_mentions(store->children[1], mention->variable))
        return FATE_USED;
    return store->parent->kind == NODE_BLOCK && node_is_within(argument, store->parent) ? FATE_REPLACED
                                                                                        : FATE_OPEN;
}

static bool repeats(const struct node *loop)
{
    int64_t condition = 1;
    return node_is_loop(loop) && !(constant_value(node_child(loop, 0), &condition) && condition == 0);
}

static enum fate fate_within(struct mentions mentions, guint from, guint to, const struct node *scope)
{
    enum fate fate = FATE_OPEN;
    for (guint i = from; i < to && fate == FATE_OPEN; i++) {
        if (!scope || node_is_within(mentions.nodes->pdata[i], scope))
            fate = fate_at(mentions.nodes->pdata[i], mentions.nodes->pdata[mentions.at]);
    }
    return fate;
}

/* Whether code after the call, or in a later lap of a loop around it, could use what the callee wrote. */
static bool is_used_afterwards(struct mentions mentions)
{
    enum fate later = fate_within(mentions, mentions.at + 1, mentions.nodes->len, NULL);
    for (const struct node *loop = mentions.nodes->pdata[mentions.at]; loop && later != FATE_USED;
         loop = loop->parent) {
        if (repeats(loop) && fate_within(mentions, mentions.at + 1, mentions.nodes->len, loop) == FATE_OPEN &&
            fate_within(mentions, 0, mentions.at, loop) == FATE_USED)
            return true;
    }
    return later == FATE_USED;
}

enum role { ROLE_INPUT, ROLE_RESULT_UNUSED, ROLE_MAY_BE_OUTPUT };

static bool has_part(const char *macro, const char *word)
{
    g_auto(GStrv) parts = g_strsplit(macro, "_", -1);
    return g_strv_contains((const char *const *)parts, word);
}

static bool is_named_for_output(const char *macro)
{
    return has_part(macro, "GET") || has_part(macro, "READ") || has_part(macro, "RECV");
}

/* The first argument of `send` or `setLevel`. A later one may be a count or an error to fill in. */
static bool is_named_for_input(const struct node *address)
{
    static const char *const verbs[] = {"send", "write", "print",    "println", "put",
                                        "push", "emit",  "transmit", "append",  "set"};
    const struct node *call = address->parent;
    bool is_first = address == call_argument(call, call->flags & FLAG_METHOD ? 1 : 0);
    /* A macro sets its first argument, or a register, to the others. */
    if (call->name && looks_like_macro(call->name))
        return !is_first && !is_named_for_output(call->name) &&
               (has_part(call->name, "SET") || has_part(call->name, "WRITE"));
    for (size_t i = 0; is_first && call->name && i < G_N_ELEMENTS(verbs); i++) {
        if (g_str_has_prefix(call->name, verbs[i]) && !g_ascii_islower(call->name[strlen(verbs[i])]))
            return true;
    }
    return false;
}

static bool always_jumps(const struct node *statement)
{
    while (statement->kind == NODE_BLOCK && statement->count > 0)
        statement = statement->children[statement->count - 1];
    return statement->kind == NODE_RETURN || statement->kind == NODE_GOTO || statement->kind == NODE_BREAK ||
           statement->kind == NODE_CONTINUE || statement->kind == NODE_THROW;
}

/* After `if (error) return;` the variable holds nothing to pass in. */
static bool is_spent_status(struct mentions mentions)
{
    for (guint i = mentions.at; i-- > 0 && !store_into(mentions.nodes->pdata[i]);) {
        const struct node *test = mentions.nodes->pdata[i];
        while (test->parent->kind == NODE_CAST)
            test = test->parent;
        const struct node *guard = test->parent;
        if (guard->kind == NODE_IF && test->index == 0 && always_jumps(guard->children[1]) &&
            !node_is_within(mentions.nodes->pdata[mentions.at], guard->children[1]))
            return true;
    }
    return false;
}

/* `bits >> n` gives a value to work with, where `input >> n` is a statement or a test. */
static bool is_shift(const struct node *call)
{
    if (g_strcmp0(call->name, "operator>>") != 0)
        return false;
    const struct node *user = call->parent;
    return user->kind == NODE_ASSIGN || user->kind == NODE_DECLARE || user->kind == NODE_CAST ||
           (user->kind == NODE_CALL && g_strcmp0(user->name, call->name) != 0) ||
           (user->kind == NODE_BINARY && user->operation != OPERATION_AND && user->operation != OPERATION_OR);
}

static bool is_input_by_model(const struct node *call)
{
    effect_set kinds = call->name && !(call->flags & FLAG_METHOD) ? name_effects(NULL, call->name) : 0;
    return kinds && !(kinds & ~(EFFECT_READ | EFFECT_BLOCK | EFFECT_IDENTITY | EFFECT_WEAK));
}

static bool counts_loop_around(const struct node *mention)
{
    for (const struct node *part = mention; part->parent; part = part->parent) {
        const struct node *step =
            part->parent->kind == NODE_FOR && part->index == 1 ? node_child(part->parent, 2) : NULL;
        if (step && step->kind == NODE_ASSIGN && step->children[0]->variable == mention->variable)
            return true;
    }
    return false;
}

/* As in `level = limit(level, 100)` or `mask & ~FLAG(pin)`. What fills its argument gives a status, if
 * anything. */
static bool is_calculation(const struct node *call, const struct variable *variable)
{
    const struct node *user = call->parent;
    if (user->kind == NODE_ASSIGN && user->children[0]->variable == variable)
        return true;
    return call->name && looks_like_macro(call->name) && !is_named_for_output(call->name) &&
           (user->kind == NODE_INDEX ||
            ((user->kind == NODE_BINARY || user->kind == NODE_UNARY) &&
             (user->operation == OPERATION_OTHER || user->operation <= OPERATION_MULTIPLY) &&
             user->operation != OPERATION_NOT));
}

static enum role role_by_use(GHashTable *by_variable, const struct node *address)
{
    const struct node *variable = whole_variable(address->children[0]);
    struct mentions mentions = {g_hash_table_lookup(by_variable, variable->variable), 0};
    if (!mentions.nodes || !g_ptr_array_find((GPtrArray *)mentions.nodes, variable, &mentions.at))
        return ROLE_MAY_BE_OUTPUT;
    /* No finding may rest on how an absent declaration takes its arguments. */
    bool is_absent = (address->parent->flags & FLAG_STAND_IN) != 0;
    if ((follows_unused_store(mentions) && !is_absent) || is_named_for_input(address) ||
        is_shift(address->parent) || is_input_by_model(address->parent) || counts_loop_around(variable) ||
        is_calculation(address->parent, variable->variable))
        return ROLE_INPUT;
    return is_used_afterwards(mentions) || is_spent_status(mentions) ? ROLE_MAY_BE_OUTPUT
                                                                     : ROLE_RESULT_UNUSED;
}

static GHashTable *mentions_by_variable(const struct node *root)
{
    GHashTable *by_variable = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    FOR_EACH_NODE(node, root) {
        if (!node->variable)
            continue;
        if (!g_hash_table_contains(by_variable, node->variable))
            g_hash_table_insert(by_variable, node->variable, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_variable, node->variable), (void *)node);
    }
    return by_variable;
}

static bool is_same_parameter(const struct node *a, const struct node *b)
{
    const char *callee = a->parent->name;
    return a->index == b->index && g_strcmp0(callee, b->parent->name) == 0 &&
           (callee || same_expression(a->parent->children[0], b->parent->children[0]));
}

static bool has_role_somewhere(const GPtrArray *addresses, const enum role *roles, const struct node *address,
                               enum role role)
{
    FOR_EACH(const struct node *, other, addresses) {
        if (roles[other_at] == role && is_same_parameter(address, other))
            return true;
    }
    return false;
}

void settle_open_arguments(struct body *body)
{
    const GPtrArray *addresses = body->open_arguments;
    if (addresses->len == 0)
        return;
    g_autoptr(GHashTable) by_variable = mentions_by_variable(body->function->body);
    g_autofree enum role *roles = g_new(enum role, addresses->len);
    FOR_EACH(const struct node *, address, addresses)
        roles[address_at] = role_by_use(by_variable, address);
    FOR_EACH(const struct node *, address, addresses) {
        /* One parameter has one role, so a call that leaves it open follows the others. */
        bool is_input = has_role_somewhere(addresses, roles, address, ROLE_INPUT) ||
                        !has_role_somewhere(addresses, roles, address, ROLE_MAY_BE_OUTPUT);
        if (!is_input)
            continue;
        struct node *value = address->parent->children[address->index] = address->children[0];
        value->parent = address->parent;
        value->index = address->index;
    }
}
