#include "analysis/sharers.h"

#include "analysis/unit_search.h"
#include "analysis/uses.h"
#include "analysis/writes.h"
#include "base/each.h"
#include "lex/words.h"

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

static guint count_words(struct span text, const char *name)
{
    guint count = 0;
    for (struct span word; text.source && next_word(&text, &word);)
        count += word_is(word, name);
    return count;
}

/* Whether the name stands in code that an #if or an error has left out. */
static bool has_unread_use(struct program *program, const char *name, const GPtrArray *uses)
{
    const GArray *skipped = program->unit->skipped;
    for (guint i = 0; skipped && i < skipped->len; i++) {
        if (has_word(g_array_index(skipped, struct span, i), name))
            return true;
    }
    FOR_EACH(const struct problem *, problem, program->unit->problems) {
        if (problem->function && problem->function->extent.source &&
            has_word(problem->function->extent, name))
            return true;
    }
    FOR_EACH(const struct function *, function, program->unit->functions) {
        guint unread = function->has_stand_ins ? count_words(function->extent, name) : 0;
        for (guint i = 0; unread > 0 && i < uses->len; i++)
            unread -= ((const struct use *)uses->pdata[i])->function == function;
        if (unread > 0)
            return true;
    }
    return false;
}

static void note_unread_uses(struct search *search, const char *name, const GPtrArray *uses)
{
    g_autoptr(GHashTable) programs = g_hash_table_new(NULL, NULL);
    g_hash_table_add(programs, search->graph->program);
    search->found.has_unseen_writer |= has_unread_use(search->graph->program, name, uses);
    FOR_EACH(const struct use *, use, uses) {
        if (g_hash_table_add(programs, use->program))
            search->found.has_unseen_writer |= has_unread_use(use->program, name, uses);
    }
}

/* The address of a whole struct counts only for a variable, since a pointer's target is handed round anyway.
 */
static bool leads_to(const struct place *target, const struct place *place)
{
    return place->indirections == 0 ? places_overlap(target, place) : place_is_part_of(target, place);
}

static bool gives_address_away(const struct step *step, const struct place *place)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    add_targets(step->kind == STEP_STORE || step->kind == STEP_RETURN ? step->value : NULL, targets);
    FOR_EACH(const struct place *, target, targets) {
        if (leads_to(target, place))
            return true;
    }
    for (uint32_t i = 0; step->kind == STEP_CALL && i < step->argument_count; i++) {
        if (leads_to(argument_target(step, i), place) && !is_const_argument(step, i) &&
            (first_with(argument_effects(step, TOPIC_ACCESS, i), EFFECT_USE) ||
             (!step->model &&
              first_with(argument_effects(step, TOPIC_ESCAPE, i), EFFECT_KEEP | EFFECT_LINK))))
            return true;
    }
    return false;
}

/* No search by name finds what writes through such a pointer. A struct that the function itself registers is
 * followed by the names of its members. */
static bool is_kept_by_pointer(const struct search *search)
{
    const struct place *place = search->place;
    if (place->indirections == 0 && is_named_by_initialiser(search->graph->program->unit, place->root))
        return true;
    FOR_EACH(const struct sharer *, sharer, search->found.list) {
        if (find_in_graph(sharer->graph, gives_address_away, sharer->place))
            return true;
    }
    return place->depth == 0 && find_in_graph(search->graph, gives_address_away, place);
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
    if (root->storage == STORAGE_GLOBAL)
        note_unread_uses(search, root->name, uses);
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
            search->found.has_unseen_writer = true;
        if (named && may_be_same_object(named, member))
            add_sharer(search,
                       (struct sharer){graph, place_transplant(graph->places, search->place, member, named)});
    }
    if (search->place->indirections > 0)
        note_unread_uses(search, member->name, uses);
    return is_whole;
}

struct sharers sharers_of(const struct graph *graph, const struct place *place)
{
    struct search search = {graph, place, {.list = g_ptr_array_new_with_free_func(g_free)}};
    bool is_named = place->indirections == 0;
    bool may_have_pointer = !is_named || add_users_of_variable(&search);
    bool is_innermost = true;
    /* A struct around it may be written as a whole. */
    for (const struct place *link = place; may_have_pointer && link->parent && link->kind != PLACE_TARGET;
         link = link->parent) {
        if (link->kind != PLACE_MEMBER)
            continue;
        search.found.is_whole |= add_users_of_member(&search, link) && !is_named && is_innermost;
        is_innermost = false;
    }
    search.found.has_unseen_writer |= is_kept_by_pointer(&search);
    search.found.is_whole &= !search.found.has_unseen_writer;
    return search.found;
}

void sharers_clear(struct sharers *sharers)
{
    if (sharers->list)
        g_ptr_array_unref(sharers->list);
}

bool is_given_variable(const struct sharer *sharer, const struct place *place)
{
    return place->indirections == 0 && sharer->place->root->storage == STORAGE_PARAMETER;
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
        is_changed = find_in_graph(sharer->graph, may_overwrite, sharer->place);
    }
    g_hash_table_insert(program->answers, (void *)arena_string(program->arena, question),
                        is_changed ? program : NULL);
    return is_changed;
}
