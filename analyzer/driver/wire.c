#include "driver/wire.h"

#include "base/arena.h"
#include "base/each.h"

#include <errno.h>
#include <sys/socket.h>

/* Text travels as byte strings, since paths and source code need not be UTF-8. */

static const size_t finding_texts[] = {
    offsetof(struct finding, function), offsetof(struct finding, subject),
    offsetof(struct finding, message),  offsetof(struct finding, label),
    offsetof(struct finding, help),     offsetof(struct finding, explained_error),
    offsetof(struct finding, parts),    offsetof(struct finding, explained_hash),
};

static GVariant *pack_text(const char *text)
{
    return g_variant_new_bytestring(text ? text : "");
}

static GVariant *pack_list(const char *const *list)
{
    return g_variant_new_bytestring_array(list, list ? -1 : 0);
}

static const char **unpack_list(GVariant *packed, size_t index, struct arena *arena)
{
    g_autoptr(GVariant) list = g_variant_get_child_value(packed, index);
    if (g_variant_n_children(list) == 0)
        return NULL;
    return arena_own(arena, g_variant_dup_bytestring_array(list, NULL), (GDestroyNotify)g_strfreev);
}

GVariant *wire_pack_job(const struct job *job)
{
    GVariantBuilder overlays = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayay)"));
    if (job->load.overlays) {
        GHashTableIter entries;
        g_hash_table_iter_init(&entries, job->load.overlays);
        for (void *path, *text; g_hash_table_iter_next(&entries, &path, &text);)
            g_variant_builder_add(&overlays, "(^ay^ay)", path, text);
    }
    return g_variant_new("(^ay@aaya(ayay)b@aay@aaybb@aaybb)", job->load.path, pack_list(job->load.flags),
                         &overlays, job->load.strict, pack_list(job->analysis.models),
                         pack_list(job->analysis.optional_rules), job->analysis.with_fixes,
                         job->analysis.with_suspensions, pack_list(job->load.databases),
                         job->load.leaves_far_headers, job->analysis.first_configuration_only);
}

static GHashTable *unpack_overlays(GVariantIter *entries, struct arena *arena)
{
    if (g_variant_iter_n_children(entries) == 0)
        return NULL;
    GHashTable *overlays = arena_table(arena, g_str_hash, g_str_equal);
    for (char *path, *text; g_variant_iter_next(entries, "(^&ay^&ay)", &path, &text);)
        g_hash_table_insert(overlays, path, text);
    return overlays;
}

struct job wire_unpack_job(GVariant *packed, struct arena *arena)
{
    enum { FLAGS_AT = 1, MODELS_AT = 4, OPTIONAL_RULES_AT = 5, DATABASES_AT = 8 };
    struct job job = {0};
    g_autoptr(GVariantIter) overlays = NULL;
    gboolean strict, with_fixes, with_suspensions, leaves_far_headers, first_only;
    g_variant_get(packed, "(^&ay@aaya(ayay)b@aay@aaybb@aaybb)", &job.load.path, NULL, &overlays, &strict,
                  NULL, NULL, &with_fixes, &with_suspensions, NULL, &leaves_far_headers, &first_only);
    job.analysis.first_configuration_only = first_only;
    job.load.leaves_far_headers = leaves_far_headers;
    job.load.databases = unpack_list(packed, DATABASES_AT, arena);
    job.load.flags = unpack_list(packed, FLAGS_AT, arena);
    job.load.overlays = unpack_overlays(overlays, arena);
    job.load.strict = strict;
    job.analysis.models = unpack_list(packed, MODELS_AT, arena);
    job.analysis.optional_rules = unpack_list(packed, OPTIONAL_RULES_AT, arena);
    job.analysis.with_fixes = with_fixes;
    job.analysis.with_suspensions = with_suspensions;
    return job;
}

static GVariant *pack_location(struct location at)
{
    return g_variant_new("(@ayuuuu)", pack_text(at.file), at.begin.line, at.begin.column, at.end.line,
                         at.end.column);
}

static struct location unpack_location(GVariant *parent, size_t index, struct report *report)
{
    struct location at;
    g_variant_get_child(parent, index, "(^&ayuuuu)", &at.file, &at.begin.line, &at.begin.column, &at.end.line,
                        &at.end.column);
    at.file = arena_string(report->arena, at.file);
    return at;
}

static GVariant *pack_fix(const struct fix *fix)
{
    GVariantBuilder edits = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayuuay)"));
    for (guint i = 0; i < fix->edits->len; i++) {
        const struct edit *edit = &g_array_index(fix->edits, struct edit, i);
        g_variant_builder_add(&edits, "(^ayuu@ay)", edit->file, edit->begin, edit->end,
                              pack_text(edit->text));
    }
    const struct premise *premise = &fix->premise;
    return g_variant_new("(@ayba(ayuuay)@ay(u@ayu@ay)b)", pack_text(fix->title), fix->is_unsafe, &edits,
                         pack_text(fix->reason), premise->kind, pack_text(premise->file), premise->brace,
                         pack_text(premise->member), fix->commutes);
}

static void unpack_fix(GVariant *packed, struct finding *finding, struct report *report)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    g_autoptr(GVariantIter) packed_edits = NULL;
    struct fix fix = {.edits = edits};
    gboolean is_unsafe, commutes;
    uint32_t kind;
    g_variant_get(packed, "(^&ayba(ayuuay)^&ay(u^&ayu^&ay)b)", &fix.title, &is_unsafe, &packed_edits,
                  &fix.reason, &kind, &fix.premise.file, &fix.premise.brace, &fix.premise.member, &commutes);
    for (struct edit edit;
         g_variant_iter_next(packed_edits, "(^&ayuu^&ay)", &edit.file, &edit.begin, &edit.end, &edit.text);)
        g_array_append_val(edits, edit);
    fix.is_unsafe = is_unsafe;
    fix.reason = *fix.reason ? fix.reason : NULL;
    fix.premise.kind = (enum premise_kind)kind;
    fix.commutes = commutes;
    report_copy_fix(report, finding, &fix);
}

static GVariant *pack_finding(const struct finding *finding)
{
    GVariantBuilder texts = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("amay"));
    for (size_t i = 0; i < G_N_ELEMENTS(finding_texts); i++) {
        const char *text = G_STRUCT_MEMBER(const char *, finding, finding_texts[i]);
        g_variant_builder_add(&texts, "m@ay", text ? pack_text(text) : NULL);
    }
    GVariantBuilder notes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" WIRE_NOTE_TYPE));
    for (guint i = 0; i < finding->notes->len; i++) {
        const struct note *note = &g_array_index(finding->notes, struct note, i);
        g_variant_builder_add(&notes, "(**)", pack_location(note->location), pack_text(note->message));
    }
    GVariantBuilder fixes = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" WIRE_FIX_TYPE));
    FOR_EACH(const struct fix *, fix, finding->fixes)
        g_variant_builder_add_value(&fixes, pack_fix(fix));
    return g_variant_new("(^ayu*a*a*a*b)", finding->rule, finding->severity, pack_location(finding->location),
                         &texts, &notes, &fixes, finding->may_have_fix);
}

static void unpack_finding(GVariant *packed, struct report *report)
{
    enum { LOCATION_AT = 2 };
    const char *rule;
    uint32_t severity;
    g_autoptr(GVariant) texts = NULL;
    g_autoptr(GVariantIter) notes = NULL;
    g_autoptr(GVariantIter) fixes = NULL;
    gboolean may_have_fix;
    g_variant_get(packed, "(^&ayu**a*a*b)", &rule, &severity, NULL, &texts, &notes, &fixes, &may_have_fix);
    struct finding *finding = report_add_finding(report, rule, unpack_location(packed, LOCATION_AT, report));
    finding->severity = (enum severity)severity;
    for (size_t i = 0; i < G_N_ELEMENTS(finding_texts); i++) {
        g_autoptr(GVariant) text = NULL;
        g_variant_get_child(texts, i, "m@ay", &text);
        G_STRUCT_MEMBER(const char *, finding, finding_texts[i]) =
            text ? arena_string(report->arena, g_variant_get_bytestring(text)) : NULL;
    }
    for (GVariant *entry; g_variant_iter_loop(notes, "*", &entry);) {
        struct note note = {.location = unpack_location(entry, 0, report)};
        g_variant_get_child(entry, 1, "^&ay", &note.message);
        note.message = arena_string(report->arena, note.message);
        g_array_append_val(finding->notes, note);
    }
    finding->may_have_fix = may_have_fix;
    for (GVariant *entry; g_variant_iter_loop(fixes, "*", &entry);)
        unpack_fix(entry, finding, report);
}

static GVariant *pack_names(const GPtrArray *names)
{
    return g_variant_new_bytestring_array((const char *const *)names->pdata, names->len);
}

static void unpack_names(GVariant *parent, size_t index, struct report *report, GPtrArray *names)
{
    for (const char **name = unpack_list(parent, index, report->arena); name && *name; name++)
        g_ptr_array_add(names, (void *)arena_string(report->arena, *name));
}

static GVariant *pack_coroutine(const struct coroutine_entry *coroutine)
{
    GVariantBuilder suspensions = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" WIRE_SUSPENSION_TYPE));
    for (guint i = 0; i < coroutine->suspensions->len; i++) {
        const struct suspension_entry *entry =
            &g_array_index(coroutine->suspensions, struct suspension_entry, i);
        g_variant_builder_add(&suspensions, "(**)", pack_location(entry->location),
                              pack_names(entry->live_names));
    }
    return g_variant_new("(^ayu*ua*b**)", coroutine->file, coroutine->line, pack_text(coroutine->name),
                         coroutine->points, &suspensions, coroutine->has_stand_ins,
                         pack_names(coroutine->missing_headers), pack_names(coroutine->configurations));
}

static void unpack_coroutine(GVariant *packed, struct report *report)
{
    enum { MISSING_HEADERS_AT = 6, CONFIGURATIONS_AT };
    const char *file, *name;
    uint32_t line, points;
    gboolean has_stand_ins;
    g_autoptr(GVariantIter) suspensions = NULL;
    g_variant_get(packed, "(^&ayu^&ayua*b**)", &file, &line, &name, &points, &suspensions, &has_stand_ins,
                  NULL, NULL);
    struct coroutine_entry *coroutine = report_add_coroutine(report, file, line, name, points);
    coroutine->has_stand_ins = has_stand_ins;
    unpack_names(packed, MISSING_HEADERS_AT, report, coroutine->missing_headers);
    unpack_names(packed, CONFIGURATIONS_AT, report, coroutine->configurations);
    for (GVariant *suspension; g_variant_iter_loop(suspensions, "*", &suspension);) {
        struct suspension_entry entry = {unpack_location(suspension, 0, report), arena_list(report->arena)};
        unpack_names(suspension, 1, report, entry.live_names);
        g_array_append_val(coroutine->suspensions, entry);
    }
}

GVariant *wire_pack_report(const struct report *report)
{
    GVariantBuilder findings = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" WIRE_FINDING_TYPE));
    FOR_EACH(const struct finding *, finding, report->findings)
        g_variant_builder_add_value(&findings, pack_finding(finding));
    GVariantBuilder coroutines = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" WIRE_COROUTINE_TYPE));
    FOR_EACH(const struct coroutine_entry *, coroutine, report->coroutines)
        g_variant_builder_add_value(&coroutines, pack_coroutine(coroutine));
    GVariantBuilder incomplete = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" WIRE_INCOMPLETE_TYPE));
    FOR_EACH(const struct incomplete *, entry, report->incomplete)
        g_variant_builder_add(&incomplete, "(^ayu^aybbb@ay@ay)", entry->file, entry->line, entry->reason,
                              entry->in_coroutine, entry->is_included, entry->has_stand_ins,
                              pack_text(entry->name), pack_text(entry->hash));
    GVariantBuilder skipped = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a" WIRE_SKIPPED_TYPE));
    FOR_EACH(const struct skipped *, entry, report->skipped)
        g_variant_builder_add(&skipped, "(^ayu)", entry->file, entry->line);
    return g_variant_new("(a*a*a*a*)", &findings, &coroutines, &incomplete, &skipped);
}

static void unpack_incomplete(GVariant *packed, struct report *report)
{
    struct incomplete entry;
    gboolean in_coroutine, is_included, has_stand_ins;
    g_variant_get(packed, "(^&ayu^&aybbb^&ay^&ay)", &entry.file, &entry.line, &entry.reason, &in_coroutine,
                  &is_included, &has_stand_ins, &entry.name, &entry.hash);
    entry.in_coroutine = in_coroutine;
    entry.is_included = is_included;
    entry.has_stand_ins = has_stand_ins;
    entry.name = *entry.name ? entry.name : NULL;
    entry.hash = *entry.hash ? entry.hash : NULL;
    report_copy_incomplete(report, &entry);
}

struct report *wire_unpack_report(GVariant *packed)
{
    struct report *report = report_new();
    g_autoptr(GVariantIter) findings = NULL;
    g_autoptr(GVariantIter) coroutines = NULL;
    g_autoptr(GVariantIter) incomplete = NULL;
    g_autoptr(GVariantIter) skipped = NULL;
    g_variant_get(packed, "(a*a*a*a*)", &findings, &coroutines, &incomplete, &skipped);
    for (GVariant *finding; g_variant_iter_loop(findings, "*", &finding);)
        unpack_finding(finding, report);
    for (GVariant *coroutine; g_variant_iter_loop(coroutines, "*", &coroutine);)
        unpack_coroutine(coroutine, report);
    for (GVariant *entry; g_variant_iter_loop(incomplete, "*", &entry);)
        unpack_incomplete(entry, report);
    for (struct skipped entry; g_variant_iter_next(skipped, "(^&ayu)", &entry.file, &entry.line);)
        report_add_skipped(report, entry);
    return report;
}

static bool send_all(int socket, const char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(socket, bytes + done, size - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(sent, 0);
    }
    return true;
}

static bool receive_all(int socket, char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t received = recv(socket, bytes + done, size - done, 0);
        if (received == 0 || (received < 0 && errno != EINTR))
            return false;
        done += (size_t)MAX(received, 0);
    }
    return true;
}

bool wire_send(int socket, GVariant *value)
{
    /* In one piece, so that the receiver wakes once. */
    size_t size = g_variant_get_size(value);
    g_autofree char *message = g_malloc(sizeof size + size);
    memcpy(message, &size, sizeof size);
    g_variant_store(value, message + sizeof size);
    return send_all(socket, message, sizeof size + size);
}

GVariant *wire_receive(int socket, const char *type)
{
    size_t size;
    if (!receive_all(socket, (char *)&size, sizeof size))
        return NULL;
    char *bytes = g_try_malloc(size);
    if (!bytes || !receive_all(socket, bytes, size)) {
        g_free(bytes);
        return NULL;
    }
    return g_variant_ref_sink(
        g_variant_new_from_data(G_VARIANT_TYPE(type), bytes, size, TRUE, g_free, bytes));
}
