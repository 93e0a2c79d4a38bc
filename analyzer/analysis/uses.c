#include "analysis/uses.h"

#include "analysis/unit_search.h"
#include "base/each.h"
#include "project/path_hints.h"

struct query {
    bool (*matches)(const struct query *query, const struct node *node);
    const struct variable *variable;
    const struct function *function;
    const char *record, *member;
    bool takes_some; /* where not all are in sight */
};

static void add_uses_in(GPtrArray *uses, const struct query *query, struct use scope)
{
    FOR_EACH_NODE(node, scope.node) {
        if (query->matches(query, node))
            g_ptr_array_add(uses,
                            g_memdup2(&(struct use){scope.program, scope.function, node}, sizeof scope));
    }
}

static bool add_uses(GPtrArray *uses, const struct query *query, struct program *program)
{
    FOR_EACH(struct function *, function, program->unit->functions) {
        add_uses_in(uses, query, (struct use){program, function, function_body(function)});
        if (function->is_damaged && !query->takes_some)
            return false;
    }
    const GPtrArray *globals = unit_globals(program->unit);
    FOR_EACH(const struct node *, definition, globals)
        add_uses_in(uses, query, (struct use){program, NULL, definition});
    return true;
}

/* `words` are those by which another file would show that it has a use, or NULL if it can have none. */
static GPtrArray *find_uses(struct program *program, const char *words, struct query query)
{
    g_autoptr(GPtrArray) uses = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) others =
        words && program->solver ? program->solver->find_users(program, words) : NULL;
    bool is_whole = (others || !words || query.takes_some) && add_uses(uses, &query, program);
    for (guint i = 0; is_whole && others && i < others->len; i++)
        is_whole = add_uses(uses, &query, others->pdata[i]);
    return is_whole ? g_steal_pointer(&uses) : NULL;
}

static bool names_variable(const struct query *query, const struct node *node)
{
    return node->variable == query->variable ||
           (node->variable && !node->variable->file && !query->variable->file &&
            same_variable(node->variable, query->variable));
}

GPtrArray *uses_of_variable(struct program *program, struct function *user, const struct variable *variable)
{
    const struct query query = {names_variable, .variable = variable};
    if (variable->storage == STORAGE_GLOBAL)
        return find_uses(program, variable->file ? NULL : variable->name, query);
    GPtrArray *uses = g_ptr_array_new_with_free_func(g_free);
    add_uses_in(uses, &query, (struct use){program, user, function_body(user)});
    return uses;
}

GPtrArray *visible_uses_of(struct program *program, const struct variable *global)
{
    return find_uses(program, global->file ? NULL : global->name,
                     (struct query){names_variable, .variable = global, .takes_some = true});
}

bool same_function(const struct function *a, const struct function *b)
{
    return a == b || (a && !a->is_static && !b->is_static && g_str_equal(a->name, b->name) &&
                      g_strcmp0(a->owner, b->owner) == 0);
}

static bool is_constructed_by(const struct type *type, const struct function *function)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    return type->name && g_str_equal(type->name, function->name);
}

static bool names_function(const struct query *query, const struct node *node)
{
    const struct variable *global = node->kind == NODE_DECLARE && !node->parent ? node->variable : NULL;
    if (global && is_constructed_by(global->type, query->function))
        return true;
    g_autoptr(GPtrArray) listed = global ? g_ptr_array_new() : NULL;
    if (global)
        global->add_initial_functions(global, NULL, NULL, listed);
    for (guint i = 0; listed && i < listed->len; i++) {
        if (same_function(listed->pdata[i], query->function))
            return true;
    }
    return same_function(node->function, query->function) ||
           same_function(node->special_member, query->function);
}

GPtrArray *uses_of_function(struct program *program, const struct function *function)
{
    return find_uses(program, function->is_static ? NULL : function->name,
                     (struct query){names_function, .function = function});
}

GPtrArray *visible_uses_of_function(struct program *program, const struct function *function)
{
    return find_uses(program, function->is_static ? NULL : function->name,
                     (struct query){names_function, .function = function, .takes_some = true});
}

static bool names_member(const struct query *query, const struct node *node)
{
    if (node->kind == NODE_DECLARE)
        return node->variable->add_initial_functions;
    if (node->kind != NODE_MEMBER)
        return node->kind == NODE_LIST && g_strcmp0(node->type->name, query->record) == 0;
    /* A class may have it from a base. */
    const struct type *record = node->children[0]->type;
    return g_strcmp0(node->name, query->member) == 0 &&
           (!record->name || record->is_class || g_str_equal(record->name, query->record));
}

GPtrArray *uses_of_member(struct program *program, const struct record *record, const char *member)
{
    bool is_private =
        g_str_equal(record->span.source->path, program->unit->path) && !is_header_path(program->unit->path);
    g_autofree char *words = !is_private ? g_strjoin(" ", record->name, member, NULL) : NULL;
    return find_uses(program, words, (struct query){names_member, .record = record->name, .member = member});
}

static bool selects_member(const struct query *query, const struct node *node)
{
    return node->kind == NODE_MEMBER && g_strcmp0(node->name, query->member) == 0;
}

GPtrArray *visible_uses_of_member(struct program *program, const GPtrArray *others, const char *member)
{
    const struct query query = {selects_member, .member = member, .takes_some = true};
    GPtrArray *uses = find_uses(program, NULL, query);
    FOR_EACH(struct program *, other, others)
        add_uses(uses, &query, other);
    return uses;
}

const struct node *selected_object(const struct node *node)
{
    while (node->index == 0 && node->type->kind != TYPE_POINTER &&
           (node->parent->kind == NODE_MEMBER || node->parent->kind == NODE_INDEX))
        node = node->parent;
    return node;
}

bool is_assigned(const struct node *object)
{
    return object->parent->kind == NODE_ASSIGN && object->index == 0;
}

bool is_lent(const struct node *object)
{
    return object->parent->kind == NODE_ADDRESS || object->type->kind == TYPE_ARRAY;
}
