#include "driver/first_config.h"

#include "base/each.h"
#include "base/json_values.h"

#include <string.h>

/* A JSON string is a YAML string too. */
static void append_quoted(GString *out, const char *text)
{
    append_json(out, text_value(text), JSON_ENCODE_ANY);
}

/* YAML holds only UTF-8, so a wildcard stands for any other byte. */
static void append_folder_pattern(GString *out, const char *folder)
{
    g_autoptr(GString) pattern = g_string_new("/");
    bool is_utf8 = g_utf8_validate(folder, -1, NULL);
    for (const char *at = folder; *at; at++) {
        if (strchr("*?[", *at))
            g_string_append_printf(pattern, "[%c]", *at);
        else
            g_string_append_c(pattern, *at == '\\' || (!is_utf8 && !g_ascii_isprint(*at)) ? '?' : *at);
    }
    append_quoted(out, g_string_append_c(pattern, '/')->str);
}

static void append_excludes(GString *out, const struct checkout *checkout)
{
    g_string_append(
        out, "\n# Code that is not yours. Its headers are still read for the files that include them.\n");
    g_string_append(out, checkout->vendored->len > 0 ? "excludes:\n" : "# excludes: [/third_party/]\n");
    FOR_EACH(const struct vendored_folder *, folder, checkout->vendored) {
        append_folder_pattern(g_string_append(out, "  - "), folder->path);
        g_string_append_printf(out, " # %s\n", folder->evidence);
    }
}

/*
 * A database that the key names must exist, which a generated one does not in a fresh clone. The key also
 * ends the search for compile_flags.txt. So it is commented out in those cases, unless it has a faulty one to
 * keep out.
 */
static void append_databases(GString *out, const struct checkout *checkout)
{
    guint usable = 0;
    bool may_be_named = !checkout->has_flags_file;
    FOR_EACH(const struct found_database *, database, checkout->databases) {
        usable += !database->fault;
        may_be_named &= database->is_tracked;
    }
    if (usable == 0) {
        g_string_append(
            out,
            "\n# Any compile_commands.json or compile_flags.txt is found and used. Other flags go here.\n"
            "# flags: [-Iinclude, -DBOARD=1]\n");
        return;
    }
    bool is_named = may_be_named || usable < checkout->databases->len;
    g_string_append(
        out, is_named ? "\n# The compilation databases that give the flags. No others are used.\ndatabases:\n"
                      : "\n# These compilation databases are used wherever they exist, as is any new one.\n"
                        "# Turn the key on to use only these, and to fail where one is missing.\n"
                        "# databases:\n");
    FOR_EACH(const struct found_database *, database, checkout->databases) {
        if (database->fault)
            continue;
        append_quoted(g_string_append(out, is_named ? "  - " : "#   - "), database->path);
        g_string_append_c(out, '\n');
    }
}

char *first_config_text(const struct checkout *checkout)
{
    GString *out =
        g_string_new("# The settings of corolint. The command, the hooks, CI and editors all follow them.\n"
                     "version: 1\n\n"
                     "# Known findings and unread code, which do not fail a run. To renew the list:\n"
                     "#   corolint --write-baseline " FIRST_BASELINE_NAME "\n"
                     "baseline: " FIRST_BASELINE_NAME "\n");
    append_databases(out, checkout);
    append_excludes(out, checkout);
    return g_string_free(out, FALSE);
}
