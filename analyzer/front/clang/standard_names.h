/* Names whose meaning is fixed by the C standard or by an embedded compiler, whichever header brings them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends the name's true declaration, if it has one. */
bool write_standard_name(GString *header, const char *name, bool is_used_as_type);
bool is_standard_type(const char *name);
bool is_standard_macro(const char *name);

/* Such as `xdata`, `__interrupt` or PROGMEM: it says where a thing lives or how it is called, and no more. */
bool is_vendor_keyword(const char *name);
