#include "driver/accepted.h"

#include "base/each.h"
#include "driver/baseline.h"

static void followed_free(void *data)
{
    struct followed_baseline *baseline = data;
    known_free(baseline->known);
    g_free(baseline->path);
    g_free(baseline);
}

struct accepted *accepted_new(struct configs *configs, GHashTable *overlays)
{
    struct accepted *accepted = g_new(struct accepted, 1);
    *accepted = (struct accepted){configs, overlays, g_ptr_array_new_with_free_func(followed_free)};
    return accepted;
}

void accepted_free(struct accepted *accepted)
{
    g_ptr_array_unref(accepted->baselines);
    g_free(accepted);
}

void accepted_add(struct accepted *accepted, const char *path, struct known *known)
{
    struct followed_baseline *baseline = g_new(struct followed_baseline, 1);
    *baseline = (struct followed_baseline){g_strdup(path), known};
    g_ptr_array_add(accepted->baselines, baseline);
}

static const struct config *config_of(const struct accepted *accepted, const char *file)
{
    return accepted->configs ? configs_find(accepted->configs, file, NULL) : NULL;
}

bool accepted_follow(struct accepted *accepted, const char *file, GError **error)
{
    const struct config *config = config_of(accepted, file);
    if (!config || !config->baseline)
        return true;
    FOR_EACH(const struct followed_baseline *, baseline, accepted->baselines) {
        if (g_str_equal(baseline->path, config->baseline))
            return true;
    }
    struct known *known = baseline_read(config->baseline, accepted->overlays, error);
    if (known)
        accepted_add(accepted, config->baseline, known);
    return known != NULL;
}

/* A header that has no config follows those of the files that include it. */
static bool governs(const struct accepted *accepted, const struct followed_baseline *baseline,
                    const char *file)
{
    const struct config *config = config_of(accepted, file);
    return !config || !config->path || g_strcmp0(config->baseline, baseline->path) == 0;
}

bool accepted_match(struct accepted *accepted, const struct report *report, struct texts *texts,
                    GHashTable *matched, GError **error)
{
    FOR_EACH(const struct finding *, finding, report->findings) {
        if (!accepted_follow(accepted, finding->location.file, error))
            return false;
    }
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        if (!accepted_follow(accepted, entry->file, error))
            return false;
    }
    FOR_EACH(const struct followed_baseline *, baseline, accepted->baselines) {
        g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
        known_match(baseline->known, report, texts, listed);
        FOR_EACH(struct finding *, finding, report->findings) {
            if (g_hash_table_contains(listed, finding) && governs(accepted, baseline, finding->location.file))
                g_hash_table_add(matched, finding);
        }
    }
    return true;
}

void accepted_excuse_unread(struct accepted *accepted, struct report *report)
{
    FOR_EACH(const struct followed_baseline *, baseline, accepted->baselines) {
        FOR_EACH(struct incomplete *, entry, report->incomplete) {
            if (governs(accepted, baseline, entry->file))
                entry->is_old |= known_match_unread(baseline->known, entry);
        }
    }
}
