/* Findings and unread code seen before, kept in a form that still matches them after their lines have moved.
 */
#pragma once

#include "project/texts.h"
#include "report/report.h"

/* All strings are valid UTF-8. */
struct known_finding {
    const char *file, *rule, *function, *subject;
    const char *code;  /* the text of its line, which only tells apart findings that are otherwise alike */
    const char *parts; /* as in struct finding */
    bool is_matched;
};

struct known_unread {
    const char *file, *function, *hash; /* `function` is empty for a whole file */
    bool is_matched;
};

typedef struct known {
    struct arena *arena;
    const char *root; /* files are named from here */
    GPtrArray *findings;
    GPtrArray *unread;
} Known;

struct known *known_new(const char *root);
void known_free(struct known *known);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Known, known_free)

/* What an entry calls the file at a real path. */
const char *known_name(struct known *known, const char *path);

void known_add(struct known *known, struct known_finding entry);
void known_add_unread(struct known *known, struct known_unread entry);
/* Adds the findings, and the unread code that fails the run or would if its finding were excused. */
void known_add_report(struct known *known, const struct report *report, struct texts *texts, bool strict);

/* Pairs entries with the report's findings, one to one. Adds those findings to the set `matched`. */
void known_match(struct known *known, const struct report *report, struct texts *texts, GHashTable *matched);

/* Whether this code was unread with the same text. Marks the entry that says so. */
bool known_match_unread(struct known *known, const struct incomplete *unread);

void known_sort(struct known *known);
