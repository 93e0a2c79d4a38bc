/* The parses that a language server keeps, so that an edit costs only the file's own text. */
#pragma once

#include "driver/load_flags.h"

struct warm;

struct warm *warm_new(void);
void warm_free(struct warm *warm);

/* Whether the text has changed since the last call, but neither its directives nor the headers of its parse.
 */
bool warm_sees_only_typing(struct warm *warm, const struct source *source, GHashTable *overlays);
/* Whether it has a parse of the file in this configuration for which nothing else changed. If not, it has
 * none now. */
bool warm_has(struct warm *warm, const struct loading *loading, const struct flags *stated);
/*
 * The file's last parse in this configuration, brought up to date, with its redirects added to the loading's.
 * NULL if there is none, or if its flags must be found anew.
 */
struct parse *warm_reparse(struct warm *warm, const struct loading *loading);
/* Takes the parse unless it has enough of this file. It then stays valid until another file is loaded. */
bool warm_keep(struct warm *warm, const struct loading *loading, const struct flags *stated,
               struct parse *parse);
