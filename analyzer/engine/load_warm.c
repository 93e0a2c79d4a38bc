#include "engine/load_warm.h"

#include "base/each.h"
#include "flags/directives.h"
#include "flags/paths.h"
#include "syntax/words.h"
#include "clang/parse_inputs.h"

#include <string.h>

enum { MOST_KEPT = 8 };

struct kept {
    char *path;
    char *setting; /* all that the repairs of its flags followed from */
    guint text_hash;
    unsigned obstacles;
    struct parse *parse;
};

struct warm {
    GPtrArray *kept; /* the most recently used last */
};

static void kept_free(void *data)
{
    struct kept *kept = data;
    parse_free(kept->parse);
    g_free(kept->setting);
    g_free(kept->path);
    g_free(kept);
}

struct warm *warm_new(void)
{
    struct warm *warm = g_new(struct warm, 1);
    warm->kept = g_ptr_array_new_with_free_func(kept_free);
    return warm;
}

void warm_free(struct warm *warm)
{
    g_ptr_array_unref(warm->kept);
    g_free(warm);
}

static char *setting_of(const struct source *source, const struct flags *stated)
{
    GString *setting = g_string_new(NULL);
    g_string_append_printf(setting, "%d\n", stated->dialect);
    FOR_EACH(const char *, flag, stated->kept)
        g_string_append_printf(setting, "%s\n", flag);
    struct span text = text_from(source, 0);
    for (struct directive line; next_directive(&text, &line);) {
        if (word_is(line.name, "include"))
            g_string_append_len(setting, source->text + line.whole.begin, line.whole.end - line.whole.begin);
    }
    return g_string_free(setting, FALSE);
}

static struct kept *take(struct warm *warm, const char *path)
{
    FOR_EACH(const struct kept *, kept, warm->kept) {
        if (g_str_equal(kept->path, path))
            return g_ptr_array_steal_index(warm->kept, kept_at);
    }
    return NULL;
}

/* Flags are not sought anew while the user types, but on the next look at a text that still has errors. */
static bool refresh(struct kept *kept, const struct loading *loading, const struct source *source)
{
    struct parse *parse = kept->parse;
    guint text_hash = g_str_hash(source->text);
    bool is_edited = text_hash != kept->text_hash;
    kept->text_hash = text_hash;
    if (!is_edited && (parse->errors > 0 || (parse->undeclared_calls > 0 && is_header_path(source->path))))
        return false;
    parser_reparse(parse, loading->overlays);
    if (!parse->parsed || parse->obstacles->len > kept->obstacles ||
        (!g_str_equal(parse->path, source->path) && !parse_includes(parse, source->path)))
        return false;
    parse_note_files(parse, loading->disk);
    return true;
}

struct parse *warm_reparse(struct warm *warm, const struct loading *loading, const struct source *source,
                           const struct flags *stated)
{
    struct kept *kept = take(warm, source->path);
    if (!kept)
        return NULL;
    g_autofree char *setting = setting_of(source, stated);
    if (!g_str_equal(setting, kept->setting) || !refresh(kept, loading, source)) {
        kept_free(kept);
        return NULL;
    }
    g_ptr_array_add(warm->kept, kept);
    return kept->parse;
}

void warm_keep(struct warm *warm, const struct source *source, const struct flags *stated,
               struct parse *parse)
{
    if (warm->kept->len == MOST_KEPT)
        g_ptr_array_remove_index(warm->kept, 0);
    struct kept *kept = g_new(struct kept, 1);
    *kept = (struct kept){g_strdup(source->path), setting_of(source, stated), g_str_hash(source->text),
                          parse->obstacles->len, parse};
    g_ptr_array_add(warm->kept, kept);
}
