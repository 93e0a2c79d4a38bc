/* Relations between real paths. */
#pragma once

/* The part of `path` below `folder`: "" for the folder itself, NULL for a path outside it. */
const char *path_below(const char *folder, const char *path);

/* The part below `folder`, or else the whole path. */
const char *path_shorten(const char *folder, const char *path);

/* The way from `folder` to `path`, through ".." if need be. */
char *path_relative(const char *folder, const char *path);

/* The top of the git work tree that holds `folder`, or NULL. */
char *repository_root(const char *folder);
