#include "engine/load_header.h"

#include "flags/glance.h"
#include "flags/includers.h"
#include "flags/paths.h"
#include "clang/parse_inputs.h"

enum { DIRECT_INCLUDERS = 3, LONGEST_CHAIN = 3 };

/* In C, a macro that was never defined passes for a call. */
static bool is_flawless(const struct parse *parse)
{
    return parse->errors == 0 && parse->undeclared_calls == 0;
}

enum dialect likely_dialect(const struct loading *loading, const char *path, const struct flags *flags)
{
    if (flags->dialect != DIALECT_UNKNOWN)
        return flags->dialect;
    if (dialect_of_path(path) != DIALECT_UNKNOWN)
        return dialect_of_path(path);
    g_autoptr(Source) source = disk_read(loading->disk, path, NULL);
    return source && looks_like_cxx(source) ? DIALECT_CXX : DIALECT_C;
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

static struct parse *choose(struct parse *best, struct parse *other, bool takes_other)
{
    parse_free(takes_other ? best : other);
    return takes_other ? other : best;
}

/* Errors in the header itself weigh more than those of its includer. */
static bool reads_better(const struct parse *parse, const struct parse *other, const char *header)
{
    if (!parse_includes(parse, header))
        return false;
    unsigned errors = parse_errors_in(parse, header);
    unsigned other_errors = parse_errors_in(other, header);
    return errors != other_errors ? errors < other_errors : parse_is_better(parse, other);
}

struct detour {
    const struct loading *loading;
    const char *path;
    enum dialect dialect;
    struct parse *best;
    GHashTable *tried;
};

static bool has_arrived(const struct detour *detour)
{
    return detour->best->errors == 0 && !g_str_equal(detour->best->path, detour->path);
}

/* An includer may be no more complete than the header, so its own includers are tried next. */
static void try_includers(struct detour *detour, const char *header, unsigned wanted, unsigned chain)
{
    g_auto(Includers) includers = includers_of(detour->loading->projects, header);
    for (const char *path; wanted > 0 && !has_arrived(detour) && (path = includers_next(&includers));) {
        if (!g_hash_table_add(detour->tried, (void *)path))
            continue;
        wanted--;
        struct parse *other = parse_includer(detour->loading, path, detour->dialect);
        bool lacks_headers = other->missing_headers > 0;
        detour->best = choose(detour->best, other, reads_better(other, detour->best, detour->path));
        if (!has_arrived(detour) && !lacks_headers && chain < LONGEST_CHAIN)
            try_includers(detour, path, 1, chain + 1);
    }
}

struct parse *parse_through_includer(const struct loading *loading, struct parse *alone)
{
    g_autoptr(GHashTable) tried = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree char *path = g_strdup(alone->path);
    g_hash_table_add(tried, path);
    struct detour detour = {loading, path, alone->flags->dialect, alone, tried};
    try_includers(&detour, path, DIRECT_INCLUDERS, 1);
    return detour.best;
}

struct parse *parse_header(const struct loading *loading, const char *path, const struct flags *stated,
                           enum knowledge knowledge)
{
    enum dialect dialect = likely_dialect(loading, path, stated);
    struct parse *best = parse_as(loading, path, stated, knowledge, dialect);
    if (!is_flawless(best))
        best = parse_through_includer(loading, best);
    if (best->errors > 0 && stated->dialect == DIALECT_UNKNOWN && dialect_of_path(path) == DIALECT_UNKNOWN) {
        enum dialect other_dialect = dialect == DIALECT_C ? DIALECT_CXX : DIALECT_C;
        loading_log(loading, "trying it as %s", other_dialect == DIALECT_C ? "C" : "C++");
        struct parse *other = parse_as(loading, path, stated, knowledge, other_dialect);
        best = choose(best, other, is_flawless(other));
    }
    return best;
}
