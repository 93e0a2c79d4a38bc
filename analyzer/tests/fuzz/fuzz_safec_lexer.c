/* Lexes any bytes, and asks which language they are in. Tokens must lie in the file, in order. */
#include "safec_input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct reading *reading = sc_reading_new(&(struct safec_request){.path = INPUT_PATH});
    const struct file *file = open_input(reading, data, size);
    const struct source *source = file->source;
    uint32_t end = 0;
    for (guint i = 0; i < file->tokens->len; i++) {
        const struct token *token = &g_array_index(file->tokens, struct token, i);
        require(is_sound_span(token->span) && token->span.end >= end);
        require((token->kind == TOKEN_END) == (i == file->tokens->len - 1));
        require(!token->word ||
                memcmp(token->word->text, source->text + token->span.begin, token->word->length) == 0);
        end = token->span.end;
    }
    safec_is_header(source);
    safec_is_scala_script(source);
    unit_free(reading->unit);
    return 0;
}
