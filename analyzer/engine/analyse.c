#include "engine/analyse.h"

#include "base/each.h"

void analyse_unit(struct unit *unit, const struct analysis_options *options G_GNUC_UNUSED,
                  struct report *report)
{
    FOR_EACH(const struct problem *, problem, unit->problems) {
        const struct source *source = problem->span.source;
        report_add_incomplete(report, source ? source->path : unit->path,
                              source ? source_position(source, problem->span.begin).line : 1, problem->reason,
                              problem->in_coroutine);
    }
}

void draw_unit(struct unit *unit, const struct analysis_options *options G_GNUC_UNUSED,
               enum diagram_format format G_GNUC_UNUSED, GString *out)
{
    g_string_append(out, unit->path);
}
