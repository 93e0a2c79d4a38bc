#include "engine/load_header.h"

#include "base/each.h"
#include "flags/glance.h"
#include "flags/includers.h"
#include "flags/paths.h"
#include "clang/parse_inputs.h"

/* In C, a macro that was never defined passes for a call. */
static bool is_flawless(const struct parse *parse)
{
    return parse->errors == 0 && parse->undeclared_calls == 0;
}

static enum dialect likely_dialect(const struct loading *loading, const char *path, const struct flags *flags)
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

static struct parse *keep_better(struct parse *best, struct parse *other, bool is_eligible)
{
    bool takes_other = is_eligible && parse_is_better(other, best);
    parse_free(takes_other ? best : other);
    return takes_other ? other : best;
}

struct parse *parse_header(const struct loading *loading, const struct source *header,
                           const struct flags *stated, enum knowledge knowledge)
{
    const char *path = header->path;
    enum dialect dialect = likely_dialect(loading, path, stated);
    struct parse *best = parse_as(loading, path, stated, knowledge, dialect);
    if (is_flawless(best))
        return best;

    g_autoptr(GPtrArray) includers = find_includers(loading->projects, path);
    FOR_EACH(const char *, includer, includers) {
        struct parse *other = parse_includer(loading, includer, dialect);
        best = keep_better(best, other, parse_includes(other, path));
        if (best->errors == 0 && !g_str_equal(best->path, path))
            return best;
    }

    if (best->errors > 0 && stated->dialect == DIALECT_UNKNOWN && dialect_of_path(path) == DIALECT_UNKNOWN) {
        enum dialect other_dialect = dialect == DIALECT_C ? DIALECT_CXX : DIALECT_C;
        loading_log(loading, "trying it as %s", other_dialect == DIALECT_C ? "C" : "C++");
        struct parse *other = parse_as(loading, path, stated, knowledge, other_dialect);
        best = keep_better(best, other, is_flawless(other));
    }
    return best;
}
