#include "analysis/sharers.h"

#include "analysis/unit_search.h"
#include "analysis/uses.h"
#include "analysis/writes.h"
#include "base/each.h"

enum { DEEPEST_START_UP = 4 };

struct search {
    const struct graph *graph;
    const struct place *place;
    struct sharers found;
};

static bool is_same_function(const struct function *a, const struct function *b)
{
    return a == b || (a && g_str_equal(a->name, b->name) && g_strcmp0(a->owner, b->owner) == 0);
}

/* NULL for a use that is in no function, in the one that asks, or in one that cannot be read. */
static const struct graph *graph_with(const struct search *search, const struct use *use)
{
    return has_readable_body(use->function) && !is_same_function(use->function, search->graph->function)
               ? flow_of(use->program, use->function)
               : NULL;
}

static void add_sharer(struct search *search, struct sharer sharer)
{
    FOR_EACH(const struct sharer *, known, search->found.list) {
        if (known->graph == sharer.graph && known->place == sharer.place)
            return;
    }
    g_ptr_array_add(search->found.list, g_memdup2(&sharer, sizeof sharer));
}

/* Gives whether a pointer may lead to the variable. */
static bool add_users_of_variable(struct search *search)
{
    const struct graph *own = search->graph;
    const struct variable *root = search->place->root;
    g_autoptr(GPtrArray) uses = uses_of_variable(own->program, own->function, root);
    search->found.is_whole = uses != NULL;
    search->found.is_defined = root->file != NULL;
    uses = uses ? uses : visible_uses_of(own->program, root);
    bool may_be_lent = !search->found.is_whole;
    FOR_EACH(const struct use *, use, uses) {
        const struct graph *graph = graph_with(search, use);
        search->found.is_defined |= !use->function;
        may_be_lent |= use->function && use->node->parent && is_lent(selected_object(use->node));
        if (graph)
            add_sharer(search,
                       (struct sharer){
                           graph, place_transplant(graph->places, search->place,
                                                   place_of_variable(own->places, root),
                                                   place_of_variable(graph->places, use->node->variable))});
    }
    return may_be_lent;
}

/* The files of the function's callers, and of the callees that it gives the struct to. */
static GPtrArray *neighbours_of(const struct graph *graph, const struct place *place)
{
    GPtrArray *programs = g_ptr_array_new();
    FOR_EACH(const struct step *, step, graph->steps) {
        struct program *owner = NULL;
        for (uint32_t i = 0; step->name && !has_readable_body(step->callee) && i < step->argument_count;
             i++) {
            if (!owner && place_is_part_of(place, argument_target(step, i)) &&
                function_elsewhere(graph->program, step->name, &owner))
                g_ptr_array_add(programs, owner);
        }
    }
    g_autoptr(GPtrArray) calls =
        place->indirections > 0 ? uses_of_function(graph->program, graph->function) : NULL;
    for (guint i = 0; calls && i < calls->len; i++) {
        const struct use *call = calls->pdata[i];
        if (call->program != graph->program)
            g_ptr_array_add(programs, call->program);
    }
    return programs;
}

/* Gives whether all are in sight. */
static bool add_users_of_member(struct search *search, const struct place *member)
{
    struct program *program = search->graph->program;
    const struct record *record = unit_record(program->unit, member->parent->type->name);
    g_autoptr(GPtrArray) uses = record ? uses_of_member(program, record, member->name) : NULL;
    bool is_whole = uses != NULL;
    g_autoptr(GPtrArray) neighbours = neighbours_of(search->graph, member);
    GPtrArray *nearby = visible_uses_of_member(program, neighbours, member->name);
    if (uses)
        g_ptr_array_extend_and_steal(uses, nearby);
    else
        uses = nearby;
    FOR_EACH(const struct use *, use, uses) {
        const struct graph *graph = use->node->kind == NODE_MEMBER ? graph_with(search, use) : NULL;
        const struct place *named = graph ? place_of(graph->places, use->node) : NULL;
        if (named && may_be_same_object(named, member))
            add_sharer(search,
                       (struct sharer){graph, place_transplant(graph->places, search->place, member, named)});
    }
    return is_whole;
}

struct sharers sharers_of(const struct graph *graph, const struct place *place)
{
    struct search search = {graph, place, {.list = g_ptr_array_new_with_free_func(g_free)}};
    bool is_named = place->indirections == 0;
    const struct place *member = place;
    while (member->kind == PLACE_ELEMENT)
        member = member->parent;
    if ((!is_named || add_users_of_variable(&search)) && member->kind == PLACE_MEMBER)
        search.found.is_whole |= add_users_of_member(&search, member) && !is_named;
    return search.found;
}

void sharers_clear(struct sharers *sharers)
{
    if (sharers->list)
        g_ptr_array_unref(sharers->list);
}

bool is_helper_of(const struct sharer *sharer, const struct graph *graph)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(reached, graph->function);
    FOR_EACH(struct function *, function, reached) {
        const struct node *body = own_body(function);
        FOR_EACH_NODE(node, body) {
            if (node->kind != NODE_CALL || !node->function || !g_hash_table_add(seen, node->function))
                continue;
            if (is_same_function(node->function, sharer->graph->function))
                return true;
            g_ptr_array_add(reached, node->function);
        }
    }
    return false;
}

static bool is_in_any_loop(const struct node *node)
{
    int64_t repeats = 1;
    for (; node; node = node->parent) {
        if (node_is_loop(node) && !(constant_value(node_child(node, 0), &repeats) && repeats == 0))
            return true;
    }
    return false;
}

static bool runs_once_within(struct program *program, const struct function *function, unsigned calls)
{
    if (function->owner && g_str_equal(function->owner, function->name))
        return true;
    g_autoptr(GPtrArray) uses = calls > 0 ? uses_of_function(program, function) : NULL;
    const struct use *use = uses && uses->len == 1 ? uses->pdata[0] : NULL;
    return use && use->function && use->node->kind == NODE_CALL && !is_in_any_loop(use->node) &&
           (is_entry_point(use->function) || runs_once_within(use->program, use->function, calls - 1));
}

bool runs_at_start_up(struct program *program, struct function *function, const struct node *code)
{
    return !is_in_any_loop(code) &&
           (is_entry_point(function) || runs_once_within(program, function, DEEPEST_START_UP));
}

bool does_only_at_start_up(const struct graph *graph, step_test *test, const struct place *object)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && test(step, object) &&
            !runs_at_start_up(graph->program, graph->function, step->node))
            return false;
    }
    return true;
}

bool is_changed_by_strangers(const struct graph *graph, const struct place *global)
{
    struct program *program = graph->program;
    g_autofree char *question = g_strdup_printf("strangers %p", (const void *)global);
    void *answer = NULL;
    if (g_hash_table_lookup_extended(program->answers, question, NULL, &answer))
        return answer != NULL;
    g_auto(Sharers) sharers = global->indirections == 0 ? sharers_of(graph, global) : (Sharers){0};
    bool is_changed =
        !sharers.is_whole || !sharers.is_defined || find_in_graph(graph, stores_address_of, global);
    for (guint i = 0; !is_changed && i < sharers.list->len; i++) {
        const struct sharer *sharer = sharers.list->pdata[i];
        is_changed = find_in_graph(sharer->graph, may_overwrite, sharer->place) ||
                     find_in_graph(sharer->graph, stores_address_of, sharer->place);
    }
    g_hash_table_insert(program->answers, (void *)arena_string(program->arena, question),
                        is_changed ? program : NULL);
    return is_changed;
}
