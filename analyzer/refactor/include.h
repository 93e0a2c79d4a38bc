/* Adds the #include lines that new code needs. */
#pragma once

#include "refactor/draft.h"

/* Includes `header`, such as <string.h>, ahead of `user`, unless the file does so already. */
void draft_include(struct draft *draft, struct span user, const char *header);

/*
 * Makes a name that is known where it stands known at `user` too, in a header that other files may include
 * first. False if it cannot tell which #include that takes.
 */
bool draft_include_for(struct draft *draft, struct span user, struct span name);
