#pragma once

#include <stdbool.h>

/* `prefixes` ends with NULL. */
bool has_any_prefix(const char *text, const char *const *prefixes);
