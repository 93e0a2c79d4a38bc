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

/* Controls, line separators, and the marks that reverse the direction of text. */
static bool steers_display(gunichar character)
{
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

guint append_character(GString *out, const char **at)
{
    const char *start = *at;
    gunichar character = g_utf8_get_char_validated(start, -1);
    bool is_valid = g_unichar_validate(character);
    *at = is_valid ? g_utf8_next_char(start) : start + 1;
    if (is_valid && !steers_display(character)) {
        g_string_append_len(out, start, *at - start);
        if (g_unichar_iszerowidth(character))
            return 0;
        return g_unichar_iswide(character) ? 2 : 1;
    }

    gsize before = out->len;
    if (character == '\n')
        g_string_append(out, "\\n");
    else if (*at - start == 1)
        g_string_append_printf(out, "\\x%02x", (unsigned char)*start);
    else
        g_string_append_printf(out, "\\u%04x", character);
    return (guint)(out->len - before);
}

void append_printable(GString *out, const char *text)
{
    while (*text)
        append_character(out, &text);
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
