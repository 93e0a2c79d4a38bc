/* Reports kept between runs, a file for each job. Whatever goes wrong with an entry, it is only a miss. */
#pragma once

#include "driver/run.h"

typedef struct cache Cache;

/* Call it before anything that results depend on is read. NULL if the program cannot tell its own build. */
struct cache *cache_open(const struct loader_options *options);
void cache_close(struct cache *cache);

/* Where loaders may keep their indexes. */
const char *cache_index_store(const struct cache *cache);

/* Forgets what it has seen of the disk; see survey_look_again(). */
void cache_look_again(struct cache *cache, bool for_databases);

/* Reports and results are packed as in driver/wire.h. */
GVariant *cache_find_report(struct cache *cache, struct loader *loader, const struct job *job);
void cache_store_result(struct cache *cache, const struct job *job, GVariant *result);

/* What a file's functions have answered, as in driver/linker.h. The first gives NULL, the second false, if it
 * cannot. */
GVariant *cache_find_summaries(struct cache *cache, struct loader *loader, const struct job *job,
                               GBytes **dependencies);
bool cache_store_summaries(struct cache *cache, const struct job *job, GBytes *dependencies,
                           GVariant *answers);

/* Removes the entries used longest ago from a folder, until the rest take no more than that many bytes. */
void cache_trim(const char *folder, gint64 limit);
