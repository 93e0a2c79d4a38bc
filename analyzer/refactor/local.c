/* Gives a lost local a home that lasts: a field of the state struct, or static storage. */
#include "refactor/child_drop.h"
#include "refactor/offer.h"
#include "refactor/prologue.h"
#include "refactor/state_struct.h"
#include "refactor/uses.h"
#include "refactor/wipes.h"
#include "shapes/instances.h"

#include <string.h>

struct local {
    struct declaration declaration;
    const char *name;   /* of the field or the static */
    const char *target; /* what its uses become */
    GArray *uses;
};

struct move {
    struct draft *draft;
    const struct coroutine *coroutine;
    const struct state_struct *state; /* NULL for a static */
    GPtrArray *locals;                /* one, or all that the header of a `for` declares */
    GArray *rewritten;                /* the spans whose uses are already seen to */
};

static bool is_name_taken(const struct move *move, const struct variable *variable, const char *name)
{
    if (move->state)
        return has_member(move->state->record, name);
    /* A loop's variable gets a wider scope, where it must neither hide another nor meet one. */
    const struct mentions *mentions = mentions_of(move->draft, move->coroutine->function, name);
    if (!g_str_equal(name, variable->name))
        return mentions->words->len > 0 || mentions->nodes->len > 0;
    FOR_EACH(const struct node *, node, mentions->nodes) {
        const struct variable *other = node->variable;
        if (other ? other != variable && (!other->declaration ||
                                          node_is_within(variable->declaration, other->declaration->parent))
                  : node->kind == NODE_CALL || node->kind == NODE_FUNCTION)
            return true;
    }
    return false;
}

/* Fixes are made side by side, so each reserves a name that the others do not pick. */
static const char *free_name(const struct move *move, const struct declaration *declaration)
{
    const struct variable *variable = declaration->variable;
    const void *scope = move->state ? (const void *)move->state->record : move->coroutine;
    if (!move->state && !declaration->loop)
        return variable->name;
    for (unsigned count = 1;; count++) {
        const char *name =
            arena_printf(move->draft->arena, count > 1 ? "%s_%u" : "%s", variable->name, count);
        void **owner = draft_memo(move->draft, scope, arena_printf(move->draft->arena, "name %s", name));
        if (*owner ? *owner == variable : !is_name_taken(move, variable, name)) {
            *owner = (void *)variable;
            return name;
        }
    }
}

/* A field is no constant, so it cannot be an array's length. */
static bool is_in_a_type(const struct move *move, const struct local *local)
{
    for (guint i = 0; local->declaration.variable->type->is_const && i < local->uses->len; i++) {
        const struct node *body = function_body(move->coroutine->function);
        struct span use = SPAN_AT(local->uses, i);
        for (const struct node *node = body; node;
             node = span_contains(node->span, use) ? node_next(node, body) : node_after(node, body)) {
            if (node->kind == NODE_DECLARE && span_contains(node->variable->declarator, use))
                return true;
        }
    }
    return false;
}

static bool can_rewrite(const struct move *move, const struct local *local)
{
    struct draft *draft = move->draft;
    const struct variable *variable = local->declaration.variable;
    if (!move->state)
        return true;
    struct span last = variable->span;
    if (!is_in_prologue(move->coroutine, variable) &&
        !reaches_state(draft, move->coroutine, move->state, last))
        return false;
    for (guint i = 0; i < local->uses->len; i++) {
        last = SPAN_AT(local->uses, i);
        if (!span_contains(local->declaration.own, last) &&
            !reaches_state(draft, move->coroutine, move->state, last))
            return false;
    }
    const struct wipes *wipes = wipes_in(draft, move->coroutine->function, move->state->record);
    doubt_wipes(draft, wipes);
    return !wipes->seen || wipes->seen->span.end > last.begin;
}

static bool add_local(struct move *move, const struct variable *variable)
{
    struct draft *draft = move->draft;
    struct function *function = move->coroutine->function;
    struct local *local = ARENA_NEW(draft->arena, struct local);
    if (!read_declaration_parts(draft, function, variable, &local->declaration))
        return false;
    local->name = free_name(move, &local->declaration);
    local->target = arena_printf(draft->arena, "%s%s", move->state ? move->state->prefix : "", local->name);
    bool keeps_name = g_str_equal(local->target, variable->name);
    local->uses = uses_of(draft, function, variable);
    local->uses = local->uses || !keeps_name ? local->uses : array_in(draft->arena, sizeof(struct span));
    if (move->state)
        draft_rely(draft, PREMISE_CAN_GROW, move->state->record, local->name);
    g_ptr_array_add(move->locals, local);
    return local->uses && !is_in_a_type(move, local) && can_rewrite(move, local);
}

/* The header of a `for` has no room for both a declaration and an assignment, so its variables go together.
 */
static bool add_locals(struct move *move, const struct variable *variable)
{
    const struct node *scope = variable->declaration->parent;
    const struct node *last = scope->children[scope->count - 1];
    if (!last || last->kind != NODE_FOR || last->span.begin > variable->span.begin)
        return add_local(move, variable);
    for (uint32_t i = 0; i + 1 < scope->count; i++) {
        if (scope->children[i]->kind != NODE_DECLARE || !add_local(move, scope->children[i]->variable))
            return false;
    }
    return true;
}

/* The text with its uses rewritten, for a caller that replaces or removes the original. */
static const char *take_text(struct move *move, struct span text)
{
    g_autoptr(GString) result = g_string_new(NULL);
    uint32_t copied = text.begin;
    FOR_EACH_WORD(word, text) {
        FOR_EACH(const struct local *, local, move->locals) {
            for (guint i = 0; i < local->uses->len; i++) {
                if (!span_equal(SPAN_AT(local->uses, i), word))
                    continue;
                g_string_append_len(result, text.source->text + copied, word.begin - copied);
                g_string_append(result, local->target);
                copied = word.end;
            }
        }
    }
    g_string_append_len(result, text.source->text + copied, text.end - copied);
    g_array_append_val(move->rewritten, text);
    return arena_string(move->draft->arena, result->str);
}

static void rewrite_other_uses(struct move *move, const struct local *local)
{
    for (guint i = 0; i < local->uses->len; i++) {
        bool is_done = false;
        for (guint k = 0; k < move->rewritten->len; k++)
            is_done |= span_contains(SPAN_AT(move->rewritten, k), SPAN_AT(local->uses, i));
        if (!is_done && !word_is(SPAN_AT(local->uses, i), local->target))
            draft_replace(move->draft, SPAN_AT(local->uses, i), local->target);
    }
}

/* "" without an initialiser, and NULL if it cannot become an assignment. */
static const char *first_assignment(struct move *move, const struct local *local)
{
    struct span value = local->declaration.value;
    return value.source
               ? assignment_of(move->draft, &local->declaration, local->target, take_text(move, value))
               : "";
}

static const char *static_declaration(struct move *move, const struct local *local)
{
    return arena_printf(move->draft->arena, "static %s;",
                        declared_as(move->draft, &local->declaration, local->name));
}

/* The nearest statement around the loop that a declaration can stand before. */
static const struct node *statement_with_room(const struct node *loop)
{
    const struct node *node = loop;
    for (; node->parent; node = node->parent) {
        const struct node *previous = node->index > 0 ? node->parent->children[node->index - 1] : NULL;
        bool is_labelled = previous && (previous->kind == NODE_CASE || previous->kind == NODE_DEFAULT ||
                                        previous->kind == NODE_LABEL);
        if (node->parent->kind == NODE_BLOCK && !(node->parent->flags & FLAG_IMPLICIT) && !is_labelled &&
            !same_expansion(node, node->parent))
            return node;
    }
    return NULL;
}

static bool rewrite_loop_header(struct move *move)
{
    struct draft *draft = move->draft;
    const struct declaration *first = &((const struct local *)move->locals->pdata[0])->declaration;
    const struct node *room = statement_with_room(first->loop);
    g_autoptr(GString) header = g_string_new(NULL);
    struct span whole = first->variable->specifiers;
    FOR_EACH(const struct local *, local, move->locals) {
        const char *assignment = first_assignment(move, local);
        if (!assignment || (!move->state && !room) ||
            has_comment(span_between(whole, local->declaration.own)))
            return false;
        g_string_append_printf(header, "%s%.*s", header->len > 0 && *assignment ? ", " : "",
                               (int)strlen(assignment) - (*assignment != '\0'), assignment);
        whole = span_join(whole, local->declaration.own);
        if (!move->state)
            draft_insert_before(draft, move->coroutine->function, room->span,
                                static_declaration(move, local));
        else if (!add_field(draft, move->state->record, &local->declaration, local->name, ""))
            return false;
    }
    draft_replace(draft, whole, header->str);
    return !is_in_prologue(move->coroutine, first->variable);
}

static bool move_setters(struct move *move, const struct local *local, const char *assignment)
{
    const GPtrArray *setters =
        movable_setters(move->draft, move->coroutine, &local->declaration, local->uses);
    if (!setters)
        return false;
    g_autoptr(GString) statements = g_string_new(assignment);
    FOR_EACH(const struct node *, setter, setters) {
        struct span statement = with_semicolon(setter->span);
        g_string_append_printf(statements, "%s%s", statements->len > 0 ? BREAK : "",
                               take_text(move, statement));
        draft_remove(move->draft, statement);
    }
    return statements->len == 0 ||
           insert_at_start(move->draft, move->coroutine, &local->declaration, setters, statements->str);
}

/* The comment after a declaration that goes away is about the variable, so it goes along to the field. */
static const char *take_comment(struct move *move, struct declaration *declaration)
{
    struct span braces = move->state->record->braces;
    struct span tail = line_tail(declaration->statement);
    bool is_alone = !declaration->comma_before.source && word_is(declaration->sign_after, ";") &&
                    starts_line(declaration->statement);
    struct span close = {braces.source, braces.end - 1, braces.end};
    if (!is_alone || !has_comment(tail) || !on_same_line(tail, end_of(tail)) || !starts_line(close))
        return "";
    declaration->statement.end = tail.end;
    return arena_printf(move->draft->arena, " %s",
                        g_strstrip(arena_own(move->draft->arena, span_text(tail), g_free)));
}

static bool rewrite_statement(struct move *move, struct local *local)
{
    struct draft *draft = move->draft;
    const char *assignment = first_assignment(move, local);
    bool runs_each_poll = is_in_prologue(move->coroutine, local->declaration.variable);
    if (!assignment || (runs_each_poll && !move_setters(move, local, assignment)))
        return false;
    const char *in_place = *assignment && !runs_each_poll ? assignment : NULL;
    const struct variable *variable = local->declaration.variable;
    const struct node *next = node_next_sibling(variable->declaration);
    if (in_place && !local->declaration.is_modern && next && next->kind == NODE_DECLARE) {
        const struct node *last = last_declaration_from(next, variable, has_constant_value(variable));
        if (!last && draft->unit->is_c89)
            return false;
        if (last)
            draft_insert_after(draft, with_semicolon(last->span), last->span, g_steal_pointer(&in_place));
    }
    /* The line that ends a paragraph goes last, when it can tell whether the blank line is to go too. */
    draft->commutes &= in_place || !move->state || !ends_paragraph(local->declaration.statement);
    if (!move->state) {
        const char *declared = static_declaration(move, local);
        in_place = in_place ? arena_printf(draft->arena, "%s" BREAK "%s", declared, in_place) : declared;
    } else if (!add_field(draft, move->state->record, &local->declaration, local->name,
                          in_place ? "" : take_comment(move, &local->declaration))) {
        return false;
    }
    replace_declarator(draft, &local->declaration, in_place);
    return true;
}

/* A future that becomes part of the state is from then on for drop() to release. */
static bool add_drops(struct move *move, const struct local *local)
{
    GPtrArray *points = arena_list(move->draft->arena);
    for (guint i = 0; move->coroutine->mechanism == MECHANISM_ASYNC && i < move->coroutine->points->len;
         i++) {
        struct point *point = move->coroutine->points->pdata[i];
        const struct node *child = node_child(point->label, 0);
        if (child && child->variable == local->declaration.variable && !awaits_pointer(point))
            g_ptr_array_add(points, point);
    }
    move->draft->commutes &= points->len == 0;
    return points->len == 0 || !move->state ||
           draft_child_drop(move->draft, move->coroutine, points, local->target);
}

static bool draft_move(struct move *move, const struct variable *variable)
{
    if (!add_locals(move, variable))
        return false;
    struct local *first = move->locals->pdata[0];
    if (!(first->declaration.loop ? rewrite_loop_header(move) : rewrite_statement(move, first)))
        return false;
    FOR_EACH(const struct local *, local, move->locals) {
        rewrite_other_uses(move, local);
        if (!add_drops(move, local))
            return false;
    }
    return true;
}

void offer_lasting_local(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                         const struct variable *variable)
{
    struct draft *draft = draft_new(drafter, finding, coroutine->function);
    if (!draft || !coroutine->dispatch || !variable->declaration || !variable->declaration->parent)
        return;
    struct move move = {draft, coroutine, state_struct_of(draft, coroutine), arena_list(draft->arena),
                        array_in(draft->arena, sizeof(struct span))};
    draft->commutes = true;
    if (!move.state) {
        void **rival = draft_memo(draft, coroutine, "second instance");
        *rival =
            *rival ? *rival : GINT_TO_POINTER(second_instance(drafter->program, coroutine).source ? 1 : -1);
        if (GPOINTER_TO_INT(*rival) > 0)
            return;
        draft_doubt(draft, "all instances of the coroutine would share the variable");
    }
    const char *title =
        move.state ? "Move '%s' into the coroutine's state" : "Make '%s' static, for a single instance";
    if (draft_move(&move, variable))
        draft_offer(draft, arena_printf(draft->arena, title, variable->name));
}
