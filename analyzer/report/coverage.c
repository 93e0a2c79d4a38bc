#include "report/coverage.h"

#include "base/arena.h"
#include "base/each.h"

#include <string.h>

static struct remedy *remedy_for(struct coverage *coverage, GHashTable *remedies, const char *text)
{
    struct remedy *remedy = g_hash_table_lookup(remedies, text);
    if (!remedy) {
        remedy = ARENA_NEW(coverage->arena, struct remedy);
        remedy->text = arena_string(coverage->arena, text);
        g_hash_table_insert(remedies, (void *)remedy->text, remedy);
        g_ptr_array_add(coverage->remedies, remedy);
    }
    return remedy;
}

static struct covered *add_entry(struct coverage *coverage, struct covered entry)
{
    struct covered *kept = ARENA_NEW(coverage->arena, struct covered);
    *kept = entry;
    g_ptr_array_add(coverage->entries, kept);
    return kept;
}

/* A coroutine may be read in one configuration, and have an unread part in another. */
static struct covered *find_read_part(const struct coverage *coverage, const struct incomplete *unread)
{
    struct covered *found = NULL;
    FOR_EACH(struct covered *, entry, coverage->entries) {
        if (entry->reading != UNREAD && entry->line <= unread->line &&
            g_strcmp0(entry->name, unread->name) == 0 && g_str_equal(entry->file, unread->file))
            found = entry;
    }
    return found;
}

/* Where the name was the subject of the sentence, "it" takes its place. */
static const char *cause_of(struct coverage *coverage, const struct incomplete *unread)
{
    static const char preamble[] = " was not read: ";
    const char *cause = incomplete_cause(unread);
    if (g_str_has_prefix(cause, preamble))
        return cause + strlen(preamble);
    return cause[0] == ' ' ? arena_printf(coverage->arena, "it%s", cause) : cause;
}

static void add_unread(struct coverage *coverage, const struct report *report, GHashTable *remedies)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH(const struct incomplete *, unread, report->incomplete) {
        /* One coroutine may have several errors, of which the first is the one to mend. */
        if (!unread->in_coroutine ||
            !g_hash_table_add(seen, g_strconcat(unread->file, "\n", unread->hash, NULL)))
            continue;
        struct covered *entry = find_read_part(coverage, unread);
        if (!entry)
            entry = add_entry(coverage, (struct covered){unread->file, unread->line, unread->name,
                                                         .configurations = arena_list(coverage->arena)});
        entry->reading = UNREAD;
        entry->cause = cause_of(coverage, unread);
        remedy_for(coverage, remedies, entry->cause)->unread++;
    }
}

static void add_stand_in_remedies(struct coverage *coverage, const struct coroutine_entry *coroutine,
                                  GHashTable *remedies)
{
    static const char for_names[] = "a name is not declared, or an expression does not compile; give the "
                                    "file's compiler flags with -p or after --";
    if (coroutine->missing_headers->len == 0)
        remedy_for(coverage, remedies, for_names)->with_stand_ins++;
    FOR_EACH(const char *, header, coroutine->missing_headers) {
        g_autofree char *text = g_strdup_printf(
            "the header '%s' was not found; install or generate it, or give its folder with -p or `-- -I DIR`",
            header);
        remedy_for(coverage, remedies, text)->with_stand_ins++;
    }
}

static int compare_numbers(guint a, guint b)
{
    return (a > b) - (a < b);
}

static int by_position(const void *left, const void *right)
{
    const struct covered *a = *(void *const *)left;
    const struct covered *b = *(void *const *)right;
    int order = strcmp(a->file, b->file);
    return order != 0 ? order : compare_numbers(a->line, b->line);
}

static int by_gain(const void *left, const void *right)
{
    const struct remedy *a = *(void *const *)left;
    const struct remedy *b = *(void *const *)right;
    int order = compare_numbers(b->unread, a->unread);
    if (order == 0)
        order = compare_numbers(b->with_stand_ins, a->with_stand_ins);
    return order != 0 ? order : strcmp(a->text, b->text);
}

struct coverage *coverage_of(const struct report *report)
{
    struct arena *arena = arena_new();
    struct coverage *coverage = ARENA_NEW(arena, struct coverage);
    *coverage =
        (struct coverage){.arena = arena, .entries = arena_list(arena), .remedies = arena_list(arena)};
    GHashTable *remedies = arena_table(arena, g_str_hash, g_str_equal);
    FOR_EACH(const struct coroutine_entry *, read, report->coroutines)
        add_entry(coverage, (struct covered){read->file, read->line, read->name,
                                             read->has_stand_ins ? READ_WITH_STAND_INS : READ_IN_FULL,
                                             read->configurations, NULL});
    add_unread(coverage, report, remedies);
    FOR_EACH(const struct covered *, entry, coverage->entries) {
        if (entry->reading == READ_WITH_STAND_INS)
            add_stand_in_remedies(coverage, report->coroutines->pdata[entry_at], remedies);
        if (entry->name)
            coverage->counts[entry->reading]++;
        else
            coverage->unread_files++;
    }
    g_ptr_array_sort(coverage->entries, by_position);
    g_ptr_array_sort(coverage->remedies, by_gain);
    return coverage;
}

void coverage_free(struct coverage *coverage)
{
    arena_free(coverage->arena);
}

guint coverage_total(const struct coverage *coverage)
{
    return coverage->entries->len - coverage->unread_files;
}

char *coverage_counts(const struct coverage *coverage)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%u read, %u read with stand-ins, %u unread", coverage->counts[READ_IN_FULL],
                    coverage->counts[READ_WITH_STAND_INS], coverage->counts[UNREAD]);
    if (coverage->unread_files > 0)
        g_string_append_printf(text, ", and %u unread file%s", coverage->unread_files,
                               coverage->unread_files == 1 ? "" : "s");
    return g_string_free(text, FALSE);
}
