#include "analysis/writes.h"

#include "analysis/unit_search.h"
#include "base/each.h"

bool is_write_to(const struct step *step, const struct place *place)
{
    return is_store_to(step, place) || (call_effects_on(step, place) & EFFECT_WRITE);
}

bool is_seen_to_change(const struct step *step, const struct place *place)
{
    if (step->kind == STEP_STORE || step->kind == STEP_POLL)
        return places_overlap(step->place, place) || place_depends_on(place, step->place);
    if (step->kind != STEP_CALL)
        return step->kind == STEP_OPAQUE;
    for (const struct place *link = place; link; link = link->parent) {
        bool is_read_on_the_way = link == place || link->type->kind == TYPE_POINTER;
        if (is_read_on_the_way && (call_effects_on(step, link) & EFFECTS_THAT_REPLACE))
            return true;
    }
    return false;
}

bool calls_stranger_to(const struct step *step, const struct place *place)
{
    const struct variable *root = place->root;
    bool is_within_reach =
        root->storage == STORAGE_GLOBAL && !root->is_accessor && (!root->file || !step->name);
    return step->kind == STEP_CALL && is_within_reach &&
           !callee_summary(step, (struct question){.topic = TOPIC_DRIVE});
}

bool may_change(const struct step *step, const struct place *place)
{
    return is_seen_to_change(step, place) || calls_stranger_to(step, place);
}

bool may_run_closure(const struct step *step)
{
    return step->kind == STEP_CALL && (g_strcmp0(step->name, "operator()") == 0 ||
                                       (!step->callee && g_strcmp0(step->name, "lambda") == 0));
}

void add_inputs(const struct value *value, GPtrArray *inputs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    g_ptr_array_add(stack, (void *)value);
    while (stack->len > 0) {
        value = g_ptr_array_steal_index(stack, stack->len - 1);
        if (!value || !g_hash_table_add(seen, (void *)value))
            continue;
        const struct step *store = sole_store(value);
        bool is_input =
            value->kind == VALUE_LOAD || value->kind == VALUE_RESULT || value->kind == VALUE_UNKNOWN;
        if (is_input)
            g_ptr_array_add(store ? stack : inputs, (void *)(store ? store->value : value));
        for (uint32_t i = value->count; !is_input && i-- > 0;)
            g_ptr_array_add(stack, (void *)value->operands[i]);
    }
}

bool advances(const struct step *step, const struct place *place)
{
    const struct value *value = step->kind == STEP_STORE && step->place == place ? step->value : NULL;
    return value && value->kind == VALUE_OPERATION && value->count == 2 &&
           (value->operands[0]->place == place || value->operands[1]->place == place);
}

static bool names(const struct node *node, const struct place *place)
{
    if (place->kind == PLACE_MEMBER)
        return node->kind == NODE_MEMBER && g_strcmp0(node->name, place->name) == 0;
    return node->kind == NODE_VARIABLE && node->variable == place->root;
}

static struct mention mention_at(struct function *function, const struct node *node)
{
    const struct node *object = node;
    while (object->index == 0 && (object->parent->kind == NODE_MEMBER || object->parent->kind == NODE_INDEX))
        object = object->parent;
    const struct node *user = object->parent;
    return (struct mention){function, node, user->kind == NODE_ASSIGN && object->index == 0 ? user : NULL,
                            user->kind == NODE_ADDRESS || object->type->kind == TYPE_ARRAY};
}

GArray *mentions_in_unit(const struct program *program, const struct place *place)
{
    GArray *mentions = g_array_new(FALSE, FALSE, sizeof(struct mention));
    FOR_EACH(struct function *, function, program->unit->functions) {
        const struct node *body = own_body(function);
        FOR_EACH_NODE(node, body) {
            if (node->parent && names(node, place))
                g_array_append_vals(mentions, (struct mention[]){mention_at(function, node)}, 1);
        }
    }
    return mentions;
}
