#include "cli/summary.h"

#include "base/each.h"
#include "cli/console.h"
#include "output/format.h"

#include "report/coverage.h"

const char *plural(guint count)
{
    return count == 1 ? "" : "s";
}

static void append_count(GString *line, guint count, const char *what)
{
    if (count > 0)
        g_string_append_printf(line, ", %u %s", count, what);
}

static void append_fixable(GString *line, const struct report *report, const struct options *options)
{
    guint safe = 0;
    guint unsafe = 0;
    guint undrafted = 0;
    FOR_EACH(const struct finding *, finding, report->findings) {
        bool has_safe_fix = false;
        FOR_EACH(const struct fix *, fix, finding->fixes)
            has_safe_fix |= !fix->is_unsafe;
        safe += has_safe_fix;
        undrafted += finding->may_have_fix && finding->fixes->len == 0;
        unsafe += !has_safe_fix && finding->fixes->len > 0;
    }
    if (!wants_fixes(options))
        append_count(line, safe + undrafted, "may be fixable with --fix");
    else if (!options->fix && !options->diff)
        append_count(line, safe, "fixable with --fix");
    if (!options->unsafe_fixes)
        append_count(line, unsafe, "fixable with --fix --unsafe-fixes");
}

static void append_old_unread(GString *line, const struct report *report)
{
    g_autoptr(GHashTable) pieces = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        if (entry->is_old)
            g_hash_table_add(pieces, g_strconcat(entry->hash, entry->file, NULL));
    }
    if (g_hash_table_size(pieces) > 0)
        g_string_append_printf(line, "; %u unread as before", g_hash_table_size(pieces));
}

void print_summary(const struct report *report, const struct tally *tally, const struct options *options)
{
    guint failing = 0;
    FOR_EACH(const struct incomplete *, entry, report->incomplete)
        failing += incomplete_fails(entry, options->strict);
    guint findings = report->findings->len;
    g_autoptr(Coverage) coverage = coverage_of(report);
    guint coroutines = coverage_total(coverage);
    g_autofree char *counts = coverage_counts(coverage);
    console_say("coverage: %s%s", counts,
                coverage->remedies->len > 0 ? "; 'corolint coverage' says why" : "");

    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%u coroutine%s in %u file%s", coroutines, plural(coroutines), tally->files,
                    plural(tally->files));
    if (tally->excluded > 0)
        g_string_append_printf(line, " (%u more excluded)", tally->excluded);
    if (findings > 0)
        g_string_append_printf(line, ": %u finding%s", findings, plural(findings));
    else
        g_string_append(line, ": no findings");
    append_fixable(line, report, options);
    append_count(line, tally->fixed, options->diff ? "fixed by the patch" : "fixed");
    append_count(line, tally->suppressed, "suppressed");
    append_count(line, tally->baselined, "in the baseline");
    append_count(line, tally->older, "not new");
    if (failing > 0)
        g_string_append_printf(line, "; %u place%s could not be analysed", failing, plural(failing));
    append_old_unread(line, report);
    guint skipped = report->skipped->len;
    if (skipped > 0)
        g_string_append_printf(line, "; skipped %u coroutine%s that -D or -U turns off%s", skipped,
                               plural(skipped), options->verbose ? "" : " (--verbose says where)");
    console_say("%s", line->str);
}
