/* The text of the config that `corolint init` writes. */
#pragma once

#include "driver/checkout.h"

#define FIRST_BASELINE_NAME ".corolint-baseline.json"

char *first_config_text(const struct checkout *checkout);
