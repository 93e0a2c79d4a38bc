/* Orders that do not depend on the locale. */
#pragma once

#include <glib.h>

void sort_strings(GPtrArray *strings);
