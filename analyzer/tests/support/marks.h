/*
 * Compares what corolint says of a file with the marks in the file's comments.
 * testdata/cases/README.md lists the marks.
 */
#pragma once

#include <glib.h>
#include <jansson.h>

/* The ids on the text's first line, `// rules: ID...`, with commas between and without the word `all`. */
char *named_rules(const char *text);

/* Runs the program on the files, with these rules enabled, and gives its JSON report. */
json_t *check_files(const GPtrArray *paths, const char *enabled_rules, int *status);

/* One line for each disagreement between the marks in `text` and the report's entries for `path`. */
char *disagreements(const json_t *report, const char *path, const char *text);
