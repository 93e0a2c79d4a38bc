/* Summaries by name, for the functions, macros and types of libraries: the built-in ones, and a config's. */
#pragma once

#include "model/summary.h"

struct models;

/* Lines of the form `NAME...: EFFECTS`, ending with NULL. */
extern const char *const builtin_models[];
/* The names of functions out of sight whose format says what to fill, not what to print. */
extern const char *const scanning_patterns[];

/* The built-in models, with these lines over them. `lines` may be NULL. */
const struct models *models_new(struct arena *arena, const char *const *lines, bool is_safec);

enum { ANY_ARITY = -1 };

/* NULL if there is none. `models` is NULL for the built-in ones. `owner` is NULL for what is no method, and
 * empty if its type is unknown. */
const struct summary *model_find(const struct models *models, const char *owner, const char *name, int arity);
/* Whether the model of a type, or of what makes one, has one of those effects. `type_name` may be NULL. */
bool type_is(const struct models *models, const char *type_name, effect_set kinds);
/* All that any model says of a function, method or type of that name. `models` may be NULL. */
effect_set name_effects(const struct models *models, const char *name);

/* The names with such an effect in C and C++: of the config's models, or of the built-in ones for NULL. */
GPtrArray *names_with_effects(const struct models *models, effect_set kinds, bool with_methods);

/* The line that a name in a list of the config, such as `lock_calls`, stands for. NULL for any other key. */
char *model_of_listed_name(const char *key, const char *name);

/* Whether a function with a format fills its extra arguments, to judge by its name. */
bool is_named_like_scanf(const char *name);
