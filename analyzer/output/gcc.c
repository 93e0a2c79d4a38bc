/* One line for each finding and note, as compilers print them and editors parse them. */
#include "base/each.h"
#include "output/terminal.h"
#include "project/paths.h"

static void write_start(struct output *output, struct location location, enum severity severity)
{
    paint(output, STYLE_STRONG, "%s:%u:%u: ", path_shorten(output->folder, location.file),
          location.begin.line, location.begin.column);
    paint(output, severity_style(severity), "%s: ", severity_name(severity));
}

void write_gcc(struct output *output, const struct report *report)
{
    FOR_EACH(const struct finding *, finding, report->findings) {
        write_start(output, finding->location, finding->severity);
        paint(output, STYLE_PLAIN, "%s [%s]", finding->message, finding->rule);
        end_line(output);
        for (guint i = 0; i < finding->notes->len; i++) {
            const struct note *note = &g_array_index(finding->notes, struct note, i);
            write_start(output, note->location, SEVERITY_NOTE);
            paint(output, STYLE_PLAIN, "%s", note->message);
            end_line(output);
        }
    }
}
