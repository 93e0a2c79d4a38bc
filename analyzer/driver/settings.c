#include "driver/settings.h"

#include "base/each.h"
#include "lex/words.h"
#include "project/arguments.h"
#include "project/build_files.h"
#include "project/path_hints.h"
#include "project/paths.h"
#include "project/questions.h"

#include <string.h>

enum { EVALUATION_STEPS = 100000 };

static const char cxx_macro[] = "__cplusplus";

struct settings {
    struct arena *arena;
    struct projects *projects;
    struct unit *first;
    const struct directive_tree *tree;
    struct macro_values *values;
    guint first_count;        /* the settings of the first configuration */
    GHashTable *fixed;        /* the macros that no configuration changes */
    GHashTable *always_fixed; /* those of them that the user did not set */
    GHashTable *trees;        /* path -> struct directive_tree, of the headers that were looked into */
    GPtrArray *errors;        /* their branches that hold an #error */
    const char *replaced, *replacement; /* a header, and the board's copy that takes its place */
};

static void note_errors(struct settings *settings, const struct directive_tree *tree)
{
    FOR_EACH(const struct directive *, line, tree->directives) {
        if (word_is(line->name, "error") && real_branch(line->branch))
            g_ptr_array_add(settings->errors, (void *)line->branch);
    }
}

static const struct directive_tree *tree_of(struct settings *settings, const char *path)
{
    const struct directive_tree *tree = g_hash_table_lookup(settings->trees, path);
    struct disk *disk = projects_disk(settings->projects);
    struct source *source = tree ? NULL : disk_read(disk, path, NULL);
    if (!source)
        return tree;
    disk_depend_on_file(disk, path);
    tree =
        directive_tree_of(settings->arena, arena_own(settings->arena, source, (GDestroyNotify)source_free));
    g_hash_table_insert(settings->trees, (void *)arena_string(settings->arena, path), (void *)tree);
    note_errors(settings, tree);
    return tree;
}

GPtrArray *settings_trees_for(const char *name, void *data)
{
    struct settings *settings = data;
    const struct unit *first = settings->first;
    GPtrArray *trees = g_ptr_array_new();
    struct index *index =
        first->language == LANGUAGE_SAFEC ? NULL : project_index(settings->projects, first->path);
    FOR_EACH(const char *, header, first->headers) {
        const char *path = g_strcmp0(header, settings->replaced) == 0 ? settings->replacement : header;
        bool may_define = !index || outline_has_record(index_file(index, path)->outline, key_of_name(name),
                                                       1U << RECORD_MACRO);
        const struct directive_tree *tree =
            may_define && !g_str_equal(path, first->path) ? tree_of(settings, path) : NULL;
        if (tree)
            g_ptr_array_add(trees, (void *)tree);
    }
    g_ptr_array_add(trees, (void *)settings->tree);
    return trees;
}

static const char *outside_value(const char *name, void *data)
{
    const struct unit *first = ((const struct settings *)data)->first;
    return first->outside_macro ? first->outside_macro(first, name) : NULL;
}

unsigned settings_name_traits(const char *name, void *settings)
{
    const struct settings *own = settings;
    if (!own->first->macro_traits)
        return library_macro_traits(name);
    return own->first->macro_traits(own->first, name) |
           (project_name_traits(project_relevance(own->projects, own->first->path), key_of_name(name)) &
            TRAIT_MAY_DRIVE);
}

unsigned settings_possible_traits(const char *name, void *settings)
{
    const struct settings *own = settings;
    return settings_name_traits(name, settings) |
           project_macro_traits(project_relevance(own->projects, own->first->path), key_of_name(name));
}

static void fix_macro(struct settings *settings, const char *flag, bool is_always)
{
    macro_values_add_flag(settings->values, flag);
    GArray *all = settings->values->settings;
    void *name = (void *)g_array_index(all, struct setting, all->len - 1).name;
    g_hash_table_add(settings->fixed, name);
    if (is_always)
        g_hash_table_add(settings->always_fixed, name);
}

static void take_first_flags(struct settings *settings, const struct load_request *request)
{
    const struct unit *first = settings->first;
    FOR_EACH(const char *, flag, first->flags)
        macro_values_add_flag(settings->values, flag);
    g_autoptr(Flags) given = flags_new();
    flags_add_arguments(given, request->flags, "/");
    FOR_EACH(const char *, flag, given->kept) {
        if (flag[1] == 'D' || flag[1] == 'U')
            fix_macro(settings, flag, false);
    }
    fix_macro(settings, "-D__COROLINT__", false);
    fix_macro(settings, first->language == LANGUAGE_SAFEC ? "-D__SAFEC__" : "-U__SAFEC__", true);
    const char *version = first->language == LANGUAGE_CXX ? outside_value(cxx_macro, settings) : NULL;
    const char *flag =
        arena_printf(settings->arena, "-%c%s=%s", version ? 'D' : 'U', cxx_macro, version ? version : "");
    /* Only a header can be read in the other language. */
    if (dialect_of_path(first->path) == DIALECT_UNKNOWN && first->language != LANGUAGE_SAFEC &&
        !given->dialect)
        macro_values_add_flag(settings->values, flag);
    else
        fix_macro(settings, flag, true);
}

struct settings *settings_new(struct arena *arena, struct loader *loader, const struct load_request *request,
                              struct unit *first, const struct directive_tree *tree)
{
    struct settings *settings = ARENA_NEW(arena, struct settings);
    *settings = (struct settings){
        .arena = arena,
        .projects = loader_projects(loader, first, request),
        .first = first,
        .tree = tree,
        .values =
            macro_values_new(arena, (struct macro_sources){settings_trees_for, outside_value, settings}),
        .fixed = arena_table(arena, g_str_hash, g_str_equal),
        .always_fixed = arena_table(arena, g_str_hash, g_str_equal),
        .trees = arena_table(arena, g_str_hash, g_str_equal),
        .errors = arena_list(arena),
    };
    take_first_flags(settings, request);
    settings->first_count = settings->values->settings->len;
    note_errors(settings, tree);
    return settings;
}

static void replace_header(struct settings *settings, const char *replaced, const char *replacement)
{
    if (settings->replacement != replacement)
        macro_values_forget(settings->values);
    settings->replaced = replaced;
    settings->replacement = replacement;
}

void settings_reset(struct settings *settings)
{
    g_array_set_size(settings->values->settings, settings->first_count);
    replace_header(settings, NULL, NULL);
}

guint settings_count(const struct settings *settings)
{
    return settings->values->settings->len;
}

bool settings_have_changed(const struct settings *settings)
{
    return settings_count(settings) > settings->first_count;
}

bool settings_have_on(const struct settings *settings, const struct branch *branch)
{
    settings->values->steps_left = EVALUATION_STEPS;
    return branch_is_on(settings->values, branch);
}

static bool take_preset(struct settings *settings, const struct branch *branch)
{
    g_autoptr(GPtrArray) presets = presets_for(settings->projects, settings->first->path);
    FOR_EACH(const struct preset *, preset, presets) {
        GArray *all = settings->values->settings;
        /* Another target's flags take the place of the first one's. */
        FOR_EACH(const struct preset *, rival, presets) {
            for (guint i = 0; preset->is_variant && rival->is_variant && rival->is_default &&
                              rival->file == preset->file && i < rival->flags->len;
                 i++) {
                macro_values_add_flag(settings->values, rival->flags->pdata[i]);
                g_array_index(all, struct setting, all->len - 1).value = NULL;
            }
        }
        FOR_EACH(const char *, flag, preset->flags)
            macro_values_add_flag(settings->values, flag);
        for (guint i = all->len; i-- > settings->first_count;) {
            if (g_hash_table_contains(settings->fixed, g_array_index(all, struct setting, i).name))
                g_array_remove_index(all, i);
        }
        if (!preset->is_default && settings_have_on(settings, branch))
            return true;
        settings_reset(settings);
    }
    return false;
}

static bool take_copy_of_header(struct settings *settings, const struct branch *branch, const char *copy)
{
    const GPtrArray *headers = settings->first->headers;
    FOR_EACH(const char *, header, headers) {
        if (g_str_equal(header, copy) || !g_str_equal(strrchr(header, '/'), strrchr(copy, '/')) ||
            g_str_equal(header, settings->first->path))
            continue;
        replace_header(settings, header, arena_string(settings->arena, copy));
        if (settings_have_on(settings, branch))
            return true;
        settings_reset(settings);
    }
    return false;
}

bool settings_take_project_build(struct settings *settings, const struct branch *branch)
{
    g_autoptr(GPtrArray) names = settings->values->consulted = g_ptr_array_new();
    bool is_on_already = settings_have_on(settings, branch);
    settings->values->consulted = NULL;
    if (is_on_already || settings->first->language == LANGUAGE_SAFEC)
        return false;
    if (take_preset(settings, branch))
        return true;
    FOR_EACH(const char *, name, names) {
        g_autoptr(GPtrArray) copies =
            ask_index(settings->projects, settings->first->path, ASK_MACRO_DEFINERS, name);
        for (guint i = 0; i < copies->len && !g_hash_table_contains(settings->fixed, name); i++) {
            if (take_copy_of_header(settings, branch, copies->pdata[i]))
                return true;
        }
    }
    return false;
}

/* No build has an #error on, so the settings must leave each off that the first configuration does. */
static GPtrArray *errors_now_off(struct settings *settings)
{
    const struct unit *first = settings->first;
    struct index *index =
        first->language == LANGUAGE_SAFEC ? NULL : project_index(settings->projects, first->path);
    FOR_EACH(const char *, header, first->headers) {
        if (!g_str_equal(header, first->path) &&
            (!index || outline_has_record(index_file(index, header)->outline, 0, 1U << RECORD_ERROR)))
            tree_of(settings, header);
    }
    GPtrArray *off = g_ptr_array_new();
    for (guint i = 0; i < settings->errors->len; i++) {
        if (!settings_have_on(settings, settings->errors->pdata[i]))
            g_ptr_array_add(off, settings->errors->pdata[i]);
    }
    return off;
}

static enum solution solve(struct settings *settings, struct branch_problem problem)
{
    g_autoptr(GPtrArray) errors = problem.licence == LICENCE_OPAQUE ? NULL : errors_now_off(settings);
    problem.kept_off = errors;
    return solve_branch(settings->values, &problem);
}

enum solution settings_turn_on(struct settings *settings, const struct branch *branch,
                               const GPtrArray *kept_on, enum licence licence)
{
    return solve(settings, (struct branch_problem){branch, kept_on, NULL, settings->fixed, licence});
}

bool settings_user_prevents(struct settings *settings, const struct branch *branch, enum licence licence)
{
    bool could = solve(settings, (struct branch_problem){branch, NULL, NULL, settings->always_fixed,
                                                         licence}) == SOLUTION_FOUND;
    settings_reset(settings);
    return could;
}

/* Writes over a directive in the configuration's copy of its file. Lines and offsets stay as they are. */
static void overwrite(struct settings *settings, struct configuration *configuration, struct span line,
                      const char *text)
{
    char *copy = g_hash_table_lookup(configuration->texts, line.source->path);
    if (!copy) {
        copy = arena_own(settings->arena, g_strdup(line.source->text), g_free);
        g_hash_table_insert(configuration->texts, line.source->path, copy);
    }
    for (uint32_t at = line.begin; at < line.end; at++) {
        if (copy[at] != '\n' && copy[at] != '\r')
            copy[at] = *text ? *text++ : ' ';
    }
}

static void rewrite_condition(struct settings *settings, struct configuration *configuration,
                              const struct branch *branch, bool truth)
{
    g_autofree char *text = g_strdup_printf("#%s %d", branch->previous ? "elif" : "if", truth);
    if (branch_condition(settings->values, branch))
        overwrite(settings, configuration, branch->opening.whole, text);
}

static void rewrite_conditions(struct settings *settings, struct configuration *configuration,
                               const struct branch *forced)
{
    struct macro_values *values = settings->values;
    FOR_EACH(const struct branch *, branch, settings->tree->branches) {
        const struct term *condition = branch_condition(values, branch);
        values->used_opaque = false;
        values->steps_left = EVALUATION_STEPS;
        bool truth = condition && value_of_term(values, condition, branch->opening.whole);
        if (values->used_opaque)
            rewrite_condition(settings, configuration, branch, truth);
    }
    for (const struct branch *branch = forced; real_branch(branch); branch = branch->parent) {
        for (const struct branch *rival = branch; rival; rival = rival->previous)
            rewrite_condition(settings, configuration, rival, rival == branch);
    }
}

static void apply_setting(struct settings *settings, struct configuration *configuration,
                          const struct setting *setting, GString *name)
{
    struct arena *arena = settings->arena;
    if (g_str_equal(setting->name, cxx_macro)) {
        configuration->dialect = setting->value ? DIALECT_CXX : DIALECT_C;
        g_string_append(name, setting->value ? " -x c++" : " -x c");
        return;
    }
    const char *flag = setting->value ? arena_printf(arena, "-D%s=%s", setting->name, setting->value)
                                      : arena_printf(arena, "-U%s", setting->name);
    g_ptr_array_add(configuration->flags, (void *)flag);
    g_string_append_printf(name, " %s", flag);
    const GPtrArray *definitions = definitions_named(settings->values, setting->name);
    for (guint i = 0; setting->is_forced && i < definitions->len; i++)
        overwrite(settings, configuration,
                  ((const struct definition_line *)definitions->pdata[i])->line->whole, "");
}

const struct configuration *settings_configuration(struct settings *settings, const struct branch *forced)
{
    struct arena *arena = settings->arena;
    struct configuration *configuration = ARENA_NEW(arena, struct configuration);
    *configuration = (struct configuration){.first = settings->first,
                                            .flags = arena_list(arena),
                                            .texts = arena_table(arena, g_str_hash, g_str_equal)};
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = settings->first_count; i < settings_count(settings); i++) {
        const struct setting *setting = &g_array_index(settings->values->settings, struct setting, i);
        if (!setting->is_opaque && setting == setting_named(settings->values, setting->name))
            apply_setting(settings, configuration, setting, name);
    }
    if (settings->replacement) {
        g_hash_table_insert(configuration->texts, (void *)settings->replaced,
                            (void *)arena_printf(arena, "#include \"%s\"\n", settings->replacement));
        configuration->first_folder = arena_own(arena, g_path_get_dirname(settings->replacement), g_free);
        g_string_append_printf(
            name, " %s",
            path_shorten(project_root(settings->projects, settings->first->path), settings->replacement));
    }
    if (forced) {
        rewrite_conditions(settings, configuration, forced);
        g_string_append_printf(name, "%s the branch of line %u on", name->len > 0 ? " and" : "",
                               source_position(forced->body.source, forced->opening.whole.begin).line);
    }
    configuration->name = arena_printf(arena, "with%s", name->str);
    return configuration;
}
