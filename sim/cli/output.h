/* Where commands put what they make. */
#ifndef SCHEDSIM_SIM_CLI_OUTPUT_H
#define SCHEDSIM_SIM_CLI_OUTPUT_H

#include <stdio.h>

#include "core/base/notes.h"
#include "core/base/text.h"

/* The database of a command that is given none, in the current directory. */
#define DEFAULT_DATABASE "schedsim.db"

/* Writes the text, and frees it. */
void print_text(struct text *text, FILE *stream);
/* These two write to standard error, with users' words made harmless for a terminal. */
void print_error(const struct error *error);
void print_notes(const struct notes *notes);
/* For a command that goes on after a failure: prints the error so far, and keeps `next`. */
void add_error(struct error *error, const struct error *next);

/* Refuses an `output` that is the file `input`, under whatever name. */
bool check_not_input(const char *output, const char *input, struct error *error);

#endif
