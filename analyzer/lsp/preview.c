#include "lsp/preview.h"

#include "base/each.h"
#include "rules/unused_suppression.h"

/* A shorter text is checked in all its configurations before anyone notices. */
enum { LONG_TEXT_BYTES = 8 * 1024 };

static bool has_several_configurations(const struct report *report)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    FOR_EACH(const struct coroutine_entry *, entry, report->coroutines) {
        FOR_EACH(char *, name, entry->configurations)
            g_hash_table_add(names, name);
    }
    return g_hash_table_size(names) > 1;
}

bool preview_pays(const struct report *full, const struct source *text)
{
    return text->length >= LONG_TEXT_BYTES && has_several_configurations(full) && preview_may_be_shown(full);
}

bool preview_may_be_shown(const struct report *preview)
{
    FOR_EACH(const struct incomplete *, entry, preview->incomplete) {
        if (entry->in_coroutine)
            return false;
    }
    FOR_EACH(const struct finding *, finding, preview->findings) {
        if (g_str_equal(finding->rule, rule_unused_suppression.id))
            return false;
    }
    return true;
}

static bool follow(struct report *preview, const struct document *document, struct location *location)
{
    if (!g_str_equal(location->file, document->source->path))
        return true;
    struct span span = document_follow(document, *location);
    if (span.source)
        *location = report_locate(preview, span);
    return span.source != NULL;
}

void preview_carry_over(struct report *preview, const struct document *document)
{
    /* A finding that other configurations may take back has them checked at once. */
    if (has_several_configurations(preview))
        return;
    FOR_EACH(const struct finding *, finding, document->report->findings) {
        struct location location = finding->location;
        if (!finding_configuration(finding) || !follow(preview, document, &location))
            continue;
        struct finding *copy = report_copy_finding(preview, finding);
        copy->location = location;
        g_ptr_array_set_size(copy->fixes, 0);
        for (guint i = copy->notes->len; i-- > 0;) {
            if (!follow(preview, document, &g_array_index(copy->notes, struct note, i).location))
                g_array_remove_index(copy->notes, i);
        }
    }
}
