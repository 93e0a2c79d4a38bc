/* Puts changes on the disk. */
#pragma once

#include "driver/change.h"

/*
 * Replaces each file atomically, keeping its mode, its owner and symbolic links to it. A fix may span files,
 * so none is replaced unless all could be prepared. The error gives cause and remedy.
 */
bool write_changes(const GPtrArray *changes, GError **error);
