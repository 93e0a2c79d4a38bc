/* Random tests are seeded. COROLINT_SEED in the environment picks another seed. */
#pragma once

#include <glib.h>

guint32 test_seed(void);
/* Each variant gives another sequence. */
GRand *seeded_random(int variant);
