/* The part of a compiler's command line that bears on parsing. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum dialect { DIALECT_UNKNOWN, DIALECT_C, DIALECT_CXX };

typedef struct flags {
    GPtrArray *kept; /* one string for each flag, its value joined to it and its path absolute */
    GPtrArray *dropped;
    GPtrArray *response_files;
    enum dialect dialect; /* what -x or the compiler's name says */
} Flags;

struct flags *flags_new(void);
struct flags *flags_copy(const struct flags *flags);
void flags_free(struct flags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flags, flags_free)

/* Relative paths start from `folder`. */
void flags_add_arguments(struct flags *flags, const char *const *arguments, const char *folder);
/* The same for a whole command, whose compiler may imply a target and a language. */
void flags_add_command(struct flags *flags, const char *const *command, const char *folder);
/* Adds a flag as it is, unless it is there already. Returns whether it was new. */
bool flags_add(struct flags *flags, const char *option, const char *value);

/* The value of the last flag that begins with `option`, or NULL. */
const char *flags_value(const struct flags *flags, const char *option);
/* Whether a -D or -U names the macro. */
bool flags_settle_macro(const struct flags *flags, const char *name);
/* The folders that the flags name for `#include`, in the order of search. The strings are the flags' own. */
GPtrArray *flags_search_path(const struct flags *flags, bool quoted);
/* Whether a flag names a path or a macro, which every libclang accepts for every target. */
bool flag_is_portable(const char *flag);
/* Whether a flag picks the machine or its C library. */
bool flag_is_for_target(const char *flag);
