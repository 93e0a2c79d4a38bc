#include "project/known.h"

#include "base/arena.h"
#include "base/each.h"
#include "project/paths.h"

#include <string.h>

enum { LONGEST_CODE = 120 };

struct known *known_new(const char *root)
{
    struct arena *arena = arena_new();
    struct known *known = ARENA_NEW(arena, struct known);
    *known = (struct known){arena, arena_string(arena, root), arena_list(arena)};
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
    g_ptr_array_add(known->findings, copy);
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

void known_add_finding(struct known *known, const struct finding *finding, struct texts *texts)
{
    g_autofree char *code = code_at(finding->location, texts);
    known_add(known, (struct known_finding){known_name(known, finding->location.file), finding->rule,
                                            finding->function, finding->subject, code, false});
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
        struct known_finding *partner = alike ? g_queue_pop_head(alike) : NULL;
        if (partner)
            partner->is_matched = entry->is_matched = true;
    }
}

void known_match(struct known *known, const struct report *report, struct texts *texts, GHashTable *matched)
{
    FOR_EACH(struct known_finding *, entry, known->findings)
        entry->is_matched = false;
    g_autoptr(Known) present = known_new(known->root);
    FOR_EACH(const struct finding *, finding, report->findings)
        known_add_finding(present, finding, texts);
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
    const char *const pairs[][2] = {{a->file, b->file},
                                    {a->rule, b->rule},
                                    {a->function, b->function},
                                    {a->subject, b->subject},
                                    {a->code, b->code}};
    int order = 0;
    for (size_t i = 0; order == 0 && i < G_N_ELEMENTS(pairs); i++)
        order = strcmp(pairs[i][0], pairs[i][1]);
    return order;
}

void known_sort(struct known *known)
{
    g_ptr_array_sort(known->findings, compare_entries);
}
