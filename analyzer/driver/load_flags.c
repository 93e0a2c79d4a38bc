#include "driver/load_flags.h"

#include "base/each.h"
#include "base/printable.h"
#include "driver/load_includes.h"
#include "front/clang/macros.h"
#include "front/clang/parse_inputs.h"
#include "front/clang/precompiled.h"
#include "project/arguments.h"
#include "project/build_files.h"
#include "project/path_hints.h"
#include "project/sketch.h"
#include "project/standard_includes.h"
#include "project/switches.h"
#include "project/system_headers.h"

#include <string.h>

/* Each retry gets one level further into headers that were hidden behind missing ones. */
enum { MOST_RETRIES = 12 };

struct repair {
    const struct loading *loading;
    struct parse *best;
    gsize best_log_length;
    bool may_guess;
};

void loading_log(const struct loading *loading, const char *format, ...)
{
    if (!loading->log)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append_printable_line(loading->log, "%s", line);
}

void loading_log_flags(const struct loading *loading, const char *heading, const GPtrArray *flags)
{
    if (!loading->log || flags->len == 0)
        return;
    g_autoptr(GString) line = g_string_new(heading);
    FOR_EACH(const char *, flag, flags)
        g_string_append_printf(line, " %s", flag);
    loading_log(loading, "%s", line->str);
}

void add_texts(GHashTable *texts, GHashTable *more)
{
    if (!more)
        return;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, more);
    for (void *path, *text; g_hash_table_iter_next(&iterator, &path, &text);)
        g_hash_table_insert(texts, path, text);
}

GHashTable *loading_overlays(const struct loading *loading)
{
    GHashTable *overlays = g_hash_table_new(g_str_hash, g_str_equal);
    add_texts(overlays, loading->texts);
    add_texts(overlays, loading->redirects);
    return overlays;
}

/* The nearest build file has the first word, and a database or the user the last. */
static void add_default_presets(const struct loading *loading, const char *path, struct flags *flags)
{
    g_autoptr(GPtrArray) presets = presets_for(loading->projects, path);
    FOR_EACH(const struct preset *, preset, presets) {
        for (guint i = 0; preset->is_default && i < preset->flags->len; i++) {
            const char *flag = preset->flags->pdata[i];
            g_autofree char *name = g_strndup(flag + 2, strcspn(flag + 2, "="));
            if (!flags_settle_macro(flags, name) && flags_add(flags, flag, ""))
                loading_log(loading, "added %s, from %s", flag, preset->file);
        }
    }
}

struct flags *stated_flags(const struct loading *loading, const char *path, enum knowledge *knowledge)
{
    g_autoptr(GPtrArray) builds = databases_builds_of(loading->databases, loading->projects, path,
                                                      loading->request->databases, loading->unit);
    const struct configuration *configuration = loading->request->configuration;
    struct build *build = builds->len > 0
                              ? builds->pdata[MIN(configuration ? configuration->build : 0, builds->len - 1)]
                              : NULL;
    struct unit *unit = loading->unit;
    for (guint i = unit->build_names->len; i < builds->len; i++)
        g_ptr_array_add(unit->build_names,
                        (void *)arena_string(unit->arena, ((struct build *)builds->pdata[i])->name));
    struct flags *flags = build ? flags_copy(build->flags) : flags_new();
    if (!build)
        loading_log(loading, "no compilation database has flags for it");
    else if (build->donor)
        loading_log(loading, "flags borrowed from %s, the nearest entry of %s", build->donor,
                    build->database);
    else
        loading_log(loading, "flags from %s", build->database);
    if (build)
        g_ptr_array_extend_and_steal(flags->dropped, g_ptr_array_ref(build->flags->dropped));

    g_autofree char *folder = g_get_current_dir();
    flags_add_arguments(flags, loading->request->flags, folder);
    FOR_EACH(const char *, response_file, flags->response_files) {
        if (disk_has(loading->disk, "/", response_file))
            disk_depend_on_file(loading->disk, response_file);
    }
    loading_log_flags(loading, "left out, as not needed for parsing:", flags->dropped);

    g_autoptr(GPtrArray) folders = flags_search_path(flags, true);
    *knowledge = folders->len > 0 ? KNOWN_IN_PART : KNOWN_NOTHING;
    if (build && build->origin == ORIGIN_OWN_ENTRY)
        *knowledge = KNOWN_EXACTLY;
    else
        add_default_presets(loading, path, flags);
    return flags;
}

bool parse_is_better(const struct parse *parse, const struct parse *other)
{
    if (parse->missing_headers != other->missing_headers)
        return parse->missing_headers < other->missing_headers;
    if (parse->errors != other->errors)
        return parse->errors < other->errors;
    return parse->undeclared_calls < other->undeclared_calls;
}

/* The project may have a header of its own in place of one of the library's. */
static bool flags_hide_any(const struct loading *loading, const struct flags *flags, GHashTable *names)
{
    g_autoptr(GList) list = g_hash_table_get_keys(names);
    FOR_EACH(const char *, flag, flags->kept) {
        for (const GList *name = flag[1] == 'I' && flag_folder(flag) ? list : NULL; name; name = name->next) {
            if (disk_has(loading->disk, flag_folder(flag), name->data))
                return true;
        }
    }
    return false;
}

/* A sketch is parsed as a file that is not on the disk, and so not in the index. */
static const char *indexed_path(const struct loading *loading, const char *path)
{
    return is_sketch_path(loading->unit->path) ? loading->unit->path : path;
}

static struct headers_ahead headers_ahead_of(const struct loading *loading, const char *path,
                                             const struct flags *flags)
{
    g_autoptr(GPtrArray) headers =
        loading->precompiler ? standard_includes_of(loading->projects, indexed_path(loading, path), flags)
                             : NULL;
    if (!headers || headers->len == 0)
        return (struct headers_ahead){0};
    struct headers_ahead ahead = precompile(loading->precompiler, loading->parser, headers, flags);
    if (ahead.precompiled && flags_hide_any(loading, flags, ahead.precompiled->included))
        ahead.precompiled = NULL;
    return ahead;
}

static struct parse *parse_and_note(const struct loading *loading, const char *path,
                                    const struct flags *flags)
{
    g_autoptr(GHashTable) overlays = loading_overlays(loading);
    struct parse *parse =
        parser_parse(loading->parser, path, flags, overlays, headers_ahead_of(loading, path, flags));
    parse_note_inputs(parse, loading->disk);
    return parse;
}

/* Takes the outcome of other flags, or else forgets them along with what the log says about them. */
static bool settle(struct repair *repair, struct parse *parse, bool takes_it)
{
    GString *log = repair->loading->log;
    parse_free(takes_it ? repair->best : parse);
    if (takes_it)
        repair->best = parse;
    if (log && takes_it)
        repair->best_log_length = log->len;
    else if (log)
        g_string_truncate(log, repair->best_log_length);
    return takes_it;
}

static bool try_flags(struct repair *repair, const struct flags *flags)
{
    struct parse *parse = parse_and_note(repair->loading, repair->best->path, flags);
    return settle(repair, parse, parse_is_better(parse, repair->best));
}

/* The target goes first, since it decides which of the other flags are valid. */
static void drop_refused_flags(struct repair *repair)
{
    const struct loading *loading = repair->loading;
    const struct flags *all = repair->best->flags;
    g_autoptr(Flags) accepted = flags_new();
    g_autoptr(GPtrArray) refused = g_ptr_array_new();
    accepted->dialect = all->dialect;
    for (int pass = 0; pass < 2; pass++) {
        FOR_EACH(char *, flag, all->kept) {
            if (flag_is_portable(flag) || g_str_has_prefix(flag, "--target=") != (pass == 0))
                continue;
            if (flags_add(accepted, flag, "") && !parser_accepts(loading->parser, accepted)) {
                g_ptr_array_remove_index(accepted->kept, accepted->kept->len - 1);
                g_ptr_array_add(refused, flag);
            }
        }
    }
    FOR_EACH(const char *, flag, all->kept) {
        if (flag_is_portable(flag))
            g_ptr_array_add(accepted->kept, g_strdup(flag));
    }
    loading_log_flags(loading, "left out, as libclang refuses them:", refused);
    struct parse *parse = parse_and_note(loading, repair->best->path, accepted);
    settle(repair, parse, parse->parsed != NULL);
}

static bool host_has_missing_header(const struct parse *parse)
{
    FOR_EACH(const struct obstacle *, obstacle, parse->obstacles) {
        if (obstacle->header && host_has_header(obstacle->header))
            return true;
    }
    return false;
}

/* The build's own C library may not be installed here. */
static void fall_back_on_host(struct repair *repair)
{
    g_autoptr(Flags) mixed = flags_copy(repair->best->flags);
    g_autoptr(Flags) host = flags_copy(mixed);
    for (guint i = host->kept->len; i-- > 0;) {
        if (flag_is_for_target(host->kept->pdata[i]))
            g_ptr_array_remove_index(host->kept, i);
    }
    if (host->kept->len == mixed->kept->len || !host_has_missing_header(repair->best))
        return;
    if (flags_value(mixed, "--target=") && !strstr(flags_value(mixed, "--target="), "-linux")) {
        flags_add_host_headers(mixed);
        loading_log(repair->loading, "the target lacks headers, so the host's C library stands in");
        if (try_flags(repair, mixed) && repair->best->errors == 0)
            return;
    }
    loading_log(repair->loading, "the target lacks headers, so the file is parsed for the host");
    try_flags(repair, host);
}

/* A header that is found may bring new errors to light, and is still a step ahead. */
static bool find_missing_headers(struct repair *repair)
{
    const struct loading *loading = repair->loading;
    g_autoptr(Flags) flags = flags_copy(repair->best->flags);
    struct guess guess = {loading->projects, repair->best->path, flags, loading->log, flags->kept->len};
    bool has_found = false;
    FOR_EACH(const struct obstacle *, obstacle, repair->best->obstacles) {
        struct inclusion inclusion = {obstacle->header, obstacle->is_quoted ? INCLUSION_QUOTED : 0};
        has_found |=
            obstacle->header && ((repair->may_guess && guess_folder_of(&guess, obstacle->file, &inclusion)) ||
                                 redirect_header(loading, obstacle->file, obstacle->header, flags));
    }
    return has_found && settle(repair, parse_and_note(loading, guess.path, flags), true);
}

static void find_all_headers(struct repair *repair)
{
    for (int retry = 0; retry < MOST_RETRIES && find_missing_headers(repair); retry++)
        continue;
}

static bool get_past_errors(struct repair *repair)
{
    const struct loading *loading = repair->loading;
    g_autoptr(Flags) flags = flags_copy(repair->best->flags);
    struct guess guess = {loading->projects, repair->best->path, flags, loading->log, flags->kept->len};
    bool has_guessed = false;
    FOR_EACH(const struct obstacle *, obstacle, repair->best->obstacles)
        has_guessed |= !obstacle->header && guess_switch_past_error(&guess, obstacle->file, obstacle->offset);
    if (!has_guessed)
        return false;
    struct repair trial = {loading, parse_and_note(loading, guess.path, flags), 0, true};
    find_all_headers(&trial);
    return settle(repair, trial.best, parse_is_better(trial.best, repair->best));
}

static void try_newer_standard(struct repair *repair)
{
    g_autoptr(Flags) flags = flags_copy(repair->best->flags);
    const char *standard = flags->dialect == DIALECT_CXX ? "gnu++23" : "gnu23";
    flags_add(flags, "-std=", standard);
    loading_log(repair->loading, "added -std=%s, for the keywords that it uses", standard);
    struct parse *parse = parse_and_note(repair->loading, repair->best->path, flags);
    settle(repair, parse, parse->errors == 0);
}

/* An #error does not end a parse, so it matters only if the file misses what its header left undefined. */
static bool errors_may_matter(const struct repair *repair)
{
    const struct loading *loading = repair->loading;
    return loading->request->strict || repair->best->undeclared_calls > 0 ||
           parse_errors_in(repair->best, loading->unit->path) > 0;
}

static void guess_flags(struct repair *repair)
{
    for (int retry = 0; retry < MOST_RETRIES && errors_may_matter(repair) && get_past_errors(repair); retry++)
        continue;
    const struct parse *best = repair->best;
    if (best->lacks_new_keywords && best->missing_headers == 0 && !flags_value(best->flags, "-std="))
        try_newer_standard(repair);
}

static struct parse *parse_and_repair(const struct loading *loading, const char *path,
                                      const struct flags *flags, bool may_guess)
{
    struct repair repair = {loading, parse_and_note(loading, path, flags),
                            loading->log ? loading->log->len : 0, may_guess};
    if (repair.best->has_bad_flags)
        drop_refused_flags(&repair);
    if (repair.best->parsed && repair.best->missing_headers > 0)
        fall_back_on_host(&repair);
    find_all_headers(&repair);
    if (repair.may_guess)
        guess_flags(&repair);
    return repair.best;
}

/* Saves the parse that would only run into an #error. NULL if there is no choice to make, or the code makes
 * it. */
static struct parse *parse_with_choices(const struct loading *loading, const char *path,
                                        const struct flags *known, const GPtrArray *files)
{
    g_autoptr(Flags) flags = flags_copy(known);
    gsize log_length = loading->log ? loading->log->len : 0;
    const struct guess guess = {loading->projects, path, flags, loading->log, 0};
    g_autoptr(GPtrArray) premises = guess_switches_ahead(&guess, files);
    if (premises->len == 0)
        return NULL;
    struct parse *parse = parse_and_repair(loading, path, flags, true);
    FOR_EACH(const char *, name, premises) {
        if (parse && (!parse->parsed || parse_defines_macro(parse, name)))
            g_clear_pointer(&parse, parse_free);
    }
    if (!parse && loading->log)
        g_string_truncate(loading->log, log_length);
    return parse;
}

struct parse *parse_with_repairs(const struct loading *loading, const char *path, const struct flags *stated,
                                 enum knowledge knowledge)
{
    if (knowledge != KNOWN_NOTHING)
        return parse_and_repair(loading, path, stated, knowledge != KNOWN_EXACTLY);
    /* Each repair that the index can foresee saves a parse. */
    g_autoptr(Flags) flags = flags_copy(stated);
    struct guess guess = {loading->projects, indexed_path(loading, path), flags, loading->log,
                          flags->kept->len};
    g_autoptr(GPtrArray) files = guess_folders_ahead(&guess);
    g_autoptr(GHashTable) sole_headers = guess_sole_headers(&guess, files);
    redirect_sole_headers(loading, sole_headers, flags);
    redirect_absent_libraries(loading, files, flags);
    struct parse *parse = parse_with_choices(loading, path, flags, files);
    return parse ? parse : parse_and_repair(loading, path, flags, true);
}
