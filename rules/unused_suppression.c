/* A suppression comment that silences nothing. */
#include "rules/unused_suppression.h"

#include "base/arena.h"

static struct finding *add_finding(struct report *report, const struct suppression *suppression,
                                   const char *subject)
{
    struct finding *finding =
        report_add_finding(report, rule_unused_suppression.id, report_locate(report, suppression->span));
    finding->severity = rule_unused_suppression.severity;
    finding->subject = arena_string(report->arena, subject);
    return finding;
}

/* The comment with the blanks before it, or its whole line if nothing else stands there. */
static struct span removable_text(struct span comment)
{
    const struct source *source = comment.source;
    uint32_t number = source_position(source, comment.begin).line;
    struct span line = source_line(source, number);
    if (comment.end < line.end)
        return comment;
    while (comment.begin > line.begin && g_ascii_isspace(source->text[comment.begin - 1]))
        comment.begin--;
    if (comment.begin == line.begin && number < source_line_count(source))
        comment.end = source_line(source, number + 1).begin;
    return comment;
}

/* Unsafe, since another build of the code may need the comment, and its reason is lost. */
static void offer_removal(struct report *report, struct finding *finding, struct span comment)
{
    struct span text = removable_text(comment);
    bool parts_code = text.end < source_line(text.source, finding->location.begin.line).end;
    struct edit edit = {finding->location.file, text.begin, text.end, parts_code ? " " : ""};
    g_array_append_val(report_add_fix(report, finding, "Remove the comment", true)->edits, edit);
}

void report_unused_suppression(struct report *report, const struct suppression *suppression, const char *id)
{
    struct finding *finding = add_finding(report, suppression, id ? id : "ignore-file");
    if (id && !rule_find(id)) {
        g_autofree char *complaint = describe_unknown_rule(id);
        finding->message = arena_printf(report->arena, "'%s' is no rule, so this silences nothing", id);
        finding->help = arena_string(report->arena, complaint);
        return;
    }
    bool has_others = g_strv_length(suppression->rules) > 1;
    finding->message = id ? arena_printf(report->arena, "the suppression of '%s' silences nothing", id)
                          : "'ignore-file' silences nothing";
    finding->label = suppression->is_for_file ? "no such finding in this file"
                                              : "no such finding on this line or the next";
    if (has_others)
        finding->help = arena_printf(report->arena, "take '%s' out of the list", id);
    else if (suppression->is_for_file)
        finding->help = "remove the comment";
    else
        finding->help = "remove the comment, or move it to the line that the finding points at";
    if (!has_others && suppression->comment.source)
        offer_removal(report, finding, suppression->comment);
}

void report_malformed_suppression(struct report *report, const struct suppression *suppression)
{
    g_autofree char *text = span_text(suppression->span);
    struct finding *finding = add_finding(report, suppression, text);
    finding->message = arena_printf(report->arena, "'%s' is not understood, so it silences nothing", text);
    finding->help = "write 'corolint: ignore[RULE] reason', or 'corolint: ignore-file[RULE] reason'";
}

#define EXAMPLE(comment) \
    "struct counter {\n" \
    "    int state;\n" \
    "    int total;\n" \
    "};\n" \
    "\n" \
    "void count(struct counter *self)\n" \
    "{\n" comment "    self->total++;\n" \
    "}\n"

const struct rule rule_unused_suppression = {
    .id = "unused-suppression",
    .severity = SEVERITY_WARNING,
    .summary = "A suppression comment silences nothing.",
    .why =
        "A comment that has outlived its finding tells readers of a hazard that is gone, and will hide the "
        "next real fault on its line. One that is misspelled or misplaced never worked at all.\n"
        "\n"
        "A comment is not judged while its rule is off, in a file that could not be read whole, or in an "
        "`#if` branch that shows no sign of having been compiled.",
    .ignore_when = "The finding appears only with other compiler flags. Add `unused-suppression` to the "
                   "comment's list.",
    .example = {LANGUAGE_C, EXAMPLE("    // corolint: ignore[local-across-await] 'total' was a local\n"),
                EXAMPLE("")},
};
