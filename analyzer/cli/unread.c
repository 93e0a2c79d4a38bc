#include "cli/unread.h"

#include "base/each.h"
#include "cli/console.h"
#include "cli/summary.h"
#include "output/terminal.h"
#include "project/paths.h"

#include <stdio.h>
#include <unistd.h>

/* Unread code outside coroutines is common without flags, and must not bury the findings. */
enum { MOST_ERRORS = 8, MOST_WARNINGS = 3, MOST_NAMED = 3 };

static int largest_first(const void *a, const void *b)
{
    return (int)(*(GPtrArray *const *)b)->len - (int)(*(GPtrArray *const *)a)->len;
}

/* Lists of entries, those that fail the run or those that do not. A verbose run has a list for each entry. */
static GPtrArray *group_by_cause(const struct report *report, const struct options *options, bool fails)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_cause = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(struct incomplete *, entry, report->incomplete) {
        bool is_expected = entry->is_old || (entry->has_stand_ins && !fails);
        if (incomplete_fails(entry, options->strict) != fails || (is_expected && !options->verbose))
            continue;
        GPtrArray *group = options->verbose ? NULL : g_hash_table_lookup(by_cause, incomplete_cause(entry));
        if (!group) {
            g_ptr_array_add(groups, group = g_ptr_array_new());
            g_hash_table_insert(by_cause, (void *)incomplete_cause(entry), group);
        }
        g_ptr_array_add(group, entry);
    }
    g_ptr_array_sort(groups, largest_first);
    return groups;
}

static void write_others(struct output *output, const GPtrArray *group)
{
    paint(output, STYLE_PLAIN, "  likewise");
    for (guint i = 1; i < MIN(group->len, MOST_NAMED + 1); i++) {
        const struct incomplete *entry = group->pdata[i];
        paint(output, STYLE_PLAIN, i > 1 ? ", " : " ");
        if (entry->name)
            paint(output, STYLE_PLAIN, "'%s' in ", entry->name);
        paint(output, STYLE_PLAIN, "%s:%u", path_shorten(output->folder, entry->file), entry->line);
    }
    if (group->len > MOST_NAMED + 1)
        paint(output, STYLE_PLAIN, " and %u more", group->len - MOST_NAMED - 1);
    end_line(output);
}

/* Returns how many entries were left out. */
static guint write_groups(struct output *output, const GPtrArray *groups, enum severity severity, guint most)
{
    guint left_out = 0;
    FOR_EACH(const GPtrArray *, group, groups) {
        if (group_at >= most) {
            left_out += group->len;
            continue;
        }
        const struct incomplete *entry = group->pdata[0];
        paint(output, severity_style(severity), "%s[incomplete]", severity_name(severity));
        paint(output, STYLE_STRONG, ": %s:%u", path_shorten(output->folder, entry->file), entry->line);
        paint(output, STYLE_PLAIN, ": %s", entry->reason);
        end_line(output);
        if (group->len > 1)
            write_others(output, group);
    }
    return left_out;
}

static void write_skipped(struct output *output, const struct skipped *entry)
{
    paint(output, severity_style(SEVERITY_NOTE), "note[skipped]");
    paint(output, STYLE_STRONG, ": %s:%u", path_shorten(output->folder, entry->file), entry->line);
    paint(output, STYLE_PLAIN, ": a -D or -U that you gave turns this off; to check it, leave that flag out");
    end_line(output);
}

bool print_incomplete(const struct report *report, const struct options *options)
{
    g_autofree char *here = real_path(".");
    g_autoptr(GString) text = g_string_new(NULL);
    struct output output = {.text = text, .folder = here, .colour = wants_colour(STDERR_FILENO)};
    g_autoptr(GPtrArray) warnings = group_by_cause(report, options, false);
    g_autoptr(GPtrArray) errors = group_by_cause(report, options, true);
    guint more_warnings =
        write_groups(&output, warnings, SEVERITY_WARNING, options->verbose ? G_MAXUINT : MOST_WARNINGS);
    guint more_errors =
        write_groups(&output, errors, SEVERITY_ERROR, options->verbose ? G_MAXUINT : MOST_ERRORS);
    for (guint i = 0; options->verbose && i < report->skipped->len; i++)
        write_skipped(&output, report->skipped->pdata[i]);
    fputs(text->str, stderr);
    if (more_errors > 0)
        console_say("%u more unread place%s with other causes; --verbose lists all", more_errors,
                    plural(more_errors));
    if (more_warnings > 0)
        console_say("%u more place%s outside coroutines could not be read; --verbose lists all",
                    more_warnings, plural(more_warnings));
    return errors->len > 0;
}
