/* Tells from outlines alone which macros belong to coroutines, and which files can hold or drive one. */
#pragma once

#include "project/index.h"

/* What is derived from one index. It follows the index's changes. */
struct relevance;

struct relevance *relevance_new(struct index *index);
void relevance_free(struct relevance *relevance);

/* By the known libraries alone. */
unsigned library_macro_traits(const char *name);
/* A macro's traits by any of its definitions in the project and by the known libraries. */
unsigned project_macro_traits(struct relevance *relevance, name_key name);
/* The same, and TRAIT_MAY_DRIVE for a coroutine that other files can call. */
unsigned project_name_traits(struct relevance *relevance, name_key name);

/* The project's files that its own #include lines may mean. */
const GPtrArray *direct_headers(struct relevance *relevance, const struct indexed_file *file);
/* The file, and each of the project's that it may include, directly or not. */
GPtrArray *files_in_reach(struct relevance *relevance, const struct indexed_file *file);
/* The files of the project that may include this one directly. */
GPtrArray *includers_of_file(struct relevance *relevance, const struct indexed_file *file);
/* The names in the file's #include lines that no file of the project answers to. */
const GPtrArray *outside_inclusions(struct relevance *relevance, const struct indexed_file *file);

/* Whether the file's own code can hold or drive a coroutine. */
bool file_is_relevant(struct relevance *relevance, const struct indexed_file *file);
bool reaches_relevant_header(struct relevance *relevance, const struct indexed_file *file);
/* Whether these headers from outside the project define a macro that could make more code relevant. */
bool headers_add_macros(struct relevance *relevance, const GPtrArray *headers);
/* Whether any of the files is relevant. With `headers`: whether their macros make one so that is not
 * otherwise. */
bool files_are_relevant(struct relevance *relevance, const GPtrArray *files, const GPtrArray *headers);
