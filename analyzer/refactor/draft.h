/* A fix in the making: edits that take on the line ends and indentation of the place where they go. */
#pragma once

#include "base/each.h"
#include "refactor/offer.h"
#include "refactor/text.h"

/* In statements to be laid out: a new line, or a space among code that shares a line; and a level's indent.
 */
#define BREAK "\v"
#define DEEPER "\f"

/* What the drafts of one unit share. */
struct drafter {
    struct program *program;
    struct report *report;
    bool is_wanted;
    GHashTable *memos;
};

struct draft {
    struct drafter *drafter;
    struct finding *finding;
    struct unit *unit;
    const struct function *function; /* whose style the new code takes on */
    struct arena *arena;             /* for the texts on the way */
    enum language language;
    GArray *edits;
    GArray *removals;    /* struct span */
    bool has_lost_place; /* an edit was meant for text that turned out not to be there */
    const char *doubt;   /* the first reason why the fix is unsafe, or NULL */
    struct premise premise;
    bool commutes;
};

GArray *array_in(struct arena *arena, guint element_size);
#define SPAN_AT(spans, index) g_array_index(spans, struct span, index)

/* NULL if fixes are not wanted. */
struct draft *draft_new(struct drafter *drafter, struct finding *finding, const struct function *function);
/* Gives the finding the fix, unless its edits contradict each other. */
void draft_offer(struct draft *draft, const char *title);

/* Makes the fix unsafe. Of several reasons the first is kept. */
void draft_doubt(struct draft *draft, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Doubts if the name stands under an #if in the function, since the tree holds only one branch. */
void doubt_other_builds(struct draft *draft, const struct function *function, const char *name);
/* Leaves the fix unsafe until the project's other code is seen to bear the premise out. */
void draft_rely(struct draft *draft, enum premise_kind kind, const struct record *record, const char *member);

/* A slot, at first NULL, for what all drafts would work out alike about `subject`. */
void **draft_memo(struct draft *draft, const void *subject, const char *topic);

void draft_replace(struct draft *draft, struct span span, const char *text);
/* Whether a blank line follows it. */
bool ends_paragraph(struct span statement);
/* Takes its line along if nothing else is on it. */
void draft_remove(struct draft *draft, struct span statement);

/* Resolves BREAK and DEEPER for a line indented like that of `model`, or for one line if `model` is empty. */
const char *laid_out(struct draft *draft, struct span model, const char *statements);
/* Puts statements after a word and its line's comments, indented like the line of `model`. */
void draft_insert_after(struct draft *draft, struct span word, struct span model, const char *statements);
/* Puts statements ahead of one in the function, and of the comments above that. */
void draft_insert_before(struct draft *draft, const struct function *function, struct span statement,
                         const char *statements);
/* Puts statements last between a pair of braces. */
void draft_append(struct draft *draft, struct span braces, const char *statements);
/* Puts braces around the body of a control, with `first` (may be NULL) as a new statement ahead of it. */
bool draft_braces(struct draft *draft, const struct function *function, const struct node *control,
                  struct span body, const char *first);
