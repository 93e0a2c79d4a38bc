/* What `corolint init` tells the user. */
#pragma once

#include "driver/checkout.h"
#include "driver/known.h"

void describe_checkout(GString *out, const struct checkout *checkout, const struct report *report,
                       guint files);
void describe_accepted(GString *out, const struct known *baseline);
/* The files to commit, and the lines for the hooks and CI. */
void describe_next_steps(GString *out, const char *top);
