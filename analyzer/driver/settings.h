/* The macro settings of one configuration while it is being put together, starting from a file's first one.
 */
#pragma once

#include "driver/load.h"
#include "project/branch_solver.h"

struct settings;

/* `tree` is that of the unit's own text. All lives in the arena. */
struct settings *settings_new(struct arena *arena, struct loader *loader, const struct load_request *request,
                              struct unit *first, const struct directive_tree *tree);
/* A trait_lookup by the first parse and the whole project, with the settings as its data. */
unsigned settings_name_traits(const char *name, void *settings);

/* The same, with the traits of all the project's definitions of the name. */
unsigned settings_possible_traits(const char *name, void *settings);
/* The trees of the first parse's files that may define the macro. */
GPtrArray *settings_trees_for(const char *name, void *data);

bool settings_have_on(const struct settings *settings, const struct branch *branch);
void settings_reset(struct settings *settings);
guint settings_count(const struct settings *settings);
bool settings_have_changed(const struct settings *settings);

/* Takes the flags of a build file, or a board's own copy of a header, if that turns the branch on. */
bool settings_take_project_build(struct settings *settings, const struct branch *branch);
/* `kept_on` (may be NULL) lists branches that must stay on. */
enum solution settings_turn_on(struct settings *settings, const struct branch *branch,
                               const GPtrArray *kept_on, enum licence licence);
/* Whether the branch could be turned on but for the user's -D and -U. */
bool settings_user_prevents(struct settings *settings, const struct branch *branch, enum licence licence);

/* `forced` (may be NULL) is a branch of the unit's file to turn on by rewriting its #if lines. */
const struct configuration *settings_configuration(struct settings *settings, const struct branch *forced);
