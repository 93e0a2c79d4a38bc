#include "engine/load.h"

#include "base/each.h"
#include "base/printable.h"
#include "engine/load_header.h"
#include "engine/load_warm.h"
#include "flags/glance.h"
#include "flags/paths.h"
#include "flags/relevance.h"
#include "lex/tokens.h"
#include "safec/safec.h"
#include "clang/read.h"
#include "clang/stand_ins.h"

#include <stdio.h>

struct loader {
    struct parser *parser;
    struct databases *databases;
    struct disk *disk;
    struct projects *projects;
    struct safec_memory *safec; /* NULL if parses are kept: the disk may change */
    struct trimmer *trimmer;
    struct warm *warm; /* NULL unless parses are kept */
    bool is_verbose;
};

static void look_at_disk(struct loader *loader)
{
    g_clear_pointer(&loader->trimmer, trimmer_free);
    g_clear_pointer(&loader->projects, projects_free);
    g_clear_pointer(&loader->disk, disk_free);
    databases_look_again(loader->databases);
    loader->disk = disk_new();
    loader->projects = projects_new(loader->disk);
    loader->trimmer = trimmer_new(loader->projects);
}

struct loader *loader_new(const struct loader_options *options, GError **error)
{
    struct databases *databases = databases_new(options->databases, error);
    if (!databases)
        return NULL;
    struct loader *loader = g_new0(struct loader, 1);
    loader->databases = databases;
    loader->parser = parser_new(options->keep_warm);
    loader->warm = options->keep_warm ? warm_new() : NULL;
    loader->safec = options->keep_warm ? NULL : safec_memory_new();
    loader->is_verbose = options->verbose;
    look_at_disk(loader);
    return loader;
}

void loader_free(struct loader *loader)
{
    g_clear_pointer(&loader->warm, warm_free);
    g_clear_pointer(&loader->safec, safec_memory_free);
    trimmer_free(loader->trimmer);
    parser_free(loader->parser);
    projects_free(loader->projects);
    disk_free(loader->disk);
    databases_free(loader->databases);
    g_free(loader);
}

static struct parse *parse_anew(const struct loading *loading, const struct source *source,
                                const struct flags *stated, enum knowledge knowledge)
{
    if (!is_main_file_path(source->path) && knowledge != KNOWN_EXACTLY)
        return parse_header(loading, source->path, stated, knowledge);
    g_autoptr(Flags) flags = flags_copy(stated);
    if (flags->dialect == DIALECT_UNKNOWN)
        flags->dialect = dialect_of_path(source->path);
    struct parse *parse = parse_with_repairs(loading, source->path, flags, knowledge);
    /* Some projects #include their .c files. */
    bool may_be_fragment = parse->errors > 0 && parse->missing_headers == 0 && knowledge != KNOWN_EXACTLY;
    return may_be_fragment ? parse_through_includer(loading, parse) : parse;
}

/* NULL if `may_skip` and the text shows that there is nothing to check, or if there is no libclang. */
static const struct parse *parse_source(struct loader *loader, const struct loading *loading,
                                        const struct source *source, bool may_skip)
{
    /* A look at the text would take all that follows an open comment for part of it. */
    may_skip = may_skip && !open_comment_of(source).source;
    if (may_skip && is_header_path(source->path) && !may_define_functions(source)) {
        loading_log(loading, "not parsed, as it defines no function");
        return NULL;
    }
    enum knowledge knowledge = KNOWN_NOTHING;
    g_autoptr(Flags) stated = stated_flags(loading, source->path, &knowledge);
    if (may_skip && !loader->warm && likely_dialect(loading, source->path, stated) == DIALECT_CXX &&
        !file_may_matter(loading->projects, source->path, stated)) {
        loading_log(loading, "not parsed, as neither its code nor its macros can make a coroutine");
        return NULL;
    }
    if (libclang_open()) {
        unit_add_problem(loading->unit, (struct span){0}, true, "%s", libclang_open())->kind = PROBLEM_SETUP;
        return NULL;
    }
    struct parse *parse = loader->warm ? warm_reparse(loader->warm, loading, source, stated) : NULL;
    if (parse)
        return parse;
    parse = parse_with_stand_ins(loading->parser, parse_anew(loading, source, stated, knowledge),
                                 loading->overlays, loading->log);
    if (loader->warm)
        warm_keep(loader->warm, loading, source, stated, parse);
    else
        arena_own(loading->unit->arena, parse, (GDestroyNotify)parse_free);
    return parse;
}

/* The file through which a header is read answers for its own code, when it is checked itself. */
static void confine_to_header(struct unit *unit, const char *includer)
{
    FOR_EACH(struct function *, function, unit->functions)
        function->is_checked &= g_str_equal(function->span.source->path, unit->path);
    for (guint i = unit->problems->len; i-- > 0;) {
        const struct problem *problem = unit->problems->pdata[i];
        bool is_includers = problem->span.source && g_str_equal(problem->span.source->path, includer);
        if (problem->function ? !problem->function->is_checked
                              : is_includers && problem->kind != PROBLEM_MISSING_HEADER)
            g_ptr_array_remove_index(unit->problems, i);
    }
}

static void read_c_unit(struct loader *loader, const struct loading *loading, const struct source *source,
                        bool may_skip)
{
    struct unit *unit = loading->unit;
    const struct parse *parse = parse_source(loader, loading, source, may_skip);
    if (!parse)
        return;
    unit->language = parse->flags->dialect == DIALECT_CXX ? LANGUAGE_CXX : LANGUAGE_C;
    unit->is_c89 = flags_ask_for_c89(parse->flags);
    g_autofree char *heading = g_strdup_printf("parsed %s as %s with: -D__COROLINT__", parse->path,
                                               unit->language == LANGUAGE_CXX ? "C++" : "C");
    if (parse->flags->kept->len > 0)
        loading_log_flags(loading, heading, parse->flags->kept);
    else
        loading_log(loading, "%s", heading);
    if (!parse->parsed) {
        unit_add_problem(unit, (struct span){0}, true,
                         "libclang could not parse the file; check the flags that --verbose shows");
        return;
    }
    c_read_unit(parse, unit);
    if (!g_str_equal(parse->path, unit->path))
        confine_to_header(unit, parse->path);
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

static struct unit *load_c(struct loader *loader, const struct load_request *request,
                           const struct source *source)
{
    /* A loader that stays warm outlives what it saw on the disk. */
    if (loader->warm)
        look_at_disk(loader);
    struct unit *unit = unit_new(request->path, LANGUAGE_C);
    disk_begin(loader->disk, unit, request->overlays);
    disk_depend_on_file(loader->disk, source->path);
    g_autoptr(GString) log = loader->is_verbose ? g_string_new(NULL) : NULL;
    struct loading loading = {
        .parser = loader->parser,
        .databases = loader->databases,
        .projects = loader->projects,
        .trimmer = loader->trimmer,
        .disk = loader->disk,
        .unit = unit,
        .given_flags = request->flags,
        .configured_databases = request->databases,
        .overlays = request->overlays,
        .log = log,
    };
    read_c_unit(loader, &loading, source, !request->strict);
    if (log)
        print_log(request->path, log);
    return unit;
}

static struct unit *load_safec(const struct loader *loader, const struct load_request *request)
{
    return safec_read_unit(
        &(struct safec_request){request->path, request->flags, request->overlays, loader->safec});
}

struct unit *loader_load(struct loader *loader, const struct load_request *request)
{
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
    struct unit *unit = load_c(loader, request, source);
    unit->source = unit_adopt_source(unit, g_steal_pointer(&source));
    return unit;
}

bool is_source_path(const char *path)
{
    if (!g_str_has_suffix(path, ".sc"))
        return has_safec_extension(path) || is_main_file_path(path) || is_header_path(path);
    g_autoptr(Source) source = source_read(path, NULL, NULL);
    return !source || !safec_is_scala_script(source);
}
