/* What the two halves of graph_build share. */
#pragma once

#include "flow/graph.h"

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
    enum language language;
    struct step *current; /* NULL after a jump */
    struct frame *frame;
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

/* All three accept NULL. */
void lower(struct builder *builder, const struct node *node);
/* Evaluates what it takes to find an object, without reading the object. */
void lower_object(struct builder *builder, const struct node *object);
void lower_condition(struct builder *builder, const struct node *condition, struct step *on_true,
                     struct step *on_false);
void lower_expression(struct builder *builder, const struct node *node);
/* if and ?: */
void lower_choice(struct builder *builder, const struct node *node);
