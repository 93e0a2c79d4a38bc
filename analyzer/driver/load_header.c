#include "driver/load_header.h"

#include "base/each.h"
#include "driver/load_includes.h"
#include "front/clang/parse_inputs.h"
#include "project/glance.h"
#include "project/path_hints.h"
#include "project/questions.h"

enum { DIRECT_INCLUDERS = 3, LONGEST_CHAIN = 3 };

struct detour {
    const struct loading *loading;
    const char *path;
    enum dialect dialect;
    struct parse *best;
    unsigned best_faults;
    GHashTable *tried;
};

/* In C, a macro that was never defined passes for a call, so it gives no error. */
static unsigned faults_in_file(const struct loading *loading, const struct parse *parse, const char *path)
{
    enum { MISSING_MACRO_WEIGHT = 1000 };
    if (!parse->parsed)
        return G_MAXUINT;
    return parse_errors_in(parse, path) + (lacks_coroutine_macros(loading, parse) ? MISSING_MACRO_WEIGHT : 0);
}

static bool reads_as_cxx(const struct loading *loading, const char *path)
{
    g_autoptr(Source) source = disk_read(loading->disk, path, NULL);
    return source && looks_like_cxx(source);
}

static enum dialect likely_dialect(const struct loading *loading, const char *path, const struct flags *flags)
{
    if (flags->dialect != DIALECT_UNKNOWN)
        return flags->dialect;
    if (dialect_of_path(path) != DIALECT_UNKNOWN)
        return dialect_of_path(path);
    return reads_as_cxx(loading, path) ? DIALECT_CXX : DIALECT_C;
}

static struct parse *parse_as(const struct loading *loading, const char *path, const struct flags *stated,
                              enum knowledge knowledge, enum dialect dialect)
{
    g_autoptr(Flags) flags = flags_copy(stated);
    flags->dialect = dialect;
    return parse_with_repairs(loading, path, flags, knowledge);
}

static struct parse *parse_includer(const struct loading *loading, const char *path, enum dialect dialect)
{
    loading_log(loading, "it does not stand alone; trying %s, which includes it", path);
    enum knowledge knowledge = KNOWN_NOTHING;
    g_autoptr(Flags) flags = stated_flags(loading, path, &knowledge);
    if (dialect != DIALECT_CXX || is_main_file_path(path))
        dialect = likely_dialect(loading, path, flags);
    return parse_as(loading, path, flags, knowledge, dialect);
}

/* Errors in the header itself weigh more than those of its includer. */
static void consider(struct detour *detour, struct parse *other)
{
    unsigned faults = parse_includes(other, detour->path)
                          ? faults_in_file(detour->loading, other, detour->path)
                          : G_MAXUINT;
    bool is_better =
        faults != detour->best_faults ? faults < detour->best_faults : parse_is_better(other, detour->best);
    parse_free(is_better ? detour->best : other);
    if (is_better) {
        detour->best = other;
        detour->best_faults = faults;
    }
}

static bool has_arrived(const struct detour *detour)
{
    const struct parse *best = detour->best;
    bool is_alone = g_str_equal(best->path, detour->path);
    return detour->best_faults == 0 &&
           (!is_alone || best->missing_headers > 0 || best->errors + best->undeclared_calls == 0);
}

static int nearest_first(const void *a, const void *b, void *header)
{
    return path_nearness(header, *(char *const *)b) - path_nearness(header, *(char *const *)a);
}

/* An includer may be no more complete than the header, so its own includers are tried next. */
static void try_includers(struct detour *detour, const char *header, unsigned wanted, unsigned chain)
{
    g_autoptr(GPtrArray) includers =
        ask_index(detour->loading->projects, detour->path, ASK_INCLUDERS, header);
    g_ptr_array_sort_with_data(includers, nearest_first, (void *)header);
    for (guint i = 0; i < includers->len && wanted > 0 && !has_arrived(detour); i++) {
        const char *path = includers->pdata[i];
        if (!g_hash_table_add(detour->tried, g_strdup(path)))
            continue;
        wanted--;
        unsigned faults_before = detour->best_faults;
        struct parse *other = parse_includer(detour->loading, path, detour->dialect);
        bool lacks_headers = other->missing_headers > 0;
        consider(detour, other);
        /* What is left is then the absent SDK's, which no other includer has either. */
        if (lacks_headers && detour->best_faults <= faults_before &&
            !lacks_coroutine_macros(detour->loading, detour->best))
            return;
        if (!has_arrived(detour) && chain < LONGEST_CHAIN)
            try_includers(detour, path, 1, chain + 1);
    }
}

static struct detour take_detour(const struct loading *loading, struct parse *alone, const char *path)
{
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(tried, g_strdup(path));
    struct detour detour = {loading, path, alone->flags->dialect, alone, faults_in_file(loading, alone, path),
                            tried};
    if (!has_arrived(&detour))
        try_includers(&detour, path, DIRECT_INCLUDERS, 1);
    detour.tried = NULL;
    return detour;
}

struct parse *parse_through_includer(const struct loading *loading, struct parse *alone)
{
    return take_detour(loading, alone, loading->unit->path).best;
}

struct parse *parse_header(const struct loading *loading, const char *path, const struct flags *stated,
                           enum knowledge knowledge)
{
    enum dialect dialect = likely_dialect(loading, path, stated);
    struct detour detour = take_detour(loading, parse_as(loading, path, stated, knowledge, dialect), path);
    /* As C, clang never gets past a cast such as `(::name *)`. */
    if (detour.best_faults == 0 || stated->dialect != DIALECT_UNKNOWN || reads_as_cxx(loading, path) ||
        dialect_of_path(path) != DIALECT_UNKNOWN || !g_str_equal(detour.best->path, path))
        return detour.best;
    enum dialect other_dialect = dialect == DIALECT_C ? DIALECT_CXX : DIALECT_C;
    loading_log(loading, "trying it as %s", other_dialect == DIALECT_C ? "C" : "C++");
    struct parse *other = parse_as(loading, path, stated, knowledge, other_dialect);
    bool takes_other = faults_in_file(loading, other, path) == 0 && other->undeclared_calls == 0;
    parse_free(takes_other ? detour.best : other);
    return takes_other ? other : detour.best;
}
