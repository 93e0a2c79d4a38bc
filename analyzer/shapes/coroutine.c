#include "base/each.h"
#include "lex/words.h"
#include "shapes/recognise.h"

struct coroutine *coroutine_new(struct program *program, struct function *function, enum mechanism mechanism,
                                const struct node *dispatch)
{
    struct coroutine *coroutine = ARENA_NEW(program->arena, struct coroutine);
    *coroutine =
        (struct coroutine){.function = function,
                           .mechanism = mechanism,
                           .dispatch = dispatch,
                           .points = arena_list(program->arena),
                           .marks = arena_list(program->arena),
                           .suspensions = arena_list(program->arena),
                           .lost_values = ARENA_ARRAY(program->arena, GHashTable *, STORAGE_GLOBAL + 1)};
    return coroutine;
}

struct point *point_new(struct program *program, struct coroutine *coroutine, struct span span)
{
    struct point *point = ARENA_NEW(program->arena, struct point);
    point->span = span;
    point->suspensions = arena_list(program->arena);
    g_ptr_array_add(coroutine->points, point);
    return point;
}

bool is_nested_label(const struct node *dispatch, const struct node *label)
{
    const struct node *parent = label->parent;
    while (parent->kind == NODE_BLOCK && (parent->flags & FLAG_IMPLICIT) &&
           parent->parent->kind == NODE_BLOCK)
        parent = parent->parent;
    return parent->parent != dispatch;
}

static bool holds_return(const struct node *statement)
{
    FOR_EACH_NODE(node, statement) {
        if (node->kind == NODE_RETURN)
            return true;
    }
    return false;
}

/* Wiring drops a label that is never left from. A damaged function is not wired, so there the tree must show
 * it. */
static bool may_be_left_from(const struct coroutine *coroutine, const struct node *label)
{
    return !coroutine->function->is_damaged || holds_return(previous_statement(label)) ||
           holds_return(node_next_sibling(label));
}

/* A state machine written by hand also stores, leaves and has a case, but only at the top of its switch. */
static bool is_more_than_state_machine(const struct coroutine *coroutine)
{
    FOR_EACH(const struct point *, point, coroutine->points) {
        if (!point->is_by_hand ||
            (coroutine->mechanism == MECHANISM_CASE ? is_nested_label(coroutine->dispatch, point->label)
                                                    : may_be_left_from(coroutine, point->label)))
            return true;
    }
    return false;
}

static bool is_coroutine(const struct coroutine *coroutine)
{
    return coroutine->mechanism == MECHANISM_ASYNC || is_more_than_state_machine(coroutine) ||
           is_opened_by_macro(coroutine);
}

static void report_unread(struct unit *unit, struct function *function, const struct node *label,
                          bool has_coroutine)
{
    g_autofree char *macro = span_text(peek_word(label->expansion));
    struct problem *problem = unit_add_problem(
        unit, has_coroutine ? label->expansion : function->span, true, "'%s' suspends in '%s', but how it %s",
        function->title, macro,
        has_coroutine
            ? "does so cannot be analysed; let that macro save its point and return"
            : "resumes cannot be analysed; open it with its library's begin macro, or a switch on the saved state");
    problem->function = function;
    function->is_damaged = unit->is_altered = true;
}

const GPtrArray *coroutines_of(struct program *program, struct function *function)
{
    struct lowered *lowered = lowered_of(program, function);
    if (lowered->coroutines)
        return lowered->coroutines;
    lowered->coroutines = arena_list(program->arena);
    if (function->is_plain || !function_body(function))
        return lowered->coroutines;
    g_autoptr(GPtrArray) candidates = find_candidates(program, function);
    FOR_EACH(struct coroutine *, coroutine, candidates) {
        if (is_coroutine(coroutine) && !function->is_damaged)
            wire_suspensions(program, coroutine);
        if (is_coroutine(coroutine))
            g_ptr_array_add(lowered->coroutines, coroutine);
    }
    bool has_coroutine = lowered->coroutines->len > 0;
    const struct node *unread = function->is_checked && !function->is_damaged
                                    ? first_unread_label(function, candidates, has_coroutine)
                                    : NULL;
    if (unread)
        report_unread(program->unit, function, unread, has_coroutine);
    /* A poll function may use a library's macros inside, and is then that library's coroutine. */
    struct coroutine *poll =
        lowered->coroutines->len == 0 ? recognise_poll_function(program, function) : NULL;
    if (!poll && lowered->coroutines->len == 0)
        poll = recognise_leaf_future(program, function);
    if (poll)
        g_ptr_array_add(lowered->coroutines, poll);
    return lowered->coroutines;
}

const struct coroutine *first_coroutine_of(struct program *program, struct function *function)
{
    const GPtrArray *coroutines = function ? coroutines_of(program, function) : NULL;
    return coroutines && coroutines->len > 0 ? coroutines->pdata[0] : NULL;
}

static const struct node *context_of(const struct node *call)
{
    return call_argument(call, 0);
}

/* It jumps to a context that it saves only further down: the jump can only be meant for a later call. */
bool resumes_by_longjmp(struct function *function)
{
    const struct node *body = function->is_plain ? NULL : function_body(function);
    const struct node *jump = NULL;
    FOR_EACH_NODE(node, body) {
        if (!jump && (effects_by_name(node) & EFFECT_LONGJMP))
            jump = node;
        if (effects_by_name(node) & EFFECT_SETJMP)
            return jump && same_expression(context_of(jump), context_of(node));
    }
    return false;
}

static bool holds_node(const struct point *point, const struct node *node)
{
    if (!point->is_by_hand)
        return span_contains(point->span, node->span);
    FOR_EACH(const struct step *, suspension, point->suspensions) {
        const struct node *guard = node_ancestor(suspension->node, NODE_IF);
        if (guard && guard->span.begin >= point->span.begin && node_is_within(node, guard->children[0]))
            return true;
    }
    return false;
}

const struct point *point_around(const struct coroutine *coroutine, const struct node *node)
{
    const GPtrArray *points = coroutine->points;
    guint low = 0;
    for (guint high = points->len; low < high;) {
        guint middle = low + ((high - low) / 2);
        if (((const struct point *)points->pdata[middle])->span.begin > node->span.begin)
            high = middle;
        else
            low = middle + 1;
    }
    return low > 0 && holds_node(points->pdata[low - 1], node) ? points->pdata[low - 1] : NULL;
}

const struct point *first_point_after(const struct coroutine *coroutine, const struct node *statement)
{
    const struct step *start = step_at(coroutine->graph, statement);
    const GPtrArray *points = coroutine->points;
    guint low = 0;
    for (guint high = points->len; start && low < high;) {
        guint middle = low + ((high - low) / 2);
        const struct step *label =
            step_at(coroutine->graph, ((const struct point *)points->pdata[middle])->label);
        if (label && label->index > start->index)
            high = middle;
        else
            low = middle + 1;
    }
    while (start && low < points->len &&
           node_is_within(((const struct point *)points->pdata[low])->label, statement))
        low++;
    return start && low < points->len ? points->pdata[low] : NULL;
}

const struct point *first_point_in_scope(const struct coroutine *coroutine, const struct node *statement)
{
    const struct point *point = first_point_after(coroutine, statement);
    const struct node *block = statement->parent;
    while (block->parent && block->parent->kind == NODE_BLOCK && (block->flags & FLAG_IMPLICIT) &&
           block->count > 0 && block->children[0]->kind == NODE_LABEL)
        block = block->parent;
    return point && node_is_within(point->label, block) ? point : NULL;
}

const struct place *state_holder(const struct coroutine *coroutine)
{
    const struct place *place = coroutine->state;
    if (!place || place->kind != PLACE_MEMBER)
        return NULL;
    while (place->kind == PLACE_MEMBER)
        place = place->parent;
    return place;
}

bool can_finish(const struct coroutine *coroutine)
{
    FOR_EACH_INCOMING(edge, coroutine->graph->exit) {
        if (edge->kind != EDGE_LEAVE && !edge->from->is_in_prologue)
            return true;
    }
    return false;
}

bool is_suspension_by_hand(const struct step *leaving)
{
    if (leaving->kind != STEP_RETURN || leaving->is_from_macro || leaving->is_async_macro)
        return false;
    FOR_EACH(const struct step *, step, leaving->graph->steps) {
        if (step->kind == STEP_RETURN && step->point && same_value(step->value, leaving->value))
            return true;
    }
    return false;
}
