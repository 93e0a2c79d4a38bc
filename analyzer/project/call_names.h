/*
 * The project's calls by their names alone. It tells, without a parse, that a function cannot block or lock:
 * nothing that it names, or that those name, does.
 */
#pragma once

#include "model/models.h"
#include "project/relevance.h"

/* What is derived from one index. It follows the index's changes. */
struct call_names;

struct call_names *call_names_new(struct index *index, struct relevance *relevance);
void call_names_free(struct call_names *names);

/* A search for calls with one of these effects, by the built-in models or these, from a function of that
 * name. */
char *reach_question(const struct models *models, effect_set kinds, const char *function);
/* The files whose definition of the function may get that far. */
GPtrArray *definers_that_reach(struct call_names *names, const char *question);
