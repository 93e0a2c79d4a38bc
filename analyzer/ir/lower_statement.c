/* Statements, as steps and edges. */
#include "base/each.h"
#include "ir/builder.h"

enum { UNPLACED = UINT32_MAX >> 1 };

struct step *pending_step(struct builder *builder, const struct node *node)
{
    struct step *step = ARENA_NEW(builder->graph->arena, struct step);
    *step = (struct step){.graph = builder->graph, .node = node, .index = UNPLACED};
    return step;
}

void jump_to(struct builder *builder, struct step *target)
{
    if (builder->current && target)
        graph_connect(builder->graph, builder->current, target, EDGE_PLAIN);
    builder->current = NULL;
}

void continue_at(struct builder *builder, struct step *step)
{
    if (step->index == UNPLACED) {
        step->index = builder->graph->steps->len;
        g_ptr_array_add(builder->graph->steps, step);
    }
    step->span = step->node->span;
    step->loop = builder->loop;
    step->is_from_macro = node_is_from_macro(step->node);
    step->is_absent = (step->node->flags & FLAG_STAND_IN) != 0;
    step->may_jump = (step->node->flags & FLAG_MAY_JUMP) != 0;
    step->is_deferred = builder->is_deferred;
    step->is_async_macro = step->node->kind >= NODE_ASYNC_BEGIN && step->node->kind <= NODE_ASYNC_END;
    jump_to(builder, step);
    builder->current = step;
}

struct step *emit(struct builder *builder, enum step_kind kind, const struct node *node)
{
    continue_at(builder, graph_add_step(builder->graph, kind, node));
    return builder->current;
}

struct step *emit_for(struct builder *builder, enum step_kind kind, const struct node *node)
{
    g_hash_table_insert(builder->graph->steps_by_node, (void *)node, emit(builder, kind, node));
    return builder->current;
}

struct step *label_step(struct builder *builder, const char *name)
{
    name = name ? name : "";
    struct step *step = g_hash_table_lookup(builder->labels, name);
    if (!step) {
        step = pending_step(builder, builder->graph->entry->node);
        g_hash_table_insert(builder->labels, (void *)name, step);
    }
    return step;
}

static void lower_label(struct builder *builder, const struct node *node)
{
    struct step *step = label_step(builder, node->name);
    step->node = node;
    continue_at(builder, step);
    g_hash_table_insert(builder->graph->steps_by_node, (void *)node, step);
}

static void lower_declaration(struct builder *builder, const struct node *node)
{
    if (node->variable->storage != STORAGE_LOCAL)
        return;
    const struct value *value = lower(builder, node_child(node, 0));
    struct step *step = emit_for(builder, value ? STEP_STORE : STEP_DECLARE, node);
    step->place = place_of_variable(builder->graph->places, node->variable);
    step->value = consume(step, value);
    step->is_declaration = step->is_statement = true;
}

/* Deferred code lies on the way out, ahead of what was deferred before it. */
static void lower_defer(struct builder *builder, const struct node *node)
{
    struct step *resumed = emit_for(builder, STEP_NOTHING, node);
    builder->current = NULL;
    struct step *start = emit(builder, STEP_NOTHING, node);
    bool was_deferred = builder->is_deferred;
    builder->is_deferred = true;
    lower(builder, node_child(node, 0));
    builder->is_deferred = was_deferred;
    jump_to(builder, builder->way_out);
    if (!(node->flags & FLAG_ON_ERROR))
        builder->way_out = start;
    builder->current = resumed;
}

static const struct value *lower_block(struct builder *builder, const struct node *block)
{
    struct step *way_out = builder->way_out;
    const struct value *last = NULL;
    for (uint32_t i = 0; i < block->count; i++)
        last = lower(builder, block->children[i]);
    /* C's defer runs at the end of its block; SafeC's only at a return. */
    if (builder->graph->program->unit->language == LANGUAGE_SAFEC || builder->way_out == way_out)
        return last;
    builder->way_out = way_out;
    for (uint32_t i = block->count; i-- > 0;) {
        if (block->children[i] && block->children[i]->kind == NODE_DEFER)
            lower(builder, node_child(block->children[i], 0));
    }
    return last;
}

static const struct value *lower_within(struct builder *builder, struct frame *frame, const struct node *body)
{
    frame->outer = builder->frame;
    builder->frame = frame;
    const struct value *value = lower(builder, body);
    builder->frame = frame->outer;
    return value;
}

static void lower_loop(struct builder *builder, const struct node *loop)
{
    struct frame frame = {loop, pending_step(builder, loop), pending_step(builder, loop), NULL, false, NULL};
    struct loop *outer = builder->loop;
    int64_t condition = 1;
    if (!constant_value(node_child(loop, 0), &condition) || condition != 0)
        builder->loop = ARENA_NEW(builder->graph->arena, struct loop);
    struct step *head = emit_for(builder, STEP_NOTHING, loop);
    if (builder->loop != outer)
        *builder->loop = (struct loop){head, frame.on_break, outer, false};
    if (loop->kind != NODE_DO) {
        struct step *body = pending_step(builder, loop);
        lower_condition(builder, node_child(loop, 0), body, frame.on_break);
        continue_at(builder, body);
    }
    lower_within(builder, &frame, node_child(loop, 1));
    continue_at(builder, frame.on_continue);
    lower(builder, node_child(loop, 2));
    lower_condition(builder, loop->kind == NODE_DO ? node_child(loop, 0) : NULL, head, frame.on_break);
    builder->loop = outer;
    continue_at(builder, frame.on_break);
    g_hash_table_insert(builder->graph->loop_exits, (void *)loop, frame.on_break);
}

static void lower_case(struct builder *builder, const struct node *label)
{
    struct frame *frame = builder->frame;
    while (frame && !frame->branch)
        frame = frame->outer;
    if (!frame)
        return;
    bool is_default = label->kind == NODE_DEFAULT;
    struct step *step = emit_for(builder, STEP_NOTHING, label);
    struct edge *edge =
        graph_connect(builder->graph, frame->branch, step, is_default ? EDGE_DEFAULT : EDGE_CASE);
    edge->label = label;
    edge->values = !is_default && (label->flags & FLAG_CONSTANT) ? range_of(label->value) : any_value;
    frame->has_default |= is_default;
}

static const struct value *lower_arm(struct builder *builder, struct frame *frame, const struct node *arm)
{
    const struct node *first = node_child(arm, 0);
    bool is_labelled = first && (first->kind == NODE_CASE || first->kind == NODE_DEFAULT);
    builder->current = is_labelled ? NULL : frame->branch;
    const struct value *value = lower_within(builder, frame, arm);
    jump_to(builder, frame->on_break);
    return value;
}

/* An absent type may have no values but those that the cases name. What follows them stays within reach. */
static bool may_name_every_value(const struct builder *builder, const struct frame *frame)
{
    const struct step *branch = frame->branch;
    if (!branch->value || !branch->value->type->is_stand_in || branch->is_from_macro || !branch->edges ||
        !branch->edges->next)
        return false;
    for (guint i = branch->index; i < builder->graph->steps->len; i++) {
        const struct step *step = builder->graph->steps->pdata[i];
        if (step == builder->current || (step->edges && step->edges->to == frame->on_break))
            return true;
    }
    return false;
}

static const struct value *lower_switch(struct builder *builder, const struct node *node)
{
    const struct value *subject = lower(builder, node_child(node, 0));
    struct frame frame = {.node = node, .on_break = pending_step(builder, node)};
    frame.branch = emit_for(builder, STEP_BRANCH, node);
    frame.branch->value = consume(frame.branch, subject);
    builder->current = NULL;
    struct value *arms = value_new(builder, VALUE_AGGREGATE, node, node->count);
    if (node->kind == NODE_SWITCH)
        lower_within(builder, &frame, node_child(node, 1));
    for (uint32_t i = 1; node->kind == NODE_MATCH && i < node->count; i++)
        arms->operands[i] = lower_arm(builder, &frame, node->children[i]);
    if (!frame.has_default && !(node->flags & FLAG_EXHAUSTIVE) && !may_name_every_value(builder, &frame))
        graph_connect(builder->graph, frame.branch, frame.on_break, EDGE_DEFAULT);
    continue_at(builder, frame.on_break);
    g_hash_table_insert(builder->graph->loop_exits, (void *)node, frame.on_break);
    return arms;
}

/* A break leaves a match only where there is no loop or switch around it. */
static struct step *jump_target(const struct builder *builder, const struct node *jump)
{
    struct step *match_end = NULL;
    for (const struct frame *frame = builder->frame; frame; frame = frame->outer) {
        struct step *target = jump->kind == NODE_BREAK ? frame->on_break : frame->on_continue;
        if (frame->node->kind == NODE_MATCH)
            match_end = match_end ? match_end : target;
        else if (target && (!jump->name || g_strcmp0(jump->name, frame->node->name) == 0))
            return target;
    }
    return match_end;
}

static void lower_return(struct builder *builder, const struct node *node)
{
    const struct value *value = lower(builder, node_child(node, 0));
    if (node->kind == NODE_ASYNC_RETURN)
        emit(builder, STEP_STORE, node)->place = builder->async_state;
    struct step *step = emit_for(builder, STEP_RETURN, node);
    step->value = consume(step, value);
    jump_to(builder, builder->way_out);
}

static void lower_try_block(struct builder *builder, const struct node *node)
{
    struct step *outer_handlers = builder->on_throw;
    struct step *handlers = builder->on_throw = pending_step(builder, node);
    struct step *end = pending_step(builder, node);
    graph_connect(builder->graph, emit(builder, STEP_BRANCH, node), handlers, EDGE_PLAIN);
    lower(builder, node_child(node, 0));
    jump_to(builder, end);
    builder->on_throw = outer_handlers;
    for (uint32_t i = 1; i < node->count; i++) {
        continue_at(builder, handlers);
        lower(builder, node->children[i]);
        jump_to(builder, end);
    }
    continue_at(builder, handlers);
    builder->current = NULL;
    continue_at(builder, end);
}

static void lower_begin(struct builder *builder, const struct node *node)
{
    lower(builder, node_child(node, 0));
    if (!builder->async_state)
        builder->async_state = place_of(builder->graph->places, node_child(node, 0));
    emit_for(builder, STEP_NOTHING, node);
}

/* A yield departs and then has its label. An await has its label, polls, and departs if the child is pending.
 */
static void lower_await(struct builder *builder, const struct node *node)
{
    const struct node *future = node_child(node, 0);
    const struct node *destination = node_child(node, 1);
    struct step *going_on = emit(builder, STEP_STORE, node);
    going_on->place = builder->async_state;
    if (future) {
        emit_for(builder, STEP_NOTHING, node);
        const struct value *address =
            (future->type->kind == TYPE_POINTER ? lower : lower_address)(builder, future);
        emit_access(builder, STEP_POLL, node, address)->place = whole_future(address->target);
        going_on = emit(builder, STEP_BRANCH, node);
    }
    emit(builder, STEP_RETURN, node);
    jump_to(builder, builder->graph->exit);
    builder->current = going_on;
    if (!future)
        emit_for(builder, STEP_NOTHING, node);
    if (destination)
        emit_access(builder, STEP_STORE, destination, lower_address(builder, destination));
}

static void lower_jump(struct builder *builder, const struct node *node)
{
    lower(builder, node_child(node, 0));
    struct step *step = emit_for(builder, STEP_JUMP, node);
    if (node->kind == NODE_GOTO_INDIRECT)
        g_ptr_array_add(builder->computed_gotos, step);
    else
        jump_to(builder,
                node->kind == NODE_GOTO ? label_step(builder, node->name) : jump_target(builder, node));
    builder->current = NULL;
}

static void lower_if(struct builder *builder, const struct node *node)
{
    lower_choice(builder, node);
}

static void lower_end(struct builder *builder, const struct node *node)
{
    emit_for(builder, STEP_NOTHING, node);
    builder->current = NULL;
}

const struct value *lower(struct builder *builder, const struct node *node)
{
    static void (*const lowerings[NODE_OTHER + 1])(struct builder *, const struct node *) = {
        [NODE_DECLARE] = lower_declaration,
        [NODE_IF] = lower_if,
        [NODE_WHILE] = lower_loop,
        [NODE_DO] = lower_loop,
        [NODE_FOR] = lower_loop,
        [NODE_CASE] = lower_case,
        [NODE_DEFAULT] = lower_case,
        [NODE_LABEL] = lower_label,
        [NODE_GOTO] = lower_jump,
        [NODE_GOTO_INDIRECT] = lower_jump,
        [NODE_BREAK] = lower_jump,
        [NODE_CONTINUE] = lower_jump,
        [NODE_RETURN] = lower_return,
        [NODE_DEFER] = lower_defer,
        [NODE_TRY_BLOCK] = lower_try_block,
        [NODE_ASYNC_BEGIN] = lower_begin,
        [NODE_ASYNC_AWAIT] = lower_await,
        [NODE_ASYNC_RETURN] = lower_return,
        [NODE_ASYNC_END] = lower_end,
    };
    const struct value *result = node ? lower_modelled_macro(builder, node) : NULL;
    if (!node || result)
        return result;
    if (node->kind == NODE_BLOCK)
        return lower_block(builder, node);
    if (node->kind == NODE_SWITCH || node->kind == NODE_MATCH)
        return lower_switch(builder, node);
    if (!lowerings[node->kind])
        return lower_expression(builder, node);
    lowerings[node->kind](builder, node);
    return NULL;
}

static void connect_labels(struct builder *builder)
{
    FOR_EACH(struct step *, jump, builder->computed_gotos) {
        FOR_EACH(struct step *, label, builder->taken_labels)
            graph_connect(builder->graph, jump, label, EDGE_PLAIN);
    }
    /* A label that is missing, in code that does not compile, is a dead end. */
    GHashTableIter labels;
    g_hash_table_iter_init(&labels, builder->labels);
    for (void *label; g_hash_table_iter_next(&labels, NULL, &label);) {
        builder->current = NULL;
        if (((struct step *)label)->index == UNPLACED)
            continue_at(builder, label);
    }
}

struct graph *graph_build(struct program *program, struct function *function)
{
    struct arena *arena = program->arena;
    struct graph *graph = ARENA_NEW(arena, struct graph);
    *graph = (struct graph){.arena = arena,
                            .function = function,
                            .program = program,
                            .places = places_of(program, function),
                            .steps = arena_list(arena),
                            .steps_by_node = arena_table(arena, NULL, NULL),
                            .loop_exits = arena_table(arena, NULL, NULL),
                            .points_by_call = arena_table(arena, NULL, NULL)};
    g_autoptr(GHashTable) labels = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) computed_gotos = g_ptr_array_new();
    g_autoptr(GPtrArray) taken_labels = g_ptr_array_new();
    struct builder builder = {
        .graph = graph, .labels = labels, .computed_gotos = computed_gotos, .taken_labels = taken_labels};
    const struct node *body = function_body(function);
    graph->exit = builder.way_out = builder.on_throw = pending_step(&builder, body);
    graph->entry = emit(&builder, STEP_NOTHING, body);
    lower(&builder, body);
    jump_to(&builder, builder.way_out);
    continue_at(&builder, graph->exit);
    connect_labels(&builder);
    return graph;
}
