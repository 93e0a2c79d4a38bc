#include "support/scratch.h"

#include <check.h>
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS_BASE = 128, FOLDER_MODE = 0755 };

static char *folder;

void scratch_enter(void)
{
    folder = g_dir_make_tmp("corolint-test-XXXXXX", NULL);
    ck_assert_ptr_nonnull(folder);
    ck_assert_int_eq(g_chdir(folder), 0);
    g_autofree char *cache = g_build_filename(folder, ".cache", NULL);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
}

void scratch_leave(void)
{
    ck_assert_int_eq(g_chdir(g_get_tmp_dir()), 0);
    g_auto(Outcome) removal = RUN("rm", "-rf", "--", folder);
    ck_assert_int_eq(removal.status, 0);
    g_clear_pointer(&folder, g_free);
}

void scratch_write(const char *path, const char *text)
{
    g_autofree char *parent = g_path_get_dirname(path);
    ck_assert_int_eq(g_mkdir_with_parents(parent, FOLDER_MODE), 0);
    ck_assert(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, NULL));
    /* GLib 2.74 leaves the tail of a longer file in place. */
    ck_assert_int_eq(truncate(path, (off_t)strlen(text)), 0);
}

char *scratch_read(const char *path)
{
    char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text;
}

void outcome_clear(Outcome *outcome)
{
    g_clear_pointer(&outcome->out, g_free);
    g_clear_pointer(&outcome->err, g_free);
}

Outcome run_program(const char *const *argv)
{
    Outcome outcome = {0};
    int status = 0;
    g_autoptr(GError) error = NULL;
    if (!g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &outcome.out, &outcome.err,
                      &status, &error))
        ck_abort_msg("cannot run %s: %s", argv[0], error->message);
    outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS_BASE + WTERMSIG(status);
    return outcome;
}
