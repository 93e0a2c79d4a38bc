#include "base/json_values.h"

json_t *text_value(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

/* Jansson lets DEL and the C1 controls through, which some terminals obey. It never splits a character. */
static int append_piece(const char *piece, size_t size, void *out)
{
    for (const char *at = piece; at < piece + size; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (character != '\n' && g_unichar_iscntrl(character))
            g_string_append_printf(out, "\\u%04X", character);
        else
            g_string_append_unichar(out, character);
    }
    return 0;
}

void append_json(GString *out, json_t *value, size_t flags)
{
    json_dump_callback(value, append_piece, out, flags);
    json_decref(value);
}

void append_document(GString *out, json_t *document)
{
    append_json(out, document, JSON_INDENT(2));
    g_string_append_c(out, '\n');
}
