#include "cli/init_report.h"

#include "base/each.h"
#include "base/printable.h"
#include "cli/summary.h"
#include "driver/config.h"
#include "driver/first_config.h"
#include "project/git.h"
#include "report/coverage.h"

static void describe_database(GString *out, const struct found_database *database)
{
    if (database->fault)
        append_printable_line(out, "  the database %s, left out: %s", database->path, database->fault);
    else
        append_printable_line(out, "  the database %s%s", database->path,
                              database->is_tracked ? ""
                                                   : ", which git lacks: generate it in CI before the check");
}

void describe_checkout(GString *out, const struct checkout *checkout, const struct report *report,
                       guint files)
{
    g_autoptr(Coverage) coverage = coverage_of(report);
    g_autofree char *counts = coverage_counts(coverage);
    guint total = coverage_total(coverage);
    append_printable_line(out, "Found in %s:", checkout->top);
    append_printable_line(out, "  %u coroutine%s in %u file%s: %s", total, plural(total), files,
                          plural(files), counts);
    FOR_EACH(const struct found_database *, database, checkout->databases)
        describe_database(out, database);
    if (checkout->has_flags_file)
        g_string_append(out, "  compile_flags.txt\n");
    else if (checkout->databases->len == 0)
        g_string_append(out, "  no compilation database, so flags are worked out from the sources\n");
    FOR_EACH(const struct vendored_folder *, folder, checkout->vendored)
        append_printable_line(out, "  vendored code in %s/ (%s): %u file%s excluded", folder->path,
                              folder->evidence, folder->files, plural(folder->files));
}

void describe_accepted(GString *out, const struct known *baseline)
{
    guint findings = baseline->findings->len;
    guint unread = baseline->unread->len;
    g_string_append(out, findings + unread > 0 ? "\nAccepted as known:\n"
                                               : "\nThere was nothing to accept as known.\n");
    for (const struct rule *const *rule = all_rules; *rule; rule++) {
        guint count = 0;
        FOR_EACH(const struct known_finding *, entry, baseline->findings)
            count += g_str_equal(entry->rule, (*rule)->id);
        if (count > 0)
            g_string_append_printf(out, "  %u finding%s of %s\n", count, plural(count), (*rule)->id);
    }
    if (unread > 0)
        g_string_append_printf(out,
                               "  %u unread place%s, until edited; 'corolint coverage' ranks the remedies\n",
                               unread, plural(unread));
    if (findings > 0)
        g_string_append(out,
                        FIRST_BASELINE_NAME " lists each one. They may be real faults, so review them.\n");
}

void describe_next_steps(GString *out, const char *top)
{
    g_autofree char *ignored =
        git_line(top, GIT_ARGUMENTS("check-ignore", "--", CONFIG_NAME, FIRST_BASELINE_NAME), NULL);
    g_string_append_printf(
        out,
        "\nWrote the config and the baseline. Commit both, from the top of the checkout:\n\n"
        "    git add %s" CONFIG_NAME " " FIRST_BASELINE_NAME "\n",
        ignored ? "--force " : "");
    g_string_append(
        out, "\nFor a git hook, add this line to .git/hooks/pre-commit and make that file executable:\n\n"
             "    corolint --staged || exit\n"
             "\nOr, for pre-commit, add this below 'repos:' in .pre-commit-config.yaml:\n\n"
             "  - repo: local\n"
             "    hooks:\n"
             "      - id: corolint\n"
             "        name: corolint\n"
             "        entry: corolint --staged\n"
             "        language: system\n"
             "        pass_filenames: false\n"
             "        always_run: true\n"
             "\nFor GitHub Actions, add these steps to a job. OWNER is who hosts your copy of corolint:\n\n"
             "      - uses: actions/checkout@v4\n"
             "        with: {fetch-depth: 0}\n"
             "      - uses: OWNER/corolint@v" COROLINT_VERSION "\n"
             "\nIn any other CI, run:\n\n"
             "    corolint\n");
}
