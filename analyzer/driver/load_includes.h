/* Supplies what a parse lacked for want of a header: one that is spelled otherwise, or a library's stand-in.
 */
#pragma once

#include "driver/load_flags.h"

/* Makes the name of a header that was not found lead to a file. Returns whether it did. */
bool redirect_header(const struct loading *loading, const char *includer, const char *name,
                     struct flags *flags);
/* Does so ahead of the parse for the headers of guess_sole_headers(). Their folders might hide others. */
void redirect_sole_headers(const struct loading *loading, GHashTable *headers, struct flags *flags);
/* And for the libraries that the files (struct indexed_file) are sure to include and not to find. */
void redirect_absent_libraries(const struct loading *loading, const GPtrArray *files, struct flags *flags);
void copy_redirects(GHashTable *to, GHashTable *from);

/* Takes the parse, and returns it or one that has the headers of the coroutine macros that it lacked. */
struct parse *include_missing_macros(const struct loading *loading, struct parse *parse);
/* Whether the unit's own file uses a coroutine macro that the parse lacks. */
bool lacks_coroutine_macros(const struct loading *loading, const struct parse *parse);
