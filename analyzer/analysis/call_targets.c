/* The order of the stores counts only for a local. A member is one pointer for all structs of its type,
 * unless the struct is a variable whose address stays unknown to other code. */
#include "analysis/call_targets.h"

#include "analysis/effects.h"
#include "analysis/uses.h"
#include "base/each.h"

struct search {
    struct targets *found;
    bool is_wide;
    GHashTable *seen; /* the pointers that have been followed */
};

static bool add_values(struct search *search, const struct use *user, const struct node *value);

static bool is_constant_table(const struct variable *variable)
{
    const struct type *type = variable->type;
    while (type->kind == TYPE_ARRAY && !type->is_const)
        type = type->target;
    return type->is_const && variable->add_initial_functions;
}

const struct variable *shared_table_of(const struct step *call)
{
    const struct place *function = function_called_by(call);
    const struct variable *root = function && function->indirections == 1 ? function->root : NULL;
    return root && root->storage == STORAGE_GLOBAL && !root->file && is_constant_table(root) ? root : NULL;
}

static bool add_initial(const struct search *search, struct program *program, const struct variable *variable,
                        const char *record, const char *member)
{
    bool is_defined = variable->add_initial_functions(variable, record, member, search->found->functions);
    while (search->found->programs->len < search->found->functions->len)
        g_ptr_array_add(search->found->programs, program);
    return is_defined;
}

/* A function that nothing calls is there for code out of sight. */
static bool add_arguments(struct search *search, const struct use *user, const struct variable *parameter)
{
    const struct function *function = user->function;
    uint32_t index = 0;
    while (index < function->parameter_count && function->parameters[index] != parameter)
        index++;
    g_autoptr(GPtrArray) calls =
        index < function->parameter_count ? uses_of_function(user->program, function) : NULL;
    for (guint i = 0; calls && i < calls->len; i++) {
        const struct use *call = calls->pdata[i];
        /* A constructor's call has no argument for `this`. */
        uint32_t position = call->node->special_member ? index - 1 : index;
        if (call->node->kind != NODE_CALL || !add_values(search, call, call_argument(call->node, position)))
            return false;
    }
    return calls && calls->len > 0;
}

static bool add_listed(struct search *search, const struct use *use, const char *member)
{
    const struct record *record = unit_record(use->program->unit, use->node->type->name);
    const struct field *wanted = record ? record_field(record, member) : NULL;
    for (guint i = 0, position = 0; wanted && i < use->node->count; i++, position++) {
        const struct node *element = use->node->children[i];
        if (element && element->kind == NODE_DESIGNATED && element->name)
            g_ptr_array_find(record->fields, record_field(record, element->name), &position);
        if (position < record->fields->len && record->fields->pdata[position] == wanted &&
            !add_values(search, use, element))
            return false;
    }
    return wanted;
}

/* What one use puts in a variable, in that member of it, or in that member of any such record. */
static bool add_stored(struct search *search, const struct use *use, const char *record, const char *member)
{
    const struct node *node = use->node;
    if (node->kind == NODE_LIST)
        return add_listed(search, use, member);
    if (node->kind == NODE_DECLARE && !node->variable->add_initial_functions)
        return add_values(search, use, node_child(node, 0));
    if (node->kind == NODE_DECLARE) {
        add_initial(search, use->program, node->variable, record, member);
        return true;
    }
    const struct node *object = selected_object(node);
    bool is_other_member = member && object->kind == NODE_MEMBER && object->type->kind != TYPE_RECORD &&
                           g_strcmp0(object->name, member) != 0;
    return !is_lent(object) &&
           (is_other_member || !is_assigned(object) || add_values(search, use, object->parent->children[1]));
}

static bool add_variable(struct search *search, const struct use *user, const struct variable *variable,
                         const char *member)
{
    if (!g_hash_table_add(search->seen,
                          g_strdup_printf("%p.%s", (const void *)variable, member ? member : "")))
        return true;
    if (is_constant_table(variable))
        return add_initial(search, user->program, variable, NULL, member);
    bool is_parameter = variable->storage == STORAGE_PARAMETER;
    if (!search->is_wide && (is_parameter || (variable->storage == STORAGE_GLOBAL && !variable->file)))
        return false;
    g_autoptr(GPtrArray) uses = uses_of_variable(user->program, user->function, variable);
    bool is_defined = false;
    for (guint i = 0; uses && i < uses->len; i++) {
        const struct use *use = uses->pdata[i];
        is_defined |= use->node->kind == NODE_DECLARE;
        if (!add_stored(search, use, NULL, member))
            return false;
    }
    return is_parameter ? add_arguments(search, user, variable) : is_defined;
}

/* A library fills its own structs. */
static bool add_member(struct search *search, const struct use *user, const struct node *member)
{
    const struct type *type = member->children[0]->type;
    const struct record *record = unit_record(user->program->unit, type->name);
    const struct field *field = record ? record_field(record, member->name) : NULL;
    if (!field || !record->is_editable || type->is_union)
        return false;
    if (!g_hash_table_add(search->seen, g_strjoin(".", record->name, member->name, NULL)))
        return true;
    for (guint i = 0; field->initial_functions && i < field->initial_functions->len; i++) {
        g_ptr_array_add(search->found->functions, field->initial_functions->pdata[i]);
        g_ptr_array_add(search->found->programs, user->program);
    }
    g_autoptr(GPtrArray) uses = uses_of_member(user->program, record, member->name);
    for (guint i = 0; uses && i < uses->len; i++) {
        if (!add_stored(search, uses->pdata[i], record->name, member->name))
            return false;
    }
    return uses;
}

static bool add_selected(struct search *search, const struct use *user, const struct node *member)
{
    const struct node *root = member;
    while (root->kind == NODE_MEMBER ||
           (root->kind == NODE_INDEX && root->children[0]->type->kind == TYPE_ARRAY))
        root = root->children[0];
    const struct variable *variable = root->kind == NODE_VARIABLE ? root->variable : NULL;
    if (variable && variable->add_initial_functions && (!search->is_wide || is_constant_table(variable)))
        return add_variable(search, user, variable, member->name);
    return search->is_wide && add_member(search, user, member);
}

/* False if the value may be anything but null and these functions. */
static bool add_values(struct search *search, const struct use *user, const struct node *value)
{
    value = strip_casts(value);
    switch (value ? value->kind : NODE_CONSTANT) {
    case NODE_CONSTANT:
        return true;
    case NODE_VARIABLE:
        return add_variable(search, user, value->variable, NULL);
    case NODE_MEMBER:
        return add_selected(search, user, value);
    case NODE_ASSIGN:
        return add_values(search, user, value->children[1]);
    case NODE_INDEX:
        return value->children[0]->type->kind == TYPE_ARRAY && add_values(search, user, value->children[0]);
    case NODE_FUNCTION:
    case NODE_LIST:
    case NODE_ADDRESS:
    case NODE_DEREFERENCE:
    case NODE_DESIGNATED:
    case NODE_TEMPORARY:
    case NODE_CONDITIONAL:
        break;
    default:
        return false;
    }
    if (value->function) {
        g_ptr_array_add(search->found->functions, value->function);
        g_ptr_array_add(search->found->programs, user->program);
    }
    for (uint32_t i = value->kind == NODE_CONDITIONAL && value->children[1];
         !value->function && i < value->count; i++) {
        if (!add_values(search, user, value->children[i]))
            return false;
    }
    return value->function || value->kind != NODE_FUNCTION;
}

/* Takes out what a local was given, if on every way to the call it has been given something else since. */
static void drop_replaced(struct targets *found, const struct value *pointer)
{
    if (!pointer->step || !pointer->place || pointer->place->depth > 0 || !pointer->place->is_in_frame)
        return;
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_new();
    g_ptr_array_add(queue, (void *)pointer->step);
    FOR_EACH(const struct step *, later, queue) {
        FOR_EACH_INCOMING(edge, later) {
            const struct step *step = edge->from;
            bool is_set = step->kind == STEP_STORE && step->place == pointer->place;
            if (is_set && !(step->value && step->value->kind == VALUE_FUNCTION))
                return;
            if (is_set)
                g_hash_table_add(latest, step->value->function);
            else if (g_hash_table_add(seen, edge->from))
                g_ptr_array_add(queue, edge->from);
        }
    }
    for (guint i = found->functions->len; i-- > 0;) {
        if (!g_hash_table_contains(latest, found->functions->pdata[i])) {
            g_ptr_array_remove_index(found->functions, i);
            g_ptr_array_remove_index(found->programs, i);
        }
    }
}

const struct targets *find_targets(const struct step *call, enum target_search kind)
{
    struct program *program = call->graph->program;
    g_autofree char *key = g_strdup_printf("targets %p %d", (const void *)call->value->node, kind);
    struct targets *found = g_hash_table_lookup(program->answers, key);
    if (found)
        return found;
    found = ARENA_NEW(program->arena, struct targets);
    *found = (struct targets){arena_list(program->arena), arena_list(program->arena)};
    g_hash_table_insert(program->answers, (void *)arena_string(program->arena, key), found);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!add_values(&(struct search){found, kind == POSSIBLE_TARGETS, seen},
                    &(struct use){program, call->graph->function, NULL}, call->value->node))
        g_ptr_array_set_size(found->functions, 0);
    if (kind == OWN_TARGETS)
        drop_replaced(found, call->value);
    return found;
}

GPtrArray *call_targets(const struct step *call)
{
    return g_ptr_array_copy(find_targets(call, OWN_TARGETS)->functions, NULL, NULL);
}
