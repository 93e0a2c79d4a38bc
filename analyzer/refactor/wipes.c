#include "refactor/wipes.h"

/* Records are known by name, so two of one name can seem to hold each other. */
enum { DEEPEST_NESTING = 8 };

struct wipe_search {
    struct draft *draft;
    const char *record;
    GHashTable *handles; /* variables of other types, such as void *, that were set to point to the struct */
    GHashTable *entered; /* functions */
    GPtrArray *pending;
    const struct node *site;
    struct wipes *found;
};

static bool holds_struct(const struct wipe_search *search, const struct type *type, unsigned depth)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    if (type->kind != TYPE_RECORD || g_strcmp0(type->name, search->record) == 0)
        return type->kind == TYPE_RECORD;
    const struct record *record = unit_record(search->draft->unit, type->name);
    for (guint i = 0; record && i < record->fields->len && depth < DEEPEST_NESTING; i++) {
        if (holds_struct(search, ((const struct field *)record->fields->pdata[i])->type, depth + 1))
            return true;
    }
    return false;
}

/* A local of the type is some other object, such as one that a constructor fills. */
static bool is_lasting(const struct node *object)
{
    return object->kind != NODE_VARIABLE || object->variable->storage != STORAGE_LOCAL;
}

static bool points_to_struct(const struct wipe_search *search, const struct node *value)
{
    while (value && (value->kind == NODE_CAST || value->kind == NODE_BINARY) &&
           value->type->kind == TYPE_POINTER && !holds_struct(search, value->type->target, 0))
        value = node_child(value, 0);
    if (!value || (value->kind == NODE_ADDRESS && !is_lasting(value->children[0])))
        return false;
    return g_hash_table_contains(search->handles, value->variable) ||
           (value->type->target && holds_struct(search, value->type->target, 0));
}

static void note(const struct wipe_search *search, const struct node **first)
{
    *first = *first ? *first : search->site;
}

static void visit_call(struct wipe_search *search, const struct node *call)
{
    struct function *callee = visible_callee(call);
    bool frees = call_has_model(search->draft->drafter->program, call, EFFECT_FREE);
    bool is_new = callee && callee->is_checked && g_hash_table_add(search->entered, callee);
    for (uint32_t i = 0; i < call_argument_count(call); i++) {
        if (!points_to_struct(search, call_argument(call, i)))
            continue;
        struct variable *parameter =
            call->function && i < call->function->parameter_count ? call->function->parameters[i] : NULL;
        effect_set use = modelled_access(call, i);
        search->found->frees |= frees;
        if (frees || use == EFFECT_WRITE)
            note(search, &search->found->seen);
        else if (callee && parameter)
            is_new |= g_hash_table_add(search->handles, parameter);
        else if (use != EFFECT_READ &&
                 !(parameter && parameter->type->target && parameter->type->target->is_const))
            note(search, &search->found->unseen);
    }
    if (is_new)
        g_ptr_array_add(search->pending, callee);
}

static void visit(struct wipe_search *search, const struct node *node)
{
    const struct node *target = node->kind == NODE_ASSIGN ? node->children[0] : node;
    if (node->kind == NODE_CALL || node->kind == NODE_OPAQUE)
        visit_call(search, node);
    else if (target != node && is_lasting(target) && holds_struct(search, target->type, 0))
        note(search, &search->found->seen);
    else if (target->variable && node->count > 0 && points_to_struct(search, node->children[node->count - 1]))
        g_hash_table_add(search->handles, target->variable);
}

const struct wipes *wipes_in(struct draft *draft, struct function *function, const struct record *record)
{
    void **found = draft_memo(draft, function, arena_printf(draft->arena, "wipes of %s", record->name));
    if (*found)
        return *found;
    *found = ARENA_NEW(draft->arena, struct wipes);
    struct wipe_search search = {draft,
                                 record->name,
                                 arena_table(draft->arena, NULL, NULL),
                                 arena_table(draft->arena, NULL, NULL),
                                 arena_list(draft->arena),
                                 NULL,
                                 *found};
    const struct node *body = function_body(function);
    FOR_EACH_NODE(site, body) {
        search.site = site;
        visit(&search, site);
        while (search.pending->len > 0) {
            const struct node *inner = function_body(g_ptr_array_steal_index_fast(search.pending, 0));
            FOR_EACH_NODE(node, inner)
                visit(&search, node);
        }
    }
    return *found;
}

void doubt_wipes(struct draft *draft, const struct wipes *wipes)
{
    const struct node *site = wipes->seen ? wipes->seen : wipes->unseen;
    if (site)
        draft_doubt(draft, "line %u %s", source_position(site->span.source, site->span.begin).line,
                    wipes->seen ? "can clear or free the state"
                                : "hands the state to code that is out of sight");
}
