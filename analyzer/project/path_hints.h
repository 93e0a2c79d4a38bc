/* What a path tells about a file, and how near two files are. */
#pragma once

#include "project/flags.h"

/* Unknown for a .h, which may be either, and for whatever is not C or C++. */
enum dialect dialect_of_path(const char *path);
/* Any C or C++ file. The letter case of an extension does not count. */
bool is_c_source_path(const char *path);
/* A C or C++ file that is compiled on its own. */
bool is_main_file_path(const char *path);
bool is_header_path(const char *path);
/* A tab of an Arduino sketch. */
bool is_sketch_path(const char *path);
/* The name of one of the C library's headers, as an #include gives it. */
bool is_standard_header(const char *name);

/* How many folders two absolute paths of files share. */
unsigned shared_folders(const char *a, const char *b);
unsigned folder_count(const char *path);
/* Whether the names are the same but for their extensions. */
bool same_stem(const char *a, const char *b);
/* Higher for a nearer file: shared folders count most, then the name, then how deep the other lies. */
int path_nearness(const char *path, const char *other);
bool is_inside(const char *path, const char *folder);
