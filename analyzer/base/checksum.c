#include "base/checksum.h"

#include <string.h>

guint64 checksum_mix(guint64 sum, guint64 word)
{
    return (((sum << 29 | sum >> 35) ^ word) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15)) + 1;
}

guint64 checksum_of(const void *bytes, size_t size)
{
    guint64 sum = size;
    guint64 word = 0;
    size_t at = 0;
    for (; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, (const char *)bytes + at, sizeof word);
        sum = checksum_mix(sum, word);
    }
    for (word = 0; at < size; at++)
        word = word << 8 | ((const guchar *)bytes)[at];
    return checksum_mix(sum, word);
}

guint long_string_hash(const void *text)
{
    return (guint)(checksum_of(text, strlen(text)) >> 32);
}
