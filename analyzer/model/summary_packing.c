#include "model/summary_packing.h"

#include "base/each.h"

GVariant *summary_pack(const struct summary *summary)
{
    GVariantBuilder clauses = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(PACKED_SUMMARY_TYPE));
    FOR_EACH(const struct clause *, clause, summary->clauses) {
        GVariantBuilder calls = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayuuuuayay)"));
        for (const struct witness *call = clause->witness; call; call = call->next)
            g_variant_builder_add(&calls, "(^ayuuuu^ay^ay)", call->file, call->begin.line, call->begin.column,
                                  call->end.line, call->end.column, call->caller, call->callee);
        g_autofree char *text =
            summary_text(&(struct summary){&(GPtrArray){(void *[]){(void *)clause}, 1}, clause->kinds});
        g_variant_builder_add(&clauses, "(sa(ayuuuuayay))", text, &calls);
    }
    return g_variant_builder_end(&clauses);
}

static const struct witness *unpack_witnesses(struct arena *arena, GVariant *calls)
{
    const struct witness *next = NULL;
    for (gsize i = g_variant_n_children(calls); i-- > 0;) {
        struct witness call;
        g_variant_get_child(calls, i, "(^&ayuuuu^&ay^&ay)", &call.file, &call.begin.line, &call.begin.column,
                            &call.end.line, &call.end.column, &call.caller, &call.callee);
        struct witness *kept = ARENA_NEW(arena, struct witness);
        *kept = (struct witness){
            arena_string(arena, call.file),   call.begin, call.end, arena_string(arena, call.caller),
            arena_string(arena, call.callee), next};
        next = kept;
    }
    return next;
}

struct summary *summary_unpack(struct arena *arena, GVariant *packed)
{
    struct summary *summary = summary_new(arena);
    g_variant_get_data(packed);
    for (gsize i = 0; i < g_variant_n_children(packed); i++) {
        g_autofree char *text = NULL;
        g_autoptr(GVariant) calls = NULL;
        g_variant_get_child(packed, i, "(s@a(ayuuuuayay))", &text, &calls);
        const struct summary *one = summary_parse(arena, text, NULL);
        if (!one || one->clauses->len == 0)
            continue;
        struct clause clause = *(const struct clause *)one->clauses->pdata[0];
        clause.witness = unpack_witnesses(arena, calls);
        summary_add(arena, summary, clause);
    }
    return summary;
}
