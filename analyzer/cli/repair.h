/* --fix and --diff. */
#pragma once

#include "cli/console.h"
#include "cli/gate.h"
#include "driver/apply.h"

/* Works out the fixes, mentions those that were dropped, and under --fix writes the files. */
struct fix_outcome *repair_files(struct gate *gate, GError **error);

enum exit_code print_patch(const struct fix_outcome *outcome);
