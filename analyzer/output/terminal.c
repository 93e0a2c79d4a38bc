#include "output/terminal.h"

#include <unistd.h>

enum style severity_style(enum severity severity)
{
    static const enum style styles[] = {
        [SEVERITY_NOTE] = STYLE_NOTE, [SEVERITY_WARNING] = STYLE_WARNING, [SEVERITY_ERROR] = STYLE_ERROR};
    return styles[severity];
}

bool wants_colour(int descriptor)
{
    const char *refusal = g_getenv("NO_COLOR");
    return isatty(descriptor) && !(refusal && *refusal) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

void paint(struct output *output, enum style style, const char *format, ...)
{
    static const char *const codes[] = {[STYLE_STRONG] = "1",
                                        [STYLE_ERROR] = "1;31",
                                        [STYLE_WARNING] = "1;33",
                                        [STYLE_NOTE] = "1;36",
                                        [STYLE_MARGIN] = "1;34"};
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    bool coloured = output->colour && style != STYLE_PLAIN;
    if (coloured)
        g_string_append_printf(output->text, "\033[%sm", codes[style]);
    append_printable(output->text, text);
    if (coloured)
        g_string_append(output->text, "\033[0m");
}

void end_line(struct output *output)
{
    g_string_append_c(output->text, '\n');
}
