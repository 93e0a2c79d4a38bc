#include "refactor/child_drop.h"

#include "refactor/drop_method.h"
#include "refactor/offer.h"
#include "refactor/state_struct.h"
#include "refactor/state_tests.h"
#include "shapes/future_types.h"

#include <inttypes.h>
#include <string.h>

struct addition {
    struct drop_method drop;
    const GPtrArray *points;
    const char *call; /* the statement that drops the child */
};

static const char *each_number(const struct addition *addition, const char *before, const char *separator)
{
    g_autoptr(GString) text = g_string_new(NULL);
    FOR_EACH(const struct point *, point, addition->points)
        g_string_append_printf(text, "%s%s%" PRId64, point_at > 0 ? separator : "", before, point->number);
    return arena_string(addition->drop.draft->arena, text->str);
}

static const char *condition(const struct addition *addition)
{
    return each_number(
        addition, arena_printf(addition->drop.draft->arena, "%s == ", addition->drop.state_text), " || ");
}

/* In the style of another `if`, which may be NULL. */
static const char *guarded_call(const struct addition *addition, const struct node *model)
{
    const struct node *body = model && model->kind == NODE_IF ? model->children[1] : NULL;
    bool is_one_line = body && on_same_line(model->span, end_of(body->span));
    const char *open = is_one_line ? " " : BREAK DEEPER;
    const char *close = "";
    if (body && word_is(peek_word(body->span), "{")) {
        open = starts_line(body->span) ? BREAK "{" BREAK DEEPER : " {" BREAK DEEPER;
        open = is_one_line ? " { " : open;
        close = is_one_line ? " }" : BREAK "}";
    }
    bool is_tight = body && model->span.source->text[peek_word(model->span).end] == '(';
    return arena_printf(addition->drop.draft->arena, "if%s(%s)%s%s%s", is_tight ? "" : " ",
                        condition(addition), open, addition->call, close);
}

static bool write_drop(const struct addition *addition, const char *name)
{
    struct draft *draft = addition->drop.draft;
    const struct function *poll = addition->drop.coroutine->function;
    const struct record *record = unit_record(draft->unit, name);
    struct span body = poll->body->span;
    struct span head = span_between(start_of(poll->extent), body);
    bool is_safec = draft->language == LANGUAGE_SAFEC;
    if (!record || !record->is_editable || has_word(head, "generic") || is_safec != (poll->owner != NULL) ||
        !line_tail(body).source || !span_contains(head, poll->span) || has_member(record, "drop"))
        return false;
    if (!is_safec && (!g_str_equal(poll->extent.source->path, draft->unit->path) ||
                      strstr(strrchr(draft->unit->path, '/'), ".h")))
        draft_doubt(draft, "the new drop() would stand in a header");
    struct span open = word_after(poll->span);
    const char *signature =
        is_safec
            ? arena_printf(draft->arena, "void %s::drop()", name)
            : arena_printf(draft->arena, "void %s_drop(%s)", name,
                           text_of(draft->arena,
                                   trimmed(span_between(open, find_sign(span_between(open, body), ",")))));
    g_autoptr(GString) guarded = g_string_new(guarded_call(addition, NULL));
    g_string_replace(guarded, BREAK, BREAK DEEPER, 0);
    const char *text = arena_printf(
        draft->arena, "\n" BREAK "%s%s{" BREAK DEEPER "%s" BREAK DEEPER "%s = ASYNC_DONE;" BREAK "}",
        signature, starts_line(body) ? BREAK : " ", guarded->str, addition->drop.state_text);
    draft_replace(draft, end_of(line_tail(body)), laid_out(draft, poll->extent, text));
    if (is_safec)
        draft_append(draft, record->braces, "void drop();");
    return true;
}

static bool is_same_call(const struct addition *addition, const struct node *statement)
{
    while (statement && statement->kind == NODE_BLOCK && statement->count == 1)
        statement = statement->children[0];
    if (!statement || statement->kind != NODE_CALL)
        return false;
    g_autofree char *text = words_text(with_semicolon(statement->span));
    return g_str_equal(text, addition->call);
}

static bool is_list_of_states(const struct drop_method *drop, const struct node *test)
{
    if (test->kind != NODE_BINARY || test->expansion.source)
        return false;
    if (test->operation == OPERATION_OR)
        return is_list_of_states(drop, test->children[0]) && is_list_of_states(drop, test->children[1]);
    return test->operation == OPERATION_EQUAL && is_state(drop, test->children[0]);
}

static const struct node *first_test_above(const struct node *tests, int64_t number)
{
    FOR_EACH_NODE(node, tests) {
        int64_t value = 0;
        if (node->operation == OPERATION_EQUAL && constant_value(node->children[1], &value) && value > number)
            return node;
    }
    return NULL;
}

static bool extend_if(const struct addition *addition, const struct node *test)
{
    struct draft *draft = addition->drop.draft;
    const struct node *tests = test->children[0];
    if (node_child(test, 2) || !is_list_of_states(&addition->drop, tests) ||
        !is_same_call(addition, test->children[1]))
        return false;
    const struct point *first = addition->points->pdata[0];
    const struct node *later = first_test_above(tests, first->number);
    draft_replace(draft, later ? start_of(later->span) : end_of(tests->span),
                  arena_printf(draft->arena, later ? "%s || " : " || %s", condition(addition)));
    return true;
}

static bool does_nothing(const struct node *statement)
{
    for (uint32_t i = 0; statement && statement->kind == NODE_BLOCK && i < statement->count; i++) {
        if (!does_nothing(statement->children[i]))
            return false;
    }
    return !statement || statement->kind == NODE_BLOCK || statement->kind == NODE_BREAK ||
           statement->kind == NODE_EMPTY || statement->kind == NODE_DEFAULT;
}

/* Whether a new case takes nothing away: the states have none yet, and the default does nothing. */
static bool has_room(const struct addition *addition, const struct node *choice)
{
    FOR_EACH_NODE(node, choice) {
        bool is_unknown =
            node->kind == NODE_CASE && (!(node->flags & FLAG_CONSTANT) || node->expansion.source);
        is_unknown |= node->parent == choice && choice->kind == NODE_MATCH && node->index > 0 &&
                      node->children[0]->kind != NODE_CASE && node->children[0]->kind != NODE_DEFAULT;
        const struct node *next = node->kind == NODE_DEFAULT ? node_next_sibling(node) : NULL;
        if (is_unknown || !does_nothing(next) ||
            (next && next->kind != NODE_BREAK && node_next_sibling(next)))
            return false;
        FOR_EACH(const struct point *, point, addition->points) {
            if (node->kind == NODE_CASE && node->value == point->number)
                return false;
        }
    }
    return is_state(&addition->drop, choice->children[0]) && !choice->expansion.source;
}

static bool extend_switch(const struct addition *addition, const struct node *choice)
{
    struct draft *draft = addition->drop.draft;
    const struct node *body = choice->children[1];
    const struct node *label = NULL; /* the last one whose statements end in a break */
    const struct node *end = NULL;
    for (uint32_t i = 0; i + 2 < body->count && body->children[i]->kind != NODE_DEFAULT; i++) {
        const struct node *node = body->children[i];
        const struct node *last = node_next_sibling(node);
        if (node->kind != NODE_CASE || last->kind == NODE_CASE)
            continue;
        while (last && last->kind != NODE_BREAK && last->kind != NODE_CASE && last->kind != NODE_DEFAULT)
            last = node_next_sibling(last);
        if (!last || last->kind != NODE_BREAK)
            continue;
        label = node;
        end = last;
        if (last->index == i + 2 && is_same_call(addition, body->children[i + 1])) {
            draft_insert_after(draft, find_sign(text_from(node->span.source, node->span.begin), ":"),
                               node->span,
                               arena_printf(draft->arena, "%s:", each_number(addition, "case ", ":" BREAK)));
            return true;
        }
    }
    if (!label)
        return false;
    const char *gap = on_same_line(label->span, end->span) ? " " : BREAK DEEPER;
    draft_insert_after(draft, with_semicolon(end->span), label->span,
                       arena_printf(draft->arena, "%s:%s%s%sbreak;",
                                    each_number(addition, "case ", ":" BREAK), gap, addition->call, gap));
    return true;
}

static bool extend_match(const struct addition *addition, const struct node *choice)
{
    struct draft *draft = addition->drop.draft;
    const struct node *last = NULL;
    for (uint32_t i = 1; i < choice->count && choice->children[i]->children[0]->kind == NODE_CASE; i++) {
        last = choice->children[i];
        if (is_same_call(addition, last->children[last->count - 1])) {
            draft_replace(draft, start_of(find_sign(last->span, ":")), each_number(addition, ", ", ""));
            return true;
        }
    }
    if (!last || word_is(word_after(last->span), ","))
        return false;
    bool has_braces = word_is(word_after(find_sign(last->span, ":")), "{");
    draft_insert_after(draft, with_semicolon(last->span), last->span,
                       arena_printf(draft->arena, has_braces ? "case %s: { %s }" : "case %s: %s",
                                    each_number(addition, "", ", "), addition->call));
    return true;
}

static bool extend(const struct addition *addition, const struct node *statement)
{
    if (statement->kind == NODE_IF)
        return extend_if(addition, statement);
    if ((statement->kind != NODE_SWITCH && statement->kind != NODE_MATCH) || !has_room(addition, statement))
        return false;
    return statement->kind == NODE_SWITCH ? extend_switch(addition, statement)
                                          : extend_match(addition, statement);
}

/* A test of the state that, in the states at hand, neither changes it nor leaves drop(). */
static bool can_come_first(const struct addition *addition, const struct node *statement)
{
    const struct drop_method *drop = &addition->drop;
    bool is_test =
        statement->kind == NODE_IF || statement->kind == NODE_SWITCH || statement->kind == NODE_MATCH;
    if (!is_test || !mentions_state(drop, statement->children[0]) ||
        !stays_in_branch(span_between(start_of(drop->body->span), statement->span)))
        return false;
    bool is_passed_by = statement->kind == NODE_IF && !node_child(statement, 2);
    FOR_EACH(const struct point *, point, addition->points)
        is_passed_by = is_passed_by && outcome_at(drop, statement->children[0], point->number) == 0;
    FOR_EACH_NODE(node, statement) {
        bool gets_self =
            node->parent->kind == NODE_CALL && place_pointed_to(drop->places, node) == drop->self;
        if (!is_passed_by &&
            (node->kind == NODE_RETURN || node->kind == NODE_GOTO || is_state_store(drop, node) || gets_self))
            return false;
    }
    return true;
}

static bool is_null_guard(const struct drop_method *drop, const struct node *statement)
{
    const struct node *test = statement->kind == NODE_IF ? statement->children[0] : NULL;
    const struct node *tested = test ? strip_casts(node_child(test, 0)) : NULL;
    return tested && (test->operation == OPERATION_NOT || test->operation == OPERATION_EQUAL) &&
           tested->variable == drop->function->parameters[0];
}

/* Children go first, since they may use what the rest of drop() releases. */
static void add_to_drop(const struct addition *addition)
{
    const struct drop_method *drop = &addition->drop;
    const struct node *previous = NULL;
    const struct node *model = NULL;
    const struct point *first = addition->points->pdata[0];
    bool has_passed_place = false; /* in the order of the numbers */
    for (uint32_t i = 0; i < drop->body->count; i++) {
        const struct node *statement = drop->body->children[i];
        if (!can_come_first(addition, statement) && !is_null_guard(drop, statement))
            break;
        if (extend(addition, statement))
            return;
        has_passed_place |=
            statement->kind == NODE_IF && first_test_above(statement->children[0], first->number);
        previous = has_passed_place ? previous : statement;
        model = statement->kind == NODE_IF ? statement : model;
    }
    const char *text = guarded_call(addition, model);
    if (previous)
        draft_insert_after(drop->draft, with_semicolon(previous->span), previous->span, text);
    else if (drop->body->count > 0)
        draft_insert_after(drop->draft, peek_word(drop->body->span), drop->body->children[0]->span, text);
    else
        draft_append(drop->draft, drop->body->span, text);
}

bool awaits_pointer(const struct point *point)
{
    return g_strcmp0(point->label->owner, "AWAIT_POINTER") == 0;
}

bool draft_child_drop(struct draft *draft, const struct coroutine *coroutine, const GPtrArray *points,
                      const char *child)
{
    const char *name = future_name(coroutine);
    struct function *function = find_method(draft->drafter->program, name, "drop");
    struct addition addition = {.points = points};
    /* The numbers that drop() tests are those of poll(), and must be final. */
    if (find_method(draft->drafter->program, name, "poll") != coroutine->function ||
        !is_well_numbered(coroutine) || !read_drop_method(draft, coroutine, function, &addition.drop))
        return false;
    child = as_seen_by_drop(&addition.drop, child);
    if (draft->language == LANGUAGE_SAFEC)
        addition.call = arena_printf(draft->arena, "%s.drop();", child);
    else if (awaits_pointer(points->pdata[0]))
        addition.call = arena_printf(draft->arena, "async_drop(%s);", child);
    else
        addition.call = arena_printf(draft->arena, "async_drop(&%s.future);", child);
    if (!function)
        return !is_drop_out_of_sight(draft->drafter->program, coroutine) && write_drop(&addition, name);
    add_to_drop(&addition);
    return true;
}

/* The child in words that mean the same in drop(), or NULL. */
static const char *child_text(struct draft *draft, const struct coroutine *coroutine,
                              const struct point *point)
{
    const struct node *child = point->label->children[0];
    const struct place *place = place_of(places_of(draft->drafter->program, coroutine->function), child);
    const char *name = place ? arena_own(draft->arena, place_text(place, draft->language), g_free) : NULL;
    if (!name || !strchr(name, '['))
        return name;
    FOR_EACH_NODE(node, child) {
        if (node->kind == NODE_CALL || node->kind == NODE_ASSIGN ||
            (node->kind == NODE_VARIABLE && node->variable != place->root))
            return NULL;
    }
    return child->flags & FLAG_FROM_MACRO ? NULL : text_of(draft->arena, child->span);
}

/* A drop() that marks the future done before it tests the state needs only its statements reordered. */
static void offer_later_store(struct drafter *drafter, struct finding *finding,
                              const struct coroutine *coroutine, const char *child)
{
    struct draft *draft = draft_new(drafter, finding, coroutine->function);
    struct function *function = find_method(drafter->program, future_name(coroutine), "drop");
    struct drop_method drop;
    if (!function || !read_drop_method(draft, coroutine, function, &drop))
        return;
    const struct node *store = node_child(drop.body, 0);
    while (store && !is_state_store(&drop, store))
        store = node_next_sibling(store);
    const struct node *last_test = NULL;
    for (const struct node *node = store; node && (node = node_next_sibling(node));)
        last_test = mentions_state(&drop, node) ? node : last_test;
    if (!last_test || store->expansion.source)
        return;
    struct span passed = span_between(store->span, end_of(last_test->span));
    if (has_word(passed, "return") || !stays_in_branch(passed) ||
        !strstr(text_of(draft->arena, passed), as_seen_by_drop(&drop, child)))
        return;
    struct span statement = with_semicolon(store->span);
    struct span tail = line_tail(statement);
    struct span last = with_semicolon(last_test->span);
    statement = line_tail(last).source ? span_join(statement, tail) : statement;
    for (const struct node *node = store;
         (node = node_next_sibling(node)) && node->index <= last_test->index;) {
        if (node->kind != NODE_IF && node->kind != NODE_SWITCH && node->kind != NODE_MATCH)
            draft_doubt(draft, "the code that it passes may rely on the state being done");
    }
    draft_remove(draft, statement);
    draft_insert_after(draft, last, last, text_of(draft->arena, statement));
    draft_offer(draft, "Set the state after it is tested");
}

/* The member that holds the awaited future, or NULL. */
static const char *member_name(const struct node *child)
{
    while (child && child->kind == NODE_INDEX)
        child = child->children[0];
    return child && child->kind == NODE_MEMBER ? child->name : NULL;
}

/* If this state drops another point's child instead, the test is wrong, and to add a drop would hide that. */
static bool drops_other_child(struct draft *draft, const struct coroutine *coroutine,
                              const struct point *point)
{
    struct function *function = find_method(draft->drafter->program, future_name(coroutine), "drop");
    const GPtrArray *tests =
        function ? state_tests_of(draft_new(draft->drafter, draft->finding, function), coroutine) : NULL;
    for (guint i = 0; tests && i < tests->len; i++) {
        const struct state_test *test = tests->pdata[i];
        if (test->function != function || test->low > point->number || test->high < point->number)
            continue;
        FOR_EACH(const struct point *, other, coroutine->points) {
            const char *name = member_name(node_child(other->label, 0));
            if (name && has_word(test->guarded, name))
                return true;
        }
    }
    return false;
}

/* A second drop is a fault, so the child must be used only by the awaits, as a whole, and by drop() itself.
 */
static void doubt_other_drops(struct draft *draft, const struct coroutine *coroutine, const char *name)
{
    struct program *program = draft->drafter->program;
    const struct function *drop = find_method(program, future_name(coroutine), "drop");
    FOR_EACH(struct function *, function, draft->unit->functions) {
        const struct node *body = has_word(function->extent, name) ? function_body(function) : NULL;
        FOR_EACH_NODE(node, body) {
            if (node->kind != NODE_MEMBER || !g_str_equal(node->name, name) ||
                g_strcmp0(node->children[0]->type->name, future_name(coroutine)) != 0)
                continue;
            const struct node *part = node;
            while (part->index == 0 &&
                   (part->parent->kind == NODE_MEMBER || part->parent->kind == NODE_INDEX))
                part = part->parent;
            const struct node *user =
                part->parent->kind == NODE_ADDRESS ? part->parent->parent : part->parent;
            bool is_dropped = call_has_model(program, user, EFFECT_DROP);
            bool is_borrowed = user != part->parent || part->type->kind == TYPE_ARRAY;
            if (is_dropped ? function != drop && function != coroutine->function
                           : is_borrowed && user->kind != NODE_ASYNC_AWAIT && !(user->flags & FLAG_METHOD))
                draft_doubt(draft, "'%s' may be dropped already, by way of line %u", name,
                            source_position(node->span.source, node->span.begin).line);
        }
    }
    if (drop)
        doubt_other_builds(draft, drop, name);
    if (!draft->unit->has_whole_package)
        draft_rely(draft, PREMISE_MEMBER_PRIVATE, unit_record(draft->unit, future_name(coroutine)), name);
}

void offer_child_drop(struct drafter *drafter, struct finding *finding, const struct coroutine *coroutine,
                      const struct point *point)
{
    struct draft *draft = draft_new(drafter, finding, coroutine->function);
    const char *child = draft ? child_text(draft, coroutine, point) : NULL;
    const char *member = awaits_pointer(point) ? NULL : member_name(node_child(point->label, 0));
    if (!child)
        return;
    offer_later_store(drafter, finding, coroutine, child);
    GPtrArray *points = arena_list(draft->arena);
    g_ptr_array_add(points, (void *)point);
    if (drops_other_child(draft, coroutine, point) || !draft_child_drop(draft, coroutine, points, child))
        return;
    if (member)
        doubt_other_drops(draft, coroutine, member);
    else
        draft_doubt(draft, "'%s' is awaited through a pointer, and may be dropped through one", child);
    draft_offer(draft, arena_printf(draft->arena, "Drop '%s' in drop()", child));
}
