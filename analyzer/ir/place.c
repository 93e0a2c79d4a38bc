#include "ir/place.h"

#include "base/each.h"

/* Records have no known size, so their offsets only need to differ from those among scalars. */
enum { RECORD_STRIDE = 1 << 20, LONGEST_OFFSET = 1 << 30, DEEPEST_ALIAS = 64 };

/* What the function does with one of its own variables. */
struct usage {
    const struct node *initialiser;
    GPtrArray *values; /* assigned to it, but for null and steps from its own value */
    bool moves;
    bool is_address_taken;
    bool is_resolved;
    const struct place *target;
};

struct places {
    struct arena *arena;
    struct function *function;
    const struct models *models;
    struct variable extra_arguments;
    GHashTable *globals; /* the globals and statics, by name and file */
    GHashTable *known;
    GHashTable *usages;
    unsigned alias_depth;
};

static guint place_hash(gconstpointer key)
{
    const struct place *place = key;
    return g_direct_hash(place->parent ? (gconstpointer)place->parent : place->root) * 31 +
           (place->name ? g_str_hash(place->name) : g_int64_hash(&place->offset));
}

static gboolean place_equal(gconstpointer left, gconstpointer right)
{
    const struct place *a = left;
    const struct place *b = right;
    return a->kind == b->kind && a->parent == b->parent && a->root == b->root && a->offset == b->offset &&
           g_strcmp0(a->name, b->name) == 0;
}

static const struct place *intern(struct places *places, struct place wanted)
{
    struct place *place = g_hash_table_lookup(places->known, &wanted);
    if (!place) {
        place = ARENA_NEW(places->arena, struct place);
        *place = wanted;
        g_hash_table_add(places->known, place);
    }
    return place;
}

const struct place *place_child(struct places *places, const struct place *parent, enum place_kind kind,
                                const char *name, int64_t offset, const struct type *type)
{
    if (!parent)
        return NULL;
    return intern(places, (struct place){.kind = kind,
                                         .parent = parent,
                                         .root = parent->root,
                                         .name = name,
                                         .offset = offset,
                                         .type = type ? type : &unknown_type,
                                         .depth = parent->depth + 1,
                                         .indirections = parent->indirections + (kind == PLACE_TARGET),
                                         .is_exact = parent->is_exact && offset != ANY_OFFSET,
                                         .is_in_frame = parent->is_in_frame && kind != PLACE_TARGET});
}

static struct usage *usage_of(const struct places *places, const struct node *node)
{
    return node->kind == NODE_VARIABLE ? g_hash_table_lookup(places->usages, node->variable) : NULL;
}

static struct usage *add_usage(struct places *places, const struct variable *variable)
{
    struct usage *usage = ARENA_NEW(places->arena, struct usage);
    g_hash_table_insert(places->usages, (void *)variable, usage);
    return usage;
}

static bool is_offset(const struct node *node)
{
    return node->kind == NODE_BINARY &&
           (node->operation == OPERATION_ADD || node->operation == OPERATION_SUBTRACT);
}

static void note_value(struct places *places, struct usage *usage, const struct variable *variable,
                       const struct node *value)
{
    value = strip_casts(value);
    if (!value || value->kind == NODE_CONSTANT ||
        (variable->type->kind != TYPE_POINTER && variable->type->kind != TYPE_SLICE))
        return;
    const struct node *base = is_offset(value) ? strip_casts(value->children[0]) : value;
    if (base->kind == NODE_VARIABLE && base->variable == variable) {
        usage->moves = true;
        return;
    }
    if (!usage->values)
        usage->values = arena_list(places->arena);
    g_ptr_array_add(usage->values, (void *)value);
}

static void note_usage(struct places *places, const struct node *node)
{
    if (node->kind == NODE_DECLARE && node->variable->storage == STORAGE_LOCAL) {
        struct usage *declared = add_usage(places, node->variable);
        declared->initialiser = node_child(node, 0);
        note_value(places, declared, node->variable, declared->initialiser);
    } else if (node->kind == NODE_VARIABLE && node->variable->storage >= STORAGE_STATIC_LOCAL) {
        g_hash_table_add(places->globals, node->variable);
    }
    if (node->kind != NODE_ASSIGN && node->kind != NODE_ADDRESS)
        return;
    struct usage *usage = usage_of(places, node->children[0]);
    if (!usage)
        return;
    if (node->kind == NODE_ADDRESS)
        usage->is_address_taken = true;
    else if (node->operation != OPERATION_NONE)
        usage->moves = true;
    else
        note_value(places, usage, node->children[0]->variable, node->children[1]);
}

static guint global_hash(gconstpointer variable)
{
    return g_str_hash(((const struct variable *)variable)->name);
}

static gboolean global_equal(gconstpointer left, gconstpointer right)
{
    const struct variable *a = left;
    const struct variable *b = right;
    return g_str_equal(a->name, b->name) && g_strcmp0(a->file, b->file) == 0;
}

struct places *places_new(struct arena *arena, struct function *function, const struct models *models)
{
    struct places *places = ARENA_NEW(arena, struct places);
    places->arena = arena;
    places->function = function;
    places->models = models;
    places->extra_arguments =
        (struct variable){.name = "...", .type = &unknown_type, .storage = STORAGE_PARAMETER};
    places->globals = arena_table(arena, global_hash, global_equal);
    places->known = arena_table(arena, place_hash, place_equal);
    places->usages = arena_table(arena, NULL, NULL);
    add_usage(places, &places->extra_arguments);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        add_usage(places, function->parameters[i]);
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body)
        note_usage(places, node);
    return places;
}

const struct place *place_of_variable(struct places *places, const struct variable *variable)
{
    return intern(places, (struct place){.root = variable,
                                         .type = variable->type,
                                         .is_exact = true,
                                         .is_in_frame = g_hash_table_contains(places->usages, variable)});
}

const struct place *place_of_parameter(struct places *places, uint32_t index)
{
    const struct function *function = places->function;
    if (index < function->parameter_count)
        return place_of_variable(places, function->parameters[index]);
    return function->is_variadic ? place_of_variable(places, &places->extra_arguments) : NULL;
}

const struct place *place_of_global(struct places *places, const char *name, const char *file)
{
    struct variable wanted = {.name = name, .file = file, .type = &unknown_type, .storage = STORAGE_GLOBAL};
    struct variable *variable = g_hash_table_lookup(places->globals, &wanted);
    if (!variable) {
        variable = ARENA_NEW(places->arena, struct variable);
        *variable = wanted;
        variable->name = arena_string(places->arena, name);
        variable->is_accessor = g_str_has_suffix(name, "()");
        variable->file = arena_string(places->arena, file);
        g_hash_table_add(places->globals, variable);
    }
    return place_of_variable(places, variable);
}

bool place_is_indexed(const struct place *place)
{
    return place->kind == PLACE_ELEMENT || place->kind == PLACE_TARGET;
}

int64_t stride_of(const struct type *element)
{
    if (element && element->kind == TYPE_VOID)
        return 1;
    return element && element->size ? (int64_t)element->size : RECORD_STRIDE;
}

const struct place *place_target(struct places *places, const struct place *pointer, int64_t offset)
{
    return place_child(places, pointer, PLACE_TARGET, NULL, offset, pointer->type->target);
}

const struct place *place_shifted(struct places *places, const struct place *place, int64_t offset)
{
    if (!place || offset == 0)
        return place;
    if (!place_is_indexed(place))
        return place_child(places, place, PLACE_ELEMENT, NULL, ANY_OFFSET, NULL);
    bool is_known = offset != ANY_OFFSET && place->offset != ANY_OFFSET;
    return place_child(places, place->parent, place->kind, NULL,
                       is_known ? place->offset + offset : ANY_OFFSET, place->type);
}

static int64_t offset_of(const struct node *pointer, const struct node *index, int sign)
{
    int64_t count = 0;
    if (!constant_value(index, &count) || count > LONGEST_OFFSET || count < -LONGEST_OFFSET)
        return ANY_OFFSET;
    return sign * count * stride_of(pointer->type->target);
}

/* A copy of a pointer that is held in memory, or that gets other values, may come to differ from it. */
static bool is_steady(struct places *places, const struct place *target, const struct node *value)
{
    if (target->kind != PLACE_TARGET || value->kind == NODE_ADDRESS)
        return true;
    if (target->parent->kind != PLACE_VARIABLE)
        return false;
    const struct usage *usage = g_hash_table_lookup(places->usages, target->root);
    guint values = usage && usage->values ? usage->values->len : 0;
    return usage && !usage->is_address_taken && values <= (target->root->storage == STORAGE_LOCAL);
}

static const struct place *common_target(struct places *places, const struct usage *usage)
{
    const struct place *common = NULL;
    FOR_EACH(const struct node *, value, usage->values) {
        const struct place *target = place_pointed_to(places, value);
        if (!target || !is_steady(places, target, value))
            return NULL;
        if (common && target != common) {
            target = place_shifted(places, target, ANY_OFFSET);
            if (target != place_shifted(places, common, ANY_OFFSET))
                return NULL;
        }
        common = target;
    }
    return usage->moves ? place_shifted(places, common, ANY_OFFSET) : common;
}

static const struct place *alias_target(struct places *places, const struct variable *variable)
{
    struct usage *usage = g_hash_table_lookup(places->usages, variable);
    if (!usage || !usage->values || usage->is_address_taken || variable->storage != STORAGE_LOCAL)
        return NULL;
    if (!usage->is_resolved && places->alias_depth < DEEPEST_ALIAS) {
        usage->is_resolved = true;
        places->alias_depth++;
        usage->target = common_target(places, usage);
        places->alias_depth--;
    }
    return usage->target;
}

bool is_alias(struct places *places, const struct variable *variable)
{
    return alias_target(places, variable) != NULL;
}

static bool is_pointer_like(const struct node *node)
{
    return node->type->kind == TYPE_POINTER || node->type->kind == TYPE_ARRAY;
}

static const struct place *target_of_sum(struct places *places, const struct node *sum)
{
    bool is_left = is_pointer_like(sum->children[0]);
    const struct node *pointer = sum->children[is_left ? 0 : 1];
    const struct node *index = sum->children[is_left ? 1 : 0];
    if (!is_pointer_like(pointer) || is_pointer_like(index))
        return NULL;
    int sign = sum->operation == OPERATION_ADD ? 1 : -1;
    /* Stepping back from a cast pointer finds the struct around it, which is no place of ours. */
    if (sign < 0 && pointer->kind == NODE_CAST)
        return NULL;
    return place_shifted(places, place_pointed_to(places, pointer), offset_of(pointer, index, sign));
}

static const struct place *target_of_object(struct places *places, const struct node *pointer)
{
    const struct type *type = pointer->type;
    if (type->kind == TYPE_ARRAY)
        return place_child(places, place_of(places, pointer), PLACE_ELEMENT, NULL, 0, type->target);
    if (type->kind == TYPE_SCALAR || type->kind == TYPE_RECORD)
        return NULL;
    const struct place *alias =
        pointer->kind == NODE_VARIABLE ? alias_target(places, pointer->variable) : NULL;
    const struct usage *usage = usage_of(places, pointer);
    return alias ? alias
                 : place_child(places, place_of(places, pointer), PLACE_TARGET, NULL,
                               usage && usage->moves ? ANY_OFFSET : 0, type->target);
}

/* The call in `{ return other(); }`, or NULL. */
static const struct node *forwarded_call(const struct node *call)
{
    const struct node *body = call->function && call->type->target ? function_body(call->function) : NULL;
    const struct node *only = body && body->count == 1 ? body->children[0] : NULL;
    const struct node *result = only && only->kind == NODE_RETURN ? strip_casts(node_child(only, 0)) : NULL;
    return result && result->kind == NODE_CALL ? result : NULL;
}

/* A result that is worked out from no argument is always the same, like a global. */
static const struct place *target_of_accessor(struct places *places, const struct node *call)
{
    for (int i = 0; i < DEEPEST_ALIAS && call_argument_count(call) == 0 && forwarded_call(call); i++)
        call = forwarded_call(call);
    const struct summary *model =
        call->name && call_argument_count(call) == 0 ? model_find(places->models, NULL, call->name, 0) : NULL;
    if (!model || model->kinds != EFFECT_TERM)
        return NULL;
    g_autofree char *name = g_strconcat(call->name, "()", NULL);
    return place_target(places, place_of_global(places, name, NULL), 0);
}

const struct place *place_pointed_to(struct places *places, const struct node *pointer)
{
    pointer = strip_casts(pointer);
    if (!pointer)
        return NULL;
    if (denotes_object(places, pointer))
        return target_of_object(places, pointer);
    switch (pointer->kind) {
    case NODE_VA_ARG:
        return pointer->type->target
                   ? place_target(places, place_of_variable(places, &places->extra_arguments), 0)
                   : NULL;
    case NODE_CALL:
        return target_of_accessor(places, pointer);
    case NODE_ADDRESS:
        return place_of(places, pointer->children[0]);
    case NODE_SLICE:
        return place_shifted(places, place_pointed_to(places, pointer->children[0]), ANY_OFFSET);
    case NODE_ASSIGN:
        return place_pointed_to(places, pointer->children[0]);
    case NODE_BINARY:
        if (pointer->operation == OPERATION_COMMA)
            return place_pointed_to(places, pointer->children[1]);
        return is_offset(pointer) ? target_of_sum(places, pointer) : NULL;
    default:
        return NULL;
    }
}

bool denotes_object(const struct places *places, const struct node *node)
{
    const struct summary *model = node->kind == NODE_CALL && (node->flags & FLAG_METHOD) && node->owner &&
                                          call_argument_count(node) == 2
                                      ? model_find(places->models, node->owner, node->name, 2)
                                      : NULL;
    return node_is_object(node) || (model && (model->kinds & EFFECT_ELEMENT));
}

static const struct place *element_of_container(struct places *places, const struct node *call)
{
    int64_t index = 0;
    bool is_known = constant_value(call_argument(call, 1), &index) && index >= 0 && index < LONGEST_OFFSET;
    return place_child(places, place_pointed_to(places, call_argument(call, 0)), PLACE_ELEMENT, NULL,
                       is_known ? index * stride_of(call->type) : ANY_OFFSET, call->type);
}

const struct place *place_of(struct places *places, const struct node *object)
{
    object = strip_casts(object);
    if (!object)
        return NULL;
    switch (object->kind) {
    case NODE_VARIABLE:
        return place_of_variable(places, object->variable);
    case NODE_MEMBER:
        return place_child(places, place_of(places, object->children[0]), PLACE_MEMBER, object->name, 0,
                           object->type);
    case NODE_DEREFERENCE:
        return place_pointed_to(places, object->children[0]);
    case NODE_INDEX:
        return place_shifted(places, place_pointed_to(places, object->children[0]),
                             offset_of(object->children[0], object->children[1], 1));
    case NODE_CALL:
        return denotes_object(places, object) ? element_of_container(places, object) : NULL;
    default:
        return NULL;
    }
}

/* For `(struct outer *)((char *)inner - offset)`, what `inner` points to. */
static const struct place *contained_object(struct places *places, const struct node *pointer)
{
    pointer = strip_casts(pointer);
    while (pointer && pointer->kind == NODE_BLOCK && pointer->count > 0)
        pointer = strip_casts(pointer->children[pointer->count - 1]);
    bool steps_back = pointer && is_offset(pointer) && pointer->operation == OPERATION_SUBTRACT &&
                      pointer->children[0]->kind == NODE_CAST;
    return steps_back ? place_pointed_to(places, pointer->children[0]) : NULL;
}

const struct place *place_allocation(struct places *places, const struct place *target)
{
    while (target && target->parent && target->kind != PLACE_TARGET)
        target = target->parent;
    const struct usage *usage =
        target && target->depth == 1 ? g_hash_table_lookup(places->usages, target->root) : NULL;
    const struct place *inner = usage ? contained_object(places, usage->initialiser) : NULL;
    return inner && inner->root != target->root ? place_allocation(places, inner) : target;
}

const struct place *allocation_pointed_to(struct places *places, const struct node *pointer)
{
    const struct place *target = place_pointed_to(places, pointer);
    return place_allocation(places, target ? target : contained_object(places, pointer));
}

const struct place *place_transplant(struct places *places, const struct place *place,
                                     const struct place *from, const struct place *to)
{
    if (place->depth <= from->depth)
        return to;
    return place_child(places, place_transplant(places, place->parent, from, to), place->kind, place->name,
                       place->offset, place->type);
}

const struct place *place_rebase(struct places *places, const struct place *place, const struct place *target)
{
    if (place->depth <= 1)
        return target && place_is_indexed(target) ? place_shifted(places, target, place->offset) : target;
    return place_child(places, place_rebase(places, place->parent, target), place->kind, place->name,
                       place->offset, place->type);
}

static const struct place *ancestor_at(const struct place *place, uint32_t depth)
{
    while (place->depth > depth)
        place = place->parent;
    return place;
}

bool place_is_part_of(const struct place *part, const struct place *whole)
{
    return part && whole && part->indirections == whole->indirections &&
           ancestor_at(part, whole->depth) == whole;
}

static bool may_be_same(const struct place *a, const struct place *b)
{
    if (a == b)
        return true;
    if (!a->parent || !may_be_same(a->parent, b->parent))
        return false;
    if (a->kind != b->kind)
        return a->kind != PLACE_TARGET && b->kind != PLACE_TARGET;
    if (a->kind == PLACE_MEMBER)
        return a->parent->type->is_union || g_str_equal(a->name, b->name);
    return a->offset == b->offset || a->offset == ANY_OFFSET || b->offset == ANY_OFFSET;
}

bool place_depends_on(const struct place *place, const struct place *base)
{
    return place && base && place->root == base->root && place->depth >= base->depth &&
           may_be_same(ancestor_at(place, base->depth), base);
}

bool places_overlap(const struct place *a, const struct place *b)
{
    return a && b && a->indirections == b->indirections && (place_depends_on(a, b) || place_depends_on(b, a));
}

const struct place *place_last_pointer(const struct place *place)
{
    while (place && place->kind != PLACE_TARGET)
        place = place->parent;
    return place ? place->parent : NULL;
}

const struct place *place_aggregate(const struct place *place)
{
    const struct place *cell = place;
    for (; place->parent && place->kind != PLACE_TARGET; place = place->parent) {
        if (place->kind == PLACE_ELEMENT || place->parent->type->is_union)
            cell = place->parent;
    }
    return cell;
}

char *place_text(const struct place *place, enum language language)
{
    if (place->kind == PLACE_VARIABLE)
        return g_strdup(place->root->name);
    const struct place *parent = place->parent;
    bool is_arrow = place->kind == PLACE_MEMBER && parent->kind == PLACE_TARGET && parent->offset == 0;
    g_autofree char *before = place_text(is_arrow ? parent->parent : parent, language);
    if (place->kind == PLACE_MEMBER)
        return g_strconcat(before, is_arrow && language != LANGUAGE_SAFEC ? "->" : ".", place->name, NULL);
    if (place->kind == PLACE_TARGET && place->offset == 0)
        return g_strconcat(language == LANGUAGE_SAFEC && place->type->kind == TYPE_RECORD ? "" : "*", before,
                           NULL);
    return g_strconcat(before, "[]", NULL);
}

bool place_is_in_stand_in(const struct place *place)
{
    for (; place; place = place->parent) {
        if (place->type->is_stand_in)
            return true;
    }
    return false;
}

bool is_future_handle(const struct type *type)
{
    return type->kind == TYPE_POINTER && type_is(NULL, type->target->name, EFFECT_METHODS);
}

const struct place *whole_future(const struct place *place)
{
    return place && place->kind == PLACE_MEMBER && is_future_handle(place->type) ? place->parent : place;
}
