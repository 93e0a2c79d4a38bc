/*
 * What the loader asks of a project's index. An answer can depend on any file, so a unit notes the question
 * and a digest of the answer: its cached result stands for as long as the index answers the same.
 */
#pragma once

#include "project/project.h"
#include "project/relevance.h"

/* The index of each project that a run has met. */
struct indexes;

/* Indexes are kept between runs under `store`, a path to which a suffix is added. It may be NULL. */
struct indexes *indexes_new(const char *store, unsigned threads);
void indexes_free(struct indexes *indexes);
/* Each index looks at the disk again before it next answers. */
void indexes_expire(struct indexes *indexes);
/* The unsaved texts (may be NULL) that count from now on. They must live until the next call. */
void indexes_set_overlays(struct indexes *indexes, GHashTable *overlays);

/* The index of the project that holds the file, brought up to date. */
struct index *project_index(struct projects *projects, const char *path);
struct relevance *project_relevance(struct projects *projects, const char *path);

enum { MOST_USERS = 6 };

enum index_question {
    ASK_FUNCTION_DEFINERS = 'f', /* the files that may define this `function` or `Class::method` for others */
    ASK_DEFINERS_THAT_REACH = 'c', /* the subject is a reach_question() of project/call_names.h */
    ASK_CALLERS = 'u',             /* the files with a function that calls this name */
    ASK_USERS = 'w',               /* the source files with one of these words; at most MOST_USERS of them */
    ASK_MACRO_DEFINERS = 'm',      /* the files that define a macro of this name */
    ASK_INCLUDERS = 'i',           /* the files that may include this file */
    ASK_HEADERS = 'h',         /* the files that this name may mean in an #include, however it is spelled */
    ASK_FILES_NAMED = 'n',     /* the files of any kind with this base name */
    ASK_TRAITS = 't',          /* the names in this file that have traits, and those traits */
    ASK_OUTSIDE_HEADERS = 'o', /* the names of those that this file and the headers in its reach include */
    ASK_RELEVANCE = 'r',       /* the same, or just this file if it or a header in its reach is relevant */
};

/* The answer of the project that holds `path`, as a sorted list that owns its strings. */
GPtrArray *ask_index(struct projects *projects, const char *path, enum index_question question,
                     const char *subject);
/* Whether one of a unit's `answers` is still true. */
bool answer_holds(struct projects *projects, const char *noted);
