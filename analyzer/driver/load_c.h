/* Reads a C or C++ file into its unit, in one configuration. */
#pragma once

#include "driver/load_warm.h"

/* The loading needs neither its project view nor its texts yet. `warm` may be NULL. */
void read_c_file(struct loading *loading, struct warm *warm);
