/* What the raw text of a header shows without a parse. */
#pragma once

#include "base/source.h"

bool looks_like_cxx(const struct source *header);
