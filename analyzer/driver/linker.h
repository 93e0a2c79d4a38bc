/* Finds callees in the project's other files, and reads a file only when the index and the store cannot
 * answer. */
#pragma once

#include "driver/analyse.h"
#include "driver/load.h"
#include "model/summary_packing.h"

/* Each question that was asked of a file's functions; then whether it defines the function, and the answer.
 */
#define STORED_ANSWERS_TYPE "a(aybm" PACKED_SUMMARY_TYPE ")"

/* Keeps a file's answers from one check to the next. */
struct summary_store {
    /* NULL if there are none, or anything that they rest on has changed. Else `basis` comes to depend on
     * that. */
    GVariant *(*find)(struct summary_store *store, const struct load_request *file, const char *const *models,
                      struct unit *basis);
    void (*keep)(struct summary_store *store, const struct load_request *file, const char *const *models,
                 GVariant *answers, const struct unit *basis);
};

struct project_linker;

/* For the check that `request` asks for. `store` may be NULL. */
struct project_linker *project_linker_new(struct loader *loader, const struct load_request *request,
                                          const char *const *models, struct summary_store *store);
struct solver *project_linker_solver(const struct project_linker *linker);
/* Stores the new answers, makes `checked` depend on all that was consulted, and frees the linker. */
void project_linker_finish(struct project_linker *linker, struct unit *checked);
