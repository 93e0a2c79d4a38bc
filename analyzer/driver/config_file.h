/* Reads the text of a .corolint.yaml. */
#pragma once

#include "driver/config.h"

/* Fills in what the file sets, with the flags as they are written. */
bool config_parse(struct config *config, const struct source *source, GError **error);
