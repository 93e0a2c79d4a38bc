/* What the formats that are made of JSON share. */
#pragma once

#include <glib.h>
#include <jansson.h>

/* A JSON string, in which each byte that is not UTF-8 becomes U+FFFD. */
json_t *text_value(const char *text);

/* Appends the value, dumped with Jansson's `flags`, and releases it. */
void append_json(GString *out, json_t *value, size_t flags);

/* The same, indented and with a final newline. */
void append_document(GString *out, json_t *document);
