#include "output/format.h"

#include "base/failure.h"

static const struct format formats[] = {
    {.name = "text", .write = write_text},
    {.name = "gcc", .write = write_gcc},
    {.name = "json", .write = write_json, .lists_fixes = true},
    {.name = "sarif", .write = write_sarif, .is_for_forge = true, .lists_fixes = true},
    {.name = "github", .write = write_github, .is_for_forge = true, .needs_log = true},
    {.name = "gitlab", .write = write_gitlab, .is_for_forge = true},
};

const struct format *format_find(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(formats) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_str_equal(formats[i].name, name))
            return &formats[i];
        names[i] = formats[i].name;
    }
    g_autofree char *suggestion = suggest_name(name, names);
    g_autofree char *all = g_strjoinv(", ", (char **)names);
    set_failure(error, "unknown format '%s'; %s (the formats are %s)", name, suggestion, all);
    return NULL;
}

bool incomplete_fails(const struct incomplete *entry, bool strict)
{
    return (strict || entry->in_coroutine) && !entry->is_old;
}
