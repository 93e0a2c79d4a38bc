#include "shapes/poll_abi.h"

#include "base/each.h"
#include "ir/walk.h"
#include "lex/words.h"
#include "shapes/recognise.h"

enum { SLOT_BYTES = 8 };

struct tag_search {
    struct program *program;
    struct coroutine *coroutine;
    GHashTable *departures; /* return step -> the tags that it can leave with */
};

/* Comments and strings do not count. */
static bool has_name_with(struct span text, const char *part)
{
    if (!text.source || !g_strstr_len(text.source->text + text.begin, text.end - text.begin, part))
        return false;
    for (struct span word; next_word(&text, &word);) {
        if (word_is_name(word) && g_strstr_len(word.source->text + word.begin, word.end - word.begin, part))
            return true;
    }
    return false;
}

bool is_used_as_value(const struct function *function)
{
    struct span rest = text_from(function->span.source, 0);
    for (struct span word; next_word(&rest, &word);) {
        if (word_is(word, function->name) && !word_is(peek_word(rest), "("))
            return true;
    }
    return false;
}

/* Comparison functions have the same signature, but they read through their second pointer. */
static bool is_poll_function(struct function *function)
{
    if (!has_poll_signature(function) || !function->span.source)
        return false;
    const struct type *state = function->parameters[0]->type->target;
    if (state->is_const || (state->kind != TYPE_VOID && state->size != 1))
        return false;
    if (has_name_with(function->extent, "POLL_PENDING") || has_name_with(function->extent, "POLL_READY"))
        return true;
    struct span file = text_from(function->span.source, 0);
    const struct node *body = function_body(function);
    FOR_EACH_NODE(node, body) {
        if (node->kind == NODE_VARIABLE && node->variable == function->parameters[1] &&
            node->parent->kind != NODE_CALL && node->parent->type->kind != TYPE_VOID)
            return false;
    }
    return (has_name_with(file, "nova_rt_") || has_name_with(file, "POLL_READY")) &&
           is_used_as_value(function);
}

/* Further than any slot that matters: the size of an array, or of anything else that is not known. */
enum { FAR = 1 << 16 };

static int64_t size_of(struct unit *unit, const struct type *type);

/* With no name, the end of the last field. */
static int64_t field_offset(struct unit *unit, const struct type *type, const char *name)
{
    const struct record *record = type->name ? unit_record(unit, type->name) : NULL;
    if (type->is_union)
        return name ? 0 : SLOT_BYTES;
    int64_t offset = record ? 0 : FAR;
    for (guint i = 0; record && i < record->fields->len && offset < FAR; i++) {
        const struct field *field = record->fields->pdata[i];
        int64_t size = size_of(unit, field->type);
        int64_t alignment = CLAMP(size, 1, SLOT_BYTES);
        offset = (offset + alignment - 1) / alignment * alignment;
        if (name && g_strcmp0(field->name, name) == 0)
            break;
        offset += size;
    }
    return offset;
}

static int64_t size_of(struct unit *unit, const struct type *type)
{
    if (type->kind == TYPE_RECORD)
        return field_offset(unit, type, NULL);
    if (type->kind == TYPE_POINTER)
        return SLOT_BYTES;
    return type->kind == TYPE_SCALAR && type->size ? type->size : FAR;
}

static int64_t member_offset(struct unit *unit, const struct node *object)
{
    int64_t offset = 0;
    for (; object->kind == NODE_MEMBER; object = object->children[0])
        offset += field_offset(unit, object->children[0]->type, object->name);
    return offset;
}

bool may_be_slot(const struct step *access, int64_t slot)
{
    const struct program *program = access->graph->program;
    const struct place *place = access->place;
    if (!place || !access->address || place->root != access->graph->function->parameters[0] ||
        place->indirections != 1)
        return false;
    const struct node *object = access->address->node;
    if (!place->is_exact)
        return true;
    int64_t offset = place->kind == PLACE_MEMBER ? 0 : place->offset;
    const struct node *member = object->kind == NODE_INDEX ? strip_casts(object->children[0]) : object;
    if (place->kind != PLACE_TARGET)
        offset += member_offset(program->unit, member);
    int64_t size = object->type->kind == TYPE_RECORD ? size_of(program->unit, object->type) : 1;
    return offset <= slot * SLOT_BYTES && slot * SLOT_BYTES < offset + size;
}

/* The tag's own place, or a local copy of it. */
static bool reads_tag(const struct coroutine *coroutine, const struct value *value, struct facts *facts,
                      int64_t tag)
{
    bool reads = false;
    g_autoptr(GPtrArray) loads = g_ptr_array_new();
    add_loads(value, loads);
    FOR_EACH(const struct value *, load, loads) {
        const struct node *declaration = load->place->depth == 0 ? load->place->root->declaration : NULL;
        const struct node *copied = declaration ? node_child(declaration, 0) : NULL;
        if (load->place == coroutine->state ||
            place_of(coroutine->graph->places, copied) == coroutine->state) {
            facts_set(facts, load->place, range_of(tag));
            reads = true;
        }
    }
    return reads;
}

static struct step *find_dispatch(const struct coroutine *coroutine)
{
    FOR_EACH(struct step *, step, coroutine->graph->steps) {
        if (step->kind == STEP_BRANCH && reads_tag(coroutine, step->value, &(struct facts){0}, 0))
            return step;
    }
    return NULL;
}

static enum verdict find_departures(struct path *path, void *data)
{
    struct tag_search *search = data;
    const struct coroutine *coroutine = search->coroutine;
    const struct step *step = path->step;
    if (step->kind == STEP_STORE && step->place && step->place == coroutine->state &&
        !is_constant(step->value, &path->mark))
        return END_PATH;
    if (step->kind != STEP_RETURN)
        return WALK_ON;
    struct range range = facts_evaluate(&path->facts, step->value);

    if (range.low == POLL_PENDING_STATUS && range.high <= POLL_READY_STATUS) {
        GArray *tags = g_hash_table_lookup(search->departures, step);
        if (!tags) {
            tags = g_array_new(FALSE, FALSE, sizeof(int64_t));
            g_hash_table_insert(search->departures, (void *)step, tags);
        }
        g_array_append_val(tags, path->mark);
    }
    return END_PATH;
}

/* Passes the tests of the tag, as a poll with that tag does. */
static struct step *resume_step(const struct coroutine *coroutine, struct step *step, int64_t tag)
{
    struct step *resumed = step;
    for (guint i = 0; step && step->edges && i < coroutine->graph->steps->len; i++) {
        struct facts facts = {0};
        struct step *next = NULL;
        if (step->kind == STEP_BRANCH && reads_tag(coroutine, step->value, &facts, tag)) {
            FOR_EACH_EDGE(edge, step) {
                struct facts tried = facts;
                next = facts_apply_edge(&tried, edge) ? edge->to : next;
            }
            resumed = next;
        } else if (step->kind == STEP_NOTHING || step->kind == STEP_LOAD) {
            next = step->edges->to;
        }
        step = next;
    }
    return resumed;
}

static GArray *stored_tags(const struct coroutine *coroutine)
{
    GArray *tags = g_array_new(FALSE, TRUE, sizeof(int64_t));
    g_array_set_size(tags, 1);
    FOR_EACH(const struct step *, step, coroutine->graph->steps) {
        int64_t tag = 0;
        if (step->place && step->place == coroutine->state && is_constant(step->value, &tag))
            g_array_append_val(tags, tag);
    }
    return tags;
}

static void add_points(struct tag_search *search, struct step *dispatch)
{
    struct coroutine *coroutine = search->coroutine;
    for (guint i = 0, count = coroutine->graph->steps->len; i < count; i++) {
        struct step *step = coroutine->graph->steps->pdata[i];
        const GArray *tags = g_hash_table_lookup(search->departures, step);
        struct point *point = tags ? point_new(search->program, coroutine, step->node->span) : NULL;
        g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
        for (guint k = 0; tags && k < tags->len; k++) {
            point->label = point->store = step->node;
            point->is_by_hand = true;
            point->has_number = dispatch != NULL;
            point->number = g_array_index(tags, int64_t, k);
            if (g_hash_table_add(seen, &g_array_index(tags, int64_t, k)))
                add_suspension(coroutine, point, step,
                               dispatch ? resume_step(coroutine, dispatch, point->number) : NULL);
        }
    }
}

static void wire_tags(struct program *program, struct coroutine *coroutine)
{
    struct graph *graph = coroutine->graph;
    FOR_EACH(const struct step *, step, graph->steps) {
        if (!coroutine->state && step->kind == STEP_LOAD && step->place->is_exact &&
            step->node->type->kind != TYPE_RECORD && may_be_slot(step, SLOT_TAG))
            coroutine->state = step->place;
    }
    find_tested_places(graph);
    struct step *dispatch = coroutine->state ? find_dispatch(coroutine) : NULL;
    g_autoptr(GHashTable) departures = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    struct tag_search search = {program, coroutine, departures};
    g_autoptr(GArray) tags = stored_tags(coroutine);
    for (guint i = 0; i < tags->len; i++) {
        int64_t tag = g_array_index(tags, int64_t, i);
        struct facts facts = {0};
        FOR_EACH(const struct step *, step, graph->steps) {
            if (dispatch && step->kind == STEP_BRANCH)
                reads_tag(coroutine, step->value, &facts, tag);
        }
        walk_after(dispatch ? dispatch : graph->entry,
                   (struct walk){.visit = find_departures, .data = &search, .mark = tag, .facts = &facts});
    }
    add_points(&search, dispatch);
    if (dispatch) {
        coroutine->dispatch = dispatch->node;
        g_hash_table_insert(graph->steps_by_node, (void *)dispatch->node, dispatch);
    }
}

struct coroutine *recognise_poll_function(struct program *program, struct function *function)
{
    if (!is_poll_function(function))
        return NULL;
    struct coroutine *coroutine = coroutine_new(program, function, MECHANISM_POLL_STATUS, NULL);
    if (function->is_damaged)
        return coroutine;
    coroutine->graph = graph_build(program, function);
    wire_tags(program, coroutine);
    finish_wiring(coroutine);
    return coroutine;
}
