#include "cli/since.h"

#include "base/each.h"
#include "cli/survey.h"
#include "flags/paths.h"
#include "project/paths.h"
#include "project/walk.h"

#include <string.h>

/* The files of a SafeC package see each other without an #include, so an added one must be blanked. */
static void blank_added_safec(struct snapshot *revision, const GPtrArray *paths)
{
    FOR_EACH(const char *, path, paths) {
        if (g_str_has_suffix(path, ".sc") && snapshot_lacks(revision, path))
            g_hash_table_insert(revision->overlays, g_strdup(path), g_strdup(""));
    }
}

/* A text that hands on to the next header of its name, with however many of its folders it was named. */
static char *passing_on(const char *relative_path)
{
    GString *text = g_string_new("#if 0\n");
    for (const char *name = relative_path; name; name = strchr(name, '/')) {
        name += *name == '/';
        g_string_append_printf(text, "#elif __has_include_next(\"%s\")\n#include_next \"%s\"\n", name, name);
    }
    return g_string_free(g_string_append(text, "#endif\n"), FALSE);
}

/* An added header may hide one that the old code included. No overlay can make a file absent. */
static void bypass_added_headers(struct snapshot *revision, const char *repository)
{
    g_autoptr(GPtrArray) added = sorted_paths(revision->added);
    FOR_EACH(const char *, path, added) {
        if (is_header_path(path))
            g_hash_table_insert(revision->overlays, g_strdup(path),
                                passing_on(path_shorten(repository, path)));
    }
}

/* Files that were checked then but are gone or renamed now. */
static void add_former_files(GHashTable *chosen, const struct snapshot *revision)
{
    g_autoptr(GPtrArray) changed = sorted_paths(revision->overlays);
    FOR_EACH(const char *, path, changed) {
        if (!g_file_test(path, G_FILE_TEST_EXISTS) && is_source_path(path))
            g_hash_table_add(chosen, g_strdup(path));
    }
}

static void add_former_names(GHashTable *chosen, const struct snapshot *revision)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, revision->renamed);
    void *present = NULL;
    for (void *former = NULL; g_hash_table_iter_next(&iterator, &former, &present);) {
        if (g_hash_table_contains(chosen, present))
            g_hash_table_add(chosen, g_strdup(former));
    }
}

/* A finding in a C file comes from checking that file. One in a header may come from any other. */
static GPtrArray *files_to_compare(const struct invocation *invocation, const struct snapshot *revision,
                                   const struct report *present)
{
    g_autoptr(GHashTable) checked = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(char *, path, invocation->files)
        g_hash_table_add(checked, path);

    g_autoptr(GHashTable) chosen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool needs_all = false;
    FOR_EACH(const struct finding *, finding, present->findings) {
        const char *file = finding->location.file;
        if (snapshot_lacks(revision, file))
            continue;
        needs_all |= !is_main_file_path(file) || !g_hash_table_contains(checked, file);
        if (is_source_path(file))
            g_hash_table_add(chosen, g_strdup(file));
    }
    FOR_EACH(const char *, path, invocation->files) {
        if (needs_all && !snapshot_lacks(revision, path))
            g_hash_table_add(chosen, g_strdup(path));
    }
    if (needs_all)
        add_former_files(chosen, revision);
    add_former_names(chosen, revision);
    return sorted_paths(chosen);
}

struct known *findings_at_revision(struct invocation *invocation, struct snapshot *revision,
                                   const struct report *present, GError **error)
{
    g_autoptr(GPtrArray) files = files_to_compare(invocation, revision, present);
    g_autoptr(GPtrArray) added = sorted_paths(revision->absent);
    bypass_added_headers(revision, invocation->repository);
    blank_added_safec(revision, added);
    blank_added_safec(revision, invocation->files);

    g_auto(Survey) survey = {0};
    if (!survey_files(&survey, invocation,
                      &(struct survey_request){files, revision->overlays, revision->renamed}, error))
        return NULL;
    struct known *known = known_new(invocation->repository);
    g_autoptr(Texts) texts = texts_new(revision->overlays);
    for (guint i = survey.report->findings->len; i-- > 0;) {
        const struct finding *finding = survey.report->findings->pdata[i];
        if (snapshot_lacks(revision, finding->location.file))
            g_ptr_array_remove_index(survey.report->findings, i);
    }
    known_add_report(known, survey.report, texts, invocation->options->strict);
    return known;
}
