/* The index answers for the project. What is left are the headers that only the flags lead to. */
#include "project/prefilter.h"

#include "base/each.h"
#include "lex/words.h"
#include "project/bundled.h"
#include "project/path_hints.h"
#include "project/questions.h"

#include <string.h>

struct inquiry {
    struct projects *projects;
    struct index *index;
    struct relevance *relevance;
    const char *path;
    GPtrArray *own_path, *system_path; /* the flags' folders, and the compiler's */
    GPtrArray *headers;                /* struct indexed_file, from outside the project */
    GHashTable *sought, *found;        /* names, and paths */
    bool needs_parse;
};

static void add_header(struct inquiry *inquiry, const char *folder, const char *name, bool is_installed)
{
    g_autofree char *path = g_canonicalize_filename(name, folder);
    const struct indexed_file *header = index_file(inquiry->index, path);
    if (!g_hash_table_add(inquiry->found, (void *)header->path))
        return;
    disk_depend_on_file(projects_disk(inquiry->projects), path);
    g_ptr_array_add(inquiry->headers, (void *)header);
    /* The code of an installed header is not checked. */
    inquiry->needs_parse |= !is_installed && file_is_relevant(inquiry->relevance, header);
}

static void seek(struct inquiry *inquiry, const char *name)
{
    struct disk *disk = projects_disk(inquiry->projects);
    if (is_standard_header(name) || !g_hash_table_add(inquiry->sought, (void *)name))
        return;
    inquiry->needs_parse |= is_reference_header(name);
    const char *own = name[0] == '/' ? NULL : disk_search(disk, inquiry->own_path, name);
    const char *folder = own ? own : disk_search(disk, inquiry->system_path, name);
    if (folder)
        add_header(inquiry, folder, name, !own && name[0] != '/');
}

static void ask_about(struct inquiry *inquiry, const char *path, enum index_question question,
                      GPtrArray *answers)
{
    GPtrArray *names = ask_index(inquiry->projects, inquiry->path, question, path);
    g_ptr_array_add(answers, names);
    inquiry->needs_parse |= names->len == 1 && g_str_equal(names->pdata[0], path);
    for (guint i = 0; i < names->len && !inquiry->needs_parse; i++)
        seek(inquiry, names->pdata[i]);
}

static bool value_has_traits(struct inquiry *inquiry, const char *value)
{
    g_autoptr(GArray) words = g_array_new(FALSE, FALSE, sizeof(struct span));
    const struct source source = {.text = (char *)value, .length = (uint32_t)strlen(value)};
    struct passage body = macro_passage(text_from(&source, 0), words);
    unsigned traits = traits_of_macro(&body);
    for (guint i = 0; i < body.count; i++) {
        g_autofree char *name = span_text(body.words[i]);
        traits |= project_macro_traits(inquiry->relevance, key_of_name(name));
    }
    return traits_need_parse(traits);
}

static void follow_flag(struct inquiry *inquiry, const char *flag, GPtrArray *answers)
{
    inquiry->needs_parse |=
        flag[1] == 'D' && strchr(flag, '=') && value_has_traits(inquiry, strchr(flag, '=') + 1);
    const char *forced = flag_forced_header(flag);
    char *name = forced ? g_strdup(forced) : flag_defined_header(flag);
    if (!name)
        return;
    GPtrArray *headers = ask_index(inquiry->projects, inquiry->path, ASK_HEADERS, name);
    g_ptr_array_add(answers, headers);
    FOR_EACH(const char *, header, headers)
        ask_about(inquiry, header, ASK_RELEVANCE, answers);
    bool is_outside = headers->len == 0;
    g_ptr_array_add(headers, name);
    if (is_outside)
        seek(inquiry, name);
}

static void follow_headers(struct inquiry *inquiry)
{
    for (guint i = 0; i < inquiry->headers->len && !inquiry->needs_parse; i++) {
        const struct indexed_file *header = inquiry->headers->pdata[i];
        struct outline rest = header->outline;
        g_autofree char *folder = g_path_get_dirname(header->path);
        for (struct inclusion inclusion; outline_next_inclusion(&rest, &inclusion);) {
            if ((inclusion.flags & INCLUSION_QUOTED) &&
                disk_has(projects_disk(inquiry->projects), folder, inclusion.name))
                add_header(inquiry, folder, inclusion.name, g_str_has_prefix(folder, "/usr/"));
            else if (!(inclusion.flags & INCLUSION_OPTIONAL))
                seek(inquiry, inclusion.name);
        }
    }
}

static bool uses_macros_of_headers(const struct inquiry *inquiry)
{
    if (!headers_add_macros(inquiry->relevance, inquiry->headers))
        return false;
    g_autoptr(GPtrArray) reach =
        files_in_reach(inquiry->relevance, index_file(inquiry->index, inquiry->path));
    FOR_EACH(const struct indexed_file *, file, reach)
        disk_depend_on_file(projects_disk(inquiry->projects), file->path);
    return files_are_relevant(inquiry->relevance, reach, inquiry->headers);
}

bool file_needs_parse(struct projects *projects, const char *path, const struct flags *flags,
                      bool leaves_far_headers)
{
    g_autoptr(GPtrArray) own_path = flags_search_path(flags, true);
    g_autoptr(GPtrArray) system_path = flags_system_path(flags);
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    g_autoptr(GHashTable) sought = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    struct inquiry inquiry = {projects,
                              project_index(projects, path),
                              project_relevance(projects, path),
                              path,
                              own_path,
                              system_path,
                              headers,
                              sought,
                              found,
                              false};
    ask_about(&inquiry, path, leaves_far_headers ? ASK_OUTSIDE_HEADERS : ASK_RELEVANCE, answers);
    for (guint i = 0; i < flags->kept->len && !inquiry.needs_parse; i++)
        follow_flag(&inquiry, flags->kept->pdata[i], answers);
    follow_headers(&inquiry);
    return inquiry.needs_parse || uses_macros_of_headers(&inquiry);
}

bool far_headers_are_checked(struct projects *projects, const char *path, GHashTable *checked)
{
    struct relevance *relevance = project_relevance(projects, path);
    const struct indexed_file *file = index_file(project_index(projects, path), path);
    if (file_is_relevant(relevance, file) || !reaches_relevant_header(relevance, file) ||
        files_are_relevant(relevance, direct_headers(relevance, file), NULL))
        return false;
    g_autoptr(GPtrArray) reach = files_in_reach(relevance, file);
    FOR_EACH(const struct indexed_file *, header, reach) {
        if (file_is_relevant(relevance, header) && !g_hash_table_contains(checked, header->path))
            return false;
    }
    return true;
}
