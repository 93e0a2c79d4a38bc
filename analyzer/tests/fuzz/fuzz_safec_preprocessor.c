/* Preprocesses any bytes. Every token must have a place in the file, and no macro may outlive the root. */
#include "safec_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *const flags[] = {"-DONE", "-DTWICE(x)=x x", NULL};
    struct safec_request request = {.path = INPUT_PATH, .flags = flags};
    struct reading *reading = sc_reading_new(&request);
    struct file *file = open_input(reading, data, size);
    const GArray *tokens = sc_preprocess(reading, file);
    for (guint i = 0; i < tokens->len; i++) {
        const struct token *token = &g_array_index(tokens, struct token, i);
        require(token->span.source == file->source && is_sound_span(token->span));
        require((token->kind == TOKEN_END) == (i == tokens->len - 1));
        require(!token->body || token->expansion);
        require(!token->word || !token->word->macro);
    }
    /* A second root sees only the directives. */
    require(sc_preprocess(reading, file)->len == 1);
    unit_free(reading->unit);
    return 0;
}
