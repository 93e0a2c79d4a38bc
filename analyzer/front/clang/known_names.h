/* Every name that a parse declares, with no regard to scope, and what its macros expand to. */
#pragma once

#include "front/clang/reader.h"
#include "lex/directives.h"

enum known_as {
    KNOWN_AS_NAME = 1 << 0,
    KNOWN_AS_TYPE = 1 << 1,
    KNOWN_AS_TEMPLATE = 1 << 2,
    KNOWN_AS_NAMESPACE = 1 << 3,
    KNOWN_AS_COMPLETE_TAG = 1 << 4,
    KNOWN_AS_GLOBAL = 1 << 5,       /* at file scope, where a stand-in would clash with it */
    KNOWN_AS_VALID_GLOBAL = 1 << 6, /* and no error marred its declaration */
};

struct known_names {
    GHashTable *names;       /* name -> enum known_as; the stand-ins are left out */
    GHashTable *precompiled; /* likewise; may be NULL */
    GArray *invalid_fields;  /* cursors. Each makes its record invalid */
};

struct known_names *known_names_of(struct reader *reader);
/* The table of names for struct precompiled. It outlives the parse. */
GHashTable *list_library_names(struct arena *arena, const struct parse *parse);
unsigned known_as(const struct known_names *known, const char *name);

/* The last definition of a macro that is no stand-in, or NULL. */
const struct macro_definition *macro_named(struct reader *reader, const char *name);

/* The macro, among those asked for so far, whose body holds a place. Or NULL. */
const struct macro_definition *macro_around(struct reader *reader, struct span place);

/* Whether a word of the text, or of the macros that it uses however indirectly, passes the test. */
bool expansion_has(struct reader *reader, struct span text, bool (*test)(const char *word));
/* The next word that the compiler saw: directives and the lines that they turn off are passed over. */
bool next_live_token(struct reader *reader, struct span *text, struct raw_token *token);
