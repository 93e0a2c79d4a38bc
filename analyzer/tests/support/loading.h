/* Loads files of the scratch folder, and tells what the loader made of them. */
#pragma once

#include "driver/load.h"

/* A Check fixture: a scratch folder that is a checkout, and a loader. */
void loading_begin(void);
void loading_end(void);
/* Replaces the loader, which remembers what it saw on the disk. */
void loading_restart(struct loader_options options);

/* The unit lives until the next load. */
struct unit *load_with(struct load_request request);
/* Parses the file even if it holds no coroutine. */
#define LOAD(file, ...) load_with((struct load_request){.path = (file), .strict = true, __VA_ARGS__})
#define FLAGS(...) .flags = ((const char *const[]){__VA_ARGS__, NULL})
#define NO_FLAGS .flags = NULL

/* The names of the checked functions with spaces between, and the reasons of the problems, one a line. */
const char *checked_functions(struct unit *unit);
const char *problem_reasons(struct unit *unit);
/* Whether a list of absolute paths has this one of the scratch folder. */
bool lists_path(const GPtrArray *paths, const char *path);

/* Loads a file, which must have these functions and no problem. */
#define ASSERT_READS(names, ...) \
    do { \
        struct unit *loaded = LOAD(__VA_ARGS__); \
        ck_assert_str_eq(problem_reasons(loaded), ""); \
        ck_assert_str_eq(checked_functions(loaded), names); \
    } while (0)
