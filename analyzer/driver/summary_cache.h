/* A worker's store of other files' summaries: in its memory, and on the disk if there is a cache. */
#pragma once

#include "driver/cache.h"
#include "driver/linker.h"

/* It lasts as long as the worker. `cache` may be NULL. */
struct summary_store *summary_cache_new(struct loader *loader, struct cache *cache);
/* Call it before each job, since files may have changed. */
void summary_cache_look_again(struct summary_store *store);
