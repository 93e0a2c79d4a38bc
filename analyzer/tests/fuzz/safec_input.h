/* Turns a fuzzer's bytes into a SafeC file that reaches nothing on the disk. */
#pragma once

#include "front/safec/reading.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define INPUT_PATH "/nonexistent/input.sc"

static inline void require(bool holds)
{
    if (!holds)
        abort();
}

static inline bool is_sound_span(struct span span)
{
    return !span.source || (span.begin <= span.end && span.end <= span.source->length);
}

/* The text ends at a NUL, which no accepted file holds. `#include self` includes the file, and others
 * nothing. */
static inline struct file *open_input(struct reading *reading, const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    struct file *file = sc_file_from_source(reading, source_new(INPUT_PATH, text, (uint32_t)strlen(text)));
    g_hash_table_insert(reading->files, file->source->path, file);
    for (guint i = 0; i < file->directives->len; i++) {
        struct directive *directive = &g_array_index(file->directives, struct directive, i);
        directive->is_resolved = true;
        if (token_is(&g_array_index(file->tokens, struct token, directive->end - 1), "self"))
            directive->included = file;
    }
    return file;
}
