#include "ir/graph.h"

#include "base/each.h"
#include "ir/facts.h"
#include "lex/words.h"

enum { LONGEST_QUOTE = 60 };

struct step *graph_add_step(struct graph *graph, enum step_kind kind, const struct node *node)
{
    struct step *step = ARENA_NEW(graph->arena, struct step);
    *step = (struct step){
        .kind = kind, .graph = graph, .node = node, .span = node->span, .index = graph->steps->len};
    g_ptr_array_add(graph->steps, step);
    return step;
}

struct edge *graph_connect(struct graph *graph, struct step *from, struct step *to, enum edge_kind kind)
{
    struct edge *edge = ARENA_NEW(graph->arena, struct edge);
    *edge = (struct edge){.kind = kind, .from = from, .to = to, .values = any_value, .next = from->edges};
    from->edges = edge;
    return edge;
}

void graph_finish(struct graph *graph)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_new();
    graph->entry->is_reachable = true;
    g_ptr_array_add(reached, graph->entry);
    FOR_EACH(struct step *, step, reached) {
        FOR_EACH_EDGE(edge, step) {
            edge->next_incoming = edge->to->incoming;
            edge->to->incoming = edge;
            if (!edge->to->is_reachable)
                g_ptr_array_add(reached, edge->to);
            edge->to->is_reachable = true;
        }
    }
    find_tested_places(graph);
}

struct step *step_at(const struct graph *graph, const struct node *node)
{
    return g_hash_table_lookup(graph->steps_by_node, node);
}

struct step *step_after_loop(const struct graph *graph, const struct node *loop)
{
    return g_hash_table_lookup(graph->loop_exits, loop);
}

const struct place *target_of_parameter(const struct graph *graph, uint32_t index)
{
    const struct place *parameter = place_of_parameter(graph->places, index);
    return parameter ? place_target(graph->places, parameter, 0) : NULL;
}

const struct place *argument_target(const struct step *call, uint32_t index)
{
    return index < call->argument_count ? call->arguments[index]->target : NULL;
}

const struct place *function_called_by(const struct step *call)
{
    const struct place *place = call->value->place;
    /* `(*f)()` calls what `f()` does. */
    return place && place->kind == PLACE_TARGET && place->type->kind != TYPE_POINTER ? place
                                                                                     : call->value->target;
}

const struct node *closure_of(const struct value *value)
{
    const struct place *local = value->kind == VALUE_ADDRESS ? value->target : value->place;
    const struct node *declaration = local && local->depth == 0 ? local->root->declaration : NULL;
    const struct node *node = declaration ? strip_casts(node_child(declaration, 0)) : value->node;
    return node && node->kind == NODE_LIST && node->function ? node : NULL;
}

const struct place *place_of_result(const struct step *call)
{
    const struct step *user = call->user;
    return user && user->kind == STEP_STORE && user->value && user->value->step == call ? user->place : NULL;
}

const struct step *final_user(const struct step *step)
{
    const struct step *user = step->user;
    while (user && user->kind == STEP_LOAD)
        user = user->user;
    return user;
}

const struct step *end_of_straight_run(const struct step *step)
{
    while (step->kind != STEP_RETURN && step->kind != STEP_BRANCH && step->edges &&
           step->edges->to->index > step->index)
        step = step->edges->to;
    return step;
}

bool may_overwrite(const struct step *step, const struct place *place)
{
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (places_overlap(argument_target(step, i), place))
            return true;
    }
    return step->kind == STEP_STORE && places_overlap(step->place, place);
}

bool step_has_model(const struct step *step, effect_set kinds)
{
    return step->model && (step->model->kinds & kinds);
}

static void index_step(struct graph *graph, const struct place *place, const struct step *step)
{
    if (!place)
        return;
    GPtrArray *steps = g_hash_table_lookup(graph->steps_by_root, place->root);
    if (!steps) {
        steps = arena_list(graph->arena);
        g_hash_table_insert(graph->steps_by_root, (void *)place->root, steps);
    }
    if (steps->len == 0 || steps->pdata[steps->len - 1] != step)
        g_ptr_array_add(steps, (void *)step);
}

const GPtrArray *steps_of_root(struct graph *graph, const struct variable *root)
{
    static const GPtrArray none = {0};
    if (!graph->steps_by_root) {
        graph->steps_by_root = arena_table(graph->arena, NULL, NULL);
        g_autoptr(GPtrArray) places = g_ptr_array_new();
        FOR_EACH(const struct step *, step, graph->steps) {
            g_ptr_array_set_size(places, 0);
            g_ptr_array_add(places, (void *)step->place);
            add_targets(step->kind == STEP_STORE || step->kind == STEP_CALL ? step->value : NULL, places);
            for (uint32_t i = 0; i < step->argument_count; i++) {
                add_targets(step->arguments[i], places);
                const struct node *closure = closure_of(step->arguments[i]);
                for (uint32_t k = 0; closure && k + 1 < closure->count; k++)
                    g_ptr_array_add(places, (void *)place_pointed_to(graph->places, closure->children[k]));
            }
            for (guint i = 0; step->is_reachable && i < places->len; i++)
                index_step(graph, places->pdata[i], step);
        }
    }
    const GPtrArray *steps = g_hash_table_lookup(graph->steps_by_root, root);
    return steps ? steps : &none;
}

const struct step *sole_store(const struct value *load)
{
    const struct place *local = load && load->kind == VALUE_LOAD && load->step ? load->place : NULL;
    if (!local || local->depth > 0 || local->root->storage != STORAGE_LOCAL)
        return NULL;
    const struct step *store = NULL;
    const GPtrArray *steps = steps_of_root(load->step->graph, local->root);
    FOR_EACH(const struct step *, step, steps) {
        bool is_store = step->kind == STEP_STORE && step->place == local;
        if ((is_store && store) || (step->value && step->value->target == local))
            return NULL;
        for (uint32_t i = 0; i < step->argument_count; i++) {
            if (argument_target(step, i) == local)
                return NULL;
        }
        store = is_store ? step : store;
    }
    return store && store->value && store->index < load->step->index ? store : NULL;
}

const char *quoted_text(struct arena *arena, struct span span)
{
    g_autofree char *raw = span.source ? words_text(span) : g_strdup("");
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    if (g_utf8_strlen(text, -1) <= LONGEST_QUOTE)
        return arena_string(arena, text);
    g_autofree char *start = g_utf8_substring(text, 0, LONGEST_QUOTE);
    return arena_printf(arena, "%s...", start);
}

const char *callee_name(const struct step *step)
{
    if (step->kind == STEP_CALL && step->value)
        return quoted_text(step->graph->arena, step->value->span);
    if (step->name && !step->is_from_macro)
        return step->name;
    return quoted_text(step->graph->arena, step->span.source ? peek_word(step->span) : step->span);
}
