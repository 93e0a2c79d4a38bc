#include "support/seed.h"

enum { DEFAULT_SEED = 1 };

guint32 test_seed(void)
{
    const char *text = g_getenv("COROLINT_SEED");
    return text ? (guint32)g_ascii_strtoull(text, NULL, 10) : DEFAULT_SEED;
}

GRand *seeded_random(int variant)
{
    const guint32 seeds[] = {test_seed(), (guint32)variant};
    return g_rand_new_with_seed_array(seeds, G_N_ELEMENTS(seeds));
}
