/* Arduino sketches, as its tools hand them to the compiler: the tabs joined, and each function declared
 * ahead. */
#pragma once

#include "project/project.h"

/*
 * Adds to `texts` (path -> text, both in the arena) the file that joins the tabs of the sketch, and a copy of
 * one tab that holds the prototypes. Every offset in that copy stays as it was. Returns the joining file's
 * path.
 */
const char *join_sketch(struct projects *projects, const char *tab, struct arena *arena, GHashTable *texts);
