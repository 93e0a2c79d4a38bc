/* Rewrites the absolute paths in flags, databases and configs, so that they lead into copies of some folders.
 */
#pragma once

#include <glib.h>

struct relocation *relocation_new(void);
void relocation_free(struct relocation *relocation);

void relocation_add(struct relocation *relocation, const char *spelled, const char *copy);
char *relocation_apply(const struct relocation *relocation, const char *text);
