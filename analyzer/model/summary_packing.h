/* A summary with its witnesses as a GVariant, for the cache. */
#pragma once

#include "model/summary.h"

#define PACKED_SUMMARY_TYPE "a(sa(ayuuuuayay))"

/* A floating reference. */
GVariant *summary_pack(const struct summary *summary);
struct summary *summary_unpack(struct arena *arena, GVariant *packed);
