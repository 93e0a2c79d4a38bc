#include "driver/summary_cache.h"

#include "base/system.h"
#include "driver/dependencies.h"
#include "driver/wire.h"

struct remembered {
    GVariant *answers;
    GBytes *dependencies;
    guint64 status_print;
    guint view; /* the loader's, when that print was last compared */
};

struct summary_cache {
    struct summary_store store;
    struct loader *loader;
    struct cache *cache;
    GHashTable *memory; /* a packed job -> struct remembered */
    struct survey *survey;
    struct timespec job_start;
};

static void remembered_free(void *data)
{
    struct remembered *remembered = data;
    g_variant_unref(remembered->answers);
    g_bytes_unref(remembered->dependencies);
    g_free(remembered);
}

static struct job job_for(const struct load_request *file, const char *const *models)
{
    return (struct job){.load = *file, .analysis.models = models};
}

static GBytes *key_of(struct job job)
{
    job.load.overlays = NULL;
    g_autoptr(GVariant) packed = g_variant_ref_sink(wire_pack_job(&job));
    return g_variant_get_data_as_bytes(packed);
}

static bool reads_overlay(const struct load_request *file, GBytes *dependencies)
{
    return file->overlays && dependencies_include_any(dependencies, file->overlays);
}

static bool still_holds(const struct summary_cache *summaries, const struct load_request *file,
                        struct remembered *remembered)
{
    guint view = loader_warm_view(summaries->loader);
    if (view == 0 || view != remembered->view) {
        if (survey_status_print(summaries->survey, remembered->dependencies) != remembered->status_print)
            return false;
        remembered->view = view;
    }
    g_autoptr(GPtrArray) answers = dependencies_answers(remembered->dependencies);
    return !reads_overlay(file, remembered->dependencies) &&
           loader_answers_hold(summaries->loader, file, answers);
}

static GVariant *find(struct summary_store *store, const struct load_request *file, const char *const *models,
                      struct unit *basis)
{
    const struct summary_cache *summaries = (const struct summary_cache *)store;
    struct job job = job_for(file, models);
    g_autoptr(GBytes) dependencies = NULL;
    GVariant *answers = summaries->cache
                            ? cache_find_summaries(summaries->cache, summaries->loader, &job, &dependencies)
                            : NULL;
    g_autoptr(GBytes) key = key_of(job);
    struct remembered *remembered = answers ? NULL : g_hash_table_lookup(summaries->memory, key);
    if (remembered && still_holds(summaries, file, remembered)) {
        answers = g_variant_ref(remembered->answers);
        dependencies = g_bytes_ref(remembered->dependencies);
    }
    if (answers)
        dependencies_add_to(dependencies, basis);
    return answers;
}

static void keep(struct summary_store *store, const struct load_request *file, const char *const *models,
                 GVariant *answers, const struct unit *basis)
{
    const struct summary_cache *summaries = (const struct summary_cache *)store;
    struct job job = job_for(file, models);
    g_autoptr(GBytes) dependencies = dependencies_of(basis);
    if (reads_overlay(file, dependencies) ||
        (summaries->cache && cache_store_summaries(summaries->cache, &job, dependencies, answers)) ||
        !survey_is_settled(summaries->survey, dependencies, summaries->job_start))
        return;
    struct remembered *remembered = g_new(struct remembered, 1);
    *remembered = (struct remembered){g_variant_ref(answers), g_bytes_ref(dependencies),
                                      survey_status_print(summaries->survey, dependencies), 0};
    g_hash_table_insert(summaries->memory, key_of(job), remembered);
}

struct summary_store *summary_cache_new(struct loader *loader, struct cache *cache)
{
    struct summary_cache *summaries = g_new(struct summary_cache, 1);
    *summaries = (struct summary_cache){
        {find, keep},
        loader,
        cache,
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, remembered_free),
        survey_new(),
        {0}};
    return &summaries->store;
}

void summary_cache_look_again(struct summary_store *store)
{
    struct summary_cache *summaries = (struct summary_cache *)store;
    /* Only a warm loader searches for databases anew. */
    bool is_warm = loader_warm_view(summaries->loader) != 0;
    survey_look_again(summaries->survey, is_warm);
    summaries->job_start = system_file_clock();
    if (summaries->cache)
        cache_look_again(summaries->cache, is_warm);
}
