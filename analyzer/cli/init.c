/* The command that sets a checkout up. It writes nothing until the whole check has gone well. */
#include "base/each.h"
#include "base/failure.h"
#include "base/printable.h"
#include "cli/commands.h"
#include "cli/init_report.h"
#include "cli/selection.h"
#include "cli/survey.h"
#include "driver/baseline.h"
#include "driver/first_config.h"
#include "driver/interrupts.h"
#include "driver/walk.h"
#include "project/git.h"
#include "project/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { NEW_FILE_MODE = 0666 };

static bool is_absent(const char *folder, const char *name, const char *remedy, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    return g_lstat(path, &status) != 0 ||
           FAIL(error, "%s exists, and init overwrites nothing; %s", path, remedy);
}

static bool may_set_up(const char *here, const char *top, GError **error)
{
    g_autofree char *folder = g_strdup(here);
    for (bool is_top = false; !is_top;) {
        if (!is_absent(folder, CONFIG_NAME,
                       "to accept the present findings, use --write-baseline and the 'baseline' key", error))
            return false;
        is_top = strlen(folder) <= strlen(top);
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
    }
    /* The superuser may write anywhere, but the mode still shows what is meant. */
    GStatBuf status;
    if (g_access(top, W_OK) != 0 || g_stat(top, &status) != 0 ||
        !(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return FAIL(error, "the folder %s is read-only; run init in a checkout that you can write to", top);
    return is_absent(top, FIRST_BASELINE_NAME, "name it under 'baseline' in " CONFIG_NAME ", or delete it",
                     error);
}

/* Enters the top of the checkout, and gives it. */
static char *enter_checkout(GError **error)
{
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *root = here ? repository_root(here) : NULL;
    if (!root) {
        set_failure(error,
                    "this folder is not in a git repository; run init in a checkout, or 'git init' first");
        return NULL;
    }
    g_autofree char *top = git_top(here, error);
    if (!top || !may_set_up(here, top, error))
        return NULL;
    if (g_chdir(top) == 0)
        return g_steal_pointer(&top);
    set_failure(error, "cannot enter %s: %s", top, g_strerror(errno));
    return NULL;
}

/* No baseline excuses a run that itself failed. */
static bool can_be_accepted(const struct report *report, GError **error)
{
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        if (entry->in_coroutine && !entry->hash)
            return FAIL(error, "%s: %s", entry->file, entry->reason);
    }
    return true;
}

static bool create_empty(const char *path, GError **error)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    return (file >= 0 && close(file) == 0) || FAIL(error, "cannot create %s: %s", path, g_strerror(errno));
}

/* Both or neither. The names are claimed first, since a file may have appeared during the check. */
static bool write_files(const char *config, struct known *baseline, GError **error)
{
    struct interrupts interrupts = interrupts_hold();
    bool has_baseline = create_empty(FIRST_BASELINE_NAME, error);
    bool has_config = has_baseline && create_empty(CONFIG_NAME, error);
    bool is_written = has_config && baseline_write(baseline, FIRST_BASELINE_NAME, error) &&
                      g_file_set_contents(CONFIG_NAME, config, -1, error);
    if (!is_written && has_baseline)
        g_unlink(FIRST_BASELINE_NAME);
    if (!is_written && has_config)
        g_unlink(CONFIG_NAME);
    interrupts_release(&interrupts);
    return is_written;
}

/* Configs are not merged, so a folder with its own does not follow the new baseline. Tells whether any needs
 * to. */
static bool describe_other_configs(GString *out, struct configs *configs, const struct known *baseline)
{
    g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const struct known_finding *, entry, baseline->findings)
        g_hash_table_add(files, (void *)entry->file);
    FOR_EACH(const struct known_unread *, entry, baseline->unread)
        g_hash_table_add(files, (void *)entry->file);
    g_autoptr(GPtrArray) names = sorted_paths(files);
    g_autoptr(GHashTable) mentioned = g_hash_table_new(NULL, NULL);
    g_autofree char *baseline_path = real_path(FIRST_BASELINE_NAME);
    FOR_EACH(const char *, name, names) {
        g_autofree char *path = g_canonicalize_filename(name, baseline->root);
        const struct config *config = configs_find(configs, path, NULL);
        if (!config || !config->path || config->baseline || !g_hash_table_add(mentioned, config->path))
            continue;
        g_autofree char *way = path_relative(config->folder, baseline_path);
        g_string_append_c(out, '\n');
        append_printable_line(out, "%s governs files with known findings. For a run to pass, add to it:",
                              path_shorten(baseline->root, config->path));
        append_printable_line(out, "    baseline: %s", way);
    }
    return g_hash_table_size(mentioned) > 0;
}

static enum exit_code set_up(const struct checkout *checkout, const struct options *options)
{
    g_autofree char *config = first_config_text(checkout);
    g_autofree char *config_path = g_build_filename(checkout->top, CONFIG_NAME, NULL);
    g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
    g_hash_table_insert(overlays, config_path, config);
    g_autoptr(GError) error = NULL;
    g_auto(Invocation) invocation = {.options = options, .overlays = overlays};
    g_auto(Survey) survey = {0};
    if (!invocation_start(&invocation, &error) || !select_files(&invocation, &error) ||
        !survey_files(&survey, &invocation, &(struct survey_request){.files = invocation.files}, &error) ||
        !can_be_accepted(survey.report, &error))
        return console_fail(error);

    g_autoptr(Known) baseline = baseline_new(FIRST_BASELINE_NAME);
    g_autoptr(Texts) texts = texts_new(NULL);
    known_add_report(baseline, survey.report, texts, false);
    if (!write_files(config, baseline, &error))
        return console_fail(error);

    g_autoptr(GString) text = g_string_new(NULL);
    describe_checkout(text, checkout, survey.report, invocation.files->len);
    describe_accepted(text, baseline);
    describe_next_steps(text, checkout->top);
    bool needs_edits = describe_other_configs(text, invocation.configs, baseline);
    return console_print(text, needs_edits ? EXIT_FINDINGS : EXIT_CLEAN);
}

enum exit_code command_init(const struct options *options)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *top = enter_checkout(&error);
    g_autoptr(Checkout) checkout = top ? checkout_examine(top, &error) : NULL;
    return checkout ? set_up(checkout, options) : console_fail(error);
}
