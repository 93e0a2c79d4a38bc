/* What the stages of coroutines_of share. */
#pragma once

#include "shapes/coroutine.h"

struct point *point_new(struct program *program, struct coroutine *coroutine, struct span span);
struct coroutine *coroutine_new(struct program *program, struct function *function, enum mechanism mechanism,
                                const struct node *dispatch);

/* Candidates found from the tree alone: each point has a label and a store, but may not suspend. */
GPtrArray *find_candidates(struct program *program, struct function *function);
/* Whether a case stands below the top level of its switch. */
bool is_nested_label(const struct node *dispatch, const struct node *label);

/* opening.c */
/* Whether a macro opens the dispatch and gives it its first label, as a library's begin macro does. */
bool is_opened_by_macro(const struct coroutine *coroutine);
bool is_left_open_by_macro(const struct node *dispatch);
bool is_guarded_jump(const struct node *jump);

/* untraced.c */
/* What a label's own macro call does in the statements just before it. */
struct lead_in {
    const struct node *start; /* the call, store or jump from which to look for the departure; or NULL */
    bool returns;             /* the last of them is a return */
    bool uses_value;          /* the label's number or address */
    bool stores;
    bool computes; /* it makes a call, or stores something other than a constant */
};
struct lead_in lead_in_of(const struct node *label);
/* The call of `case 1: if (!ready) { save(1); return; }`, or NULL. */
const struct node *saving_call_after(const struct node *label);
/* The sibling before a statement, passing over empty ones; or NULL. */
const struct node *previous_statement(const struct node *node);
bool has_case(const struct node *dispatch, int64_t number);
/* Whether a store of another number than the label's has no other purpose than to resume there. */
bool is_meant_for(const struct node *store, const struct node *label, const struct node *dispatch);

/* unread.c: a resume label that a macro made and that no candidate accounts for, or NULL */
const struct node *first_unread_label(struct function *function, const GPtrArray *candidates,
                                      bool has_coroutine);

/* Builds the graph with its suspensions, and moves the points that have none to the marks. */
void wire_suspensions(struct program *program, struct coroutine *coroutine);
struct step *add_suspension(struct coroutine *coroutine, struct point *point, struct step *departure,
                            struct step *resumed);
/* Marks the prologue and finishes the graph. */
void finish_wiring(struct coroutine *coroutine);

/* NULL unless the function is a poll function of Nova's ABI. */
struct coroutine *recognise_poll_function(struct program *program, struct function *function);
/* NULL unless it is a future's poll function, written without macros. */
struct coroutine *recognise_leaf_future(struct program *program, struct function *function);
/* Whether its file names it other than to call it. */
bool is_used_as_value(const struct function *function);
