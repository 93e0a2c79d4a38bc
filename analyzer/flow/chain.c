#include "flow/chain.h"

#include "flow/coroutine.h"
#include "flow/walk.h"

enum { LONGEST_CHAIN = 40 };

struct search {
    struct program *program;
    const struct graph *graph;
    enum meaning meaning;
    const struct chain *found;
};

const struct node *chain_end(const struct chain *chain)
{
    while (chain->next)
        chain = chain->next;
    return chain->call;
}

static enum verdict find_chain(struct path *path, void *data)
{
    struct search *search = data;
    search->found = chain_from(search->program, search->graph, path->step, search->meaning);
    return search->found ? END_WALK : WALK_ON;
}

/* A constant argument can switch off the part of the callee that matters. */
static const struct chain *chain_within(struct program *program, const struct node *call,
                                        struct function *callee, enum meaning meaning)
{
    struct search search = {program, graph_of(program, callee), meaning, NULL};
    struct facts facts = {0};
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        int64_t value = 0;
        if (constant_value(call_argument(call, i), &value))
            facts_set(&facts, place_of_variable(search.graph->places, callee->parameters[i]), value);
    }
    if (!program->chains[meaning])
        program->chains[meaning] = arena_table(program->arena, NULL, NULL);
    void *key = facts.count > 0 ? (void *)call : callee;
    void *known = NULL;
    if (g_hash_table_lookup_extended(program->chains[meaning], key, NULL, &known))
        return known;
    g_hash_table_insert(program->chains[meaning], key, NULL);
    program->chain_depth++;
    walk_after((struct walk){search.graph, find_chain, &search, 0, &facts}, search.graph->entry);
    program->chain_depth--;
    g_hash_table_insert(program->chains[meaning], key, (void *)search.found);
    return search.found;
}

static bool saves_context(const struct step *step)
{
    return step->kind == STEP_CALL && call_means(NULL, MEANS_SAVING_CONTEXT, step->node);
}

static enum verdict find_jump_in_later_poll(struct path *path, void *jump)
{
    if (saves_context(path->step))
        return END_PATH;
    return path->step == jump && path->has_resumed ? END_WALK : WALK_ON;
}

/* A try block around it stops a throw, and a setjmp before it in the same poll a longjmp. */
static bool is_contained(const struct graph *graph, const struct step *step, const struct node *end)
{
    if (end->kind == NODE_THROW) {
        for (const struct node *node = step->node; node->parent; node = node->parent) {
            if (node->parent->kind == NODE_TRY_BLOCK && node->index == 0)
                return true;
        }
    }
    for (guint i = 0; call_means(NULL, MEANS_RESTORING_CONTEXT, end) && i < step->index; i++) {
        const struct step *saving = graph->steps->pdata[i];
        if (saves_context(saving) &&
            (saving->is_in_prologue ||
             !walk_after((struct walk){graph, find_jump_in_later_poll, (void *)step, 0, NULL}, saving)))
            return true;
    }
    return false;
}

static struct function *callee_to_follow(struct program *program, const struct node *call)
{
    bool is_library =
        call->function && !call->function->is_checked && program->unit->language == LANGUAGE_CXX;
    struct function *callee =
        is_library || program->chain_depth == LONGEST_CHAIN ? NULL : visible_callee(call);
    /* A coroutine answers for its own calls. */
    return first_coroutine_of(program, callee) ? NULL : callee;
}

static bool blocks_in_safec(const struct node *call)
{
    /* drop(x) is x.drop(). */
    const struct node *dropped =
        !call->owner && g_strcmp0(call->name, "drop") == 0 ? call_argument(call, 0) : NULL;
    const char *owner = dropped ? dropped->type->name : NULL;
    return owner ? name_means(NULL, MEANS_BLOCKING_IN_SAFEC, owner, "drop")
                 : call_means(NULL, MEANS_BLOCKING_IN_SAFEC, call);
}

static bool has_known_name(const struct program *program, const struct node *call, enum meaning meaning)
{
    bool is_safec = program->unit->language == LANGUAGE_SAFEC;
    return call_means(NULL, meaning, call) ||
           (is_safec && meaning == MEANS_BLOCKING && blocks_in_safec(call)) ||
           (is_safec && meaning == MEANS_TRY_LOCK && call_means(NULL, MEANS_TRY_LOCK_IN_SAFEC, call));
}

/* A project's own `pause` or `join` is judged by its body. */
static bool has_meaning(const struct program *program, const struct node *call, enum meaning meaning)
{
    if (!has_known_name(program, call, meaning))
        return call_means(program->names, meaning, call);
    bool is_own = program->unit->language == LANGUAGE_SAFEC ? !call->owner && visible_callee(call)
                                                            : call->function && call->function->is_checked;
    return meaning != MEANS_BLOCKING || !is_own || call_means(NULL, MEANS_RUNNING, call);
}

const struct chain *chain_from(struct program *program, const struct graph *graph, const struct step *step,
                               enum meaning meaning)
{
    if (step->kind != STEP_CALL && !(step->kind == STEP_THROW && meaning == MEANS_UNWINDING))
        return NULL;
    struct chain link = {step->node, NULL};
    if (step->kind == STEP_CALL && !has_meaning(program, step->node, meaning)) {
        struct function *callee = callee_to_follow(program, step->node);
        link.next = callee ? chain_within(program, step->node, callee, meaning) : NULL;
        if (!link.next)
            return NULL;
    }
    if (meaning == MEANS_UNWINDING && is_contained(graph, step, chain_end(&link)))
        return NULL;
    struct chain *chain = ARENA_NEW(program->arena, struct chain);
    *chain = link;
    return chain;
}
