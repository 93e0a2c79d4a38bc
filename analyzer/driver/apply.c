#include "driver/apply.h"

#include "base/each.h"
#include "driver/premises.h"
#include "driver/verdict.h"

/* Each round removes a finding, so this only guards against fixes that keep uncovering one another. */
enum { MAX_ROUNDS = 1000 };

struct fixer {
    const struct fix_request *request;
    GHashTable *changes; /* path -> struct change */
};

/* Fixes that are made together. */
struct plan {
    GArray *edits; /* by file, then by place */
    GPtrArray *findings;
    GArray *commuting; /* bool: for each edit, whether its fix commutes */
};

/* All edits of a round refer to the texts that it began with. */
struct round {
    struct fixer *fixer;
    const struct report *before;
    struct plan accepted;
    struct report *after; /* NULL until something is accepted */
    GArray *refusals;
};

struct candidate {
    const struct finding *finding;
    const struct fix *fix;
};

static struct plan plan_new(void)
{
    return (struct plan){g_array_new(FALSE, FALSE, sizeof(struct edit)), g_ptr_array_new(),
                         g_array_new(FALSE, FALSE, sizeof(bool))};
}

static void plan_clear(struct plan *plan)
{
    g_array_unref(plan->edits);
    g_ptr_array_unref(plan->findings);
    g_array_unref(plan->commuting);
}

static const struct edit *edit_at(const GArray *edits, guint index)
{
    return &g_array_index(edits, struct edit, index);
}

static bool edits_equal(const struct edit *a, const struct edit *b)
{
    return a->begin == b->begin && compare_edits(a, b) == 0 && g_str_equal(a->text, b->text);
}

static bool edits_clash(const struct edit *a, const struct edit *b, bool may_touch)
{
    return g_str_equal(a->file, b->file) &&
           (may_touch ? (a->begin < b->end && b->begin < a->end) || edits_equal(a, b)
                      : a->begin <= b->end && b->begin <= a->end);
}

/* NULL for a file that cannot be read. */
static struct change *change_of(struct fixer *fixer, const char *path)
{
    struct change *change = g_hash_table_lookup(fixer->changes, path);
    struct source *source = change ? NULL : source_read(path, fixer->request->overlays, NULL);
    if (source) {
        change = change_new(source);
        g_hash_table_insert(fixer->changes, g_strdup(path), change);
    }
    return change;
}

/* In order and each once; NULL if they overlap or lie outside their files. */
static GArray *sound_edits(struct fixer *fixer, const struct fix *fix)
{
    g_autoptr(GArray) sorted = g_array_copy(fix->edits);
    g_array_sort(sorted, compare_edits); /* stable, so insertions at one place keep their order */
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(struct edit));
    for (guint i = 0; i < sorted->len; i++) {
        const struct edit *edit = edit_at(sorted, i);
        const struct edit *last = i > 0 ? edit - 1 : NULL;
        if (last && edits_equal(last, edit))
            continue;
        const struct change *change = change_of(fixer, edit->file);
        bool overlaps = last && g_str_equal(last->file, edit->file) && last->end > edit->begin;
        if (!change || overlaps || edit->begin > edit->end || edit->end > change->after->len)
            return NULL;
        g_array_append_val(edits, *edit);
    }
    return edits->len > 0 ? g_steal_pointer(&edits) : NULL;
}

/* How many of the edits do not come after `edit`. */
static guint rank_of(const GArray *edits, const struct edit *edit)
{
    guint low = 0;
    for (guint high = edits->len; low < high;) {
        guint middle = (low + high) / 2;
        if (compare_edits(edit_at(edits, middle), edit) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/*
 * A fix that is wholly in the plan comes free. One that shares an edit with it, or touches it and does not
 * commute, waits for the next round, where it is made anew.
 */
static void plan_add(struct plan *plan, struct candidate candidate, const GArray *edits)
{
    bool is_contained = true, clashes = false;
    for (guint i = 0; i < edits->len; i++) {
        const struct edit *edit = edit_at(edits, i);
        guint rank = rank_of(plan->edits, edit);
        bool is_there = false;
        for (guint k = MIN(rank + 1, plan->edits->len); k-- > 0;) {
            const struct edit *other = edit_at(plan->edits, k);
            is_there |= edits_equal(other, edit);
            clashes |=
                edits_clash(other, edit, candidate.fix->commutes && g_array_index(plan->commuting, bool, k));
            if (k < rank && compare_edits(other, edit) != 0)
                break;
        }
        is_contained &= is_there;
    }
    for (guint i = 0; !clashes && i < edits->len; i++) {
        guint rank = rank_of(plan->edits, edit_at(edits, i));
        g_array_insert_vals(plan->edits, rank, edit_at(edits, i), 1);
        g_array_insert_val(plan->commuting, rank, candidate.fix->commutes);
    }
    if (!clashes || is_contained)
        g_ptr_array_add(plan->findings, (void *)candidate.finding);
}

/* How many edits, from that one on, are to its file. */
static guint file_run(const GArray *edits, guint first)
{
    guint end = first + 1;
    while (end < edits->len && g_str_equal(edit_at(edits, end)->file, edit_at(edits, first)->file))
        end++;
    return end - first;
}

static bool is_changed(const struct change *change)
{
    return !g_str_equal(change->before->text, change->after->str);
}

static struct report *check_with(struct fixer *fixer, const GArray *edits)
{
    g_autoptr(GHashTable) overlays = g_hash_table_new(g_str_hash, g_str_equal);
    GHashTableIter entries;
    if (fixer->request->overlays) {
        g_hash_table_iter_init(&entries, fixer->request->overlays);
        for (void *path, *text; g_hash_table_iter_next(&entries, &path, &text);)
            g_hash_table_insert(overlays, path, text);
    }
    g_hash_table_iter_init(&entries, fixer->changes);
    for (void *path, *change; g_hash_table_iter_next(&entries, &path, &change);) {
        if (is_changed(change))
            g_hash_table_insert(overlays, path, ((struct change *)change)->after->str);
    }
    g_autoptr(GPtrArray) previews = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; edits && i < edits->len; i += file_run(edits, i)) {
        const struct edit *first = edit_at(edits, i);
        GString *preview = change_preview(change_of(fixer, first->file), first, file_run(edits, i));
        g_hash_table_insert(overlays, (void *)first->file, preview->str);
        g_ptr_array_add(previews, g_string_free(preview, FALSE));
    }
    struct report *report = fixer->request->check(overlays, fixer->request->data);
    check_premises(report, overlays);
    return report;
}

/* Accepts the candidates that fit beside those accepted, or else gives the reason against them. */
static const char *try_together(struct round *round, const struct candidate *candidates, size_t count)
{
    struct plan plan = {g_array_copy(round->accepted.edits),
                        g_ptr_array_copy(round->accepted.findings, NULL, NULL),
                        g_array_copy(round->accepted.commuting)};
    const char *objection = NULL;
    for (size_t i = 0; i < count && !objection; i++) {
        g_autoptr(GArray) edits = sound_edits(round->fixer, candidates[i].fix);
        if (edits)
            plan_add(&plan, candidates[i], edits);
        else
            objection = "it does not fit the file's text";
    }
    if (!objection && plan.edits->len > round->accepted.edits->len) {
        g_autoptr(Report) after = check_with(round->fixer, plan.edits);
        objection = fix_objection(round->before, plan.findings, after);
        if (!objection) {
            struct plan outdated = round->accepted;
            round->accepted = plan;
            plan = outdated;
            g_clear_pointer(&round->after, report_free);
            round->after = g_steal_pointer(&after);
        }
    }
    plan_clear(&plan);
    return objection;
}

/* The best allowed fix after `previous`, which may be NULL. */
static const struct fix *next_fix(const struct fixer *fixer, const struct finding *finding,
                                  const struct fix *previous)
{
    FOR_EACH(const struct fix *, fix, finding->fixes) {
        if (!previous && (!fix->is_unsafe || fixer->request->allow_unsafe))
            return fix;
        if (fix == previous)
            previous = NULL;
    }
    return NULL;
}

/* Halves the candidates until those to blame stand alone. */
static void try_candidates(struct round *round, struct candidate *candidates, size_t count)
{
    const char *objection = try_together(round, candidates, count);
    if (!objection)
        return;
    if (count > 1) {
        try_candidates(round, candidates, count / 2);
        try_candidates(round, candidates + count / 2, count - count / 2);
        return;
    }
    candidates->fix = next_fix(round->fixer, candidates->finding, candidates->fix);
    struct refusal refusal = {candidates->finding, objection};
    if (candidates->fix)
        try_candidates(round, candidates, 1);
    else
        g_array_append_val(round->refusals, refusal);
}

static struct round round_begin(struct fixer *fixer, const struct report *before, struct fix_outcome *outcome)
{
    g_array_set_size(outcome->refusals, 0);
    return (struct round){fixer, before, plan_new(), NULL, outcome->refusals};
}

/* Makes the accepted edits. Gives the report that follows them, or NULL if there are none. */
static struct report *round_end(struct round *round, struct fix_outcome *outcome)
{
    const GArray *edits = round->accepted.edits;
    for (guint i = 0; i < edits->len; i += file_run(edits, i))
        change_apply(change_of(round->fixer, edit_at(edits, i)->file), edit_at(edits, i), file_run(edits, i));
    if (round->after) {
        guint before = round->before->findings->len, after = round->after->findings->len;
        outcome->fixed += MAX(round->accepted.findings->len, before > after ? before - after : 0);
        g_array_set_size(outcome->refusals, 0);
    }
    plan_clear(&round->accepted);
    return round->after;
}

static struct report *run_round(struct fixer *fixer, struct fix_outcome *outcome)
{
    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    FOR_EACH(const struct finding *, finding, outcome->report->findings) {
        struct candidate candidate = {finding, next_fix(fixer, finding, NULL)};
        if (candidate.fix)
            g_array_append_val(candidates, candidate);
    }
    struct round round = round_begin(fixer, outcome->report, outcome);
    if (candidates->len > 0)
        try_candidates(&round, &g_array_index(candidates, struct candidate, 0), candidates->len);
    return round_end(&round, outcome);
}

static struct fixer fixer_new(const struct fix_request *request)
{
    return (struct fixer){request, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

static struct fix_outcome *outcome_new(void)
{
    struct fix_outcome *outcome = g_new0(struct fix_outcome, 1);
    outcome->changes = g_ptr_array_new_with_free_func((GDestroyNotify)change_free);
    outcome->refusals = g_array_new(FALSE, FALSE, sizeof(struct refusal));
    return outcome;
}

static int compare_changes(const void *a, const void *b)
{
    return strcmp((*(struct change *const *)a)->before->path, (*(struct change *const *)b)->before->path);
}

static struct fix_outcome *fixer_finish(struct fixer *fixer, struct fix_outcome *outcome)
{
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, fixer->changes);
    for (void *change; g_hash_table_iter_next(&entries, NULL, &change);) {
        if (is_changed(change))
            g_ptr_array_add(outcome->changes, change);
        else
            change_free(change);
    }
    g_hash_table_unref(fixer->changes);
    g_ptr_array_sort(outcome->changes, compare_changes);
    return outcome;
}

struct fix_outcome *fix_all(const struct fix_request *request)
{
    struct fixer fixer = fixer_new(request);
    struct fix_outcome *outcome = outcome_new();
    outcome->report = check_with(&fixer, NULL);
    for (int rounds = 0; rounds < MAX_ROUNDS; rounds++) {
        struct report *after = run_round(&fixer, outcome);
        if (!after)
            break;
        report_free(outcome->report);
        outcome->report = after;
    }
    return fixer_finish(&fixer, outcome);
}

struct fix_outcome *fix_one(const struct fix_request *request, const struct report *report,
                            const struct finding *finding, const struct fix *fix)
{
    struct fixer fixer = fixer_new(request);
    struct fix_outcome *outcome = outcome_new();
    struct round round = round_begin(&fixer, report, outcome);
    struct refusal refusal = {finding, try_together(&round, &(struct candidate){finding, fix}, 1)};
    struct report *after = round_end(&round, outcome);
    if (after)
        report_free(after);
    else
        g_array_append_val(outcome->refusals, refusal);
    return fixer_finish(&fixer, outcome);
}

void fix_outcome_free(struct fix_outcome *outcome)
{
    g_ptr_array_unref(outcome->changes);
    g_clear_pointer(&outcome->report, report_free);
    g_array_unref(outcome->refusals);
    g_free(outcome);
}
