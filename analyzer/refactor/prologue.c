#include "refactor/prologue.h"

#include "flow/carrying.h"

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

static const struct node *find_kind(const struct node *root, enum node_kind kind)
{
    FOR_EACH_NODE(node, root) {
        if (node->kind == kind)
            return node;
    }
    return NULL;
}

/* Whether evaluating it does nothing but give a value. */
static bool is_pure(const struct node *value)
{
    return !find_kind(value, NODE_CALL) && !find_kind(value, NODE_ASSIGN) && !find_kind(value, NODE_TRY);
}

static bool reads_place(struct places *places, const struct node *root, const struct place *place)
{
    FOR_EACH_NODE(node, root) {
        bool is_whole = node_is_object(node) && !(node->parent->kind == NODE_MEMBER);
        if (is_whole && places_overlap(place_of(places, node), place))
            return true;
    }
    return false;
}

static bool calls(const struct node *root, const char *name)
{
    FOR_EACH_NODE(node, root) {
        if (node->kind == NODE_CALL && g_strcmp0(node->name, name) == 0)
            return true;
    }
    return false;
}

static bool is_plain_setter(const struct node *statement, const struct variable *variable)
{
    bool sets = statement->kind == NODE_CALL || statement->kind == NODE_ASSIGN;
    return sets && statement->parent == variable->declaration->parent && !statement->expansion.source &&
           word_is(word_after(statement->span), ";");
}

static bool may_change_result(struct places *places, const struct step *step, const struct node *moved)
{
    if (step->kind != STEP_CALL)
        return step->kind == STEP_WRITE && reads_place(places, moved, step->place);
    for (uint32_t i = 0; i < call_argument_count(step->node); i++) {
        if (known_pointer_use(step->node, i) != USE_READS &&
            reads_place(places, moved, place_pointed_to(places, call_argument(step->node, i))))
            return true;
    }
    return calls(moved, step->node->name);
}

static bool is_constant(const struct node *value)
{
    return is_pure(value) && !find_kind(value, NODE_VARIABLE);
}

/* What a declaration or a setter evaluates. */
static const struct node *value_of(const struct node *statement)
{
    if (statement->kind == NODE_DECLARE)
        return node_child(statement, 0);
    return statement->kind == NODE_ASSIGN ? statement->children[1] : statement;
}

/* Each goes to the very start of the body, so to keep their order the later of two must go first. */
static bool must_wait_for(struct program *program, const struct coroutine *coroutine,
                          const struct node *moved, const struct node *later)
{
    const struct node *own = value_of(moved);
    const struct node *other = value_of(later);
    if (is_constant(own) || is_constant(other) || (is_pure(own) && is_pure(other)))
        return false;
    FOR_EACH_NODE(node, later) {
        if (node->variable && node->variable->storage == STORAGE_LOCAL &&
            find_carried_value(program, coroutine, node->variable, &(struct carried_value){0}))
            return true;
    }
    return false;
}

/* Whether a declaration or setter does the same when it runs after the rest of the prologue. */
static bool can_run_later(struct program *program, const struct coroutine *coroutine,
                          const struct node *moved, const struct variable *variable, GHashTable *setters)
{
    const struct node *value = value_of(moved);
    struct span rest = span_between(value->span, dispatch_text(coroutine));
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        if (!step->is_in_prologue || (step->kind != STEP_WRITE && step->kind != STEP_CALL))
            continue;
        const struct node *statement = statement_of(step->node);
        struct span place = statement->kind == NODE_DECLARE ? statement->variable->span : statement->span;
        if (!span_contains(rest, place) || statement == variable->declaration ||
            g_hash_table_contains(setters, statement))
            continue;
        if (may_change_result(coroutine->graph->places, step, value) ||
            must_wait_for(program, coroutine, moved, statement))
            return false;
    }
    return stays_in_branch(rest);
}

GPtrArray *movable_setters(struct draft *draft, const struct coroutine *coroutine,
                           const struct declaration *declaration)
{
    struct program *program = draft->drafter->program;
    const struct variable *variable = declaration->variable;
    GPtrArray *setters = arena_list(draft->arena);
    bool is_read = false;
    const GPtrArray *cells =
        cells_of(program, coroutine->graph, place_of_variable(coroutine->graph->places, variable));
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    FOR_EACH(const struct cell *, cell, cells) {
        FOR_EACH(const struct access *, access, cell->accesses) {
            const struct node *statement = statement_of(access->step->node);
            if (!access->step->is_in_prologue || statement == variable->declaration)
                continue;
            if (!(access->effects & EFFECTS_THAT_REPLACE))
                is_read = true;
            else if (is_plain_setter(statement, variable))
                g_hash_table_add(found, (void *)statement);
            else
                return NULL;
        }
    }
    const struct node *declared = variable->declaration;
    for (const struct node *node = declared; (node = node_next_sibling(node));) {
        if (g_hash_table_contains(found, node))
            g_ptr_array_add(setters, (void *)node);
    }
    const struct node *value = declaration->value.source ? node_child(variable->declaration, 0) : NULL;
    if ((is_read && (value || setters->len > 0)) ||
        (value && !can_run_later(program, coroutine, variable->declaration, variable, found)))
        return NULL;
    FOR_EACH(const struct node *, setter, setters) {
        if (!can_run_later(program, coroutine, setter, variable, found))
            return NULL;
    }
    return setters;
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

static const struct node *statement_at(const struct coroutine *coroutine, struct span word)
{
    const struct node *body = function_body(coroutine->function);
    FOR_EACH_NODE(node, body) {
        if (node->span.begin == word.begin && node->parent && node->parent->kind == NODE_BLOCK)
            return node;
    }
    return NULL;
}

/* An assignment that an earlier fix may have put there, and that the new ones can follow as well as precede.
 */
static bool can_follow(const struct coroutine *coroutine, const struct node *statement,
                       const struct variable *variable, const GPtrArray *setters)
{
    struct places *places = coroutine->graph->places;
    if (!statement || statement->kind != NODE_ASSIGN || statement->expansion.source || setters->len > 0 ||
        statement->operation != OPERATION_NONE || has_word(statement->span, variable->name))
        return false;
    const struct place *target = place_of(places, statement->children[0]);
    const struct node *value = node_child(variable->declaration, 0);
    const struct place *own = place_of_variable(places, variable);
    bool is_lasting = target && target->is_exact && !target->is_in_frame &&
                      (!target->parent || target->parent == state_holder(coroutine));
    bool is_apart = is_pure(value) && is_pure(statement->children[1]) && !reads_place(places, value, target);
    return is_lasting && !reads_place(places, statement, own) &&
           (is_apart || (is_constant(value) && !find_kind(statement, NODE_CALL)));
}

bool insert_at_start(struct draft *draft, const struct coroutine *coroutine, const struct variable *variable,
                     const GPtrArray *setters, const char *statements)
{
    struct span opening = body_opening(coroutine);
    if (!span_contains(coroutine->function->extent, opening) ||
        !span_contains(variable->declaration->parent->span, opening) ||
        has_word(dispatch_text(coroutine), variable->name))
        return false;
    struct span next = word_after(opening);
    for (const struct node *statement = statement_at(coroutine, next);
         can_follow(coroutine, statement, variable, setters) &&
         source_position(next.source, next.begin).line <= source_position(next.source, opening.end).line + 1;
         statement = statement_at(coroutine, next)) {
        opening = with_semicolon(statement->span);
        next = word_after(opening);
    }
    bool is_model = starts_line(next) && !word_is_among(next, "# } case") && !word_is(word_after(next), ":");
    draft_insert_after(draft, opening, is_model ? next : opening, statements);
    return true;
}
