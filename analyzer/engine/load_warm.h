/* The parses that a language server keeps, so that an edit costs only the file's own text. */
#pragma once

#include "engine/load_flags.h"

struct warm;

struct warm *warm_new(void);
void warm_free(struct warm *warm);

/* The file's last parse, brought up to date. NULL if there is none, or if its flags must be found anew. */
struct parse *warm_reparse(struct warm *warm, const struct loading *loading, const struct source *source,
                           const struct flags *stated);
/* Takes the parse, which stays valid until the next call of either function. */
void warm_keep(struct warm *warm, const struct loading *loading, const struct source *source,
               const struct flags *stated, struct parse *parse);
