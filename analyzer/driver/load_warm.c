#include "driver/load_warm.h"

#include "base/each.h"
#include "base/system.h"
#include "driver/load_includes.h"
#include "front/clang/stand_in_set.h"
#include "front/clang/stand_ins.h"
#include "lex/directives.h"
#include "lex/words.h"
#include "project/path_hints.h"

#include <glib/gstdio.h>
#include <string.h>

enum { MOST_KEPT = 12, MOST_KEPT_OF_ONE_FILE = 6 };
/* libclang lays one more file system over the last at each reparse, and so gets slower without end. */
enum { MOST_REPARSES = 50 };

struct kept {
    char *path, *configuration;
    char *setting; /* the flags and the directives, which decide what else is read */
    guint text_hash;
    GPtrArray *inputs, *absent_inputs;
    GHashTable *redirects;
    char *stamp;           /* of those, as they were on the disk */
    bool is_stamp_checked; /* in this load */
    unsigned obstacles;
    struct parse *parse;
};

struct warm {
    GPtrArray *kept;   /* the most recently used last */
    GHashTable *texts; /* path -> the struct source that was last loaded */
};

static void kept_free(void *data)
{
    struct kept *kept = data;
    parse_free(kept->parse);
    g_ptr_array_unref(kept->inputs);
    g_ptr_array_unref(kept->absent_inputs);
    g_free(kept->stamp);
    g_free(kept->setting);
    g_free(kept->path);
    g_free(kept->configuration);
    g_hash_table_unref(kept->redirects);
    g_free(kept);
}

struct warm *warm_new(void)
{
    struct warm *warm = g_new(struct warm, 1);
    warm->kept = g_ptr_array_new_with_free_func(kept_free);
    warm->texts = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)source_free);
    return warm;
}

void warm_free(struct warm *warm)
{
    g_ptr_array_unref(warm->kept);
    g_hash_table_unref(warm->texts);
    g_free(warm);
}

static GString *directives_of(const struct source *source)
{
    GString *directives = g_string_new(NULL);
    struct span text = text_from(source, 0);
    for (struct directive line; next_directive(&text, &line);)
        g_string_append_len(directives, source->text + line.whole.begin, line.whole.end - line.whole.begin);
    return directives;
}

static char *setting_of(const struct source *source, const struct flags *stated)
{
    GString *setting = directives_of(source);
    g_string_append_printf(setting, "\n%d\n", stated->dialect);
    FOR_EACH(const char *, flag, stated->kept)
        g_string_append_printf(setting, "%s\n", flag);
    return g_string_free(setting, FALSE);
}

static void stamp_files(GChecksum *sum, const GPtrArray *paths, const char *except, GHashTable *overlays)
{
    FOR_EACH(const char *, path, paths) {
        if (g_str_equal(path, except))
            continue;
        const char *unsaved = overlays ? g_hash_table_lookup(overlays, path) : NULL;
        GStatBuf file;
        if (unsaved) {
            g_checksum_update(sum, (const guchar *)unsaved, (gssize)strlen(unsaved) + 1);
        } else if (g_stat(path, &file) == 0) {
            struct timespec changed = system_changed_time(&file);
            const gint64 marks[] = {path_at, changed.tv_sec, changed.tv_nsec};
            g_checksum_update(sum, (const guchar *)marks, sizeof marks);
        }
    }
}

/* libclang misses a header that is saved twice in a second, or that appears beside its includer. */
static char *stamp_of(const struct kept *kept, GHashTable *overlays)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    stamp_files(sum, kept->inputs, kept->path, overlays);
    stamp_files(sum, kept->absent_inputs, kept->path, overlays);
    return g_strdup(g_checksum_get_string(sum));
}

static bool has_same_inputs(const struct kept *kept, GHashTable *overlays)
{
    g_autofree char *stamp = stamp_of(kept, overlays);
    return g_str_equal(stamp, kept->stamp);
}

static GPtrArray *copy_paths(const GPtrArray *paths)
{
    GPtrArray *copy = g_ptr_array_new_full(paths->len, g_free);
    FOR_EACH(const char *, path, paths)
        g_ptr_array_add(copy, g_strdup(path));
    return copy;
}

static const char *configuration_of(const struct loading *loading)
{
    return loading->request->configuration ? loading->request->configuration->name : "";
}

static struct kept *take(struct warm *warm, const struct loading *loading)
{
    FOR_EACH(const struct kept *, kept, warm->kept) {
        if (g_str_equal(kept->path, loading->unit->path) &&
            g_str_equal(kept->configuration, configuration_of(loading)))
            return g_ptr_array_steal_index(warm->kept, kept_at);
    }
    return NULL;
}

static bool refresh(struct kept *kept, const struct loading *loading, const struct source *source)
{
    struct parse *parse = kept->parse;
    guint text_hash = g_str_hash(source->text);
    bool is_edited = text_hash != kept->text_hash;
    kept->text_hash = text_hash;
    /* Flags are not sought anew while the user types, but at the next look at a text that still has errors.
     */
    if (!is_edited && (parse->errors > 0 || (parse->undeclared_calls > 0 && is_header_path(source->path))))
        return false;
    /* Text that stand-ins overwrite is known by its offsets, which an edit moves. */
    bool is_overwritten = stand_ins_original(parse->stand_ins, source->path) ||
                          stand_ins_original(parse->stand_ins, parse->path);
    unsigned most_errors = parse->stand_ins ? parse->errors : G_MAXUINT;
    if (is_overwritten || parse->reparses >= MOST_REPARSES)
        return false;
    g_autoptr(GHashTable) overlays = loading_overlays(loading);
    add_texts(overlays, kept->redirects);
    if (parse->stand_ins)
        stand_ins_add_overlays(parse->stand_ins, overlays);
    parser_reparse(parse, overlays);
    if (!parse->parsed || parse->obstacles->len > kept->obstacles || parse->errors > most_errors ||
        parse_needs_stand_ins(parse, &loading->project, loading->unit))
        return false;
    copy_redirects(loading->redirects, kept->redirects);
    g_ptr_array_extend(loading->unit->inputs, kept->inputs, NULL, NULL);
    g_ptr_array_extend(loading->unit->absent_inputs, kept->absent_inputs, NULL, NULL);
    return true;
}

bool warm_sees_only_typing(struct warm *warm, const struct source *source, GHashTable *overlays)
{
    const struct source *last = g_hash_table_lookup(warm->texts, source->path);
    g_autoptr(GString) directives = directives_of(source);
    g_autoptr(GString) last_directives = last ? directives_of(last) : NULL;
    bool is_same =
        last && !g_str_equal(last->text, source->text) && g_string_equal(directives, last_directives);
    struct source *copy = source_new(source->path, source->text, source->length);
    g_hash_table_replace(warm->texts, copy->path, copy);
    FOR_EACH(struct kept *, kept, warm->kept) {
        bool is_first = !*kept->configuration && g_str_equal(kept->path, source->path);
        kept->is_stamp_checked = is_same && is_first && has_same_inputs(kept, overlays);
        is_same = is_same && (!is_first || kept->is_stamp_checked);
    }
    return is_same;
}

bool warm_has(struct warm *warm, const struct loading *loading, const struct flags *stated)
{
    struct kept *kept = take(warm, loading);
    if (!kept)
        return false;
    g_autofree char *setting = setting_of(loading->unit->source, stated);
    bool is_current = g_str_equal(setting, kept->setting) &&
                      (kept->is_stamp_checked || has_same_inputs(kept, loading->request->overlays));
    if (is_current)
        g_ptr_array_add(warm->kept, kept);
    else
        kept_free(kept);
    return is_current;
}

struct parse *warm_reparse(struct warm *warm, const struct loading *loading)
{
    struct kept *kept = take(warm, loading);
    if (kept && !refresh(kept, loading, loading->unit->source))
        g_clear_pointer(&kept, kept_free);
    if (kept)
        g_ptr_array_add(warm->kept, kept);
    return kept ? kept->parse : NULL;
}

bool warm_keep(struct warm *warm, const struct loading *loading, const struct flags *stated,
               struct parse *parse)
{
    const struct source *source = loading->unit->source;
    guint own = 0;
    guint oldest = 0;
    for (guint i = warm->kept->len; i-- > 0;) {
        if (g_str_equal(((const struct kept *)warm->kept->pdata[i])->path, source->path))
            own++;
        else
            oldest = i;
    }
    if (own >= MOST_KEPT_OF_ONE_FILE && loading->request->configuration)
        return false;
    if (warm->kept->len >= MOST_KEPT)
        g_ptr_array_remove_index(warm->kept, oldest);
    struct kept *kept = g_new(struct kept, 1);
    *kept = (struct kept){
        .path = g_strdup(source->path),
        .configuration = g_strdup(configuration_of(loading)),
        .redirects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .setting = setting_of(source, stated),
        .text_hash = g_str_hash(source->text),
        .inputs = copy_paths(loading->unit->inputs),
        .absent_inputs = copy_paths(loading->unit->absent_inputs),
        .obstacles = parse->obstacles->len,
        .parse = parse,
    };
    kept->stamp = stamp_of(kept, loading->request->overlays);
    g_ptr_array_add(warm->kept, kept);
    copy_redirects(kept->redirects, loading->redirects);
    return true;
}
