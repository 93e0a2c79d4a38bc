#include "driver/known.h"

#include "base/arena.h"
#include "base/each.h"
#include "project/paths.h"

#include <string.h>

enum { LONGEST_CODE = 120 };

struct known *known_new(const char *root)
{
    struct arena *arena = arena_new();
    struct known *known = ARENA_NEW(arena, struct known);
    *known = (struct known){arena, arena_string(arena, root), arena_list(arena), arena_list(arena)};
    return known;
}

void known_free(struct known *known)
{
    arena_free(known->arena);
}

static const char *valid_string(struct known *known, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return arena_string(known->arena, valid);
}

const char *known_name(struct known *known, const char *path)
{
    g_autofree char *name = path_relative(known->root, path);
    return valid_string(known, name);
}

void known_add(struct known *known, struct known_finding entry)
{
    struct known_finding *copy = ARENA_NEW(known->arena, struct known_finding);
    copy->file = valid_string(known, entry.file);
    copy->rule = valid_string(known, entry.rule);
    copy->function = valid_string(known, entry.function);
    copy->subject = valid_string(known, entry.subject);
    copy->code = valid_string(known, entry.code);
    copy->parts = entry.parts ? valid_string(known, entry.parts) : NULL;
    g_ptr_array_add(known->findings, copy);
}

static struct known_unread *find_unread(const struct known *known, struct known_unread wanted)
{
    FOR_EACH(struct known_unread *, entry, known->unread) {
        if (g_str_equal(entry->hash, wanted.hash) && g_str_equal(entry->file, wanted.file) &&
            g_str_equal(entry->function, wanted.function))
            return entry;
    }
    return NULL;
}

void known_add_unread(struct known *known, struct known_unread entry)
{
    if (find_unread(known, entry))
        return;
    struct known_unread *copy = ARENA_NEW(known->arena, struct known_unread);
    *copy = (struct known_unread){valid_string(known, entry.file), valid_string(known, entry.function),
                                  valid_string(known, entry.hash), false};
    g_ptr_array_add(known->unread, copy);
}

static struct known_unread unread_entry(struct known *known, const struct incomplete *unread)
{
    return (struct known_unread){known_name(known, unread->file),
                                 valid_string(known, unread->name ? unread->name : ""), unread->hash, false};
}

bool known_match_unread(struct known *known, const struct incomplete *unread)
{
    struct known_unread *entry = unread->hash ? find_unread(known, unread_entry(known, unread)) : NULL;
    if (entry)
        entry->is_matched = true;
    return entry != NULL;
}

/* The start of the line, with each run of blanks as one space. */
static char *code_at(struct location location, struct texts *texts)
{
    const struct source *source = texts_get(texts, location.file);
    struct span line = source ? source_line(source, location.begin.line) : (struct span){0};
    GString *code = g_string_new(NULL);
    for (uint32_t at = line.begin; source && at < line.end && code->len < LONGEST_CODE; at++) {
        if (!g_ascii_isspace(source->text[at]))
            g_string_append_c(code, source->text[at]);
        else if (code->len > 0 && code->str[code->len - 1] != ' ')
            g_string_append_c(code, ' ');
    }
    return g_strchomp(g_string_free(code, FALSE));
}

static void add_finding(struct known *known, const struct finding *finding, struct texts *texts)
{
    g_autofree char *code = code_at(finding->location, texts);
    known_add(known,
              (struct known_finding){known_name(known, finding->location.file), finding->rule,
                                     finding->function, finding->subject, code, finding->parts, false});
}

void known_add_report(struct known *known, const struct report *report, struct texts *texts, bool strict)
{
    FOR_EACH(const struct finding *, finding, report->findings) {
        add_finding(known, finding, texts);
        struct incomplete explained = explained_incomplete(finding);
        if (explained.reason && explained.hash)
            known_add_unread(known, unread_entry(known, &explained));
    }
    FOR_EACH(const struct incomplete *, entry, report->incomplete) {
        if (entry->hash && (strict || entry->in_coroutine))
            known_add_unread(known, unread_entry(known, entry));
    }
}

static bool lies_in_any(const char *part, char **wholes)
{
    for (; *wholes; wholes++) {
        if (g_str_has_prefix(part, *wholes) && strchr(".[", part[strlen(*wholes)]))
            return true;
    }
    return false;
}

/* 0 if the old entry has every part that the present one has. */
static int lacks_part(const void *old_entry, const void *present_entry)
{
    const struct known_finding *old = old_entry;
    const struct known_finding *present = present_entry;
    if (!old->parts || !present->parts)
        return old->parts != NULL;
    g_auto(GStrv) listed = g_strsplit(old->parts, " ", -1);
    g_auto(GStrv) parts = g_strsplit(present->parts, " ", -1);
    for (char **part = parts; *part; part++) {
        if (!lies_in_any(*part, listed))
            return 1;
    }
    return 0;
}

static char *key_of(const struct known_finding *entry, bool with_code)
{
    return g_strdup_printf("%zu:%s %s %zu:%s %zu:%s %s", strlen(entry->file), entry->file, entry->rule,
                           strlen(entry->function), entry->function, strlen(entry->subject), entry->subject,
                           with_code ? entry->code : "");
}

static void pair_up(struct known *old, struct known *present, bool with_code)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_queue_free);
    FOR_EACH(struct known_finding *, entry, old->findings) {
        g_autofree char *key = key_of(entry, with_code);
        GQueue *alike = g_hash_table_lookup(waiting, key);
        if (!alike) {
            alike = g_queue_new();
            g_hash_table_insert(waiting, g_steal_pointer(&key), alike);
        }
        if (!entry->is_matched)
            g_queue_push_tail(alike, entry);
    }
    FOR_EACH(struct known_finding *, entry, present->findings) {
        g_autofree char *key = key_of(entry, with_code);
        GQueue *alike = entry->is_matched ? NULL : g_hash_table_lookup(waiting, key);
        GList *link = alike ? g_queue_find_custom(alike, entry, lacks_part) : NULL;
        if (!link)
            continue;
        struct known_finding *partner = link->data;
        partner->is_matched = entry->is_matched = true;
        g_queue_delete_link(alike, link);
    }
}

void known_match(struct known *known, const struct report *report, struct texts *texts, GHashTable *matched)
{
    FOR_EACH(struct known_finding *, entry, known->findings)
        entry->is_matched = false;
    g_autoptr(Known) present = known_new(known->root);
    FOR_EACH(const struct finding *, finding, report->findings)
        add_finding(present, finding, texts);
    /* Unchanged lines pair first, so that of two like findings the added one is left over. */
    pair_up(known, present, true);
    pair_up(known, present, false);
    FOR_EACH(const struct known_finding *, entry, present->findings) {
        if (entry->is_matched)
            g_hash_table_add(matched, report->findings->pdata[entry_at]);
    }
}

static int compare_entries(const void *left, const void *right)
{
    const struct known_finding *a = *(void *const *)left;
    const struct known_finding *b = *(void *const *)right;
    const char *const pairs[][2] = {{a->file, b->file},       {a->rule, b->rule}, {a->function, b->function},
                                    {a->subject, b->subject}, {a->code, b->code}, {a->parts, b->parts}};
    int order = 0;
    for (size_t i = 0; order == 0 && i < G_N_ELEMENTS(pairs); i++)
        order = g_strcmp0(pairs[i][0], pairs[i][1]);
    return order;
}

static int compare_unread(const void *left, const void *right)
{
    const struct known_unread *a = *(void *const *)left;
    const struct known_unread *b = *(void *const *)right;
    int order = strcmp(a->file, b->file);
    if (order == 0)
        order = strcmp(a->function, b->function);
    return order != 0 ? order : strcmp(a->hash, b->hash);
}

void known_sort(struct known *known)
{
    g_ptr_array_sort(known->findings, compare_entries);
    g_ptr_array_sort(known->unread, compare_unread);
}
