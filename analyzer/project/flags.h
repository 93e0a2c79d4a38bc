/* The part of a compiler's command line that bears on parsing. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum dialect { DIALECT_UNKNOWN, DIALECT_C, DIALECT_CXX };

typedef struct flags {
    GPtrArray *kept; /* one string for each flag, its value joined to it and its path absolute */
    GPtrArray *dropped;
    GPtrArray *response_files;
    GPtrArray *sought_files; /* of a toolchain: the flags depend on whether these exist */
    enum dialect dialect;    /* what -x or the compiler's name says */
} Flags;

struct flags *flags_new(void);
struct flags *flags_copy(const struct flags *flags);
void flags_free(struct flags *flags);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Flags, flags_free)

/* Whether a file is parsed alike with both. */
bool flags_equal(const struct flags *flags, const struct flags *other);

/* Adds a flag as it is, unless it is there already. Returns whether it was new. */
bool flags_add(struct flags *flags, const char *option, const char *value);

bool flags_have(const struct flags *flags, const char *flag);
/* The value of the last flag that begins with `option`, or NULL. */
const char *flags_value(const struct flags *flags, const char *option);
bool flags_ask_for_c89(const struct flags *flags);
/* Whether a -D or -U names the macro. */
bool flags_settle_macro(const struct flags *flags, const char *name);
/* The folders that the flags name for `#include`, in the order of search. The strings are the flags' own. */
GPtrArray *flags_search_path(const struct flags *flags, bool quoted);
/* Those of the compiler's own folders to which people install headers. libclang does not tell them all. */
GPtrArray *flags_system_path(const struct flags *flags);

/* Each gives NULL for any other flag: the folder of an -I or its kin, the file of an -include or -imacros, */
const char *flag_folder(const char *flag);
const char *flag_forced_header(const char *flag);
/* and the header in -DNAME="header.h". */
char *flag_defined_header(const char *flag);
/* Whether a flag names a path or a macro, which every libclang accepts for every target. */
bool flag_is_portable(const char *flag);
/* Whether a flag picks the machine or its C library. */
bool flag_is_for_target(const char *flag);
