/* Where a function pointer leads, if the code shows every value that it is given. */
#pragma once

#include "ir/program.h"

struct targets {
    GPtrArray *functions; /* empty unless all are known */
    GPtrArray *programs;  /* for each, the one that names it */
};

enum target_search {
    OWN_TARGETS,      /* through locals, statics and constant tables */
    POSSIBLE_TARGETS, /* also through parameters, members, shared globals and other files; some may be meant
                         for other calls */
};

const struct targets *find_targets(const struct step *call, enum target_search kind);
/* The constant global that the call takes its pointer from, if another file may define it; else NULL. */
const struct variable *shared_table_of(const struct step *call);
