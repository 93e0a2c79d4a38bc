#include "driver/load.h"

#include "base/each.h"
#include "base/printable.h"
#include "driver/load_c.h"
#include "driver/load_recent.h"
#include "front/clang/precompiled.h"
#include "front/safec/safec.h"
#include "project/path_hints.h"
#include "project/prefilter.h"
#include "project/questions.h"

#include <stdio.h>

struct loader {
    struct parser *parser;
    struct databases *databases;
    struct disk *disk;
    struct indexes *indexes;
    struct projects *projects;
    struct safec_memory *safec;      /* NULL if parses are kept: the disk may change */
    struct precompiler *precompiler; /* likewise */
    struct warm *warm;               /* NULL unless parses are kept */
    struct recent *recent;
    bool is_verbose;
    guint looks; /* at the disk */
    gint *load_counter;
};

static void look_at_disk(struct loader *loader)
{
    g_clear_pointer(&loader->recent, recent_free);
    loader->recent = recent_new();
    g_clear_pointer(&loader->projects, projects_free);
    g_clear_pointer(&loader->disk, disk_free);
    databases_look_again(loader->databases);
    loader->looks++;
    loader->disk = disk_new();
    loader->projects = projects_new(loader->disk, loader->indexes);
}

void loader_look_again(struct loader *loader)
{
    look_at_disk(loader);
    indexes_expire(loader->indexes);
}

guint loader_warm_view(const struct loader *loader)
{
    return loader->warm ? loader->looks : 0;
}

struct loader *loader_new(const struct loader_options *options, GError **error)
{
    struct databases *databases = databases_new(options->databases, error);
    if (!databases)
        return NULL;
    struct loader *loader = g_new0(struct loader, 1);
    loader->databases = databases;
    loader->indexes = indexes_new(options->index_store, options->index_threads);
    loader->parser = parser_new(options->keep_warm);
    loader->warm = options->keep_warm ? warm_new() : NULL;
    loader->safec = options->keep_warm ? NULL : safec_memory_new();
    loader->precompiler = options->keep_warm ? NULL : precompiler_new();
    loader->is_verbose = options->verbose;
    look_at_disk(loader);
    return loader;
}

void loader_free(struct loader *loader)
{
    recent_free(loader->recent);
    g_clear_pointer(&loader->warm, warm_free);
    g_clear_pointer(&loader->safec, safec_memory_free);
    g_clear_pointer(&loader->precompiler, precompiler_free);
    indexes_free(loader->indexes);
    parser_free(loader->parser);
    projects_free(loader->projects);
    disk_free(loader->disk);
    databases_free(loader->databases);
    g_free(loader);
}

void loader_count_loads_in(struct loader *loader, gint *counter)
{
    loader->load_counter = counter;
}

struct projects *loader_projects(struct loader *loader, struct unit *unit, const struct load_request *request)
{
    disk_begin(loader->disk, unit, request->overlays);
    indexes_set_overlays(loader->indexes, request->overlays);
    return loader->projects;
}

void loader_prepare(struct loader *loader, const struct load_request *request)
{
    g_autofree char *path = real_path(request->path);
    if (!has_safec_extension(path))
        project_name_traits(project_relevance(loader_projects(loader, NULL, request), path), 0);
}

bool loader_may_leave_far_headers(struct loader *loader, const struct load_request *request,
                                  GHashTable *checked)
{
    return !request->strict && is_c_source_path(request->path) &&
           far_headers_are_checked(loader_projects(loader, NULL, request), request->path, checked);
}

bool loader_answers_hold(struct loader *loader, const struct load_request *request, const GPtrArray *answers)
{
    struct projects *projects = loader_projects(loader, NULL, request);
    FOR_EACH(const char *, answer, answers) {
        if (!answer_holds(projects, answer))
            return false;
    }
    return true;
}

/* One write, so that the logs of parallel workers do not mix. */
static void print_log(const char *path, const GString *log)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autofree char *heading = g_strconcat("corolint: ", path, NULL);
    append_printable(text, heading);
    g_auto(GStrv) lines = g_strsplit(log->str, "\n", -1);
    for (char **line = lines; *line && **line; line++)
        g_string_append_printf(text, "\n  %s", *line);
    g_string_append_c(text, '\n');
    fputs(text->str, stderr);
}

static struct unit *load_c(struct loader *loader, const struct load_request *request, struct source *source)
{
    /* A loader that stays warm outlives what it saw on the disk. Typing alone does not make it look again. */
    if (loader->warm && !request->configuration && !request->is_for_other_file &&
        !warm_sees_only_typing(loader->warm, source, request->overlays))
        loader_look_again(loader);
    struct unit *unit = unit_new(request->path, LANGUAGE_C);
    unit->source = unit_adopt_source(unit, source);
    g_autoptr(GString) log = loader->is_verbose ? g_string_new(NULL) : NULL;
    struct loading loading = {
        .parser = loader->parser,
        .precompiler = loader->precompiler,
        .databases = loader->databases,
        .projects = loader_projects(loader, unit, request),
        .disk = loader->disk,
        .unit = unit,
        .request = request,
        .log = log,
    };
    disk_depend_on_file(loader->disk, source->path);
    read_c_file(&loading, request->is_for_other_file ? NULL : loader->warm);
    if (log)
        print_log(request->path, log);
    return unit;
}

static struct unit *load_safec(const struct loader *loader, const struct load_request *request)
{
    const struct configuration *configuration = request->configuration;
    if (!configuration)
        return safec_read_unit(
            &(struct safec_request){request->path, request->flags, request->overlays, loader->safec});
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *const *flag = request->flags; flag && *flag; flag++)
        g_strv_builder_add(builder, *flag);
    FOR_EACH(const char *, flag, configuration->flags)
        g_strv_builder_add(builder, flag);
    g_auto(GStrv) flags = g_strv_builder_end(builder);
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    add_texts(texts, request->overlays);
    add_texts(texts, configuration->texts);
    return safec_read_unit(&(struct safec_request){request->path, (const char *const *)flags, texts, NULL});
}

struct unit *loader_load(struct loader *loader, const struct load_request *request)
{
    if (loader->load_counter)
        g_atomic_int_inc(loader->load_counter);
    struct unit *recent = request->is_for_other_file ? recent_take(loader->recent, request) : NULL;
    if (recent)
        return recent;
    if (has_safec_extension(request->path))
        return load_safec(loader, request);
    g_autoptr(GError) error = NULL;
    g_autoptr(Source) source = source_read(request->path, request->overlays, &error);
    if (!source) {
        struct unit *unit = unit_new(request->path, LANGUAGE_C);
        unit_add_problem(unit, (struct span){0}, true, "%s", error->message);
        return unit;
    }
    if (g_str_has_suffix(request->path, ".h") && safec_is_header(source))
        return load_safec(loader, request);
    return load_c(loader, request, g_steal_pointer(&source));
}

void loader_give_back(struct loader *loader, const struct load_request *request, struct unit *unit)
{
    /* The unit may point into the overlays, which last for one job. */
    if (request->overlays || loader->warm || unit->is_altered)
        unit_free(unit);
    else
        recent_keep(loader->recent, request, unit);
}

bool is_source_path(const char *path)
{
    if (!g_str_has_suffix(path, ".sc"))
        return has_safec_extension(path) || is_c_source_path(path);
    g_autoptr(Source) source = source_read(path, NULL, NULL);
    return !source || !safec_is_scala_script(source);
}
