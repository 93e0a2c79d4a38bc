#include "report/report.h"

#include "base/arena.h"
#include "base/each.h"

#include <string.h>

enum { HASH_DIGITS = 16 };

const char *severity_name(enum severity severity)
{
    static const char *const names[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    return names[severity];
}

static GArray *owned_array(struct report *report, guint element_size)
{
    return arena_own(report->arena, g_array_new(FALSE, TRUE, element_size), (GDestroyNotify)g_array_unref);
}

struct report *report_new(void)
{
    struct arena *arena = arena_new();
    struct report *report = ARENA_NEW(arena, struct report);
    report->arena = arena;
    report->findings = arena_list(arena);
    report->coroutines = arena_list(arena);
    report->incomplete = arena_list(arena);
    report->skipped = arena_list(arena);
    return report;
}

void report_free(struct report *report)
{
    arena_free(report->arena);
}

struct location report_locate(struct report *report, struct span span)
{
    return (struct location){
        .file = arena_string(report->arena, span.source->path),
        .begin = source_position(span.source, span.begin),
        .end = source_position(span.source, span.end),
    };
}

struct finding *report_add_finding(struct report *report, const char *rule, struct location location)
{
    struct finding *finding = ARENA_NEW(report->arena, struct finding);
    finding->rule = arena_string(report->arena, rule);
    finding->location = location;
    finding->function = finding->subject = finding->message = finding->help = "";
    finding->notes = owned_array(report, sizeof(struct note));
    finding->fixes = arena_list(report->arena);
    g_ptr_array_add(report->findings, finding);
    return finding;
}

struct fix *report_add_fix(struct report *report, struct finding *finding, const char *title, bool is_unsafe)
{
    struct fix *fix = ARENA_NEW(report->arena, struct fix);
    fix->title = arena_string(report->arena, title);
    fix->is_unsafe = is_unsafe;
    fix->edits = owned_array(report, sizeof(struct edit));
    g_ptr_array_add(finding->fixes, fix);
    return fix;
}

void report_copy_fix(struct report *report, struct finding *finding, const struct fix *fix)
{
    struct fix *copy = report_add_fix(report, finding, fix->title, fix->is_unsafe);
    copy->reason = arena_string(report->arena, fix->reason);
    copy->premise = fix->premise;
    copy->premise.file = arena_string(report->arena, fix->premise.file);
    copy->premise.member = arena_string(report->arena, fix->premise.member);
    copy->commutes = fix->commutes;
    for (guint i = 0; i < fix->edits->len; i++) {
        struct edit edit = g_array_index(fix->edits, struct edit, i);
        edit.file = arena_string(report->arena, edit.file);
        edit.text = arena_string(report->arena, edit.text);
        g_array_append_val(copy->edits, edit);
    }
}

struct coroutine_entry *report_add_coroutine(struct report *report, const char *file, uint32_t line,
                                             const char *name, uint32_t points)
{
    struct coroutine_entry *entry = ARENA_NEW(report->arena, struct coroutine_entry);
    entry->file = arena_string(report->arena, file);
    entry->line = line;
    entry->name = arena_string(report->arena, name);
    entry->points = points;
    entry->suspensions = owned_array(report, sizeof(struct suspension_entry));
    entry->missing_headers = arena_list(report->arena);
    entry->configurations = arena_list(report->arena);
    g_ptr_array_add(report->coroutines, entry);
    return entry;
}

void report_add_once(struct report *report, GPtrArray *list, const char *text)
{
    const char *shared = arena_string(report->arena, text);
    if (!g_ptr_array_find(list, shared, NULL))
        g_ptr_array_add(list, (void *)shared);
}

void report_add_new_readings(struct report *report, struct coroutine_entry *entry,
                             const struct coroutine_entry *other)
{
    FOR_EACH(const char *, header, other->missing_headers)
        report_add_once(report, entry->missing_headers, header);
    FOR_EACH(const char *, name, other->configurations)
        report_add_once(report, entry->configurations, name);
}

static struct location copy_location(struct report *report, struct location location)
{
    location.file = arena_string(report->arena, location.file);
    return location;
}

struct finding *report_copy_finding(struct report *report, const struct finding *finding)
{
    struct finding *copy =
        report_add_finding(report, finding->rule, copy_location(report, finding->location));
    copy->severity = finding->severity;
    copy->may_have_fix = finding->may_have_fix;
    copy->function = arena_string(report->arena, finding->function);
    copy->subject = arena_string(report->arena, finding->subject);
    copy->parts = arena_string(report->arena, finding->parts);
    copy->message = arena_string(report->arena, finding->message);
    copy->label = arena_string(report->arena, finding->label);
    copy->help = arena_string(report->arena, finding->help);
    copy->explained_hash = arena_string(report->arena, finding->explained_hash);
    copy->explained_error = arena_string(report->arena, finding->explained_error);
    for (guint i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        struct note kept = {copy_location(report, note->location),
                            arena_string(report->arena, note->message)};
        g_array_append_val(copy->notes, kept);
    }
    FOR_EACH(const struct fix *, fix, finding->fixes)
        report_copy_fix(report, copy, fix);
    return copy;
}

void report_add_new_suspensions(struct report *report, struct coroutine_entry *entry,
                                const struct coroutine_entry *other)
{
    for (guint i = 0; i < other->suspensions->len; i++) {
        const struct suspension_entry *added = &g_array_index(other->suspensions, struct suspension_entry, i);
        bool is_known = false;
        for (guint k = 0; k < entry->suspensions->len; k++)
            is_known |= g_array_index(entry->suspensions, struct suspension_entry, k).location.begin.line ==
                        added->location.begin.line;
        if (is_known)
            continue;
        struct suspension_entry copy = {copy_location(report, added->location), arena_list(report->arena)};
        FOR_EACH(const char *, name, added->live_names)
            g_ptr_array_add(copy.live_names, (void *)arena_string(report->arena, name));
        g_array_append_val(entry->suspensions, copy);
    }
}

struct incomplete *report_add_incomplete(struct report *report, const char *file, uint32_t line,
                                         const char *reason, bool in_coroutine)
{
    struct incomplete *entry = ARENA_NEW(report->arena, struct incomplete);
    entry->file = arena_string(report->arena, file);
    entry->line = line;
    entry->reason = arena_string(report->arena, reason);
    entry->in_coroutine = in_coroutine;
    g_ptr_array_add(report->incomplete, entry);
    return entry;
}

/* Every kind of line ending counts as a line feed. */
static const char *hash_bytes(struct report *report, const char *bytes, size_t size)
{
    g_autoptr(GString) text = g_string_sized_new(size);
    for (size_t at = 0; at < size; at++) {
        if (bytes[at] != '\r')
            g_string_append_c(text, bytes[at]);
        else if (at + 1 == size || bytes[at + 1] != '\n')
            g_string_append_c(text, '\n');
    }
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, (gssize)text->len);
    return arena_printf(report->arena, "%.*s", HASH_DIGITS, hash);
}

const char *report_hash_text(struct report *report, struct span span)
{
    if (!span.source)
        return NULL;
    uint32_t after_byte_order_mark = source_line(span.source, 1).begin;
    uint32_t begin = MIN(MAX(span.begin, after_byte_order_mark), span.end);
    return hash_bytes(report, span.source->text + begin, span.end - begin);
}

void report_identify_incomplete(struct report *report, struct incomplete *entry, const char *name,
                                struct span text)
{
    entry->name = arena_string(report->arena, name);
    if (text.source)
        entry->hash =
            report_hash_text(report, name ? text : (struct span){text.source, 0, text.source->length});
}

void report_identify_file(struct report *report, struct incomplete *entry)
{
    g_autoptr(GMappedFile) file =
        g_file_test(entry->file, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(entry->file, FALSE, NULL) : NULL;
    if (file)
        entry->hash = hash_bytes(report, g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

struct incomplete explained_incomplete(const struct finding *finding)
{
    return (struct incomplete){.file = finding->location.file,
                               .line = finding->location.begin.line,
                               .reason = finding->explained_error,
                               .in_coroutine = true,
                               .name = finding->function,
                               .hash = finding->explained_hash};
}

const char *incomplete_cause(const struct incomplete *entry)
{
    const char *reason = entry->reason;
    bool is_named = entry->name && reason[0] == '\'' && g_str_has_prefix(reason + 1, entry->name);
    return is_named ? reason + strlen("''") + strlen(entry->name) : reason;
}

struct incomplete *report_copy_incomplete(struct report *report, const struct incomplete *entry)
{
    struct incomplete *copy =
        report_add_incomplete(report, entry->file, entry->line, entry->reason, entry->in_coroutine);
    copy->name = arena_string(report->arena, entry->name);
    copy->is_included = entry->is_included;
    copy->has_stand_ins = entry->has_stand_ins;
    copy->hash = arena_string(report->arena, entry->hash);
    return copy;
}

void report_add_skipped(struct report *report, struct skipped entry)
{
    struct skipped *kept = ARENA_NEW(report->arena, struct skipped);
    *kept = entry;
    kept->file = arena_string(report->arena, entry.file);
    g_ptr_array_add(report->skipped, kept);
}

int compare_edits(const void *left, const void *right)
{
    const struct edit *a = left;
    const struct edit *b = right;
    int order = strcmp(a->file, b->file);
    if (order == 0)
        order = (a->begin > b->begin) - (a->begin < b->begin);
    return order != 0 ? order : (a->end > b->end) - (a->end < b->end);
}

const char *finding_configuration(const struct finding *finding)
{
    const char *first = finding->notes->len > 0 ? g_array_index(finding->notes, struct note, 0).message : "";
    return g_str_has_prefix(first, CONFIGURATION_NOTE) ? first : NULL;
}
