/* A quick hash, for telling damaged or different bytes. It is no defence against forgery. */
#pragma once

#include <glib.h>

guint64 checksum_mix(guint64 sum, guint64 word);
guint64 checksum_of(const void *bytes, size_t size);
/* A GHashFunc for long strings, such as paths. */
guint long_string_hash(const void *text);
