/* The texts of the files that a report names, each read once. */
#pragma once

#include "base/source.h"

typedef struct texts Texts;

/* `overlays` (real path -> text; may be NULL) must outlive the result. */
struct texts *texts_new(GHashTable *overlays);
void texts_free(struct texts *texts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Texts, texts_free)

/* NULL for a file that cannot be read. The result stays valid until the next call. */
const struct source *texts_get(struct texts *texts, const char *path);
