#include "driver/configurations.h"

#include "base/each.h"
#include "base/limits.h"
#include "driver/macro_variants.h"
#include "lex/coroutine_text.h"
#include "lex/words.h"
#include "project/branch_solver.h"

enum progress {
    /* The next thing to try. The last three are in the order of enum licence. */
    TRY_PROJECT_BUILDS,
    TRY_FLAGS,
    TRY_FORCE,
    TRY_OPAQUE,
    /* Nothing more is tried, though another target's configuration may still read it. */
    IS_UNREAD,
    IS_SKIPPED,
    IS_DEAD, /* its conditions contradict each other */
    IS_READ,
};

/* The part of a coroutine that lies directly in one branch, or in none. */
struct target {
    const struct coroutine_text *text;
    const struct branch *branch;
    struct span word; /* its first */
    struct span site; /* the first of its words that opens or suspends, or empty */
    enum progress progress;
    bool goes_alone;
    GPtrArray *failures; /* struct incomplete, from the first configuration that had it on */
};

struct planner {
    struct arena *arena;
    struct report *held; /* owns the failures */
    const struct source *source;
    GPtrArray *targets;
    GPtrArray *attempt; /* the targets of the last configuration */
    struct settings *settings;
    GPtrArray *variants; /* the branches of driver/macro_variants.h that are yet to be tried */
    guint count;
};

static void add_targets(struct planner *planner, const struct directive_tree *tree,
                        const struct coroutine_text *text)
{
    g_autoptr(GHashTable) by_branch = g_hash_table_new(NULL, NULL);
    struct span rest = text->extent;
    for (struct span word; next_code_word(&rest, &word);) {
        const struct branch *branch = branch_at(tree, word.begin);
        if ((branch && branch->is_dead) || g_hash_table_contains(by_branch, branch))
            continue;
        struct target *target = ARENA_NEW(planner->arena, struct target);
        *target = (struct target){
            .text = text, .branch = branch, .word = word, .failures = arena_list(planner->arena)};
        g_hash_table_insert(by_branch, (void *)branch, target);
        g_ptr_array_add(planner->targets, target);
    }
    for (guint i = text->sites->len; i-- > 0;) {
        struct span site = g_array_index(text->sites, struct site, i).word;
        struct target *target = g_hash_table_lookup(by_branch, branch_at(tree, site.begin));
        if (target)
            target->site = site;
    }
}

struct planner *planner_new(struct loader *loader, const struct load_request *request, struct unit *first)
{
    struct arena *arena = arena_new();
    struct planner *planner = ARENA_NEW(arena, struct planner);
    *planner = (struct planner){arena,
                                arena_own(arena, report_new(), (GDestroyNotify)report_free),
                                first->source,
                                arena_list(arena),
                                arena_list(arena),
                                NULL,
                                arena_list(arena),
                                1};
    if (first->skipped->len == 0 && !first->macro_traits)
        return planner;
    const struct directive_tree *tree = directive_tree_of(arena, first->source);
    planner->settings = settings_new(arena, loader, request, first, tree);
    if (first->macro_traits)
        planner->variants = branches_of_macro_variants(arena, planner->settings, first, tree);
    if (first->skipped->len == 0)
        return planner;
    GPtrArray *texts =
        coroutine_texts_of(arena, first->source, tree, settings_name_traits, planner->settings);
    FOR_EACH(const struct coroutine_text *, text, texts)
        add_targets(planner, tree, text);
    return planner;
}

void planner_free(struct planner *planner)
{
    arena_free(planner->arena);
}

static uint32_t line_at(const struct planner *planner, uint32_t offset)
{
    return source_position(planner->source, offset).line;
}

/* An entry without a name is about the whole file. */
static bool costs(const struct planner *planner, const struct incomplete *entry,
                  const struct coroutine_text *text)
{
    return entry->in_coroutine && g_str_equal(entry->file, planner->source->path) &&
           (!entry->name || (entry->line >= line_at(planner, text->extent.begin) &&
                             entry->line <= line_at(planner, text->extent.end)));
}

void planner_note(struct planner *planner, const struct unit *unit, struct report *report)
{
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    FOR_EACH(struct target *, target, planner->targets) {
        if (offset_is_skipped(unit->skipped, target->word.begin))
            continue;
        bool is_first_failure = target->failures->len == 0;
        bool has_failed = false;
        FOR_EACH(struct incomplete *, entry, report->incomplete) {
            if (!costs(planner, entry, target->text))
                continue;
            has_failed = true;
            g_hash_table_add(held, entry);
            if (is_first_failure)
                g_ptr_array_add(target->failures, report_copy_incomplete(planner->held, entry));
        }
        if (!has_failed)
            target->progress = IS_READ;
        else if (target->progress < IS_UNREAD)
            target->progress = IS_UNREAD;
    }
    for (guint i = report->incomplete->len; i-- > 0;) {
        const struct incomplete *entry = report->incomplete->pdata[i];
        if (entry->name && g_hash_table_contains(held, entry))
            g_ptr_array_remove_index(report->incomplete, i);
    }
}

/* Tries one way after another, and leaves the target at the next. */
static bool plan_first(struct planner *planner, struct target *target)
{
    struct settings *settings = planner->settings;
    if (!target->branch)
        target->progress = IS_UNREAD;
    while (target->progress < IS_UNREAD) {
        enum progress way = target->progress++;
        settings_reset(settings);
        if (way == TRY_PROJECT_BUILDS) {
            if (settings_take_project_build(settings, target->branch))
                return true;
            continue;
        }
        enum licence licence = (enum licence)(way - TRY_FLAGS);
        enum solution solution = settings_turn_on(settings, target->branch, NULL, licence);
        if (solution == SOLUTION_FOUND && (licence == LICENCE_OPAQUE || settings_have_changed(settings)))
            return true;
        if (solution == SOLUTION_NONE && settings_user_prevents(settings, target->branch, licence))
            target->progress = IS_SKIPPED;
        else if (solution == SOLUTION_NONE && licence == LICENCE_OPAQUE)
            target->progress = IS_DEAD;
    }
    return false;
}

/* Returns whether any needed a setting of its own. */
static bool add_companions(struct planner *planner)
{
    g_autoptr(GPtrArray) kept_on = g_ptr_array_new();
    g_ptr_array_add(kept_on, (void *)((const struct target *)planner->attempt->pdata[0])->branch);
    guint settings_before = settings_count(planner->settings);
    FOR_EACH(struct target *, target, planner->targets) {
        if (target->progress > TRY_FLAGS || target->goes_alone || !target->branch ||
            target == planner->attempt->pdata[0] ||
            settings_turn_on(planner->settings, target->branch, kept_on, LICENCE_FLAGS) != SOLUTION_FOUND)
            continue;
        g_ptr_array_add(kept_on, (void *)target->branch);
        g_ptr_array_add(planner->attempt, target);
    }
    return settings_count(planner->settings) > settings_before;
}

static const struct configuration *plan_variant(struct planner *planner)
{
    struct settings *settings = planner->settings;
    while (planner->variants->len > 0 && planner->count < LIMIT_CONFIGURATIONS) {
        const struct branch *branch = g_ptr_array_steal_index(planner->variants, 0);
        settings_reset(settings);
        bool is_found = settings_take_project_build(settings, branch);
        for (enum licence licence = LICENCE_FLAGS; !is_found && licence < LICENCE_OPAQUE; licence++) {
            settings_reset(settings);
            is_found = settings_turn_on(settings, branch, NULL, licence) == SOLUTION_FOUND &&
                       settings_have_changed(settings);
        }
        if (is_found) {
            planner->count++;
            return settings_configuration(settings, NULL);
        }
    }
    return NULL;
}

const struct configuration *planner_next(struct planner *planner, bool *is_combined)
{
    g_ptr_array_set_size(planner->attempt, 0);
    for (guint i = 0; i < planner->targets->len && planner->count < LIMIT_CONFIGURATIONS; i++) {
        struct target *target = planner->targets->pdata[i];
        if (target->progress >= IS_UNREAD || !plan_first(planner, target))
            continue;
        g_ptr_array_add(planner->attempt, target);
        bool takes_companions = !target->goes_alone && target->progress == TRY_FORCE;
        *is_combined = takes_companions && add_companions(planner);
        planner->count++;
        return settings_configuration(planner->settings,
                                      target->progress == IS_UNREAD ? target->branch : NULL);
    }
    *is_combined = false;
    return plan_variant(planner);
}

void planner_split_last(struct planner *planner)
{
    planner->count--;
    FOR_EACH(struct target *, target, planner->attempt) {
        target->goes_alone = true;
        target->progress = MIN(target->progress, TRY_FLAGS);
    }
}

static void report_unread(const struct planner *planner, const struct target *target, struct report *report)
{
    const struct coroutine_text *text = target->text;
    const char *name = text->name ? text->name : "a coroutine";
    g_autofree char *reason =
        target->progress < IS_UNREAD
            ? g_strdup_printf(
                  "'%s' was not read: the file needs more than the limit of %d configurations; set some of "
                  "its macros with -D or -U, or split it",
                  name, LIMIT_CONFIGURATIONS)
            : g_strdup_printf(
                  "'%s' was not read: no macro values were found that turn its #if on; give them with -D",
                  name);
    struct incomplete *entry = report_add_incomplete(report, planner->source->path,
                                                     line_at(planner, target->word.begin), reason, true);
    report_identify_incomplete(report, entry, name, text->extent);
}

void planner_finish(struct planner *planner, struct report *report)
{
    const struct coroutine_text *unread = NULL;
    const struct coroutine_text *skipped = NULL;
    FOR_EACH(const struct target *, target, planner->targets) {
        const struct coroutine_text *text = target->text;
        if (target->progress == IS_SKIPPED && target->site.source && text != skipped) {
            skipped = text;
            report_add_skipped(report,
                               (struct skipped){planner->source->path, line_at(planner, target->site.begin)});
        }
        if (target->progress > IS_UNREAD || text == unread)
            continue;
        unread = text;
        FOR_EACH(const struct incomplete *, entry, target->failures)
            report_copy_incomplete(report, entry);
        if (target->failures->len == 0 && text->sites->len > 0)
            report_unread(planner, target, report);
    }
}
