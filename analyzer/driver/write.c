#include "driver/write.h"

#include "base/each.h"
#include "base/failure.h"
#include "driver/interrupts.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static bool fail_writing(const char *path, GError **error)
{
    return FAIL(error,
                "cannot write %s: %s; no file was changed. Make it and its folder writable, or use --diff",
                path, g_strerror(errno));
}

static bool fill(int descriptor, const GString *text, const GStatBuf *model)
{
    /* Only root may give a file away, but a member of the group may still keep that. */
    if (fchown(descriptor, model->st_uid, model->st_gid) != 0 &&
        fchown(descriptor, (uid_t)-1, model->st_gid) != 0)
        g_debug("the fixed file gets a new owner and group");
    for (size_t done = 0; done < text->len;) {
        ssize_t written = write(descriptor, text->str + done, text->len - done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return fchmod(descriptor, model->st_mode & ALLPERMS) == 0 && fsync(descriptor) == 0;
}

/* Writes the new text beside the file, and adds that draft's path to the list. */
static bool prepare(const struct change *change, GPtrArray *drafts, GError **error)
{
    const char *path = change->before->path;
    g_autoptr(Source) now = source_read(path, NULL, NULL);
    if (!now || !g_str_equal(now->text, change->before->text))
        return FAIL(error, "%s changed while it was being fixed; no file was changed. Run the command again",
                    path);
    GStatBuf status;
    if (g_stat(path, &status) != 0 || g_access(path, W_OK) != 0)
        return fail_writing(path, error);

    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *draft = g_build_filename(folder, ".corolint-XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return fail_writing(path, error);
    g_ptr_array_add(drafts, g_steal_pointer(&draft));
    bool is_filled = fill(descriptor, change->after, &status) || fail_writing(path, error);
    close(descriptor);
    return is_filled;
}

static bool replace_all(const GPtrArray *changes, GPtrArray *drafts, GError **error)
{
    FOR_EACH(const struct change *, change, changes) {
        if (!prepare(change, drafts, error))
            return false;
    }
    FOR_EACH(const struct change *, change, changes) {
        if (g_rename(drafts->pdata[change_at], change->before->path) != 0)
            return FAIL(error, "cannot replace %s: %s; %u of %u files were changed, so review them",
                        change->before->path, g_strerror(errno), change_at, changes->len);
    }
    return true;
}

bool write_changes(const GPtrArray *changes, GError **error)
{
    struct interrupts interrupts = interrupts_hold();
    /* A limit on file size must come as an error, so that the drafts are removed. */
    void (*handler_before)(int) = signal(SIGXFSZ, SIG_IGN);
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func(g_free);
    bool is_done = replace_all(changes, drafts, error);
    for (guint i = 0; !is_done && i < drafts->len; i++)
        g_unlink(drafts->pdata[i]);
    signal(SIGXFSZ, handler_before);
    interrupts_release(&interrupts);
    return is_done;
}
