#include "driver/choices.h"

#include "base/each.h"
#include "lex/directives.h"
#include "lex/words.h"

/* The branches of one #if, or of several with no code between them. */
struct choice {
    struct span whole;
    GPtrArray *branches;
};

struct reading {
    GArray *skipped;
    GHashTable *findings; /* their keys */
    bool is_real, is_complete;
};

/* A finding, and a choice in its function that its configuration did not make. */
struct doubt {
    const char *key;
    const struct reading *reading;
    const struct choice *choice;
    struct span function;
    GArray *offsets; /* of the finding and its notes */
};

struct choices {
    struct arena *arena;
    const struct source *source;
    const struct directive_tree *tree; /* made for the first finding, like the list */
    GPtrArray *list;
    GPtrArray *readings, *doubts;
};

struct choices *choices_new(const struct source *source)
{
    struct arena *arena = arena_new();
    struct choices *choices = ARENA_NEW(arena, struct choices);
    *choices = (struct choices){arena, source, NULL, arena_list(arena), arena_list(arena), arena_list(arena)};
    return choices;
}

void choices_free(struct choices *choices)
{
    arena_free(choices->arena);
}

/* The message may differ between configurations, as it names a suspension or a member. */
char *finding_key(const struct finding *finding)
{
    return g_strdup_printf("%s %u %u %s %s", finding->rule, finding->location.begin.line,
                           finding->location.begin.column, finding->subject, finding->location.file);
}

static bool has_code(struct span text)
{
    return next_code_word(&text, &(struct span){0});
}

static void list_choices(struct choices *choices)
{
    choices->tree = directive_tree_of(choices->arena, choices->source);
    g_autoptr(GHashTable) last_by_parent = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct branch *, branch, choices->tree->branches) {
        if (branch->is_dead || branch->is_include_guard || !has_code(branch->body))
            continue;
        struct choice *choice = g_hash_table_lookup(last_by_parent, branch->parent);
        if (!choice ||
            has_code((struct span){choices->source, choice->whole.end, branch->opening.whole.begin})) {
            choice = ARENA_NEW(choices->arena, struct choice);
            *choice = (struct choice){branch->opening.whole, arena_list(choices->arena)};
            g_hash_table_insert(last_by_parent, (void *)branch->parent, choice);
        }
        choice->whole.end = branch->body.end;
        g_ptr_array_add(choice->branches, branch);
        if (choice->branches->len == 2)
            g_ptr_array_add(choices->list, choice);
    }
}

/* A skipped range runs from the directive that begins it to the one that ends it. */
static bool is_on(const struct branch *branch, const struct reading *reading)
{
    return !branch || !offset_is_skipped(reading->skipped, branch->body.end - 1);
}

static bool is_made(const struct choice *choice, const struct reading *reading)
{
    FOR_EACH(const struct branch *, branch, choice->branches) {
        if (is_on(branch, reading))
            return true;
    }
    return false;
}

static void add_offset(const struct choices *choices, GArray *offsets, struct location location)
{
    if (!g_str_equal(location.file, choices->source->path))
        return;
    uint32_t offset = source_offset(choices->source, location.begin);
    g_array_append_val(offsets, offset);
}

static struct span function_at(const struct choices *choices, const struct unit *unit, uint32_t offset)
{
    FOR_EACH(const struct function *, function, unit->functions) {
        struct span extent = function->extent;
        if (extent.source && extent.begin <= offset && offset < extent.end &&
            g_str_equal(extent.source->path, choices->source->path))
            return (struct span){choices->source, extent.begin, extent.end};
    }
    return (struct span){0};
}

static void add_doubts(struct choices *choices, const struct unit *unit, const struct finding *finding,
                       struct doubt doubt)
{
    doubt.offsets =
        arena_own(choices->arena, g_array_new(FALSE, FALSE, sizeof(uint32_t)), (GDestroyNotify)g_array_unref);
    add_offset(choices, doubt.offsets, finding->location);
    if (doubt.offsets->len == 0)
        return;
    doubt.function = function_at(choices, unit, g_array_index(doubt.offsets, uint32_t, 0));
    for (guint i = 0; i < finding->notes->len; i++)
        add_offset(choices, doubt.offsets, g_array_index(finding->notes, struct note, i).location);
    FOR_EACH(const struct choice *, choice, choices->list) {
        const struct branch *first = choice->branches->pdata[0];
        if (!doubt.function.source || !span_contains(doubt.function, choice->whole) ||
            is_made(choice, doubt.reading) || !is_on(first->parent, doubt.reading))
            continue;
        struct doubt *kept = ARENA_NEW(choices->arena, struct doubt);
        *kept = doubt;
        kept->choice = choice;
        g_ptr_array_add(choices->doubts, kept);
    }
}

void choices_note(struct choices *choices, const struct unit *unit, const struct report *report, bool is_real)
{
    struct arena *arena = choices->arena;
    struct reading *reading = ARENA_NEW(arena, struct reading);
    *reading = (struct reading){arena_own(arena, g_array_copy(unit->skipped), (GDestroyNotify)g_array_unref),
                                arena_table(arena, g_str_hash, g_str_equal), is_real, true};
    g_ptr_array_add(choices->readings, reading);
    FOR_EACH(const struct incomplete *, entry, report->incomplete)
        reading->is_complete &= !entry->in_coroutine;
    bool may_lack_code = !is_real && choices->source && unit->skipped->len > 0 && report->findings->len > 0;
    if (may_lack_code && !choices->tree)
        list_choices(choices);
    FOR_EACH(const struct finding *, finding, report->findings) {
        char *key = arena_own(arena, finding_key(finding), g_free);
        g_hash_table_add(reading->findings, key);
        if (may_lack_code && choices->list->len > 0)
            add_doubts(choices, unit, finding, (struct doubt){.key = key, .reading = reading});
    }
}

bool choices_are_open(const struct choices *choices)
{
    return choices->doubts->len > 0;
}

bool choices_may_be_settled_by(const struct choices *choices, const struct report *report)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    FOR_EACH(const struct finding *, finding, report->findings)
        g_hash_table_add(keys, finding_key(finding));
    FOR_EACH(const struct doubt *, doubt, choices->doubts) {
        if (!g_hash_table_contains(keys, doubt->key))
            return true;
    }
    return false;
}

/* The reading has all the code that the finding names, and no more of the function's but the choice. */
static bool differs_by_choice(const struct choices *choices, const struct doubt *doubt,
                              const struct reading *reading)
{
    for (guint i = 0; i < doubt->offsets->len; i++) {
        if (offset_is_skipped(reading->skipped, g_array_index(doubt->offsets, uint32_t, i)))
            return false;
    }
    FOR_EACH(const struct branch *, branch, choices->tree->branches) {
        if (span_contains(doubt->function, branch->body) &&
            !span_contains(doubt->choice->whole, branch->body) && is_on(branch, reading) &&
            !is_on(branch, doubt->reading))
            return false;
    }
    return reading->is_complete;
}

static bool is_cured(const struct choices *choices, const struct doubt *doubt)
{
    bool has_cure = false;
    FOR_EACH(const struct reading *, reading, choices->readings) {
        bool makes_choice = is_made(doubt->choice, reading);
        if ((makes_choice || reading->is_real) && g_hash_table_contains(reading->findings, doubt->key))
            return false;
        has_cure = has_cure || (makes_choice && differs_by_choice(choices, doubt, reading));
    }
    return has_cure;
}

void choices_drop_cured(const struct choices *choices, struct report *report)
{
    g_autoptr(GHashTable) cured = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const struct doubt *, doubt, choices->doubts) {
        if (is_cured(choices, doubt))
            g_hash_table_add(cured, (void *)doubt->key);
    }
    for (guint i = report->findings->len; g_hash_table_size(cured) > 0 && i-- > 0;) {
        const struct finding *finding = report->findings->pdata[i];
        g_autofree char *key = finding_key(finding);
        if (g_hash_table_contains(cured, key) && !finding->explained_error)
            g_ptr_array_remove_index(report->findings, i);
    }
}
