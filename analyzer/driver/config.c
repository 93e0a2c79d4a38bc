#include "driver/config.h"

#include "base/each.h"
#include "base/failure.h"
#include "driver/config_file.h"
#include "project/arguments.h"
#include "project/paths.h"
#include "project/pattern.h"

#include <string.h>

struct configs {
    struct overrides overrides;
    GHashTable *overlays;
    GHashTable *by_folder;
    GPtrArray *all;
};

static void config_free(void *data)
{
    struct config *config = data;
    GStrv lists[] = {config->flags, config->excludes, (GStrv)config->analysis.optional_rules,
                     (GStrv)config->analysis.models};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_strfreev(config->databases);
    g_ptr_array_unref(config->excluded_targets);
    g_hash_table_unref(config->switches);
    g_hash_table_unref(config->severities);
    g_free(config->baseline);
    g_free(config->path);
    g_free(config->folder);
    g_free(config);
}

struct configs *configs_new(const struct overrides *overrides, GHashTable *overlays)
{
    struct configs *configs = g_new0(struct configs, 1);
    if (overrides)
        configs->overrides = *overrides;
    configs->overlays = overlays;
    configs->by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    configs->all = g_ptr_array_new_with_free_func(config_free);
    return configs;
}

void configs_free(struct configs *configs)
{
    g_hash_table_unref(configs->by_folder);
    g_ptr_array_unref(configs->all);
    g_free(configs);
}

static struct config *add_config(struct configs *configs, const char *folder)
{
    struct config *config = g_new0(struct config, 1);
    config->folder = g_strdup(folder);
    config->excluded_targets = g_ptr_array_new_with_free_func(g_free);
    config->switches = g_hash_table_new(NULL, NULL);
    config->severities = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(configs->all, config);
    return config;
}

static void switch_rules(struct config *config, const char *const *ids, bool on)
{
    for (; ids && *ids; ids++)
        g_hash_table_insert(config->switches, (void *)rule_find(*ids), GINT_TO_POINTER(on));
}

static GStrv optional_rules(const struct config *config)
{
    g_autoptr(GStrvBuilder) ids = g_strv_builder_new();
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        if ((*rule)->off_by_default && config_enables(config, *rule))
            g_strv_builder_add(ids, (*rule)->id);
    }
    return g_strv_builder_end(ids);
}

/* The config's flags and then the command line's, with the paths of each made absolute. */
static GStrv joined_flags(const struct config *config, const char *const *given)
{
    g_autoptr(Flags) flags = flags_new();
    g_autofree char *here = real_path(".");
    if (config->flags)
        flags_add_arguments(flags, (const char *const *)config->flags, config->folder);
    if (given)
        flags_add_arguments(flags, given, here);
    g_autoptr(GStrvBuilder) joined = g_strv_builder_new();
    FOR_EACH(const char *, flag, flags->kept)
        g_strv_builder_add(joined, flag);
    /* The loader drops these again, and says so under --verbose. */
    FOR_EACH(const char *, flag, flags->dropped) {
        if (!strchr(flag, ' '))
            g_strv_builder_add(joined, flag);
    }
    if (flags->dialect != DIALECT_UNKNOWN)
        g_strv_builder_add_many(joined, "-x", flags->dialect == DIALECT_CXX ? "c++" : "c", NULL);
    return g_strv_builder_end(joined);
}

static const struct config *apply_overrides(struct config *config, const struct overrides *overrides)
{
    switch_rules(config, overrides->enabled, true);
    switch_rules(config, overrides->disabled, false);
    config->analysis.optional_rules = (const char *const *)optional_rules(config);
    GStrv flags = joined_flags(config, overrides->flags);
    g_strfreev(config->flags);
    config->flags = flags;
    return config;
}

static bool is_present(const struct configs *configs, const char *path)
{
    return (configs->overlays && g_hash_table_contains(configs->overlays, path)) ||
           g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

/* Reports give real paths, which a pattern for a linked folder would never match. */
static void follow_excluded_links(struct config *config)
{
    for (char **pattern = config->excludes; pattern && *pattern; pattern++) {
        g_autofree char *joined = g_build_filename(config->folder, *pattern, NULL);
        g_autofree char *spelled = g_canonicalize_filename(joined, NULL);
        g_autofree char *target = real_path(spelled);
        if (!path_below(config->folder, target) && !path_below(target, config->folder))
            g_ptr_array_add(config->excluded_targets, g_steal_pointer(&target));
    }
}

static const struct config *read_config(struct configs *configs, const char *folder, const char *path,
                                        GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Source) source = source_read(path, configs->overlays, &cause);
    if (!source) {
        set_failure(error, "%s:1:1: %s", path, cause->message);
        return NULL;
    }
    struct config *config = add_config(configs, folder);
    config->path = g_strdup(path);
    if (!config_parse(config, source, error))
        return NULL;
    follow_excluded_links(config);
    return apply_overrides(config, &configs->overrides);
}

static const struct config *config_of_folder(struct configs *configs, const char *folder, GError **error)
{
    const struct config *config = g_hash_table_lookup(configs->by_folder, folder);
    if (config)
        return config;
    g_autofree char *path = g_build_filename(folder, CONFIG_NAME, NULL);
    g_autofree char *misnamed = g_build_filename(folder, ".corolint.yml", NULL);
    g_autofree char *parent = g_path_get_dirname(folder);
    if (is_present(configs, path))
        config = read_config(configs, folder, path, error);
    else if (is_present(configs, misnamed))
        set_failure(error, "%s:1:1: a config of this name is not read; rename it to " CONFIG_NAME, misnamed);
    else if (g_str_equal(parent, folder))
        config = apply_overrides(add_config(configs, folder), &configs->overrides);
    else
        config = config_of_folder(configs, parent, error);
    if (config)
        g_hash_table_insert(configs->by_folder, g_strdup(folder), (void *)config);
    return config;
}

const struct config *configs_find(struct configs *configs, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return config_of_folder(configs, folder, error);
}

bool config_excludes(const struct config *config, const char *path)
{
    FOR_EACH(const char *, target, config->excluded_targets) {
        if (path_below(target, path))
            return true;
    }
    const char *below = config->excludes ? path_below(config->folder, path) : NULL;
    bool is_excluded = false;
    for (char **pattern = config->excludes; below && *pattern; pattern++) {
        bool takes_back = **pattern == '!';
        if (pattern_matches(*pattern + takes_back, below))
            is_excluded = !takes_back;
    }
    return is_excluded;
}

bool configs_exclude(struct configs *configs, const char *path)
{
    const struct config *config = configs_find(configs, path, NULL);
    /* A name that only a pattern for the whole folder matches. */
    g_autofree char *inside = g_file_test(path, G_FILE_TEST_IS_DIR) ? g_strconcat(path, "/\n", NULL) : NULL;
    return config && config_excludes(config, inside ? inside : path);
}

bool config_enables(const struct config *config, const struct rule *rule)
{
    void *on = NULL;
    return g_hash_table_lookup_extended(config->switches, rule, NULL, &on) ? on != NULL
                                                                           : !rule->off_by_default;
}

enum severity config_severity(const struct config *config, const struct rule *rule, enum severity usual)
{
    void *chosen = NULL;
    return g_hash_table_lookup_extended(config->severities, rule, NULL, &chosen)
               ? (enum severity)GPOINTER_TO_INT(chosen)
               : usual;
}
