/* What the raw text of a header shows without a parse. */
#pragma once

#include "base/source.h"

bool looks_like_cxx(const struct source *header);
/* False only if all its code is declarations: there is no body, and no macro call that could yield one. */
bool may_define_functions(const struct source *header);
