/*
 * Finds resume points by structure: a label, and close to it a store of that label's value into what a
 * dispatch reads. "Close" is the same macro call or, in code written by hand, a statement beside it,
 * with no other label between.
 */
#include "base/each.h"
#include "shapes/recognise.h"

#include <limits.h>

struct search {
    struct program *program;
    struct function *function;
    struct places *places;
    GPtrArray *candidates;
    GHashTable *stores_by_call; /* where a macro call begins -> the stores in it */
    GHashTable *table_entries;  /* label name -> the case that jumps to it */
    const struct node *computed_goto;
    const struct node *goto_table;
};

static const struct node *store_of_value(const struct node *value)
{
    /* A label may be saved as its distance from another. */
    bool is_address = value->kind == NODE_LABEL_ADDRESS;
    while (value->parent &&
           (value->parent->kind == NODE_CAST ||
            (is_address && value->parent->operation == OPERATION_SUBTRACT && value->index == 0)))
        value = value->parent;
    const struct node *user = value->parent;
    bool is_assigned = user && user->kind == NODE_ASSIGN && user->operation == OPERATION_NONE;
    return value->index > 0 && (is_assigned || (user && user->kind == NODE_CALL)) ? user : NULL;
}

static void note_value(struct search *search, const struct node *value)
{
    const struct node *store = store_of_value(value);
    if (!store || !value->expansion.source)
        return;
    /* A number that is a macro itself, as __LINE__ is, has an expansion of its own. */
    const struct node *maker = store->expansion.source ? store : value;
    if (store->kind == NODE_ASSIGN && !node_is_from_macro(store) &&
        node_is_from_macro(statement_of(store)->parent) &&
        span_contains(statement_of(store)->parent->expansion, store->span))
        maker = statement_of(store)->parent;
    const uint32_t begins[] = {maker->expansion.begin, value->expansion.begin};
    for (size_t i = 0; i < (begins[0] == begins[1] ? 1U : 2U); i++) {
        GPtrArray *values = g_hash_table_lookup(search->stores_by_call, GUINT_TO_POINTER(begins[i]));
        if (!values) {
            values = g_ptr_array_new();
            g_hash_table_insert(search->stores_by_call, GUINT_TO_POINTER(begins[i]), values);
        }
        g_ptr_array_add(values, (void *)value);
    }
}

static const struct node *next_statement(const struct node *node)
{
    do
        node = node_next_sibling(node);
    while (node && node->kind == NODE_EMPTY);
    while (node && node->kind == NODE_BLOCK && node->count > 0)
        node = node->children[0];
    return node;
}

static void note_table_entry(struct search *search, const struct node *label)
{
    const struct node *jump = next_statement(label);
    const struct node *owner = node_ancestor(label, NODE_SWITCH);
    if (!jump || jump->kind != NODE_GOTO || !jump->name || !(label->flags & FLAG_CONSTANT) || !owner)
        return;
    if (node_is_from_macro(label) && !same_expansion(label, jump))
        return;
    if (!g_hash_table_contains(search->table_entries, jump->name))
        g_hash_table_insert(search->table_entries, (void *)jump->name, (void *)label);
    if (!search->goto_table && same_expansion(owner, jump))
        search->goto_table = owner;
}

static struct coroutine *candidate_for(struct search *search, enum mechanism mechanism,
                                       const struct node *dispatch)
{
    FOR_EACH(struct coroutine *, candidate, search->candidates) {
        if (candidate->dispatch == dispatch) {
            if (candidate->points->len == 0)
                candidate->mechanism = mechanism;
            return candidate;
        }
    }
    struct coroutine *candidate = coroutine_new(search->program, search->function, mechanism, dispatch);
    candidate->state = dispatch ? place_of(search->places, node_child(dispatch, 0)) : NULL;
    g_ptr_array_add(search->candidates, candidate);
    return candidate;
}

static bool reads_place(const struct search *search, const struct node *operand, const struct place *place,
                        bool through_copies)
{
    FOR_EACH_NODE(node, operand) {
        if (node_is_object(node) && place_of(search->places, node) == place)
            return true;
        const struct node *declaration = node->kind == NODE_VARIABLE ? node->variable->declaration : NULL;
        if (through_copies && declaration && reads_place(search, node_child(declaration, 0), place, false))
            return true;
    }
    return false;
}

static bool shares_variable(const struct node *a, const struct node *b)
{
    FOR_EACH_NODE(node, a) {
        if (node->kind == NODE_VARIABLE && node_mentions(b, node->variable))
            return true;
    }
    return false;
}

/* A library may reach its state through two different pointers. */
static bool is_same_field(const struct node *a, const struct node *b)
{
    return a->kind == NODE_MEMBER && b->kind == NODE_MEMBER && g_strcmp0(a->name, b->name) == 0 &&
           a->children[0]->type->name &&
           g_strcmp0(a->children[0]->type->name, b->children[0]->type->name) == 0;
}

/* Whether the dispatch reads what the store writes. Either may go through a pointer, a copy or a method. */
static bool feeds(const struct search *search, const struct node *store, const struct node *dispatch)
{
    const struct node *operand = strip_casts(node_child(dispatch, 0));
    if (!operand)
        return false;
    if (store->kind == NODE_CALL) {
        const struct node *copy = operand->kind == NODE_VARIABLE ? operand->variable->declaration : NULL;
        bool has_accessors = operand->kind == NODE_CALL && node_is_from_macro(store);
        return (node_is_from_macro(dispatch) || has_accessors) &&
               shares_variable(store, copy ? copy : operand);
    }
    const struct node *target = store->children[0];
    const struct place *place = place_of(search->places, target);
    if (place ? reads_place(search, operand, place, true) : same_expression(target, operand))
        return true;
    if (node_is_from_macro(dispatch) && node_is_from_macro(store) && is_same_field(target, operand))
        return true;
    const struct node *pointer = place && place->indirections > 0 ? place->root->declaration : NULL;
    return pointer && same_expansion(pointer, dispatch);
}

static const struct node *dispatch_fed_by(const struct search *search, const struct node *store,
                                          const struct node *label, const struct node *known, bool is_by_hand)
{
    if (known)
        return feeds(search, store, known) ? known : NULL;
    /* A macro that holds the whole function tells nothing, so its code is read as if written by hand. */
    const struct node *outermost = NULL;
    for (const struct node *node = label; (node = node_ancestor(node, NODE_SWITCH));) {
        bool is_all_in_macro = is_by_hand && span_contains(node->expansion, node->span);
        if (feeds(search, store, node) && (is_all_in_macro || !same_expansion(node, label)))
            outermost = node;
    }
    return outermost;
}

/* What a point's store must hold. */
struct wanted {
    const struct node *label;
    const struct node *number;   /* the case with its value; NULL for the label's address or any number */
    const struct node *dispatch; /* NULL for any switch around the label */
    enum mechanism mechanism;
};

static bool is_wanted_value(const struct wanted *wanted, const struct node *value)
{
    if (wanted->mechanism == MECHANISM_COMPUTED)
        return value->kind == NODE_LABEL_ADDRESS && g_strcmp0(value->name, wanted->label->name) == 0;
    return value->kind == NODE_CONSTANT && (!wanted->number || value->value == wanted->number->value);
}

/* As `switch (state >> 2)` does, so that what is stored need not be the number of a case. */
static bool decodes_state(const struct node *dispatch)
{
    const struct node *operand = strip_casts(node_child(dispatch, 0));
    return operand && (operand->kind == NODE_BINARY || operand->kind == NODE_UNARY);
}

/* As line 300 does not fit a state of eight bits. */
static bool overflows(const struct type *state, int64_t number)
{
    return state->kind == TYPE_SCALAR && (state->size == 1 || state->size == 2) &&
           number >= INT64_C(1) << (state->size * CHAR_BIT);
}

static struct point *try_value(struct search *search, const struct wanted *wanted, const struct node *value,
                               bool is_by_hand)
{
    const struct node *store = is_wanted_value(wanted, value) ? store_of_value(value) : NULL;
    const struct node *dispatch =
        store ? dispatch_fed_by(search, store, wanted->label, wanted->dispatch, is_by_hand) : NULL;
    if (!dispatch)
        return NULL;
    struct coroutine *candidate = candidate_for(search, wanted->mechanism, dispatch);
    struct point *point =
        point_new(search->program, candidate, is_by_hand ? store->span : wanted->label->expansion);
    point->label = wanted->label;
    point->store = store;
    point->entry = wanted->mechanism == MECHANISM_GOTO_TABLE ? wanted->number : NULL;
    point->number = value->value;
    point->has_number = wanted->mechanism != MECHANISM_COMPUTED;
    point->is_by_hand = is_by_hand;
    if (store->kind == NODE_ASSIGN) {
        candidate->state = place_of(search->places, store->children[0]);
        point->lacks_case = point->has_number && overflows(store->children[0]->type, point->number);
    }
    return point;
}

static bool try_statement(struct search *search, const struct wanted *wanted, const struct node *statement)
{
    for (uint32_t i = 0; statement && statement->kind == NODE_BLOCK && i < statement->count; i++) {
        if (try_statement(search, wanted, statement->children[i]))
            return true;
    }
    return statement && statement->kind == NODE_ASSIGN &&
           try_value(search, wanted, strip_casts(statement->children[1]), true);
}

/* Also `if (!ready) { state = 1; return; }`, on either side of the label. */
static bool try_neighbour(struct search *search, const struct wanted *wanted, const struct node *statement)
{
    bool is_guard = statement && (statement->kind == NODE_IF || statement->kind == NODE_WHILE);
    return try_statement(search, wanted, is_guard ? statement->children[1] : statement);
}

static bool find_store_by_hand(struct search *search, const struct wanted *wanted)
{
    const struct node *label = wanted->label;
    for (uint32_t i = label->index; i-- > 0;) {
        const struct node *before = label->parent->children[i];
        if (before && node_is_label(before))
            break;
        if (try_neighbour(search, wanted, before))
            return true;
    }
    for (const struct node *after = label; (after = node_next_sibling(after)) && !node_is_label(after);) {
        if (try_neighbour(search, wanted, after))
            return true;
    }
    return false;
}

static void add_untraced_point(struct search *search, enum mechanism mechanism, const struct node *dispatch,
                               const struct node *label, const struct node *store)
{
    struct coroutine *candidate = candidate_for(search, mechanism, dispatch);
    if (candidate->points->len == 0 && candidate->state && candidate->state->is_in_frame &&
        !candidate->state->type->is_class)
        candidate->state = NULL;
    struct point *point = point_new(search->program, candidate, label->expansion);
    point->label = label;
    point->store = store ? store : label;
    point->number = label->value;
    point->has_number = (label->flags & FLAG_CONSTANT) != 0;
}

/* The state may go through a setter, an atomic store or the caller, or be computed, so that no store is
 * traced. */
static void find_untraced_case(struct search *search, const struct node *label)
{
    const struct node *owner = node_is_from_macro(label) ? node_ancestor(label, NODE_SWITCH) : NULL;
    if (!owner)
        return;
    const struct node *dispatch = owner;
    for (const struct node *outer = owner; outer; outer = node_ancestor(outer, NODE_SWITCH))
        dispatch = node_is_from_macro(outer) ? outer : dispatch;
    struct lead_in lead_in = lead_in_of(label);
    bool is_in_begun_switch = is_left_open_by_macro(dispatch) && !same_expansion(owner, label);
    bool may_save = lead_in.uses_value || lead_in.computes || (lead_in.stores && decodes_state(dispatch));
    if ((lead_in.returns && lead_in.uses_value) || (is_in_begun_switch && may_save))
        add_untraced_point(search, MECHANISM_CASE, dispatch, label, lead_in.start);
    else if (is_in_begun_switch && saving_call_after(label))
        add_untraced_point(search, MECHANISM_CASE, dispatch, label, saving_call_after(label));
}

static void find_untraced_label(struct search *search, const struct node *label)
{
    const struct node *dispatch = search->computed_goto;
    struct lead_in lead_in = lead_in_of(label);
    if (lead_in.uses_value && (lead_in.returns || is_guarded_jump(dispatch)))
        add_untraced_point(search, MECHANISM_COMPUTED, dispatch, label, lead_in.start);
    else if (is_guarded_jump(dispatch) && saving_call_after(label))
        add_untraced_point(search, MECHANISM_COMPUTED, dispatch, label, saving_call_after(label));
}

/* `state = 7; return; case 6:`, or the same with the return after the label, is a point with a slip in it. */
static bool find_misnumbered_point(struct search *search, const struct node *label)
{
    const struct node *before = previous_statement(label);
    if (!before || (before->kind != NODE_RETURN && before->kind != NODE_ASSIGN))
        return false;
    for (const struct node *store = label; (store = previous_statement(store)) && !node_is_label(store);) {
        if (store->kind != NODE_ASSIGN || store->operation != OPERATION_NONE)
            continue;
        bool is_by_hand = !same_expansion(store, label);
        const struct node *dispatch = dispatch_fed_by(search, store, label, NULL, is_by_hand);
        const struct node *value = strip_casts(store->children[1]);
        if (!dispatch || decodes_state(dispatch) || (is_by_hand && !is_nested_label(dispatch, label)) ||
            !is_meant_for(store, label, dispatch))
            continue;
        bool lacks_case = !has_case(dispatch, value->value);
        struct wanted any_number = {label, NULL, dispatch, MECHANISM_CASE};
        struct point *point =
            lacks_case || !is_by_hand ? try_value(search, &any_number, value, is_by_hand) : NULL;
        if (point)
            point->lacks_case |= lacks_case;
        return point != NULL;
    }
    return false;
}

static void find_store(struct search *search, struct wanted wanted)
{
    const struct node *label = wanted.label;
    GPtrArray *values =
        label->expansion.source
            ? g_hash_table_lookup(search->stores_by_call, GUINT_TO_POINTER(label->expansion.begin))
            : NULL;
    for (guint i = 0; values && i < values->len; i++) {
        if (try_value(search, &wanted, values->pdata[i], false))
            return;
    }
    bool is_found =
        (wanted.number || wanted.mechanism == MECHANISM_COMPUTED) && find_store_by_hand(search, &wanted);
    if (!is_found && wanted.mechanism == MECHANISM_COMPUTED)
        find_untraced_label(search, label);
    else if (!is_found && wanted.mechanism == MECHANISM_CASE && !find_misnumbered_point(search, label))
        find_untraced_case(search, label);
}

static void visit_label(struct search *search, const struct node *label)
{
    const struct node *entry = g_hash_table_lookup(search->table_entries, label->name);
    bool is_start = search->computed_goto && same_expansion(label, search->computed_goto) &&
                    label == node_next_sibling(search->computed_goto);
    if (search->computed_goto && !is_start)
        find_store(search, (struct wanted){label, NULL, search->computed_goto, MECHANISM_COMPUTED});
    if (entry)
        find_store(search,
                   (struct wanted){label, entry, node_ancestor(entry, NODE_SWITCH), MECHANISM_GOTO_TABLE});
    else if (search->goto_table && node_is_from_macro(label))
        find_store(search, (struct wanted){label, NULL, search->goto_table, MECHANISM_GOTO_TABLE});
}

static void visit_async(struct search *search, const struct node *node, struct coroutine **coroutine)
{
    if (!*coroutine)
        *coroutine = candidate_for(search, MECHANISM_ASYNC, NULL);
    if (node->kind == NODE_ASYNC_BEGIN && !(*coroutine)->dispatch) {
        (*coroutine)->dispatch = node;
        (*coroutine)->state = place_of(search->places, node_child(node, 0));
    } else if (node->kind == NODE_ASYNC_AWAIT) {
        struct point *point = point_new(search->program, *coroutine, node->span);
        point->label = point->store = node;
        point->number = node->value;
        point->has_number = (node->flags & FLAG_CONSTANT) != 0;
    }
}

/* What a begin macro makes of a goto table for no points, or for those whose labels are missing. */
static bool is_empty_table(const struct node *node)
{
    if (node->kind != NODE_SWITCH || !node_is_from_macro(node) || !span_contains(node->expansion, node->span))
        return false;
    FOR_EACH_NODE(part, node) {
        const struct node *arm = part->kind == NODE_CASE && part->value != 0 ? next_statement(part) : NULL;
        if (arm && arm->kind != NODE_GOTO)
            return false;
    }
    return node_child(node, 0) && node_child(node, 0)->kind != NODE_CONSTANT;
}

static void survey(struct search *search, const struct node *body)
{
    const struct node *empty_table = NULL;
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_CONSTANT || node->kind == NODE_LABEL_ADDRESS)
            note_value(search, node);
        else if (node->kind == NODE_CASE)
            note_table_entry(search, node);
        else if (node->kind == NODE_GOTO_INDIRECT && !search->computed_goto)
            search->computed_goto = node;
        else if (!empty_table && is_empty_table(node))
            empty_table = node;
    }
    search->goto_table = search->goto_table ? search->goto_table : empty_table;
}

GPtrArray *find_candidates(struct program *program, struct function *function)
{
    g_autoptr(GHashTable) stores = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) entries = g_hash_table_new(g_str_hash, g_str_equal);
    struct search search = {
        program, function, places_of(program, function), g_ptr_array_new(), stores, entries, NULL, NULL};
    const struct node *body = function_body(function);
    survey(&search, body);
    struct coroutine *async = NULL;
    FOR_EACH_NODE(node, body) {
        if (node->kind >= NODE_ASYNC_BEGIN && node->kind <= NODE_ASYNC_END)
            visit_async(&search, node, &async);
        else if (program->unit->language == LANGUAGE_SAFEC)
            continue;
        else if (node->kind == NODE_SWITCH && node_is_from_macro(node))
            candidate_for(&search, MECHANISM_CASE, node);
        else if (node == search.computed_goto)
            candidate_for(&search, MECHANISM_COMPUTED, node);
        else if (node->kind == NODE_CASE && (node->flags & FLAG_CONSTANT))
            find_store(&search, (struct wanted){node, node, NULL, MECHANISM_CASE});
        else if (node->kind == NODE_CASE)
            find_untraced_case(&search, node);
        else if (node->kind == NODE_LABEL)
            visit_label(&search, node);
    }
    return search.candidates;
}
