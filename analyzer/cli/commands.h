/* The things that the program can be asked to do. */
#pragma once

#include "cli/console.h"
#include "cli/options.h"

enum exit_code command_check(const struct options *options);
enum exit_code command_init(const struct options *options);
enum exit_code command_coverage(const struct options *options);
enum exit_code command_rules(const struct options *options);
enum exit_code command_explain(const struct options *options);
enum exit_code command_graph(const struct options *options);
