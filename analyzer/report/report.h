/* The results of a run, in a form that outlives the trees and graphs they came from. */
#pragma once

#include "base/source.h"

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

const char *severity_name(enum severity severity);

struct location {
    const char *file; /* a real path; formats shorten it */
    struct position begin, end;
};

/* It begins the first note of a finding that the file's first configuration lacks. */
#define CONFIGURATION_NOTE "found in the configuration "

struct note {
    struct location location;
    const char *message;
};

/* Replaces a range of bytes. */
struct edit {
    const char *file;
    uint32_t begin, end;
    const char *text;
};

enum premise_kind {
    PREMISE_NONE,
    PREMISE_CAN_GROW,       /* the struct can take `member`, and nothing that the function calls clears it */
    PREMISE_MEMBER_PRIVATE, /* no other file looks into `member` */
    PREMISE_NOT_RELEASED,   /* nothing that the function calls clears or frees the struct */
};

/* What a fix assumes about a struct's use in the whole project. It is checked in each run, and never cached.
 */
struct premise {
    enum premise_kind kind;
    const char *file; /* the struct's */
    uint32_t brace;   /* the offset of its `{` */
    const char *member;
};

struct fix {
    const char *title;
    bool is_unsafe;
    GArray *edits;      /* struct edit */
    const char *reason; /* why it is unsafe; NULL if it is safe, or only its premise is still to be checked */
    struct premise premise;
    bool commutes; /* with others that do, it may insert at the same place in one round */
};

struct finding {
    const char *rule;
    enum severity severity;
    struct location location;
    const char *function;
    const char *subject; /* what it is about; with rule, file and function, a key that survives moved lines */
    /* The members of the subject that are at fault, separated by spaces, or NULL for all of it. A baseline
     * excuses only those that it lists. */
    const char *parts;
    const char *message;
    const char *label; /* a few words to stand under the marked code, or NULL */
    const char *help;
    GArray *notes;     /* struct note, in the order of events */
    GPtrArray *fixes;  /* struct fix, best first */
    bool may_have_fix; /* its rule offers fixes, whether or not they were drafted */
    /* A compiler error that this finding explains, or NULL. Whoever drops the finding reports it as
     * incomplete. */
    const char *explained_error;
    const char *explained_hash; /* with that: of the function's text */
};

/* A suspension, and the locals whose values are read after it. */
struct suspension_entry {
    struct location location;
    GPtrArray *live_names;
};

struct coroutine_entry {
    const char *file;
    uint32_t line;
    const char *name;
    uint32_t points;
    GArray *suspensions; /* struct suspension_entry; filled only on request */
    bool has_stand_ins;
    GPtrArray *missing_headers; /* with stand-ins: the headers that its file lacked */
    GPtrArray *configurations;  /* the names of those in which it was read */
};

struct incomplete {
    const char *file;
    uint32_t line;
    const char *reason;
    bool in_coroutine;  /* it fails the run even without --strict */
    const char *name;   /* of the unread coroutine; NULL if the entry is about the whole file */
    const char *hash;   /* of that coroutine's or file's text; NULL if the run failed, and not the code */
    bool is_included;   /* it lies in a file that the checked one includes, and whose own check may read it */
    bool has_stand_ins; /* it is an absent header, and what the code needs of it is made up */
    bool is_old; /* the baseline or the revision has it unread with the same text, so it does not fail */
};

/* A coroutine, or a suspension of one, that the user's -D or -U turns off. */
struct skipped {
    const char *file;
    uint32_t line;
};

typedef struct report {
    struct arena *arena; /* owns all below */
    GPtrArray *findings;
    GPtrArray *coroutines;
    GPtrArray *incomplete;
    GPtrArray *skipped;
} Report;

struct report *report_new(void);
void report_free(struct report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* The note that names its configuration, or NULL if it was found in the first. */
const char *finding_configuration(const struct finding *finding);

struct location report_locate(struct report *report, struct span span);

/* Strings that callers store in these must be static or come from the report's arena. */
struct finding *report_add_finding(struct report *report, const char *rule, struct location location);
struct fix *report_add_fix(struct report *report, struct finding *finding, const char *title, bool is_unsafe);
/* Adds a fix whose strings may lie anywhere. */
struct finding *report_copy_finding(struct report *report, const struct finding *finding);
/* Copies those of the other's suspensions that the entry lacks. */
void report_add_new_suspensions(struct report *report, struct coroutine_entry *entry,
                                const struct coroutine_entry *other);
/* Likewise for its configurations and missing headers. */
void report_add_new_readings(struct report *report, struct coroutine_entry *entry,
                             const struct coroutine_entry *other);
/* Adds a copy of the text to one of the report's lists, unless it is there. */
void report_add_once(struct report *report, GPtrArray *list, const char *text);
void report_copy_fix(struct report *report, struct finding *finding, const struct fix *fix);
struct coroutine_entry *report_add_coroutine(struct report *report, const char *file, uint32_t line,
                                             const char *name, uint32_t points);
struct incomplete *report_add_incomplete(struct report *report, const char *file, uint32_t line,
                                         const char *reason, bool in_coroutine);
/*
 * Records which code is unread, so that a later run can tell whether it has changed. `text` is the whole
 * definition of the coroutine `name`. If `name` is NULL, all of the file that `text` lies in counts.
 */
void report_identify_incomplete(struct report *report, struct incomplete *entry, const char *name,
                                struct span text);
/* The same for a file that could not be loaded: its bytes count, if they can be read. */
void report_identify_file(struct report *report, struct incomplete *entry);
/* The hash that tells whether a piece of code has changed. NULL for an empty span. */
const char *report_hash_text(struct report *report, struct span span);
/* Its reason without the coroutine's name, which all that one cause costs have in common. */
const char *incomplete_cause(const struct incomplete *entry);
struct incomplete *report_copy_incomplete(struct report *report, const struct incomplete *entry);
/* The compiler error that a finding explains, as unread code. It points into the finding. */
struct incomplete explained_incomplete(const struct finding *finding);
void report_add_skipped(struct report *report, struct skipped entry);

/* Orders a GArray of edits by file and position. */
int compare_edits(const void *left, const void *right);
