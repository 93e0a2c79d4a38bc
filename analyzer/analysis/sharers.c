#include "analysis/sharers.h"

#include "analysis/unit_search.h"
#include "analysis/uses.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "shapes/coroutine.h"

enum { DEEPEST_CALLER = 4 };

struct search {
    const struct graph *graph;
    const struct place *place;
    struct sharers found;
};

/* NULL for a use that is in no function, in the one that asks, or in one that cannot be read. */
static const struct graph *graph_with(const struct search *search, const struct use *use)
{
    return has_readable_body(use->function) && !same_function(use->function, search->graph->function)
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

/* No search by name finds what writes a number through such a pointer. */
static bool is_kept_by_pointer(const struct search *search)
{
    if (is_named_by_initialiser(search->graph->program->unit, search->place->root))
        return true;
    FOR_EACH(const struct sharer *, sharer, search->found.list) {
        if (find_in_graph(sharer->graph, stores_address_of, sharer->place))
            return true;
    }
    return find_in_graph(search->graph, stores_address_of, search->place);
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
    if (search->place->depth == 0 && search->place->type->kind == TYPE_SCALAR && is_kept_by_pointer(search))
        search->found.is_whole = false;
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
        const char *owner = graph ? use->node->children[0]->type->name : NULL;
        if (graph && !named && is_assigned(use->node) &&
            (!owner || g_strcmp0(owner, member->parent->type->name) == 0))
            search->found.has_nameless_writer = true;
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
    search.found.is_whole &= !search.found.has_nameless_writer;
    return search.found;
}

void sharers_clear(struct sharers *sharers)
{
    if (sharers->list)
        g_ptr_array_unref(sharers->list);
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

static bool is_constructor(const struct function *function)
{
    return function->owner && g_str_equal(function->owner, function->name);
}

static bool is_start_up_code(struct use code, bool is_on_own_object, unsigned depth)
{
    if (is_in_any_loop(code.node) || is_entry_point(code.function) || is_constructor(code.function))
        return !is_in_any_loop(code.node) && (is_entry_point(code.function) || is_on_own_object);
    g_autoptr(GPtrArray) uses = depth < DEEPEST_CALLER ? uses_of_function(code.program, code.function) : NULL;
    const struct use *use = uses && uses->len == 1 ? uses->pdata[0] : NULL;
    return use && use->function && use->node->kind == NODE_CALL &&
           is_start_up_code(*use, is_on_own_object, depth + 1);
}

bool runs_at_start_up(const struct graph *graph, const struct node *code, const struct place *place)
{
    const struct function *function = graph->function;
    bool is_own_member = function->is_method && place && place->root == function->parameters[0];
    return is_start_up_code((struct use){graph->program, graph->function, code}, is_own_member, 0);
}

bool does_only_at_start_up(const struct graph *graph, step_test *test, const struct place *place)
{
    FOR_EACH(const struct step *, step, graph->steps) {
        if (step->is_reachable && test(step, place) && !runs_at_start_up(graph, step->node, place))
            return false;
    }
    return true;
}

static bool has_only_such_callers(const struct graph *graph, caller_test *test, const void *data,
                                  unsigned depth)
{
    g_autoptr(GPtrArray) uses =
        depth < DEEPEST_CALLER ? visible_uses_of_function(graph->program, graph->function) : NULL;
    for (guint i = 0; uses && i < uses->len; i++) {
        const struct use *use = uses->pdata[i];
        if (use->node->kind != NODE_CALL || !has_readable_body(use->function))
            return false;
        const struct graph *caller = flow_of(use->program, use->function);
        if (!test(caller, data) && !runs_at_start_up(caller, use->node, NULL) &&
            (first_coroutine_of(use->program, use->function) ||
             !has_only_such_callers(caller, test, data, depth + 1)))
            return false;
    }
    return uses && uses->len > 0;
}

bool is_run_only_by(const struct graph *graph, caller_test *test, const void *data)
{
    return has_only_such_callers(graph, test, data, 0);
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
            if (same_function(node->function, sharer->graph->function))
                return true;
            g_ptr_array_add(reached, node->function);
        }
    }
    return false;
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
