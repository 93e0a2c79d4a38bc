/* What a result depends on, and fingerprints that tell whether any of it has changed. */
#pragma once

#include "syntax/unit.h"

#include <time.h>

/* A list of paths, each after a letter for its role and before a NUL. */
GBytes *dependencies_of(const struct unit *unit);

/* The inverse: makes the unit depend on them. */
void dependencies_add_to(GBytes *dependencies, struct unit *unit);

/* The answers of the project's index among them, which no fingerprint covers. They point into the list. */
GPtrArray *dependencies_answers(GBytes *dependencies);

/* Whether one of them is a key of the table. */
bool dependencies_include_any(GBytes *dependencies, GHashTable *paths);
/* The list (may be NULL) without one file, and with more that may or may not exist. */
GBytes *dependencies_amend(GBytes *dependencies, const char *removed, const GPtrArray *added);

/* Looks at each path once, so it is a picture of one moment. */
typedef struct survey Survey;

struct survey *survey_new(void);
void survey_free(struct survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)
/* Begins another moment. A file that is still the same is not read again. To look for databases is to walk
 * the whole project. */
void survey_look_again(struct survey *survey, bool for_databases);

/* From sizes, times and inodes: quick, but a checkout or a `touch` changes it. */
guint64 survey_status_print(struct survey *survey, GBytes *dependencies);
/* From the bytes of files and the names in folders. */
char *survey_content_print(struct survey *survey, GBytes *dependencies);
/* The same for the checked file alone, which is the likeliest to change. */
const char *survey_own_print(struct survey *survey, GBytes *dependencies);

/* Whether all of them, as far as the prints have read them, are now as they have been since before that time
 * of system_file_clock(). */
bool survey_is_settled(struct survey *survey, GBytes *dependencies, struct timespec since);
