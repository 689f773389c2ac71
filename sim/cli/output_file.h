/* A file that a command makes. It appears whole or not at all, and never in place of another's. */
#ifndef SCHEDSIM_SIM_CLI_OUTPUT_FILE_H
#define SCHEDSIM_SIM_CLI_OUTPUT_FILE_H

#include "core/base/error.h"
#include "core/base/text.h"

/* Refuses `path` unless it is new, empty, or a plain file that starts with `signature`. */
bool output_file_check(const char *path, const char *signature, struct error *error);
/* Writes beside `path`, or beside the file that it links to, and then renames. */
bool output_file_write(const char *path, const struct text *content, struct error *error);
/* Makes the folder, and those above it, unless it is there. */
bool output_folder_make(const char *path, struct error *error);

#endif
