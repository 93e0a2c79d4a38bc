/* Writes projects of coroutines with lost locals, in surroundings that a careless fix would damage. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum standard { STANDARD_C89, STANDARD_C17, STANDARD_CXX, STANDARD_COUNT };

/*
 * The texts of jobs.h, of the file with the coroutines step0, step1 and so on, and of the file that runs
 * them. The program runs those whose numbers it is given, and prints a line for each. With STRAIGHT defined,
 * nothing in it suspends.
 */
typedef struct awkward_project {
    GString *header, *steps, *runs;
    GArray *is_ordinary; /* bool: for each coroutine, whether nothing stands in the way of a safe fix */
} AwkwardProject;

AwkwardProject awkward_project(GRand *random, enum standard standard, int coroutine_count);
void awkward_project_clear(AwkwardProject *project);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(AwkwardProject, awkward_project_clear)
