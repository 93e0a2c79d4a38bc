#include "base/printable.h"

#include <stdbool.h>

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

void append_printable_line(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    append_printable(out, text);
    g_string_append_c(out, '\n');
}
