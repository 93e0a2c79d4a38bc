#include "refactor/prologue.h"

#include "refactor/uses.h"

struct span dispatch_text(const struct coroutine *coroutine)
{
    const struct node *dispatch = coroutine->dispatch;
    if (dispatch->expansion.source)
        return dispatch->expansion;
    if (dispatch->kind == NODE_SWITCH || dispatch->kind == NODE_IF)
        return span_join(start_of(dispatch->span), dispatch->children[0]->span);
    return dispatch->span;
}

bool is_in_prologue(const struct coroutine *coroutine, const struct variable *variable)
{
    return variable->span.begin < dispatch_text(coroutine).begin;
}

/* What evaluating some code involves. */
enum trait { READS_LOCAL = 1, READS_MEMORY = 2, ACTS = 4 };

/* Its own variable, which is about to be set, does not count. */
static unsigned traits_of(const struct node *root, const struct variable *own)
{
    unsigned traits = 0;
    FOR_EACH_NODE(node, root) {
        if (node->kind == NODE_VARIABLE && node->variable != own)
            traits |= node->variable->storage <= STORAGE_PARAMETER ? READS_LOCAL : READS_MEMORY;
        bool only_fills =
            node == root && own &&
            (node->kind == NODE_ASSIGN || (node->kind == NODE_CALL && g_strcmp0(node->name, "memset") == 0));
        if (node->kind == NODE_DEREFERENCE ||
            (node->kind == NODE_INDEX && node->children[0]->type->kind != TYPE_ARRAY))
            traits |= READS_MEMORY;
        else if (node->kind == NODE_CALL || node->kind == NODE_ASSIGN || node->kind == NODE_TRY ||
                 node->kind == NODE_OPAQUE || node->kind == NODE_NEW || node->kind == NODE_OTHER)
            traits |= only_fills ? 0 : ACTS;
    }
    return traits;
}

/* The assignment or call that may change the variable that a node names, or NULL. */
static const struct node *changer_of(const struct node *use)
{
    const struct node *node = use;
    while (node->index == 0 && (node->parent->kind == NODE_MEMBER ||
                                (node->parent->kind == NODE_INDEX && node->type->kind == TYPE_ARRAY)))
        node = node->parent;
    if (node->parent->kind == NODE_ASSIGN && node->index == 0)
        return node->parent;
    if (node->type->kind != TYPE_ARRAY && node->parent->kind != NODE_ADDRESS)
        return NULL;
    while (node->parent->kind == NODE_ADDRESS || node->parent->kind == NODE_CAST)
        node = node->parent;
    const struct node *call = node->parent;
    return call->kind == NODE_CALL && node->index > 0 && modelled_access(call, node->index - 1) != EFFECT_READ
               ? call
               : NULL;
}

/* A statement of the prologue that is more than a declaration with a constant. */
struct passed {
    const struct node *node;
    unsigned traits;
    bool may_move; /* it sets a local that the body changes too */
};

static bool is_changed_by_body(struct draft *draft, const struct coroutine *coroutine,
                               const struct variable *variable)
{
    const GPtrArray *nodes = mentions_of(draft, coroutine->function, variable->name)->nodes;
    FOR_EACH(const struct node *, node, nodes) {
        if (node->kind == NODE_VARIABLE && node->variable == variable && variable->declaration &&
            node->span.begin >= dispatch_text(coroutine).end &&
            (changer_of(node) || node->parent->kind == NODE_ASYNC_AWAIT))
            return true;
    }
    return false;
}

static const GArray *prologue_of(struct draft *draft, const struct coroutine *coroutine)
{
    void **memo = draft_memo(draft, coroutine, "prologue");
    const struct node *body = *memo ? NULL : function_body(coroutine->function);
    *memo = *memo ? *memo : array_in(draft->arena, sizeof(struct passed));
    for (const struct node *node = body;
         node && (node == body || node->span.begin < dispatch_text(coroutine).begin);) {
        if (node_is_within(coroutine->dispatch, node)) {
            node = node_next(node, body);
            continue;
        }
        struct passed passed = {node, traits_of(node, NULL), false};
        FOR_EACH_NODE(part, node) {
            if (part->variable && (part->kind == NODE_DECLARE || changer_of(part)))
                passed.may_move |= is_changed_by_body(draft, coroutine, part->variable);
            passed.traits |= part->kind == NODE_GOTO ? ACTS : 0;
        }
        if (passed.traits)
            g_array_append_val(*memo, passed);
        node = node_after(node, body);
    }
    return *memo;
}

enum overlap { APART, MAY_OVERLAP, OVERLAPS };

/* Whether `value` reads what is at `target`. Two pointers may point anywhere. */
static enum overlap overlap_of(struct places *places, const struct node *value, const struct place *target)
{
    enum overlap overlap = APART;
    FOR_EACH_NODE(node, value) {
        if (!node_is_object(node) || node->parent->kind == NODE_MEMBER)
            continue;
        const struct place *place = place_of(places, node);
        if (places_overlap(place, target))
            return OVERLAPS;
        if (!place || !target
                ? !place || !place->is_in_frame
                : !place->is_in_frame && !target->is_in_frame &&
                      place->indirections + target->indirections > 0 &&
                      (place->root != target->root || MAX(place->indirections, target->indirections) > 1))
            overlap = MAY_OVERLAP;
    }
    return overlap;
}

static enum overlap interference(struct places *places, const struct node *statement,
                                 const struct node *value)
{
    enum overlap overlap = APART;
    FOR_EACH_NODE(node, statement) {
        enum overlap own = APART;
        if (node->kind == NODE_ASSIGN)
            own = overlap_of(places, value, place_of(places, node->children[0]));
        else if (node->kind == NODE_CALL || node->kind == NODE_OPAQUE || node->kind == NODE_OTHER)
            own = overlap_of(places, value, NULL);
        else if (node->kind == NODE_VARIABLE && changer_of(node) && node_mentions(value, node->variable))
            own = OVERLAPS;
        overlap = MAX(overlap, own);
    }
    return overlap;
}

/*
 * Whether a declaration or setter may run once, after the rest of the prologue. Each goes to the very start
 * of the body, so of two whose order matters the later must go first.
 */
static bool can_run_later(struct draft *draft, const struct coroutine *coroutine, const struct node *moved,
                          const struct variable *variable, GPtrArray *setters)
{
    unsigned traits = traits_of(moved, variable);
    if (traits & ACTS)
        draft_doubt(
            draft,
            "what sets '%s' before the dispatch may have effects, and would no longer run in every poll",
            variable->name);
    else if (traits && variable->type->kind != TYPE_SCALAR && variable->type->kind != TYPE_POINTER)
        draft_doubt(draft, "a part of '%s' may be meant to be set anew in every poll", variable->name);
    const GArray *prologue = prologue_of(draft, coroutine);
    for (guint i = 0; i < prologue->len; i++) {
        const struct passed *other = &g_array_index(prologue, struct passed, i);
        bool is_later = other->node->parent == moved->parent ? other->node->index > moved->index
                                                             : other->node->span.begin > moved->span.begin;
        if (!is_later || !((other->traits | traits) & ACTS) || g_ptr_array_find(setters, other->node, NULL))
            continue;
        enum overlap overlap =
            interference(places_of(draft->drafter->program, coroutine->function), other->node, moved);
        if (overlap == OVERLAPS || (other->may_move && (overlap == MAY_OVERLAP || (traits & ACTS))))
            return false;
        if (overlap == MAY_OVERLAP || has_word(other->node->span, "goto"))
            draft_doubt(draft, "what sets '%s' would run after line %u, which may change or skip it",
                        variable->name,
                        source_position(other->node->span.source, other->node->span.begin).line);
    }
    FOR_EACH_NODE(node, moved) {
        if (node->kind == NODE_VARIABLE &&
            local_named(draft, coroutine->function, node->variable->name, dispatch_text(coroutine)) !=
                (node->variable->declaration ? node->variable : NULL))
            return false;
    }
    struct span rest = span_between(moved->span, dispatch_text(coroutine));
    return !memchr(rest.source->text + rest.begin, '#', rest.end - rest.begin) || stays_in_branch(rest);
}

GPtrArray *movable_setters(struct draft *draft, const struct coroutine *coroutine,
                           const struct declaration *declaration, const GArray *uses)
{
    const struct variable *variable = declaration->variable;
    GPtrArray *setters = arena_list(draft->arena);
    const GPtrArray *nodes = mentions_of(draft, coroutine->function, variable->name)->nodes;
    FOR_EACH(const struct node *, node, nodes) {
        const struct node *setter =
            node->kind == NODE_VARIABLE && node->variable == variable ? changer_of(node) : NULL;
        if (!setter || node->span.begin >= dispatch_text(coroutine).begin ||
            g_ptr_array_find(setters, setter, NULL))
            continue;
        if (setter->parent != variable->declaration->parent || setter->expansion.source ||
            setter->operation != OPERATION_NONE || !word_is(word_after(setter->span), ";"))
            return NULL;
        g_ptr_array_add(setters, (void *)setter);
    }
    for (guint i = 0; i < uses->len && (declaration->value.source || setters->len > 0); i++) {
        struct span use = SPAN_AT(uses, i);
        bool stays_behind = use.begin < dispatch_text(coroutine).end && !span_contains(declaration->own, use);
        FOR_EACH(const struct node *, setter, setters)
            stays_behind &= !span_contains(setter->span, use);
        if (stays_behind && !word_is(word_before(line_of(use), use), "sizeof"))
            return NULL;
    }
    if (declaration->value.source &&
        !can_run_later(draft, coroutine, variable->declaration, variable, setters))
        return NULL;
    FOR_EACH(const struct node *, setter, setters) {
        if (!can_run_later(draft, coroutine, setter, variable, setters))
            return NULL;
    }
    return setters;
}

const struct node *last_declaration_from(const struct node *first, const struct variable *variable,
                                         bool is_constant)
{
    const struct node *last = NULL;
    for (const struct node *node = first; node && node->kind == NODE_DECLARE;
         node = node_next_sibling(node)) {
        if (node_mentions(node, variable) || node->expansion.source ||
            (!is_constant &&
             (traits_of(node, NULL) || has_word(variable->declaration->span, node->variable->name))))
            return NULL;
        last = node;
    }
    return last && stays_in_branch(span_join(first->span, last->span)) ? last : NULL;
}

bool has_constant_value(const struct variable *variable)
{
    return traits_of(variable->declaration, variable) == 0;
}

static const struct node *first_case(const struct node *dispatch)
{
    const struct node *body = dispatch->children[1];
    const struct node *fallback = NULL;
    FOR_EACH_NODE(node, body) {
        bool is_label = node->kind == NODE_CASE || node->kind == NODE_DEFAULT;
        if (!is_label || node_ancestor(node, NODE_SWITCH) != dispatch)
            continue;
        if (node->kind == NODE_CASE && (node->flags & FLAG_CONSTANT) && node->value == 0)
            return node;
        fallback = node->kind == NODE_DEFAULT ? node : fallback;
    }
    return fallback;
}

/* Some begin macros open an endless loop too. */
static bool opens_loop(const struct coroutine *coroutine)
{
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        if (node_is_loop(node) && same_expansion(node, coroutine->dispatch) &&
            node->span.end > node->expansion.end && !node_is_within(coroutine->dispatch, node))
            return true;
    }
    return false;
}

static struct span end_of_begin_macro(const struct coroutine *coroutine)
{
    const struct node *dispatch = coroutine->dispatch;
    struct span call = dispatch_text(coroutine);
    struct span next = word_after(call);
    const struct point *first = coroutine->points->len > 0 ? coroutine->points->pdata[0] : NULL;
    if (opens_loop(coroutine) || (first && first->span.begin < call.end))
        return (struct span){0};
    bool is_prefix = dispatch->kind == NODE_SWITCH && (dispatch->children[1]->flags & FLAG_IMPLICIT);
    if (word_is(next, ";") || (is_prefix && word_is(next, "{")))
        return next;
    return is_prefix ? (struct span){0} : call;
}

/* The word after which the body begins, or an empty span. */
static struct span body_opening(const struct coroutine *coroutine)
{
    const struct node *dispatch = coroutine->dispatch;
    if (dispatch->kind == NODE_ASYNC_BEGIN || (dispatch->flags & FLAG_FROM_MACRO))
        return end_of_begin_macro(coroutine);
    if (dispatch->kind == NODE_GOTO_INDIRECT) {
        const struct node *test = node_ancestor(dispatch, NODE_IF);
        return test && !node_child(test, 2) ? with_semicolon(test->span) : (struct span){0};
    }
    if (dispatch->kind != NODE_SWITCH)
        return (struct span){0};
    const struct node *label = first_case(dispatch);
    if (!label)
        return coroutine->mechanism == MECHANISM_GOTO_TABLE ? dispatch->span : (struct span){0};
    if (label->flags & FLAG_FROM_MACRO)
        return with_semicolon(label->expansion);
    struct span colon = find_sign(text_from(label->span.source, label->span.begin), ":");
    return word_is_among(word_after(colon), "; {") ? word_after(colon) : colon;
}

/* Where the statements go that only the first poll is to run. */
struct start {
    struct span opening;
    const struct node *first; /* the statement after it, or NULL */
};

static const struct start *start_of_body(struct draft *draft, const struct coroutine *coroutine)
{
    void **memo = draft_memo(draft, coroutine, "start");
    if (*memo)
        return *memo;
    struct start *start = *memo = ARENA_NEW(draft->arena, struct start);
    start->opening = body_opening(coroutine);
    uint32_t next = word_after(start->opening).begin;
    const struct node *body = function_body(coroutine->function);
    for (const struct node *node = body; node && !start->first; node = node_next(node, body))
        start->first =
            node != body && node->span.begin == next && node->parent->kind == NODE_BLOCK ? node : NULL;
    return start;
}

/* An assignment that an earlier fix may have put there, and that a constant's can follow as well as precede.
 */
static bool can_follow(const struct node *statement, const struct variable *variable)
{
    return statement && statement->kind == NODE_ASSIGN && statement->operation == OPERATION_NONE &&
           !statement->expansion.source &&
           (statement->children[0]->kind == NODE_MEMBER || statement->children[0]->kind == NODE_VARIABLE) &&
           !has_word(statement->span, variable->name) && traits_of(statement->children[1], NULL) == 0;
}

bool insert_at_start(struct draft *draft, const struct coroutine *coroutine,
                     const struct declaration *declaration, const GPtrArray *setters, const char *statements)
{
    const struct variable *variable = declaration->variable;
    const struct start *start = start_of_body(draft, coroutine);
    struct span opening = start->opening;
    if (!span_contains(coroutine->function->extent, opening) ||
        !span_contains(variable->declaration->parent->span, opening))
        return false;
    bool is_constant = setters->len == 0 && has_constant_value(variable);
    const struct node *statement = start->first;
    if (!declaration->is_modern && statement && statement->kind == NODE_DECLARE) {
        const struct node *last =
            setters->len == 0 ? last_declaration_from(statement, variable, is_constant) : NULL;
        if (!last && draft->unit->is_c89)
            return false;
        opening = last ? with_semicolon(last->span) : opening;
    }
    for (; is_constant && can_follow(statement, variable) &&
           source_position(opening.source, statement->span.begin).line <=
               source_position(opening.source, opening.end).line + 1;
         statement = node_next_sibling(statement))
        opening = with_semicolon(statement->span);
    struct span next = word_after(opening);
    bool is_model = starts_line(next) && !word_is_among(next, "# } case") && !word_is(word_after(next), ":");
    draft_insert_after(draft, opening, is_model ? next : opening, statements);
    return true;
}
