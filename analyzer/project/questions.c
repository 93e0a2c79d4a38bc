#include "project/questions.h"

#include "base/checksum.h"
#include "base/each.h"
#include "base/sort.h"
#include "project/call_names.h"
#include "project/callers.h"

#include <inttypes.h>
#include <string.h>

/* A noted answer is its digest, the question's letter, the length of the project's root, that root and the
 * subject. */
enum { DIGEST_DIGITS = 16, ROOT_LENGTH_DIGITS = 4 };

struct project_entry {
    struct index *index;
    struct relevance *relevance;
    struct call_names *call_names;
    GHashTable *confirmed; /* the noted answers that hold */
    guint64 confirmed_version;
    unsigned disk_time, overlay_time; /* when it last caught up with each */
};

struct indexes {
    char *store;
    unsigned threads;
    GHashTable *by_root;
    GHashTable *overlays;
    unsigned disk_time, overlay_time;
};

static void project_entry_free(void *data)
{
    struct project_entry *entry = data;
    g_hash_table_unref(entry->confirmed);
    call_names_free(entry->call_names);
    relevance_free(entry->relevance);
    index_free(entry->index);
    g_free(entry);
}

struct indexes *indexes_new(const char *store, unsigned threads)
{
    struct indexes *indexes = g_new(struct indexes, 1);
    *indexes = (struct indexes){g_strdup(store),
                                threads,
                                g_hash_table_new_full(g_str_hash, g_str_equal, g_free, project_entry_free),
                                NULL,
                                1,
                                1};
    return indexes;
}

void indexes_free(struct indexes *indexes)
{
    g_hash_table_unref(indexes->by_root);
    g_free(indexes->store);
    g_free(indexes);
}

void indexes_expire(struct indexes *indexes)
{
    indexes->disk_time++;
    indexes->overlay_time++;
}

void indexes_set_overlays(struct indexes *indexes, GHashTable *overlays)
{
    indexes->overlays = overlays;
    indexes->overlay_time++;
}

static struct project_entry *entry_at(struct projects *projects, const char *root)
{
    struct indexes *indexes = projects_indexes(projects);
    struct project_entry *entry = g_hash_table_lookup(indexes->by_root, root);
    if (!entry) {
        g_autofree char *store =
            indexes->store ? g_strdup_printf("%s-%016" PRIx64, indexes->store, (uint64_t)key_of_name(root))
                           : NULL;
        entry = g_new0(struct project_entry, 1);
        entry->confirmed = g_hash_table_new_full(long_string_hash, g_str_equal, g_free, NULL);
        entry->index = index_new(root, store);
        entry->relevance = relevance_new(entry->index);
        entry->call_names = call_names_new(entry->index, entry->relevance);
        g_hash_table_insert(indexes->by_root, g_strdup(root), entry);
    }
    if (entry->disk_time != indexes->disk_time) {
        index_update(entry->index, project_sources(projects, root), indexes->threads);
        g_hash_table_remove_all(entry->confirmed);
    }
    if (entry->overlay_time != indexes->overlay_time)
        index_set_overlays(entry->index, indexes->overlays);
    entry->disk_time = indexes->disk_time;
    entry->overlay_time = indexes->overlay_time;
    return entry;
}

struct index *project_index(struct projects *projects, const char *path)
{
    return entry_at(projects, project_root(projects, path))->index;
}

struct relevance *project_relevance(struct projects *projects, const char *path)
{
    return entry_at(projects, project_root(projects, path))->relevance;
}

/* Frees the list of files. */
static void add_paths(GPtrArray *answer, GPtrArray *files)
{
    FOR_EACH(const struct indexed_file *, file, files)
        g_ptr_array_add(answer, g_strdup(file->path));
    g_ptr_array_unref(files);
}

static void add_traits(GPtrArray *answer, const struct project_entry *entry, const char *path)
{
    struct outline rest = index_file(entry->index, path)->outline;
    for (const struct outline_record *record; (record = outline_next_record(&rest));) {
        for (uint32_t i = 0; i < record->count; i++) {
            unsigned traits = project_name_traits(entry->relevance, record->names[i]);
            if (traits)
                g_ptr_array_add(answer,
                                g_strdup_printf("%" PRIx64 " %x", (uint64_t)record->names[i], traits));
        }
    }
}

static void add_outside_headers(GPtrArray *answer, const struct project_entry *entry, const char *path,
                                bool stops_if_relevant)
{
    g_autoptr(GPtrArray) reach = files_in_reach(entry->relevance, index_file(entry->index, path));
    if (stops_if_relevant && files_are_relevant(entry->relevance, reach, NULL)) {
        g_ptr_array_add(answer, g_strdup(path));
        return;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    FOR_EACH(const struct indexed_file *, reached, reach) {
        const GPtrArray *names = outside_inclusions(entry->relevance, reached);
        FOR_EACH(char *, name, names) {
            if (g_hash_table_add(seen, name))
                g_ptr_array_add(answer, g_strdup(name));
        }
    }
}

static GPtrArray *answer_of(struct projects *projects, const char *root, enum index_question question,
                            const char *subject)
{
    const struct project_entry *entry = entry_at(projects, root);
    GPtrArray *answer = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *namesakes =
        question == ASK_FILES_NAMED ? project_files_named(projects, root, subject) : NULL;
    for (guint i = 0; namesakes && i < namesakes->len; i++)
        g_ptr_array_add(answer, g_strdup(namesakes->pdata[i]));
    if (question == ASK_FUNCTION_DEFINERS)
        add_paths(answer,
                  index_definers(entry->index, subject, 1U << RECORD_CODE | 1U << RECORD_POSSIBLE_NAME));
    else if (question == ASK_DEFINERS_THAT_REACH)
        add_paths(answer, definers_that_reach(entry->call_names, subject));
    else if (question == ASK_CALLERS)
        add_paths(answer, files_that_call(entry->index, subject));
    else if (question == ASK_USERS)
        add_paths(answer,
                  files_with_words(entry->index, subject, projects_indexes(projects)->overlays, MOST_USERS));
    else if (question == ASK_MACRO_DEFINERS)
        add_paths(answer, index_definers(entry->index, subject, 1U << RECORD_MACRO));
    else if (question == ASK_INCLUDERS)
        add_paths(answer, includers_of_file(entry->relevance, index_file(entry->index, subject)));
    else if (question == ASK_HEADERS)
        add_paths(answer, index_headers_for(entry->index, "/", &(struct inclusion){subject, 0}));
    else if (question == ASK_TRAITS)
        add_traits(answer, entry, subject);
    else if (question == ASK_RELEVANCE || question == ASK_OUTSIDE_HEADERS)
        add_outside_headers(answer, entry, subject, question == ASK_RELEVANCE);
    sort_strings(answer);
    return answer;
}

static char *describe(const char *root, enum index_question question, const char *subject,
                      const GPtrArray *answer)
{
    uint64_t digest = 0;
    FOR_EACH(const char *, part, answer)
        digest = digest * G_MAXINT32 + key_of_name(part);
    return g_strdup_printf("%0*" PRIx64 "%c%0*zx%s%s", DIGEST_DIGITS, digest, question, ROOT_LENGTH_DIGITS,
                           strlen(root), root, subject);
}

GPtrArray *ask_index(struct projects *projects, const char *path, enum index_question question,
                     const char *subject)
{
    const char *root = project_root(projects, path);
    GPtrArray *answer = answer_of(projects, root, question, subject);
    g_autofree char *noted = describe(root, question, subject, answer);
    disk_depend_on_answer(projects_disk(projects), noted);
    return answer;
}

bool answer_holds(struct projects *projects, const char *noted)
{
    enum index_question question = (enum index_question)noted[DIGEST_DIGITS];
    const char *rest = noted + DIGEST_DIGITS + 1;
    g_autofree char *digits = g_strndup(rest, ROOT_LENGTH_DIGITS);
    g_autofree char *root = g_strndup(rest + ROOT_LENGTH_DIGITS, g_ascii_strtoull(digits, NULL, 16));
    const char *subject = rest + ROOT_LENGTH_DIGITS + strlen(root);
    struct project_entry *entry = entry_at(projects, root);
    if (entry->confirmed_version != index_version(entry->index))
        g_hash_table_remove_all(entry->confirmed);
    entry->confirmed_version = index_version(entry->index);
    if (g_hash_table_contains(entry->confirmed, noted))
        return true;
    g_autoptr(GPtrArray) answer = answer_of(projects, root, question, subject);
    char *now = describe(root, question, subject, answer);
    g_hash_table_add(entry->confirmed, now);
    return g_str_equal(now, noted);
}
