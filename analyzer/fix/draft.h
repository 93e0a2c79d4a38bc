/* A fix in the making: edits that take on the line ends and indentation of the place where they go. */
#pragma once

#include "fix/text.h"
#include "rules/lint.h"

/* In statements to be laid out: a new line, or a space among code that shares a line; and a level's indent.
 */
#define BREAK "\v"
#define DEEPER "\f"

struct draft {
    struct lint *lint;
    struct arena *arena; /* for the texts on the way */
    enum language language;
    GArray *edits;
    GArray *removals;    /* struct span */
    bool has_lost_place; /* an edit was meant for text that turned out not to be there */
};

GArray *array_in(struct arena *arena, guint element_size);
#define SPAN_AT(spans, index) g_array_index(spans, struct span, index)

struct draft *draft_new(struct lint *lint);
/* Gives the finding the fix, unless its edits contradict each other. */
void draft_offer(struct draft *draft, struct finding *finding, const char *title, bool is_unsafe);

void draft_replace(struct draft *draft, struct span span, const char *text);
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
