#include "driver/load_c.h"

#include "base/each.h"
#include "driver/load_header.h"
#include "driver/load_includes.h"
#include "front/clang/stand_ins.h"
#include "project/path_hints.h"
#include "project/prefilter.h"
#include "project/questions.h"
#include "project/sketch.h"

/* What the first configuration found out, so that the others need not. */
struct start {
    const char *path; /* the file that was parsed */
    const struct flags *flags;
    GHashTable *redirects;
    enum knowledge knowledge;
};

struct index_view {
    struct projects *projects;
    struct index *index;
    struct relevance *relevance;
    const char *path;
};

static unsigned traits_by_index(const char *name, void *data)
{
    return project_macro_traits(((const struct index_view *)data)->relevance, key_of_name(name));
}

static bool may_hold_coroutine(const char *path, void *data)
{
    const struct index_view *view = data;
    if (!file_is_relevant(view->relevance, index_file(view->index, path)))
        return false;
    g_ptr_array_unref(ask_index(view->projects, view->path, ASK_TRAITS, path));
    return true;
}

static struct project_view view_project(const struct loading *loading)
{
    struct unit *unit = loading->unit;
    struct index_view *view = ARENA_NEW(unit->arena, struct index_view);
    *view = (struct index_view){loading->projects, project_index(loading->projects, unit->path),
                                project_relevance(loading->projects, unit->path), unit->path};
    GHashTable *true_texts = arena_table(unit->arena, g_str_hash, g_str_equal);
    g_hash_table_insert(true_texts, (void *)unit->path, unit->source->text);
    return (struct project_view){traits_by_index,
                                 may_hold_coroutine,
                                 view,
                                 arena_string(unit->arena, project_root(loading->projects, unit->path)),
                                 true_texts,
                                 loading->request->is_for_other_file};
}

/* Findings and fixes speak of the files as the user has them. */
static void note_true_texts(const struct loading *loading, GHashTable *altered)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, altered);
    for (void *path; g_hash_table_iter_next(&iterator, &path, NULL);) {
        struct source *source = disk_read(loading->disk, path, NULL);
        if (source)
            g_hash_table_insert(loading->project.true_texts, source->path,
                                unit_adopt_source(loading->unit, source)->text);
    }
    add_texts(loading->texts, altered);
}

/* Gives the file to parse. */
static const char *alter_texts(const struct loading *loading)
{
    struct unit *unit = loading->unit;
    const struct configuration *configuration = loading->request->configuration;
    GHashTable *altered = arena_table(unit->arena, g_str_hash, g_str_equal);
    add_texts(loading->texts, loading->request->overlays);
    add_texts(altered, configuration ? configuration->texts : NULL);
    const char *path = is_sketch_path(unit->path)
                           ? join_sketch(loading->projects, unit->path, unit->arena, altered)
                           : unit->path;
    note_true_texts(loading, altered);
    return path;
}

static struct parse *parse_from_start(const struct loading *loading,
                                      const struct configuration *configuration)
{
    const struct start *start = configuration->first->start;
    g_autoptr(Flags) flags = flags_copy(start->flags);
    copy_redirects(loading->redirects, start->redirects);
    FOR_EACH(const char *, flag, configuration->flags)
        g_ptr_array_add(flags->kept, g_strdup(flag));
    if (configuration->first_folder) {
        g_ptr_array_insert(flags->kept, 0, g_strconcat("-iquote", configuration->first_folder, NULL));
        g_ptr_array_insert(flags->kept, 0, g_strconcat("-I", configuration->first_folder, NULL));
    }
    if (configuration->dialect != DIALECT_UNKNOWN)
        flags->dialect = configuration->dialect;
    return parse_with_repairs(loading, start->path, flags, MAX(start->knowledge, KNOWN_IN_PART));
}

static struct parse *parse_anew(const struct loading *loading, const char *path, const struct flags *stated,
                                enum knowledge knowledge)
{
    const struct configuration *configuration = loading->request->configuration;
    if (configuration && configuration->first)
        return parse_from_start(loading, configuration);
    if ((dialect_of_path(path) == DIALECT_UNKNOWN || is_header_path(path)) && knowledge != KNOWN_EXACTLY)
        return parse_header(loading, path, stated, knowledge);
    g_autoptr(Flags) flags = flags_copy(stated);
    if (flags->dialect == DIALECT_UNKNOWN)
        flags->dialect = dialect_of_path(path);
    struct parse *parse = parse_with_repairs(loading, path, flags, knowledge);
    /* Some projects #include their .c files. */
    bool may_be_fragment = parse->errors > 0 && parse->missing_headers == 0 && knowledge != KNOWN_EXACTLY &&
                           g_str_equal(path, loading->unit->path);
    return may_be_fragment ? parse_through_includer(loading, parse) : parse;
}

static const struct parse *parse_file(const struct loading *loading, struct warm *warm,
                                      const struct flags *stated, enum knowledge knowledge)
{
    const char *path = alter_texts(loading);
    struct parse *parse = warm ? warm_reparse(warm, loading) : NULL;
    if (parse)
        return parse;
    parse = include_missing_macros(loading, parse_anew(loading, path, stated, knowledge));
    g_autoptr(GHashTable) overlays = loading_overlays(loading);
    parse = parse_with_stand_ins(loading->parser, parse, &loading->project, loading->unit, overlays,
                                 loading->log);
    if (!warm || !warm_keep(warm, loading, stated, parse))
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
        const char *file = problem->span.source ? problem->span.source->path : unit->path;
        bool is_others = problem->text
                             ? !g_str_equal(file, unit->path)
                             : g_str_equal(file, includer) && problem->kind != PROBLEM_MISSING_HEADER;
        if (problem->function ? !problem->function->is_checked : is_others)
            g_ptr_array_remove_index(unit->problems, i);
    }
}

static void read_parse(const struct loading *loading, const struct parse *parse, enum knowledge knowledge)
{
    struct unit *unit = loading->unit;
    unit->language = parse_language(parse);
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
    struct start *start = ARENA_NEW(unit->arena, struct start);
    *start = (struct start){parse->path, parse->flags, loading->redirects, knowledge};
    unit->start = start;
    g_ptr_array_extend(unit->flags, parse->flags->kept, NULL, NULL);
    if (!unit->origin)
        c_read_unit(parse, &loading->project, unit);
    if (!g_str_equal(parse->path, unit->path) && !is_sketch_path(unit->path))
        confine_to_header(unit, parse->path);
}

void read_c_file(struct loading *loading, struct warm *warm)
{
    struct unit *unit = loading->unit;
    const struct load_request *request = loading->request;
    bool is_made_up = request->configuration && request->configuration->first;
    if (request->configuration)
        loading_log(loading, "in the configuration %s", request->configuration->name);
    enum knowledge knowledge = KNOWN_NOTHING;
    g_autoptr(Flags) stated =
        is_made_up ? flags_copy(((const struct start *)request->configuration->first->start)->flags)
                   : stated_flags(loading, unit->path, &knowledge);
    bool is_warm = warm && warm_has(warm, loading, stated);
    bool may_skip = !request->strict && !request->is_for_other_file && !is_made_up && !is_warm;
    if (may_skip && !file_needs_parse(loading->projects, unit->path, stated, request->leaves_far_headers)) {
        loading_log(loading, "not parsed, as neither its code nor its macros can hold or drive a coroutine");
        return;
    }
    if (libclang_open()) {
        unit_add_problem(unit, (struct span){0}, true, "%s", libclang_open())->kind = PROBLEM_SETUP;
        return;
    }
    loading->project = view_project(loading);
    loading->texts = arena_table(unit->arena, g_str_hash, g_str_equal);
    loading->redirects =
        arena_own(unit->arena, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                  (GDestroyNotify)g_hash_table_unref);
    read_parse(loading, parse_file(loading, warm, stated, knowledge), knowledge);
}
