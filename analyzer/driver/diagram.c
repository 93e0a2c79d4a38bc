/* Draws each coroutine as its states: the start, a state for each resume point, and the end. */
#include "analysis/lost_values.h"
#include "base/each.h"
#include "driver/analyse.h"
#include "lex/words.h"

#include <string.h>

enum { LONGEST_LABEL = 48 };

struct drawing {
    GString *out;
    enum diagram_format format;
    const struct coroutine *coroutine;
    guint number;        /* of the coroutine, which makes its states' names unique */
    GHashTable *targets; /* the points that one state leads to; the coroutine stands for its end */
};

static void append_text(const struct drawing *drawing, const char *raw)
{
    g_autofree char *text = g_utf8_make_valid(raw, -1);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_mermaid = drawing->format == DIAGRAM_MERMAID;
        if (letter == '\n')
            g_string_append(drawing->out, is_mermaid ? "<br>" : "\\n");
        else if (g_unichar_iscntrl(letter))
            g_string_append_c(drawing->out, ' ');
        else if (letter == '\\' && !is_mermaid)
            g_string_append(drawing->out, "\\\\");
        else if (letter < 0x80 && strchr("\"\\&<>#`", (int)letter))
            g_string_append_printf(drawing->out, is_mermaid ? "#%u;" : "&#%u;", letter);
        else
            g_string_append_unichar(drawing->out, letter);
    }
}

static void draw_state(const struct drawing *drawing, const char *name, const char *label, bool is_round)
{
    bool is_mermaid = drawing->format == DIAGRAM_MERMAID;
    const char *mermaid_opening = is_round ? "([\"" : "[\"";
    const char *mermaid_closing = is_round ? "\"])\n" : "\"]\n";
    const char *graphviz_closing = is_round ? "\", shape=oval];\n" : "\"];\n";
    g_string_append_printf(drawing->out, "    c%u_%s%s", drawing->number, name,
                           is_mermaid ? mermaid_opening : " [label=\"");
    append_text(drawing, label);
    g_string_append(drawing->out, is_mermaid ? mermaid_closing : graphviz_closing);
}

static char *point_label(const struct point *point, const GPtrArray *live)
{
    g_autofree char *raw = words_text(point->span);
    g_autofree char *code = g_utf8_make_valid(raw, -1);
    g_autofree char *shown = g_utf8_substring(code, 0, MIN(g_utf8_strlen(code, -1), LONGEST_LABEL));
    GString *label = g_string_new(NULL);
    g_string_printf(label, "line %u: %s%s", source_position(point->span.source, point->span.begin).line,
                    shown, g_str_equal(shown, code) ? "" : "...");
    FOR_EACH(const struct variable *, variable, live)
        g_string_append_printf(label, "%s%s%s", variable_at == 0 ? "\nlive: " : ", ", variable->name,
                               variable->storage == STORAGE_STATIC_LOCAL ? " (static)" : "");
    return g_string_free(label, FALSE);
}

static enum verdict find_targets(struct path *path, void *data)
{
    const struct drawing *drawing = data;
    const struct step *step = path->step;
    if (path->via->kind == EDGE_LEAVE)
        return END_PATH;
    if (step == drawing->coroutine->graph->exit)
        g_hash_table_add(drawing->targets, (void *)drawing->coroutine);
    if (step->kind != STEP_SUSPEND)
        return WALK_ON;
    g_hash_table_add(drawing->targets, (void *)step->point);
    return END_PATH;
}

static void draw_transitions(struct drawing *drawing, const char *from, const GPtrArray *starts)
{
    const struct coroutine *coroutine = drawing->coroutine;
    g_autoptr(GHashTable) targets = drawing->targets = g_hash_table_new(NULL, NULL);
    FOR_EACH(const struct step *, start, starts) {
        if (start->is_reachable)
            walk_after(start, (struct walk){.visit = find_targets, .data = drawing});
    }
    bool is_mermaid = drawing->format == DIAGRAM_MERMAID;
    for (guint i = 0; i <= coroutine->points->len; i++) {
        bool is_end = i == coroutine->points->len;
        g_autofree char *to = is_end ? g_strdup("done") : g_strdup_printf("%u", i + 1);
        if (g_hash_table_contains(targets, is_end ? (const void *)coroutine : coroutine->points->pdata[i]))
            g_string_append_printf(drawing->out, "    c%u_%s %s c%u_%s%s\n", drawing->number, from,
                                   is_mermaid ? "-->" : "->", drawing->number, to, is_mermaid ? "" : ";");
    }
}

static void draw_coroutine(struct program *program, struct drawing *drawing)
{
    const struct coroutine *coroutine = drawing->coroutine;
    bool is_mermaid = drawing->format == DIAGRAM_MERMAID;
    g_string_append_printf(drawing->out,
                           is_mermaid ? "  subgraph c%u[\"" : "  subgraph cluster_%u {\n    label=\"",
                           drawing->number);
    append_text(drawing, coroutine->function->title);
    g_string_append(drawing->out, is_mermaid ? "\"]\n" : "\";\n");
    draw_state(drawing, "start", "start", true);
    draw_state(drawing, "done", "done", true);
    g_autoptr(GPtrArray) entry = g_ptr_array_new();
    g_ptr_array_add(entry, coroutine->graph->entry);
    draw_transitions(drawing, "start", entry);
    GHashTable *live = variables_live_at_points(program, coroutine);
    FOR_EACH(const struct point *, point, coroutine->points) {
        g_autofree char *name = g_strdup_printf("%u", point_at + 1);
        g_autofree char *label = point_label(point, g_hash_table_lookup(live, point));
        draw_state(drawing, name, label, false);
        draw_transitions(drawing, name, point->suspensions);
    }
    g_string_append(drawing->out, is_mermaid ? "  end\n" : "  }\n");
}

void draw_unit(struct unit *unit, const struct analysis_options *options, enum diagram_format format,
               GString *out)
{
    g_autoptr(Program) program = program_new(unit, options->models);
    struct drawing drawing = {.out = out, .format = format};
    g_string_append(out, format == DIAGRAM_MERMAID ? "flowchart TD\n"
                                                   : "digraph coroutines {\n  node [shape=box];\n");
    FOR_EACH(struct function *, function, unit->functions) {
        const GPtrArray *coroutines = function->is_checked ? coroutines_of(program, function) : NULL;
        for (guint i = 0; coroutines && !function->is_damaged && i < coroutines->len; i++) {
            drawing.coroutine = coroutines->pdata[i];
            drawing.number++;
            draw_coroutine(program, &drawing);
        }
    }
    g_string_append(out, format == DIAGRAM_MERMAID ? "" : "}\n");
}
