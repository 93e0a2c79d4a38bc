/* The -D flags in a project's Makefiles, CMake and PlatformIO files. They are read as text, and never run. */
#pragma once

#include "project/project.h"

/* The flags of one target, environment or conditional block. */
struct preset {
    const char *file; /* the build file */
    GPtrArray *flags;
    bool is_default; /* a plain build has them */
    bool is_variant; /* they are one target's or environment's, and not the others' */
};

/* Those of the build files in a source file's folder and above it, the nearest first. */
GPtrArray *presets_for(struct projects *projects, const char *path);
