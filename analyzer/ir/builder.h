/* What the parts of graph_build share. */
#pragma once

#include "ir/program.h"

/* A loop, switch or match that is being lowered. */
struct frame {
    const struct node *node;
    struct step *on_break, *on_continue;
    struct step *branch; /* a switch's */
    bool has_default;
    struct frame *outer;
};

struct builder {
    struct graph *graph;
    struct step *current; /* NULL after a jump */
    struct frame *frame;
    struct loop *loop;
    bool is_deferred;
    struct step *way_out; /* the deferred code that a return runs, or the exit */
    struct step *on_throw;
    const struct place *async_state;
    GHashTable *labels;
    GPtrArray *computed_gotos;
    GPtrArray *taken_labels;
};

/* A step that edges may lead to before continue_at gives it its position. */
struct step *pending_step(struct builder *builder, const struct node *node);
void continue_at(struct builder *builder, struct step *step);
struct step *emit(struct builder *builder, enum step_kind kind, const struct node *node);
/* Like emit, for the step that step_at finds. */
struct step *emit_for(struct builder *builder, enum step_kind kind, const struct node *node);
void jump_to(struct builder *builder, struct step *target);
struct step *label_step(struct builder *builder, const char *name);

/* A load, store or poll of what `address` points to. */
struct step *emit_access(struct builder *builder, enum step_kind kind, const struct node *node,
                         const struct value *address);

struct value *value_new(struct builder *builder, enum value_kind kind, const struct node *node,
                        uint32_t count);
/* Makes the step the user of the loads and calls that the value is made from. Returns the value. */
const struct value *consume(const struct step *step, const struct value *value);

/* These emit the steps of a node, and give its value. A statement has none, and nor has NULL. */
const struct value *lower(struct builder *builder, const struct node *node);
const struct value *lower_expression(struct builder *builder, const struct node *node);
const struct value *lower_call(struct builder *builder, const struct node *node);
/* NULL, with nothing emitted, unless the node is all that a macro with a model expands to. */
const struct value *lower_modelled_macro(struct builder *builder, const struct node *node);
/* Evaluates what it takes to find an object, without reading the object. */
const struct value *lower_address(struct builder *builder, const struct node *object);
const struct value *lower_condition(struct builder *builder, const struct node *condition,
                                    struct step *on_true, struct step *on_false);
/* if and ?: */
const struct value *lower_choice(struct builder *builder, const struct node *node);
