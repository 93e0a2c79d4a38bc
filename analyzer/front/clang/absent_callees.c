/* What has no declaration may be a function or a macro, and what has no type may be an array or a pointer. */
#include "front/clang/recovery.h"

#include "front/clang/stand_in_scan.h"
#include "lex/words.h"

#include <string.h>

static void replace_child(struct node *parent, uint32_t index, struct node *child)
{
    parent->children[index] = child;
    if (child) {
        child->parent = parent;
        child->index = index;
    }
}

static bool is_in_frame(const struct node *object)
{
    while (object->kind == NODE_MEMBER)
        object = object->children[0];
    return object->kind == NODE_VARIABLE && object->variable->storage <= STORAGE_PARAMETER;
}

/* Whether the object, or a part of it, is the target of an assignment. */
static bool is_written(const struct node *root, const struct node *object, bool in_part)
{
    FOR_EACH_NODE(node, root) {
        const struct node *target = node->kind == NODE_ASSIGN ? node->children[0] : NULL;
        while (target && in_part && (target->kind == NODE_MEMBER || target->kind == NODE_INDEX))
            target = target->children[0];
        if (target && same_expression(target, object))
            return true;
    }
    return false;
}

static void name_callee(struct reader *reader, struct node *call)
{
    const struct node *callee = call->children[0];
    bool is_absent = callee && callee->kind == NODE_VARIABLE && callee->variable->is_invalid &&
                     callee->variable->storage == STORAGE_GLOBAL;
    bool has_failed = callee && (call->flags & FLAG_STAND_IN);
    if (is_absent) {
        call->name = unqualified(callee->variable->name);
        call->function = NULL;
        g_autofree char *scope =
            g_strndup(callee->variable->name, (gsize)MAX(call->name - callee->variable->name - 1, 0));
        call->owner = *scope ? arena_string(reader->arena, unqualified(scope)) : NULL;
    } else if (has_failed && callee->name && (callee->kind == NODE_FUNCTION || callee->kind == NODE_OTHER)) {
        call->name = callee->name;
    } else {
        return;
    }
    call->flags |= FLAG_STAND_IN;
    replace_child(call, 0, NULL);
}

/* In C++ a member that is called is a method, whose first argument points to the receiver. */
static void name_method(struct reader *reader, struct node *call)
{
    struct node *member = call->children[0];
    if (!member || member->kind != NODE_MEMBER || !(call->flags & FLAG_STAND_IN) ||
        reader->unit->language != LANGUAGE_CXX)
        return;
    struct node *receiver = member->children[0];
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    g_ptr_array_add(parts, NULL);
    g_ptr_array_add(parts, node_is_object(receiver) ? address_of(reader, receiver) : receiver);
    for (uint32_t i = 1; i < call->count; i++)
        g_ptr_array_add(parts, call->children[i]);
    call->name = member->name;
    call->owner = receiver->type->name;
    call->flags |= FLAG_METHOD;
    node_set_children(reader->arena, call, (struct node **)parts->pdata, parts->len);
}

/* A macro may assign its argument, as in SAVE_INTERRUPTS(mask). One with a format prints it. */
static void open_macro_arguments(struct body *body, struct node *call)
{
    for (uint32_t i = 1; i < call->count; i++) {
        if (call->children[i]->kind == NODE_LITERAL && call->children[i]->type->kind == TYPE_ARRAY)
            return;
    }
    for (uint32_t i = 1; i < call->count; i++) {
        struct node *argument = call->children[i];
        bool is_own =
            (argument->kind == NODE_VARIABLE || argument->kind == NODE_MEMBER) && is_in_frame(argument);
        if (is_own && argument->type->kind != TYPE_ARRAY && argument->type->kind != TYPE_POINTER)
            replace_child(call, i, open_argument(body, argument));
    }
}

/* Stands for the object at `address`, which it may write and does not read. */
static struct node *opaque_use(struct reader *reader, struct node *address)
{
    struct node *opaque = node_new(reader->arena, NODE_OPAQUE, address->span);
    opaque->name = OPAQUE_NAME;
    node_set_children(reader->arena, opaque, (struct node *[]){NULL, address}, 2);
    return opaque;
}

/* The parameter may point to const. So a local that has a value of its own is not taken to get another. */
static void doubt_outputs(struct reader *reader, struct node *call)
{
    for (uint32_t i = 1 + ((call->flags & FLAG_METHOD) != 0); i < call->count; i++) {
        struct node *argument = call->children[i];
        const struct node *object = strip_casts(argument);
        if (object->kind == NODE_ADDRESS)
            object = object->children[0];
        else if (object->type->kind != TYPE_ARRAY)
            continue;
        const struct node *declaration = object->kind == NODE_VARIABLE ? object->variable->declaration : NULL;
        if (declaration && object->variable->storage == STORAGE_LOCAL &&
            !is_placeholder(node_child(declaration, 0)) && !is_written(declaration->parent, object, true))
            replace_child(call, i, opaque_use(reader, argument));
    }
}

static void settle_call(struct body *body, struct node *call)
{
    struct reader *reader = body->reader;
    name_callee(reader, call);
    name_method(reader, call);
    if (call->name && !call->children[0] && !(call->function && call->function->origin) &&
        g_hash_table_contains(reader->recovery->undeclared_calls, call->name))
        call->flags |= FLAG_STAND_IN;
    if ((call->flags & FLAG_STAND_IN) && call->name && looks_like_macro(call->name) &&
        reader->unit->language == LANGUAGE_C)
        open_macro_arguments(body, call);
    /* One argument of unknown type takes the call's type away. */
    if (call->function && call->type->kind == TYPE_UNKNOWN && reader->unit->language == LANGUAGE_C)
        call->type = call->function->result;
    /* A pointer of unknown type may lead to a coroutine, as in a scheduler's loop. */
    if (call->children[0] && call->type->kind == TYPE_UNKNOWN)
        call->flags |= FLAG_MAY_JUMP;
}

/* `frame.bytes[0]` uses a part of `frame` or else reads a pointer in it. Only an assignment would show which.
 */
static void settle_element(struct body *body, struct node *element)
{
    struct node *base = element->children[0];
    if (base->kind != NODE_MEMBER || base->type->kind != TYPE_UNKNOWN || !is_in_frame(base) ||
        is_written(body->function->body, base, false))
        return;
    replace_child(element, 0, opaque_use(body->reader, address_of(body->reader, base)));
}

void doubt_absent_callees(struct body *body)
{
    FOR_EACH_NODE(node, body->function->body) {
        /* C knows the parameters of its library's functions. */
        if (node->kind == NODE_CALL && (node->flags & FLAG_STAND_IN) &&
            !(node->function && node->function->parameter_count > 0))
            doubt_outputs(body->reader, (struct node *)node);
    }
}

static bool has_stand_ins_in_text(const struct stand_ins *set, const struct function *function)
{
    struct span heading = peek_word(function->extent);
    g_autofree char *first = heading.source ? span_text(heading) : NULL;
    return (first && stand_ins_kind(set, first) >= STAND_IN_NAMING_MACRO) ||
           stand_ins_overwritten_at(set, function->extent).source;
}

static bool may_be_constant(const struct node *node)
{
    if (node->kind == NODE_VARIABLE)
        return node->variable->is_invalid && node->variable->storage == STORAGE_GLOBAL &&
               looks_like_macro(unqualified(node->variable->name));
    if (node->kind != NODE_CALL || !(node->flags & FLAG_STAND_IN) || !node->name ||
        !looks_like_macro(node->name))
        return false;
    for (uint32_t i = 1; i < node->count; i++) {
        const struct node *argument = node->children[i];
        if (argument->kind != NODE_CONSTANT && argument->type->kind != TYPE_ARRAY &&
            !may_be_constant(argument))
            return false;
    }
    return node->count > 1;
}

static struct node *wrapped_in(struct reader *reader, enum node_kind kind, struct node *first,
                               struct node *second)
{
    struct node *node = node_new(reader->arena, kind, first->span);
    node_set_children(reader->arena, node, (struct node *[]){first, second}, 2);
    return node;
}

static bool is_set_by_text(const struct node *root, const struct variable *variable)
{
    FOR_EACH_NODE(node, root) {
        const struct node *user =
            node->kind == NODE_VARIABLE && node->variable == variable ? node->parent : NULL;
        if (user &&
            (user->kind == NODE_ASSIGN ? node->index == 0
                                       : user->kind == NODE_ADDRESS && user->parent->kind != NODE_OPAQUE))
            return true;
    }
    return !is_placeholder(node_child(variable->declaration, 0));
}

/* As in `FOR_EACH(index, item)`, where each lap may work the item out from the index. */
static bool is_given_index(const struct node *header)
{
    FOR_EACH_NODE(node, header) {
        if (node->kind == NODE_VARIABLE && node->variable->type->kind == TYPE_SCALAR)
            return true;
    }
    return false;
}

/* In `FOR_EACH(item, list)`, a local pointer that nothing else sets is the iterator: each lap gives it a
 * value, and the step to the next needs that. */
static void settle_iterators(struct body *body, struct node *loop)
{
    struct reader *reader = body->reader;
    const struct node *header = strip_casts(loop->children[0]);
    g_autofree char *macro =
        header && header->kind == NODE_OPAQUE ? span_text(peek_word(header->span)) : NULL;
    if (!macro || !names_loop(macro) || is_given_index(header))
        return;
    for (uint32_t i = 1; i < header->count; i++) {
        const struct node *named = node_child(header->children[i], 0);
        const struct variable *variable = named ? named->variable : NULL;
        if (!variable || variable->storage != STORAGE_LOCAL || variable->type->kind != TYPE_POINTER ||
            !variable->declaration || is_set_by_text(body->function->body, variable))
            continue;
        struct node *mentions = ARENA_ARRAY(reader->arena, struct node, 2);
        mentions[0] = mentions[1] = *named;
        struct node *start =
            wrapped_in(reader, NODE_ASSIGN, &mentions[0], node_new(reader->arena, NODE_OTHER, named->span));
        struct node *lap = wrapped_in(reader, NODE_BLOCK, start, loop->children[1]);
        replace_child(loop, 1, wrapped_in(reader, NODE_BLOCK, lap, &mentions[1]));
    }
}

void settle_absent_names(struct body *body)
{
    body->function->has_stand_ins |= has_stand_ins_in_text(body->reader->recovery->stand_ins, body->function);
    FOR_EACH_NODE(visited, body->function->body) {
        struct node *node = (struct node *)visited;
        if (node->kind == NODE_CALL && node->count > 0)
            settle_call(body, node);
        else if (node->kind == NODE_INDEX)
            settle_element(body, node);
        else if (node->kind == NODE_WHILE)
            settle_iterators(body, node);
        node->flags |= may_be_constant(node) ? FLAG_MAY_BE_CONSTANT : 0;
        settle_absent_statement(body, node);
        body->function->has_stand_ins |= node->type->is_stand_in || (node->flags & FLAG_STAND_IN) ||
                                         (node->kind == NODE_DECLARE && node->variable->type->is_stand_in);
    }
}
