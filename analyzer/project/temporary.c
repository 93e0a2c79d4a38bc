#include "project/temporary.h"

#include "base/failure.h"
#include "base/source.h"
#include "base/system.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_DIGITS = 12 };

static char *make_folder(const char *name)
{
    g_autofree char *parent = real_path(g_get_tmp_dir());
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
    g_autofree char *usual = g_strdup_printf("%s/corolint-%.*s", parent, NAME_DIGITS, hash);
    if (mkdir(usual, S_IRWXU) == 0)
        return g_steal_pointer(&usual);
    g_autofree char *other = g_strconcat(usual, "-XXXXXX", NULL);
    return g_mkdtemp(other) ? g_steal_pointer(&other) : NULL;
}

bool temporary_open(struct temporary *folder, const char *name, GError **error)
{
    g_autofree char *path = make_folder(name);
    if (!path)
        return FAIL(error, "cannot make a folder in %s: %s; set TMPDIR to one that is writable",
                    g_get_tmp_dir(), g_strerror(errno));
    const char *const remover[] = {"/bin/sh", "-c",
                                   "trap '' HUP INT QUIT TERM; read -r _; exec rm -rf -- \"$0\"", path, NULL};
    if (!g_spawn_async_with_pipes("/", (char **)remover, NULL,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL |
                                      G_SPAWN_STDERR_TO_DEV_NULL,
                                  NULL, NULL, &folder->remover, &folder->input, NULL, NULL, error)) {
        rmdir(path);
        return false;
    }
    folder->path = g_steal_pointer(&path);
    return true;
}

void temporary_close(struct temporary *folder)
{
    /* Workers hold the pipe open too, so closing it would not be enough. */
    if (write(folder->input, "\n", 1) == 1)
        system_wait_for(folder->remover);
    close(folder->input);
    g_free(folder->path);
}
