/* The settings that govern a file: its nearest .corolint.yaml, then the command line. */
#pragma once

#include "driver/analyse.h"
#include "rules/rule.h"

#define CONFIG_NAME ".corolint.yaml"

/* What the command line adds to every config. Any list may be NULL. */
struct overrides {
    const char *const *enabled;
    const char *const *disabled;
    const char *const *flags; /* paths in them start from the current folder */
};

struct config {
    char *path; /* NULL where no file governs */
    char *folder;
    GStrv flags;                      /* for struct load_request */
    struct analysis_options analysis; /* without fixes and suspensions; set those in a copy */
    char *baseline;                   /* absolute; may be NULL */
    GStrv databases;                  /* for struct load_request; may be NULL */
    GStrv excludes;
    GPtrArray *excluded_targets; /* where the links lead that `excludes` names outright */
    GHashTable *switches;        /* struct rule -> whether it is on, where that was chosen */
    GHashTable *severities;      /* struct rule -> enum severity, likewise */
};

/* Reads each config once. To see changed files, make a new one. */
typedef struct configs Configs;

/* Both may be NULL, and must outlive the result. `overlays` maps real paths to unsaved text. */
struct configs *configs_new(const struct overrides *overrides, GHashTable *overlays);
void configs_free(struct configs *configs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Configs, configs_free)

/*
 * The config for a real path, with default settings if there is no file. It lives as long as `configs`.
 * Fails for a faulty file, with a message of the form "PATH:LINE:COLUMN: cause; remedy".
 */
const struct config *configs_find(struct configs *configs, const char *path, GError **error);

bool config_excludes(const struct config *config, const char *path);
/* The same for a file or a folder, by its nearest config. False if that is faulty. */
bool configs_exclude(struct configs *configs, const char *path);
bool config_enables(const struct config *config, const struct rule *rule);
/* The severity that was chosen for the rule, or else `usual`. */
enum severity config_severity(const struct config *config, const struct rule *rule, enum severity usual);
