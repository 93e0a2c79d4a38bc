/* The macros of one parse, and what their definitions tell about coroutines. */
#pragma once

#include "front/clang/parse.h"
#include "lex/coroutine_text.h"

struct parse_macros;

/* `elsewhere` gives the traits of a macro that the parse lacks. What `stand_ins` (may be NULL) defines or
 * declares counts as lacking. */
struct parse_macros *parse_macros_new(struct arena *arena, const struct parse *parse, CXFile stand_ins,
                                      trait_lookup *elsewhere, void *data);

/* A trait_lookup, with a struct parse_macros as its data. It follows a macro into those that it names. */
unsigned parse_macro_traits(const char *name, void *macros);
/* The coroutine macro that `name` is or rests on, and that the parse lacks. Or NULL. */
const char *missing_macro_behind(struct parse_macros *macros, const char *name);
/* The body of a macro that the compiler or a file outside the folder defines, or NULL. */
const char *outside_macro_value(struct parse_macros *macros, const char *name, const char *folder);

/* The last definition of a macro that is no stand-in. The cursor is null for one that is precompiled. */
bool find_macro_definition(struct parse_macros *macros, const char *name, CXCursor *cursor);
/* Its words from the name on, also where no file holds them. The macro must exist. */
const char *macro_definition_text(struct parse_macros *macros, const char *name);

/* Whether a file or the compiler defines the macro, where the parse's flags are not the last to do so. */
bool parse_defines_macro(const struct parse *parse, const char *name);

/* Tables that outlive the parse, for struct precompiled. */
GHashTable *list_all_macros(struct arena *arena, const struct parse *parse);
GHashTable *list_all_functions(struct arena *arena, const struct parse *parse);

/* What the preprocessor passed over in a file (may be NULL) the first time, as spans with no source. */
GArray *skipped_ranges_of(const struct parse *parse, CXFile file);
